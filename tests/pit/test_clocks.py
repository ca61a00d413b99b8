"""A table's clock against the pit's."""

import pytest

from croupier.pit.archive.writer import Archive
from tests.pit import floors
from tests.pit.floors import NOON_MS

HOUR_MS = 3_600_000


@pytest.fixture
def table(floor, monkeypatch):
    """The pit takes it for a live one."""
    monkeypatch.setattr(Archive, "is_simulated", lambda *_: False)
    made = floor.table()
    floor.deliver(made)
    return made


def play(floor, table, lead_ms=0, rounds=3, *, heard=True):
    for _ in range(rounds):
        table.time_ms = NOON_MS + round(floor.now_s * 1000) + lead_ms
        floors.play(table)
        if heard:
            floor.deliver(table)
        else:
            floor.now_s += 600


@pytest.mark.parametrize("lead_ms", [150_000, 24 * HOUR_MS, -150_000, -24 * HOUR_MS])
def test_a_jump_is_one_alarm_and_so_is_putting_it_right(floor, table, lead_ms):
    there, back = ("clock_forward", "clock_back")[:: 1 if lead_ms > 0 else -1]
    play(floor, table)
    play(floor, table, lead_ms)
    assert floor.alarms(table) == [there]
    floor.acknowledge_all(table)
    play(floor, table, lead_ms, rounds=8)
    assert floor.alarms(table) == []
    play(floor, table)
    assert floor.alarms(table) == [back]


@pytest.mark.parametrize("lead_ms", [HOUR_MS, -HOUR_MS])
def test_a_clock_that_was_wrong_before_the_pit_started_is_found(floor, table, lead_ms):
    floor.now_s += 7200
    floor.start_pit()
    play(floor, table, lead_ms)
    assert floor.alarms(table) == ["clock_differs"]


def test_a_clock_that_goes_back_by_less_than_the_table_was_idle_is_found(floor, table):
    play(floor, table)
    floor.run(600)
    play(floor, table, -200_000)
    assert floor.alarms(table) == ["clock_back"]


@pytest.mark.parametrize("resent", [False, True])
def test_a_backlog_a_resend_and_an_idle_table_are_no_alarm_but_a_jump_in_a_backlog_is(floor, table, resent):
    play(floor, table, 20_000)
    floor.run(900)
    play(floor, table, 20_000)
    play(floor, table, 20_000, heard=False)
    floor.deliver(table, lose=lambda seq: resent)
    play(floor, table, 20_000)
    assert floor.alarms(table) == []
    play(floor, table, heard=False)
    play(floor, table, -HOUR_MS, rounds=1, heard=False)
    play(floor, table, heard=False)
    floor.deliver(table, lose=lambda seq: resent)
    assert floor.alarms(table) == ["clock_back", "clock_forward"]
