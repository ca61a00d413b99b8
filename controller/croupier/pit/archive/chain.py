"""The end of the chain, as one pit knows it.

Several pits may add to one chain. Each reads its messages under a claim on their tables alone, and its records wait
here. They get their places under the lock on the whole chain, which is thus held only for hashing and writing.
"""

from collections.abc import Callable, Collection
from typing import Final

from croupier.pit.archive import projections, schema
from croupier.pit.archive.engines.database import DatabaseEngine
from croupier.pit.archive.projections.projection import Body
from croupier.pit.archive.records import COLUMNS, FORMAT, ArchiveRecord, ArchiveRecordKind

_TAKERS: Final = projections.Takers((*projections.FIRST, *projections.LATER))
_AT_ONCE: Final = 2000


class ArchiveChain:
    def __init__(self, db: DatabaseEngine, clock_ms: Callable[[], int], learn: Callable[[ArchiveRecord], None]) -> None:
        """`learn` is given each record that another pit adds from now on."""
        self.db, self._clock_ms, self._learn = db, clock_ms, learn
        self.last_id, self.last_hash = schema.bring_up_to_date(db, clock_ms())
        self._waiting: list[tuple[ArchiveRecord, Body]] = []
        self.waiting_streams: set[int | None] = set()
        self._locked = self._grown = False

    def claim(self, tables: Collection[str]) -> None:
        self.db.claim(tables)
        self._catch_up()

    def lock(self) -> None:
        """Takes the lock on the chain. Until the commit, no other pit can add to it."""
        if self._locked:
            return
        self.db.lock()
        self._locked, version = True, self.db.stored_format()
        end, later = self.db.rows("SELECT (SELECT max(record) FROM tail), count(*) FROM ledgers")[0]
        if (version, later) != (FORMAT, len(projections.LATER)):  # A newer pit has started since.
            schema.check_header(self.db)
        if end != self.last_id:
            self._catch_up()
        if end != self.last_id:
            raise self.db.damaged(f"record {self.last_id}, its last, does not match its tail hash")

    def add(
        self, kind: ArchiveRecordKind, stream: int | None, seq: int | None, round_: int | None, text: str, body: Body
    ) -> None:
        self._waiting.append((ArchiveRecord(0, kind, stream, seq, round_, self._clock_ms(), text), body))
        self.waiting_streams.add(stream)

    def next_id(self) -> int:
        """Gives the id that the next record will have. It takes the lock, so that no other pit can use that id."""
        self.lock()
        return self.last_id + len(self._waiting) + 1

    def flush(self) -> None:
        """Lets this pit read what it has added."""
        if not self._waiting:
            return
        self.lock()
        waiting, self._waiting, self._grown, placed = self._waiting, [], True, []
        self.waiting_streams.clear()
        for unplaced, _ in waiting:
            self.last_id += 1
            self.last_hash = ArchiveRecord(self.last_id, *unplaced[1:]).digest(self.last_hash)
            placed.append(ArchiveRecord(self.last_id, *unplaced[1:-1], self.last_hash))
        self.db.insert_records(placed)
        for record, (_, body) in zip(placed, waiting, strict=True):
            _TAKERS.enter(self.db, record, body)

    def commit(self) -> None:
        self.flush()
        if self._grown:
            schema.write_tail(self.db, self.last_id, self.last_hash)
            self.db.write("UPDATE ledgers SET record = ?", (self.last_id,))
        self._locked = self._grown = False
        self.db.commit()

    def _catch_up(self) -> None:
        query = f"SELECT {COLUMNS} FROM records WHERE id > ? ORDER BY id LIMIT {_AT_ONCE}"
        while True:
            rows = self.db.rows(query, (self.last_id,))
            for record in map(ArchiveRecord._make, rows):
                self._learn(record)
                self.last_id, self.last_hash = record.id, record.hash
            if len(rows) < _AT_ONCE:
                return
