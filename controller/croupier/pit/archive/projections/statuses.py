"""Whether each table was last known to be online. NULL is a table that has been taken off the floor."""

from typing import Final

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

_SCHEMA: Final = (
    "CREATE TABLE statuses (table_id TEXT PRIMARY KEY, online INTEGER, since_ms INTEGER NOT NULL) WITHOUT ROWID",
)


def _enter(db: Database, _record: ArchiveRecord, body: Body) -> None:
    db.write(
        """INSERT INTO statuses VALUES (?, ?, ?)
           ON CONFLICT (table_id) DO UPDATE SET online = excluded.online, since_ms = excluded.since_ms""",
        (body["table"], body["online"], body["since_ms"]),
    )


PROJECTION: Final = Projection("statuses", _SCHEMA, {"statuses": "table_id"}, _enter, records=("status",))
