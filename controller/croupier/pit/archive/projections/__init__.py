"""Tables that make look-ups and reports quick. To add one, write its file and name it in `LATER`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from croupier.pit.archive.engines.database import Database, DatabaseEngine
from croupier.pit.archive.projections import (
    administration,
    alarms,
    entries,
    entries_again,
    hours,
    players,
    rounds,
    sign_ons,
    statuses,
    stoppages,
    streams,
    tips_and_jackpots,
    trays,
)
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

# Every archive has these from its first record.
FIRST: Final = (streams.PROJECTION, statuses.PROJECTION, alarms.PROJECTION, rounds.PROJECTION, hours.PROJECTION)
# A stored archive may lack these, so it notes the last record entered in each, and the rest are filled in at a start.
LATER: Final = (
    entries.PROJECTION,
    sign_ons.PROJECTION,
    trays.PROJECTION,
    players.PROJECTION,
    administration.PROJECTION,
    stoppages.PROJECTION,
    entries_again.PROJECTION,
    tips_and_jackpots.PROJECTION,
)

# Stored archives have this table under the name `ledgers`, so it keeps that name.
PROGRESS: Final = "CREATE TABLE ledgers (name TEXT PRIMARY KEY, record INTEGER NOT NULL) WITHOUT ROWID"

# What entering a record can raise once it has been tampered with.
MISSHAPEN: Final = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


class Takers:
    """Which of some projections take which records."""

    def __init__(self, among: Iterable[Projection]) -> None:
        self._of: defaultdict[tuple[str, str], list[Projection]] = defaultdict(list)
        for projection in among:
            for key in [*(("event", each) for each in projection.events), *((each, "") for each in projection.records)]:
                self._of[key].append(projection)

    def of(self, record: ArchiveRecord, body: Body) -> list[Projection]:
        return self._of.get((record.kind, body["type"] if record.kind == "event" else ""), [])

    def enter(self, db: Database, record: ArchiveRecord, body: Body) -> None:
        for projection in self.of(record, body):
            projection.enter(db, record, body)


def progress(db: DatabaseEngine) -> dict[str, int]:
    """Gives the last record entered in each of the later projections that the archive has."""
    return dict(db.rows("SELECT name, record FROM ledgers")) if db.has_table("ledgers") else {}
