"""A first bet with limits of its own: all that follows from it goes by those, and not by the table's."""

import random

import pytest

from croupier.games.terms import Spot
from croupier.simulator.dealer import casual_bets

HIGH_ANTE = {"min_bet": 5, "max_bet": 100, "spot_limits": {"ante": [1, 1000]}}


@pytest.mark.parametrize("amount", [2, 2000])
def test_a_raise_is_keyed_for_twice_any_ante_that_the_spot_takes(make_table, amount):
    stud = make_table("stud", table=HIGH_ANTE)
    stud.bet(1, None)
    stud.deal("KH TH AH JH 2H 9C 9D 4S 4C 3S")
    stud.refuses("bet", "bad_amount", seat=1, spot="raise", amount=2002)
    stud.bet(1, amount, "raise")


def test_simulated_players_keep_to_them(make_table):
    game = make_table("stud", table={"spot_limits": {"ante": [50, 60], "bonus": [0.25, 0.5]}}).engine.table.rounds.game
    bets = [bet for seed in range(10) for bet in casual_bets(game, 7, random.Random(seed))]
    assert {bet.spot for bet in bets} == {"ante", "bonus"}
    assert not any(game.check_opening(Spot(bet.seat, bet.spot), bet.amount) for bet in bets)
