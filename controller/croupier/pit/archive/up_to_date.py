"""Reading an archive with every projection filled in, whichever release last wrote to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from croupier.config.archive import ArchivePlace
from croupier.journal.records import JournalError
from croupier.pit.archive import engines, schema
from croupier.pit.archive.engines.database import DatabaseEngine
from croupier.pit.archive.engines.sqlite import Sqlite
from croupier.pit.archive.reads import trays


@contextmanager
def reading_whole(place: ArchivePlace, now_ms: int) -> Iterator[DatabaseEngine]:
    """An older pit's file is left as it is, and a copy is filled in."""
    with engines.reading(place) as db:
        schema.check_header(db)
        if trays.is_up_to_date(db):
            yield db
        elif isinstance(db, Sqlite):
            with db.copied() as copy:
                schema.bring_up_to_date(copy, now_ms)
                yield copy
        else:
            raise JournalError(f"{db.name} is not ready for reports. Start a pit on it, and let it read it through.")
