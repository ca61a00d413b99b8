"""A ledger of what reports count, event by event, so that a period can end at any instant and at any record.

The first release neither keeps it nor minds it. So the format is the same, and a pit fills in at its start whatever is
lacking after the last entry.
"""

import json
import logging
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Final, Literal, NamedTuple

from croupier.journal.times import epoch_ms
from croupier.messages.topics import MAX_NAME
from croupier.pit.archive.records import COLUMNS, Record

log = logging.getLogger(__name__)

SCHEMA: Final = (
    """CREATE TABLE IF NOT EXISTS entries (
        record INTEGER PRIMARY KEY, stream INTEGER NOT NULL, round INTEGER NOT NULL, at_ms INTEGER NOT NULL,
        dealer TEXT NOT NULL, kind TEXT NOT NULL, what TEXT NOT NULL, amount INTEGER, currency TEXT, decimals INTEGER,
        stakes INTEGER, known INTEGER, staked INTEGER
    )""",
    "CREATE INDEX IF NOT EXISTS entries_by_time ON entries (kind, at_ms)",
)

_AT_ONCE: Final = 200_000  # records between commits, so that a start which is cut short loses little

# The field that says which kind of incident an event is, if its type does not.
_INCIDENTS: Final = {
    "alarm_raised": "code",
    "dealer_intervened": "do",
    "play_resumed": "type",
    "action_refused": "type",
    "read_differed": "type",
    "ruling_made": "type",
    "round_corrected": "type",
    "round_voided": "type",
}
_COUNTED: Final = (*_INCIDENTS, "round_settled", "round_adjusted", "payment_checked")

Event = Mapping[str, Any]


class Entry(NamedTuple):
    at_ms: int
    dealer: str  # empty while nobody was signed on
    kind: Literal["settled", "adjusted", "incident", "payment"]
    what: str
    amount: int | None = None  # the house's, in minor units
    currency: str | None = None
    decimals: int | None = None
    stakes: int | None = None
    known: int | None = None
    staked: int | None = None


def dealer_of(event: Event) -> str:
    return str(event.get("dealer") or "")[:MAX_NAME]


def enter(db: sqlite3.Connection, record: Record, event: Event) -> Entry | None:
    if entry := _entry_of(event):
        db.execute(
            f"INSERT INTO entries VALUES (?, ?, ?{', ?' * len(entry)})",
            (record.id, record.stream, record.round, *entry),
        )
    return entry


def last_entered(db: sqlite3.Connection) -> int | None:
    """None for an archive that only the first release has written."""
    if not db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'entries'").fetchone():
        return None
    return int(db.execute("SELECT coalesce(max(record), 0) FROM entries").fetchone()[0])


def catch_up(db: sqlite3.Connection, last_record: int) -> None:
    for statement in SCHEMA:
        db.execute(statement)
    starts = range(last_entered(db) or 0, last_record, _AT_ONCE)
    if len(starts) > 1:
        log.info("Going through %d records for the reports. This is done once.", last_record - starts[0])
    query = f"""SELECT {COLUMNS} FROM records WHERE id > ? AND id <= ? AND kind = 'event'
                AND iif(json_valid(body), json_extract(body, '$.type'), '') IN {_COUNTED}"""
    for start in starts:
        db.execute("BEGIN IMMEDIATE")
        for row in db.execute(query, (start, start + _AT_ONCE)):
            # A record that has been tampered with is for `verify` to name.
            with suppress(ValueError, LookupError, TypeError, AttributeError, OverflowError, sqlite3.IntegrityError):
                enter(db, Record(*row), json.loads(Record(*row).body))
        db.execute("COMMIT")


def _entry_of(event: Event) -> Entry | None:
    kind = event["type"]
    if kind not in _COUNTED:
        return None
    when = epoch_ms(event["time"]), dealer_of(event)
    if kind == "round_settled":
        lines = event["payouts"]
        known = [line["stake"] for line in lines if line["stake"] is not None]
        house = -sum(line["net"] or 0 for line in lines)
        return Entry(
            *when, "settled", kind, house, event["currency"], event["decimals"], len(lines), len(known), sum(known)
        )
    if kind == "round_adjusted":
        return Entry(*when, "adjusted", kind, -event["amount"])
    if kind == "payment_checked":
        return _payment(event, *when)
    # A supervisor's or a platform's refused command says nothing of the dealer.
    if kind == "action_refused" and not event["by"].startswith("dealer/"):
        return None
    return Entry(*when, "incident", event[_INCIDENTS[kind]][:MAX_NAME])


def _payment(event: Event, at_ms: int, dealer: str) -> Entry | None:
    """The first release kept these events without looking into them."""
    match event:
        case {"result": "wrong", "expected": int(due), "seen": int(seen)} if abs(due - seen) < 2**53:
            return Entry(at_ms, dealer, "payment", "wrong", due - seen)
        case {"result": "wrong" | "unchecked" as result}:
            return Entry(at_ms, dealer, "payment", result)
    return None
