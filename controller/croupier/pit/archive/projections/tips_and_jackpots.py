"""What the bets for the dealer won, and the jackpots that the cage paid."""

import re
from typing import Final

from croupier.journal.times import epoch_ms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.entries import dealer_of
from croupier.pit.archive.projections.fields import Decimals, Fields, Reference, Whole, read
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

_SCHEMA: Final = (
    # `won` is all that the seat's bets for the dealer win, as a settlement or a revision gives them. `moved` is an
    # adjustment for the dealer. A revision's new `won` already has the adjustments that follow it, so its `moved` is
    # their negative, and they count once. A revision names no currency.
    """CREATE TABLE tips_and_jackpots (
        record INTEGER NOT NULL, seat INTEGER NOT NULL, stream INTEGER NOT NULL, seq INTEGER NOT NULL,
        round INTEGER NOT NULL, at_ms INTEGER NOT NULL, is_variant INTEGER NOT NULL, kind TEXT NOT NULL,
        dealer TEXT NOT NULL, currency TEXT, decimals INTEGER, won TOTAL NOT NULL, moved TOTAL NOT NULL,
        jackpots TOTAL NOT NULL, PRIMARY KEY (record, seat)
    ) WITHOUT ROWID""",
    "CREATE INDEX tips_by_time ON tips_and_jackpots (at_ms)",
    "CREATE INDEX tips_by_round ON tips_and_jackpots (stream, round)",
)
_EVENTS: Final = ("round_settled", "round_revised", "round_adjusted")
_MAY_HAVE_ONE: Final = re.compile(r'"bettor": ?"dealer"|"cage": ?[-1-9]')


class _Paid(Fields):
    """A line or an adjustment."""

    seat: Whole
    bettor: Reference = "seat"
    net: Whole | None = None
    amount: Whole | None = None
    cage: Whole = 0


class _Money(Fields):
    currency: Reference | None = None
    decimals: Decimals | None = None


def _enter(db: Database, record: ArchiveRecord, event: Body) -> None:
    # Nearly every round has neither, and its text shows that faster than its lines would.
    if event["type"] not in _EVENTS or not _MAY_HAVE_ONE.search(record.body):
        return
    money = read(_Money, event) or _Money()
    for seat, amounts in _by_seat(event).items():
        where = (record.id, seat, record.stream, record.seq, record.round, epoch_ms(event["time"]))
        what = (record.kind == "variant", event["type"], dealer_of(event), money.currency, money.decimals)
        db.write(f"INSERT INTO tips_and_jackpots VALUES (?{', ?' * 13})", (*where, *what, *amounts))


def _by_seat(event: Body) -> dict[int, list[int]]:
    """Gives each seat's `won`, `moved` and `jackpots`. A revision's jackpots are left to its adjustments."""
    is_revision, found = event["type"] == "round_revised", dict[int, list[int]]()
    listed = [event] if event["type"] == "round_adjusted" else [*event["payouts"], *event.get("adjustments", ())]
    for paid in filter(None, (read(_Paid, each) for each in listed)):
        if paid.bettor == "dealer":
            amounts = found.setdefault(paid.seat, [0, 0, 0])
            amounts[0] += max(0, paid.net or 0)
            amounts[1] += (paid.amount or 0) * (-1 if is_revision else 1)
        elif paid.cage and not is_revision:
            found.setdefault(paid.seat, [0, 0, 0])[2] += paid.cage
    return found


PROJECTION: Final = Projection(
    "tips_and_jackpots", _SCHEMA, {"tips_and_jackpots": "record, seat"}, _enter, _EVENTS, ("variant",)
)
