"""Looking up rosters, suspensions, fingerprints and the floor's own alarms."""

import json
from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.entries_again import RESTORED_STREAMS

FINGERPRINTS: Final = ("software", "settings", "staff")
# A restored journal uses its numbers again, so its events are ordered by their times.
_LAST_EVENT: Final = f"""ORDER BY CASE WHEN noted.stream IN {RESTORED_STREAMS} THEN noted.at_ms ELSE 0 END DESC,
    noted.seq DESC, record LIMIT 1"""


class NotedRecord(NamedTuple):
    record: int
    what: str  # This is the kind of a pit's record, or the type of an event.
    at_ms: int
    table: str | None
    body: dict[str, Any]


class FloorAlarm(NamedTuple):
    alarm: int
    code: str
    at_ms: int
    about: dict[str, Any]
    answer: NotedRecord | None


class Reported(NamedTuple):
    """What a table last said that it runs. A value is None where it did not say."""

    seq: int
    at_ms: int
    version: str | None
    software: str | None
    settings: str | None
    staff: str | None


def latest(db: Database, kinds: Sequence[str], most: int = 2**31) -> list[NotedRecord]:
    """Gives the records of these kinds, the newest first."""
    return _noted(db, f"what IN ({', '.join('?' * len(kinds))}) ORDER BY record DESC LIMIT ?", *kinds, most)


def history(
    db: Database, kinds: Sequence[str], from_ms: int, to_ms: int, table: str | None, most: int
) -> list[NotedRecord]:
    """Gives the records of these kinds in this time, the newest first.

    What concerns the whole floor is given whatever the table.
    """
    clause = f"""what IN ({", ".join("?" * len(kinds))}) AND noted.at_ms >= ? AND noted.at_ms < ?
        AND (table_id IS NULL OR table_id = coalesce(?, table_id)) ORDER BY noted.at_ms DESC, record DESC LIMIT ?"""
    return _noted(db, clause, *kinds, from_ms, to_ms, table, most)


def roster_before(db: Database, record: int) -> NotedRecord | None:
    return next(iter(_noted(db, "what = 'roster' AND record < ? ORDER BY record DESC LIMIT 1", record)), None)


def rosters_since(db: Database, at_ms: int) -> list[int]:
    """The records of those that have been in force at any time since then."""
    query = """SELECT record FROM administration WHERE what = 'roster' AND record >= coalesce(
                   (SELECT max(record) FROM administration WHERE what = 'roster' AND at_ms <= ?), 0)"""
    return [record for (record,) in db.rows(query, (at_ms,))]


def body_of(db: Database, record: int) -> str:
    return str(db.value("SELECT body FROM records WHERE id = ?", (record,)))


def last_words(db: Database) -> dict[str, NotedRecord]:
    """Gives the last suspension or reinstatement of each person who was ever suspended from the pit's page."""
    clause = "record IN (SELECT max(record) FROM administration WHERE what = 'suspension' GROUP BY person)"
    return {each.body["person"]: each for each in _noted(db, clause)}


def suspensions_of(db: Database, person: str) -> list[NotedRecord]:
    return _noted(db, "what = 'suspension' AND person = ?", person)


def last_suspended_at_table(db: Database, stream: int, person: str) -> NotedRecord | None:
    clause = f"what = 'person_suspended' AND noted.stream = ? AND person = ? {_LAST_EVENT}"
    return next(iter(_noted(db, clause, stream, person)), None)


def floor_alarms(db: Database) -> list[FloorAlarm]:
    """Gives all that there have been, the oldest first."""
    noted = latest(db, ("floor_alarm", "floor_acknowledged"))
    answers = {each.body["alarm"]: each for each in noted if each.what == "floor_acknowledged"}
    raised = (each for each in reversed(noted) if each.what == "floor_alarm")
    return [
        FloorAlarm(each.record, each.body["code"], each.at_ms, each.body, answers.get(each.record)) for each in raised
    ]


def reported(db: Database, stream: int) -> Reported | None:
    clause = f"what IN ('table_started', ?) AND noted.stream = ? {_LAST_EVENT}"
    if not (started := _noted(db, clause, "table_started", stream)):
        return None
    last = _noted(db, clause, "staff_changed", stream)[0]
    said = started[0].body | {"staff": last.body.get("staff")}
    return Reported(last.body["seq"], last.at_ms, *(short_text(said.get(key)) for key in ("version", *FINGERPRINTS)))


def short_text(value: object) -> str | None:
    """A pit that did not know a field kept it unchecked."""
    return value[:128] if isinstance(value, str) and value else None


def _noted(db: Database, clause: str, *values: object) -> list[NotedRecord]:
    query = f"""SELECT record, what, noted.at_ms, table_id, (SELECT body FROM records WHERE records.id = record)
                FROM administration AS noted LEFT JOIN streams ON streams.id = noted.stream WHERE {clause}"""
    return [NotedRecord._make((*row[:-1], json.loads(row[-1]))) for row in db.rows(query, values)]
