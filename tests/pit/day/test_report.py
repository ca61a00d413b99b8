"""The day's report. Every expected figure here is worked out by hand, in major units."""

import csv
import io
import json
from datetime import timedelta
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from croupier.cli import app
from croupier.config.archive import Server
from croupier.config.gaming_day import GamingDayKeys
from croupier.journal.times import epoch_ms, now_ms
from croupier.pit.archive.engines import reading
from croupier.pit.archive.reads import lookup
from croupier.pit.archive.writer import Archive
from croupier.pit.day.calendar import Calendar
from croupier.pit.day.count_room import CountedDrop
from tests.pit.day.casino import CALENDAR, DAY, KEYS, LOSES, WINS
from tests.support.configs import toml

MONEY = ("opening", "closing", "fills", "credits", "drop", "win", "cards", "variance")


def major(figures, *names):
    return [None if (amount := getattr(figures, name)) is None else amount / 100 for name in names]


def column(lines, name):
    return [major(each, name)[0] for each in lines]


def notes(lines):
    return {each.of.shift: " ".join(sorted(each.notes)) for each in lines}


def three_shifts(table, stolen=0):
    """No count is on a change of shift, and the last is on the next gaming day."""
    table.do("sign_on")
    table.at("05:50", "open_table", 1000).at("05:55", "buy_in", 200).play(LOSES, 50)
    table.at("14:05").play(WINS).at("14:10", "count_table", 840)
    table.at("15:00", "fill", 500, slip="007").play(WINS, 100).at("21:50", "count_table", 1240 - stolen)
    table.at("21:55", "credit", 300, slip="=1+1").do("buy_in", amount=100)
    return table.at("30:05").play(LOSES, 20).at("30:10", "close_table", 860 - stolen)


def test_shifts_add_up_to_the_day_and_a_theft_lies_on_its_table_and_shift(casino):
    three_shifts(casino.table("t-1"))
    three_shifts(casino.table("t-2"), stolen=25)
    report = casino.deliver().report()
    assert [major(each, *MONEY) for each in report.by_shift[:3]] == [
        [1000, 840, 0, 0, 200, 40, 40, 0],
        [840, 1240, 500, 0, 0, -100, -100, 0],
        [1240, 860, 0, 300, 100, 20, 20, 0],
    ]
    assert column(report.by_shift[3:], "variance") == [0, -25, 0]
    assert major(report.by_table[1], *MONEY) == [1000, 835, 500, 300, 300, -65, -40, -25]
    assert [each.hold for each in report.by_shift[:3]] == [0.2, None, 0.2]
    floor = [each for each in report.totals if not each.of.game]
    assert (column(floor, "win"), column(floor, "variance")) == ([-105, 80, -225, 40], [-25, 0, -25, 0])
    assert [each.notes for each in report.by_shift] == [{"slip_twice"} if each % 3 else set() for each in range(6)]
    assert not any(each.uncounted_rounds for each in report.by_shift)
    assert {(each.by, each.dealer) for each in report.signed} == {("supervisor/test", "test")}
    assert casino.report(-1).by_shift == casino.report(1).by_shift == []
    assert "intact" in casino.verify()


def test_an_amendment_or_a_late_slip_mends_the_shift_that_it_is_about(casino):
    table = casino.table()
    table.at("06:00", "open_table", 100).at("07:00", "buy_in", 20).at("08:00", "fill", 5000, slip="A")
    table.at("14:00", "count_table", 130).at("22:00", "count_table", 1600).at("29:55", "close_table", 1600)
    assert column(casino.deliver().report().by_shift, "variance") == [-4950, 1470, 0]
    table.at("80:00")
    for entry, amount in ((1, 1000), (2, 250), (2, 200), (3, 500), (4, 1300), (5, 1300)):
        table.do("amend_entry", entry=entry, amount=amount)
    table.do("fill", amount=30, slip="B", late=True)
    table.do("amend_entry", entry=13, amount=300)
    report = casino.deliver().report()
    assert column(report.by_shift, "variance") == [0, 0, 0]
    assert column(report.by_shift, "fills") == [500, 0, 300]
    assert notes(report.by_shift) == {1: "amended", 2: "amended", 3: "amended"}
    amended = [(each.of.shift, each.concerns, each.was) for each in report.signed if each.kind == "entry_amended"]
    assert amended == [
        *((1, 1, 10000), (1, 2, 2000), (1, 2, 25000), (1, 3, 500000), (1, 4, 13000)),
        *((2, 4, 13000), (2, 5, 160000), (3, 5, 160000), (3, 13, 3000)),
    ]


