"""Kills the real daemon at random instants while it plays. Part of `make faults`."""

import argparse
import tempfile
from pathlib import Path

from tests.faults.kills import play_through_kills
from tests.support.mosquitto import Mosquitto


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    each = parser.parse_args().kills // 2
    for game in ("blackjack", "stud"):
        with tempfile.TemporaryDirectory() as folder, Mosquitto(Path(folder)) as broker:
            rounds, events = play_through_kills(Path(folder), broker.port, game, each, seed=1)
        print(f"{game}: {each} kills in {rounds} rounds. None of {events:,} events was lost, changed or doubled.")


if __name__ == "__main__":
    main()
