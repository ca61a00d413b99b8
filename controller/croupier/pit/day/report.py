"""The day's report."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from croupier.pit.archive import lookup, trays
from croupier.pit.archive.batches import ENDLESS
from croupier.pit.archive.database import Database
from croupier.pit.archive.trays import Book, SlipUse
from croupier.pit.day.calendar import Calendar, Shift
from croupier.pit.day.figures import Figures, totals, whole_days
from croupier.pit.day.table_day import Signed, TableDay


@dataclass(frozen=True, slots=True)
class DayReport:
    shifts: list[Shift]
    as_of_ms: int
    by_shift: list[Figures]  # of each table
    by_table: list[Figures]  # for the whole day
    totals: list[Figures]  # of each game and of all, for each shift and for the day
    signed: list[Signed]
    repeated_slips: list[list[SlipUse]]


def day_report(db: Database, calendar: Calendar, day: date, as_of_ms: int) -> DayReport:
    """`as_of_ms` is the time now, which places the play at a table that has yet to be counted."""
    whole = calendar.whole(day)
    books, games = trays.books(db, whole.from_ms, whole.to_ms), trays.games(db)
    tables = [
        TableDay(journal, games[journal.stream] or "", books.get(journal.stream, Book()), calendar, day, as_of_ms)
        for journal in lookup.journals(db)
    ]
    # Rounds that the archive lacks a count for are few, but the others may be those of years.
    many = [table.journal.stream for table in tables if any(why != "missing" for _, why in table.uncounted)]
    dealt = defaultdict(lambda: range(ENDLESS), trays.dealt(db, many, whole.from_ms, whole.to_ms))
    uncounted = [(table, *each) for table in tables for each in table.stints(dealt[table.journal.stream])]
    for result in trays.results(db, [stint for _, stint, _, _ in uncounted]):
        table, _, shift, why = uncounted[result.stint]
        table.add_result(result, shift, why)
    upsets = trays.upsets(db, [(table.journal.stream, *table.time_covered()) for table in tables])
    for table in tables:
        for upset in upsets[table.journal.stream]:
            table.add_upset(upset)
    by_shift = {figures.of: figures for table in tables for figures in table.figures}
    signed = [each for table in tables for each in table.signed]
    repeated = _repeated_slips(db, signed)
    twice = {(use.stream, use.entry) for uses in repeated for use in uses}
    for each in signed:
        if (each.of.stream, each.entry) in twice:
            by_shift[each.of].notes.add("slip_twice")
    shifts, days = list(by_shift.values()), whole_days(by_shift.values())
    return DayReport(calendar.shifts(day), as_of_ms, shifts, days, totals([*shifts, *days]), signed, repeated)


def _repeated_slips(db: Database, signed: Iterable[Signed]) -> list[list[SlipUse]]:
    """A table refuses only a slip that it has had lately itself."""
    of_the_day = {(each.of.stream, each.entry): each.slip for each in signed if each.slip}
    found: defaultdict[tuple[str, bool], list[SlipUse]] = defaultdict(list)
    for use in trays.slip_uses(db, list(of_the_day.values())):
        found[use.slip.casefold(), use.simulated].append(use)
    return [uses for uses in found.values() if uses[1:] and any((use.stream, use.entry) in of_the_day for use in uses)]
