"""The archive's format: one chain of records in order of arrival, and projections that follow from them."""

import hashlib
from typing import Final, Literal, NamedTuple

FORMAT: Final = 1
HEADER: Final = f'{{"archive":"croupier","format":{FORMAT}}}'

SCHEMA: Final = (
    """CREATE TABLE records (
        id INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        stream INTEGER,
        seq INTEGER,
        round INTEGER,
        at_ms INTEGER NOT NULL,
        body TEXT NOT NULL,
        hash BLOB NOT NULL
    )""",
    "CREATE INDEX by_seq ON records (stream, seq) WHERE seq IS NOT NULL",
    "CREATE INDEX by_round ON records (stream, round) WHERE round IS NOT NULL",
    "CREATE TABLE tail (record INTEGER NOT NULL, seal BLOB NOT NULL)",
)
COLUMNS: Final = "id, kind, stream, seq, round, at_ms, body, hash"

ArchiveRecordKind = Literal[
    "header",
    "journal",  # A table was found keeping this journal.
    "event",  # This is an event as first published.
    "variant",  # This is another event under a `seq` that was taken.
    "skipped",  # What a table holds under this `seq` could not be read.
    "status",  # A table came, went, or was taken off the floor.
    "alarm",  # This is one of the pit's own.
    "acknowledged",
    "note",  # This is a supervisor's note of a dispute over a round.
    "drop",  # This is the count room's figure.
    "day_closed",  # An accountant closed a day, and this has its figures.
    "suspension",  # A person was suspended at every table, or reinstated.
    "roster",  # This is the roster as the pit found it, whenever it had changed.
    "floor_alarm",  # This is one of the pit's own that concerns no one table.
    "floor_acknowledged",
    "marked",  # From here on, a file has a mark beside it.
]
# What people enter on the pit's page, which no table can give again. Each body says who, in `by`.
ENTERED_BY_HAND: Final[tuple[ArchiveRecordKind, ...]] = (
    "acknowledged",
    "note",
    "drop",
    "day_closed",
    "suspension",
    "floor_acknowledged",
)
# What every pit of an archive keeps in memory, and must read again when one is added.
OF_THE_FLOOR: Final[tuple[ArchiveRecordKind, ...]] = ("suspension", "floor_alarm", "floor_acknowledged")


class ArchiveRecord(NamedTuple):
    id: int
    kind: ArchiveRecordKind
    stream: int | None  # This is one journal of one table, by the id of the record that first named it.
    seq: int | None
    round: int | None
    at_ms: int  # This is when the pit had it, by the pit's clock.
    body: str  # It is JSON.
    hash: bytes = b""

    def digest(self, previous: bytes) -> bytes:
        fields = f"{self.id} {self.kind} {self.stream!r} {self.seq!r} {self.round!r} {self.at_ms!r}\n"
        return hashlib.sha256(previous + (fields + self.body).encode()).digest()

    def follows(self, previous: bytes) -> bool:
        """Whether its hash follows from the one before. It does not where an edit has changed a column's type."""
        return isinstance(self.body, str) and isinstance(previous, bytes) and self.hash == self.digest(previous)
