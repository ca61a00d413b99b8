"""Noticing that a journal has been put back from a backup, and so may lack what was played last."""

import sqlite3
from pathlib import Path

from croupier.journal import wal


def mark(path: Path) -> Path:
    """This file exists from when a restore is noticed until a start has recorded it."""
    return wal.beside(path, "restored")


def notice(db: sqlite3.Connection, path: Path) -> None:
    """A journal that has been in use is in WAL mode, and the copy that `croupier-backup` makes is not."""
    if db.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
        mark(path).touch(0o600)
