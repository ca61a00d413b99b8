"""The keyed table under a dealer who does not look at the screen. It prints the figures of docs/trust.md."""

import argparse
import gc
from collections import Counter, defaultdict

from tests.faults.new_shoe import forget_new_shoe
from tests.faults.unwatched import FAIR, UnwatchedShift

# For every 100 rounds or so, with the fair rounds for which a slip has to wait.
SHIFTS = {"blackjack": 1.6, "stud": 1.0, "new shoe": 1.26}
COLUMNS = ("caught", "one action", "harmless", "silent", "wrong line", "shown")


def share(counts, mark, of="rounds"):
    return f"{counts[mark] / counts[of]:.1%}" if counts[mark] else "0"


def report_game(game, shifts):
    kinds, thought_ms = defaultdict(Counter), []
    for seed in range(shifts):
        shift = UnwatchedShift(game, seed)
        shift.play_each_slip()
        thought_ms += shift.thought_ms
        for name, counts in shift.counts.items():
            kinds[name] += counts
    total, fair = sum(kinds.values(), Counter()), kinds.pop(FAIR)
    print("", f"| {game} | cases | {' | '.join(COLUMNS)} |", sep="\n")
    for name, counts in kinds.items():
        print(f"| {name} | {counts['rounds']:,} | {' | '.join(share(counts, mark) for mark in COLUMNS)} |")
    print(f"With no slip, an uneven dealer: {dict(fair)}")
    print(f"Caught only after a wrong settlement: {total['after settlement']:,}")
    print(
        f"Of {total['sign']:,} signs of a missed key, the felt was offered for {share(total, 'suggested', 'sign')},",
        f"and first for {share(total, 'first', 'sign')}",
    )
    if times := sorted(thought_ms):
        median, slow = times[len(times) // 2], times[len(times) * 99 // 100]
        print(f"CPU ms for {len(times):,} seven-seat suggestions: {median=:.0f}, p99={slow:.0f}, most={times[-1]:.0f}")
    return total["rounds"]


def report_new_shoe(cases):
    fair, after = (sum(each, Counter()) for each in zip(*map(forget_new_shoe, range(cases)), strict=True))
    print(f"\nWith no slip, a steady dealer: {dict(fair)}\nAfter a forgotten New shoe: {dict(after)}")
    return fair["rounds"] + after["rounds"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000, help="about this many")
    hundreds = parser.parse_args().rounds / 100
    gc.freeze()  # as the daemon does
    sizes = {name: max(1, round(each * hundreds)) for name, each in SHIFTS.items()}
    rounds = report_new_shoe(sizes.pop("new shoe")) + sum(report_game(*each) for each in sizes.items())
    print(f"\n{rounds:,} rounds in all.")


if __name__ == "__main__":
    main()
