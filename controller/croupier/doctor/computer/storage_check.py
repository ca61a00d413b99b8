"""Checks the journal, its disk and the clock. The journal is only ever read."""

import ctypes
import fcntl
import json
import os
import shutil
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Final

from croupier.config.table import TableSection
from croupier.doctor.computer.host import Host, User, may, name_of
from croupier.doctor.findings import Finding
from croupier.journal.chain import Chain
from croupier.journal.records import JournalError, damaged, explained

_MIB: Final = 1024 * 1024
_FULL_MIB: Final = 50
_LOW_MIB: Final = 1024
_SLOW_SYNC_MS: Final = 50
_VOLATILE: Final = ("tmpfs", "ramfs")
_REMOTE: Final = ("nfs", "nfs4", "cifs", "smb3", "fuse.sshfs")
_BEFORE_THIS_PROGRAM: Final = datetime(2025, 1, 1, tzinfo=UTC)
_TIME_ERROR: Final = 5  # adjtimex(2) returns this while nothing keeps the clock right.
_SET_THE_CLOCK: Final = "Turn on time synchronisation: sudo timedatectl set-ntp true"


def in_use(journal: Path) -> str | None:
    """Says why the ports must be left alone, if the table may be running.

    The lock is held for an instant only, so a table can still start.
    """
    try:
        lock = os.open(journal, os.O_RDONLY | os.O_NONBLOCK)
    except PermissionError:
        return f"{journal} is closed to this user, so the table may be running. Run the doctor with sudo."
    except OSError:
        return None
    try:
        fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return "The table is running, so its ports are left alone. Between rounds: sudo systemctl stop croupier-table"
    finally:
        os.close(lock)
    return None


def check_storage(table: TableSection, user: User | None, host: Host) -> Iterator[Finding]:
    last_event = None
    try:
        with explained(table.journal):
            yield from _disk(table.journal.parent, user, host)
            finding, last_event = _journal(table, user)
        yield finding
    except JournalError as error:
        yield Finding("FAIL", "journal", str(error))
    yield check_clock(datetime.now(UTC), last_event, synchronised=_is_synchronised())


def check_clock(now: datetime, last_event: datetime | None, *, synchronised: bool) -> Finding:
    text = f"It is {now:%Y-%m-%d %H:%M:%S} UTC"
    if last_event and now < last_event - timedelta(seconds=5):
        text += f", which is before the journal's last event at {last_event:%Y-%m-%d %H:%M:%S}."
        return Finding("FAIL", "clock", f"{text} {_SET_THE_CLOCK}")
    if now < _BEFORE_THIS_PROGRAM:
        return Finding("FAIL", "clock", f"{text}, so the clock has never been set. {_SET_THE_CLOCK}")
    if not synchronised:
        text += ". The clock is not synchronised, so the record will drift from the cameras' time."
        return Finding("warn", "clock", f"{text} {_SET_THE_CLOCK}")
    return Finding("ok", "clock", f"{text}, and the clock is synchronised.")


def _is_synchronised() -> bool:
    adjtimex = getattr(ctypes.CDLL(None), "adjtimex", None)
    # A `struct timex` of zeros asks and sets nothing.
    return adjtimex is not None and 0 <= adjtimex(ctypes.create_string_buffer(512)) < _TIME_ERROR


def _disk(folder: Path, user: User | None, host: Host) -> Iterator[Finding]:
    name = name_of(user)
    if not folder.is_dir():
        yield Finding("FAIL", "disk", f"The journal's folder is missing. Run: sudo install -d -o {name} '{folder}'")
        return
    if not may(user, folder, os.W_OK | os.X_OK):
        remedy = "Put `journal` in a folder of its own: under systemd, /var/lib/croupier."
        yield Finding("FAIL", "disk", f"The user {name} cannot write in {folder}. {remedy}")
        return
    free_mib, kind = shutil.disk_usage(folder).free // _MIB, host.file_system(folder)
    if free_mib < _FULL_MIB:
        yield Finding("FAIL", "disk", f"Only {free_mib} MiB is free, and a full disk stops the table. Free some space.")
        return
    sync_ms = _sync_ms(folder)
    worries = {
        "It is in memory, and a power cut would lose the journal. Put `journal` on a disk.": kind in _VOLATILE,
        "It is on the network, where SQLite is not safe. Put `journal` on a local disk.": kind in _REMOTE,
        "Free some space soon.": free_mib < _LOW_MIB,
        "Each card waits that long. Use a faster disk.": sync_ms > _SLOW_SYNC_MS,
    }
    found = [text for text, applies in worries.items() if applies]
    facts = f"{folder} has {free_mib} MiB free, and a durable write takes {sync_ms:.1f} ms."
    yield Finding("warn" if found else "ok", "disk", " ".join((facts, *found)))


def _sync_ms(folder: Path) -> float:
    times_ms = []
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        for _ in range(5):
            began_s = time.monotonic()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            times_ms.append((time.monotonic() - began_s) * 1000)
    return statistics.median(times_ms)


def _journal(table: TableSection, user: User | None) -> tuple[Finding, datetime | None]:
    path, wal = table.journal, Path(f"{table.journal}-wal")
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return Finding("ok", "journal", f"The table will make {path} when it starts."), None
    if not path.is_file():
        raise JournalError(f"{path} is not a file. Correct `journal`.")
    for file in (path, wal, Path(f"{path}-shm")):
        if file.exists() and not may(user, file, os.R_OK | os.W_OK):
            name = name_of(user)
            raise JournalError(f"The user {name} cannot write {file}. Run: sudo chown {name}: '{path}'*")
    # Even a reader makes a -wal file, unless it is told that nothing can change.
    uri = f"{path.absolute().as_uri()}?mode=ro{'' if wal.exists() else '&immutable=1'}"
    with closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as db:
        db.execute("BEGIN")
        chain = Chain(db, path)
        chain.end()
        header, last = chain.header, chain.latest("event")
    if (header.table, header.game, header.simulated) != (table.id, table.game, False):
        owner = f"{'simulated ' * header.simulated}table {header.table} ({header.game})"
        raise JournalError(f"{path} is the journal of {owner}. Give this table its own.")
    try:
        last_event = datetime.fromisoformat(json.loads(last.body)["time"]).astimezone(UTC) if last else None
    except (ValueError, KeyError, TypeError):
        raise damaged(path, "its last event cannot be read") from None
    text = f"{path} is this table's, and its end is whole. `croupier journal verify` checks all of it."
    return Finding("ok", "journal", text), last_event
