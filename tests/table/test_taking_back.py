"""Chips that are still to come off a spot, while its seat plays on and may add a stake."""

import pytest

from croupier.table import inputs
from tests.table import test_readers_behind
from tests.table.test_stacks import alarms, play

read = test_readers_behind.read


def orders(table):
    return {order.spot: order.amount / 100 for order in table.view.to_move}


def nets(table):
    return [(line["bet"], line["net"] / 100) for line in table.lines]


@pytest.fixture
def table(read):
    """A blackjack has been paid, and was really 11 against a 9. A second seat has kept the round open."""
    table = read("")
    table.do("bet", seat=2, spot="main", amount=10)
    play(table, "AS TC 9H KD TD 8C 1.main=25")
    table.do("correct", change="replace", n=1, card="5S")
    table.do("correct", change="replace", n=4, card="6D")
    assert orders(table) == {"main": -15}
    return table


@pytest.mark.parametrize(
    ("script", "left", "double"),
    [
        pytest.param("1.main=35 double 9S", -15, 10, id="added before the payment is taken back"),
        pytest.param("double 1.main=35 9S", -15, 10, id="added after the key"),
        pytest.param("double 500 9S 200 1.main=35@400", -15, 10, id="read late"),
        pytest.param("1.main=20 4000 1.main=30 double 9S", -10, 10, id="added when a part has been taken back"),
        pytest.param("1.main=35 1.main=20 double 9S", 0, 10, id="added, and then the payment is taken back"),
        pytest.param("1.main=10 1.main=20 double 9S", 0, 10, id="added afterwards"),
        pytest.param("1.main=30 double 9S", -15, 5, id="for less"),
        pytest.param("1.main=10 1.main=15 double 9S", 0, 5, id="for less, afterwards"),
        pytest.param("1.main=15 1.main=10 5000 1.main=15 double 9S", 0, 5, id="for less, to an earlier reading"),
        pytest.param("1.main=20 4000 1.main=25 double 9S", -10, 5, id="for less, by the part that was taken back"),
        pytest.param("1.main=20 1.main=25 1.main=30 double 9S", -15, 5, id="for less, on a straightened stack"),
    ],
)
def test_a_double_is_no_part_of_a_payment_that_must_be_taken_back(table, script, left, double):
    assert orders(play(table, f"{script} 4000")).get("main", 0) == left
    play(table, "stand reveal")
    assert [net for bet, net in nets(table) if bet == "double"] == [double]
    assert table.view.accounts[0].owed - table.view.accounts[0].moved == (10 + double + left) * 100
    assert alarms(table) == []


def test_nor_is_it_if_the_reader_was_lost_at_the_correction(read):
    table = read("")
    table.do("bet", seat=2, spot="main", amount=10)
    play(table, "AS TC 9H KD TD 8C 1.main=25").feed(inputs.LinkDown("readers-1"))
    table.do("correct", change="replace", n=4, card="6D")
    table.feed(inputs.LinkUp("readers-1", {}))
    assert orders(play(table, "1.main=25 1.main=30 double 4S")) == {"main": -15}
    assert ("double", 5) in nets(play(table, "stand reveal"))


def test_the_order_is_right_before_the_double_is_keyed(table):
    assert (orders(play(table, "1.main=35 4000")), alarms(table)) == ({"main": -15}, [])


def test_a_payment_that_still_lies_there_is_not_taken_for_a_double(table):
    play(table, "9S stand stand reveal")
    assert "double" not in dict(nets(table))


def test_a_bettor_behind_follows_over_a_payment_that_must_be_taken_back(read):
    table = read("")
    table.do("bet", seat=2, spot="main", amount=10)
    play(table, "AS TC 9H KD TD 8C 1.main=25 1.behind=50")
    table.do("correct", change="replace", n=4, card="6D")
    play(table, "1.main=35 double 1.behind=70 4S")
    assert orders(table) == {"main": -15, "behind": -30}
    assert play(table, "stand reveal").nets[1] == 60


def test_a_payment_that_is_left_to_ride_counts_in_the_next_round(table):
    play(table, "stand stand reveal 1.main=0 1.behind=0 next 1.main=25 6S 9H 5D KC 1.main=50 double 9S reveal")
    assert table.nets == {1: 50}


def test_a_double_is_no_part_of_a_bust_that_is_half_collected(read):
    table = read("1.behind=0 8S 9H 8D KC split 1.main=20 5S TS 1.main=15 4000 3S 1.main=25 double")
    assert orders(table) == {"main": -5}
    assert orders(play(table, "9S reveal")) == {"main": 15}
    assert nets(table) == [("main", -10), ("split", 10), ("double", 10)]


FIRST_HAND_BUST = "1.behind=0 8S 9H 8D KC split 1.main=20 5S TS 3S"


@pytest.mark.parametrize(
    ("script", "left", "double"),
    [
        pytest.param("1.main=30 double 1.main=20", 0, 10, id="collected whole"),
        pytest.param("1.main=30 double 1.main=25", -5, 10, id="half collected"),
        pytest.param("1.main=26 double 1.main=16", 0, 6, id="a double for less"),
    ],
)
def test_a_bust_may_be_collected_between_a_doubles_chips_and_its_card(read, script, left, double):
    table = read(f"{FIRST_HAND_BUST} {script} 9S reveal")
    assert nets(table) == [("main", -10), ("split", 10), ("double", double)]
    assert orders(table) == {"main": 10 + double + left}


def test_a_double_stays_on_its_antenna_when_the_bust_before_it_is_corrected_away(read):
    table = read(f"{FIRST_HAND_BUST} 1.main=10 4000 1.main=20 double 9S")
    table.do("correct", change="replace", n=6, card="8C")
    assert orders(table) == {"main": 10}
