"""The long fault simulation, `make faults`. Even seeds play blackjack and odd ones stud."""

import argparse
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.faults.seeds import play_seed

ROUNDS_IN_A_SHIFT = 100


def try_seed(seed):
    """One failure does not hide the others."""
    try:
        return play_seed(seed, ROUNDS_IN_A_SHIFT)
    except Exception:
        traceback.print_exc()
        return Counter(failed=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--seed", type=int, help="play this one shift")
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    seeds = range(args.rounds // ROUNDS_IN_A_SHIFT) if args.seed is None else [args.seed]
    with ProcessPoolExecutor(args.workers) as pool:
        counts = sum(pool.map(try_seed, seeds), Counter())
    if counts["failed"]:
        sys.exit(f"{counts['failed']} of {len(seeds)} shifts failed.")
    rounds, voided = counts.pop("rounds"), counts.pop("voided", 0)
    for name, count in counts.most_common():
        print(f"{count:>8,}  {name}")
    print(f"{counts.total():,} faults in {rounds:,} rounds. {voided:,} ({voided / rounds:.2%}) were voided.")
    print("Every other round was settled as the felt says.")


if __name__ == "__main__":
    main()
