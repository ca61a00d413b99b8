"""Many simulated tables in one process, speaking MQTT as their daemons would."""

import heapq
import os
import queue
import random
import resource
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Final

from croupier.config.broker import Access
from croupier.daemon.outbox import ONLINE
from croupier.demo.simulated_table import SimulatedTable
from croupier.messages.topics import Topics
from croupier.mqtt.connection import Connection, Session

_SPARE_FILES: Final = 400


class SimulatedFloor:
    """Tables on one thread and one connection. It is that connection's listener."""

    def __init__(self, tables: Sequence[SimulatedTable], access: Access) -> None:
        self.tables = {table.id: table for table in tables}
        self.connection = Connection(access, [Topics("+").command("+", "+")], self, keepalive_s=60)
        self._commands: queue.Queue[tuple[str, bytes]] = queue.Queue(10_000)
        self._announced: Session | None = None

    def connected(self, session: Session) -> None:
        self.received("", b"", retained=False)  # This wakes the floor's thread.

    def disconnected(self, cause: str, *, refused: bool) -> None:
        self._announced = None

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        with suppress(queue.Full):  # Its sender will send it again.
            self._commands.put_nowait((topic, payload))

    def publish(self, table: SimulatedTable) -> None:
        """What the broker does not take is dropped, and the pit asks for it."""
        events, table.unsent, topics = table.unsent, [], Topics(table.id)
        if session := self.connection.session:
            for body in events:
                session.publish(topics.event, body)
            session.publish(topics.state, table.engine.state(), retain=True)

    def serve(self, wait_s: float) -> None:
        """Answers the next command, if one comes in that time."""
        session = self.connection.session
        if session and session is not self._announced:
            self._announced = session
            for each in self.tables.values():
                self.publish(each)
                session.publish(Topics(each.id).status, ONLINE, retain=True)
        with suppress(queue.Empty):
            topic, payload = self._commands.get(timeout=max(0, wait_s))
            match topic.split("/"):
                case [_, table_id, "command", role, who] if session and (table := self.tables.get(table_id)):
                    reply = table.answer(role, who, payload)
                    if table.unsent:
                        self.publish(table)
                    if reply:
                        session.publish(Topics(table_id).reply(role, who), reply.encode())

    def play(self, stop: threading.Event, step_s: float, rng: random.Random, betting_s: float) -> None:
        """After each round the players take `betting_s` to bet, which is when a supervisor can count the tray."""
        turns = sorted((time.monotonic() + rng.uniform(0, step_s), table) for table in self.tables)
        while not stop.is_set():
            self.serve(min(0.2, turns[0][0] - time.monotonic()))
            if turns[0][0] <= time.monotonic():
                table = self.tables[turns[0][1]]
                due_s = max(turns[0][0], time.monotonic() - step_s)  # A late step does not slow the pace.
                turn, was_paying = table.engine.table.turn, table.engine.table.phase == "paying"
                table.step()
                pause_s = betting_s if was_paying and table.engine.table.phase not in ("paying", "held") else 0
                heapq.heapreplace(turns, (due_s + pause_s + step_s * rng.uniform(0.5, 1.5), table.id))
                if table.unsent or table.engine.table.turn != turn:  # The end of paying has no event.
                    self.publish(table)

    @contextmanager
    def playing(self, step_s: float, rng: random.Random, betting_s: float = 0) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self.play, args=(stop, step_s, rng, betting_s), name="floor")
        self.connection.start()
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            self.connection.stop()


@contextmanager
def room_for_journals(tables: int) -> Iterator[None]:
    """A journal keeps four files open. They are kept off the low descriptors, as `select` takes none above 1023."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, max(soft, 4 * tables + 512)), hard))
    with ExitStack() as spare:
        for _ in range(_SPARE_FILES if tables > _SPARE_FILES // 4 else 0):
            spare.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        yield