@pytest.mark.parametrize("lost", [None, 9], ids=["whole", "with a later gap"])
def test_an_amended_buy_in_stays_in_its_own_shift_and_day(casino, lost):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00", "buy_in", 20).at("30:00", "count_table", 800)
    table.at("31:00", "buy_in", 5).at("32:00", "amend_entry", 200, entry=2).at("33:00", "amend_entry", 50, entry=4)
    table.at("54:00", "count_table", 750).at("60:00", "count_table", 750).at("61:00", "buy_in", 1).at(
        "62:00", "buy_in", 1
    )
    casino.deliver(lambda event: event.get("entry", 0) == lost)
    days = [major(casino.report(later).by_table[0], "drop", "variance") for later in (0, 1)]
    assert days == [[200, 0], [50, 0]]


def test_a_table_that_never_closes_is_in_each_day_once(casino):
    table, tray = casino.table().at("05:50", "open_table", 1000), 1000
    for hour in range(14, 80, 8):
        tray += hour
        table.at(f"{hour - 4}:00").play(LOSES, hour).do("new_shoe")
        table.at(f"{hour}:05" if hour % 3 else f"{hour - 1}:55", "count_table", tray)
    days = [casino.deliver().report(later, now="79:00") for later in range(4)]
    assert [column(day.by_shift, "win") for day in days[:3]] == [[14, 22, 30], [38, 46, 54], [62, 70, 78]]
    assert notes(days[3].by_shift) == {1: "not_counted"}


def test_play_that_is_not_yet_counted_is_in_no_win(casino):
    table = casino.table().at("05:40", "open_table", 1000).at("05:45").play(LOSES).at("15:00").play(WINS, 25)
    table.do("fill", amount=100, slip="A")
    table.do("adjust", round=1, seat=1, amount=5)
    report = casino.deliver().report(now="16:00")
    assert column(report.by_shift, "uncounted_cards") == [10, -30]
    assert notes(report.by_shift) == {1: "not_counted", 2: "not_counted"}
    assert (report.by_table[0].stretches, report.by_table[0].variance) == (0, None)
    assert [(each.of.shift, each.kind) for each in report.signed] == [(1, "table_opened"), (2, "tray_filled")]
    assert casino.report(-1, now="16:00").by_shift == []


def test_a_tray_that_is_left_uncounted_for_days_stays_in_the_days_of_its_play(casino):
    casino.table().at("21:55", "open_table", 1000).at("23:00").play(LOSES).at("31:00").play(LOSES, 20)
    assert column(casino.deliver().report(now="500:00").by_shift, "uncounted_cards") == [10]
    assert column(casino.report(1, now="500:00").by_shift, "uncounted_cards") == [20, 0, 0]


def test_one_count_a_day_is_said_to_cover_the_other_shifts(casino):
    casino.table().at("06:00", "open_table", 1000).at("23:00").play(LOSES).at("30:00", "close_table", 1010)
    report = casino.deliver().report()
    assert notes(report.by_shift) == {1: "long", 2: "elsewhere", 3: "elsewhere"}
    assert major(report.by_table[0], "win", "variance", "uncounted_cards") == [10, 0, 0]
    assert not report.by_table[0].notes


def test_an_unknown_stake_spoils_only_its_own_shifts_variance(casino):
    table = casino.table().at("06:00", "open_table", 1000).play(LOSES, None).at("14:00", "count_table", 1040)
    table.play(WINS).at("22:00", "close_table", 1025)
    report = casino.deliver().report()
    assert column(report.by_shift, "variance") == [None, -5]
    assert major(report.by_table[0], "variance", "known_variance", "win") == [None, -5, 25]
    (row,) = rows_of(report_command(casino, "--day", DAY.isoformat()))
    assert [row[name] for name in ("gaming_day", "variance", "known_variance")] == ["2025-06-10", "", "-5.00"]


@pytest.mark.parametrize(("lost", "shift"), [("tray_filled", 2), ("bought_in", 1), ("table_opened", 1)])
def test_no_variance_is_made_of_an_entry_that_the_archive_lacks(casino, lost, shift):
    three_shifts(casino.table())
    casino.deliver(lambda event: event["type"] == lost and event["entry"] < 5)
    lines = casino.report().by_shift
    assert column(lines, "variance") == [None if each == shift else 0 for each in (1, 2, 3)]
    assert "missing" in lines[shift - 1].notes
    days = [each for later in (-1, 0) for each in casino.report(later).by_table]
    assert sum(each.cards + each.uncounted_cards for each in days) == -4000
    assert column(casino.deliver().report().by_shift, "variance") == [0, 0, 0]


