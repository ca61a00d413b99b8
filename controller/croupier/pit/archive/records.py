"""The archive's format: one chain of records in order of arrival, and ledgers that follow from them."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final, Literal, NamedTuple

from croupier.journal.records import JournalError, explained, seal, stored_format, tail_fault

APPLICATION_ID: Final = int.from_bytes(b"CRAR")
FORMAT: Final = 1
HEADER: Final = f'{{"archive":"croupier","format":{FORMAT}}}'

SCHEMA: Final = (
    """CREATE TABLE records (
        id INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        stream INTEGER,
        seq INTEGER,
        round INTEGER,
        at_ms INTEGER NOT NULL,
        body TEXT NOT NULL,
        hash BLOB NOT NULL
    )""",
    "CREATE INDEX by_seq ON records (stream, seq) WHERE seq IS NOT NULL",
    "CREATE INDEX by_round ON records (stream, round) WHERE round IS NOT NULL",
    "CREATE TABLE tail (record INTEGER NOT NULL, seal BLOB NOT NULL)",
    "INSERT INTO tail VALUES (0, x'')",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
COLUMNS: Final = "id, kind, stream, seq, round, at_ms, body, hash"

Kind = Literal[
    "header",
    "journal",  # a table was found keeping this journal
    "event",  # as first published
    "variant",  # another event under a `seq` that was taken
    "skipped",  # what a table holds under this `seq` could not be read
    "status",  # a table came, went, or was taken off the floor
    "alarm",  # one of the pit's own
    "acknowledged",
]


class Record(NamedTuple):
    id: int
    kind: Kind
    stream: int | None  # one journal of one table, by the id of the record that first named it
    seq: int | None
    round: int | None
    at_ms: int  # when the pit had it, by the pit's clock
    body: str  # JSON
    hash: bytes = b""

    def digest(self, previous: bytes) -> bytes:
        fields = f"{self.id} {self.kind} {self.stream!r} {self.seq!r} {self.round!r} {self.at_ms!r}\n"
        return hashlib.sha256(previous + (fields + self.body).encode()).digest()

    def follows(self, previous: bytes) -> bool:
        """False also where an edit has changed a column's type."""
        return isinstance(self.body, str) and isinstance(previous, bytes) and self.hash == self.digest(previous)


def is_archive(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)


def check_header(db: sqlite3.Connection, path: Path) -> None:
    if not is_archive(db):
        raise JournalError(f"{path} is not a pit's archive. Check the path, or name a file that does not exist yet.")
    version = stored_format(db, path, FORMAT)
    row = db.execute(f"SELECT {COLUMNS} FROM records WHERE id = 1").fetchone()
    if version != FORMAT or not row or not Record(*row).follows(b"") or Record(*row).body != HEADER:
        raise damaged(path, "record 1, its header, is missing or has been changed")


def end_seal(record: int, last_hash: bytes) -> bytes:
    """A journal's seal, for a chain that publishes nothing."""
    return seal(record, last_hash, 0)


def check_tail(db: sqlite3.Connection, path: Path, last_id: int, last_hash: object) -> None:
    if fault := tail_fault(db.execute("SELECT record, 0, seal FROM tail").fetchall(), last_id, last_hash):
        raise damaged(path, fault)


def damaged(path: Path, cause: str) -> JournalError:
    return JournalError(
        f"{path} is damaged: {cause}. Keep it and its -wal file as evidence. To go on, restore a backup, or move them "
        "aside and the pit will fill a new archive from the tables' journals."
    )


@contextmanager
def archive_errors(path: Path) -> Iterator[None]:
    """As for a journal, but for the two failures whose remedy is the pit's and not a table's."""
    with explained(path):
        try:
            yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise JournalError(
                    f"{path} cannot be written or read ({error}): the disk is full or failing. Free some space or "
                    "replace the disk, then start the pit again. It will fetch what it missed from the tables."
                ) from None
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                raise damaged(path, str(error)) from None
            raise
