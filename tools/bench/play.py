"""The simulation's speed and memory, and the dealer's keys."""

import resource
import time
from pathlib import Path

from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.daemon.wiring import setup_of
from croupier.simulator.batches import simulate
from tests.support.configs import sections

SEEING = Path(__file__).parents[2] / "config" / "blackjack-sight.toml"


def play(game, rounds, seats, **rules):
    return run(TableConfig.model_validate(sections(game, rules=rules, table={"deal_guard_ms": 700})), rounds, seats)


def run(config, rounds, seats):
    return simulate(setup_of(config, simulated=True), rounds=rounds, seats=seats, seed=1, workers=1, progress=int)


def measure_speed():
    """It goes by CPU time, which other work on the machine disturbs less than it does the clock."""
    for game in ("blackjack", "stud", "three_card"):
        for rounds in (4000, 40_000):
            began_s = time.process_time()
            play(game, rounds, seats=1)
            rate, peak = rounds / (time.process_time() - began_s), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(f"simulate {rounds:,} one-seat rounds of {game}: {rate:,.0f} a second, peak {peak / 1024:.1f} MiB")
    for seats in (1, 7):
        began_s = time.process_time()
        run(load(SEEING, TableConfig), 1000, seats)
        print(f"simulate {seats} of {SEEING.name}'s seats: {1000 / (time.process_time() - began_s):,.0f} a second")


def keys(tally):
    return f"{tally.keys / tally.rounds:.2f}, and {(tally.keys + tally.stake_keys) / tally.rounds:.2f} with stakes"


def measure_keys():
    for assumed in (False, True):
        tally = play("blackjack", 10_000, seats=7, assume_stand=assumed)
        print(f"Dealer's keys per seven-seat round, assume_stand = {assumed}: {keys(tally)}")
    print(f"The same on {SEEING.name}: {keys(run(load(SEEING, TableConfig), 4000, seats=7))}")


if __name__ == "__main__":
    measure_speed()
    measure_keys()
