"""The command line and the report that `tools.slips` and `tools.sight` share."""

import argparse
import gc
import time
import traceback
from collections import Counter, defaultdict

from tests.faults.story import story
from tests.faults.trials import TWO, Trial, kinds

COLUMNS = {
    "shown": "A face-down card was shown",
    "silent": "Settled wrongly, with no question or hold",
    "wrong line": "A wrong line was published",
    "asked": "Asked",
    "held": "Held",
    "stopped": "Asked or held",
    "alarm": "Any alarm",
    "right": "Settled rightly",
    "wrong": "Settled wrongly, with a question or hold",
}
FAILURES = ("shown", "silent", "wrong line", "wrong", "raised")


def arguments(description):
    marks = [*COLUMNS, "no result", "supervisor", "money alarm", "raised"]
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=100_000, help="each seed is one round")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--faults", type=int, choices=(1, 2), default=1, help="in each round")
    parser.add_argument("--only", default="", help='play just the kinds that have this text, such as "stud: Buy"')
    parser.add_argument(
        "--list", nargs="*", choices=marks, help="give the seed of each round that failed in these ways"
    )
    parser.add_argument("--stories", type=int, default=0, help="tell this many of those rounds")
    parser.add_argument("--no-habits", action="store_true", help="no stack is straightened or put down just in time")
    return parser.parse_args()


def run(fitting, args):
    gc.freeze()  # The daemon does so too.
    listed, counts, stories = kinds(fitting, args.faults), defaultdict(Counter), args.stories
    wanted = set(args.list or FAILURES) if args.list is not None or stories else set()
    for seed in range(args.seed, args.seed + args.rounds):
        kind = listed[seed % len(listed)]
        if args.only.lower() not in f"{kind.game}: {kind.name}".lower():
            continue
        trial = Trial(fitting, kind, seed, habits=not args.no_habits)
        try:
            marks = trial.play()
        except Exception:
            marks = {"rounds", "raised"}
            print(f"Seed {seed} raised, with {trial.faults}:\n{traceback.format_exc(-4)}")
        counts[kind].update(marks)
        if kind.name == TWO and "Resume by reflex" in trial.faults:
            counts[kind._replace(name="Of those, with Resume by reflex")].update(marks)
        if marks & wanted and (stories := stories - 1) >= 0:
            print(story(trial, marks))
        elif marks & wanted and args.list is not None:
            print(f"Seed {seed}, {kind.game}: {' + '.join(trial.faults) or kind.name}: {sorted(marks & wanted)}")
    report(counts, listed)


def report(counts, listed):
    for game in dict.fromkeys(kind.game for kind in listed):
        own = [kind for kind in dict.fromkeys([*listed, *counts]) if kind.game == game and counts[kind]["rounds"]]
        if own:
            print(f"\n| {game}, in per cent | Rounds | {' | '.join(COLUMNS.values())} |\n|---|{'--:|' * 10}")
        for kind in own:
            shares = (share(counts[kind], mark) for mark in COLUMNS)
            print(f"| {kind.name} | {counts[kind]['rounds']:,} | {' | '.join(shares)} |")
    total = sum((counts[kind] for kind in set(listed)), Counter())
    print(f"\n{total['rounds']:,} rounds in {time.process_time():.0f} s of CPU time. {total['raised']} raised.")


def share(counts, mark):
    percent = 100 * counts[mark] / counts["rounds"]
    return f"{percent:.{1 if percent >= 0.1 else 2}f}" if percent else "0"
