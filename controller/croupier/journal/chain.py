"""Finding records in one file of a journal, of any format, and the sealed files that came before it.

An index costs each commit a page, so events and rounds are found by halving: both run in the order of the records.
"""

import sqlite3
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from croupier.journal.packing import Packing
from croupier.journal.records import COLUMNS, Kind, Record, SealedEnd, checked_tail, damaged, explained, read_header


class Chain:
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self.db, self.path = db, path
        self.header = read_header(db, path)
        self.packing = Packing(self.header.phrases)

    def records(self, clause: str, *values: object) -> Iterator[Record]:
        """Gives the records that the clause of a SELECT picks, each with its body as it was hashed."""
        for row in self.db.execute(f"SELECT {COLUMNS} FROM records {clause}", values):
            yield Record._make((*row[:5], self.packing.unpack(row[5]), *row[6:]))

    def first(self, clause: str, *values: object) -> Record | None:
        return next(self.records(f"{clause} LIMIT 1", *values), None)

    def latest(self, kind: Kind) -> Record | None:
        return self.first(f"WHERE kind = '{kind}' ORDER BY id DESC")

    def end(self) -> tuple[Record, int]:
        """The last record, checked against the tail, and the last `seq` known to have been published."""
        (last,) = self.records("ORDER BY id DESC LIMIT 1")
        return last, checked_tail(self.db, self.path, last.id, last.hash)

    def events(self, from_seq: int, limit: int) -> list[Record]:
        start = self._first_id("seq", "event", from_seq)
        return list(self.records("WHERE id >= ? AND kind = 'event' ORDER BY id LIMIT ?", start, limit))

    def round_opening(self, number: int) -> tuple[str, str] | None:
        """The `round_started` of a round, and the last checkpoint before it.

        A revision takes the inputs back by one round, but never once the next has started.
        """
        span = (self._first_id("round", "input", each) for each in (number, number + 1))
        for event in self.records("WHERE id >= ? AND id < ? AND kind = 'event' AND +round = ?", *span, number):
            if starts_a_round(event):
                checkpoint = self.first("WHERE id < ? AND kind = 'checkpoint' ORDER BY id DESC", event.id)
                return (event.body, checkpoint.body) if checkpoint else None
        return None

    def since_checkpoint(self) -> list[Record]:
        """The last checkpoint and all after it, checked against the chain. Empty in a new journal."""
        start = self.latest("checkpoint")
        before, *records = self.records("WHERE id >= ? ORDER BY id", start.id - 1 if start else 1)
        for record in records:
            if not record.follows(before.hash):
                raise damaged(self.path, f"record {before.id + 1} is missing or has been changed")
            before = record
        return records

    def and_earlier(self) -> Iterator["Chain"]:
        """This file, and then each sealed one before it, until one is no longer in its folder."""
        yield self
        link = self.header.follows
        while link and self.has_beside(link):
            with self.sealed(link) as earlier:
                yield earlier
            link = earlier.header.follows

    def has_beside(self, link: SealedEnd) -> bool:
        return self.path.resolve().with_name(link.file).exists()

    @contextmanager
    def sealed(self, link: SealedEnd) -> Iterator["Chain"]:
        """An earlier file, which must end as the link says."""
        path = self.path.resolve().with_name(link.file)
        with explained(path), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True)) as db:
            earlier = Chain(db, path)
            last, _ = earlier.end()
            if (last.id, last.hash.hex()) != (link.record, link.hash):
                raise damaged(path, f"it does not end with record {link.record} as the next file says it does")
            yield earlier

    def _first_id(self, column: str, kind: Kind, least: int) -> int:
        """Just after the last record of that kind whose `column` is less."""
        query = f"SELECT {column} >= ? FROM records WHERE id >= ? AND kind = '{kind}' ORDER BY id LIMIT 1"

        def is_reached(record: int) -> bool:
            return bool(self.db.execute(query, (least, record)).fetchone() != (0,))

        return bisect_left(range(self.db.execute("SELECT max(id) FROM records").fetchone()[0] + 1), 1, key=is_reached)


def starts_a_round(event: Record) -> bool:
    """A user's text cannot match, since its quotation marks would be escaped."""
    return '"type":"round_started"' in event.body
