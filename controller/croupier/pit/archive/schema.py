"""Making an archive, checking that this release can use it, and filling in the projections that it lacks."""

import json
import logging
from contextlib import suppress
from typing import Final

from croupier.journal.records import JournalError, tail_fault, tail_hash
from croupier.pit.archive import projections
from croupier.pit.archive.engines.database import DatabaseEngine
from croupier.pit.archive.records import COLUMNS, FORMAT, HEADER, SCHEMA, ArchiveRecord

log = logging.getLogger(__name__)

_AT_ONCE: Final = 50_000  # This many records go between commits, so that a start which is cut short loses little.


def check_header(db: DatabaseEngine) -> None:
    version = db.stored_format()
    if version is None:
        raise JournalError(f"{db.name} holds no archive yet. Check its name, or start a pit on it.")
    if version > FORMAT:
        raise JournalError(f"{db.name} has format {version}, and this release reads up to {FORMAT}. Upgrade Croupier.")
    known = {name for projection in projections.LATER for name in (projection.name, *projection.replaces)}
    if unknown := projections.progress(db).keys() - known:
        raise JournalError(f"{db.name} has the projection {min(unknown)!r} of a newer release. Upgrade Croupier.")
    row = db.row(f"SELECT {COLUMNS} FROM records WHERE id = 1")
    if version != FORMAT or not row or not ArchiveRecord(*row).follows(b"") or ArchiveRecord(*row).body != HEADER:
        raise db.damaged("record 1, its header, is missing or has been changed")


def checked_end(db: DatabaseEngine) -> tuple[int, bytes]:
    """Gives the last record's id and hash, if the tail vouches for them."""
    last_id, last_hash = db.row("SELECT id, hash FROM records ORDER BY id DESC LIMIT 1") or (0, b"")
    if fault := tail_fault(db.rows("SELECT record, 0, seal FROM tail"), last_id, last_hash):
        raise db.damaged(fault)
    return last_id, last_hash


def write_tail(db: DatabaseEngine, last_id: int, last_hash: bytes) -> None:
    """Writes the same tail hash as a journal's, for a chain that publishes nothing."""
    db.write("UPDATE tail SET record = ?, seal = ?", (last_id, tail_hash(last_id, last_hash, 0)))


def create(db: DatabaseEngine, header: ArchiveRecord) -> None:
    db.mark_as_archive(FORMAT)
    for statement in (*SCHEMA, *(each for projection in projections.FIRST for each in projection.schema)):
        db.create(statement)
    db.insert_records([header])
    db.write("INSERT INTO tail VALUES (0, ?)", (b"",))
    write_tail(db, header.id, header.hash)


def add_projections(db: DatabaseEngine) -> dict[str, int]:
    """Makes empty tables for each projection that is lacking. Gives the last record entered in each projection."""
    if not db.has_table("ledgers"):
        db.create(projections.PROGRESS)
    progress = projections.progress(db)
    for projection in projections.LATER:
        if projection.name not in progress:
            for name in projection.replaces:
                db.write("DELETE FROM ledgers WHERE name = ?", (name,))
            for table in projection.keys:  # A table that is there already is of unknown age, so it is made afresh.
                db.drop(table)
            for statement in projection.schema:
                db.create(statement)
            db.write("INSERT INTO ledgers VALUES (?, 0)", (projection.name,))
    return projections.progress(db)


def bring_up_to_date(db: DatabaseEngine, now_ms: int) -> tuple[int, bytes]:
    """Gives the end of the chain. Each step is under the lock, so pits that start together do nothing twice."""
    told = False
    while True:
        db.lock()
        if db.stored_format() is None:
            header = ArchiveRecord(1, "header", None, None, None, now_ms, HEADER)
            create(db, header._replace(hash=header.digest(b"")))
        check_header(db)
        last_id, last_hash = checked_end(db)
        progress = add_projections(db)
        start = min(progress.values())
        end = min(start + _AT_ONCE, last_id)
        if end < last_id and not told:
            told = True
            log.info("Going through %d records for the reports. This is done once.", last_id - start)
        _fill(db, progress, start, end)
        db.add_views()
        db.commit()
        if end == last_id:
            return last_id, last_hash


def _fill(db: DatabaseEngine, progress: dict[str, int], start: int, end: int) -> None:
    takers = projections.Takers(projections.LATER)
    for row in db.scan(f"SELECT {COLUMNS} FROM records WHERE id > ? AND id <= ? ORDER BY id", (start, end)):
        with suppress(*projections.MISSHAPEN):  # It is for `verify` to name such a record.
            record = ArchiveRecord(*row)
            body = json.loads(record.body)
            for projection in takers.of(record, body):
                if record.id > progress[projection.name]:
                    projection.enter(db, record, body)
    db.write("UPDATE ledgers SET record = ? WHERE record < ?", (end, end))
