"""Asking one question about many tables at once, since each query to a server costs a round trip."""

from collections.abc import Sequence
from typing import Final

from croupier.pit.archive.engines.database import Database, SqlRow

ENDLESS: Final = 2**53  # This is past every `seq`, round, entry and time.

_AT_ONCE: Final = 250


def for_each(db: Database, columns: str, given: Sequence[Sequence[object]], query: str) -> list[SqlRow]:
    """The query reads these rows as the table `given`. Put it first in a CROSS JOIN, so that SQLite starts there."""
    rows = []
    for start in range(0, len(given), _AT_ONCE):
        some = given[start : start + _AT_ONCE]
        places = ", ".join([f"({', '.join('?' * len(some[0]))})"] * len(some))
        values = [value for each in some for value in each]
        rows += db.looked_up(f"WITH given ({columns}) AS (VALUES {places}) {query}", values)
    return rows
