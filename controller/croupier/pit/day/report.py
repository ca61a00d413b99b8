"""The report of one gaming day, or of several."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Final, Literal

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import closed_days, lookup, tips_and_jackpots, trays
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.reads.buy_ins import ArchivedBuyIn
from croupier.pit.archive.reads.closed_days import ClosedDay
from croupier.pit.archive.reads.lookup import ArchivedJournal
from croupier.pit.archive.reads.reports import Period, settled_by_stream
from croupier.pit.archive.reads.tips_and_jackpots import Jackpot, TipsInTime
from croupier.pit.archive.reads.trays import SlipUse, Stint, StintResult
from croupier.pit.day.calendar import DAY, Calendar, Days, GamingShift
from croupier.pit.day.closing import as_closed
from croupier.pit.day.figures import INCOMPLETE, Figures, Heading, totals, whole_days
from croupier.pit.day.stretch_contents import read_contents
from croupier.pit.day.stretches import Stretches
from croupier.pit.day.table_days import Signed, TableDays, Uncounted
from croupier.pit.day.timeline import Timeline

# These bound the memory that a long report takes, in days of one table.
_MOST_REPORTED: Final = 7000
_MOST_LISTED: Final = 700
_MOST_WORKED_OUT: Final = 500
_MOST_DAYS: Final = 100

Listing = Literal["signed", "buy_ins"] | None


@dataclass
class Report:
    days: Days
    # These are each table's. Those of a closed day are as they were when it was closed.
    by_shift: list[Figures] = field(default_factory=list)
    closed: list[ClosedDay] = field(default_factory=list)
    # By day, the tables with play that no count has ended, or of which the archive lacks entries.
    incomplete: dict[date | None, set[str]] = field(default_factory=dict)
    repeated_slips: list[list[SlipUse]] = field(default_factory=list)
    # Each of these is empty unless it was the listing asked for.
    signed: list[Signed] = field(default_factory=list)
    buy_ins: list[tuple[Heading, ArchivedBuyIn]] = field(default_factory=list)

    @cached_property
    def by_table(self) -> list[Figures]:
        """Each table's figures for each whole day."""
        return whole_days(self.by_shift)

    @cached_property
    def totals(self) -> list[Figures]:
        """The totals of each game and of all, for each shift and for each day."""
        return totals([*self.by_shift, *self.by_table])


def day_report(db: Database, calendar: Calendar, day: date, as_of_ms: int, listing: Listing = "signed") -> Report:
    """`as_of_ms` is the time now, which places the play at a table that has yet to be counted."""
    return next(reports(db, calendar, day, day, as_of_ms, listing))


