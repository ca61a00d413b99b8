"""The events that stop play or take it up again: a table's alarms, its questions, and corrections."""

from typing import Final

from croupier.journal.times import epoch_ms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.entries import dealer_of
from croupier.pit.archive.projections.fields import Fields, Reference, Text, Whole, read
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

_SCHEMA: Final = (
    """CREATE TABLE stoppages (
        record INTEGER PRIMARY KEY, stream INTEGER NOT NULL, seq INTEGER NOT NULL, round INTEGER NOT NULL,
        at_ms INTEGER NOT NULL, kind TEXT NOT NULL, dealer TEXT NOT NULL, alarm INTEGER, code TEXT,
        holds INTEGER NOT NULL, changed INTEGER NOT NULL, sender TEXT, reason TEXT, is_variant INTEGER NOT NULL
    )""",
    "CREATE INDEX stoppages_by_time ON stoppages (kind, at_ms)",
    "CREATE INDEX stoppages_by_alarm ON stoppages (stream, alarm)",
    "CREATE INDEX stoppages_by_round ON stoppages (stream, round)",
)

_KINDS: Final = {
    "alarm_raised": "raised",
    "alarm_cleared": "cleared",
    "table_asked": "asked",
    "question_answered": "answered",
    "round_corrected": "corrected",
    "round_voided": "corrected",
    "ruling_made": "corrected",
    "dealer_intervened": "corrected",
}
DEALERS_CORRECTIONS: Final = ("back", "move_card", "mend", "key_card")
# For stored events that do not say whether their alarm held play.
_ALWAYS_HELD: Final = (
    *("unexpected_card", "unreadable_card", "surplus_card", "interrupted", "round_inconsistent"),
    *("deal_doubtful", "out_of_step"),
)


class _Stoppage(Fields):
    alarm: Whole | None = None
    code: Reference | None = None
    holds: bool | None = None
    changed: bool = False
    by: Text | None = None
    reason: Text | None = None


def _enter(db: Database, record: ArchiveRecord, event: Body) -> None:
    told = read(_Stoppage, event) if event["type"] in _KINDS else None
    if told is None or (event["type"] == "dealer_intervened" and event.get("do") not in DEALERS_CORRECTIONS):
        return
    holds = told.code in _ALWAYS_HELD if told.holds is None else told.holds
    where = (record.id, record.stream, record.seq, record.round, epoch_ms(event["time"]))
    what = (_KINDS[event["type"]], dealer_of(event), told.alarm, told.code, holds, told.changed, told.by, told.reason)
    db.write(f"INSERT INTO stoppages VALUES (?{', ?' * 13})", (*where, *what, record.kind == "variant"))


PROJECTION: Final = Projection(
    "every_stoppage", _SCHEMA, {"stoppages": "record"}, _enter, tuple(_KINDS), ("variant",), replaces=("stoppages",)
)
