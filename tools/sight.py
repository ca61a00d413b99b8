"""A table that sees, under one fault at a time. It prints the figures of docs/trust.md."""

import argparse
from collections import Counter, defaultdict
from itertools import count

from tests.faults.seeing import CLEAN, SeeingShift, some_signs
from tools.slips import share

COLUMNS = ("right", "noticed", "wrong", "silent", "shown")
PARTLY_WIRED = 3000  # further rounds at most: seven seats, no fault, and a random few of the sensors


def play(rounds, shifts):
    kinds = defaultdict(Counter)
    while sum(counts["rounds"] for counts in kinds.values()) < rounds:
        for name, counts in next(shifts).counts.items():
            kinds[name] += counts
    return kinds


def faulty_shifts():
    for seed in count():
        shift = SeeingShift(seed)
        shift.play_each_fault()
        yield shift


def partly_wired_shifts():
    for seed in count():
        shift = SeeingShift(seed, some_signs(seed))
        for _ in range(3):
            shift.play_round(seats=7)
        yield shift


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000, help="at least this many")
    rounds = parser.parse_args().rounds
    print(f"Partly wired, with no fault: {dict(play(min(rounds, PARTLY_WIRED), partly_wired_shifts())[CLEAN])}")
    kinds = play(rounds, faulty_shifts())
    print(f"Fully wired, with no fault: {dict(kinds.pop(CLEAN))}")
    print(f"| fault | cases | {' | '.join(COLUMNS)} | money alarm |")
    for name, counts in kinds.items():
        shares = [f"{share(counts, mark)} ({counts[mark]:,})" for mark in (*COLUMNS, "money alarm")]
        print(f"| {name} | {counts['rounds']:,} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
