"""Lets the release before a failed upgrade open the archive again. A deployment runs this as a program.

A release refuses an archive that has a projection which it does not know, and a new pit adds its own as it starts.
Projections follow from the records, so taking the new ones away loses nothing. The old release then fills in again any
of its own that the new one had replaced. It also makes its own views again, which it could not do over newer ones.

    going_back CONFIG         Prints a snapshot of the archive, before the new release starts.
    going_back CONFIG JSON    Takes away the projections that have been added since that snapshot.
"""

import sys
import time
from pathlib import Path
from typing import Final

from pydantic import BaseModel

from croupier.config.archive import ArchivePlace, Server
from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.journal.records import JournalError
from croupier.pit.archive import engines, projections
from croupier.pit.archive.engines.database import DatabaseEngine
from croupier.pit.archive.engines.views import VERSION_OF_VIEWS

_LEAVING_S: Final = 5.0  # A pit that has failed, or that refuses the archive, disconnects within this time.
_LOOK_S: Final = 0.1
_PITS: Final = """SELECT pid FROM pg_stat_activity
                  WHERE datname = current_database() AND application_name = 'croupier pit'"""


class Snapshot(BaseModel):
    projections: set[str]
    views: str | None = None  # This is the version of the reporting views, which only a server has.
    pits: set[int] = set()  # These are the server's processes that serve a pit.


def snapshot(place: ArchivePlace) -> Snapshot:
    if isinstance(place, Path):
        with engines.reading(place) as db:
            return Snapshot(projections=set(projections.progress(db)))
    with engines.writing(place, beside_others=False) as db:
        db.lock()  # Another pit may be adding its projections just now.
        return Snapshot(projections=set(projections.progress(db)), views=db.value(VERSION_OF_VIEWS), pits=_pits(db))


def go_back(place: ArchivePlace, before: Snapshot) -> None:
    """Raises JournalError, and then nothing has changed."""
    with engines.writing(place, beside_others=False) as db:
        added = projections.progress(db).keys() - before.projections
        if isinstance(place, Server) and (added or db.value(VERSION_OF_VIEWS) != before.views):
            _refuse_if_a_new_pit_runs(db, before)
            db.lock()
            db.drop_views()
        db.lock()
        for name in added:
            db.write("DELETE FROM ledgers WHERE name = ?", (name,))
        for projection in (each for each in projections.LATER if each.name in added):
            for table in projection.keys:
                db.drop(table)
        db.commit()


def _refuse_if_a_new_pit_runs(db: DatabaseEngine, before: Snapshot) -> None:
    """A pit that has connected since the snapshot, and has stayed, accepts the new projections and is using them."""
    until_s = time.monotonic() + _LEAVING_S
    while _pits(db) - before.pits:
        if time.monotonic() > until_s:
            raise JournalError(f"Another pit runs the new release on {db.name}, so the archive stays as it is.")
        time.sleep(_LOOK_S)


def _pits(db: DatabaseEngine) -> set[int]:
    return {pid for (pid,) in db.rows(_PITS)}


if __name__ == "__main__":
    try:
        archive = load(Path(sys.argv[1]), PitConfig).pit.place()
        if sys.argv[2:]:
            go_back(archive, Snapshot.model_validate_json(sys.argv[2]))
        else:
            print(snapshot(archive).model_dump_json())
    except (ConfigError, JournalError) as refusal:
        sys.exit(str(refusal))
