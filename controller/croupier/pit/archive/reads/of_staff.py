"""What the alarms about staff look up. The archive is asked, and not memory, so no restart raises one again."""

import json
from typing import Any, NamedTuple

from croupier.pit.archive.engines.database import Database


class LastSignOn(NamedTuple):
    at_ms: int
    seq: int
    dealer: str


class AlarmedRound(NamedTuple):
    round: int
    at_ms: int  # This is when the alarm was raised.


def last_sign_on(db: Database, stream: int) -> LastSignOn | None:
    row = db.row("SELECT at_ms, seq, dealer FROM sign_ons WHERE stream = ?", (stream,))
    return LastSignOn(*row) if row else None


def first_heard_ms(db: Database, table: str) -> int:
    query = "SELECT at_ms FROM records WHERE id = (SELECT min(id) FROM streams WHERE table_id = ?)"
    return int(db.value(query, (table,)))


def first_seen_ms(db: Database, stream: int) -> int:
    return int(db.value("SELECT at_ms FROM records WHERE id = ?", (stream,)))


def alarms_since(db: Database, stream: int, code: str, seq: int) -> list[dict[str, Any]]:
    query = """SELECT body FROM alarms JOIN records ON records.id = alarms.id
               WHERE alarms.stream = ? AND code = ? AND alarms.seq >= ? ORDER BY alarms.id DESC LIMIT 100"""
    return [json.loads(body) for (body,) in db.rows(query, (stream, code, seq))]


def alarmed_rounds(db: Database, stream: int, code: str, dealer: str | None) -> list[AlarmedRound]:
    query = """SELECT round, alarms.at_ms, body FROM alarms JOIN records ON records.id = alarms.id
               WHERE alarms.stream = ? AND code = ? ORDER BY alarms.id DESC LIMIT 100"""
    rows = db.rows(query, (stream, code))
    return [AlarmedRound(number, at_ms) for number, at_ms, body in rows if json.loads(body)["dealer"] == dealer]


def was_relieved(db: Database, stream: int, dealer: str | None, one: int, other: int) -> bool:
    """Whether a round between these two was dealt under another name, before a restore or after it."""
    query = """SELECT 1 FROM rounds WHERE stream = ? AND round > ? AND round < ? AND game IS NOT NULL
               AND coalesce(dealer, '') != ?
               UNION ALL SELECT 1 FROM entries_again WHERE stream = ? AND round > ? AND round < ? AND kind = 'settled'
               AND dealer != ? LIMIT 1"""
    return bool(db.row(query, 2 * (stream, min(one, other), max(one, other), dealer or "")))
