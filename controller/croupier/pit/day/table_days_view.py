"""Keeping the view `table_days` equal to the day's report. A second reckoning, in SQL, could come to differ from it."""

import logging
import time
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from typing import Final

from croupier.config.archive import Server
from croupier.config.gaming_day import GamingDayKeys
from croupier.journal.records import JournalError
from croupier.journal.times import now_ms
from croupier.pit.archive import schema
from croupier.pit.archive.engines import day_figures, reading, writing
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import lookup, trays
from croupier.pit.day.calendar import DAY, FIRST_DAY, LAST_DAY, Calendar
from croupier.pit.day.figures import Figures
from croupier.pit.day.report import day_report

log = logging.getLogger(__name__)

_SOONEST_S: Final = 10.0
_LATEST_S: Final = 300.0
_REST: Final = 50  # It rests this many times as long as the work took, which leaves the core to the floor.
_OF_COUNTS: Final = ("opening", "closing", "win", "cards", "variance", "unexplained")
_OF_ENTRIES: Final = ("fills", "credits", "drop", "while_closed", "uncounted_drop")


def publish_for_ever(server: Server, keys: GamingDayKeys) -> None:
    failing = False
    while True:
        began_s = time.monotonic()
        try:
            publish(server, keys, now_ms())
            failing = False
        except JournalError as error:
            if not failing:
                log.warning("The view table_days is falling behind: %s", error)
            failing = True
        time.sleep(min(max(_SOONEST_S, _REST * (time.monotonic() - began_s)), _LATEST_S))


def publish(server: Server, keys: GamingDayKeys, as_of_ms: int) -> None:
    """Works out again the days that any record since the last time can have changed."""
    calendar = Calendar(keys)
    with writing(server, beside_others=False) as out:
        schema.check_header(out)
        made = day_figures.take_turn(out, f"{keys.timezone} {keys.day_starts} {sorted(map(str, keys.shifts))}")
        with reading(server) as db:
            record = lookup.last_record(db)
            if record == made.record and 0 <= as_of_ms - made.as_of_ms < 1000 * _LATEST_S:
                return
            if not trays.is_up_to_date(db):  # A pit that is starting has yet to fill a projection in.
                return
            for day in _days_changed(db, calendar, made.record, calendar.day_at(as_of_ms)):
                tables = day_report(db, calendar, day, as_of_ms, None).by_table
                day_figures.replace_day(out, day.isoformat(), map(_row, tables))
        day_figures.finish(out, made._replace(record=record, as_of_ms=as_of_ms))


def _days_changed(db: Database, calendar: Calendar, after_record: int, today: date) -> list[date]:
    """Play may count in the day before or after its own, and time alone moves what is yet to be counted."""
    played = set(map(calendar.day_at, day_figures.times_played(db, after_record)))
    days = {today, today - DAY, *played, *(day - DAY for day in played), *(day + DAY for day in played - {today})}
    if (earliest_ms := day_figures.earliest_touched_ms(db, after_record)) is not None:
        days.update(map(date.fromisoformat, day_figures.days_from(db, calendar.day_at(earliest_ms).isoformat())))
    days.update(map(date.fromisoformat, day_figures.days_closed(db, after_record)))
    return sorted(day for day in days if FIRST_DAY <= day <= LAST_DAY)


def _row(each: Figures) -> list[object]:
    def amounts(names: Iterable[str]) -> Iterator[Decimal | None]:
        for name in names:
            is_there = each.stretches if name in _OF_COUNTS else each.has_entries or name not in _OF_ENTRIES
            amount = getattr(each, name) if is_there else None
            yield None if amount is None else Decimal(amount)  # A sum may be past 64 bits.

    return [
        *(each.stream, each.of.game or None, each.of.currency, each.of.decimals),
        *(each.first and each.first.at_ms, each.last and each.last.at_ms, each.drop_from),
        " ".join(sorted(each.notes - {"slip_twice"})),  # Any later day could bring that note about, so it is left out.
        *(*amounts(day_figures.AMOUNTS), each.corrected_ms, *amounts(day_figures.LATER_AMOUNTS)),
        *amounts(day_figures.LAST_AMOUNTS),
    ]
