"""How a journal or a pit's archive is held by its one writer."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from croupier.journal import rescue, wal
from croupier.journal.records import JournalError


class HeldFile:
    """An open file follows its inode, so SQLite writes on, unaware, to one that has lost its name."""

    def __init__(self, path: Path, db: sqlite3.Connection, descriptor: int) -> None:
        self.path, self.db = path, db
        self._seen = os.fstat(descriptor)
        self._names: dict[Path, os.stat_result] = {}
        self.overwritten = self._displaced = False

    def is_new(self) -> bool:
        return not self.db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]

    def prepare(self, *, durable: bool) -> None:
        """This changes the file, so first make sure that it is the right one."""
        log = wal.beside(self.path)
        for file in (self.path, log, wal.beside(self.path, "shm")):
            # A file that was restored from a backup may be open to others.
            if file.exists() and file.stat().st_mode & 0o077:
                file.chmod(0o600)
        self.db.execute("PRAGMA journal_mode = WAL")
        self.db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
        self.db.execute("PRAGMA schema_version")  # A first read makes the WAL.
        self._names = {log: log.stat(), self.path: self._seen}

    @property
    def size(self) -> int:
        """The size is in bytes, and includes what is still in its log."""
        return int(
            self.db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]
        )

    def keep_readers_out(self) -> None:
        """The lock lasts until closing, even if this fails. It fails at once if another program has the file open."""
        self.db.executescript("PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN IMMEDIATE; COMMIT")

    def close_without_log(self) -> None:
        """It is then free to take another name."""
        self._names = {}
        self.db.execute("PRAGMA journal_mode = DELETE")
        self.db.close()

    def in_place(self) -> bool:
        """Gives False, and for good, once the file or its WAL has been moved, deleted or replaced."""
        if self._names and not self._displaced:
            try:
                found = {name: name.stat() for name in self._names}
            except OSError:
                self._displaced = True
            else:
                renamed = not all(map(os.path.samestat, found.values(), self._names.values()))
                self._displaced = renamed or self._was_overwritten(found[self.path])
        return not self._displaced

    def _was_overwritten(self, now: os.stat_result) -> bool:
        """A copy made onto the file keeps its inode. SQLite itself writes there seldom, and never shortens it."""
        before, self._seen = self._seen, now
        if (now.st_mtime_ns, now.st_size) != (before.st_mtime_ns, before.st_size):
            self.overwritten = now.st_size < before.st_size or not wal.continues(self.db, self.path)
        return self.overwritten


def has_writer(path: Path) -> bool:
    with path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


@contextmanager
def sole_writer(path: Path, in_use: str) -> Iterator[HeldFile]:
    """Opens or makes the file, and keeps other writers out. `in_use` ends the message if there is one already.

    If the file is no longer in place at the end, its records are saved, and a JournalError says where.
    """
    if not path.exists() or not path.stat().st_size:
        wal.refuse_orphan(path)
        rescue.refuse_unclaimed(path)
    with ExitStack() as stack:
        lock = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        # It is closed last, since closing any descriptor of a file drops SQLite's locks on it.
        stack.callback(os.close, lock)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise JournalError(f"{path} {in_use}") from None
        wal.refuse_foreign(path)
        outlasting = stack.enter_context(ExitStack())
        db = sqlite3.connect(path, isolation_level=None, timeout=5, check_same_thread=False)
        held = HeldFile(path, stack.enter_context(closing(db)), lock)
        try:
            yield held
        finally:
            if not held.in_place():
                if held.overwritten:
                    outlasting.enter_context(wal.kept_apart(path))
                raise JournalError(rescue.save(db, path, overwritten=held.overwritten))
