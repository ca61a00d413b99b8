"""Takings and incidents, added up by the hour, so that a long report reads few rows."""

from typing import Final

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.entries import INCIDENTS, reported_event
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

HOUR_MS: Final = 3_600_000

_SCHEMA: Final = (
    """CREATE TABLE hours (
        hour INTEGER NOT NULL, stream INTEGER NOT NULL, dealer TEXT NOT NULL, currency TEXT NOT NULL,
        decimals INTEGER NOT NULL, rounds INTEGER NOT NULL, stakes INTEGER NOT NULL, known INTEGER NOT NULL,
        staked TOTAL NOT NULL, house TOTAL NOT NULL, PRIMARY KEY (hour, stream, dealer, currency, decimals)
    ) WITHOUT ROWID""",
    """CREATE TABLE incidents (
        hour INTEGER NOT NULL, stream INTEGER NOT NULL, dealer TEXT NOT NULL, what TEXT NOT NULL,
        count INTEGER NOT NULL, PRIMARY KEY (hour, stream, dealer, what)
    ) WITHOUT ROWID""",
)
_KEYS: Final = {"hours": "hour, stream, dealer, currency, decimals", "incidents": "hour, stream, dealer, what"}


def _enter(db: Database, record: ArchiveRecord, event: Body) -> None:
    if (entry := reported_event(event)) is None:
        return
    key = (entry.at_ms // HOUR_MS, record.stream, entry.dealer)
    if entry.kind == "settled":
        db.write(
            f"""INSERT INTO hours VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?, ?) ON CONFLICT ({_KEYS["hours"]}) DO UPDATE
                SET rounds = hours.rounds + 1, stakes = hours.stakes + excluded.stakes,
                    known = hours.known + excluded.known, staked = hours.staked + excluded.staked,
                    house = hours.house + excluded.house""",
            (*key, entry.currency, entry.decimals, entry.stakes, entry.known, entry.staked, entry.amount),
        )
    else:
        db.write(
            f"""INSERT INTO incidents VALUES (?, ?, ?, ?, 1)
                ON CONFLICT ({_KEYS["incidents"]}) DO UPDATE SET count = incidents.count + 1""",
            (*key, entry.what),
        )


PROJECTION: Final = Projection("hours", _SCHEMA, _KEYS, _enter, ("round_settled", *INCIDENTS))
