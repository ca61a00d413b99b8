"""The journal's format: one SQLite table of salted, hash-chained records."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from json.encoder import encode_basestring_ascii
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

APPLICATION_ID: Final = int.from_bytes(b"CRJL")
FORMAT: Final = 2

SCHEMA: Final = (
    """CREATE TABLE records (
        id INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        round INTEGER NOT NULL,
        seq INTEGER,
        command TEXT,
        body BLOB NOT NULL,
        secret TEXT,
        salt BLOB NOT NULL,
        hash BLOB NOT NULL
    )""",
    "CREATE UNIQUE INDEX by_command ON records (command) WHERE command IS NOT NULL",
    "CREATE INDEX books ON records (id) WHERE kind = 'book'",
    "CREATE TABLE tail (record INTEGER NOT NULL, published_seq INTEGER NOT NULL, seal BLOB NOT NULL)",
    "INSERT INTO tail VALUES (0, 0, x'')",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
COLUMNS: Final = "id, kind, round, seq, command, body, secret, salt, hash"

Kind = Literal["header", "checkpoint", "book", "input", "faulted", "event", "answered", "sealed"]


class JournalError(Exception):
    """The message names the file, the cause and the remedy."""


class SealedEnd(BaseModel):
    """Where a sealed file ended."""

    model_config = ConfigDict(frozen=True)

    file: str = Field(pattern="^[^/]+$")
    part: int  # The journal's files are counted from 1.
    record: int
    hash: str = Field(pattern="^([0-9a-f]{64})?$")
    seq: int
    round: int  # This is the number of the coming round.


_NOTHING: Final = SealedEnd(file="-", part=0, record=0, hash="", seq=0, round=0)


class Header(BaseModel):
    """The body of a file's first record."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    journal: str
    table: str
    game: str
    simulated: bool
    follows: SealedEnd | None = None
    # The sealed files before that one are listed oldest first, so that any is found at once.
    earlier: tuple[SealedEnd, ...] = ()
    phrases: str | None = None  # The other records' bodies are packed with these.

    @property
    def start(self) -> SealedEnd:
        return self.follows or _NOTHING

    @property
    def links(self) -> tuple[SealedEnd, ...]:
        return (*self.earlier, self.follows) if self.follows else ()

    @property
    def part(self) -> int:
        return self.start.part + 1


class Record(NamedTuple):
    id: int
    kind: Kind
    round: int
    seq: int | None  # Only an event has one.
    command: str | None  # An input that is a command has its sender and id here.
    body: str  # JSON; for an event, exactly what is published
    secret: str | None  # An event has the face-down card that it concerns here.
    salt: bytes  # It is never published, so a published hash cannot be searched for a face-down card.
    hash: bytes = b""

    def digest(self, previous: bytes) -> bytes:
        """The fields are as `json.dumps` would list them, which takes several times as long."""
        id_, kind, round_, seq, command, body, secret, salt, _ = self
        seq_text = "null" if seq is None else f"{seq:d}"
        fields = f"[{id_:d}, {_quoted(kind)}, {round_:d}, {seq_text}, {_quoted(command)}, {_quoted(secret)}]\n"
        return hashlib.sha256(previous + salt + (fields + body).encode()).digest()

    def follows(self, previous: bytes) -> bool:
        """It also gives False where an edit has changed a column's type."""
        try:
            return self.hash == self.digest(previous)
        except (TypeError, AttributeError, ValueError):
            return False


def _quoted(text: str | None) -> str:
    return "null" if text is None else encode_basestring_ascii(text)


def tail_hash(record: int, last_hash: bytes, published_seq: int) -> bytes:
    """The tail row's own hash. It shows when the last records have been cut off."""
    return hashlib.sha256(f"{record} {published_seq} ".encode() + last_hash).digest()


def tail_fault(tail: list[Any], last_id: int, last_hash: object) -> str | None:
    """Why a chain does not end where its tail says. Each row of `tail` has a record, a published `seq` and a hash."""
    match tail:
        case [(int(record), int(published), stored)] if isinstance(last_hash, bytes):
            if record > last_id:
                return f"record {last_id + 1} and any after it have been removed"
            if record == last_id and stored == tail_hash(record, last_hash, published):
                return None
    return f"record {last_id}, its last, does not match its tail hash"


def checked_tail(db: sqlite3.Connection, path: Path, last_id: int, last_hash: object) -> int:
    """Checks that the journal ends where its tail says, and gives the last `seq` known to have been published."""
    tail = db.execute("SELECT record, published_seq, seal FROM tail").fetchall()
    if fault := tail_fault(tail, last_id, last_hash):
        raise damaged(path, fault)
    return int(tail[0][1])


def stored_format(db: sqlite3.Connection, path: Path, newest: int) -> int:
    version = int(db.execute("PRAGMA user_version").fetchone()[0])
    if version > newest:
        raise JournalError(f"{path} has format {version}, and this release reads up to {newest}. Upgrade Croupier.")
    return version


def read_header(db: sqlite3.Connection, path: Path) -> Header:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise JournalError(f"{path} is not a table's journal. Check the path.")
    version = stored_format(db, path, FORMAT)
    # A record that has been renumbered to below 1 is not the first, and `verify` names it.
    row = db.execute(f"SELECT {COLUMNS} FROM records WHERE id > 0 ORDER BY id LIMIT 1").fetchone()
    try:
        header = Header.model_validate_json(row[5] if row else "")
        if Record(*row).follows(bytes.fromhex(header.start.hash)) and header.format == version:
            return header
    except ValidationError:
        pass
    raise damaged(path, "its first record, the header, is missing or has been changed")


def damaged(path: Path, cause: str) -> JournalError:
    return JournalError(
        f"{path} is damaged: {cause}. Keep it and its -wal file as evidence. To play on, restore a backup, or move "
        "them aside and the table will start a new journal."
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns SQLite's and the system's errors into ones that name the remedy."""
    try:
        yield
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise JournalError(
                f"{path} cannot be written or read ({error}): the disk is full or failing. Nothing committed is lost. "
                "Free some space or replace the disk, then start the table again."
            ) from None
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise JournalError(f"{path} is locked by another program. Close that program and try again.") from None
        if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")):
            raise JournalError(f"{path} cannot be opened ({error}). Check the path and its permissions.") from None
        # Python's own errors of decoding quote the record, which may hold a face-down card.
        raise damaged(path, str(error) if name else "a record cannot be decoded") from None
    except OSError as error:
        raise JournalError(
            f"{path} cannot be opened: {error.strerror}. Make its folder, and let this user write there."
        ) from None
