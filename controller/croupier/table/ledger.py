"""The gaming day's money: what has gone into the tray and out of it, against what the cards say.

Sums run from the opening. A count keeps them as they stood, so that an amendment can work that count out again.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Final, NamedTuple

from croupier.messages import events, state
from croupier.messages.cards_result import OF_MONEY, CardsResult
from croupier.messages.day_events import Reckoning
from croupier.messages.events import InRound
from croupier.messages.state import EntryKind
from croupier.messages.tray_sums import Cards, TraySums

MOST_SLIPS: Final = 500
MOST_ENTRIES: Final = 50  # This many buy-ins are kept, and as many again of the other kinds.

_ON_SHOW: Final = 8
_SUM_OF: Final = {"open_table": "opening", "fill": "fills", "credit": "credits", "buy_in": "drop"}


@dataclass(frozen=True, slots=True)
class BookEntry:
    number: int
    kind: EntryKind
    amount: int
    slip: str | None = None
    seat: int | None = None
    before: int | None = None  # The count that it preceded, if it was entered late.
    year: int | None = None  # The year of its slip.

    @property
    def is_a_count(self) -> bool:
        return self.kind not in _SUM_OF

    @property
    def used_slip(self) -> "UsedSlip | None":
        return UsedSlip(self.slip.casefold(), self.kind, self.year) if self.slip else None


class UsedSlip(NamedTuple):
    """An earlier release kept the number alone."""

    number: str  # Its letter case is folded.
    kind: str | None = None
    year: int | None = None

    def may_be(self, other: "UsedSlip | None") -> bool:
        return other is not None and all(None in pair or pair[0] == pair[1] for pair in zip(self, other, strict=True))


class Count(NamedTuple):
    entry: int
    sums: TraySums
    alarm: int | None = None  # The alarm that it raised.
    after_a_restore: bool = False  # The journal was restored since the count before, so this one cannot be checked.


class LateStakes(NamedTuple):
    """Amounts that a revision gave after the tray had been counted."""

    before: int  # The first count since their round.
    learnt: Cards
    revision: events.RoundRevised


@dataclass(frozen=True, slots=True)
class Book:
    """What changes only with an entry."""

    currency: str = ""
    decimals: int = 0
    closed: bool = False
    last_number: int = 0
    entries: tuple[BookEntry, ...] = ()  # The latest entries since the opening. They can still be amended.
    slips: tuple[UsedSlip, ...] = ()
    # They come from the last count that gave them, and fill in the next one's form.
    denominations: tuple[int, ...] = ()
    counts: tuple[Count, ...] = ()  # The latest counts since the opening, as many as any of those entries bears on.
    last_closed_with: int | None = None  # The closing count before this opening, if that was in the same currency.
    opening_alarm: int | None = None
    was_restored: bool = False  # The journal has been restored since the last count of any kind.
    opened_after_a_restore: bool = False
    counted_after_a_restore: bool = (
        False  # There has been such a count since the opening, even if `counts` no longer holds it.
    )


@dataclass
class Ledger:
    book: Book = field(default_factory=Book)
    sums: TraySums = field(default_factory=TraySums)
    cards: CardsResult = field(default_factory=CardsResult)
    settled_after: int = 0  # The number of the last entry before the latest round was settled.
    same_currency_from: int | None = None  # Every round from this one on was played in the currency of the latest.

    @property
    def is_open(self) -> bool:
        return bool(self.book.entries) and not self.book.closed

    @property
    def while_closed(self) -> int | None:
        return None if self.book.last_closed_with is None else self.sums.opening - self.book.last_closed_with

    @property
    def has_opened_since_the_last_round(self) -> bool:
        return any(entry.kind == "open_table" and entry.number > self.settled_after for entry in self.book.entries)

    def find(self, number: int) -> BookEntry | None:
        return next((entry for entry in self.book.entries if entry.number == number), None)

    def has_used(self, slip: UsedSlip) -> bool:
        return any(map(slip.may_be, self.book.slips))

    def follow(self, happened: Iterable[InRound]) -> list[LateStakes]:
        """Gives what belongs to a count that has been made, for `enter_stakes`."""
        late = []
        for round_, event, _secret in happened:
            if event.type not in OF_MONEY:
                continue
            if isinstance(event, events.RoundStarted):
                was = self.cards.limits
                if self.same_currency_from is None or was is None or was.currency != event.limits.currency:
                    self.same_currency_from = round_
            elif isinstance(event, events.RoundSettled):
                self.settled_after = self.book.last_number
            moved, learnt = self.cards.follow(event, self.book.currency)
            if not (self.is_open and (any(moved) or any(learnt))):  # A closed table pays from no tray.
                continue
            counted = next((count.entry for count in self.book.counts if count.entry > self.settled_after), None)
            if counted and any(learnt) and isinstance(event, events.RoundRevised):
                late.append(LateStakes(counted, learnt, event))
            else:
                moved = moved.plus(learnt)
            self.sums = _with_cards(self.sums, moved)
        return late

    def note_a_restore(self) -> None:
        self.book = replace(self.book, was_restored=bool(self.book.entries))

    def begin(self, currency: str, decimals: int) -> None:
        book = self.book
        comparable = book.counts and (book.currency, book.decimals) == (currency, decimals)
        self.book = Book(
            currency,
            decimals,
            last_number=book.last_number,
            slips=book.slips,
            denominations=book.denominations,
            last_closed_with=book.counts[-1].sums.closing if comparable else None,
            opened_after_a_restore=book.was_restored,
        )
        self.sums = TraySums()
        self.cards.beyond_knowing.update(self.cards.by_seat or ())  # That round was paid before this opening.

    def enter(
        self,
        kind: EntryKind,
        amount: int,
        *,
        slip: str | None = None,
        year: int | None = None,
        seat: int | None = None,
        late: bool = False,
    ) -> BookEntry:
        book = self.book
        entry = BookEntry(book.last_number + 1, kind, amount, slip, seat, book.counts[-1].entry if late else None, year)
        alike = [each for each in book.entries if (each.kind == "buy_in") == (kind == "buy_in")]
        forgotten = alike[0] if len(alike) >= MOST_ENTRIES else None
        self.book = replace(
            book,
            closed=book.closed or kind == "close_table",
            last_number=entry.number,
            entries=(*(each for each in book.entries if each is not forgotten), entry),
            slips=(*book.slips, entry.used_slip)[-MOST_SLIPS:] if entry.used_slip else book.slips,
        )
        if entry.is_a_count:
            count = Count(entry.number, self.sums, after_a_restore=book.was_restored)
            self.book = replace(
                self.book,
                counts=(*book.counts[-MOST_ENTRIES:], count),
                was_restored=False,
                counted_after_a_restore=book.counted_after_a_restore or book.was_restored,
            )
        self._add(entry, amount)
        return entry

    def enter_stakes(self, late: LateStakes) -> None:
        counts = tuple(
            count._replace(sums=_with_cards(count.sums, late.learnt)) if count.entry >= late.before else count
            for count in self.book.counts
        )
        self.book = replace(self.book, last_number=self.book.last_number + 1, counts=counts)
        self.sums = _with_cards(self.sums, late.learnt)

    def counted_by(self, values: Iterable[int]) -> None:
        self.book = replace(self.book, denominations=tuple(sorted(set(values))) or self.book.denominations)

    def amend(self, entry: BookEntry, amount: int) -> None:
        book, freed = self.book, None if amount else entry.used_slip
        self.book = replace(
            book,
            last_number=book.last_number + 1,
            entries=tuple(replace(each, amount=amount) if each is entry else each for each in book.entries),
            slips=tuple(slip for slip in book.slips if not slip.may_be(freed)),
        )
        self._add(entry, amount - entry.amount)

    def _add(self, entry: BookEntry, amount: int) -> None:
        name, place = _SUM_OF.get(entry.kind, "closing"), entry.before or entry.number

        def added(sums: TraySums) -> TraySums:
            return sums._replace(**{name: getattr(sums, name) + amount})

        def takes_it_in(count: Count) -> bool:
            return count.entry == place if entry.is_a_count else count.entry >= place

        counts = (each._replace(sums=added(each.sums)) if takes_it_in(each) else each for each in self.book.counts)
        self.book = replace(self.book, counts=tuple(counts))
        if not entry.is_a_count:
            self.sums = added(self.sums)

    def alarm_of(self, count: int | None) -> int | None:
        """A count is given by its entry's number, and None is the opening."""
        return next((each.alarm for each in self.book.counts if each.entry == count), self.book.opening_alarm)

    def follows_a_restore(self, count: int | None) -> bool:
        """A count is given as for `alarm_of`."""
        book = self.book
        return next((each.after_a_restore for each in book.counts if each.entry == count), book.opened_after_a_restore)

    def note_alarm(self, count: int | None, alarm: int) -> None:
        book = self.book
        counts = tuple(each._replace(alarm=alarm) if each.entry == count else each for each in book.counts)
        self.book = replace(book, counts=counts, opening_alarm=alarm if count is None else book.opening_alarm)

    def stretches(self) -> dict[int, TraySums]:
        """Each goes by the count that ends it. The first runs from the opening, over any forgotten counts."""
        counts = self.book.counts
        first = {count.entry: count.sums for count in counts[:1]}
        return first | {count.entry: count.sums.since(before.sums) for before, count in pairwise(counts)}

    def reckoning(self) -> Reckoning | None:
        """The reckoning of the last count, if there has been one."""
        if not self.book.counts:
            return None
        entry, sums, _alarm, after_a_restore = self.book.counts[-1]
        stretch = self.stretches()[entry]
        return Reckoning(
            opening=sums.opening,
            fills=sums.fills,
            credits=sums.credits,
            drop=sums.drop,
            win=sums.win,
            expected=sums.cards.known,
            unknown_stakes=sums.cards.unknown_stakes,
            ranged_stakes=sums.cards.ranged_stakes,
            least=sums.cards.least,
            most=sums.cards.most,
            variance=None if self.book.counted_after_a_restore else sums.variance,
            shift_variance=None if after_a_restore else stretch.variance,
            shift_unexplained=None if after_a_restore else stretch.unexplained,
        )

    def view(self) -> state.LedgerView | None:
        if not self.book.entries:
            return None
        entries = [
            state.EntryView(entry=each.number, kind=each.kind, amount=each.amount, slip=each.slip, seat=each.seat)
            for each in self.book.entries[: -_ON_SHOW - 1 : -1]
        ]
        return state.LedgerView(open=self.is_open, entries=entries, denominations=list(self.book.denominations))


def _with_cards(sums: TraySums, more: Cards) -> TraySums:
    return sums._replace(cards=sums.cards.plus(more))
