"""A floor plays 35 days through a real pit, and the books are set against a plain model of every tray.

The model moves chips by hands whose results are written here, and never by what a table has published. Its days take
in the end of two months and the start of summer time. Amounts are in minor units.
"""

import random
from collections import Counter, defaultdict
from datetime import date, timedelta

from croupier.journal.times import epoch_ms
from croupier.messages.parsing import parse_command
from croupier.pit.archive import projections
from croupier.pit.archive.engines import reading
from croupier.pit.day.closing import DayClosing
from croupier.pit.day.count_room import CountedDrop
from croupier.pit.day.period import added_up
from croupier.pit.day.report import day_report, reports
from croupier.pit.recording import follower
from tests.pit.day.casino import CALENDAR, LOSES, WINS, Table
from tests.pit.floors import NOON_MS, edit

DAYS = [date(2027, 2, 26) + timedelta(number) for number in range(35)]
MINUTE_MS = 60_000
FLOAT, LEAST_BET, MOST_BET = 5_000_000, 500, 50_000
# Each hand's cards, and the keys that follow. Its key is what the house wins for each 2 staked.
HANDS = {
    "blackjack": {2: (LOSES, "stand reveal"), -2: (WINS, "stand reveal"), 0: ("TS TH TD TC", "stand reveal")},
    "baccarat": {2: ("5H 9S KD KC", ""), -2: ("9S 5H KD KC", ""), 0: ("9S 9H KD KC", "")},
}
FIGURES = ("fills", "credits", "drop", "win", "cards", "unexplained", "while_closed")

# By table, and the day's place among DAYS.
NEVER_CLOSES, UNKEYED = ("t-1", "t-3", "t-5"), ("t-2", "t-5")
REPLACED_WHILE_OPEN, REPLACED_OVERNIGHT = {("t-3", 6), ("t-3", 27)}, {("t-2", 22)}
NEW_GAME, RESTORED = {("t-4", 13)}, {("t-5", 9), ("t-5", 24)}
PIT_BACKED_UP, PIT_RESTORED = 16, 18
# What leaves a tray unrecorded in the day's second shift, while it is closed, or with the cash box.
STOLEN = {("t-1", 2): 2500, ("t-1", 17): 100, ("t-2", 11): 500_000, ("t-3", 27): 7500, ("t-5", 24): 900_000}
STOLEN_OVERNIGHT = {("t-2", 3): 1_000_000, ("t-2", 22): 500, ("t-4", 13): 20_000}
STOLEN_FROM_THE_BOX = {("t-1", 5): 1000, ("t-3", 6): 2000}


class TableOnTheFloor(Table):
    def __init__(self, folder, name, at_ms):
        self.id, self._first_ms = name, at_ms
        self.unsent = []  # The casino passes its events on, and the floor only its state.
        super().__init__(folder, name, "blackjack", False)

    def restart(self, **changes):
        self.time_ms = max(self.time_ms, self._first_ms)
        super().restart(**changes)
        self.obey("dealer", "Dee", {"id": f"on-{len(self.events)}", "do": "sign_on"})

    def answer(self, role, who, payload):
        return self.engine.answer(role, who, parse_command(payload), self.feed)


