"""What the archive needs of an engine. Its queries are written once, in SQL that SQLite and PostgreSQL both take:

- Values are given as `?` or `:name`, never formatted in. They are text, None, or integers that fit 64 bits.
- Columns are INTEGER (64 bits, and 0 or 1 for a truth), TEXT or BLOB. One that adds up amounts is TOTAL, which cannot
  overflow. Text may hold any character, and sorts by code point. In a key or an index it is short.
- Add up amounts with `total()` below. Count with `count(*) FILTER (WHERE …)`. `least` and `greatest` take no NULL.
- A condition is a comparison, and never a bare number. Test a value that may be None as `x = coalesce(?, x)`.
- A subquery in FROM has a name. Whatever is selected beside GROUP BY is grouped or added up. Nothing sorts on NULL.
- An upsert names its key and its table: `ON CONFLICT (k) DO UPDATE SET n = things.n + excluded.n`.
- No `iif`, `REPLACE`, `IS ?`, rowid, dates or JSON: use CASE, and read a body in Python.
- `WITHOUT ROWID`, `INDEXED BY` and `NOT INDEXED` are hints for SQLite, which PostgreSQL is not shown.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, ClassVar

from croupier.journal.records import JournalError

SqlRow = tuple[Any, ...]
Values = Sequence[object] | Mapping[str, object]


class DamageError(JournalError):
    def __init__(self, name: str, cause: str, remedy: str) -> None:
        super().__init__(f"{name} is damaged: {cause}. {remedy}")
        self.cause = cause


class UnavailableError(JournalError):
    """The server is away or has refused. What was not committed is lost, and a commit under way may or may not be."""


class RefusedError(UnavailableError):
    """The server is there, and will not let this account do what it must."""


class Database(ABC):
    """What projections and look-ups need of an engine. Whatever fails raises a JournalError."""

    name: str  # Messages call it this.
    remedy: ClassVar[str]  # This is what to do if it is damaged.

    @abstractmethod
    def rows(self, query: str, values: Values = ()) -> list[SqlRow]: ...

    @abstractmethod
    def scan(self, query: str, values: Values = ()) -> Iterator[SqlRow]:
        """Gives the rows a few at a time, for a query with more than memory should hold."""

    @abstractmethod
    def write(self, statement: str, values: Values = ()) -> None:
        """It may wait, in order with others, for the next read or the commit."""

    def looked_up(self, query: str, values: Values = ()) -> list[SqlRow]:
        """The rows of a join that must go by index from each row of its first table, however large the second is."""
        return self.rows(query, values)

    def row(self, query: str, values: Values = ()) -> SqlRow | None:
        return next(iter(self.rows(query, values)), None)

    def value(self, query: str, values: Values = ()) -> Any:
        """Gives the first column of the first row, or None if there is no row."""
        row = self.row(query, values)
        return row[0] if row else None

    def damaged(self, cause: str) -> DamageError:
        return DamageError(self.name, cause, self.remedy)


class DatabaseEngine(Database):
    """What the chain and its audit need besides."""

    @abstractmethod
    def stored_format(self) -> int | None:
        """Gives None if there is nothing in it yet. Refuses what is not an archive."""

    @abstractmethod
    def mark_as_archive(self, format_: int) -> None:
        """The database must be empty."""

    @abstractmethod
    def create(self, statement: str) -> None: ...

    @abstractmethod
    def drop_views(self) -> None:
        """Makes way for an earlier release's views, which cannot replace ones that have more columns."""

    @abstractmethod
    def drop(self, table: str) -> None:
        """Any view that reads it goes too, until `add_views`."""

    @abstractmethod
    def lease(self, duty: str, holder: str, now_ms: int, until_ms: int) -> bool:
        """Takes or renews a duty that only one pit should do. False while another holds it. Use it after a commit."""

    @abstractmethod
    def add_views(self) -> None:
        """Makes the views for outside tools, once every projection is there."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def insert_records(self, records: Sequence[SqlRow]) -> None: ...

    @abstractmethod
    def claim(self, tables: Collection[str]) -> None:
        """Keeps other pits from writing about these tables, until the commit. It comes before `lock`."""

    @abstractmethod
    def lock(self) -> None:
        """Keeps other pits from writing at all, until the commit."""

    @abstractmethod
    def commit(self) -> None: ...

    @abstractmethod
    def check_structure(self) -> None:
        """Checks whatever the engine can check below the rows."""


def total(amounts: str) -> str:
    """Exact up to 2**53, and 0 for no rows. Unlike `sum`, one table's absurd amounts cannot make it fail."""
    return f"CAST(coalesce(total({amounts}), 0) AS TOTAL)"
