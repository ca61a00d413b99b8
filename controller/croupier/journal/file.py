"""How a journal or a pit's archive is held by its one writer."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from croupier.journal.records import JournalError


@contextmanager
def sole_writer(path: Path, in_use: str) -> Iterator[sqlite3.Connection]:
    """Opens or makes the file, and keeps other writers out. `in_use` ends the message if there is one already."""
    lock = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise JournalError(f"{path} {in_use}") from None
        with closing(sqlite3.connect(path, isolation_level=None, timeout=5, check_same_thread=False)) as db:
            yield db
    finally:
        os.close(lock)  # last, since closing any descriptor of a file drops SQLite's locks on it


def is_new(db: sqlite3.Connection) -> bool:
    return not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


def prepare(db: sqlite3.Connection, path: Path, *, durable: bool) -> None:
    """This changes the file, so first make sure that it is the right one."""
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        if file.exists() and file.stat().st_mode & 0o077:  # as after a restore from a backup
            file.chmod(0o600)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
