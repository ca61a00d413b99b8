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

Kind = Literal[
    "header",
    "journal",  # a table was found keeping this journal
    "event",  # as first published
    "variant",  # another event under a `seq` that was taken
    "skipped",  # what a table holds under this `seq` could not be read
    "status",  # a table came, went, or was taken off the floor
    "alarm",  # one of the pit's own
    "acknowledged",
    "note",  # a supervisor's, of a dispute over a round
    "drop",  # the count room's
    "day_closed",  # an accountant's, with the day's figures
    "suspension",  # of a person at every table, or its end
    "roster",  # as the pit found it, whenever it had changed
    "floor_alarm",  # one of the pit's own that concerns no one table
    "floor_acknowledged",
    "marked",  # from here on, a file has a mark beside it
]
# What people enter on the pit's page, which no table can give again. Each body says who, in `by`.
ENTERED_BY_HAND: Final[tuple[Kind, ...]] = (
    "acknowledged",
    "note",
    "drop",
    "day_closed",
    "suspension",
    "floor_acknowledged",
)
# What every pit of an archive keeps in memory, and must read again when one is added.
OF_THE_FLOOR: Final[tuple[Kind, ...]] = ("suspension", "floor_alarm", "floor_acknowledged")


class Record(NamedTuple):
    id: int
    kind: Kind
    stream: int | None  # one journal of one table, by the id of the record that first named it
    seq: int | None
    round: int | None
    at_ms: int  # when the pit had it, by the pit's clock
    body: str  # JSON
    hash: bytes = b""

    def digest(self, previous: bytes) -> bytes:
        fields = f"{self.id} {self.kind} {self.stream!r} {self.seq!r} {self.round!r} {self.at_ms!r}\n"
        return hashlib.sha256(previous + (fields + self.body).encode()).digest()

    def follows(self, previous: bytes) -> bool:
        """False also where an edit has changed a column's type."""
        return isinstance(self.body, str) and isinstance(previous, bytes) and self.hash == self.digest(previous)
