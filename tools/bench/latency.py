"""From a card's last byte to its event at a subscriber, beside the bare loop; and what an idle table costs."""

import os
import statistics
import subprocess
import sys
import time

from croupier_drivers.simulated import SimulatedShoe
from tools.bench.driven import driven

CARDS = 2000
GAP_S = 0.01  # as between a dealer's cards, each finds the table at rest
IDLE_S = 20


def measure_latency(table):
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
                while len(daemon) < CARDS:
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


if __name__ == "__main__":
    with driven(seats=7) as bench:
        bench.start()
        measure_latency(bench)
        measure_idle(bench)
