"""Each table's own ledger as it was entered, the count room's drops, and the payments that bear on a tray."""

from typing import Final

from croupier.journal.times import epoch_ms
from croupier.pit.archive.database import Database
from croupier.pit.archive.ledgers.entries import dealer_of
from croupier.pit.archive.ledgers.fields import Decimals, Fields, Reference, Text, Whole, read
from croupier.pit.archive.ledgers.ledger import Body, Ledger
from croupier.pit.archive.records import Record

COUNTS: Final = ("table_opened", "table_counted", "table_closed")
IS_A_COUNT: Final = f"kind IN {COUNTS}"

_ENTRIES: Final = (*COUNTS, "tray_filled", "tray_credited", "bought_in", "entry_amended")
_SCHEMA: Final = (
    # `concerns` is the entry that an amendment amends, or the count that a late slip preceded.
    """CREATE TABLE tray_entries (
        stream INTEGER NOT NULL, entry INTEGER NOT NULL, seq INTEGER NOT NULL, round INTEGER NOT NULL,
        at_ms INTEGER NOT NULL, kind TEXT NOT NULL, amount INTEGER NOT NULL, currency TEXT NOT NULL,
        decimals INTEGER NOT NULL, signed_by TEXT NOT NULL, dealer TEXT NOT NULL, slip TEXT, concerns INTEGER,
        was INTEGER, reason TEXT, expected INTEGER NOT NULL, unknown_stakes INTEGER NOT NULL, folded_slip TEXT,
        record INTEGER NOT NULL, PRIMARY KEY (stream, entry)
    ) WITHOUT ROWID""",
    f"CREATE INDEX tray_counts ON tray_entries (stream, entry, at_ms) WHERE {IS_A_COUNT}",
    "CREATE INDEX tray_by_record ON tray_entries (record)",
    "CREATE INDEX tray_mends ON tray_entries (stream, concerns) WHERE concerns IS NOT NULL",
    "CREATE INDEX tray_slips ON tray_entries (folded_slip) WHERE folded_slip IS NOT NULL",
    # Each is the cash taken between two counts, given by their `entry`.
    """CREATE TABLE counted_drops (
        stream INTEGER NOT NULL, last_count INTEGER NOT NULL, record INTEGER NOT NULL, first_count INTEGER NOT NULL,
        at_ms INTEGER NOT NULL, amount INTEGER NOT NULL, signed_by TEXT NOT NULL,
        PRIMARY KEY (stream, last_count, record)
    ) WITHOUT ROWID""",
    # Adjustments, and `wrong_pay` alarms. `amount` is the house's.
    """CREATE TABLE upsets (
        stream INTEGER NOT NULL, at_ms INTEGER NOT NULL, seq INTEGER NOT NULL, round INTEGER NOT NULL,
        kind TEXT NOT NULL, seat INTEGER, amount INTEGER, currency TEXT, decimals INTEGER, dealer TEXT NOT NULL,
        PRIMARY KEY (stream, at_ms, seq)
    ) WITHOUT ROWID""",
    "CREATE INDEX upsets_by_round ON upsets (stream, round)",
)


class _Entry(Fields):
    entry: Whole
    amount: Whole
    currency: Text
    decimals: Decimals
    by: Text
    slip: Reference | None = None
    before: Whole | None = None
    amends: Whole | None = None
    was: Whole | None = None
    reason: Text | None = None
    expected: Whole = 0
    unknown_stakes: Whole = 0


class _Upset(Fields):
    seat: Whole | None = None
    amount: Whole | None = None
    currency: Text | None = None
    decimals: Decimals | None = None
    expected: Whole | None = None
    seen: Whole | None = None


def _enter(db: Database, record: Record, body: Body) -> None:
    if record.kind == "drop":
        drop = (record.stream, body["last_count"], record.id, body["first_count"], record.at_ms, body["amount"])
        db.write("INSERT INTO counted_drops VALUES (?, ?, ?, ?, ?, ?, ?)", (*drop, body["by"]))
    elif body["type"] in _ENTRIES:
        _enter_entry(db, record, body)
    elif body["type"] == "round_adjusted" or body.get("code") == "wrong_pay":
        _enter_upset(db, record, body)


def _enter_entry(db: Database, record: Record, event: Body) -> None:
    if each := read(_Entry, event):
        db.write(
            f"INSERT INTO tray_entries VALUES (?{', ?' * 18}) ON CONFLICT (stream, entry) DO NOTHING",
            (
                *(record.stream, each.entry, record.seq, record.round, epoch_ms(event["time"]), event["type"]),
                *(each.amount, each.currency, each.decimals, each.by, dealer_of(event), each.slip),
                *(each.amends or each.before, each.was, each.reason, each.expected, each.unknown_stakes),
                each.slip and each.slip.casefold(),
                record.id,
            ),
        )


def _enter_upset(db: Database, record: Record, event: Body) -> None:
    if each := read(_Upset, event):
        mispaid = None if each.expected is None or each.seen is None else each.expected - each.seen
        kind, amount = ("wrong_pay", mispaid) if event["type"] == "alarm_raised" else ("adjusted", -(each.amount or 0))
        db.write(
            "INSERT INTO upsets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(record.stream, epoch_ms(event["time"]), record.seq, record.round, kind, each.seat, amount),
                *(each.currency, each.decimals, dealer_of(event)),
            ),
        )


_KEYS: Final = {
    "tray_entries": "stream, entry",
    "counted_drops": "stream, last_count, record",
    "upsets": "stream, at_ms, seq",
}
LEDGER: Final = Ledger("trays", _SCHEMA, _KEYS, _enter, (*_ENTRIES, "round_adjusted", "alarm_raised"), ("drop",))
