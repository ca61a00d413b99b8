"""A table's ledger, cut at its counts. Each stretch is worked out from the entries as they now stand.

A count's own sums will not do: an amendment or a late slip would fall in the stretch in which it was entered, and a
table that has been replaced or restored has forgotten some of what came before.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from croupier.messages.tray_sums import Cards, TraySums
from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.archive.projections.trays import COUNTS
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.reads.buy_ins import ArchivedBuyIn
from croupier.pit.archive.reads.trays import Drop, LedgerPart, TrayEntry
from croupier.pit.day.timeline import Timeline, TimelinePosition, Turn

# The clocks of a computer and of the one that replaces it may differ by this much.
_CLOCKS_MAY_DIFFER_MS: Final = HOUR_MS
_ENTERED_AGAIN_WITHIN_MS: Final = 31 * 24 * HOUR_MS  # Slips begin again each year, so a much later one is another.


@dataclass(slots=True, eq=False)
class Stretch:
    """The play from one count to the next. Its entries have their amounts as last amended."""

    first: TrayEntry
    start: TimelinePosition
    last: TrayEntry | None = None  # This is None if no count has ended it.
    end: TimelinePosition = (ENDLESS, 0)
    given_up_ms: int | None = None  # This is when the table opened in another currency, so that nothing will end it.
    closed_with: TrayEntry | None = None  # This is the count before, if the table was closed in between.
    slips: list[TrayEntry] = field(default_factory=list)
    mends: list[TrayEntry] = field(default_factory=list)  # These are the amendments and late stakes that bear on it.
    # These are the count room's figures for any time that ends with this stretch, including those since replaced.
    drops: list[Drop] = field(default_factory=list)
    counted_drop: int | None = None
    cards: Cards = field(default_factory=Cards)
    entered_within: int = 0  # This is how many entries were made between its counts, buy-ins apart.
    # `read_contents` completes `cards` and the fields below. Until then, `cards` and `keyed_drop` hold only what must
    # be added to the difference between the two counts' own sums.
    keyed_drop: int = 0
    # They are listed only where they had to be read one by one.
    buy_ins: list[ArchivedBuyIn] = field(default_factory=list)
    is_whole: bool = False  # A count has ended it, and the archive has all that came between.

    @property
    def is_bridged(self) -> bool:
        """Whether its counts are on either side of a restore or a change of journal."""
        return self.last is not None and self.start[0] != self.end[0]

    @property
    def while_closed(self) -> int:
        return self.first.amount - self.closed_with.amount if self.closed_with else 0

    def moved(self, kind: str) -> int:
        return sum(slip.amount for slip in self.slips if slip.kind == kind)

    def sums(self, last: TrayEntry) -> TraySums:
        drop = self.keyed_drop if self.counted_drop is None else self.counted_drop
        fills, credits = self.moved("tray_filled"), self.moved("tray_credited")
        return TraySums(self.first.amount, last.amount, fills, credits, drop, self.cards)


class Stretches:
    """The stretches of one table's ledger in which it was open, in order."""

    def __init__(self, line: Timeline) -> None:
        self.line = line
        self.amended: dict[int, int] = {}  # This has each amended entry's amount now, by its record.
        # These are the records of slips that only made good what a restore had lost.
        self.entered_again: set[int] = set()
        self._first_amounts: dict[int, int] = {}  # This has what each amended buy-in first was, by its record.
        # This has the entry that each amendment or late entry concerns, by its record.
        self._about: dict[int, tuple[TimelinePosition, TrayEntry]] = {}
        self._placed = {book.stream: self._resolved(book) for book in line.books}
        self._every = list(self._cut())
        self._starts = [each.start for each in self._every]
        self._share_out_entries()
        self._put_in_counted_drops()
        self.of_play = list(self._of_play())

    def around(self, place: TimelinePosition) -> Stretch | None:
        """A count goes with the stretch that it ends."""
        index = bisect_left(self._starts, place) - 1
        return self._every[index] if index >= 0 and place <= self._every[index].end else None

    def counts(self, turn: Turn) -> list[tuple[TimelinePosition, TrayEntry]]:
        placed = self._placed[turn.book.stream]
        return [(place, each) for place, each in placed if each.kind in COUNTS and place[0] in turn.runs]

    def count_concerned(self, place: TimelinePosition) -> tuple[TrayEntry, Stretch, bool] | None:
        """Gives the last entry before this place, and the stretch whose count it made or mended.

        The flag is True if that count is the stretch's opening, and False if it is its last.
        """
        made = [each for each in self._placed[self.line.runs[place[0]].stream] if each[0] < place]
        if not made:
            return None
        at, cause = made[-1]
        about_at, about = self._about.get(cause.record, (at, cause))
        if about.kind == "table_opened":
            opened = next((each for each in self.of_play if each.first.record == about.record), None)
            return (cause, opened, True) if opened else None
        home = self._home_of(about_at, about)
        return (cause, home, False) if home else None

    def as_amended(self, entry: TrayEntry) -> TrayEntry:
        return entry._replace(amount=self.amended[entry.record]) if entry.record in self.amended else entry

    def _resolved(self, book: LedgerPart) -> list[tuple[TimelinePosition, TrayEntry]]:
        """An entry's number means the latest entry to have had it."""
        placed, numbered = self.line.in_order(book), dict[int, tuple[TimelinePosition, TrayEntry]]()
        slips: dict[tuple[str, str], list[tuple[TimelinePosition, TrayEntry]]] = {}
        for place, each in placed:
            numbered[each.entry] = place, each
            if each.kind == "bought_in":
                self._first_amounts[each.record] = each.amount
            if each.concerns in numbered:
                self._about[each.record] = numbered[each.concerns]
                if each.kind == "entry_amended":
                    self.amended[numbered[each.concerns][1].record] = each.amount
            if each.slip and book.restores:
                alike = slips.setdefault((each.kind, each.slip.casefold()), [])
                if earlier := next((one for one in alike if self._makes_good(place, each, *one)), None):
                    self.entered_again.add(each.record)
                    numbered[each.entry] = earlier
                else:
                    alike.append((place, each))
        return [(place, self.as_amended(each)) for place, each in placed] if self.amended else placed

    def _makes_good(
        self, place: TimelinePosition, slip: TrayEntry, earlier_place: TimelinePosition, earlier: TrayEntry
    ) -> bool:
        """Whether it enters again an earlier slip of its number, as that was first keyed or as it was amended."""
        stood_at = self.as_amended(earlier).amount
        return (
            self.line.was_forgotten(earlier_place, place[0])
            and stood_at != 0
            and slip.amount in (earlier.amount, stood_at)
            and slip.at_ms - earlier.at_ms < _ENTERED_AGAIN_WITHIN_MS
        )

    def _cut(self) -> Iterator[Stretch]:
        """Cuts the ledger at every count.

        A stretch whose end lies beyond the entries that were read is left out. One that is still going on is kept.
        """
        going: Stretch | None = None
        for turn in self.line.turns:
            book, counts = turn.book, self.counts(turn)
            if not book.is_the_start:
                going = None
            elif counts and (going is None or not _can_be_ended(going, counts[0][1])):
                if going:
                    going.end, going.given_up_ms = (turn.runs[0], 0), counts[0][1].at_ms
                    yield going
                going = _for_a_missing_opening(*counts[0])
            for place, count in counts:
                if going:
                    going.last, going.end = count, place
                    yield going
                going = Stretch(count, place)
            going = going if book.is_the_end else None
        if going:
            yield going

    def _share_out_entries(self) -> None:
        beginning = {each.first.record: each for each in self._every}
        for place, each in (placed for of_book in self._placed.values() for placed in of_book):
            if each.kind in COUNTS:
                continue
            within, about = self.around(place), self._about.get(each.record)
            if within and each.kind == "bought_in":
                within.keyed_drop += each.amount - self._first_amounts[each.record]
            elif within:
                within.entered_within += 1
            if each.slip and each.record not in self.entered_again and (home := self._home_of(place, each)):
                home.slips.append(each)
            elif each.kind == "entry_amended" and about:
                for stretch in filter(None, (self._home_of(*about), beginning.get(about[1].record))):
                    stretch.mends.append(each)
                if within and about[1].kind == "bought_in":  # Its last count takes this in, wherever it belongs.
                    within.keyed_drop -= each.amount - (each.was or 0)
            elif each.kind == "stakes_given":
                if home := self._home_of(place, each):
                    home.cards = home.cards.plus(each.cards)
                    home.mends.append(each)
                if within and not within.is_bridged:  # Its last count takes these in, and its first did not.
                    within.cards = within.cards.minus(each.cards)

    def _home_of(self, place: TimelinePosition, entry: TrayEntry) -> Stretch | None:
        if entry.concerns is None:
            return self.around(place)
        about = self._about.get(entry.record)
        return about and self.around(about[0])

    def _put_in_counted_drops(self) -> None:
        """A drop that spans several stretches goes to the last. A later drop replaces any that it overlaps."""
        drops = sorted((drop for book in self.line.books for drop in book.drops), key=lambda drop: drop.record)
        if not drops:
            return
        ended = [(each, each.last) for each in self._every if each.last]
        ends = [(each.end[0], last.entry) for each, last in ended]
        runs = {count.record: self.line.place(count)[0] for each, last in ended for count in (each.first, last)}
        standing: dict[int, range] = {}  # For a stretch's index, this has all those that share its drop.
        for drop in drops:
            if drop.last_stream not in self._placed:
                continue
            first = runs.get(drop.first_record or 0, self.line.runs_of(drop.stream)[0]), drop.first_count
            last = runs.get(drop.last_record or 0, self.line.runs_of(drop.last_stream)[0]), drop.last_count
            covered = range(bisect_left(ends, (first[0], first[1] + 1)), bisect_left(ends, (last[0], last[1] + 1)))
            for index in {old for each in covered for old in standing.get(each, ())}:
                del standing[index]
                ended[index][0].counted_drop = None
            for index in covered:
                standing[index], stretch = covered, ended[index][0]
                stretch.counted_drop = drop.amount if ends[index] == last else 0
                stretch.drops += [drop] * (ends[index] == last)

    def _of_play(self) -> Iterator[Stretch]:
        """Gives the stretches that have play. One after a close has none, unless no opening came next."""
        closed_with: dict[int, TrayEntry] = {}  # Each close is under the record of the opening that followed.
        for each in self._every:
            first, last = each.first, each.last
            each.closed_with = closed_with.get(first.record)
            if first.kind != "table_closed":
                yield each
            elif last and last.kind == "table_opened":
                if not each.is_bridged and last.entry - first.entry - 1 != each.entered_within:
                    yield each
                elif first.currency == last.currency:
                    closed_with[last.record] = first
            elif last or self._came_back_open(each.start):
                yield each

    def _came_back_open(self, after: TimelinePosition) -> bool:
        """Whether the table has since gone back to a journal whose ledger was left open, and so plays on."""
        later = (turn.book.stream for turn in self.line.turns if turn.runs[0] > after[0] and turn.rounds.start)
        counts = ([each for _, each in self._placed[stream] if each.kind in COUNTS] for stream in later)
        return any(each and each[-1].kind != "table_closed" for each in counts)


def _can_be_ended(going: Stretch, by_another_journals: TrayEntry) -> bool:
    first, last = going.first, by_another_journals
    same_money = (first.currency, first.decimals) == (last.currency, last.decimals)
    return same_money and last.at_ms >= first.at_ms - _CLOCKS_MAY_DIFFER_MS


def _for_a_missing_opening(place: TimelinePosition, first_count: TrayEntry) -> Stretch | None:
    """Stands in for an opening that the archive lacks. Its time is a guess, which only picks the shift to mark."""
    if first_count.kind == "table_opened":
        return None
    at_ms = max(0, first_count.at_ms - 4 * HOUR_MS)
    return Stretch(first_count._replace(entry=0, record=0, seq=0, round=0, at_ms=at_ms, kind=""), (place[0], 0))
