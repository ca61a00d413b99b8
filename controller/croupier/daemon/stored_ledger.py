"""Between the tray's ledger and the shapes that the journal stores. The reading half raises ValidationError."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Final

from pydantic import TypeAdapter

from croupier.journal import format1
from croupier.messages.cards_result import CardsResult
from croupier.messages.tray_sums import Cards, TraySums
from croupier.money import Limits
from croupier.table.ledger import Book, BookEntry, Count, Ledger, UsedSlip
from croupier.table.setup import Setup

LIMITS: Final = TypeAdapter(Limits)
_BOOK: Final = TypeAdapter(format1.Book)


def write_book(book: Book) -> str:
    stored = format1.Book(
        currency=book.currency,
        decimals=book.decimals,
        closed=book.closed,
        last_number=book.last_number,
        entries=tuple(
            (each.number, each.kind, each.amount, each.slip, each.seat, each.before) for each in book.entries
        ),
        slips=tuple(slip.number for slip in book.slips),
        denominations=book.denominations,
        slip_series=tuple((slip.kind, slip.year) for slip in book.slips),
        slip_years={each.number: each.year for each in book.entries if each.year},
        counts=tuple(map(_stored_count, book.counts)),
        last_closed_with=book.last_closed_with,
        opening_alarm=book.opening_alarm,
        was_restored=book.was_restored,
        opened_after_a_restore=book.opened_after_a_restore,
        counted_after_a_restore=book.counted_after_a_restore,
    )
    return _BOOK.dump_json(stored).decode()


def stored_sums(ledger: Ledger) -> list[format1.Sums]:
    book = ledger.book
    return list(map(_stored_count, (Count(0, ledger.sums), *book.counts[-2:]))) if book.entries else []


def stored_following(ledger: Ledger, in_force: Setup) -> format1.Followed | None:
    cards = ledger.cards
    if cards.limits is None:
        return None
    return format1.Followed(
        limits=None if cards.limits == in_force.limits else LIMITS.dump_python(cards.limits),
        same_currency_from=ledger.same_currency_from,
        settled_after=ledger.settled_after,
        by_seat=None if cards.by_seat is None else {**cards.by_seat},
        beyond_knowing=sorted(cards.beyond_knowing),
    )


def live_ledger(stored: format1.Checkpoint, in_force: Setup, last_book: Callable[[], str]) -> Ledger:
    ledger = Ledger()
    if stored.sums:
        now, *last_counts = stored.sums
        ledger.book, ledger.sums = _live_book(_BOOK.validate_json(last_book()), last_counts), _live_count(now).sums
    if followed := stored.followed:
        seats = followed.by_seat
        ledger.cards = CardsResult(
            in_force.game,
            LIMITS.validate_python(followed.limits) if followed.limits else in_force.limits,
            None if seats is None else {seat: Cards(*cards) for seat, cards in seats.items()},
            set(followed.beyond_knowing),
        )
        ledger.settled_after, ledger.same_currency_from = followed.settled_after, followed.same_currency_from
    return ledger


def _live_book(stored: format1.Book, last_counts: list[format1.Sums]) -> Book:
    return Book(
        currency=stored.currency,
        decimals=stored.decimals,
        closed=stored.closed,
        last_number=stored.last_number,
        entries=tuple(BookEntry(*each, year=stored.slip_years.get(each[0])) for each in stored.entries),
        slips=tuple(UsedSlip(slip, *series or ()) for slip, series in zip_longest(stored.slips, stored.slip_series)),
        denominations=stored.denominations,
        counts=tuple(map(_live_count, stored.counts or last_counts)),
        last_closed_with=stored.last_closed_with,
        opening_alarm=stored.opening_alarm,
        was_restored=stored.was_restored,
        opened_after_a_restore=stored.opened_after_a_restore,
        counted_after_a_restore=stored.counted_after_a_restore,
    )


def _stored_count(count: Count) -> format1.Sums:
    sums, cards = count.sums, count.sums.cards
    return format1.Sums(
        opening=sums.opening,
        fills=sums.fills,
        credits=sums.credits,
        drop=sums.drop,
        expected=cards.known,
        unknown_stakes=cards.unknown_stakes,
        entry=count.entry,
        counted=sums.closing,
        alarm=count.alarm,
        ranged_stakes=cards.ranged_stakes,
        least=cards.least,
        most=cards.most,
        after_a_restore=count.after_a_restore,
    )


def _live_count(stored: format1.Sums) -> Count:
    cards = Cards(stored.expected, stored.unknown_stakes, stored.ranged_stakes, stored.least, stored.most)
    sums = TraySums(stored.opening, stored.counted, stored.fills, stored.credits, stored.drop, cards)
    return Count(stored.entry, sums, stored.alarm, stored.after_a_restore)
