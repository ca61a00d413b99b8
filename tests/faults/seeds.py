"""The shift that a seed stands for. Even seeds play blackjack and odd ones stud."""

import tempfile
from pathlib import Path

from tests.faults.shift import run_shift


def play_seed(seed, rounds, rate=1.0):
    with tempfile.TemporaryDirectory() as folder:
        return run_shift(Path(folder, "journal.sqlite3"), ("blackjack", "stud")[seed % 2], seed, rounds, rate)
