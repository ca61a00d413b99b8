"""Tables that replay real ones under other names, so that a large floor costs little to play."""

import json
import random
from collections import deque
from types import SimpleNamespace
from typing import NamedTuple

from pydantic_core import to_json

from croupier.demo.simulated_table import SimulatedTable
from croupier.journal.times import now_ms, rfc3339

_THEN_MS = 1_800_000_000_000
_THEN = rfc3339(_THEN_MS)
_PAGE = 200


class Recording(NamedTuple):
    table: str
    journal: str
    dealer: str
    steps: list[tuple[list[str], str]]  # the events of each, and the state after them


def record(folder, number, rounds):
    """A tenth of the rounds end in a wrong card, which holds the table for a step."""
    table, steps = SimulatedTable(folder, number, random.Random(number), mistakes=0.1), []
    with table.journal:
        table.time_ms, table.patience = _THEN_MS, 1
        table.open()
        while table.engine.table.round <= rounds:
            steps.append((table.unsent, table.engine.state()))
            table.unsent = []
            table.step()
    return Recording(table.id, table.journal.header.journal, f"Dealer {number}", steps)


class ReplayedTable:
    """As much of a `SimulatedTable` as a `SimulatedFloor` uses. `events` is its journal."""

    def __init__(self, recording, number):
        self.id, self.engine = f"copy-{number}", self
        self.events, self.unsent = [], []
        self._recording, self._steps, self._state = recording, deque(recording.steps), ""

    def step(self):
        events, self._state = self._steps.popleft() if self._steps else ([], self._state)
        now = rfc3339(now_ms())
        bodies = [self._renamed(body).replace(_THEN, now) for body in events]
        self.events += bodies
        self.unsent += bodies

    def coming_ends(self):
        """In how many steps each round will end."""
        return [count for count, (events, _) in enumerate(self._steps, 1) if any('"head":' in body for body in events)]

    def state(self):
        return self._renamed(self._state)

    def answer(self, _role, _who, payload):
        ask, reply = json.loads(payload), {"journal": self._recording.journal, "last_seq": len(self.events)}
        resent = self.events[ask["from_seq"] - 1 :][:_PAGE] if "from_seq" in ask else []  # or it is a sign-in
        events = [json.loads(body) for body in resent]
        reply |= {"id": ask["id"], "ok": True, "events": events}
        reply["heads"] = [event["head"] for event in events if event.get("head")]
        return SimpleNamespace(encode=lambda: to_json(reply))

    def _renamed(self, body):
        """The pit raises an alarm for a dealer who is at two tables."""
        return body.replace(self._recording.table, self.id, 1).replace(self._recording.dealer, f"Dealer {self.id}")
