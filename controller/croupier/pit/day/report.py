"""The report of one gaming day, or of several."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Final

from croupier.pit.archive import closed_days, lookup, trays
from croupier.pit.archive.batches import ENDLESS
from croupier.pit.archive.buy_ins import BuyIn
from croupier.pit.archive.closed_days import ClosedDay
from croupier.pit.archive.database import Database
from croupier.pit.archive.lookup import Journal
from croupier.pit.archive.trays import SlipUse, Stint
from croupier.pit.day.calendar import DAY, Calendar, Days, Shift
from croupier.pit.day.closing import as_closed
from croupier.pit.day.contents import read_contents
from croupier.pit.day.figures import INCOMPLETE, Figures, Heading, totals, whole_days
from croupier.pit.day.line import Line
from croupier.pit.day.stretches import Stretches
from croupier.pit.day.table_days import Signed, TableDays, Uncounted

_TABLE_DAYS_AT_ONCE: Final = 7000  # which bounds the memory that a long report takes
_DAYS_AT_ONCE: Final = 100


@dataclass(frozen=True)
class Report:
    days: Days
    by_shift: list[Figures]  # of each table. Those of a closed day are as they were then
    closed: list[ClosedDay]
    # By day, the tables with play that no count has ended, or of which the archive lacks entries.
    incomplete: dict[date | None, set[str]]
    repeated_slips: list[list[SlipUse]]
    _tables: list[TableDays]

    @cached_property
    def by_table(self) -> list[Figures]:
        """For each whole day."""
        return whole_days(self.by_shift)

    @cached_property
    def totals(self) -> list[Figures]:
        """Of each game and of all, for each shift and for each day."""
        return totals([*self.by_shift, *self.by_table])

    @cached_property
    def signed(self) -> list[Signed]:
        return [each for table in self._tables for each in table.signed()]

    @property
    def buy_ins(self) -> list[tuple[Heading, BuyIn]]:
        """All of them, if the report was made `listing_buy_ins`."""
        return [each for table in self._tables for each in table.buy_ins()]


def day_report(db: Database, calendar: Calendar, day: date, as_of_ms: int) -> Report:
    """`as_of_ms` is the time now, which places the play at a table that has yet to be counted."""
    return next(reports(db, calendar, day, day, as_of_ms))


def reports(
    db: Database, calendar: Calendar, first: date, last: date, as_of_ms: int, *, listing_buy_ins: bool = False
) -> Iterator[Report]:
    """In order, each of as many of these days as can be worked out at once."""
    lines: defaultdict[tuple[str, bool], list[Journal]] = defaultdict(list)
    for journal in lookup.journals(db):
        lines[journal.table, journal.simulated].append(journal)
    at_once = min(_DAYS_AT_ONCE, 1 + _TABLE_DAYS_AT_ONCE // (len(lines) + 1)) // (10 if listing_buy_ins else 1) or 1
    while first <= last:
        days = Days(calendar, first, first + min(last - first, (at_once - 1) * DAY))
        yield _report(db, calendar, days, list(lines.values()), as_of_ms, listing_buy_ins=listing_buy_ins)
        first = days.last + DAY


def _report(
    db: Database, calendar: Calendar, days: Days, lines: list[list[Journal]], as_of_ms: int, *, listing_buy_ins: bool
) -> Report:
    books = trays.books(db, [each.stream for line in lines for each in line], days.from_ms, days.to_ms)
    games = trays.games(db)
    tables = [
        TableDays(line[0], Stretches(Line([books[each.stream] for each in line])), games, calendar, days, as_of_ms)
        for line in lines
    ]
    wanted = [(table.stretches, each) for table in tables for each in table.wanted]
    read_contents(db, wanted, listing_buy_ins=listing_buy_ins)
    for table in tables:
        table.reckon()
    _add_uncounted_rounds(db, tables)
    of_stream = {book.stream: table for table in tables for book in table.stretches.line.books}
    for stream, upsets in trays.upsets(
        db, [(stream, *each.time_covered()) for stream, each in of_stream.items()]
    ).items():
        for upset in upsets:
            of_stream[stream].add_upset(upset)
    repeated = _repeated_slips(trays.slips_used_again(db, books.values()), tables, calendar)
    twice = {use.record for uses in repeated for use in uses}
    noted = {record for table in tables for record in table.note_slips_used_twice(twice)} if twice else set()
    repeated = [uses for uses in repeated if any(use.record in noted for use in uses)]
    by_shift = [figures for table in tables for figures in table.figures]
    incomplete: dict[date | None, set[str]] = {}
    for each in by_shift:
        if each.notes & INCOMPLETE:
            incomplete.setdefault(each.of.day, set()).add(each.of.table)
    closed = closed_days.between(db, days.first.isoformat(), days.last.isoformat())
    return Report(days, as_closed(db, calendar, closed, by_shift), closed, incomplete, repeated, tables)


def _add_uncounted_rounds(db: Database, tables: Sequence[TableDays]) -> None:
    last_rounds = trays.last_rounds(db)
    by_shift: defaultdict[Shift, list[tuple[TableDays, Uncounted]]] = defaultdict(list)
    for table in tables:
        for each in table.uncounted(last_rounds):
            by_shift[each.shift].append((table, each))
    asked: list[tuple[TableDays, Uncounted, Stint]] = []
    for shift, uncounted in by_shift.items():
        # These rounds may be those of years, so each shift looks only through its own.
        dealt = trays.dealt(db, {each.stream for _, each in uncounted if each.from_ms}, shift.from_ms, shift.to_ms)
        for table, each in uncounted:
            then = dealt[each.stream] if each.from_ms else range(ENDLESS)
            start, stop = max(each.rounds.start, then.start), min(each.rounds.stop, then.stop)
            asked += [(table, each, Stint(each.stream, start, stop, each.from_ms, shift.to_ms))] * (start < stop)
    for result in trays.results(db, [stint for _, _, stint in asked]):
        table, each, _ = asked[result.stint]
        table.add_result(result, each.stream, each.shift, each.why)


def _repeated_slips(uses: Iterable[SlipUse], tables: Iterable[TableDays], calendar: Calendar) -> list[list[SlipUse]]:
    """A table refuses only a slip that it has had lately itself. Each kind is numbered apart, and by the year."""
    entered_again = {record for table in tables for record in table.stretches.entered_again}
    found: defaultdict[object, list[SlipUse]] = defaultdict(list)
    for use in uses:
        if use.record not in entered_again:
            year = use.year or int(calendar.local(use.at_ms)[:4])
            found[use.slip.casefold(), use.simulated, use.kind, year].append(use)
    return [alike for alike in found.values() if alike[1:]]
