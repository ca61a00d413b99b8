"""Opening an archive, wherever it is kept."""

from contextlib import AbstractContextManager
from pathlib import Path

from croupier.pit.archive import sqlite
from croupier.pit.archive.database import Engine

Place = Path


def reading(place: Place) -> AbstractContextManager[Engine]:
    """Read-only, and as the archive stood at one moment."""
    return sqlite.reading(place)


def writing(place: Place, *, durable: bool) -> AbstractContextManager[Engine]:
    return sqlite.writing(place, durable=durable)
