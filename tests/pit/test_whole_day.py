"""A floor plays a whole day, on which the clocks go back, and the pit's report is set against a model of every tray.

Chips move as the plain models of the games say, and never by what a table has published. Dealers slip and tables
crash as in the fault simulation.
"""

import random
from collections import Counter, defaultdict
from datetime import date
from functools import partial

import pytest

from croupier.config.gaming_day import GamingDayKeys
from croupier.journal.times import rfc3339
from croupier.messages.parsing import parse_command
from croupier.pit.archive.engines import reading
from croupier.pit.day.calendar import Calendar
from croupier.pit.day.report import day_report
from tests.faults.shaky import ShakyTable
from tests.faults.shift import Shift
from tests.pit.floors import NOON_MS, journal_of

DAY = date(2027, 11, 6)
CALENDAR = Calendar(
    GamingDayKeys.model_validate({"timezone": "America/Toronto", "day_starts": "06:00", "shifts": ["14:00", "22:00"]})
)
GAMES = ("blackjack", "stud", "baccarat", "posted blackjack")
MINUTE_MS = 60_000
FLOAT = 2_000_000
ROUNDS_A_SHIFT = 12


class TableOnTheFloor(ShakyTable):
    def __init__(self, table_id, at_ms, *args, **changes):
        self.id, self.time = table_id, rfc3339(at_ms)
        super().__init__(*args, **changes)

    def answer(self, role, who, payload):
        return self.engine.answer(role, who, parse_command(payload), self.feed)


