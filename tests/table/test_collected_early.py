"""The dealer moves chips ahead of the record, or the record cannot tell whose chips have moved."""

import pytest

from tests.support.virtual import play
from tests.table import test_stacks
from tests.table.test_sight import SIGNS, SPOTS
from tests.table.test_stacks import WIN, checked, orders

read = test_stacks.read

INSURED = "TS AH 2D 7C +1.insurance"
STUD_DEAL = "2S 3D 5H 7C 9S  4S 4D 4H 8C TS  AS KD 6H 6C JS"


def insured(make_table, peek="ace"):
    table = make_table(rules={"peek": peek})
    table.bet(1, 10)
    play(table, INSURED)
    return table


@pytest.mark.parametrize(("peek", "net"), [("ace", -13), ("none", -10)])
def test_insurance_that_was_collected_after_a_peek_stays_lost_though_its_close_was_missed(make_table, peek, net):
    table = insured(make_table, peek)
    table.do("bet", seat=1, spot="insurance", amount=3)
    play(table, "-1.insurance 5S")
    table.do("ruling", remedy="use_next")
    table.do("next", "stand", "reveal")
    assert (table.nets, "bet_removed" in table.alarms) == ({1: net}, peek == "ace")


@pytest.mark.parametrize(("lay_ms", "net"), [(300, -10), (4000, -15)])
def test_a_hand_that_passes_over_the_insurance_spot_is_never_charged(make_table, lay_ms, net):
    table = play(insured(make_table), f"{lay_ms} -1.insurance 8000 5S")
    table.do("ruling", remedy="use_next")
    table.do("next", "stand", "reveal")
    assert (table.nets, "bet_removed" in table.alarms) == ({1: net}, net == -15)


def test_insurance_that_is_taken_back_before_its_close_is_no_bet(make_table):
    assert play(insured(make_table), "-1.insurance next next reveal").nets == {1: -10}


@pytest.mark.parametrize(("lifted_ms", "net"), [(1200, 5), (100, 10)], ids=["a peek", "a flicker"])
def test_insurance_that_leaves_after_a_peek_at_the_hole_card_was_collected(make_table, lifted_ms, net):
    table = make_table(rules={"peek": "ace"}, sensors={"wiring": SPOTS + SIGNS})
    table.bet(1, 10)
    play(table, f"TS AH 9D 7C +dealer.hole +1.insurance 4000 -dealer.hole {lifted_ms} +dealer.hole 3000 -1.insurance")
    assert (play(table, "next next reveal").nets, table.alarms) == ({1: net}, [])


def test_a_next_from_habit_after_a_doubtful_deal_does_not_close_insurance(make_table):
    table = make_table(table={"deal_guard_ms": 700})
    table.bet(1, 10)
    play(table, "TS 400 AH 400 9D 2500 7C 2000 resume 3200 next 800 +1.insurance 1800 next 2000 next 2000 reveal")
    assert (table.nets, table.alarms) == ({1: 5}, ["deal_doubtful"])


@pytest.mark.parametrize(
    ("collected", "other", "nets", "alarms"), [(1, 2, {1: -30, 2: -10}, []), (2, 1, {1: -10, 2: 70}, ["bet_removed"])]
)
def test_a_raise_that_is_lifted_after_a_refused_reveal_stays_in_play(stud, collected, other, nets, alarms):
    stud.bet(1, 10)
    stud.bet(2, 10)
    play(stud, f"{STUD_DEAL} +{collected}.raise reveal -{collected}.raise -{collected}.ante")
    stud.do("fold", seat=other)
    stud.do("reveal")
    assert (stud.nets, stud.alarms) == (nets, alarms)


def test_a_fold_that_is_keyed_takes_such_a_raise_out(stud):
    stud.bet(1, 10)
    stud.bet(2, 10)
    play(stud, f"{STUD_DEAL} +2.raise reveal -2.raise")
    stud.do("fold", seat=1)
    stud.do("fold", seat=2)
    assert play(stud, "reveal").nets == {1: -10, 2: -10}


@pytest.mark.parametrize("bet", [15, 50])
def test_a_new_bet_does_not_close_a_short_payment(read, bet):
    table = read(f"{WIN} 1.main=35 1.main=0 1.main={bet}")
    assert (orders(table), checked(table)) == ([15], ["wrong"])
    table.do("next")
    assert (orders(table), table.view.accounts[0].status) == ([], "unchecked")


def test_an_order_that_outlasts_a_restart_and_is_never_paid_passes_to_an_alarm(read):
    table = read(f"{WIN} next")
    table.restart()
    test_stacks.play(table, "1.main=25")
    assert [(order.amount, order.seen) for order in table.view.to_move] == [(2500, True)]
    table.deal("2S")
    assert [alarm.text.en.endswith("That is 25.00 too little.") for alarm in table.view.alarms] == [True]


def stud_on_readers(read, script):
    return read(f"1.ante=10 2.ante=10 {STUD_DEAL} 1000 {script}", "stud", rules={"deal": "packets"})


@pytest.mark.parametrize(
    ("script", "alarms"),
    [
        ("2.ante=0 1500 2.ante=10 2.raise=20", []),
        ("2.raise=20 2.ante=0 1500 2.ante=10", []),
        ("2.ante=0 4000 2.ante=10 2.raise=20", ["bet_removed"]),
        ("2.raise=20 2.ante=0 4000 2.ante=10", ["bet_changed", "bet_removed"]),
    ],
)
def test_an_ante_that_is_only_straightened_on_a_reader_raises_no_alarm(read, script, alarms):
    table = stud_on_readers(read, script)
    assert (table.alarms, orders(table)) == (alarms, [])


def test_an_ante_that_was_straightened_is_checked_from_its_own_stake(read):
    table = stud_on_readers(read, "2.ante=0 1500 2.ante=10 2.raise=20 1.ante=0 reveal 2.ante=20")
    assert (orders(table), table.alarms) == ([60], [])


@pytest.mark.parametrize(
    ("script", "nets"),
    [
        ("1.ante=0 reveal 200 2.raise=20@400", {1: -10, 2: 70}),
        ("2.raise=20 reveal 200 1.ante=0@400", {1: -10, 2: 70}),
        ("reveal 200 1.raise=20@400 2.raise=20@400", {1: -30, 2: 70}),
    ],
)
def test_a_reveal_counts_once_a_reader_finds_that_every_seat_had_decided_before_it(read, script, nets):
    table = stud_on_readers(read, script)
    assert (table.nets, table.alarms) == (nets, [])


def test_chips_that_came_after_a_refused_reveal_turn_no_card(read):
    assert stud_on_readers(read, "1.ante=0 reveal 900 2.raise=20@400").phase == "playing"
