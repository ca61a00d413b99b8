"""The journals that tables have kept."""

from typing import Final

from croupier.messages.events import ROUND_ENDS
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

_SCHEMA: Final = (
    """CREATE TABLE streams (
        id INTEGER PRIMARY KEY, table_id TEXT NOT NULL, journal TEXT NOT NULL, simulated INTEGER NOT NULL,
        taken_up INTEGER NOT NULL, head_seq INTEGER NOT NULL DEFAULT 0, UNIQUE (table_id, journal)
    )""",
)


def _enter(db: Database, record: ArchiveRecord, body: Body) -> None:
    if record.kind == "journal":
        db.write(
            """INSERT INTO streams (id, table_id, journal, simulated, taken_up) VALUES (?, ?, ?, ?, ?)
               ON CONFLICT (id) DO UPDATE
               SET taken_up = excluded.taken_up, simulated = greatest(streams.simulated, excluded.simulated)""",
            (record.stream, body["table"], body["journal"], body["simulated"], record.id),
        )
    elif body["type"] == "table_started":
        if body["simulated"]:
            db.write("UPDATE streams SET simulated = 1 WHERE id = ?", (record.stream,))
    elif body.get("head"):
        db.write("UPDATE streams SET head_seq = greatest(head_seq, ?) WHERE id = ?", (record.seq, record.stream))


PROJECTION: Final = Projection(
    "streams", _SCHEMA, {"streams": "id"}, _enter, ("table_started", *ROUND_ENDS), ("journal",)
)
