"""Tables that make look-ups and reports quick. Each follows from the records alone, so `verify` can work it out again.

Events arrive in any order, so every entry is a sum, a least or a greatest, or is set by one type of event.
"""

import json
import sqlite3
from typing import Final

from croupier.journal.times import epoch_ms
from croupier.messages.events import ROUND_ENDS
from croupier.messages.topics import MAX_NAME
from croupier.pit.archive import entries
from croupier.pit.archive.entries import Entry, Event, dealer_of
from croupier.pit.archive.records import Record

HOUR_MS: Final = 3_600_000

SCHEMA: Final = (
    """CREATE TABLE streams (
        id INTEGER PRIMARY KEY, table_id TEXT NOT NULL, journal TEXT NOT NULL, simulated INTEGER NOT NULL,
        taken_up INTEGER NOT NULL, head_seq INTEGER NOT NULL DEFAULT 0, UNIQUE (table_id, journal)
    )""",
    "CREATE TABLE statuses (table_id TEXT PRIMARY KEY, online INTEGER, since_ms INTEGER NOT NULL) WITHOUT ROWID",
    """CREATE TABLE alarms (
        id INTEGER PRIMARY KEY, stream INTEGER NOT NULL, code TEXT NOT NULL, seq INTEGER NOT NULL,
        up_to INTEGER NOT NULL, at_ms INTEGER NOT NULL, acknowledged_by TEXT, reason TEXT
    )""",
    "CREATE INDEX alarms_by_stream ON alarms (stream, code)",
    """CREATE TABLE rounds (
        stream INTEGER NOT NULL, round INTEGER NOT NULL, at_ms INTEGER NOT NULL, ended_ms INTEGER, result TEXT,
        game TEXT, dealer TEXT, currency TEXT, decimals INTEGER, stakes INTEGER, known INTEGER, staked INTEGER,
        house INTEGER, adjustments INTEGER NOT NULL DEFAULT 0, adjusted INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (stream, round)
    ) WITHOUT ROWID""",
    "CREATE INDEX rounds_by_time ON rounds (stream, at_ms)",
    "CREATE INDEX rounds_adjusted ON rounds (ended_ms) WHERE adjustments > 0",
    """CREATE TABLE hours (
        hour INTEGER NOT NULL, stream INTEGER NOT NULL, dealer TEXT NOT NULL, currency TEXT NOT NULL,
        decimals INTEGER NOT NULL, rounds INTEGER NOT NULL, stakes INTEGER NOT NULL, known INTEGER NOT NULL,
        staked INTEGER NOT NULL, house INTEGER NOT NULL, PRIMARY KEY (hour, stream, dealer, currency, decimals)
    ) WITHOUT ROWID""",
    """CREATE TABLE incidents (
        hour INTEGER NOT NULL, stream INTEGER NOT NULL, dealer TEXT NOT NULL, what TEXT NOT NULL,
        count INTEGER NOT NULL, PRIMARY KEY (hour, stream, dealer, what)
    ) WITHOUT ROWID""",
    *entries.SCHEMA,
)
# Each ledger, and the columns that order it.
KEYS: Final = {
    "streams": "id",
    "statuses": "table_id",
    "alarms": "id",
    "rounds": "stream, round",
    "hours": "hour, stream, dealer, currency, decimals",
    "incidents": "hour, stream, dealer, what",
}


def enter(db: sqlite3.Connection, record: Record, parsed: Event | None = None) -> None:
    """`parsed` is the record's body, if the caller has it already."""
    body = json.loads(record.body) if parsed is None else parsed
    match record.kind:
        case "event":
            _enter_event(db, record, body)
        case "journal":
            db.execute(
                """INSERT INTO streams (id, table_id, journal, simulated, taken_up) VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT (id) DO UPDATE
                   SET taken_up = excluded.taken_up, simulated = max(simulated, excluded.simulated)""",
                (record.stream, body["table"], body["journal"], body["simulated"], record.id),
            )
        case "status":
            db.execute("REPLACE INTO statuses VALUES (?, ?, ?)", (body["table"], body["online"], body["since_ms"]))
        case "alarm":
            db.execute(
                "INSERT INTO alarms (id, stream, code, seq, up_to, at_ms) VALUES (?, ?, ?, ?, ?, ?)",
                (record.id, record.stream, body["code"], body["seq"], body["up_to"], record.at_ms),
            )
        case "acknowledged":
            db.execute(
                "UPDATE alarms SET acknowledged_by = ?, reason = ? WHERE id = ?",
                (body["by"], body["reason"], body["alarm"]),
            )


def _enter_event(db: sqlite3.Connection, record: Record, event: Event) -> None:
    kind, entry = event["type"], entries.enter(db, record, event)
    if kind == "table_started" and event["simulated"]:
        db.execute("UPDATE streams SET simulated = 1 WHERE id = ?", (record.stream,))
    elif kind == "round_started":
        changes = "game = ?, dealer = coalesce(dealer, ?)"
        _note_round(db, record, event, changes, event["game"][:MAX_NAME], dealer_of(event) or None)
    elif entry and kind in ROUND_ENDS:
        _enter_end(db, record, event, entry)
    elif kind == "round_adjusted":
        changes = """adjustments = adjustments + 1, adjusted = adjusted + ?,
                     currency = coalesce(currency, ?), decimals = coalesce(decimals, ?)"""
        _note_round(db, record, event, changes, -event["amount"], event["currency"], event["decimals"])
    if entry and entry.kind == "incident":
        db.execute(
            "INSERT INTO incidents VALUES (?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET count = count + 1",
            (entry.at_ms // HOUR_MS, record.stream, entry.dealer, entry.what),
        )


def _enter_end(db: sqlite3.Connection, record: Record, event: Event, entry: Entry) -> None:
    ended_ms, dealer = entry.at_ms, entry.dealer or None
    ended = "ended_ms = ?, result = ?, dealer = coalesce(?, dealer)"
    if event.get("head"):
        db.execute("UPDATE streams SET head_seq = max(head_seq, ?) WHERE id = ?", (record.seq, record.stream))
    if event["type"] == "round_voided":
        _note_round(db, record, event, ended, ended_ms, "voided", dealer)
        return
    currency, sums = (entry.currency, entry.decimals), (entry.stakes, entry.known, entry.staked, entry.amount)
    changes = f"{ended}, currency = ?, decimals = ?, stakes = ?, known = ?, staked = ?, house = ?"
    _note_round(db, record, event, changes, ended_ms, "settled", dealer, *currency, *sums)
    db.execute(
        """INSERT INTO hours VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?, ?) ON CONFLICT DO UPDATE
           SET rounds = rounds + 1, stakes = stakes + excluded.stakes, known = known + excluded.known,
               staked = staked + excluded.staked, house = house + excluded.house""",
        (ended_ms // HOUR_MS, record.stream, dealer or "", *currency, *sums),
    )


def _note_round(db: sqlite3.Connection, record: Record, event: Event, changes: str, *values: object) -> None:
    key = (record.stream, record.round)
    db.execute(
        """INSERT INTO rounds (stream, round, at_ms) VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET at_ms = excluded.at_ms WHERE excluded.at_ms < at_ms""",
        (*key, epoch_ms(event["time"])),
    )
    db.execute(f"UPDATE rounds SET {changes} WHERE stream = ? AND round = ?", (*values, *key))
