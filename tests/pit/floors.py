"""A pit and real tables joined by plain calls, on a clock that the test turns."""

import json
import random
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from croupier.config.roster import Member, Roster
from croupier.demo.simulated_table import SimulatedTable
from croupier.messages.topics import Topics
from croupier.pit.archive import audit, mark
from croupier.pit.archive.engines import reading, writing
from croupier.pit.archive.reads import lookup
from croupier.pit.archive.writer import Archive
from croupier.pit.oversight.house_policy import HousePolicy
from croupier.pit.recording.recorder import Recorder
from croupier.pit.reports import queries
from croupier.pit.reports.gaps import gaps_on
from croupier.table import inputs
from tests.support.programs import wait_for

NOON_MS = 1_800_000_000_000 + 4 * 3_600_000  # 2027-01-15T12:00:00Z


def play(table, rounds=1):
    until = table.engine.table.round + rounds
    while table.engine.table.round < until:
        table.step()


def deal(table, cards):
    for card in cards.split():
        table.apply(inputs.CardRead(card))


def win(table, amount=1000, cards="TS 9H TD TC"):
    """By default the player's 20 beats 19."""
    if table.engine.table.phase == "burning":
        deal(table, "2C")
    table.send("bet", seat=1, spot="main", amount=amount)
    deal(table, cards)
    for do in ("stand", "reveal", "next"):
        assert table.send(do).ok


def win_and_pay(table, *readings, cards="TS 9H TD TC"):
    """A win of 10.00 on a spot that is read, which then holds these amounts in turn."""
    if table.engine.table.phase == "burning":
        deal(table, "2C")
    assert table.send("stack", "platform", seat=1, spot="main", amount=1000).ok
    deal(table, cards)
    for do in ("stand", "reveal"):
        assert table.send(do).ok
    for amount in (*readings, 0):
        assert table.send("stack", "platform", seat=1, spot="main", amount=amount).ok
    assert table.send("next").ok


def send(table, role, who, do, **fields):
    command = {"id": f"{table.journal.last_seq}", "do": do, **fields}
    return table.answer(role, who, json.dumps(command).encode())


def journal_of(table):
    return table.journal.events(1, 10**6)


def edit(place, *statements):
    """Behind the back of any pit."""
    if isinstance(place, Path):
        with closing(sqlite3.connect(place)) as db:
            db.executescript(";".join(statements))
    else:
        with writing(place) as db:
            db.script(";".join(statements))


