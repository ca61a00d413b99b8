"""The gaming day's money: what has gone into the tray and out of it, against what the cards say.

Sums run from the opening. A count keeps them as they stood, so that an amendment can work that count out again.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Final

from croupier.messages import events, state
from croupier.messages.day_events import Reckoning
from croupier.messages.events import InRound
from croupier.messages.state import EntryKind

MOST_SLIPS: Final = 500
MOST_ENTRIES: Final = 50  # of buy-ins, and as many again of the other kinds

_ON_SHOW: Final = 8
_SUM_OF: Final = {"open_table": "opening", "fill": "fills", "credit": "credits", "buy_in": "drop"}


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    kind: EntryKind
    amount: int
    slip: str | None = None
    seat: int | None = None
    before: int | None = None  # the count that it preceded, if it was entered late

    @property
    def is_a_count(self) -> bool:
        return self.kind not in _SUM_OF


@dataclass(slots=True)
class Sums:
    opening: int = 0
    fills: int = 0
    credits: int = 0
    drop: int = 0
    expected: int = 0
    unknown_stakes: int = 0
    # Of a count
    entry: int = 0
    counted: int = 0
    alarm: int | None = None  # the one that it raised

    @property
    def win(self) -> int:
        return self.counted - self.opening - self.fills + self.credits + self.drop


@dataclass(frozen=True, slots=True)
class Book:
    """What changes only with an entry."""

    currency: str = ""
    decimals: int = 0
    closed: bool = False
    last_number: int = 0
    entries: tuple[Entry, ...] = ()  # the latest since the opening, which can be amended
    slips: tuple[str, ...] = ()
    denominations: tuple[int, ...] = ()  # of the last count that gave them, for the next one's form


@dataclass
class Ledger:
    book: Book = field(default_factory=Book)
    sums: Sums = field(default_factory=Sums)
    counts: list[Sums] = field(default_factory=list)  # the last two since the opening

    @property
    def is_open(self) -> bool:
        return bool(self.book.entries) and not self.book.closed

    def find(self, number: int) -> Entry | None:
        return next((entry for entry in self.book.entries if entry.number == number), None)

    def has_used(self, slip: str) -> bool:
        return slip.casefold() in self.book.slips

    def follow(self, happened: Iterable[InRound]) -> None:
        for _round, event, _secret in happened:
            if isinstance(event, events.RoundSettled):
                for line in event.payouts:
                    self._pay(None if line.stake is None else line.net, event.currency)
            elif isinstance(event, events.RoundAdjusted):
                self._pay(event.amount, event.currency)
            elif isinstance(event, events.RoundRevised):
                self.sums.unknown_stakes += sum(each.amount is None for each in event.adjustments)

    def _pay(self, amount: int | None, currency: str) -> None:
        if amount is None or currency != self.book.currency:
            self.sums.unknown_stakes += 1
        else:
            self.sums.expected -= amount

    def begin(self, currency: str, decimals: int) -> None:
        self.book = replace(self.book, currency=currency, decimals=decimals, closed=False, entries=())
        self.sums, self.counts = Sums(), []

    def enter(
        self, kind: EntryKind, amount: int, *, slip: str | None = None, seat: int | None = None, late: bool = False
    ) -> Entry:
        book = self.book
        entry = Entry(book.last_number + 1, kind, amount, slip, seat, self.counts[-1].entry if late else None)
        alike = [each for each in book.entries if (each.kind == "buy_in") == (kind == "buy_in")]
        forgotten = alike[0] if len(alike) >= MOST_ENTRIES else None
        self.book = replace(
            book,
            closed=book.closed or kind == "close_table",
            last_number=entry.number,
            entries=(*(each for each in book.entries if each is not forgotten), entry),
            slips=(*book.slips, slip.casefold())[-MOST_SLIPS:] if slip else book.slips,
        )
        if entry.is_a_count:
            self.counts = [*self.counts[-1:], replace(self.sums, entry=entry.number)]
        self._add(entry, amount)
        return entry

    def counted_by(self, values: Iterable[int]) -> None:
        self.book = replace(self.book, denominations=tuple(sorted(set(values))) or self.book.denominations)

    def amend(self, entry: Entry, amount: int) -> None:
        book, freed = self.book, entry.slip.casefold() if entry.slip and not amount else None
        self.book = replace(
            book,
            last_number=book.last_number + 1,
            entries=tuple(replace(each, amount=amount) if each is entry else each for each in book.entries),
            slips=tuple(slip for slip in book.slips if slip != freed),
        )
        self._add(entry, amount - entry.amount)

    def _add(self, entry: Entry, amount: int) -> None:
        if entry.is_a_count:
            name, concerned = "counted", [count for count in self.counts if count.entry == entry.number]
        else:
            name, place = _SUM_OF[entry.kind], entry.before or entry.number
            concerned = [self.sums, *(count for count in self.counts if count.entry >= place)]
        for sums in concerned:
            setattr(sums, name, getattr(sums, name) + amount)

    def reckoning(self) -> Reckoning | None:
        """Of the last count."""
        if not self.counts:
            return None
        before, last = [Sums(), *self.counts][-2:]
        variance = last.win - last.expected
        shift_variance = variance - (before.win - before.expected)
        return Reckoning(
            opening=last.opening,
            fills=last.fills,
            credits=last.credits,
            drop=last.drop,
            win=last.win,
            expected=last.expected,
            unknown_stakes=last.unknown_stakes,
            variance=None if last.unknown_stakes else variance,
            shift_variance=shift_variance if last.unknown_stakes == before.unknown_stakes else None,
        )

    def view(self) -> state.LedgerView | None:
        if not self.book.entries:
            return None
        entries = [
            state.EntryView(entry=each.number, kind=each.kind, amount=each.amount, slip=each.slip, seat=each.seat)
            for each in self.book.entries[: -_ON_SHOW - 1 : -1]
        ]
        return state.LedgerView(open=self.is_open, entries=entries, denominations=list(self.book.denominations))
