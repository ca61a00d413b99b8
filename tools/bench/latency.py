"""From a card's last byte to its event at a subscriber, beside the bare loop; and what an idle table costs."""

import argparse
import os
import statistics
import subprocess
import sys
import time

from croupier_drivers.simulated import SimulatedShoe
from tools.bench.driven import Driven, driven
from tools.bench.seeing import Seeing

GAP_S = 0.01  # as between a dealer's cards, each finds the table at rest
IDLE_S = 20


def measure_latency(table, cards):
    daemon, bare = [], []
    with SimulatedShoe(table.folder / "bare") as shoe:
        args = [sys.executable, "-m", "tools.bench.bare_loop", table.folder / "bare", table.folder / "bare.db"]
        with subprocess.Popen([*args, str(table.broker.port)], stdout=subprocess.PIPE) as loop:

            def draw_on_both(card):
                for times, each in ((bare, shoe), (daemon, table.shoe)):
                    time.sleep(GAP_S)
                    times.append(table.draw(each, card) * 1000)

            try:
                loop.stdout.readline()
                while len(daemon) < cards:
                    table.play_round(draw_on_both)
            finally:
                loop.kill()
    print(f"Card to event, {len(daemon):,} cards at seven seats, in ms:")
    for name, times in (("daemon", daemon), ("bare loop", bare)):
        median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
        print(f"  {name:<10} median {median:.2f}, 99th percentile {slow:.2f}")
    print(f"  ratio of the medians {statistics.median(daemon) / statistics.median(bare):.2f}")
    print(f"Resident memory: {table.resident_mib:.1f} MiB")


def measure_idle(table):
    def used():
        ticks = sum(map(int, table.proc("stat").rpartition(")")[2].split()[11:13]))
        return ticks / os.sysconf("SC_CLK_TCK"), [file.stat().st_mtime_ns for file in table.folder.glob("journal*")]

    time.sleep(1)
    cpu_s, stamps = used()
    time.sleep(IDLE_S)
    cpu_after_s, stamps_after = used()
    writes = "none" if stamps == stamps_after else "SOME"
    print(
        f"Idle for {IDLE_S} s while polling: {(cpu_after_s - cpu_s) / IDLE_S:.1%} of a core; journal writes: {writes}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cards", type=int, default=2000)
    cards = parser.parse_args().cards
    for title, kind in (("A keyed table, with 16 inputs", Driven), ("With 39 inputs and seven chip readers", Seeing)):
        print(f"{title}:", flush=True)
        with driven(seats=7, kind=kind) as bench:
            bench.start()
            measure_latency(bench, cards)
            measure_idle(bench)


if __name__ == "__main__":
    main()
