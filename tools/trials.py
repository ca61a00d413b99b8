"""The command line and the report that `tools.slips` and `tools.sight` share."""

import argparse
import gc
import json
import time
import traceback
from collections import Counter, defaultdict
from pathlib import Path

from tests.faults.story import story
from tests.faults.trials import TWO, Kind, Trial, kinds

COLUMNS = {
    "shown": "A face-down card was shown",
    "silent": "Settled wrongly, with no question or hold",
    "silent net": "The same, and a seat's net is wrong",
    "wrong line": "A wrong line was published",
    "asked": "Asked",
    "held": "Held",
    "stopped": "Asked or held",
    "alarm": "Any alarm",
    "right": "Settled rightly",
    "wrong": "Settled wrongly, with a question or hold",
}
FAILURES = ("shown", "silent", "wrong line", "wrong", "raised")
ROUNDS_BETWEEN_SAVES = 200
ROUNDS_IN_SERVICE = 100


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
    parser.add_argument("--in-service", action="store_true", help="each table has learnt where its doubles are put")
    parser.add_argument("--json", type=Path, help="keep the counts so far in this file, so that a run can be stopped")
    parser.add_argument("--merge", type=Path, nargs="+", help="play nothing, and report the sum of such files")
    return parser.parse_args()


def run(fitting, args):
    report(merged(args.merge) if args.merge else play(fitting, args), kinds(fitting, args.faults))


def save(counts, path):
    """The file is replaced whole, so a run that is stopped leaves one that can be read."""
    coming = path.with_name(f"{path.name}.new")
    coming.write_text(json.dumps([[*kind, marks] for kind, marks in counts.items()]))
    coming.replace(path)


def merged(paths):
    counts = defaultdict(Counter)
    for path in paths:
        for game, name, marks in json.loads(path.read_text()):
            counts[Kind(game, name)].update(marks)
    return counts


def play(fitting, args):
    gc.freeze()  # The daemon does so too.
    listed, counts, stories = kinds(fitting, args.faults), defaultdict(Counter), args.stories
    wanted = set(args.list or FAILURES) if args.list is not None or stories else set()
    for seed in range(args.seed, args.seed + args.rounds):
        kind = listed[seed % len(listed)]
        if args.json and seed % ROUNDS_BETWEEN_SAVES == 0:
            save(counts, args.json)
        if args.only.lower() not in f"{kind.game}: {kind.name}".lower():
            continue
        trial = Trial(fitting, kind, seed, habits=not args.no_habits)
        if args.in_service and trial.played and trial.played.cloth.house.on_antenna:
            trial.played.table.core.stacks.rounds_on_the_antenna = ROUNDS_IN_SERVICE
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
    if args.json:
        save(counts, args.json)
    print(f"It took {time.process_time():.0f} s of CPU time.")
    return counts


def report(counts, listed):
    for game in dict.fromkeys(kind.game for kind in listed):
        own = [kind for kind in dict.fromkeys([*listed, *counts]) if kind.game == game and counts[kind]["rounds"]]
        if own:
            print(f"\n| {game}, in per cent | Rounds | {' | '.join(COLUMNS.values())} |")
            print("|---|" + "--:|" * (1 + len(COLUMNS)))
        for kind in own:
            shares = (share(counts[kind], mark) for mark in COLUMNS)
            print(f"| {kind.name} | {counts[kind]['rounds']:,} | {' | '.join(shares)} |")
    total = sum((counts[kind] for kind in set(listed)), Counter())
    print(f"\n{total['rounds']:,} rounds, of which {total['raised']} raised.")
    if unlisted := {kind.name for kind in counts if kind not in listed and not kind.name.startswith("Of those")}:
        print(f"These kinds are of another tool or another number of faults: {sorted(unlisted)}")


def share(counts, mark):
    percent = 100 * counts[mark] / counts["rounds"]
    return f"{percent:.{1 if percent >= 0.1 else 2}f}" if percent else "0"