def test_play_after_an_opening_that_the_archive_lacks_is_not_lost(casino):
    casino.table().at("06:00", "open_table", 0).at("07:00", "close_table", 0).at("15:00", "open_table", 0).play(LOSES)
    line = casino.deliver(lambda event: event.get("entry") == 3).report().by_shift[-1]
    assert (line.of.shift, line.uncounted_cards, line.notes) == (2, 1000, {"missing"})


def test_play_before_an_opening_and_a_reopening_with_other_chips(casino):
    table = casino.table().at("07:00").play(WINS, 15).at("08:00", "open_table", 1000).play(LOSES)
    table.at("09:00", "close_table", 1010).at("10:00", "adjust", 7, round=2, seat=1)
    table.at("11:00", "open_table", 900).at("12:00", "close_table", 900)
    (line,) = casino.deliver().report().by_shift
    assert major(line, *MONEY, "while_closed", "uncounted_cards") == [1000, 900, 0, 0, 0, 10, 10, 0, -110, -22]
    assert line.notes == {"no_ledger", "reopened"}


def test_currencies_and_simulated_play_are_never_added_up(casino):
    casino.table("t-1").at("07:00").play(LOSES, 10)
    casino.table("t-2").at("13:59").play(LOSES, 20).at("14:00").play(LOSES, 5)
    casino.table("t-3", table={"currency": "EUR"}).at("07:00").play(LOSES, 40)
    casino.table("t-4", simulated=True).at("07:00").play(LOSES, 80)
    totals = [each for each in casino.deliver().report().totals if each.of.game and each.of.shift == 1]
    assert [(*each.of[:2], each.uncounted_cards) for each in totals] == [
        (False, "CAD", 3000),
        (False, "EUR", 4000),
        (True, "CAD", 8000),
    ]


def test_a_wrong_payment_stands_beside_its_variance(casino):
    table = casino.table().at("06:00", "open_table", 1000).at("14:02")
    table.do("stack", role="platform", seat=1, spot="main", amount=10)
    table.deal(WINS)
    table.do("stand", "reveal")
    for amount in (25, 0):
        table.do("stack", role="platform", seat=1, spot="main", amount=amount)
    table.do("next")
    table.at("14:10", "count_table", 985).at("22:00", "close_table", 985)
    report = casino.deliver().report()
    assert [(each.variance, each.wrong_pays, each.mispaid) for each in report.by_shift] == [(-500, 1, -500), (0, 0, 0)]
    assert [(each.round, each.seat) for each in report.signed if each.kind == "wrong_pay"] == [(1, 1)]


def test_a_slip_that_is_used_twice_on_the_floor_is_named_unless_one_use_was_struck(casino):
    casino.table("t-1").at("07:00", "open_table", 0).at("08:00", "fill", 5, slip="a7").do("fill", amount=5, slip="B")
    other = casino.table("t-2").at("60:00", "open_table", 0).at("61:00", "fill", 5, slip="A7")
    other.at("62:00", "fill", 5, slip="B").do("amend_entry", entry=3, amount=0)
    casino.table("t-3", simulated=True).at("07:00", "open_table", 0).do("fill", amount=5, slip="B")
    apart = casino.table("t-4").at("07:00", "open_table", 0).at("08:00", "credit", 5, slip="B")
    apart.at("09:00", "fill", 5, slip="B", year=2024).at("5000:00", "fill", 5, slip="A7")
    report = casino.deliver().report(now="09:00")
    assert [[use[:2] for use in uses] for uses in report.repeated_slips] == [[("a7", "t-1"), ("A7", "t-2")]]
    assert [each.of.table for each in report.by_table if "slip_twice" in each.notes] == ["t-1"]


def test_the_count_rooms_drop_replaces_the_keyed_one_and_can_be_entered_again(casino):
    table = casino.table().at("06:00", "open_table", 1000).at("07:00", "buy_in", 100).at("10:00", "count_table", 900)
    casino.deliver()

    def enter(first, last, amount, name="t-1"):
        drop = CountedDrop(table=name, stream=table.stream, first_count=first, last_count=last, amount=amount * 100)
        entered = drop.enter(casino.archive, "supervisor/cage")
        line = casino.deliver().report().by_shift[0]
        return entered and (line.drop_from, *major(line, "drop", "keyed_drop", "variance"))

    assert enter(1, 3, 90) == ("count_room", 90, 100, -10)
    table.at("11:00", "buy_in", 50).at("14:00", "close_table", 850)
    assert enter(1, 3, 95) == ("both", 145, 150, -5)
    assert enter(1, 5, 170) == ("count_room", 170, 150, 20)
    assert not any([enter(1, 4, 1), enter(5, 1, 1), enter(1, 5, 1, "t-2")])
    drops = [(each.amount, each.by) for each in casino.report().signed if each.kind == "drop"]
    assert drops == [(amount, "supervisor/cage") for amount in (9000, 9500, 17000)]
    assert "intact" in casino.verify()


