"""A spot's sensor and its chip reader disagree at the first card."""

import pytest

from croupier.table import inputs
from tests.support.virtual import MODULE
from tests.table import test_stacks

read = test_stacks.read
SENSORS = {"wiring": ["1.player", "2.player"]}
THE_REST = "KH KD 7C 2500"


@pytest.mark.parametrize(
    ("script", "nets", "alarms"),
    [
        pytest.param("1.player=25 9S", {1: 25}, ["sensor_suspect"], id="the sensor missed the chips"),
        pytest.param("+1.player 1.player=25 -1.player 9S 300 +1.player", {1: 25}, [], id="it flickered"),
        pytest.param("+1.player 1.player=25 -1.player 9S 500 1.player=0", {}, [], id="the bet was taken back"),
        pytest.param("+1.player 1.player=25 -1.player 200 9S 1100 1.player=0@1200", {}, [], id="and read late"),
        pytest.param("+1.player 9S 300 -1.player", {}, ["sensor_suspect"], id="a hand passed over the spot"),
        pytest.param("1.player=20 400 9S 1.player=25@300", {1: 25}, ["sensor_suspect"], id="missed, and raised"),
    ],
)
def test_a_reader_that_keeps_to_its_word_is_believed(read, script, nets, alarms):
    table = read(f"{script} {THE_REST}", "baccarat", SENSORS)
    assert (table.nets, [alarm.code for alarm in table.view.alarms]) == (nets, alarms)


def test_chips_whose_tags_are_dead_are_a_bet_of_unknown_stake(read):
    table = read(f"+1.player 9S {THE_REST}", "baccarat", SENSORS)
    assert [(line["seat"], line["stake"]) for line in table.lines] == [(1, None)]


def test_such_chips_are_still_a_bet_when_their_player_takes_them_back(read):
    table = read(f"+1.player 9S 1000 -1.player {THE_REST}", "baccarat", SENSORS)
    assert ([line["seat"] for line in table.lines], table.alarms) == ([1], ["bet_removed"])


def test_nothing_is_paid_while_a_bet_is_disputed(read):
    table = read("+2.player 2.player=10 1.player=25 9S KH KD 7C 2499", "baccarat", SENSORS)
    assert table.paid == {}
    assert test_stacks.play(table, "1").nets == {1: 25, 2: 10}


def test_a_keyed_stake_is_played_though_the_sensor_missed_it(read):
    table = read("1.player=25", "baccarat", SENSORS)
    table.do("bet", seat=1, spot="player", amount=25)
    assert test_stacks.play(table, f"9S {THE_REST}").nets == {1: 25}


@pytest.mark.parametrize(("lost", "stake"), [("readers-1", None), (MODULE, 2500)])
def test_a_device_that_is_lost_meanwhile_does_not_take_the_bet_with_it(read, lost, stake):
    table = read("1.player=25 9S 300", "baccarat", SENSORS)
    table.feed(inputs.LinkDown(lost))
    assert [(line["seat"], line["stake"]) for line in test_stacks.play(table, THE_REST).lines] == [(1, stake)]
