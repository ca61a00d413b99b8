"""`croupier demo --tables N`: the real pit, over real tables that a simulated dealer plays with no devices."""

import heapq
import os
import queue
import random
import resource
import signal
import tempfile
import threading
import time
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

from pydantic_core import to_json

from croupier.config.broker import Access, MqttSection
from croupier.config.pit import PitConfig, PitSection
from croupier.config.table import TableConfig
from croupier.daemon.commands import bad_request
from croupier.daemon.engine import Engine, refused
from croupier.daemon.outbox import ONLINE
from croupier.daemon.wiring import setup_of
from croupier.journal.writer import Journal
from croupier.messages.commands import Reply, Resend
from croupier.messages.parsing import Malformed, parse_command
from croupier.messages.topics import Topics
from croupier.mqtt.connection import Connection, Session
from croupier.mqtt.embedded import embedded_broker, free_port
from croupier.pit.archive.records import rfc3339
from croupier.pit.archive.writer import now_ms
from croupier.pit.service import run_pit
from croupier.simulator.pile import Pile
from croupier.table import inputs
from croupier.table.legality import permitted

_HOST: Final = "127.0.0.1"
_DEALERS: Final = ("Amélie", "Bruno", "Chen", "Dalia", "Émile", "Farah", "Gus", "Hana", "Inès", "Jonas", "Kofi", "Léa")
_PAST_ROUNDS: Final = 400  # for the whole floor, so that the reports have something to show from the start
_SPARE_FILES: Final = 400
_MAX_STEPS_A_SECOND: Final = 40  # for the whole floor: the embedded broker is not a fast one


class SimulatedTable:
    """The daemon's own engine and journal. `step` is one thing that its dealer does."""

    def __init__(self, folder: Path, number: int, rng: random.Random, mistakes: float = 0.0) -> None:
        """`mistakes` is the share of rounds that end in one."""
        game, prefix = ("stud", "stud") if number % 3 == 0 else ("blackjack", "bj")
        self.id, self._rng, self.mistakes = f"{prefix}-{number:02}", rng, mistakes
        table = {"id": self.id, "game": game, "currency": "CAD", "min_bet": 5, "max_bet": 500, "deal_guard_ms": 0}
        table |= {"pay_seconds": 86_400, "journal": folder / f"{self.id}.sqlite3"}
        config = TableConfig.model_validate({"table": table, "shoe": {"port": "none"}})
        self._game, self._dealer = config.game(), _DEALERS[(number - 1) % len(_DEALERS)]
        if number > len(_DEALERS):
            self._dealer += f" {chr(ord('A') + number // len(_DEALERS) % 26)}."
        self._pile = Pile(self._game.decks, rng)
        self.journal = Journal(config.table.journal, self.id, game, simulated=True, durable=False)
        self.engine = Engine(self.journal, setup_of(config, simulated=True))
        self.time_ms: int | None = None  # in place of the clock, for play in the past
        self.patience = 0  # steps for which a hold is left to a visitor
        self.unsent: list[str] = []
        self._waited = 0

    def open(self) -> None:
        self.unsent += self.engine.start(self._time()).events
        self.apply(inputs.LinkUp("shoe", {}))
        self.send("sign_on")

    def apply(self, happened: inputs.AnyInput) -> Reply | None:
        committed = self.engine.apply(happened, self.engine.table.now_ms + 1000, self._time())
        self.unsent += committed.events
        return committed.reply

    def send(self, do: str, role: str = "dealer", **fields: object) -> Reply | None:
        given = {name: value for name, value in fields.items() if value is not None}
        payload = to_json({"id": f"{self._rng.getrandbits(64):x}", "do": do, **given})
        return self.answer(role, self._dealer if role == "dealer" else "Simulated", payload)

    def answer(self, role: str, who: str, payload: bytes) -> Reply | None:
        command = parse_command(payload)
        if isinstance(command, Malformed):
            return refused(command.id, bad_request(command), "en")
        if isinstance(command, Resend) and permitted(command.do, role) is None:
            return self.engine.resend(command)
        return self.apply(inputs.Commanded(role, who, command))

    def draw(self) -> None:
        self.apply(inputs.CardRead(self._pile.draw()))

    def step(self) -> None:
        table = self.engine.table
        if table.phase == "held":
            self._waited += 1
            if self._waited > self.patience:
                self._answer_hold()
        elif table.phase == "paying":
            self._end_round()
        elif table.phase == "shuffling":
            self._pile.shuffle()
            self.send("new_shoe")
        elif table.phase == "burning":
            self.draw()
        elif table.phase == "betting":
            self._begin_round()
        elif table.game_round:
            self._play_on()

    def _time(self) -> str:
        return rfc3339(self.time_ms or now_ms())

    def _begin_round(self) -> None:
        rng, game = self._rng, self._game
        if game.shuffles_each_round:
            self._pile.shuffle()
        for seat in sorted(rng.sample(range(1, 8), rng.randint(1, 4))):
            # A busy dealer does not key every amount.
            amount = rng.choice((500, 1000, 1000, 2500, 5000)) if rng.random() < 0.9 else None
            self.send("bet", seat=seat, spot=game.main_spot, amount=amount)
        self.draw()

    def _play_on(self) -> None:
        round_ = self.engine.table.game_round
        move = round_.advise() if round_ else None
        if move and move.do != "card":
            self.send(move.do, seat=move.seat, spot=move.spot, card=move.card)
            if move.do == "stand" and self._rng.random() < self.mistakes:
                self.send("back")
        elif self._rng.random() < self.mistakes / 20:
            self.apply(inputs.NoRead("?"))
        else:
            self.draw()

    def _end_round(self) -> None:
        if self._rng.random() < self.mistakes:
            self.draw()  # one card too many
            return
        self.send("next")
        if self._pile.past_the_cut and not self._game.shuffles_each_round:
            self.send("cut_card")

    def _answer_hold(self) -> None:
        view, self._waited = self.engine.table.view(), 0
        if view.hold and view.hold.code in ("unreadable_card", "card_asked"):
            self.send("key_card", card=self._pile.draw(), n=view.hold.n if view.hold.code == "card_asked" else None)
        elif view.rulings:
            self.send("ruling", "supervisor", remedy=view.rulings[0], reason="Simulated supervisor")
        else:
            self.send("void", "supervisor", reason="Simulated supervisor")


