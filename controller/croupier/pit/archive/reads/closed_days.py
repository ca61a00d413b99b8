"""Reading the days that an accountant has closed."""

from collections.abc import Collection
from typing import NamedTuple

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads.batches import for_each


class ClosedDay(NamedTuple):
    day: str
    record: int
    at_ms: int
    signed_by: str


def between(db: Database, first_day: str, last_day: str) -> list[ClosedDay]:
    query = "SELECT day, record, at_ms, signed_by FROM closed_days WHERE day BETWEEN ? AND ? ORDER BY day"
    return list(map(ClosedDay._make, db.rows(query, (first_day, last_day))))


def body_of(db: Database, closed: ClosedDay) -> str:
    return str(db.value("SELECT body FROM records WHERE id = ?", (closed.record,)))


def times_received(db: Database, records: Collection[int]) -> dict[int, int]:
    query = "SELECT id, at_ms FROM given CROSS JOIN records WHERE id = wanted"
    return dict(for_each(db, "wanted", [(record,) for record in records], query))


def last_play_received(db: Database, closed: ClosedDay, from_ms: int, to_ms: int) -> dict[str, int]:
    """Gives each table's last record since the closing that has a round, adjustment or buy-in of this time."""
    query = """SELECT table_id, max(record) FROM (
            SELECT stream, record FROM entries
            WHERE kind IN ('settled', 'adjusted') AND record > :after AND at_ms >= :from_ms AND at_ms < :to_ms
            UNION ALL
            SELECT stream, record FROM entries_again
            WHERE kind IN ('settled', 'adjusted') AND record > :after AND at_ms >= :from_ms AND at_ms < :to_ms
            UNION ALL
            SELECT stream, record FROM buy_ins WHERE record > :after AND at_ms >= :from_ms AND at_ms < :to_ms
        ) AS late JOIN streams ON streams.id = stream GROUP BY table_id"""
    return dict(db.rows(query, {"after": closed.record, "from_ms": from_ms, "to_ms": to_ms}))
