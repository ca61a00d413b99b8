"""Opening an archive, wherever it is kept."""

from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path

from croupier.config.archive import ArchivePlace, Server
from croupier.journal.records import JournalError
from croupier.pit.archive.engines import sqlite
from croupier.pit.archive.engines.database import DatabaseEngine


def reading(place: ArchivePlace) -> AbstractContextManager[DatabaseEngine]:
    """Read-only, and as the archive stood at one moment."""
    if isinstance(place, Path):
        return sqlite.reading(place)
    require_psycopg(place)
    from croupier.pit.archive.engines import postgres

    return postgres.reading(place)


def writing(
    place: ArchivePlace, *, durable: bool = True, beside_others: bool = True
) -> AbstractContextManager[DatabaseEngine]:
    """A server's own settings say how durable it is."""
    if isinstance(place, Path):
        return sqlite.writing(place, durable=durable)
    require_psycopg(place)
    from croupier.pit.archive.engines import postgres

    return postgres.writing(place, beside_others=beside_others)


def require_psycopg(server: Server) -> None:
    if not find_spec("psycopg"):
        raise JournalError(
            f"{server} needs psycopg, which is not installed. Run systemd/install.sh again, now that pit.toml names a "
            'database. Or, in a checkout: pip install ".[postgres]"'
        )
