"""The pit's side of an archive. One process holds it, and one thread uses it."""

import json
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple, Self

from pydantic_core import to_json

from croupier.journal.file import sole_writer
from croupier.journal.times import now_ms
from croupier.pit.archive import entries, ledgers
from croupier.pit.archive.records import (
    COLUMNS,
    HEADER,
    SCHEMA,
    Kind,
    Record,
    archive_errors,
    check_header,
    check_tail,
    end_seal,
)

MAX_VARIANTS: Final = 3  # of one `seq`; more prove nothing more

_INSERT: Final = f"INSERT INTO records ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_IN_USE: Final = "is in use. Stop the other pit, or give this one its own archive."

Kept = Literal["new", "repeat", "differs", "differs_again"]


@dataclass(slots=True)
class Stream:
    """One journal of one table."""

    id: int
    table: str
    journal: str
    last_seq: int = 0  # the highest that is held


class Alarm(NamedTuple):
    id: int
    code: str
    journal: str
    seq: int
    at_ms: int


class Archive:
    """What is added becomes durable, and visible to readers, at `commit`."""

    def __init__(self, path: Path, *, durable: bool = True, clock_ms: Callable[[], int] = now_ms) -> None:
        self.path, self.clock_ms = path, clock_ms
        self.last_id, self.last_hash = 0, b""
        with ExitStack() as stack, archive_errors(path):
            self.file = stack.enter_context(sole_writer(path, _IN_USE))
            self._db = self.file.db
            self._open(durable)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def commit(self) -> None:
        if self._db.in_transaction:
            tail = (self.last_id, end_seal(self.last_id, self.last_hash))
            self._db.execute("UPDATE tail SET record = ?, seal = ?", tail)
            self._db.execute("COMMIT")

    def tables(self) -> list[str]:
        """Those that have not been taken off the floor."""
        query = """SELECT table_id FROM streams UNION SELECT table_id FROM statuses
                   EXCEPT SELECT table_id FROM statuses WHERE online IS NULL"""
        return [table for (table,) in self._db.execute(query)]

    def stream(self, table: str, journal: str | None = None) -> Stream | None:
        """With no journal, the one that the table was last found keeping."""
        query = """SELECT id, journal FROM streams WHERE table_id = ? AND journal = coalesce(?, journal)
                   ORDER BY taken_up DESC LIMIT 1"""
        row = self._db.execute(query, (table, journal)).fetchone()
        if row is None:
            return None
        last_seq = self._one("SELECT max(seq) FROM records WHERE stream = ? AND seq IS NOT NULL", row[0])
        return Stream(row[0], table, row[1], last_seq or 0)

    def journals_of(self, table: str) -> int:
        return int(self._one("SELECT count(*) FROM streams WHERE table_id = ?", table))

    def take_up(self, table: str, journal: str, *, simulated: bool) -> Stream:
        """Records that the table now keeps this journal."""
        stream = self.stream(table, journal) or Stream(self.last_id + 1, table, journal)
        self._note("journal", stream.id, {"table": table, "journal": journal, "simulated": simulated})
        return stream

    def is_simulated(self, stream: Stream) -> bool:
        return bool(self._one("SELECT simulated FROM streams WHERE id = ?", stream.id))

    def keep(self, stream: Stream, event: Mapping[str, Any], body: str) -> Kept:
        """An event is kept once. One that differs from the first is kept beside it."""
        held = self._under(stream, event["seq"]) if event["seq"] <= stream.last_seq else []
        bodies = [text for kind, text in held if kind != "skipped"]
        same = [text == body or _in_one_form(text) == _in_one_form(body) for text in bodies]
        if any(same) or len(bodies) > MAX_VARIANTS:
            return "repeat" if same[0] else "differs_again"
        self._append("variant" if bodies else "event", stream.id, body, event, event["seq"], event["round"])
        stream.last_seq = max(stream.last_seq, event["seq"])
        return "differs" if bodies else "new"

    def skip(self, stream: Stream, seq: int, why: str, text: str | None) -> bool:
        """Fills the place of an event that cannot be read. False if that place is taken."""
        if self._under(stream, seq):
            return False
        self._append("skipped", stream.id, to_json({"why": why, "text": text}).decode(), {}, seq)
        stream.last_seq = max(stream.last_seq, seq)
        return True

    def event(self, stream: Stream, seq: int) -> dict[str, Any] | None:
        return next((json.loads(body) for kind, body in self._under(stream, seq) if kind == "event"), None)

    def has_variant(self, stream: Stream, seq: int) -> bool:
        return any(kind == "variant" for kind, _ in self._under(stream, seq))

    def head_seq(self, stream: Stream) -> int:
        """The last event that published a head, or 0."""
        return int(self._one("SELECT head_seq FROM streams WHERE id = ?", stream.id))

    def first_missing(self, stream: Stream, start: int, reach: int) -> int | None:
        """The first `seq` from `start` on that is not held, or None if all of the next `reach` are."""
        query = "SELECT DISTINCT seq FROM records WHERE stream = ? AND seq >= ? AND seq < ? ORDER BY seq"
        span = (stream.id, start, start + reach)
        held = self._one(f"SELECT count(*) FROM ({query})", *span)
        if held == reach:
            return None
        if start + held > stream.last_seq:
            return int(start + held)
        rows = self._db.execute(query, span).fetchall()
        return next((wanted for wanted, (seq,) in enumerate(rows, start) if seq != wanted), start + len(rows))

    def status(self, table: str) -> tuple[bool, int] | None:
        """Whether it was last known to be online, and since when."""
        query = "SELECT online, since_ms FROM statuses WHERE table_id = ? AND online IS NOT NULL"
        row = self._db.execute(query, (table,)).fetchone()
        return (bool(row[0]), row[1]) if row else None

    def note_status(self, table: str, online: bool | None, since_ms: int) -> None:
        """None takes the table off the floor."""
        self._note("status", None, {"table": table, "online": online, "since_ms": since_ms})

    def raise_alarm(self, stream: Stream, code: str, seq: int) -> None:
        self._note("alarm", stream.id, {"code": code, "seq": seq, "up_to": max(seq, stream.last_seq)})

    def alarmed_up_to(self, stream: Stream, code: str) -> int:
        """How far the journal had got at the last alarm of this code, or -1."""
        query = "SELECT coalesce(max(up_to), -1) FROM alarms WHERE stream = ? AND code = ?"
        return int(self._one(query, stream.id, code))

    def was_alarmed(self, stream: Stream, code: str, seq: int) -> bool:
        return bool(
            self._one("SELECT count(*) FROM alarms WHERE (stream, code, seq) = (?, ?, ?)", stream.id, code, seq)
        )

    def open_alarms(self, table: str) -> list[Alarm]:
        query = """SELECT alarms.id, code, journal, seq, at_ms FROM streams JOIN alarms ON stream = streams.id
                   WHERE table_id = ? AND acknowledged_by IS NULL ORDER BY alarms.id"""
        return [Alarm(*row) for row in self._db.execute(query, (table,))]

    def acknowledge(self, alarm: int, by: str, reason: str) -> None:
        self._note("acknowledged", None, {"alarm": alarm, "by": by, "reason": reason})

    def _under(self, stream: Stream, seq: int) -> list[tuple[Kind, str]]:
        query = "SELECT kind, body FROM records WHERE stream = ? AND seq = ? ORDER BY id"
        return self._db.execute(query, (stream.id, seq)).fetchall()

    def _one(self, query: str, *values: object) -> Any:
        return self._db.execute(query, values).fetchone()[0]

    def _note(self, kind: Kind, stream: int | None, body: Mapping[str, Any]) -> None:
        self._append(kind, stream, to_json(body).decode(), body)

    def _append(
        self,
        kind: Kind,
        stream: int | None,
        body: str,
        parsed: Mapping[str, Any],
        seq: int | None = None,
        round_: int | None = None,
    ) -> None:
        if not self._db.in_transaction:
            self._db.execute("BEGIN IMMEDIATE")
        record = Record(self.last_id + 1, kind, stream, seq, round_, self.clock_ms(), body)
        digest = record.digest(self.last_hash)
        self._db.execute(_INSERT, (*record[:-1], digest))
        ledgers.enter(self._db, record, parsed)
        self.last_id, self.last_hash = record.id, digest

    def _open(self, durable: bool) -> None:
        db = self._db
        new = self.file.is_new()
        if not new:
            check_header(db, self.path)
        self.file.prepare(durable=durable)
        db.execute("PRAGMA cache_size = -8192")  # KiB: the last page of each table's part of each index
        db.execute("PRAGMA journal_size_limit = 67108864")  # the log shrinks again after a long export
        if new:
            db.execute("BEGIN IMMEDIATE")
            for statement in (*SCHEMA, *ledgers.SCHEMA):
                db.execute(statement)
            self._append("header", None, HEADER, {})
            self.commit()
        else:
            self.last_id, self.last_hash = db.execute("SELECT id, hash FROM records ORDER BY id DESC").fetchone()
            check_tail(db, self.path, self.last_id, self.last_hash)
            entries.catch_up(db, self.last_id)


def _in_one_form(body: str) -> str:
    return json.dumps(json.loads(body), sort_keys=True)
