"""Suspending a person from the pit, at real tables."""

import pytest

from croupier.pit.oversight.suspensions import SuspensionOrder
from croupier.pit.reports import versions
from tests.pit.floors import send


@pytest.fixture
def tables(floor):
    made = [floor.table(number) for number in (1, 2)]
    for each in made:
        floor.hear(each, "status", {"online": True})
        floor.deliver(each)
    return made


def order(floor, *, suspended, person="Ana"):
    """It takes one second of the pit's time."""
    assert floor.perform(SuspensionOrder(person=person, suspended=suspended, reason="Inquiry").enter)


def refuses(table, person="Ana"):
    return send(table, "supervisor", person, "new_shoe").code == "forbidden"


def leave(floor, table):
    del floor.tables[table.id]
    floor.hear(table, "status", {"online": False})
    floor.run(1)


def come_back(floor, table):
    floor.tables[table.id] = table
    floor.hear(table, "status", {"online": True})
    floor.pass_on(table)
    floor.recorder.step(0)


def sent(floor, do):
    return sum(each["do"] == do for each in floor.asks)


def test_it_is_in_force_everywhere_within_a_second_and_at_a_table_that_was_away_as_soon_as_it_is_back(floor, tables):
    here, away = tables
    leave(floor, away)
    order(floor, suspended=True)
    assert (refuses(here), refuses(away), refuses(here, "Ben")) == (True, False, False)
    floor.start_pit()
    floor.run(120)
    come_back(floor, away)
    assert refuses(away)
    floor.run(60)
    assert (sent(floor, "suspend"), floor.tile(away).suspended) == (2, ["Ana"])
    assert floor.read(versions.staff)["suspended"]["Ana"]["by"] == "supervisor/supervisor-1"


def test_a_reinstatement_reaches_a_table_that_was_away_even_if_its_suspension_was_heard_of_late(floor, tables):
    here, away = tables
    floor.answer = lambda reply: None
    floor.pass_on, pass_on = lambda table: table is away or pass_on(table), floor.pass_on
    order(floor, suspended=True)
    leave(floor, away)
    floor.answer, floor.pass_on = lambda reply: reply, pass_on
    order(floor, suspended=False)
    floor.run(40)
    assert (refuses(here), refuses(away), floor.recorder.board.barred) == (False, True, set())
    come_back(floor, away)
    floor.run(40)
    assert not refuses(away)


def test_a_table_cannot_lift_the_pits_suspension_and_the_pit_lifts_a_tables_own_only_when_told_to(floor, tables):
    table, other = tables
    order(floor, suspended=True)
    assert send(table, "supervisor", "Ben", "reinstate", person="Ana", reason="A favour").ok
    floor.deliver(table)
    assert refuses(table)
    order(floor, suspended=False)
    assert send(table, "supervisor", "Ben", "suspend", person="Ana", reason="Seen again").ok
    floor.deliver(table)
    floor.run(40)
    assert (refuses(table), refuses(other), floor.recorder.board.barred) == (True, False, {"Ana"})
    order(floor, suspended=False)
    floor.deliver(table)
    assert (refuses(table), floor.recorder.board.barred) == (False, set())


def test_a_table_that_does_not_answer_is_asked_ever_more_seldom(floor, tables):
    floor.tables.clear()
    order(floor, suspended=True)
    floor.run(120)
    assert 2 * 7 <= sent(floor, "suspend") <= 2 * 9


def test_a_suspension_that_a_restore_lost_still_stands(floor, tables, back_up):
    order(floor, suspended=True)
    order(floor, suspended=False)
    restore = back_up()
    order(floor, suspended=True)
    restore()
    floor.start_pit()
    floor.deliver(tables[0])
    floor.run(40)
    assert (refuses(tables[0]), floor.recorder.board.barred) == (True, {"Ana"})


@pytest.mark.needs("initdb")
@pytest.mark.parametrize("place", ["postgres"], indirect=True)
def test_each_pit_tells_its_own_share_of_what_another_was_told(floor, tables):
    floor.start_pit(["bj-01"])
    other = floor.beside(["bj-02"])
    floor.deliver(tables[0])
    other.deliver(tables[1])
    order(floor, suspended=True)
    assert list(map(refuses, tables)) == [True, False]
    other.run(1)
    assert (list(map(refuses, tables)), other.recorder.board.barred) == ([True, True], {"Ana"})
