"""A day's and a month's report for a large floor: `python -m tools.bench.day`.

It exits 1 if a day takes a second, a month takes three, or either is wrong.

One real table plays a whole day, a round a minute, into an archive. To play and archive a month of a floor would take
hours, so its rows are then copied in the projections that this report reads, to the other tables and days.
What is timed is all that the pit does for the page: opening the archive, the report, and its JSON.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import timedelta
from itertools import product
from pathlib import Path

from pydantic_core import to_json

from croupier.journal.times import epoch_ms, now_ms
from croupier.pit.archive import projections
from croupier.pit.archive.engines import reading, writing
from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.archive.writer import Archive
from croupier.pit.day.answers import DayAnswers
from croupier.pit.day.closing import DayClosing
from croupier.pit.day.report import day_report
from croupier.pit.service import spare_the_collector
from tests.pit.day.casino import CALENDAR, DAY, Casino, Table
from tests.support.postgres import Postgres
from tests.support.programs import find_program

DAY_MS = 86_400_000
OF_REPORT = ("rounds", "hours", "tray_entries", "buy_ins", "upsets")
OF_RATINGS = ("seatings", "rated_rounds", "round_rules")
RUNS = 5
MONTH = 31


def play_a_day(table, rounds):
    """Three shifts, many buy-ins, six fills, a rated player, and 5.00 stolen. Gives the house's result."""
    tray = 100_000
    table.at("05:55", "open_table", tray)
    for number in range(rounds):
        table.at(f"6:{number * 1430 // rounds}")
        if number in (rounds // 3, 2 * rounds // 3):
            table.do("count_table", amount=tray)
        if number % (rounds // 6) == 1:
            tray += 1000
            table.do("fill", amount=1000, slip=str(number))
        if number % (rounds // 16) == 0:
            table.do("seat_player", seat=1, player=str(number))
        if number % 10 == 0:
            tray -= 20
            table.do("buy_in", amount=20)
        if number % 6 == 0:
            table.do("new_shoe")
        table.play("TS TH 9D TC", 5 + number % 4 * 5)
        tray += 5 + number % 4 * 5
    table.at("29:55", "close_table", tray - 5)
    return -sum(line["net"] for each in table.of_type("round_settled") for line in each["payouts"])


def copy(place, sample, names, days):
    """The sample's own day, to every table on each of these."""
    schema = [statement for projection in (*projections.FIRST, *projections.LATER) for statement in projection.schema]
    (last,) = sample.of_type("table_closed")
    ends = last | {"hour": epoch_ms(last["time"]) // HOUR_MS}
    steps = {
        "at_ms": DAY_MS,
        "ended_ms": DAY_MS,
        "round": last["round"],
        "seq": last["seq"],
        "entry": last["entry"],
        "hour": 24,
    }
    with writing(place, durable=False, beside_others=False) as db:
        db.lock()
        for name, day in product(names, days):
            made = next(statement for statement in schema if statement.startswith(f"CREATE TABLE {name} "))
            columns = re.findall(r"(\w+) (?:INTEGER|TEXT|TOTAL)", made)
            changed = {column: f"{column} + {day * step}" for column, step in steps.items()} | {"stream": "streams.id"}
            changed |= {column: f"{column} || '-' || streams.id || '-{day}'" for column in ("slip", "folded_slip")}
            changed["record"] = f"record + (streams.id * {MONTH} + {day}) * {last['seq']}"
            order = next(column for column in ("seq", "round", "hour") if column in columns)
            db.write(
                f"""INSERT INTO {name} SELECT {", ".join(changed.get(column, column) for column in columns)}
                    FROM streams CROSS JOIN {name} WHERE stream = {sample.stream} AND {order} <= {ends[order]}
                    AND (streams.id <> stream OR {day} > 0)"""
            )
        held = (max(days) + 1) * last["entry"]
        db.write("DELETE FROM entries_held")
        db.write("INSERT INTO entries_held SELECT id, ?, 1, ? FROM streams", (held, held))
        db.commit()


def timed(place, name, day, what, days=1):
    """Gives the answer, and the slowest run in seconds."""
    answer_for, took, cpu_s = DayAnswers(CALENDAR).by_name[name], [], time.process_time()
    query = {"from": str(day - timedelta(days - 1)), "day": str(day)}
    for _ in range(RUNS):
        began_s = time.perf_counter()
        with reading(place) as db:
            answer = answer_for(db, query, ())
        to_json(answer)
        took.append(time.perf_counter() - began_s)
    median_ms, cpu_ms = 1000 * statistics.median(took), 1000 * (time.process_time() - cpu_s) / RUNS
    print(f"  {what}: median {median_ms:.0f} ms, worst of {RUNS} {1000 * max(took):.0f} ms, own CPU {cpu_ms:.0f} ms")
    return answer, max(took)


def passes(place, day, what, days=1, **due):
    answer, worst_s = timed(place, "day", day, what, days)
    (floor,) = (each for each in answer["totals"] if not (each["game"] or each["shift"]))
    if wrong := {name: floor[name] for name in due if floor[name] != due[name]}:
        print(f"  WRONG: {wrong}, where {due} was due")
    return worst_s < (1 if days == 1 else 3) and not wrong


def close_the_month(place):
    with Archive(place, durable=False) as archive:
        for day in (DAY + timedelta(days) for days in range(MONTH)):
            by_shift = day_report(archive.db, CALENDAR, day, now_ms()).by_shift
            DayClosing(day, by_shift, ()).enter(archive, "accountant/bench")
            archive.commit()


def measure(folder, place, sample, cards, tables, analyse):
    with Casino(folder, place) as casino:
        casino.tables.append(sample)
        casino.deliver()
        for number in range(1, tables):
            casino.archive.take_up(f"copy-{number}", "journal", simulated=False)
        casino.archive.commit()
    drop = sum(each["amount"] for each in sample.of_type("bought_in"))
    day, counted = (
        DAY + timedelta(5),
        {"cards": tables * cards, "variance": tables * -500, "keyed_drop": tables * drop, "uncounted_rounds": 0},
    )
    copy(place, sample, (*OF_REPORT, *OF_RATINGS), [0])
    analyse()
    passed = [passes(place, DAY, "in an archive of one day", **counted)]
    timed(place, "ratings", DAY, "that day's ratings (no target)")
    copy(place, sample, OF_REPORT, range(1, MONTH))
    analyse()
    passed.append(passes(place, day, "in an archive of a month", **counted))
    last, of_month = DAY + timedelta(MONTH - 1), {name: MONTH * amount for name, amount in counted.items()}
    passed.append(passes(place, last, f"all {MONTH} days", MONTH, **of_month))
    close_the_month(place)
    passed.append(passes(place, last, f"all {MONTH} days, each closed", MONTH, **of_month, corrected_win=0))
    with writing(place, durable=False, beside_others=False) as db:
        db.lock()
        for name in ("tray_entries", "buy_ins", "closed_days"):
            db.write(f"DELETE FROM {name}")
        db.commit()
    return [*passed, passes(place, day, "a day, had no table been opened", uncounted_cards=tables * cards)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=1440, help="at each table, each day")
    parser.add_argument("--engine", choices=("sqlite", "postgres", "both"), default="both")
    options = parser.parse_args()
    if not (1 <= options.tables <= 2000 and 16 <= options.rounds <= 5000):
        parser.error("give 1 to 2000 tables, and 16 to 5000 rounds")
    if options.engine != "sqlite" and not find_program("initdb"):
        parser.error("PostgreSQL is not installed. Install it, or give --engine sqlite")
    sys.stdout.reconfigure(line_buffering=True)
    spare_the_collector()  # The pit does this once it has started.
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="croupier-bench-")))
        sample = Table(folder, "sample", "blackjack", False)
        stack.callback(sample.close)
        floor, passed = (sample, play_a_day(sample, options.rounds), options.tables), []
        if options.engine != "postgres":
            print(f"The day's report of {options.tables} tables, {options.rounds} rounds each, from SQLite:")
            passed += measure(folder, folder / "archive.sqlite3", *floor, lambda: None)
        if options.engine != "sqlite":
            print("The same from PostgreSQL, on loopback:")
            server = stack.enter_context(Postgres())
            # The server's autovacuum would have done this as the days went by.
            passed += measure(folder, stack.enter_context(server.database()), *floor, lambda: server.admin("ANALYZE"))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
