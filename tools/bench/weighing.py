"""The CPU time that the tracker takes for each input at seven seats of blackjack, called as the daemon calls it."""

import argparse
import gc
import time

from croupier.table.table import Table
from tests.faults.trials import FAIR, FAULTS, Kind, Trial


def weighing_ms(tape):
    """For each input from the round's first card to its settlement: any verdict, and then any suggestions."""
    table = Table(tape[0][0].setup)
    for happened, at_ms in tape:
        table.take(table.with_its_choice(happened), at_ms)
        in_play, spent_s = table.rounds.live is not None, 0.0
        if table.wants_weighing:
            began_s = time.process_time()
            verdict = table.weigh()
            spent_s = time.process_time() - began_s
            table.take(verdict, at_ms)
        began_s = time.process_time()
        table.suggestions.think(None)
        if in_play:
            yield 1000 * (spent_s + time.process_time() - began_s)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500, help="for each row")
    rounds = parser.parse_args().rounds
    gc.freeze()  # The daemon does so too.
    print("| Table | Rounds | Inputs | Median ms | 99% | Worst | Over 10 ms |\n|---|---|--:|--:|--:|--:|--:|")
    for fitting, faults in FAULTS.items():  # Seven seats leave no room for a phantom bet.
        for title, names in (
            ("Fair", [FAIR]),
            ("With one fault", [name for name in faults["blackjack"] if name != "Phantom bet"]),
        ):
            times = []
            for seed in range(rounds):
                trial = Trial(fitting, Kind("blackjack", names[seed % len(names)]), seed, seats=7)
                times += weighing_ms(trial.played.table.tape) if trial.play() else ()
            times.sort()
            figures = " | ".join(f"{times[int(share * (len(times) - 1))]:.1f}" for share in (0.5, 0.99, 1))
            slow = sum(ms > 10 for ms in times) / len(times)
            print(f"| {fitting.title()} | {title} | {len(times):,} | {figures} | {slow:.2%} |")


if __name__ == "__main__":
    main()
