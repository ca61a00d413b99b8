"""The end of the chain, as one pit knows it. Records wait here, and get their places only under the lock."""

from collections.abc import Callable
from typing import Final

from croupier.pit.archive import ledgers, schema
from croupier.pit.archive.database import Engine
from croupier.pit.archive.ledgers.ledger import Body
from croupier.pit.archive.records import Kind, Record

_TAKERS: Final = ledgers.Takers((*ledgers.FIRST, *ledgers.LATER))


class Chain:
    def __init__(self, db: Engine, clock_ms: Callable[[], int]) -> None:
        self._db, self._clock_ms = db, clock_ms
        self.last_id, self.last_hash = schema.bring_up_to_date(db, clock_ms())
        self._waiting: list[tuple[Record, Body]] = []
        self._locked = False

    def add(self, kind: Kind, stream: int | None, seq: int | None, round_: int | None, text: str, body: Body) -> None:
        self._waiting.append((Record(0, kind, stream, seq, round_, self._clock_ms(), text), body))

    def next_id(self) -> int:
        """That of the next record to be added."""
        self._lock()
        return self.last_id + len(self._waiting) + 1

    def flush(self) -> None:
        """Lets this pit read what it has added."""
        if not self._waiting:
            return
        self._lock()
        waiting, self._waiting, records = self._waiting, [], []
        for unplaced, body in waiting:
            record = Record(self.last_id + 1, *unplaced[1:])
            self.last_id, self.last_hash = record.id, record.digest(self.last_hash)
            records.append((*record[:-1], self.last_hash))
            _TAKERS.enter(self._db, record, body)
        self._db.insert_records(records)

    def commit(self) -> None:
        self.flush()
        if self._locked:
            schema.seal_end(self._db, self.last_id, self.last_hash)
            self._db.write("UPDATE ledgers SET record = ?", (self.last_id,))
        self._locked = False
        self._db.commit()

    def _lock(self) -> None:
        if not self._locked:
            self._db.lock()
            self._locked = True
