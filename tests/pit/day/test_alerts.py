"""The pit's alarms about the books, through a real pit."""

import re

import pytest

from croupier.journal import restored
from croupier.messages.events import TRAY_ALARMS
from croupier.pit.oversight.house_policy import HousePolicy
from tests.pit.floors import NOON_MS, send, win

HOUR_MS = 3_600_000


def do(table, role, who, command, **fields):
    assert send(table, role, who, command, **fields).ok


def told(floor, table, code):
    return [each.text.en for each in floor.tile(table).alarms if (each.of, each.code) == ("pit", code)]


def test_an_entry_needs_two_people_but_a_buy_in_does_not(floor):
    table = floor.table()
    do(table, "supervisor", "Sam", "open_table", amount=1000_00)
    do(table, "dealer", "Dealer 1", "buy_in", amount=100)
    floor.deliver(table)
    assert floor.alarms(table) == []
    for slip in "AB":
        do(table, "supervisor", "dealer 1", "fill", amount=100, slip=slip)
    do(table, "dealer", "Dealer 1", "sign_off")
    do(table, "supervisor", "Sam", "close_table", amount=1001_00)
    floor.deliver(table)
    floor.start_pit()
    floor.deliver(table)
    assert [text.split(" made")[0] for text in told(floor, table, "one_signature")] == ["dealer 1", "Sam"]
    sams = floor.tile(table).alarms[-1].alarm
    answers = [floor.recorder.acknowledge(table.id, sams, by, "Checked") for by in ("supervisor/Sam", "supervisor/Ana")]
    floor.run(1)
    assert [each.result(0) for each in answers] == [False, True]


@pytest.fixture
def tables(floor):
    floor.rules = HousePolicy(alert_cash=10_000_00)
    floor.start_pit()
    made = [floor.table(number) for number in (1, 2)]
    for table in made:
        do(table, "supervisor", "Sam", "open_table", amount=50_000_00)
        do(table, "platform", "casino", "seat_player", seat=1, player="P-17")
        floor.deliver(table)
    return made


def buy(table, hour, amount, seat=1):
    table.time_ms = NOON_MS + hour * HOUR_MS
    do(table, "platform", "casino", "buy_in", amount=amount * 100, seat=seat)


def test_one_buy_in_is_large_cash_from_the_threshold_on_even_if_an_amendment_takes_it_there(floor, tables):
    table = tables[0]
    for amount in (9999, 9999, 10_000):
        buy(table, 0, amount, seat=None)
    do(table, "supervisor", "Sam", "amend_entry", entry=2, amount=12_000_00, reason="Miscounted")
    floor.deliver(table)
    assert [text.split(" CAD")[0] for text in told(floor, table, "large_cash")] == [
        "Entry 4 brings one player’s buy-ins to 10,000.00",
        "Entry 2 brings one player’s buy-ins to 12,000.00",
    ]


@pytest.mark.parametrize(("hours_apart", "order", "raised"), [(23, 1, 1), (23, -1, 1), (24, 1, 0)])
def test_a_players_buy_ins_at_any_tables_add_up_within_24_hours(floor, tables, caplog, hours_apart, order, raised):
    buy(tables[0], 0, 6000)
    buy(tables[0], 0, 9000, seat=2)
    buy(tables[1], hours_apart, 4000)
    for table in tables[::order]:
        floor.deliver(table)
    buy(tables[1], hours_apart, 5)
    floor.deliver(tables[1])
    assert sum(len(told(floor, table, "large_cash")) for table in tables) == raised
    assert "P-17" not in caplog.text + str(floor.announced)


def test_a_buy_in_that_was_struck_is_no_cash(floor, tables):
    buy(tables[0], 0, 6000)
    do(tables[0], "supervisor", "Sam", "amend_entry", entry=2, amount=0, reason="Keyed twice")
    buy(tables[0], 1, 6000)
    floor.deliver(tables[0])
    assert told(floor, tables[0], "large_cash") == []


@pytest.mark.parametrize("closed", [True, False], ids=["closed", "open"])
@pytest.mark.parametrize("short", [0, 25])
def test_the_pit_judges_a_new_computers_opening_even_if_its_first_events_come_late(floor, closed, short):
    old = floor.table()
    do(old, "supervisor", "Sam", "open_table", amount=1000_00)
    win(old)
    if closed:
        do(old, "supervisor", "Sam", "close_table", amount=990_00)
    floor.deliver(old)
    floor.stop(old).unlink()
    new = floor.table(seed=2)
    do(new, "supervisor", "Sam", "open_table", amount=(990 - short) * 100)
    floor.deliver(new, lose=lambda seq: seq < 3)
    due = ["The tray was counted at 965.00 CAD in entry 1, and the pit’s records give 990.00"] * bool(short)
    assert [text.split(". ")[0] for text in told(floor, new, "tray_differs")] == due


def test_the_pit_leaves_an_opening_to_a_table_that_knows_its_close(floor):
    table = floor.table()
    for command, amount in (("open_table", 1000), ("close_table", 1000), ("open_table", 900)):
        do(table, "supervisor", "Sam", command, amount=amount)
    floor.deliver(table)
    assert [(each.of, each.code) for each in floor.tile(table).alarms] == [("table", "tray_differs")]