class Tray:
    """With its supervisor. `books` is what the report should say, by day and shift."""

    def __init__(self, floor, name):
        self.name, self.rng = name, random.Random(name)
        self.table = floor.tables[name] = TableOnTheFloor(floor.folder, name, CALENDAR.whole(DAYS[0]).from_ms)
        floor.callback(self.table.close)
        self.chips, self.heard, self.is_open = FLOAT, 0, False
        self.books, self.book, self.stretch = defaultdict(Counter), Counter(), Counter()

    def send(self, do, **fields):
        command = {"id": f"day-{len(self.table.events)}", "do": do} | fields
        reply = self.table.obey("dealer" if do in ("bet", "buy_in") else "supervisor", "Sam", command)
        assert reply.ok, reply.message

    def move(self, name, amount, sign):
        self.chips += sign * amount
        self.book[name] += amount

    def play(self):
        rng = self.rng
        do, name, sign = rng.choice([("fill", "fills", 1), ("credit", "credits", -1), *[("buy_in", "drop", -1)] * 2])
        amount = 10_000 * rng.randint(1, 5)
        self.send(do, amount=amount, **{} if do == "buy_in" else {"slip": f"{self.name}/{len(self.table.events)}"})
        self.move(name, amount, sign)
        self.play_a_hand()

    def play_a_hand(self):
        rng, game = self.rng, self.table.game
        stake, (result, (cards, keys)) = 500 * rng.randint(1, 100), rng.choice(list(HANDS[game].items()))
        is_keyed = self.name not in UNKEYED or rng.random() < 0.7
        self.send("bet", seat=1, spot="main" if game == "blackjack" else "player", amount=stake if is_keyed else None)
        self.table.deal(cards)
        self.table.do(*keys.split(), "next")
        self.send("new_shoe")
        if game == "baccarat":
            self.table.deal("AS 2S" * (self.table.phase == "burning"))
        won = stake * result // 2
        self.move("win", won, 1)
        if is_keyed:
            self.book["cards"] += won
        elif won:
            least = min(bet * result // 2 for bet in (LEAST_BET, MOST_BET))
            self.stretch["could_be_less"] += won - least

    def lose(self, amount):
        self.move("win", -amount, 1)
        self.stretch["lost"] += amount

    def count(self, do):
        self.send(do, amount=self.chips)
        self.book["unexplained"] -= max(0, self.stretch["lost"] - self.stretch["could_be_less"])
        self.stretch, self.is_open = Counter(), do != "close_table"


class Casino:
    def __init__(self, floor):
        self.floor, self.trays = floor, [Tray(floor, f"t-{number}") for number in range(1, 6)]

    def at(self, time_ms):
        """The pit hears what has happened, and then time passes."""
        for tray in self.trays:
            for event in tray.table.events[tray.heard :]:
                self.floor.hear(tray.table, "event", event)
            tray.heard = len(tray.table.events)
        self.floor.run(1)
        self.floor.now_s = max(self.floor.now_s, (time_ms - NOON_MS) / 1000)
        for tray in self.trays:
            tray.table.time_ms = time_ms

    def catch_up(self):
        for tray in self.trays:
            self.floor.hear(tray.table, "state", tray.table.engine.state().encode())
        self.floor.run(30)

    def play_day(self, number):
        for shift in CALENDAR.shifts(DAYS[number]):
            playing = [tray for tray in self.trays if shift.number < 3 or tray.name in NEVER_CLOSES]
            self.at(shift.from_ms + 10 * MINUTE_MS)
            for tray in playing:
                tray.book = tray.books[shift.day, shift.number]
                self.begin(tray, (tray.name, number), shift)
            self.at(shift.from_ms + 200 * MINUTE_MS)
            for tray in playing:
                self.go_on(tray, (tray.name, number) if shift.number == 2 else None)
            self.at(shift.to_ms + random.Random(shift.to_ms).randint(-20, 5) * MINUTE_MS)
            for tray in playing:
                tray.count("close_table" if shift.number == 2 and tray.name not in NEVER_CLOSES else "count_table")
        self.at(CALENDAR.whole(DAYS[number]).to_ms + 6 * MINUTE_MS)

    def begin(self, tray, day, shift):
        if not tray.is_open:
            if day in REPLACED_OVERNIGHT | NEW_GAME:
                tray.table.replace("baccarat" if day in NEW_GAME else None)
                tray.table.deal("AS 2S" * (tray.table.phase == "burning"))
            tray.move("while_closed", -STOLEN_OVERNIGHT.get(day, 0), 1)
            tray.count("open_table")
        if day in RESTORED and shift.number == 2:
            tray.table.back_up()
        tray.play()

    def go_on(self, tray, day):
        tray.lose(STOLEN.get(day, 0))
        if day in RESTORED:
            tray.table.restore()
        if day in REPLACED_WHILE_OPEN:
            tray.table.replace()
            tray.play_a_hand()
            tray.count("open_table")
        tray.play()

    def enter(self, act):
        assert self.floor.perform(act, "accountant/Ann")

    def report(self, day):
        with reading(self.floor.place) as db:
            return day_report(db, CALENDAR, day, CALENDAR.whole(day).to_ms + 6 * MINUTE_MS)

    def count_the_boxes(self, number):
        """Only those from which cash has gone, since the others give what was keyed."""
        for tray in self.trays:
            if lost := STOLEN_FROM_THE_BOX.get((tray.name, number)):
                book = tray.books[DAYS[number], 2]
                book.subtract(dict.fromkeys(("drop", "win", "unexplained"), lost))
                (line,) = (
                    each for each in self.report(DAYS[number]).by_shift if each.of[4:] == (tray.name, DAYS[number], 2)
                )
                counts = {
                    "first_count": line.first.entry,
                    "last_count": line.last.entry,
                    "last_stream": line.last.stream,
                }
                self.enter(CountedDrop(table=tray.name, stream=line.first.stream, amount=book["drop"], **counts).enter)

    def close(self, day):
        self.enter(DayClosing(day, self.report(day).by_shift, ()).enter)

    def copy_the_archive(self, *, back):
        names = [
            "records",
            "tail",
            "ledgers",
            *(name for each in (*projections.FIRST, *projections.LATER) for name in each.keys),
        ]
        keep = "CREATE TABLE kept_{0} AS SELECT * FROM {0}"
        put_back = "DELETE FROM {0}; INSERT INTO {0} SELECT * FROM kept_{0}; DROP TABLE kept_{0}"
        self.floor.stop_pit()
        edit(self.floor.place, *((put_back if back else keep).format(name) for name in names))
        self.floor.start_pit()
        self.catch_up()


def summed(books):
    return [sum(book[name] for book in books) for name in FIGURES]


def reported(figures):
    return [getattr(figures, name) for name in FIGURES]


def test_every_planted_loss_is_on_its_table_and_day_and_the_days_add_up_to_the_month(floor, monkeypatch):
    monkeypatch.setattr(follower, "AUDIT_S", 7 * 86_400)  # or the pit would read journals again at every step
    casino = Casino(floor)
    for number, day in enumerate(DAYS):
        casino.play_day(number)
        casino.count_the_boxes(number)
        casino.close(day)
        if number in (PIT_BACKED_UP, PIT_RESTORED):
            casino.copy_the_archive(back=number == PIT_RESTORED)
    casino.catch_up()
    march, as_of_ms = [day for day in DAYS if day.month == 3], CALENDAR.whole(DAYS[-1]).to_ms + 6 * MINUTE_MS
    with reading(floor.place) as db:
        (whole,) = reports(db, CALENDAR, DAYS[0], DAYS[-1], as_of_ms)
        month = added_up(reports(db, CALENDAR, march[0], march[-1], as_of_ms))
        pits_alarms = db.rows(
            "SELECT table_id, at_ms FROM alarms JOIN streams ON streams.id = stream WHERE code = 'tray_differs'"
        )

    model = {(tray.name, *shift): book for tray in casino.trays for shift, book in tray.books.items()}
    assert {each.of[4:]: reported(each) for each in whole.by_shift} == {
        key: summed([book]) for key, book in model.items()
    }
    for each in whole.by_table:
        assert reported(each) == summed([book for key, book in model.items() if key[:2] == each.of[4:6]])
    assert [(each.of.table, each.of.game) for each in month.by_table if each.of.table == "t-4"] == [
        *(("t-4", "blackjack"), ("t-4", "baccarat"))
    ]
    (of_floor,) = (each for each in month.totals if not each.of.game)
    assert reported(of_floor) == summed([book for key, book in model.items() if key[1] in march])
    assert reported(of_floor) == [sum(column) for column in zip(*map(reported, month.by_day), strict=True)]
    assert all(reported(of_floor))

    short = {(each.of.table, DAYS.index(each.of.day)): each for each in whole.by_table}
    assert {key for key, each in short.items() if each.unexplained} == {*STOLEN, *STOLEN_FROM_THE_BOX}
    assert {key: -each.while_closed for key, each in short.items() if each.while_closed} == STOLEN_OVERNIGHT
    assert {key for key, each in short.items() if "bridged" in each.notes} == REPLACED_WHILE_OPEN | RESTORED
    assert {name for (name, _), each in short.items() if each.unknown_stakes} == set(UNKEYED)
    assert not whole.incomplete
    assert not any(each.uncounted_rounds or "corrected" in each.notes for each in whole.by_shift)
    lost_with_the_pit = DAYS[PIT_BACKED_UP + 1 : PIT_RESTORED + 1]
    assert [each.day for each in whole.closed] == [str(day) for day in DAYS if day not in lost_with_the_pit]

    def place_of(table, at_ms):
        return table, DAYS.index(CALENDAR.day_at(at_ms))

    by_tables = {
        place_of(tray.name, epoch_ms(event["time"]))
        for tray in casino.trays
        for event in tray.table.of_type("alarm_raised")
        if event["code"] == "tray_differs"
    }
    forgotten = REPLACED_WHILE_OPEN | REPLACED_OVERNIGHT | NEW_GAME | RESTORED
    assert by_tables - RESTORED == {*STOLEN, *STOLEN_OVERNIGHT} - forgotten
    answered = {
        tray.name for tray in casino.trays for event in tray.table.of_type("alarm_cleared") if event["by"] == "pit/pit"
    }
    assert answered == {name for name, _ in RESTORED}
    assert {place_of(*each) for each in pits_alarms} == {*STOLEN, *STOLEN_OVERNIGHT} & forgotten
    assert [each.code for each in floor.recorder.board.floor_alarms] == ["archive_restored"]
    assert "are as they were written" in floor.verify()
