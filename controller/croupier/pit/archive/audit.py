"""Checking an archive, offline or beside its running pit."""

import json
import math
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from croupier.journal.records import JournalError
from croupier.journal.times import rfc3339
from croupier.messages.story import printable
from croupier.pit.archive import mark, projections, schema
from croupier.pit.archive.engines import sqlite
from croupier.pit.archive.engines.database import DamageError, Database, DatabaseEngine, SqlRow
from croupier.pit.archive.reads import administration
from croupier.pit.archive.records import COLUMNS, ArchiveRecord


def verify(db: DatabaseEngine, head: str | None = None) -> str:
    """Says what was found intact, or raises a JournalError that names the first bad record.

    `head` is a hash that the archive once ended on. It catches a forger who has worked the chain out again.
    """
    schema.check_header(db)
    with sqlite.scratch(db.name) as afresh:
        again = _Reworking(afresh, projections.progress(db))
        last, head_found = _walk(db, again, head)
        schema.checked_end(db)
        again.compare(db)
    db.check_structure()
    if head and not head_found:
        raise JournalError(
            f"{db.name} never had that head: it is another archive, or has been rewritten or rolled back since. Check "
            "the hash, then compare the archive with a backup and with the tables' journals."
        )
    if isinstance(db, sqlite.Sqlite):
        _check_mark(Path(db.name))
    floor_alarms = administration.floor_alarms(db) if db.has_table("administration") else []
    found = f"The archive is intact: {last.id} records."
    if any(each.code == "archive_restored" for each in floor_alarms):
        found = f"The archive's {last.id} records are as they were written, but IT HAS BEEN RESTORED."
    return "\n".join([found, *_told(floor_alarms), *_contents(db), f"Head: {last.hash.hex()}"])


def _check_mark(path: Path) -> None:
    """The archive is read afresh after its mark, since a running pit may have moved both during the check."""
    if found := mark.Mark.read(mark.beside(path)):
        with sqlite.reading(path) as db:
            loss = found.loss_in(db)
        if loss:
            cause = f"{path} has gone back: it no longer has record {found.record}, as its mark says that it did."
            remedy = "Start its pit, which fetches the tables' events again, and enter the rest on its page."
            raise JournalError("\n".join([cause, *loss.told(), remedy]))


def _told(floor_alarms: list[administration.FloorAlarm]) -> Iterator[str]:
    for each in floor_alarms:
        answer = f"acknowledged by {printable(each.answer.body['by'])}" if each.answer else "OPEN"
        yield f"Alarm {each.code}, raised {rfc3339(each.at_ms)}: {answer}."
        if each.code == "archive_restored":
            yield from (f"  {line}" for line in mark.Loss.model_validate(each.about).told())


class _Reworking:
    """The projections worked out again from the records, each as far as the archive says that it has got."""

    def __init__(self, afresh: DatabaseEngine, progress: dict[str, int]) -> None:
        self._afresh, self._progress = afresh, progress
        self._kept = [*projections.FIRST, *(each for each in projections.LATER if each.name in progress)]
        self._takers = projections.Takers(self._kept)
        for statement in (each for projection in self._kept for each in projection.schema):
            afresh.create(statement)

    def entered(self, record: ArchiveRecord) -> bool:
        try:
            body = json.loads(record.body)
            for projection in self._takers.of(record, body):
                if record.id <= self._progress.get(projection.name, record.id):
                    projection.enter(self._afresh, record, body)
            return record.kind != "event" or (body["seq"], body["round"]) == (record.seq, record.round)
        except (*projections.MISSHAPEN, DamageError):
            return False

    def named(self, record: ArchiveRecord) -> str:
        table = self._afresh.value("SELECT table_id FROM streams WHERE id = ?", (record.stream,))
        what = f"{record.kind}{f' {record.seq}' if record.seq else ''}{f' of table {table}' if table else ''}"
        return f"record {record.id} ({printable(what)})"

    def compare(self, db: Database) -> None:
        for name, key in (each for projection in self._kept for each in projection.keys.items()):
            query = f"SELECT * FROM {name} ORDER BY {key}"
            for stored, due in zip_longest(db.scan(query), self._afresh.scan(query)):
                if stored != due and not _overflowed(stored, due):
                    raise db.damaged(
                        f"its projection `{name}` holds {stored or 'nothing'} where its records give {due}"
                    )


def _overflowed(stored: SqlRow | None, due: SqlRow | None) -> bool:
    """Past 64 bits SQLite keeps a total roughly, and PostgreSQL exactly."""
    pairs = zip_longest(stored or (), due or ())
    return all(a == b or (isinstance(a, int) and isinstance(b, float) and math.isclose(a, b)) for a, b in pairs)


def records(db: Database) -> Iterator[ArchiveRecord]:
    last_id = 0
    try:
        for row in db.scan(f"SELECT {COLUMNS} FROM records ORDER BY id"):
            last_id = row[0]
            yield ArchiveRecord(*row)
    except DamageError as error:
        raise db.damaged(f"record {last_id + 1} cannot be read ({error.cause})") from None


def _walk(db: Database, again: _Reworking, head: str | None) -> tuple[ArchiveRecord, bool]:
    last, head_found = ArchiveRecord(0, "header", None, None, None, 0, ""), False
    for record in records(db):
        if record.id != last.id + 1:
            raise db.damaged(f"record {last.id + 1}, after {again.named(last)}, has been removed")
        if not record.follows(last.hash) or not again.entered(record):
            raise db.damaged(f"{again.named(record)} has been changed or moved")
        last, head_found = record, head_found or record.hash.hex() == head
    return last, head_found


def _contents(db: Database) -> list[str]:
    """An intact archive may still lack events, and may hold evidence against a table."""
    lines = []
    tally = """SELECT count(*) FILTER (WHERE kind = 'event'), count(*) FILTER (WHERE kind = 'skipped'),
                      count(*) FILTER (WHERE kind = 'variant'), coalesce(max(seq) - count(DISTINCT seq), 0)
               FROM records WHERE stream = ? AND seq IS NOT NULL"""
    alarms = "SELECT code, seq, at_ms, acknowledged_by FROM alarms WHERE stream = ? ORDER BY id"
    for stream, table, journal, simulated in db.rows(
        "SELECT id, table_id, journal, simulated FROM streams ORDER BY table_id, id"
    ):
        events, *rest = db.rows(tally, (stream,))[0]
        notes = [f"{count} {what}" for count, what in zip(rest, _FLAWS, strict=True) if count]
        kind = "SIMULATED table" if simulated else "Table"
        lines.append(f"{kind} {table}, journal {journal}: {', '.join([f'{events} events', *notes])}.")
        for code, seq, at_ms, by in db.rows(alarms, (stream,)):
            answer = f"acknowledged by {printable(by)}" if by else "OPEN"
            lines.append(f"  Alarm {code} at event {seq}, raised {rfc3339(at_ms)}: {answer}.")
    return lines


_FLAWS = ("UNREADABLE", "REPEATED DIFFERENTLY", "MISSING")