class Tray:
    """With the supervisor who counts it. `books` is what each shift's report should say."""

    def __init__(self, floor, number, seed, opening_ms):
        self.rng, table_id = random.Random(f"tray {seed} {number}"), f"t-{number}"
        made = partial(TableOnTheFloor, table_id, opening_ms)
        self.play = Shift(floor.folder / table_id, GAMES[number], f"{seed} {number}", 1.0, make_table=made)
        self.table = floor.tables[table_id] = self.play.table
        floor.callback(self.table.close)
        self.chips, self.books, self.shift = FLOAT, defaultdict(Counter), 1
        self.relieve()
        self.send("open_table", amount=FLOAT)

    def send(self, do, who="supervisor/Sam", **fields):
        command = {"id": f"day-{len(self.table.events)}", "do": do} | fields
        reply = self.table.obey(*who.split("/"), command)
        assert reply.ok, reply.message

    def move(self, book, amount, sign):
        self.chips += sign * amount
        self.books[self.shift][book] += amount

    def relieve(self):
        self.dealer = f"dealer/Dealer {self.rng.randrange(10**6)}"
        self.send("sign_on", self.dealer)

    def play_round(self):
        roll, slip = self.rng.random(), f"{self.table.id}/{len(self.table.events)}"
        if roll < 0.15 or self.chips < FLOAT // 2:
            self.send("fill", amount=FLOAT // 2, slip=slip)
            self.move("fills", FLOAT // 2, +1)
        elif roll < 0.25:
            self.send("credit", amount=50_000, slip=slip)
            self.move("credits", 50_000, -1)
        elif roll < 0.35:
            self.relieve()
        elif roll < 0.45:
            self.play.crash()
        self.buy_in(self.rng.choice([5000, 20_000]), mistyped=roll > 0.85)
        self.move("cards", -int(sum(net for *_, net in self.play.play_round())), +1)
        if 0.5 < roll < 0.6:
            self.send("adjust", round=1, seat=1, amount=1500, reason="A claim")
            self.move("cards", -1500, +1)

    def buy_in(self, amount, *, mistyped):
        self.send("buy_in", self.dealer, amount=amount * (10 if mistyped else 1))
        self.move("drop", amount, -1)
        if mistyped:
            entry = self.table.of_type("bought_in")[-1]["entry"]
            self.send("amend_entry", entry=entry, amount=amount, reason="A zero too many")

    def count(self, do):
        self.send(do, amount=self.chips)
        self.books[self.shift]["closing"] = self.chips
        self.shift += 1


def play_the_day(floor, seed, astray):
    """`astray` is what reaches or leaves a tray unrecorded, by table and shift."""
    rng, shifts = random.Random(seed), CALENDAR.shifts(DAY)
    trays = [Tray(floor, number, seed, shifts[0].from_ms - 10 * MINUTE_MS) for number in range(len(GAMES))]

    def at(time_ms, *, broker_is_up=True):
        floor.answer = (lambda reply: reply) if broker_is_up else (lambda reply: None)
        for tray in trays:
            heard = tray.table.received[:]
            tray.table.received.clear()
            for body in heard if broker_is_up else ():
                floor.hear(tray.table, "event", body.encode())
        floor.run(1)
        floor.now_s = max(floor.now_s, (time_ms - NOON_MS) / 1000)
        for tray in trays:
            tray.table.time = rfc3339(time_ms)

    for shift in shifts:
        step_ms = (shift.to_ms - shift.from_ms) // (ROUNDS_A_SHIFT + 1)
        for turn in range(1, ROUNDS_A_SHIFT + 1):
            # The outage takes in the first change of shift.
            at(shift.from_ms + turn * step_ms, broker_is_up=not (1, 9) < (shift.number, turn) < (2, 4))
            for tray in trays:
                tray.play_round()
        at(shift.to_ms + rng.randint(-20, 20) * MINUTE_MS, broker_is_up=shift.number != 1)
        for tray in trays:
            tray.move("known_variance", astray.get((tray.table.id, shift.number), 0), +1)
            tray.count("close_table" if shift == shifts[-1] else "count_table")
        if shift.number == 2:
            floor.start_pit()
    for tray in trays:
        floor.hear(tray.table, "state", tray.table.engine.state().encode())
    floor.run(60)
    return trays


@pytest.mark.parametrize(
    ("seed", "astray"),
    [(1, {}), (2, {("t-0", 2): -2500, ("t-1", 1): -100_000, ("t-2", 3): 750, ("t-2", 2): -750})],
    ids=["honest", "a mispay, a theft, and two that cancel out"],
)
def test_each_variance_is_exactly_what_went_astray_on_its_table_and_shift(floor, seed, astray):
    trays = play_the_day(floor, seed, astray)
    for tray in trays:
        assert floor.archived(tray.table) == journal_of(tray.table)
    with reading(floor.place) as db:
        report = day_report(db, CALENDAR, DAY, CALENDAR.whole(DAY).to_ms + 60 * MINUTE_MS)
    assert [(shift.to_ms - shift.from_ms) // (60 * MINUTE_MS) for shift in report.days.shifts] == [8, 8, 9]
    found = {(each.of.table, each.of.shift): each for each in report.by_shift + report.by_table}
    assert len(found) == 4 * len(trays)
    assert {key: each.variance for key, each in found.items() if key[1] and each.variance != 0} == astray
    sums = ("fills", "credits", "drop", "cards", "known_variance")
    for tray in trays:
        day, books = found[tray.table.id, 0], tray.books
        for number, book in books.items():
            shift = found[tray.table.id, number]
            assert [getattr(shift, name) for name in (*sums, "closing")] == [book[name] for name in (*sums, "closing")]
            assert shift.win == book["cards"] + book["known_variance"]
        assert [getattr(day, name) for name in sums] == [sum(book[name] for book in books.values()) for name in sums]
        assert day.win == tray.chips - FLOAT - day.fills + day.credits + day.drop
        raised = [event["amount"] for event in tray.table.of_type("alarm_raised") if event["code"] == "tray_differs"]
        assert raised == [book["known_variance"] for book in books.values() if book["known_variance"]]
    (whole_floor,) = (each for each in report.totals if (each.of.game, each.of.shift) == ("", 0))
    assert whole_floor.variance == sum(astray.values())
    assert all(getattr(whole_floor, name) for name in sums[:4])
    assert sum(len(tray.table.of_type("table_started")) for tray in trays) > 2 * len(trays)
    assert "intact" in floor.verify()
