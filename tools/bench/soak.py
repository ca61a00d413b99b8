"""Many rounds through the real daemon: its memory, its journal's growth, and its start on that journal."""

import argparse
import statistics

from tools.bench.driven import driven

STARTS = 9


def journal_bytes(table):
    return table.config.table.journal.stat().st_size


def play(table, rounds):
    for _ in range(rounds):
        table.play_round(lambda card: table.draw(table.shoe, card))


def measure_starts(table):
    """In turn, so that both see the same machine."""
    journal = table.config.table.journal
    kept, full, empty = journal.with_name("kept"), [], []
    for _ in range(STARTS):
        full.append(table.start())
        table.stop()
        journal.rename(kept)
        empty.append(table.start())
        table.stop()
        kept.replace(journal)
    return statistics.median(full), statistics.median(empty)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000)
    rounds = parser.parse_args().rounds
    with driven(seats=7) as table:
        table.start()
        play(table, 200)
        table.stop()
        print(f"Journal growth at seven seats: {journal_bytes(table) / 200 / 1024:.1f} KiB a round", flush=True)
    with driven(seats=1) as table:
        table.start()
        for tenth in range(1, 11):
            play(table, rounds // 10)
            if tenth in (1, 5, 10):
                print(
                    f"Resident memory after {rounds * tenth // 10:,} rounds: {table.resident_mib:.1f} MiB", flush=True
                )
        table.stop()
        print(f"Journal growth at one seat: {journal_bytes(table) / rounds / 1024:.1f} KiB a round")
        full, empty = measure_starts(table)
        print(
            f"Start to online: {full:.3f} s with {rounds:,} rounds, {empty:.3f} s with none; ratio {full / empty:.2f}"
        )


if __name__ == "__main__":
    main()
