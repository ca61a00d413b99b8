"""The same as `entries`, for the events that a table gave under a `seq` that was taken.

After a restore those are real play, which reports must count. They have a table of their own, because otherwise they
are only evidence of tampering, and only a reader can tell which they are.
"""

from typing import Final

from croupier.messages.events import ROUND_ENDS
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections import entries
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.projections.trays import follows_a_restore
from croupier.pit.archive.records import ArchiveRecord

RESTORED_STREAMS: Final = "(SELECT stream FROM table_starts WHERE is_variant = 1)"


def of_adjusted_end(column: str, made: str, up_to_record: str = "records.id") -> str:
    """SQL for a column of the settlement or void that the adjustment `made` is about. It is null with no restore.

    A restored journal may have ended two rounds of that number, and meant the last to end before the adjustment.
    """
    at_ms = "coalesce(kept.at_ms, again.at_ms)"
    return f"""CASE WHEN {made}.stream IN {RESTORED_STREAMS} THEN (
        SELECT coalesce(kept.{column}, again.{column}) FROM records
            LEFT JOIN entries AS kept ON kept.record = records.id
            LEFT JOIN entries_again AS again ON again.record = records.id AND {follows_a_restore("again")}
        WHERE records.stream = {made}.stream AND records.round = {made}.round AND records.id <= {up_to_record}
          AND coalesce(kept.what, again.what) IN {ROUND_ENDS} AND {at_ms} <= {made}.at_ms
        ORDER BY {at_ms} DESC LIMIT 1) END"""


def _enter(db: Database, record: ArchiveRecord, event: Body) -> None:
    if event["type"] in entries.PROJECTION.events:
        entries.enter_in("entries_again", db, record, event)


PROJECTION: Final = Projection(
    "entries_again", entries.schema_of("entries_again"), {"entries_again": "record"}, _enter, records=("variant",)
)
