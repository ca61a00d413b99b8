"""A quick run of `tools.sight`."""

import pytest

from tests.faults.story import story
from tests.faults.trials import FAIR, PARTLY, Kind, Trial


@pytest.mark.parametrize(
    "kind", [*(Kind(game, FAIR) for game in ("blackjack", "stud", "baccarat")), Kind("blackjack", PARTLY)]
)
def test_a_fair_round_settles_as_the_felt_says(kind):
    for seed in range(20):
        trial = Trial("seeing", kind, seed, habits=False)
        marks = trial.play()
        assert marks & {"right", "shown", "wrong line"} == {"right"}, story(trial, marks)


@pytest.mark.parametrize("game", ["blackjack", "stud", "baccarat"])
def test_a_reader_catches_most_wrong_payments_and_capped_bets(game):
    """docs/trust.md has those that it cannot, such as chips paid after the stack has once read right."""
    kinds = [Kind(game, fault) for fault in ("Paid short", "Paid over", "Loser paid", "Bet capped")]
    played = [Trial("seeing", kind, seed, habits=False).play() for kind in kinds for seed in range(5)]
    assert sum("money alarm" in marks for marks in played) >= 18