def test_entries_that_no_table_would_write_spoil_nothing_else(casino):
    three_shifts(casino.table("t-1"))
    spoilt = three_shifts(casino.table("t-2"))
    for event, change in zip(
        (each for each in spoilt.events if "entry" in each),
        [{"amount": 2**70}, {"entry": "2"}, {"decimals": 99}, {"slip": 7}, {}, {"before": 99}, {"entry": -1}, {}],
        strict=True,
    ):
        event |= change
    report = casino.deliver().report()
    assert column(report.by_table, "variance")[0] == 0
    assert "missing" in report.by_table[1].notes
    assert "intact" in casino.verify()


def report_command(casino, *options, keys=KEYS):
    folder, place = casino.folder, casino.place
    if isinstance(place, Server):
        (folder / "password").write_text(place.password)
        keys, place = keys | {"archive_password_file": "password"}, place.url
    (folder / "pit.toml").write_text(toml({"pit": {"archive": str(place)} | keys}))
    return CliRunner().invoke(app, ["report", str(folder / "pit.toml"), *options])


def rows_of(result, delimiter=","):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig")), delimiter=delimiter))


def test_the_command_prints_each_sheet_with_slips_as_text(casino):
    three_shifts(casino.table(), stolen=2.5)
    casino.archive.note_status("t-1", False, 0)
    casino.deliver()
    day = ("--day", DAY.isoformat())
    result = report_command(casino, *day)
    (row,) = rows_of(result)
    assert [row[name] for name in ("opened", "win", "hold_percent", "variance", "closed_by", "incomplete_tables")] == [
        *("2025-06-10T05:50:00-04:00", "-42.50", "-14.2", "-2.50", "supervisor/test", "t-1")
    ]
    assert "Play at t-1 may be missing" in result.stderr
    french = rows_of(report_command(casino, *day, "--sheet", "shifts", "--language", "fr"), ";")
    assert [row["variance"] for row in french] == ["0,00", "-2,50", "0,00"]
    assert [row["game"] for row in rows_of(report_command(casino, *day, "--sheet", "games"))] == ["blackjack"]
    entries = rows_of(report_command(casino, *day, "--sheet", "entries"))
    assert [row["slip"] for row in entries if row["slip"]] == ["'007", "'=1+1"]
    refused = report_command(casino, "--day", "10/06/2025")
    assert (refused.exit_code, "such as 2027-01-31" in refused.stderr) == (2, True)


def test_the_command_gives_the_last_day_to_end(casino):
    table, today = casino.table(), CALENDAR.day_at(now_ms())
    for days_ago, amount in ((2, 5), (1, 6), (0, 7)):
        table.time_ms = CALENDAR.whole(today - timedelta(days_ago)).from_ms
        table.play(LOSES, amount)
    assert [row["uncounted_cards"] for row in rows_of(report_command(casino.deliver()))] == ["6.00"]


def test_the_rounds_of_a_format_1_archive_have_their_cards_result(kept):
    old = SimpleNamespace(folder=kept.parent, place=kept)
    before = kept.read_bytes()
    with reading(kept) as db:
        events = [json.loads(body) for body in lookup.bodies(db, lookup.journals(db))]
    settled = [each for each in events if each["type"] == "round_settled"]
    paid = [line["net"] or 0 for each in settled for line in each["payouts"]]
    paid += [each["amount"] for each in events if each["type"] == "round_adjusted"]
    day = Calendar(GamingDayKeys()).day_at(epoch_ms(settled[0]["time"]))
    rows = rows_of(report_command(old, "--day", day.isoformat(), keys={}))
    assert kept.read_bytes() == before
    with Archive(kept):
        again = rows_of(report_command(old, "--day", day.isoformat(), keys={}))
    assert [row | {"as_of": ""} for row in again] == [row | {"as_of": ""} for row in rows]
    assert sum(int(row["uncounted_rounds"]) for row in rows) == len(settled) > 0
    assert round(100 * sum(float(row["uncounted_cards"]) for row in rows)) == -sum(paid)
    assert {(row["win"], row["notes"].split()[0]) for row in rows} == {("", "no_ledger")}
