"""The pit's own alarms, and who acknowledged them."""

from typing import Final

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

_SCHEMA: Final = (
    """CREATE TABLE alarms (
        id INTEGER PRIMARY KEY, stream INTEGER NOT NULL, code TEXT NOT NULL, seq INTEGER NOT NULL,
        up_to INTEGER NOT NULL, at_ms INTEGER NOT NULL, acknowledged_by TEXT, reason TEXT
    )""",
    "CREATE INDEX alarms_by_stream ON alarms (stream, code)",
)


def _enter(db: Database, record: ArchiveRecord, body: Body) -> None:
    if record.kind == "alarm":
        db.write(
            "INSERT INTO alarms (id, stream, code, seq, up_to, at_ms) VALUES (?, ?, ?, ?, ?, ?)",
            (record.id, record.stream, body["code"], body["seq"], body["up_to"], record.at_ms),
        )
    else:
        db.write(
            "UPDATE alarms SET acknowledged_by = ?, reason = ? WHERE id = ?",
            (body["by"], body["reason"], body["alarm"]),
        )


PROJECTION: Final = Projection("alarms", _SCHEMA, {"alarms": "id"}, _enter, records=("alarm", "acknowledged"))
