"""All that the archive holds of one round: the table's events, and the pit's own records about it."""

import json
from collections.abc import Iterator
from typing import Any

from croupier.journal.times import epoch_ms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import trays
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.records import COLUMNS, ArchiveRecord


def chained(db: Database, stream: int, number: int) -> Iterator[tuple[ArchiveRecord, bytes]]:
    """Gives each record, with the hash of the one before it in the archive."""
    query = f"""SELECT {COLUMNS}, (SELECT hash FROM records WHERE id = own.id - 1)
                FROM records AS own INDEXED BY by_round WHERE stream = ? AND round = ? ORDER BY id"""
    return ((ArchiveRecord(*row[:-1]), row[-1]) for row in db.scan(query, (stream, number)))


def start(db: Database, stream: int, number: int) -> dict[str, Any] | None:
    """Gives its first `round_started`, which is a variant if only a restored journal played the round."""
    query = """SELECT body FROM records INDEXED BY by_round WHERE stream = ? AND round = ?
               AND kind IN ('event', 'variant') AND body LIKE '%"round_started"%' ORDER BY id"""
    events = (json.loads(body) for (body,) in db.rows(query, (stream, number)))
    return next((event for event in events if event["type"] == "round_started"), None)


def notes(db: Database, stream: int, number: int) -> list[dict[str, Any]]:
    query = """SELECT at_ms, body FROM records INDEXED BY by_round WHERE stream = ? AND round = ? AND kind = 'note'
               ORDER BY id"""
    return [json.loads(body) | {"at_ms": at_ms} for at_ms, body in db.rows(query, (stream, number))]


def unanswered_adjustments(db: Database, stream: int, number: int) -> list[dict[str, Any]]:
    """Gives the adjustments that have come since an alarm about the round's was last acknowledged."""
    return adjustments_of_alarm(db, stream, number, ENDLESS)


def adjustments_of_alarm(db: Database, stream: int, number: int, alarm: int) -> list[dict[str, Any]]:
    """Gives the adjustments that an alarm took in. A keyed bet's late win is routine, and is not one."""
    query = """SELECT id, kind, body FROM records INDEXED BY by_round WHERE stream = ? AND round = ?
               AND kind IN ('event', 'variant', 'acknowledged') ORDER BY id"""
    found: list[dict[str, Any]] = []
    for record, kind, text in db.rows(query, (stream, number)):
        body = json.loads(text)
        if kind != "acknowledged":
            is_a_remedy = body["type"] == "round_adjusted" and not body.get("keyed_win")
            if is_a_remedy and (kind == "event" or _follows_a_restore(db, stream, body)):
                found.append(body)
        elif body["code"] == "large_adjustment":
            if record > alarm:
                break
            found.clear()
    return found


def _follows_a_restore(db: Database, stream: int, event: dict[str, Any]) -> bool:
    return any(each.at_ms <= epoch_ms(event["time"]) for each in trays.restored(db, [stream]).get(stream, ()))
