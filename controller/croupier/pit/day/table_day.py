"""One journal's gaming day: which shift each stretch, round and alarm belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import product
from typing import Final

from croupier.pit.archive.batches import ENDLESS
from croupier.pit.archive.ledgers.hours import HOUR_MS
from croupier.pit.archive.ledgers.trays import COUNTS
from croupier.pit.archive.lookup import Journal
from croupier.pit.archive.trays import Book, Entry, Result, Stint, Upset
from croupier.pit.day.calendar import Calendar, Shift
from croupier.pit.day.figures import Figures, Heading, Note, reckon
from croupier.pit.day.stretches import Stretch, stretches

# A count made shortly before a change of shift begins the next one. This much of the time after it decides which.
_SOON_MS: Final = 2 * HOUR_MS


@dataclass(frozen=True, slots=True)
class Signed:
    """Something that a person put their name to, or a `wrong_pay` alarm."""

    of: Heading
    at_ms: int
    kind: str  # the type of its event, "drop" or "wrong_pay"
    amount: int | None  # as last amended
    by: str = ""
    dealer: str = ""
    entry: int | None = None
    slip: str | None = None
    concerns: int | None = None  # the entry that it amends, or the count that it preceded
    was: int | None = None
    reason: str | None = None
    round: int | None = None
    seat: int | None = None


class TableDay:
    def __init__(self, journal: Journal, game: str, book: Book, calendar: Calendar, day: date, as_of_ms: int) -> None:
        self.journal, self._game, self._shifts = journal, game, calendar.shifts(day)
        self._figures: dict[Heading, Figures] = {}
        self._signed: dict[Signed, None] = {}
        self._counted: list[tuple[Entry, Entry, Shift]] = []
        self._lacking: list[tuple[Entry, Entry]] = []
        self._open: tuple[Entry, Shift] | None = None
        self.uncounted: list[tuple[range, Note]] = []  # the rounds that lie between no two counts
        made = stretches(book)
        if book.is_the_start:  # once it has opened, a table deals only while it is open
            self.uncounted.append((range(made[0].first.round if made else ENDLESS), "no_ledger"))
        last_count = next((each for each in reversed(book.entries) if each.kind in COUNTS), None)
        if book.is_the_end and last_count and last_count.kind == "table_closed":  # any more play lacks its opening
            self.uncounted.append((range(last_count.round, ENDLESS), "missing"))
        for stretch in made:
            first, last = stretch.first, stretch.last
            so_far_ms = min(max(as_of_ms, first.at_ms), first.at_ms + _SOON_MS)
            shift = calendar.mostly_covering(first.at_ms, last.at_ms if last else so_far_ms)
            if last is None:
                self._open = first, shift
                self.uncounted.append((range(first.round, ENDLESS), "not_counted"))
                self._note_the_wait(first, shift, as_of_ms)
            elif stretch.is_whole:
                self._counted.append((first, last, shift))
                self._reckon(stretch, last, shift, calendar)
            else:
                self._lacking.append((first, last))
                self.uncounted.append((range(first.round, last.round), "missing"))
                self._note_the_lack(first, last, shift)
            self._list(stretch, shift)

    @property
    def figures(self) -> list[Figures]:
        return [self._figures[of] for of in sorted(self._figures)]

    @property
    def signed(self) -> list[Signed]:
        return sorted(self._signed, key=lambda each: (each.of.shift, each.at_ms, each.entry or 0))

    def time_covered(self) -> tuple[int, int]:
        """The day, and as far beyond it as its stretches reach."""
        counts = [count for *pair, shift in self._counted if shift in self._shifts for count in pair]
        counts += [self._open[0]] if self._open and self._open[1] in self._shifts else []
        times = [self._shifts[0].from_ms, self._shifts[-1].to_ms, *(count.at_ms for count in counts)]
        return min(times), max(times)

    def stints(self, dealt: range) -> Iterator[tuple[Stint, Shift, Note]]:
        """Those of the day's rounds that are `uncounted`. They go by their time."""
        for (rounds, why), shift in product(self.uncounted, self._shifts):
            from_ms, to_ms = self._waiting_time(shift) if why == "not_counted" else (shift.from_ms, shift.to_ms)
            first, end = max(rounds.start, dealt.start if from_ms else 0), min(rounds.stop, dealt.stop)
            if first < end and from_ms < to_ms:
                yield Stint(self.journal.stream, first, end, from_ms, to_ms), shift, why

    def add_result(self, result: Result, shift: Shift, why: Note) -> None:
        figures = self._of(shift, result.currency, result.decimals)
        figures.uncounted_rounds += result.rounds
        figures.uncounted_cards += result.house
        figures.uncounted_unknown_stakes += result.unknown_stakes
        figures.notes |= {why, "unknown"} if result.unknown_stakes else {why}

    def add_upset(self, upset: Upset) -> None:
        shift, why = self._place_of(upset)
        if shift is None or shift not in self._shifts:
            return
        if upset.kind == "wrong_pay":
            # The alarm names no currency, so it goes beside the table's other figures.
            near = min(self._figures, key=lambda of: abs(of.shift - shift.number), default=None)
            figures = self._of(shift, near.currency, near.decimals) if near else self._of(shift, "", 0)
            figures.wrong_pays += 1
            figures.mispaid += upset.amount or 0
            what = (figures.of, upset.at_ms, upset.kind, upset.amount)
            self._sign(Signed(*what, dealer=upset.dealer, round=upset.round, seat=upset.seat))
        elif why:
            self.add_result(Result(0, upset.currency or "", upset.decimals or 0, 0, upset.amount or 0, 0), shift, why)

    def _place_of(self, upset: Upset) -> tuple[Shift | None, Note | None]:
        """Its shift, and why no count takes it in."""
        for first, last, shift in self._counted:
            if first.seq < upset.seq < last.seq:
                return shift, None
        if self._open and upset.seq > self._open[0].seq:
            return self._waiting_shift(upset.at_ms), "not_counted"
        lacking = any(first.seq < upset.seq < last.seq for first, last in self._lacking)
        by_time = (shift for shift in self._shifts if shift.from_ms <= upset.at_ms < shift.to_ms)
        return next(by_time, None), "missing" if lacking else "no_ledger"

    def _waiting_time(self, shift: Shift) -> tuple[int, int]:
        """Play since the last count goes by its time, but to no shift before the one that this count began."""
        if self._open is None or shift.from_ms < self._open[1].from_ms:
            return 0, 0
        return 0 if shift == self._open[1] else shift.from_ms, shift.to_ms

    def _waiting_shift(self, at_ms: int) -> Shift | None:
        return next((shift for shift in self._shifts if at_ms in range(*self._waiting_time(shift))), None)

    def _reckon(self, stretch: Stretch, last: Entry, shift: Shift, calendar: Calendar) -> None:
        first = stretch.first
        if shift in self._shifts:
            figures = self._of(shift, last.currency, last.decimals)
            figures.extend(reckon(figures.of, stretch, last))
            beside = (calendar.mostly_covering(at_ms, at_ms) for at_ms in (shift.from_ms - 1, shift.to_ms))
            if any(_is_mostly_within(each, first, last) for each in beside):
                figures.notes.add("long")
        for other in self._shifts:
            if other != shift and _is_mostly_within(other, first, last):
                self._of(other, last.currency, last.decimals).notes.add("elsewhere")

    def _note_the_wait(self, since: Entry, mostly: Shift, as_of_ms: int) -> None:
        for shift in self._shifts:
            if shift == mostly or mostly.from_ms < shift.from_ms <= as_of_ms:
                self._of(shift, since.currency, since.decimals).notes.add("not_counted")

    def _note_the_lack(self, first: Entry, last: Entry, mostly: Shift) -> None:
        for shift in self._shifts:
            if shift == mostly or _is_mostly_within(shift, first, last):
                self._of(shift, last.currency, last.decimals).notes.add("missing")

    def _list(self, stretch: Stretch, mostly: Shift) -> None:
        counts = [count for count in (stretch.first, stretch.last) if count and count.entry]
        for each in (*counts, *stretch.slips, *stretch.amendments):
            shift = mostly if stretch.last else self._waiting_shift(each.at_ms)
            if shift and shift in self._shifts:
                figures = self._of(shift, each.currency, each.decimals)
                told = (each.signed_by, each.dealer, each.entry, each.slip, each.concerns, each.was, each.reason)
                self._sign(Signed(figures.of, each.at_ms, each.kind, each.amount, *told))
                if each.concerns:
                    figures.notes.add("amended")
        for drop in stretch.drops if mostly in self._shifts else ():
            of = self._of(mostly, stretch.first.currency, stretch.first.decimals).of
            self._sign(Signed(of, drop.at_ms, "drop", drop.amount, drop.signed_by))

    def _sign(self, signed: Signed) -> None:
        self._signed[signed] = None  # a count within a shift ends one stretch and begins the next

    def _of(self, shift: Shift, currency: str, decimals: int) -> Figures:
        journal = self.journal
        of = Heading(journal.simulated, currency, decimals, self._game, journal.table, journal.stream, shift.number)
        return self._figures.setdefault(of, Figures(of=of))


def _is_mostly_within(shift: Shift, first: Entry, last: Entry) -> bool:
    return 2 * shift.overlap(first.at_ms, last.at_ms) > shift.to_ms - shift.from_ms
