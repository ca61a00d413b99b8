"""From the journal to the broker: events in order, then the state, then the replies that they explain.

Only a backlog is overtaken, since the dealer cannot wait for it.
"""

import os
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Final

from croupier.journal.writer import Journal
from croupier.messages.state import Status
from croupier.messages.topics import Topics
from croupier.mqtt.connection import Session

ONLINE: Final = Status(online=True).model_dump_json()
OFFLINE: Final = Status(online=False).model_dump_json()

# No more events than this are on their way, or a backlog would overrun a subscriber's queue at the broker.
_WINDOW: Final = 64
_BACKLOG: Final = 256  # This many unsent events are a backlog, since no one input causes as many.
_MAX_REPLIES: Final = 256  # This many may wait behind events. A client with no answer sends its command again.


class Outbox:
    """The table's thread uses it. Only `_acknowledged` runs on the connection's."""

    def __init__(self, journal: Journal, state: Callable[[], str | None], wake: Callable[[], None]) -> None:
        self._journal, self._state, self._wake = journal, state, wake
        self._topics = Topics(journal.header.table)
        self._session: Session | None = None
        self._sent_seq = journal.published_seq
        self._fresh: list[str] = []  # These are the journal's last events, which need not be read back.
        self._replies: deque[tuple[str, str]] = deque(maxlen=_MAX_REPLIES)
        self._state_due = self._online_due = True
        self._catching_up = False

    def committed(self, events: list[str]) -> None:
        self._fresh = events or self._fresh
        self._state_due = True

    def announce(self) -> None:
        self._state_due = self._online_due = True

    def reply(self, topic: str, payload: str) -> None:
        self._replies.append((topic, payload))

    def send(self, session: Session | None) -> None:
        if session is None:
            self._replies.clear()
            return
        if session is not self._session:
            self._session, self._sent_seq = session, self._journal.published_seq
            self.announce()
        self._send_events(session)
        unsent = self._journal.last_seq - self._sent_seq
        self._catching_up = unsent > (0 if self._catching_up else _BACKLOG)
        if unsent and not self._catching_up:
            return
        if self._state_due:
            state = self._state()
            self._state_due = state is not None and not session.publish(self._topics.state, state, retain=True)
        if self._online_due:
            self._online_due = not session.publish(self._topics.status, ONLINE, retain=True)
        while self._replies:
            session.publish(*self._replies.popleft())

    def send_events(self, session: Session | None) -> None:
        if session is not None and session is self._session:
            self._send_events(session)

    def sign_off(self, session: Session | None, wait_s: float) -> None:
        done = threading.Event()
        if session and session.publish(self._topics.status, OFFLINE, retain=True, then=done.set):
            done.wait(wait_s)

    def _send_events(self, session: Session) -> None:
        """Sends one window at most, however fast the broker is, so that the next card gets its turn."""
        journal = self._journal
        behind, room = journal.last_seq - self._sent_seq, _WINDOW - (self._sent_seq - journal.published_seq)
        if behind <= 0 or room <= 0:
            return
        fresh = behind <= len(self._fresh)
        for body in self._fresh[-behind:][:room] if fresh else journal.events(self._sent_seq + 1, room):
            if not session.publish(self._topics.event, body, then=partial(self._acknowledged, self._sent_seq + 1)):
                return
            self._sent_seq += 1
        os.sched_yield()  # A broker that is waiting for this core passes them on before the state is drawn.

    def _acknowledged(self, seq: int) -> None:
        self._journal.published_seq = max(self._journal.published_seq, seq)
        if self._sent_seq < self._journal.last_seq:
            self._wake()
