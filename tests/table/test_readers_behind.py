"""A reader on the spot of a bet behind."""

from dataclasses import replace

import pytest

from croupier.table import inputs
from tests.table.test_more_bets import EIGHTS, ELEVEN, RULES, follow, orders
from tests.table.test_stacks import checked, play


@pytest.fixture
def read(make_table):
    def make(script, **rules):
        table = make_table(sensors=False, rules=RULES | rules)
        table.setup = replace(table.setup, readers={"readers-1": ["1.main", "1.behind"]})
        table.restart()
        table.feed(inputs.LinkUp("readers-1", {}))
        return play(table, f"1.main=10 1.behind=20 {script}")

    return make


@pytest.mark.parametrize(
    ("script", "behind"),
    [
        pytest.param(f"{ELEVEN} double 1.behind=40 9S", 40, id="its stack doubles"),
        pytest.param(f"{ELEVEN} 1.behind=40 double 9S", 40, id="before the key"),
        pytest.param(f"{ELEVEN} double 500 9S 200 1.behind=40@400", 40, id="read late, and seen in time"),
        pytest.param(f"{ELEVEN} double 1.behind=40 1.behind=20 9S", 20, id="a change of mind"),
        pytest.param(f"{ELEVEN} double 1.behind=0 1.behind=20 9S", 20, id="only straightened"),
        pytest.param(f"{EIGHTS} split 1.behind=40 TS stand 3S double 1.behind=60 9S", 60, id="a split, then a double"),
        pytest.param(
            f"{EIGHTS} split 1.behind=40 5S TS 1.main=0 1.behind=20 3S double 1.behind=40 9S",
            20,
            id="after a bust was collected",
        ),
        pytest.param(
            f"{EIGHTS} split 1.behind=40 5S TS 1.main=0 3S double 1.behind=60 1.behind=40 9S",
            20,
            id="before a bust was collected",
        ),
        pytest.param(
            f"{EIGHTS} split 1.behind=40 8H stand 3S double 1.behind=20 1.behind=40 9S",
            0,
            id="half of it is lifted and put back, and the first hand loses later",
        ),
    ],
)
def test_a_reader_says_whether_a_bet_behind_followed(read, script, behind):
    table = read(f"{script} reveal")
    assert sum(line["net"] for line in table.lines if line["bettor"] == "behind") == 100 * behind
    assert table.alarms == []


def test_chips_that_come_after_the_card_do_not_follow(read):
    table = read(f"{ELEVEN} double 9S 1.behind=40 reveal")
    assert (table.nets, table.alarms) == ({1: 40}, ["bet_changed"])


@pytest.mark.parametrize(("script", "paid"), [("", 40), ("1.behind=40", 80)], ids=["beside", "on the antenna"])
def test_a_follow_that_is_keyed_is_checked_where_it_lies(read, script, paid):
    table = read(f"{ELEVEN} double {script}")
    follow(table)
    play(table, f"9S reveal 1.behind={paid}")
    assert (table.nets, checked(table), table.alarms) == ({1: 60}, ["right"], [])


def test_a_reader_does_not_bring_back_a_follow_that_the_supervisor_struck(read):
    table = read(f"{ELEVEN} double 1.behind=40 9S")
    table.do("correct", change="strike", seat=1, spot="behind_double")
    table.do("reveal")
    assert table.nets == {1: 40}


def test_a_followers_insurance_may_lie_on_its_antenna(read):
    table = read("6S AH 5D 7C", peek="ace")
    follow(table)
    play(table, "1.behind=30 next 1.behind=20 double 1.behind=40 9S reveal 1.behind=80")
    assert (table.nets, orders(table), table.alarms) == ({1: 50}, {"main": 20}, [])


def test_a_keyed_follow_whose_stack_did_not_grow_with_the_seats_is_reported(read):
    table = read(f"{ELEVEN} 1.main=20 double")
    follow(table)
    assert (play(table, "9S reveal").nets, table.alarms) == ({1: 60}, ["stake_differs"])
