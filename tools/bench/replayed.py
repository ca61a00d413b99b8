"""Tables that replay real ones under other names, so that a large floor costs little to play."""

import heapq
import json
import random
import socket
import threading
import time
from collections import deque
from functools import partial
from itertools import cycle, islice
from types import SimpleNamespace
from typing import NamedTuple

from pydantic_core import to_json

from croupier.demo.simulated_table import SimulatedTable
from croupier.journal.times import now_ms, rfc3339
from croupier.messages.topics import Topics

_THEN_MS = 1_800_000_000_000
_THEN = rfc3339(_THEN_MS)
_PAGE = 200
_TICK_S = 0.002
_AHEAD_S = 0.05  # Events go out this early, so that one late tick at the end does not lower the rate.
_MOST_AT_ONCE = 1000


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
        events, self._state = self._steps.popleft()
        now = rfc3339(now_ms())
        bodies = [self._renamed(body).replace(_THEN, now) for body in events]
        self.events += bodies
        self.unsent += bodies

    def coming_ends(self):
        """In how many steps each round will end."""
        return [count for count, (events, _) in enumerate(self._steps, 1) if any('"head":' in body for body in events)]

    def coming_events(self, steps):
        return sum(len(events) for events, _ in islice(self._steps, steps))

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


def play(floor, port, rate, seconds, rng):
    """Sends `rate` events a second from the tables in rough turn, and meanwhile has the floor answer the pit.

    It gives the rate that it reached, which is lower only if this process or the broker could go no faster.

    A client library would need a core of its own at these rates, so the packets are written to the socket directly.
    They are what a table sends: each event, and then its retained state, all at QoS 1.
    """
    turns = sorted((rng.random(), table) for table in floor.tables)
    ids = cycle(range(1, 2**16))
    with socket.create_connection(("127.0.0.1", port)) as broker:
        broker.sendall(_packet(0x10, _text("MQTT") + bytes((4, 2, 0, 0)) + _text("replayed-floor")))
        acknowledgements = threading.Thread(target=lambda: deque(iter(partial(broker.recv, 65536), b""), 0))
        acknowledgements.start()
        began_s, count = time.monotonic(), 0
        while count < rate * seconds:
            floor.serve(_TICK_S)
            packets, due = [], rate * min(seconds, time.monotonic() - began_s + _AHEAD_S)
            while count < due and len(packets) < _MOST_AT_ONCE:
                turn, table = turns[0][0], floor.tables[turns[0][1]]
                heapq.heapreplace(turns, (turn + rng.uniform(0.5, 1.5), table.id))
                table.step()
                events, table.unsent, topics = table.unsent, [], Topics(table.id)
                count += len(events)
                sent = [*((0x32, topics.event, body) for body in events), (0x33, topics.state, table.state())]
                packets += (_packet(kind, _text(to) + next(ids).to_bytes(2) + body.encode()) for kind, to, body in sent)
            broker.sendall(b"".join(packets))
        took_s = max(seconds, time.monotonic() - began_s)
        broker.sendall(_packet(0xE0, b""))
        acknowledgements.join()
    return count / took_s


def _text(text):
    return len(text).to_bytes(2) + text.encode()


def _packet(kind, body):
    header, rest = [kind], len(body)
    while rest > 127:
        header.append(rest % 128 + 128)
        rest //= 128
    return bytes((*header, rest)) + body
