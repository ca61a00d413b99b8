"""The fault simulation and the secrecy property, under blackjack's further rules and at baccarat."""

from collections import Counter

import pytest

from tests.faults.shift import run_shift
from tests.faults.test_secrecy import check_twins


@pytest.mark.parametrize("game", ["posted blackjack", "baccarat"])
def test_with_faults_every_round_is_settled_as_the_felt_says_or_void(tmp_path, game):
    counts = sum((run_shift(tmp_path / str(seed), game, seed, rounds=10, rate=2) for seed in range(14)), Counter())
    assert counts["voided"] < 0.05 * counts["rounds"]
    assert all(counts[fault] for fault in ("no-read", "missed bet", "crash", "overdraw")), counts


def test_no_side_bet_or_surrender_says_anything_of_a_face_down_card(tmp_path, caplog):
    check_twins(tmp_path, caplog, "posted blackjack", range(24), 1, lambda step, script: True, to_last_reveal=True)