def reports(
    db: Database, calendar: Calendar, first: date, last: date, as_of_ms: int, listing: Listing = None
) -> Iterator[Report]:
    """Gives reports in order, each of as many of these days as can be held at once."""
    journals: defaultdict[tuple[str, bool], list[ArchivedJournal]] = defaultdict(list)
    for journal in lookup.journals(db):
        journals[journal.table, journal.simulated].append(journal)
    lines = list(journals.values())
    reporter = _Reporter(db, calendar, as_of_ms, listing, trays.games(db), trays.last_rounds(db))
    days_at_once = min(_MOST_DAYS, 1 + (_MOST_LISTED if listing else _MOST_REPORTED) // (len(lines) + 1))
    while first <= last:
        days = Days(calendar, first, first + min(last - first, (days_at_once - 1) * DAY))
        report, tables_at_once = Report(days), _MOST_WORKED_OUT // ((days.last - first).days + 1)
        paid = tips_and_jackpots.by_time(db, [(shift.from_ms, shift.to_ms) for shift in days.shifts])
        jackpots = tips_and_jackpots.jackpots(db, days.from_ms, days.to_ms) if listing == "signed" else []
        for start in range(0, len(lines), tables_at_once):
            reporter.add(report, lines[start : start + tables_at_once], paid, jackpots)
        report.closed = closed_days.between(db, first.isoformat(), days.last.isoformat())
        report.by_shift = as_closed(db, calendar, report.closed, report.by_shift)
        report.repeated_slips = list({uses[0]: uses for uses in report.repeated_slips}.values())
        reporter.settled.clear()
        yield report
        first = days.last + DAY


@dataclass(frozen=True, slots=True)
class _Reporter:
    db: Database
    calendar: Calendar
    as_of_ms: int
    listing: Listing
    games: Mapping[int, str]  # This and `last_rounds` are by stream.
    last_rounds: Mapping[int, int]
    settled: dict[GamingShift, dict[int, list[StintResult]]] = field(default_factory=dict)

    def add(
        self,
        report: Report,
        lines: Sequence[Sequence[ArchivedJournal]],
        paid: Iterable[TipsInTime],
        jackpots: Iterable[Jackpot],
    ) -> None:
        """Adds some tables, each given by its journals. The tips and jackpots are those of the whole floor."""
        db, days = self.db, report.days
        books = trays.books(db, [[each.stream for each in line] for line in lines], days.from_ms, days.to_ms)
        stretches = (Stretches(Timeline([books[each.stream] for each in line])) for line in lines)
        tables = [
            TableDays(line[0], of_line, self.games, self.calendar, days, self.as_of_ms)
            for line, of_line in zip(lines, stretches, strict=True)
        ]
        wanted = [(table.stretches, each) for table in tables for each in table.wanted]
        read_contents(db, wanted, listing_buy_ins=self.listing == "buy_ins")
        for table in tables:
            table.reckon()
        self._add_uncounted_rounds(tables)
        of_stream = {book.stream: table for table in tables for book in table.stretches.line.books}
        self._add_upsets(of_stream)
        for in_shift in (each for each in paid if each.stream in of_stream and (each.tips or each.jackpots)):
            of_stream[in_shift.stream].add_tips_and_jackpots(in_shift, days.shifts[in_shift.time])
        for jackpot in (each for each in jackpots if each.stream in of_stream):
            of_stream[jackpot.stream].list_jackpot(jackpot)
        report.repeated_slips += self._note_repeated_slips(tables, trays.slips_used_again(db, books.values()))
        for table in tables:
            figures = table.figures
            report.by_shift += figures
            for each in (each for each in figures if each.notes & INCOMPLETE):
                report.incomplete.setdefault(each.of.day, set()).add(each.of.table)
            report.signed += table.signed() if self.listing == "signed" else ()
            report.buy_ins += table.buy_ins() if self.listing == "buy_ins" else ()

    def _add_uncounted_rounds(self, tables: Sequence[TableDays]) -> None:
        by_shift: defaultdict[GamingShift, list[tuple[TableDays, Uncounted]]] = defaultdict(list)
        of_restored: list[tuple[TableDays, Uncounted, Stint]] = []
        for table in tables:
            restored = {book.stream for book in table.stretches.line.books if book.restores}
            for each in table.uncounted(self.last_rounds):
                if each.from_ms and each.rounds == range(1, self.last_rounds[each.stream] + 1):
                    for result in self._settled_in(each.shift)[each.stream]:
                        table.add_result(result, each.stream, each.shift, each.why)
                elif each.stream in restored:
                    of_restored.append((table, each, each.within(range(ENDLESS))))
                else:
                    by_shift[each.shift].append((table, each))
        of_others: list[tuple[TableDays, Uncounted, Stint]] = []
        for shift, uncounted in by_shift.items():
            # These rounds may be those of years, so each shift looks only through its own.
            streams = {each.stream for _, each in uncounted if each.from_ms}
            dealt = trays.dealt(self.db, streams, shift.from_ms, shift.to_ms)
            for table, each in uncounted:
                stint = each.within(dealt[each.stream] if each.from_ms else range(ENDLESS))
                if stint.from_round < stint.to_round:
                    of_others.append((table, each, stint))
        for asked, read in ((of_others, trays.results), (of_restored, trays.results_of_restored)):
            for result in read(self.db, [stint for _, _, stint in asked]):
                table, each, _ = asked[result.stint]
                table.add_result(result, each.stream, each.shift, each.why)

    def _settled_in(self, shift: GamingShift) -> Mapping[int, list[StintResult]]:
        """Gives each stream's result from the hourly sums.

        They serve for a journal none of whose rounds is in any win.
        """
        if shift not in self.settled:
            self.settled[shift] = defaultdict(list)
            period = Period(shift.from_ms, shift.to_ms, None, ENDLESS, self.as_of_ms)
            for stream, *sums in settled_by_stream(self.db, period):
                self.settled[shift][stream].append(StintResult(0, *sums))
        return self.settled[shift]

    def _add_upsets(self, of_stream: Mapping[int, TableDays]) -> None:
        times = [(stream, *table.time_covered()) for stream, table in of_stream.items()]
        for stream, upsets in trays.upsets(self.db, times).items():
            for upset in upsets:
                of_stream[stream].add_upset(upset)

    def _note_repeated_slips(self, tables: Sequence[TableDays], uses: Iterable[SlipUse]) -> list[list[SlipUse]]:
        """A table refuses only a slip that it has had lately itself. Each kind is numbered apart, and by the year."""
        entered_again = {record for table in tables for record in table.stretches.entered_again}
        found: defaultdict[object, list[SlipUse]] = defaultdict(list)
        for use in uses:
            if use.record not in entered_again:
                year = use.year or int(self.calendar.local(use.at_ms)[:4])
                found[use.slip.casefold(), use.simulated, use.kind, year].append(use)
        repeated = [alike for alike in found.values() if alike[1:]]
        records = {use.record for alike in repeated for use in alike}
        noted = {record for table in tables if records for record in table.note_slips_used_twice(records)}
        return [alike for alike in repeated if any(use.record in noted for use in alike)]
