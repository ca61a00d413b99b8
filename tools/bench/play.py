"""The simulation's speed and memory, the dealer's keys, and false alarms on fair shuffles."""

import random
import resource
import time

from croupier.cards import DECK
from croupier.config.table import TableConfig
from croupier.daemon.wiring import setup_of
from croupier.simulator.batches import simulate
from croupier.table.shuffle import is_suspect
from tests.support.configs import sections

FAIR_SHOES = 50_000


def play(game, rounds, seats, **rules):
    config = TableConfig.model_validate(sections(game, rules=rules, table={"deal_guard_ms": 700}))
    return simulate(setup_of(config, simulated=True), rounds=rounds, seats=seats, seed=1, workers=1, progress=int)


def measure_speed():
    for game in ("blackjack", "stud"):
        for rounds in (4000, 40_000):
            began_s = time.perf_counter()
            play(game, rounds, seats=1)
            rate, peak = rounds / (time.perf_counter() - began_s), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(f"simulate {rounds:,} one-seat rounds of {game}: {rate:,.0f} a second, peak {peak / 1024:.1f} MiB")


def measure_keys():
    for assumed in (False, True):
        tally = play("blackjack", 10_000, seats=7, assume_stand=assumed)
        print(f"Dealer's keys per seven-seat round, assume_stand = {assumed}: {tally.keys / tally.rounds:.2f}")


def measure_false_alarms():
    rng, cards, previous, alarms = random.Random(1), list(DECK * 6), "", 0
    for _ in range(FAIR_SHOES):
        rng.shuffle(cards)
        alarms += is_suspect(order := "".join(cards), previous)
        previous = order
    print(f"shuffle_suspect on {FAIR_SHOES:,} fair six-deck shoes, dealt to the end: {alarms}")


if __name__ == "__main__":
    measure_speed()
    measure_keys()
    measure_false_alarms()
