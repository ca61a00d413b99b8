"""Saving the records of a journal or an archive that was taken from under its writer."""

import glob
import os
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from croupier.journal.records import JournalError


def save(db: sqlite3.Connection, path: Path, *, overwritten: bool) -> str:
    """Copies all that the open connection has committed. Says what came of it, and what to do."""
    found = f"{path} or its -wal file was moved, deleted or replaced while in use."
    with suppress(sqlite3.Error):
        db.rollback()
        if not overwritten:
            db.execute("PRAGMA wal_checkpoint(FULL)")  # This makes the file itself whole too, wherever it has gone.
    try:
        copy = _new_file(path)
        with closing(sqlite3.connect(copy)) as saved:
            db.backup(saved)
            query = "SELECT count(*), (SELECT record FROM tail) - min(id) + 1 FROM records"
            count, due = saved.execute(query).fetchone()
            if count != due or saved.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError(f"{copy} has only a part")
    except (OSError, sqlite3.Error) as error:
        return (
            f"{found} Its records could not all be saved ({error}). Keep every file. If it was moved, put it back; "
            "otherwise restore a backup. Then start again."
        )
    return (
        f"{found} All {count} records are saved in {copy}. Move aside whatever is left of {path.name}, {path.name}-wal "
        f"and {path.name}-shm, rename the saved file to {path.name}, and start again."
    )


def refuse_unclaimed(path: Path) -> None:
    """A service is restarted at once, and must not begin a new file as if nothing had happened."""
    if copies := sorted(path.parent.glob(f"{glob.escape(path.stem)}.rescued-*.sqlite3")):
        raise JournalError(
            f"{path} is missing or empty, and its records were saved in {copies[-1]}. Rename that file to {path.name} "
            "to go on, or move it to another folder to start with a new file."
        )


def _new_file(path: Path) -> Path:
    """Only its owner can read it, and it never replaces a file."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    when = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    descriptor, name = tempfile.mkstemp(".sqlite3", f"{path.stem}.rescued-{when}-", path.parent)
    os.close(descriptor)
    return Path(name)
