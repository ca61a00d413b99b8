"""The archive as one SQLite file, which one pit holds."""

import fcntl
import re
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Final, NoReturn

from croupier.journal import reader
from croupier.journal.file import HeldFile, sole_writer
from croupier.journal.records import JournalError, explained
from croupier.pit.archive.engines.database import DatabaseEngine, SqlRow, Values
from croupier.pit.archive.records import COLUMNS

APPLICATION_ID: Final = int.from_bytes(b"CRAR")

_IN_USE: Final = "is in use. Stop the other pit, or give this one its own archive."
_DIALECT: Final = {"TOTAL": "INTEGER", "least": "min", "greatest": "max"}


class Sqlite(DatabaseEngine):
    remedy = (
        "Keep it and its -wal file as evidence. To go on, restore a backup, or move them aside and the pit will fill a "
        "new archive from the tables' journals."
    )

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db, self.name = db, name

    def rows(self, query: str, values: Values = ()) -> list[SqlRow]:
        try:
            return self._db.execute(_translated(query), values).fetchall()
        except sqlite3.Error as error:
            self._explain(error)

    def scan(self, query: str, values: Values = ()) -> Iterator[SqlRow]:
        try:
            # The cursor itself is not yielded from, since that would close it after its connection may have gone.
            yield from iter(self._db.execute(_translated(query), values).fetchone, None)
        except sqlite3.Error as error:
            self._explain(error)

    def write(self, statement: str, values: Values = ()) -> None:
        self.rows(statement, values)

    def is_archive(self) -> bool:
        return bool(self.value("PRAGMA application_id") == APPLICATION_ID)

    def stored_format(self) -> int | None:
        if not self.value("SELECT count(*) FROM sqlite_schema"):
            return None
        if not self.is_archive():
            raise JournalError(
                f"{self.name} is not a pit's archive. Check the path, or name a file that does not exist yet."
            )
        return int(self.value("PRAGMA user_version"))

    def mark_as_archive(self, format_: int) -> None:
        self.write(f"PRAGMA application_id = {APPLICATION_ID}")
        self.write(f"PRAGMA user_version = {format_}")

    def create(self, statement: str) -> None:
        self.write(statement)

    def drop_views(self) -> None:
        """A file has none."""

    def drop(self, table: str) -> None:
        self.write(f"DROP TABLE IF EXISTS {table}")

    def lease(self, duty: str, holder: str, now_ms: int, until_ms: int) -> bool:
        """No other pit can have the file open."""
        return True

    def add_views(self) -> None:
        """A file is for the pit alone."""

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_schema WHERE name = ?", (name,)))

    def insert_records(self, records: Sequence[SqlRow]) -> None:
        try:
            self._db.executemany(f"INSERT INTO records ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", records)
        except sqlite3.Error as error:
            self._explain(error)

    def claim(self, tables: Collection[str]) -> None:
        """No other pit can have the file open."""

    def lock(self) -> None:
        if not self._db.in_transaction:
            self.write("BEGIN IMMEDIATE")

    def commit(self) -> None:
        if self._db.in_transaction:
            self.write("COMMIT")

    def check_structure(self) -> None:
        if (found := self.value("PRAGMA integrity_check(1)")) != "ok":
            raise self.damaged(f"its records are whole, but SQLite's own structure is not ({found})")

    @contextmanager
    def copied(self) -> Iterator["Sqlite"]:
        """Copies it to a temporary file, which can be written."""
        with closing(sqlite3.connect("", isolation_level=None)) as connection:
            copy = Sqlite(connection, f"A temporary copy of {self.name}")
            try:
                self._db.backup(connection)
            except sqlite3.Error as error:
                copy._explain(error)
            yield copy

    def _explain(self, error: sqlite3.Error) -> NoReturn:
        """Raises the error as a journal would, except where the pit's remedy differs from a table's."""
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise JournalError(
                f"{self.name} cannot be written or read ({error}): the disk is full or failing. Free some space or "
                "replace the disk, then start the pit again. It will fetch what it missed from the tables."
            ) from None
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR", "SQLITE_CONSTRAINT")):
            raise self.damaged(str(error)) from None
        with explained(Path(self.name)):
            raise error


class HeldSqlite(Sqlite):
    def __init__(self, file: HeldFile) -> None:
        super().__init__(file.db, str(file.path))
        self.file = file


@contextmanager
def writing(path: Path, *, durable: bool) -> Iterator[HeldSqlite]:
    with explained(path), sole_writer(path, _IN_USE) as file:
        db = HeldSqlite(file)
        db.stored_format()  # This refuses a file that is no archive, before anything changes it.
        file.prepare(durable=durable)
        db.write("PRAGMA cache_size = -24576")  # These KiB hold the last page of each table's part of each index.
        # Those pages are written again and again, and a longer log copies each back to the file less often.
        db.write("PRAGMA wal_autocheckpoint = 8000")
        db.write("PRAGMA journal_size_limit = 67108864")  # The log shrinks again after a long export.
        yield db


@contextmanager
def reading(path: Path) -> Iterator[Sqlite]:
    with reader.opened(path) as db:
        yield Sqlite(db, str(path))


@contextmanager
def reading_at_rest(path: Path) -> Iterator[Sqlite]:
    """Refuses a file that a pit holds, and keeps any from starting on it."""
    with reading(path) as db, path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:
            raise JournalError(f"{path} is in use. Stop its pit first.") from None
        yield db


@contextmanager
def scratch(name: str) -> Iterator[Sqlite]:
    """A temporary file, so that it may grow to any size."""
    with closing(sqlite3.connect("", isolation_level=None)) as connection:
        db = Sqlite(connection, name)
        db.lock()
        yield db


@lru_cache(1024)
def _translated(query: str) -> str:
    return re.sub(r"\bTOTAL\b|\b(?:least|greatest)(?=\()", lambda word: _DIALECT[word[0]], query)
