"""A reading that falls for a moment, just as its chips are counted."""

import pytest

from tests.table import test_stacks
from tests.table.test_stacks import alarms, play

read = test_stacks.read

DIP_AT_THE_FIRST_CARD = "1.main=25 5000 1.main=20 300 TS 500 1.main=25"
THE_REST = "9H TD KC next reveal"


def test_a_stake_whose_reading_dipped_at_the_first_card_is_not_guessed(read):
    table = read(f"{DIP_AT_THE_FIRST_CARD} {THE_REST}")
    assert [(line["outcome"], line["stake"]) for line in table.lines] == [("win", None)]
    assert alarms(table) == [("bet_changed", 2000, 2500)]


def test_the_dealer_keys_that_stake(read):
    table = read(DIP_AT_THE_FIRST_CARD)
    table.do("bet", seat=1, spot="main", amount=25)
    assert play(table, THE_REST).nets == {1: 25}


@pytest.mark.parametrize(
    ("script", "net"),
    [
        pytest.param("1.main=25 1.main=20 3001 TS 1.main=25", 20, id="lowered, and capped long after"),
        pytest.param("1.main=25 1.main=20 300 TS 1.main=30", 20, id="lowered, and capped by another amount"),
        pytest.param("1.main=25 1.main=20 600 TS 100 1.main=25@400", 25, id="back in time"),
        pytest.param("1.main=25 100 TS 100 1.main=20 500 1.main=25", 25, id="after the card"),
    ],
)
def test_any_other_stake_counts_as_it_lay(read, script, net):
    assert read(f"{script} {THE_REST}").nets == {1: net}


def test_a_double_that_is_straightened_as_its_card_is_drawn_is_whole(read):
    table = read("1.main=25 6S 9H 5D KC 1.main=50 double 900 1.main=45 300 9S 600 1.main=50 reveal")
    assert table.nets == {1: 50}


SHORT_AT_THE_RESULT = "1.main=25 TS 9H TD KC next 1.main=20 500 reveal"


def test_a_stack_that_is_straightened_as_its_result_comes_is_paid_in_full_with_no_alarm(read):
    table = read(f"{SHORT_AT_THE_RESULT} 500 1.main=25 1.main=50 9000")
    assert (alarms(table), test_stacks.checked(table)) == ([], ["right"])


@pytest.mark.parametrize(
    "then",
    [
        pytest.param("500 1.main=50", id="whole and paid in one reading"),
        pytest.param("500 1.main=45 500 1.main=50", id="paid, and then whole"),
        pytest.param("500 1.main=35 500 1.main=50", id="paid in two moves"),
        pytest.param("300 1.main=22 300 1.main=25 1.main=50", id="back a chip at a time"),
        pytest.param("500 1.main=75 500 1.main=50", id="change is made"),
    ],
)
def test_so_is_one_that_is_paid_before_it_has_been_read_whole(read, then):
    table = read(f"{SHORT_AT_THE_RESULT} {then} 9000")
    assert (alarms(table), test_stacks.checked(table)) == ([], ["right"])


def test_a_loser_that_is_collected_short_was_pinched(read):
    assert alarms(read("1.main=25 TS 9H 8D KC next 1.main=20 500 reveal 1.main=0")) == [("bet_changed", 2500, 2000)]


@pytest.mark.parametrize("then", ["2500", "1.main=40", "next", "1.main=45 2500"])
def test_one_that_does_not_come_back_was_pinched(read, then):
    assert alarms(read(f"{SHORT_AT_THE_RESULT} {then}")) == [("bet_changed", 2500, 2000)]


def test_a_stack_that_comes_back_a_chip_at_a_time_is_not_guessed_either(read):
    table = read(f"1.main=25 5000 1.main=15 300 TS 300 1.main=20 300 1.main=25 {THE_REST}")
    assert [line["stake"] for line in table.lines] == [None]
    assert table.view.alarms[0].text.en.endswith("The stake is not sure. Key it, or pay by the odds.")


@pytest.mark.parametrize(
    "before", ["1.main=25 TS 9H TD KC next reveal 1.main=50 1.main=25 1.main=20 next", "1.main=25 1.main=20"]
)
def test_a_restart_replays_a_dip_as_it_was(read, caplog, before):
    table = read(before)
    table.engine.checkpoint_soon()
    play(table, "2.main=0 5S 1.main=25").restart()
    assert (table.view.hold.code, caplog.text) == ("interrupted", "")


def test_a_dip_at_a_seat_that_is_not_in_the_round_is_no_fault(read, caplog):
    table = read("1.ante=10 2S 3S 4S 5S 7H 2D 3D 4D 5D 8H 2.ante=10 2.ante=5 2.ante=10", "stud")
    assert (table.phase, caplog.text) == ("playing", "")
