"""A quick run of `tools.slips`."""

from tests.faults.new_shoe import forget_new_shoe
from tests.faults.story import story
from tests.faults.trials import FAIR, Kind, Trial, tally


def test_a_fair_round_settles_as_the_felt_says():
    for game in ("blackjack", "stud", "baccarat"):
        for seed in range(20):
            trial = Trial("keyed", Kind(game, FAIR), seed)
            marks = trial.play()
            assert marks & {"right", "shown", "wrong line"} == {"right"}, story(trial, marks)


def test_a_seed_stands_for_one_round():
    assert tally("keyed", range(10), faults=2) == tally("keyed", reversed(range(10)), faults=2)


def test_a_forgotten_new_shoe_takes_three_actions_and_pays_nothing_wrong():
    for seed in range(2):
        after = forget_new_shoe(seed)
        assert (after["mended"], after["actions"], after["wrong"], after["shown"]) == (1, 3, 0, 0)
