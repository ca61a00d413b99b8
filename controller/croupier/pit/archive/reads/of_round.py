"""All that the archive holds of one round: the table's events, and the pit's own records about it."""

import json
from collections.abc import Iterator
from typing import Any

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.records import COLUMNS, Record


def chained(db: Database, stream: int, number: int) -> Iterator[tuple[Record, bytes]]:
    """Each record, with the hash of the one before it in the archive."""
    query = f"""SELECT {COLUMNS}, (SELECT hash FROM records WHERE id = own.id - 1)
                FROM records AS own INDEXED BY by_round WHERE stream = ? AND round = ? ORDER BY id"""
    return ((Record(*row[:-1]), row[-1]) for row in db.scan(query, (stream, number)))


def notes(db: Database, stream: int, number: int) -> list[dict[str, Any]]:
    query = """SELECT at_ms, body FROM records INDEXED BY by_round WHERE stream = ? AND round = ? AND kind = 'note'
               ORDER BY id"""
    return [json.loads(body) | {"at_ms": at_ms} for at_ms, body in db.rows(query, (stream, number))]


def unanswered_adjustments(db: Database, stream: int, number: int) -> list[dict[str, Any]]:
    """Those that have reached the archive since an alarm about the round's adjustments was last acknowledged."""
    query = """SELECT kind, body FROM records INDEXED BY by_round WHERE stream = ? AND round = ?
               AND kind IN ('event', 'acknowledged') ORDER BY id"""
    found: list[dict[str, Any]] = []
    for kind, text in db.scan(query, (stream, number)):
        body = json.loads(text)
        if kind == "event" and body["type"] == "round_adjusted":
            found.append(body)
        elif kind == "acknowledged" and body["code"] == "large_adjustment":
            found.clear()
    return found
