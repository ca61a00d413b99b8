"""What a million chips cost the daemon, at its start and when they are replaced."""

import random
import statistics
import time

from tools.bench.driven import driven
from tools.bench.seeing import Seeing

CHIPS = 1_000_000
STARTS = 3
REPLACEMENTS = 2
REPLACED_S = 10


def measure_starts(table):
    """The median seconds to `online`, and the most memory that the last start ever held. That one is left running."""
    seconds = []
    for _ in range(STARTS):
        table.stop()
        seconds.append(table.start())
    return statistics.median(seconds), table.peak_mib


def main():
    rng = random.Random(1)
    with driven(seats=7, kind=Seeing) as table:
        few_s, few_mib = measure_starts(table)
        inventory, values = table.config.chips.inventory, ("1", "2.50", "5", "25", "100", "500")
        with inventory.open("a") as file:
            file.writelines(f"E005{uid:012X},{rng.choice(values)}\n" for uid in rng.sample(range(1 << 48), CHIPS))
        many_s, many_mib = measure_starts(table)
        print(f"{CHIPS:,} chips add {many_s - few_s:.2f} s to the start, and {many_mib - few_mib:.1f} MiB")
        for _ in range(REPLACEMENTS):
            inventory.touch()
            time.sleep(REPLACED_S)
        print(f"While they are replaced they add at most {table.peak_mib - few_mib:.1f} MiB")


if __name__ == "__main__":
    main()