class Floor(ExitStack):
    def __init__(self, folder, place=None, name="pit"):
        super().__init__()
        self.folder, self.place = folder, place or folder / "archive.sqlite3"
        self.mark_file = mark.beside(self.place if isinstance(self.place, Path) else folder / name)
        self.now_s, self.tables, self.asks, self.announced = 0.0, {}, [], []
        self.answer = lambda reply: reply  # what becomes of a table's reply on its way; None loses it
        self._journals, self._pit = {}, self.enter_context(ExitStack())
        self.rules = None
        self.start_pit()

    def start_pit(self, share=("*",)):
        """As after a kill: whatever was not committed is lost."""
        self._pit.close()
        archive = Archive(self.place, durable=False, clock_ms=lambda: self.now_ms)
        self._pit.enter_context(archive)
        self.recorder = Recorder(archive, "pit", lambda: self.now_s, share, self.rules, mark_file=self.mark_file)
        self.recorder.connected(self)

    def enrol(self, people=(), **roster):
        """Gives the pit a roster of bj-01 and bj-02. `people` has each name's role, or its role and its tables."""
        listed = {"pit": "pit", "Dealer 1": "dealer", "Dealer 2": "dealer", "Simulated": "supervisor"} | dict(people)
        roles = {name: (each, None) if isinstance(each, str) else each for name, each in listed.items() if each}
        members = {name: Member(role=role, tables=tables) for name, (role, tables) in roles.items()}
        names = {name: each.tables for name, each in members.items() if each.role in ("dealer", "supervisor")}
        made = Roster(sign_in={"bj-01": False, "bj-02": False}, names=names, people=members, **roster)
        (self.folder / "roster.json").write_text(made.model_dump_json())
        if self.rules is None:
            self.rules = HousePolicy(500_00, self.folder / "roster.json")
            self.start_pit()
        self.run(2)

    @property
    def now_ms(self):
        return NOON_MS + round(self.now_s * 1000)

    def stop_pit(self):
        self._pit.close()

    def perform(self, act, by="supervisor/supervisor-1"):
        """Something that is entered on the page."""
        done = self.recorder.perform(None, lambda archive: act(archive, by))
        self.run(1)
        return done.result(0)

    def beside(self, share=("*",)):
        """Another pit on the same archive and tables, with a clock of its own."""
        other = self.enter_context(Floor(self.folder, self.place, "beside"))
        other.tables, other.rules = self.tables, self.rules
        other.start_pit(share)
        return other

    def table(self, number=1, seed=1, at_ms=NOON_MS, **options):
        table = SimulatedTable(self.folder, number, random.Random(seed), **options)
        self._journals[table.id] = self.enter_context(ExitStack())
        self._journals[table.id].enter_context(table.journal)
        self.tables[table.id], table.time_ms = table, at_ms
        table.open()
        return table

    def stop(self, table):
        self._journals[table.id].close()
        return table.journal.path

    def hear(self, table, kind, payload, retained=False):
        payload = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.recorder.received(f"croupier/{getattr(table, 'id', table)}/{kind}", payload, retained=retained)

    def deliver(self, table, lose=lambda seq: False):
        self.pass_on(table, lose)
        self.run()

    def pass_on(self, table, lose=lambda seq: False):
        events, table.unsent = table.unsent, []
        for body in events:
            if not lose(json.loads(body)["seq"]):
                self.hear(table, "event", body.encode())
        self.hear(table, "state", table.engine.state().encode())

    def hears(self, topic):
        return True

    def publish(self, topic, payload):
        if topic.startswith("croupier-pit/"):
            self.announced.append((topic, json.loads(payload)))
            return True
        table = self.tables.get(topic.split("/")[1])
        self.asks.append(json.loads(payload))
        if table and (reply := self.answer(json.loads(table.answer("pit", "pit", payload).encode()))):
            assert topic == Topics(table.id).command("pit", "pit")
            self.hear(table, "reply/pit/pit", reply)
        if table and self.asks[-1]["do"] != "resend":
            self.pass_on(table)
        return True

    def run(self, seconds=5):
        for _ in range(seconds * 4):
            self.now_s += 0.25
            self.recorder.step(0)

    def run_until_archiving(self):
        wait_for(lambda: self.run(1) or self.recorder.board.archiving, "the archive")
        self.run()

    def changed(self, table, card, to):
        """The event that dealt a card, with another in its place."""
        return next(event for event in map(json.loads, journal_of(table)) if event.get("card") == card) | {"card": to}

    def tile(self, table):
        return next(tile for tile in self.recorder.board.since().tiles if tile.table == getattr(table, "id", table))

    def alarms(self, table):
        return [alarm.code for alarm in self.tile(table).alarms if alarm.of == "pit"]

    def acknowledge_all(self, table):
        done = [
            self.recorder.acknowledge(table.id, each.alarm, "supervisor/supervisor-1", "Seen")
            for each in self.tile(table).alarms
        ]
        self.run(1)
        assert all(each.result(0) for each in done)

    def skipped(self, table):
        return dict(+self.recorder.watches[table.id].tally.skipped)

    def archived(self, table):
        with reading(self.place) as db:
            return list(lookup.bodies(db, lookup.journals(db, table.id)))

    def read(self, query, **given):
        with reading(self.place) as db:
            return query(db, {name.rstrip("_"): str(value) for name, value in given.items()})

    def report(self, from_ms, to_ms):
        with reading(self.place) as db:
            return queries.report(db, {"from": str(from_ms), "to": str(to_ms)}, gaps_on(self.recorder.board))

    def count(self, kind):
        with reading(self.place) as db:
            return db.value("SELECT count(*) FROM records WHERE kind = ?", (kind,))

    def verify(self):
        with reading(self.place) as db:
            return audit.verify(db)
