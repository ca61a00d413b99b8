"""A virtual table whose power and broker fail, behind the real outbox."""

import json

from croupier.daemon.outbox import Outbox
from tests.support.virtual import VirtualTable


class FlakySession:
    """Delivers at once, and acknowledges when told to. What it has not acknowledged is sent again later."""

    def __init__(self, received):
        self.received, self.unacknowledged = received, []

    def publish(self, topic, payload, *, retain=False, then=None):
        if then:
            self.received.append(payload)
            self.unacknowledged.append(then)
        return True

    def acknowledge(self):
        while self.unacknowledged:
            self.unacknowledged.pop(0)()


class ShakyTable(VirtualTable):
    def __init__(self, path, game, *, transcribe=False, **changes):
        self.received, self.outbox = [], None
        self.session = FlakySession(self.received)
        self.transcript = [] if transcribe else None  # all that is published or replied, input by input
        super().__init__(path, game, **changes)

    def restart(self, **changes):
        self.outbox, self.session = None, self.session and FlakySession(self.received)
        super().restart(**changes)

    def took(self, committed):
        self.outbox = self.outbox or Outbox(self.journal, lambda: None, lambda: None)
        if self.session:
            self.session.acknowledge()
        self.outbox.committed(committed.events)
        self.outbox.send(self.session)
        if self.transcript is not None:
            # The journal's id and its salted hashes are random, whatever the cards.
            events = [json.loads(body) | {"journal": None, "head": None} for body in committed.events]
            state = self.engine.state().replace(f'"journal":"{self.journal.header.journal}"', "", 1)
            self.transcript.append((events, state, committed.reply))
        return super().took(committed)

    def toggle_broker(self):
        self.session = None if self.session else FlakySession(self.received)

    def check_delivery(self):
        """Every event has reached the broker, first in order, and every repeat is the same."""
        self.session = self.session or FlakySession(self.received)
        while self.journal.published_seq < self.journal.last_seq:
            self.outbox.send(self.session)
            self.session.acknowledge()
        assert [json.loads(body) for body in dict.fromkeys(self.received)] == self.events
