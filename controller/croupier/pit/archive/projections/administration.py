"""An index of the few records that concern the running of the floor: its staff, its settings, and what was entered."""

from typing import Final

from croupier.journal.times import epoch_ms
from croupier.messages.topics import MAX_NAME
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ENTERED_BY_HAND, ArchiveRecord

_SCHEMA: Final = (
    """CREATE TABLE administration (
        record INTEGER PRIMARY KEY, what TEXT NOT NULL, stream INTEGER, seq INTEGER, at_ms INTEGER NOT NULL,
        person TEXT NOT NULL
    )""",
    "CREATE INDEX administration_by_kind ON administration (what, stream)",
)
_EVENTS: Final = ("table_started", "settings_changed", "staff_changed", "person_suspended")


def _enter(db: Database, record: ArchiveRecord, body: Body) -> None:
    if record.kind == "variant" and body["type"] not in _EVENTS:
        return
    what, at_ms = (record.kind, record.at_ms) if record.seq is None else (body["type"], epoch_ms(body["time"]))
    db.write(
        "INSERT INTO administration VALUES (?, ?, ?, ?, ?, ?)",
        (record.id, what, record.stream, record.seq, at_ms, str(body.get("person", ""))[:MAX_NAME]),
    )


PROJECTION: Final = Projection(
    "floor_administration",
    _SCHEMA,
    {"administration": "record"},
    _enter,
    _EVENTS,
    ("variant", "roster", "floor_alarm", "marked", *ENTERED_BY_HAND),
    replaces=("administration",),
)
