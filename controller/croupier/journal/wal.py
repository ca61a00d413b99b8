"""Whether a write-ahead log belongs to the journal or archive beside it. SQLite goes by its name alone."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from croupier.journal.records import JournalError, tail_hash


def beside(path: Path, kind: str = "wal") -> Path:
    """SQLite follows links before it names its side files."""
    return Path(f"{path.resolve()}-{kind}")


def refuse_orphan(path: Path) -> None:
    """SQLite would delete the log of a file that is missing or empty, so such a file is refused."""
    if _has_log(path):
        raise JournalError(
            f"{path} is missing or empty, but {beside(path)} holds its last records. Nothing was changed. Put the file "
            f"back. Or move the -wal file aside and keep it; then give a rescued copy ({path.stem}.rescued-*) this "
            "name if there is one, restore a backup, or start with a new file."
        )


def refuse_foreign(path: Path) -> None:
    if not _has_log(path):
        return
    with _read_only(path) as db:
        try:
            belongs = not _schema(db)[1] or (continues(db, path) and _has_no_hole(db, path))
        except sqlite3.DatabaseError as error:
            if not getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                return  # It is some other database, or none that can be read. Opening it will say so.
            belongs = False
    if not belongs:
        raise JournalError(
            f"{beside(path)} does not belong to {path}, or one of the two is damaged. Nothing was changed. Put back "
            "the file that it was written for. Or, if this one is a backup or a rescued copy that you mean to use, "
            "move the -wal file aside and keep it."
        )


def continues(db: sqlite3.Connection, path: Path) -> bool:
    """Whether `db`, which reads through the log, goes on from where the file alone ends."""
    alone = _alone(path)
    if alone is None:
        return True
    (version, names), tail = alone
    logged_version, logged_names = _schema(db)
    if names == logged_names and version != logged_version:  # SQLite gives a backup a version of its own
        return False
    row = db.execute("SELECT hash FROM records, tail WHERE id = ? AND id <= record", (tail["record"],)).fetchone()
    return bool(row) and tail["seal"] == tail_hash(tail["record"], row[0], tail.get("published_seq", 0))


@contextmanager
def kept_apart(path: Path) -> Iterator[None]:
    """The last connection to close folds the log into the file and deletes it, unless it only reads."""
    with _read_only(path) as db:
        with suppress(sqlite3.Error):
            _schema(db)
        yield


def _has_no_hole(db: sqlite3.Connection, path: Path) -> bool:
    """An older copy lacks the records between its own end and the log's beginning."""
    alone = _alone(path)
    start = alone[1]["record"] if alone else db.execute("SELECT coalesce(min(id), 1) FROM records").fetchone()[0]
    query = "SELECT count(*), (SELECT record FROM tail) FROM records WHERE id >= ?"
    count, end = db.execute(query, (start,)).fetchone()
    return bool(count == end - start + 1)


def _alone(path: Path) -> tuple[tuple[int, list[str]], dict[str, Any]] | None:
    """The schema and tail of the file without its log. A young file has none, nor may one caught in a checkpoint."""
    with suppress(sqlite3.DatabaseError), _read_only(path, "&immutable=1") as db:
        db.row_factory = sqlite3.Row
        if tail := db.execute("SELECT * FROM tail").fetchone():
            return _schema(db), dict(tail)
    return None


def _schema(db: sqlite3.Connection) -> tuple[int, list[str]]:
    names = [row[0] for row in db.execute("SELECT name FROM sqlite_master ORDER BY name")]
    return db.execute("PRAGMA schema_version").fetchone()[0], names


def _has_log(path: Path) -> bool:
    """A reader leaves an empty one behind."""
    return beside(path).exists() and beside(path).stat().st_size > 0


def _read_only(path: Path, options: str = "") -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro{options}", uri=True))
