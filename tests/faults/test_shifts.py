from collections import Counter

import pytest

from tests.faults.seeds import play_seed


@pytest.mark.parametrize("seed", range(1000, 1040))
def test_with_no_faults_every_round_pays_what_the_plain_model_pays(seed):
    counts = play_seed(seed, rounds=25, rate=0)
    assert counts == {"rounds": 25}


def test_with_faults_every_round_is_settled_as_the_felt_says_or_void():
    counts = sum((play_seed(seed, rounds=20, rate=2) for seed in range(30)), Counter())
    assert counts["voided"] < 0.03 * counts["rounds"]
    common = ("no-read", "double read", "misread", "missed stand", "missed bet", "phantom bet", "crash", "overdraw")
    assert all(counts[fault] for fault in common), counts


def test_a_seed_replays():
    assert play_seed(7, rounds=10, rate=3) == play_seed(7, rounds=10, rate=3)
