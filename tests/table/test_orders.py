"""Which chips must move, where orders meet restarts, further stakes and chips beside an antenna."""

import pytest

from croupier.table import inputs
from tests.table import test_stacks
from tests.table.test_stacks import WIN, checked, play

read = test_stacks.read
SPLIT_AND_BUST = "1.main=10 8S 9H 8D TC 1.main=20 split 7S KD"


def orders(table):
    return {f"{order.seat}.{order.spot}": order.amount / 100 for order in table.view.to_move}


def restart(table, readings):
    table.restart()
    table.feed(inputs.LinkUp("readers-1", {}))
    return play(table, readings)


@pytest.mark.parametrize("paying_has_ended", [False, True])
def test_a_reader_takes_its_watch_up_again_after_a_restart(read, paying_has_ended):
    table = restart(read(f"{WIN} 1.main=35" + " next" * paying_has_ended), "1.main=35")
    assert orders(table) == {"1.main": 15}
    assert (orders(play(table, "1.main=50")), table.alarms) == ({}, [])


def test_a_payment_made_while_the_table_was_down_is_not_ordered_again(read):
    assert orders(restart(read(WIN), "1.main=50")) == {}


def test_a_stack_that_has_changed_while_the_table_was_down_is_left_to_the_dealer(read):
    table = restart(read(WIN), "1.main=10")
    assert [(order.amount, order.seen) for order in table.view.to_move] == [(2500, False)]
    assert orders(play(table, "next")) == {}


def test_an_unpaid_blackjack_is_still_owed_after_a_restart_and_further_play(read):
    table = restart(read("1.main=10 2.main=10 AS TH 9C KD 8H TC"), "1.main=10 2.main=10")
    table.do("resume", "stand")
    assert orders(table) == {"1.main": 15}


def test_the_chips_of_a_double_are_not_collected_with_the_bust_hand_beside_them(read):
    table = read(f"{SPLIT_AND_BUST} 3D 1.main=30")
    assert orders(table) == {"1.main": -10}
    assert orders(play(table, "1.main=20 double 9C")) == {}


def test_a_refund_after_a_void_is_seen_as_it_is_made(read):
    table = read(f"{SPLIT_AND_BUST} 1.main=10")
    table.do("void")
    assert orders(play(table, "1.main=15")) == {"1.main": 5}


def test_a_lost_double_beside_the_antenna_is_ordered_though_its_spot_is_bare(read):
    table = read("+1.main 1.main=10 8S KH 6D 9C double KD -1.main 1.main=0 reveal", sensors=True)
    table.do("resume")  # A double on 14 is asked about.
    assert orders(table) == {"1.main": -10}


def test_a_loss_on_the_antenna_and_a_win_beside_it_leave_nothing_to_move(read):
    table = read("1.main=10 8S 9H 8D TC split 9S next 3D 9C next reveal")
    assert (table.nets, orders(table)) == ({1: 0}, {})
    assert (orders(play(table, "next 1.main=0")), table.alarms) == ({}, [])


def test_a_loser_that_is_paid_and_leaves_at_once_is_a_wrong_payment(read):
    table = read("1.main=25 TS 9H 8D KC next reveal 1.main=50 1.main=0")
    assert (checked(table), table.alarms) == (["wrong"], ["wrong_pay"])


def test_a_part_payment_is_no_overpayment_when_a_revision_makes_the_hand_a_loser(read):
    table = read(f"{WIN} 1.main=35")
    table.do("revise", change="replace", n=3, card="8D")
    assert orders(play(table, "3500")) == {"1.main": -35}
    assert (orders(play(table, "1.main=0")), table.alarms) == ({}, [])


@pytest.mark.parametrize("seats", [(1,), (1, 3)])
def test_the_last_keyed_fold_is_ordered_collected_so_that_a_void_can_give_it_back(make_table, seats):
    table = make_table("stud", sensors=False)
    for seat in seats:
        table.bet(seat, 10)
    table.deal(" ".join([rank + suit for rank in "23456" for suit in "SHD"][: 5 * len(seats) + 5]))
    for seat in seats:
        table.do("fold", seat=seat)
    assert orders(table) == {f"{seats[-1]}.ante": -10}
    table.do("void", moved=[seats[-1]])
    assert orders(table) == {f"{seat}.ante": 10 for seat in seats}


@pytest.mark.parametrize("has_reader", [False, True])
@pytest.mark.parametrize("collected", [False, True])
def test_a_void_gives_back_a_bust_that_was_collected_before_it_had_its_line(read, make_table, has_reader, collected):
    table = read("1.main=10 2.main=10") if has_reader else make_table()
    for seat in () if has_reader else (1, 2):
        table.bet(seat, 10)
    play(table, "TS 5H 6C 4D 3H TC KD")
    assert table.paid == {}  # The king may be seat 2's, after a Stand that was missed.
    play(table, ("1.main=0" if has_reader else "-1.main") * collected).do("void")
    assert orders(table) == ({"1.main": 10} if collected else {})
    assert not orders(play(table, "1.main=10" if has_reader else "next" * collected))
