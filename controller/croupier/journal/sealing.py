"""The files of a seal, in an order that a power cut may stop anywhere.

1. The next file is written whole, under a name of its own.
2. The journal gets its last record, of the kind `sealed`. A start undoes a seal that stopped before this step, and
   finishes one that stopped after it.
3. The journal takes its sealed name, and the next file takes the journal's.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from croupier.journal import wal
from croupier.journal.file import HeldFile
from croupier.journal.records import Header, Record


def request(path: Path) -> Path:
    """While this file exists, the table seals its journal at the first chance."""
    return wal.beside(path, "seal")


def next_file(path: Path) -> Path:
    return wal.beside(path, "next")


def sealed_name(path: Path, header: Header, last: Record) -> str:
    """The name has the start of the last hash, so that another journal or a restored backup gets another name."""
    path = path.resolve()
    return f"{path.stem}.sealed-{header.part:04}-{last.hash[:4].hex()}{path.suffix}"


@contextmanager
def writing_next(path: Path) -> Iterator[sqlite3.Connection]:
    """It is on the disk when this ends, or is gone."""
    file = next_file(path)
    try:
        os.close(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
        with closing(sqlite3.connect(file, isolation_level=None)) as db:
            db.executescript("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = FULL")
            yield db
            db.execute("PRAGMA journal_mode = WAL")  # In any other mode, a start would take it for a restored backup.
        _sync_folder(file)
    except Exception:
        discard_next(path)
        raise


def discard_next(path: Path) -> None:
    with suppress(OSError):
        next_file(path).unlink()


def retire(held: HeldFile, name: str) -> None:
    """The sealed file stands alone, with no log, so that any copy of it is whole."""
    held.close_without_log()
    path = held.path.resolve()
    _sync_folder(path)
    path.rename(path.with_name(name))
    _sync_folder(path)


def promote_next(path: Path) -> None:
    """Does nothing unless a seal has left the journal's name free."""
    if not path.exists() and next_file(path).exists():
        next_file(path).rename(path.resolve())
        request(path).unlink(missing_ok=True)
        _sync_folder(path)


def _sync_folder(file: Path) -> None:
    descriptor = os.open(file.resolve().parent, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