@pytest.mark.parametrize("closed", [True, False], ids=["closed", "open"])
def test_the_pit_judges_a_new_computers_opening_again_once_it_is_amended(floor, closed):
    old = floor.table()
    do(old, "supervisor", "Sam", "open_table", amount=1000_00)
    if closed:
        do(old, "supervisor", "Sam", "close_table", amount=1000_00)
    floor.deliver(old)
    floor.stop(old).unlink()
    new = floor.table(seed=2)
    do(new, "supervisor", "Sam", "open_table", amount=1000_00)
    floor.deliver(new)
    assert told(floor, new, "tray_differs") == []
    do(new, "supervisor", "Sam", "amend_entry", entry=1, amount=600_00, reason="Miscounted")
    floor.deliver(new)
    (text,) = told(floor, new, "tray_differs")
    assert text.startswith("The tray was counted at 600.00 CAD in entry 1, and the pit’s records give 1")


def test_the_pit_judges_the_opening_of_a_computer_that_comes_back(floor):
    def a_day(table, hour, closing):
        table.time_ms = NOON_MS + hour * HOUR_MS
        do(table, "supervisor", "Sam", "open_table", amount=1000_00)
        if closing > 1000_00:
            do(table, "supervisor", "Sam", "fill", amount=closing - 1000_00, slip="A")
        do(table, "supervisor", "Sam", "close_table", amount=closing)
        floor.deliver(table)
        return floor.stop(table)

    path = a_day(floor.table(), 1, 1000_00)
    away = path.rename(floor.folder / "in repair")
    away.replace(a_day(floor.table(seed=2), 24, 1500_00))
    own = floor.table(seed=3)
    own.time_ms = NOON_MS + 48 * HOUR_MS
    do(own, "supervisor", "Sam", "open_table", amount=1000_00)
    floor.deliver(own)
    (text,) = told(floor, own, "tray_differs")
    assert "in entry 3" in text
    assert "500.00" in text


@pytest.mark.parametrize("short", [0, 25])
@pytest.mark.parametrize("closed", [False, True], ids=["a count", "an opening"])
@pytest.mark.parametrize("by", ["a restore", "a restore that it noticed", "a spare"])
def test_a_table_that_missed_a_fill_has_its_alarm_answered_and_only_a_real_difference_stands(floor, by, closed, short):
    def opened(table, hour, amount):
        table.time_ms = NOON_MS + hour * HOUR_MS
        do(table, "supervisor", "Sam", "open_table", amount=amount)

    opened(own := floor.table(), 1, 1000_00)
    if closed:
        do(own, "supervisor", "Sam", "close_table", amount=1000_00)
    floor.deliver(own)
    path = floor.stop(own)
    kept = path.read_bytes()
    if by == "a spare":
        path.unlink()
    other = floor.table(seed=2, at_ms=NOON_MS + 2 * HOUR_MS)
    if closed or by == "a spare":
        opened(other, 2, 1000_00)
    do(other, "supervisor", "Sam", "fill", amount=500_00, slip="A")
    if closed:
        do(other, "supervisor", "Sam", "close_table", amount=1500_00)
    floor.deliver(other)
    floor.stop(other).write_bytes(kept)
    if by == "a restore that it noticed":
        restored.mark(path).touch()
    own = floor.table(seed=3, at_ms=NOON_MS + 3 * HOUR_MS)
    do(own, "supervisor", "Sam", "open_table" if closed else "count_table", amount=(1500 - short) * 100)
    floor.deliver(own)
    floor.run(40)  # The pit sends nothing while a change of journal may yet prove to be a second table.
    assert [each.of for each in floor.tile(own).alarms if each.code in TRAY_ALARMS] == ["pit"] * bool(short)
    assert [re.findall(r"[\d,]+\.00", text) for text in told(floor, own, "tray_differs")] == [
        ["1475.00", "1500.00"]
    ] * bool(short)

    do(own, "supervisor", "Sam", "count_table", amount=1400_00)
    floor.deliver(own)
    assert [each.code for each in floor.tile(own).alarms if each.of == "table"] == ["tray_differs"]


def test_an_answered_alarm_does_not_hide_a_tray_that_differs_under_the_same_number(floor):
    table = floor.table()
    do(table, "supervisor", "Sam", "open_table", amount=1000_00)
    path = floor.stop(table)
    backup = path.read_bytes()
    floor.deliver(floor.table(at_ms=NOON_MS + 1000))
    for hour, counted in ((1, 975), (2, 950)):
        floor.stop(table).write_bytes(backup)
        table = floor.table(at_ms=NOON_MS + hour * HOUR_MS)
        do(table, "supervisor", "Sam", "count_table", amount=counted * 100)
        floor.deliver(table)
        floor.run(40)
        (text,) = told(floor, table, "tray_differs")
        assert f"at {counted}.00 CAD in entry 2, and the pit’s records give {counted + 25}" in text
        floor.acknowledge_all(table)
        floor.start_pit()
        floor.deliver(table)
        assert floor.alarms(table) == []
