"""The same as `entries`, for the events that a table gave under a `seq` that was taken.

After a restore those are real play, which reports must count. They have a table of their own, because otherwise they
are only evidence of tampering, and only a reader can tell which they are.
"""

from typing import Final

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections import entries
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import Record


def _enter(db: Database, record: Record, event: Body) -> None:
    if event["type"] in entries.PROJECTION.events:
        entries.enter_in("entries_again", db, record, event)


PROJECTION: Final = Projection(
    "entries_again", entries.schema_of("entries_again"), {"entries_again": "record"}, _enter, records=("variant",)
)
