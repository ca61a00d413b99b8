"""One table's gaming days: which shift each stretch, round and alarm belongs to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.reads.buy_ins import ArchivedBuyIn
from croupier.pit.archive.reads.lookup import ArchivedJournal
from croupier.pit.archive.reads.tips_and_jackpots import Jackpot, TipsInTime
from croupier.pit.archive.reads.trays import Drop, Stint, StintResult, TrayEntry, Upset
from croupier.pit.day.calendar import DAY, Calendar, Days, GamingShift
from croupier.pit.day.figures import FigureNote, Figures, Heading
from croupier.pit.day.stretch_contents import turns_of
from croupier.pit.day.stretches import Stretch, Stretches

# A count made shortly before a change of shift begins the next one. This much of the time after it decides which.
_SOON_MS: Final = 2 * HOUR_MS
_DAY_MS: Final = 24 * HOUR_MS


@dataclass(frozen=True, slots=True)
class Signed:
    """Something that a person put their name to, a `wrong_pay` alarm, or a jackpot."""

    of: Heading
    at_ms: int
    kind: str  # This is the type of its event, "drop", "wrong_pay" or "jackpot".
    amount: int | None  # This is as last amended.
    by: str = ""
    dealer: str = ""
    record: int = 0
    entry: int | None = None
    slip: str | None = None
    concerns: int | None = None  # This is the entry that it amends, or the count that it preceded.
    was: int | None = None
    reason: str | None = None
    round: int | None = None
    seat: int | None = None


class Uncounted(NamedTuple):
    """Rounds that are not part of any win.

    Those of them that ended from `from_ms` to the end of the shift are that shift's.
    """

    stream: int
    rounds: range
    shift: GamingShift
    from_ms: int
    why: FigureNote

    def within(self, rounds: range) -> Stint:
        start, stop = max(self.rounds.start, rounds.start), min(self.rounds.stop, rounds.stop)
        return Stint(self.stream, start, stop, self.from_ms, self.shift.to_ms)


class TableDays:
    """Call `read_contents` for its `wanted` stretches, and then `reckon`."""

    def __init__(
        self,
        of: ArchivedJournal,
        stretches: Stretches,
        games: Mapping[int, str],
        calendar: Calendar,
        days: Days,
        as_of_ms: int,
    ) -> None:
        self.stretches, self._of_table, self._games = stretches, of, games
        self._calendar, self._days, self._as_of_ms = calendar, days, as_of_ms
        self._figures: dict[Heading, Figures] = {}
        self._payments: list[Signed] = []  # The wrong payments and the jackpots.
        self._homes = {each: self._home_of(each) for each in stretches.of_play if self._is_near(each)}
        self.wanted = list(self._homes)

    @property
    def figures(self) -> list[Figures]:
        return [self._figures[of] for of in sorted(self._figures, key=lambda of: (of.day, of.shift, of))]

    def _is_near(self, stretch: Stretch) -> bool:
        ends_ms = stretch.last.at_ms if stretch.last else stretch.given_up_ms or ENDLESS
        from_ms, to_ms = sorted((stretch.first.at_ms if stretch.first.record else 0, ends_ms))
        return from_ms < self._days.to_ms and to_ms + _SOON_MS >= self._days.from_ms

    def _home_of(self, stretch: Stretch) -> GamingShift:
        from_ms = stretch.first.at_ms
        if stretch.last:
            return self._calendar.mostly_covering(from_ms, stretch.last.at_ms)
        counted_in = self._calendar.shift_at(from_ms)
        if (stretch.given_up_ms or self._as_of_ms) < counted_in.to_ms:
            return counted_in
        return self._calendar.mostly_covering(from_ms, from_ms + _SOON_MS)

    def reckon(self) -> None:
        for stretch, home in self._homes.items():
            first, last = stretch.first, stretch.last
            if last is None:
                until_ms = stretch.given_up_ms or self._as_of_ms
                for shift in self._days.overlapping(home.from_ms, max(home.from_ms, until_ms) + 1):
                    self._of(shift, first).notes.add("not_counted")
            else:
                self._note_what_it_covers(stretch, last, home)
            if home in self._days:
                self._reckon_at_home(stretch, self._of(home, first))
            if not stretch.is_whole:
                self._add_uncounted_entries(stretch)

    def _add_uncounted_entries(self, stretch: Stretch) -> None:
        for entry in (*stretch.slips, *(each.made for each in stretch.buy_ins)):
            if shift := self._shift_of(stretch, entry.at_ms):
                figures = self._of(shift, stretch.first, entry.record)
                figures.add_uncounted(entry)
                figures.notes.add("missing" if stretch.last else "not_counted")
        for entry in stretch.mends:
            if shift := self._shift_of(stretch, entry.at_ms):
                self._of(shift, stretch.first, entry.record).notes.add("amended")

    def _reckon_at_home(self, stretch: Stretch, figures: Figures) -> None:
        first, last = stretch.first, stretch.last
        if stretch.while_closed:
            figures.while_closed += stretch.while_closed
            figures.notes.add("reopened")
        bearing: list[TrayEntry | Drop] = [first, last or first, *stretch.slips, *stretch.mends, *stretch.drops]
        figures.latest_record = max(figures.latest_record, *[each.record for each in bearing])
        if last is None:
            return
        if not stretch.is_whole:
            figures.notes.add("missing")
            return
        figures.add_stretch(stretch, last)
        figures.stream = first.stream
        if stretch.is_bridged:
            figures.notes.add("bridged")
        if stretch.mends or any(each.concerns for each in stretch.slips):
            figures.notes.add("amended")

    def _note_what_it_covers(self, stretch: Stretch, last: TrayEntry, home: GamingShift) -> None:
        first, calendar = stretch.first, self._calendar
        if last.at_ms - first.at_ms - home.overlap(first.at_ms, last.at_ms) <= calendar.shortest_shift_ms // 2:
            return
        for other in self._days.overlapping(first.at_ms, last.at_ms):
            if other != home and other.is_mostly_within(first.at_ms, last.at_ms):
                notes = self._of(other, first, last.record).notes
                notes.add("elsewhere" if stretch.is_whole else "missing")
                if (
                    stretch.is_whole
                    and other.day != home.day
                    and calendar.whole(other.day).is_mostly_within(first.at_ms, last.at_ms)
                ):
                    notes.add("other_day")
        if home in self._days and stretch.is_whole:
            beside = (calendar.shift_at(at_ms) for at_ms in (home.from_ms - 1, home.to_ms))
            if any(each.is_mostly_within(first.at_ms, last.at_ms) for each in beside):
                self._of(home, first).notes.add("long")
            if calendar.whole(home.day - DAY).is_mostly_within(first.at_ms, last.at_ms):
                self._of(home, first).notes.add("several_days")

    def _shift_of(self, stretch: Stretch, at_ms: int) -> GamingShift | None:
        """Gives the shift of something in a stretch, if it is in these days.

        Until a count ends the stretch, it goes by its time.
        """
        shift = self._homes.get(stretch)
        if shift and stretch.last is None and at_ms >= shift.to_ms:
            shift = self._calendar.shift_at(at_ms)
        return shift if shift and shift in self._days else None

    # Play that no count takes in

    def uncounted(self, last_rounds: Mapping[int, int]) -> Iterator[Uncounted]:
        for stream, rounds, from_ms, to_ms, why, home in self._spells():
            dealt = range(max(1, rounds.start), min(rounds.stop, last_rounds[stream] + 1))
            for shift in self._days.overlapping(from_ms, to_ms) if dealt else ():
                yield Uncounted(stream, dealt, shift, 0 if shift == home else shift.from_ms, why)

    def _spells(self) -> Iterator[tuple[int, range, int, int, FigureNote, GamingShift | None]]:
        """Gives each spell of uncounted play.

        It has a stream, its rounds, two times that they lie between, the reason, and any shift that they begin in.
        """
        stretches, line = self.stretches, self.stretches.line
        for stretch in self.wanted:
            first, last, home = stretch.first, stretch.last, self._homes[stretch]
            for book, runs, rounds in turns_of(line, stretch) if not stretch.is_whole else ():
                start = first.round if stretch.start[0] in runs else rounds.start
                if last:
                    rounds = range(start, last.round if stretch.end[0] in runs else rounds.stop)
                    from_ms = first.at_ms - _DAY_MS if first.record else 0
                    yield book.stream, rounds, from_ms, last.at_ms + _DAY_MS, "missing", None
                else:
                    yield book.stream, range(start, rounds.stop), home.from_ms, ENDLESS, "not_counted", home
        carried_into = {
            turn.runs
            for each in stretches.of_play
            if each.is_bridged or not each.last
            for turn in turns_of(line, each)[1:]
        }
        for turn in line.turns:
            (book, runs, rounds), counts = turn, [count for _, count in stretches.counts(turn)]
            # Once it has opened, a table deals only while it is open.
            if book.is_the_start and runs not in carried_into and (not counts or counts[0].kind == "table_opened"):
                end, to_ms = (counts[0].round, counts[0].at_ms + _DAY_MS) if counts else (rounds.stop, ENDLESS)
                yield book.stream, range(rounds.start, end), 0, to_ms, "no_ledger", None
            # Any play after its last close has an opening that the archive lacks.
            if book.is_the_end and counts and counts[-1].kind == "table_closed":
                later = range(counts[-1].round, rounds.stop)
                yield book.stream, later, counts[-1].at_ms - _DAY_MS, ENDLESS, "missing", None

    def add_result(self, result: StintResult, stream: int, shift: GamingShift, why: FigureNote) -> None:
        figures = self._under(shift, stream, result.currency, result.decimals)
        figures.uncounted_rounds += result.rounds
        figures.uncounted_cards += result.house
        figures.uncounted_unknown_stakes += result.unknown_stakes
        figures.notes |= {why, "unknown"} if result.unknown_stakes else {why}

    def time_covered(self) -> tuple[int, int]:
        """The days, and as far beyond them as their stretches reach."""
        times = [count.at_ms for each in self.wanted for count in (each.first, each.last) if count]
        return min([self._days.from_ms, *times]), max([self._days.to_ms, *times])

    def add_upset(self, upset: Upset) -> None:
        line = self.stretches.line
        run = line.run_at(upset.stream, upset.seq, upset.at_ms)
        if not line.counts_as_made(upset.stream, run, is_variant=bool(upset.is_variant)):
            return
        stretch = self.stretches.around((run, upset.seq))
        why: FigureNote | None = "no_ledger"
        if stretch and stretch in self._homes:
            shift = self._shift_of(stretch, upset.at_ms)
            if upset.currency in (None, stretch.first.currency):
                why = None if stretch.is_whole else "missing" if stretch.last else "not_counted"
        else:
            shift = next(iter(self._days.overlapping(upset.at_ms, upset.at_ms + 1)), None)
        if shift and upset.kind == "wrong_pay":
            self._add_wrong_pay(upset, shift, stretch if stretch in self._homes else None)
        elif shift and why:
            result = StintResult(0, upset.currency or "", upset.decimals or 0, 0, upset.amount or 0, 0)
            self.add_result(result, upset.stream, shift, why)

    def _add_wrong_pay(self, upset: Upset, shift: GamingShift, within: Stretch | None) -> None:
        """The alarm names no currency, so it goes beside the table's other figures."""
        if within:
            figures = self._of(shift, within.first)
        else:
            that_day = (of for of in self._figures if of.day == shift.day)
            near = min(that_day, key=lambda of: abs(of.shift - shift.number), default=None)
            figures = self._under(shift, upset.stream, *((near.currency, near.decimals) if near else ("", 0)))
        figures.wrong_pays += 1
        figures.mispaid += upset.amount or 0
        what = (figures.of, upset.at_ms, upset.kind, upset.amount)
        self._payments.append(Signed(*what, dealer=upset.dealer, round=upset.round, seat=upset.seat))

    def add_tips_and_jackpots(self, paid: TipsInTime, shift: GamingShift) -> None:
        figures = self._under(shift, paid.stream, paid.currency, paid.decimals)
        figures.tips += paid.tips
        figures.jackpots += paid.jackpots
        figures.latest_record = max(figures.latest_record, paid.latest_record)

    def list_jackpot(self, paid: Jackpot) -> None:
        of = self._heading(self._calendar.shift_at(paid.at_ms), paid.stream, paid.currency, paid.decimals)
        self._payments.append(
            Signed(of, paid.at_ms, "jackpot", paid.amount, dealer=paid.dealer, round=paid.round, seat=paid.seat)
        )

    # Lists

    def signed(self) -> list[Signed]:
        found = dict.fromkeys(self._payments)  # A count within a shift ends one stretch and begins the next.
        for stretch in self.wanted:
            counts = [count for count in (stretch.first, stretch.last) if count and count.entry]
            for each in (*counts, *stretch.slips, *stretch.mends):
                if of := self._heading_of(stretch, each.at_ms):
                    told = (each.record, each.entry, each.slip, each.concerns, each.was, each.reason)
                    found[Signed(of, each.at_ms, each.kind, each.amount, each.signed_by, each.dealer, *told)] = None
            for drop in stretch.drops:
                if of := self._heading_of(stretch, drop.at_ms):
                    found[Signed(of, drop.at_ms, "drop", drop.amount, drop.signed_by, record=drop.record)] = None
        return sorted(found, key=lambda each: (each.of.day, each.of.shift, each.at_ms, each.entry or 0))

    def buy_ins(self) -> list[tuple[Heading, ArchivedBuyIn]]:
        listed = (
            (self._heading_of(each, bought.made.at_ms), bought) for each in self.wanted for bought in each.buy_ins
        )
        return sorted(((of, bought) for of, bought in listed if of), key=lambda pair: pair[1].made.at_ms)

    def note_slips_used_twice(self, records: set[int]) -> list[int]:
        """Gives those of these records that are in its days."""
        noted = []
        for stretch in self.wanted:
            for slip in stretch.slips:
                if slip.record in records and (shift := self._shift_of(stretch, slip.at_ms)):
                    self._of(shift, stretch.first).notes.add("slip_twice")
                    noted.append(slip.record)
        return noted

    def _heading_of(self, stretch: Stretch, at_ms: int) -> Heading | None:
        shift, first = self._shift_of(stretch, at_ms), stretch.first
        return shift and self._heading(shift, first.stream, first.currency, first.decimals)

    def _heading(self, shift: GamingShift, stream: int, currency: str, decimals: int) -> Heading:
        table = self._of_table
        return Heading(table.simulated, currency, decimals, self._games[stream], table.table, shift.day, shift.number)

    def _of(self, shift: GamingShift, count: TrayEntry, record: int = 0) -> Figures:
        """Gives the shift's figures in that count's game and currency. `record` bears on them."""
        figures = self._under(shift, count.stream, count.currency, count.decimals)
        figures.latest_record = max(figures.latest_record, record)
        return figures

    def _under(self, shift: GamingShift, stream: int, currency: str, decimals: int) -> Figures:
        if (of := self._heading(shift, stream, currency, decimals)) not in self._figures:
            self._figures[of] = Figures(of=of, stream=stream)
        return self._figures[of]
