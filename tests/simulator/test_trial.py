import random
import statistics

import pytest

from croupier.config.table import TableConfig
from croupier.daemon.wiring import setup_of
from croupier.games.stud.strategy import card_to_give_up
from croupier.simulator.batches import simulate
from croupier.simulator.tally import Sums
from tests.support.configs import sections


def play(game, rounds, seats, **changes):
    setup = setup_of(TableConfig.model_validate(sections(game, **changes)), simulated=True)
    return simulate(setup, rounds=rounds, seats=seats, seed=1, workers=1, progress=lambda _: None)


def test_the_interval_is_that_of_the_mean_where_stakes_are_equal():
    rng, sums = random.Random(1), Sums()
    takings = [rng.choice([-15, -10, 0, 10, 10]) for _ in range(500)]
    for kept in takings:
        sums.add(10, kept)
    assert sums.edge == pytest.approx(statistics.mean(takings) / 10)
    assert sums.margin == pytest.approx(1.96 * statistics.stdev(takings) / 10 / 500**0.5, rel=1e-4)


def test_blackjack_is_near_its_published_edge_and_a_full_table_needs_few_keys():
    tally = play("blackjack", 2000, 7, rules={"assume_stand": True}, table={"deal_guard_ms": 700})
    main = tally.bets["main"]
    assert abs(main.edge - 0.00403) < main.margin < 0.035
    assert main.staked == 2000 * 7 * 500
    assert 3 < tally.keys / tally.rounds <= 3.5


def test_stud_is_near_its_published_edge_and_sensors_save_the_keys():
    sensed, keyed = (play("stud", 1000, 3, rules={"buy_card": False}, sensors=wired) for wired in (True, False))
    assert abs(sensed.bets["ante"].edge - 0.05316) < sensed.bets["ante"].margin < 0.12
    assert (sensed.keys, keyed.keys) == (1000, 4000)
    assert 0.39 < sensed.hands["pair"] / 3000 < 0.46


@pytest.mark.parametrize(("game", "rules"), [("blackjack", {"decks": 1, "burn": 10}), ("stud", {"burn": 10})])
def test_a_full_table_plays_on_when_a_single_deck_runs_out(game, rules):
    assert play(game, 300, 7, rules=rules).rounds == 300


@pytest.mark.parametrize(
    ("hand", "given_up"),
    [("KH JH 8H 5H 2C", "2C"), ("9H 8D 7S 6C 2C", "2C"), ("AH KD QS JC 2C", None), ("9H 8D 7S 6C 5C", None)],
)
def test_a_card_is_bought_to_four_of_a_suit_or_an_open_straight(hand, given_up):
    assert card_to_give_up(hand.split()) == given_up
