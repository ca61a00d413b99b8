"""Checking an archive, offline or beside its running pit."""

import json
import sqlite3
from contextlib import closing
from itertools import zip_longest
from pathlib import Path

from croupier.journal.records import JournalError
from croupier.journal.times import rfc3339
from croupier.messages.story import printable
from croupier.pit.archive import entries, ledgers
from croupier.pit.archive.records import COLUMNS, Record, check_header, check_tail, damaged


def verify(db: sqlite3.Connection, path: Path, head: str | None = None) -> str:
    """Says what was found intact, or raises a JournalError that names the first bad record.

    `head` is a hash that the archive once ended on. It catches a forger who has worked the chain out again.
    """
    check_header(db, path)
    with closing(sqlite3.connect("", isolation_level=None)) as afresh:  # a temporary file, for any size of archive
        afresh.execute("BEGIN")
        for statement in ledgers.SCHEMA:
            afresh.execute(statement)
        last, head_found = _walk(db, path, afresh, head)
        check_tail(db, path, last.id, last.hash)
        _compare_ledgers(db, path, afresh)
    if (found := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise damaged(path, f"its records are whole, but SQLite's own structure is not ({found})")
    if head and not head_found:
        raise JournalError(
            f"{path} never had that head: it is another archive, or has been rewritten or rolled back since. Check "
            "the hash, then compare the archive with a backup and with the tables' journals."
        )
    return "\n".join([f"The archive is intact: {last.id} records.", *_contents(db), f"Head: {last.hash.hex()}"])


def _walk(db: sqlite3.Connection, path: Path, afresh: sqlite3.Connection, head: str | None) -> tuple[Record, bool]:
    last, head_found = Record(0, "header", None, None, None, 0, ""), False
    try:
        for row in db.execute(f"SELECT {COLUMNS} FROM records ORDER BY id"):
            record = Record(*row)
            if record.id != last.id + 1:
                raise damaged(path, f"record {last.id + 1}, after {_named(afresh, last)}, has been removed")
            if not record.follows(last.hash) or not _entered(afresh, record):
                raise damaged(path, f"{_named(afresh, record)} has been changed or moved")
            last, head_found = record, head_found or record.hash.hex() == head
    except sqlite3.DatabaseError as error:
        raise damaged(path, f"record {last.id + 1} cannot be read ({error})") from None
    return last, head_found


def _entered(afresh: sqlite3.Connection, record: Record) -> bool:
    try:
        body = json.loads(record.body)
        ledgers.enter(afresh, record, body)
        return record.kind != "event" or (body["seq"], body["round"]) == (record.seq, record.round)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, sqlite3.IntegrityError):
        return False


def _named(afresh: sqlite3.Connection, record: Record) -> str:
    row = afresh.execute("SELECT table_id FROM streams WHERE id = ?", (record.stream,)).fetchone()
    what = f"{record.kind}{f' {record.seq}' if record.seq else ''}{f' of table {row[0]}' if row else ''}"
    return f"record {record.id} ({printable(what)})"


def _compare_ledgers(db: sqlite3.Connection, path: Path, afresh: sqlite3.Connection) -> None:
    queries = {name: f"SELECT * FROM {name} ORDER BY {key}" for name, key in ledgers.KEYS.items()}
    if (last := entries.last_entered(db)) is not None:
        queries["entries"] = f"SELECT * FROM entries WHERE record <= {last} ORDER BY record"
    for name, query in queries.items():
        for stored, due in zip_longest(db.execute(query), afresh.execute(query)):
            if stored != due:
                raise damaged(path, f"its ledger `{name}` holds {stored or 'nothing'} where its records give {due}")


def _contents(db: sqlite3.Connection) -> list[str]:
    """An intact archive may still lack events, and may hold evidence against a table."""
    lines = []
    tally = """SELECT count(*) FILTER (WHERE kind = 'event'), count(*) FILTER (WHERE kind = 'skipped'),
                      count(*) FILTER (WHERE kind = 'variant'), coalesce(max(seq) - count(DISTINCT seq), 0)
               FROM records WHERE stream = ? AND seq IS NOT NULL"""
    alarms = "SELECT code, seq, at_ms, acknowledged_by FROM alarms WHERE stream = ? ORDER BY id"
    for stream, table, journal, simulated in db.execute(
        "SELECT id, table_id, journal, simulated FROM streams ORDER BY table_id, id"
    ).fetchall():
        events, *rest = db.execute(tally, (stream,)).fetchone()
        notes = [f"{count} {what}" for count, what in zip(rest, _FLAWS, strict=True) if count]
        kind = "SIMULATED table" if simulated else "Table"
        lines.append(f"{kind} {table}, journal {journal}: {', '.join([f'{events} events', *notes])}.")
        for code, seq, at_ms, by in db.execute(alarms, (stream,)):
            answer = f"acknowledged by {printable(by)}" if by else "OPEN"
            lines.append(f"  Alarm {code} at event {seq}, raised {rfc3339(at_ms)}: {answer}.")
    return lines


_FLAWS = ("UNREADABLE", "REPEATED DIFFERENTLY", "MISSING")