class SimulatedFloor:
    """Tables on one thread and one connection. It is that connection's listener."""

    def __init__(self, tables: Sequence[SimulatedTable], access: Access) -> None:
        self.tables = {table.id: table for table in tables}
        self.connection = Connection(access, [Topics("+").command("+", "+")], self, keepalive_s=60)
        self._commands: queue.Queue[tuple[str, bytes]] = queue.Queue(10_000)
        self._announced: Session | None = None

    def connected(self, session: Session) -> None:
        self.received("", b"", retained=False)  # wakes the floor's thread

    def disconnected(self, cause: str, *, refused: bool) -> None:
        self._announced = None

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        with suppress(queue.Full):  # its sender will send it again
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

    def play(self, stop: threading.Event, step_s: float, rng: random.Random) -> None:
        turns = sorted((time.monotonic() + rng.uniform(0, step_s), table) for table in self.tables)
        while not stop.is_set():
            self.serve(min(0.2, turns[0][0] - time.monotonic()))
            if turns[0][0] <= time.monotonic():
                table = self.tables[turns[0][1]]
                due_s = max(turns[0][0], time.monotonic() - step_s)  # a late step does not slow the pace
                heapq.heapreplace(turns, (due_s + step_s * rng.uniform(0.5, 1.5), table.id))
                table.step()
                if table.unsent:
                    self.publish(table)

    @contextmanager
    def playing(self, step_s: float, rng: random.Random) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self.play, args=(stop, step_s, rng), name="floor")
        self.connection.start()
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            self.connection.stop()


def play_the_past(table: SimulatedTable, rounds: int, rng: random.Random) -> None:
    """Opens the table some hours ago. Nothing of that is published, so the pit has to ask for it."""
    end_ms = now_ms()
    step_ms = rng.randint(6000, 8000)
    table.time_ms = end_ms - rounds * 16 * step_ms
    table.open()
    while table.time_ms < end_ms - step_ms:
        table.time_ms += step_ms
        table.step()
    table.time_ms, table.unsent = None, []


def run_floor_demo(tables: int, port: int | None, open_browser: bool) -> None:
    """Until a signal. Raises ListenError."""

    def started(url: str) -> None:
        print(f"Open {url}/pit", flush=True)
        if open_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=(f"{url}/pit",), daemon=True).start()

    print(f"Opening a SIMULATED floor of {tables}: no real cards, chips or money. Ctrl-C stops it.", flush=True)
    rng, access = random.Random(), Access(_HOST, free_port())
    step_s = max(1.5, tables / _MAX_STEPS_A_SECOND)
    with ExitStack() as stack:
        _unwind_on_signals()
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="croupier-")))
        floor = []
        with room_for_journals(tables):
            for number in range(1, tables + 1):
                floor.append(SimulatedTable(folder, number, rng, mistakes=0.04))
                stack.enter_context(floor[-1].journal)
        for table in floor:
            play_the_past(table, max(1, min(120, _PAST_ROUNDS // tables)), rng)
            table.patience = round(45 / step_s)
        while floor[0].engine.table.phase != "paying":
            floor[0].step()
        floor[0].draw()  # so that a visitor has something to answer at once
        stack.enter_context(embedded_broker(access.port))
        stack.enter_context(SimulatedFloor(floor, access).playing(step_s, rng))
        pit = PitSection(archive=folder / "archive.sqlite3", port=free_port(8090) if port is None else port)
        run_pit(PitConfig(pit=pit, mqtt=MqttSection(port=access.port)), started, demo=True)


@contextmanager
def room_for_journals(tables: int) -> Iterator[None]:
    """Each keeps four files open. They are kept off the low descriptors, since `select` takes none above 1023."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, max(soft, 4 * tables + 512)), hard))
    with ExitStack() as spare:
        for _ in range(_SPARE_FILES if tables > _SPARE_FILES // 4 else 0):
            spare.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        yield


def _unwind_on_signals() -> None:
    """So that no file is left even if the demo is stopped before its pit is up."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
