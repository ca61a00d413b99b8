"""The pit's side of an archive. One process holds it, and one thread uses it."""

import json
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Final, Literal, NamedTuple, Self

from pydantic_core import to_json

from croupier.journal.times import now_ms
from croupier.pit.archive import engines
from croupier.pit.archive.chain import Chain
from croupier.pit.archive.database import Database, Row
from croupier.pit.archive.records import Kind
from croupier.pit.archive.sqlite import HeldSqlite

MAX_VARIANTS: Final = 3  # of one `seq`; more prove nothing more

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

    def __init__(self, place: engines.Place, *, durable: bool = True, clock_ms: Callable[[], int] = now_ms) -> None:
        self.place, self.clock_ms = place, clock_ms
        with ExitStack() as stack:
            self._db = stack.enter_context(engines.writing(place, durable=durable))
            self.chain = Chain(self._db, clock_ms)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def db(self) -> Database:
        """For look-ups, which then see what has been added but not yet committed."""
        self.chain.flush()
        return self._db

    def in_place(self) -> bool:
        return not isinstance(self._db, HeldSqlite) or self._db.file.in_place()

    def commit(self) -> None:
        self.chain.commit()

    def note(self, kind: Kind, body: Mapping[str, Any], stream: int | None = None, round_: int | None = None) -> int:
        """Adds a record of the pit's own, and gives its id."""
        record = self.chain.next_id()
        self.chain.add(kind, stream, None, round_, to_json(body).decode(), body)
        return record

    def tables(self) -> list[str]:
        """Those that have not been taken off the floor."""
        query = """SELECT table_id FROM streams UNION SELECT table_id FROM statuses
                   EXCEPT SELECT table_id FROM statuses WHERE online IS NULL"""
        return [table for (table,) in self._rows(query)]

    def stream(self, table: str, journal: str | None = None) -> Stream | None:
        """With no journal, the one that the table was last found keeping."""
        query = """SELECT id, journal FROM streams WHERE table_id = ? AND journal = coalesce(?, journal)
                   ORDER BY taken_up DESC LIMIT 1"""
        row = self.db.row(query, (table, journal))
        if row is None:
            return None
        last_seq = self._one("SELECT max(seq) FROM records WHERE stream = ? AND seq IS NOT NULL", row[0])
        return Stream(row[0], table, row[1], last_seq or 0)

    def journals_of(self, table: str) -> int:
        return int(self._one("SELECT count(*) FROM streams WHERE table_id = ?", table))

    def take_up(self, table: str, journal: str, *, simulated: bool) -> Stream:
        """Records that the table now keeps this journal."""
        stream = self.stream(table, journal) or Stream(self.chain.next_id(), table, journal)
        self.note("journal", {"table": table, "journal": journal, "simulated": simulated}, stream.id)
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
        self.chain.add("variant" if bodies else "event", stream.id, event["seq"], event["round"], body, event)
        stream.last_seq = max(stream.last_seq, event["seq"])
        return "differs" if bodies else "new"

    def skip(self, stream: Stream, seq: int, why: str, text: str | None) -> bool:
        """Fills the place of an event that cannot be read. False if that place is taken."""
        if self._under(stream, seq):
            return False
        self.chain.add("skipped", stream.id, seq, None, to_json({"why": why, "text": text}).decode(), {})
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
        held = self._one(f"SELECT count(*) FROM ({query}) AS held", *span)
        if held == reach:
            return None
        if start + held > stream.last_seq:
            return int(start + held)
        rows = self._rows(query, *span)
        return next((wanted for wanted, (seq,) in enumerate(rows, start) if seq != wanted), start + len(rows))

    def status(self, table: str) -> tuple[bool, int] | None:
        """Whether it was last known to be online, and since when."""
        query = "SELECT online, since_ms FROM statuses WHERE table_id = ? AND online IS NOT NULL"
        row = self.db.row(query, (table,))
        return (bool(row[0]), row[1]) if row else None

    def note_status(self, table: str, online: bool | None, since_ms: int) -> None:
        """None takes the table off the floor."""
        self.note("status", {"table": table, "online": online, "since_ms": since_ms})

    def raise_alarm(self, stream: Stream, code: str, seq: int) -> None:
        self.note("alarm", {"code": code, "seq": seq, "up_to": max(seq, stream.last_seq)}, stream.id)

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
        return [Alarm(*row) for row in self._rows(query, table)]

    def acknowledge(self, alarm: int, by: str, reason: str) -> None:
        self.note("acknowledged", {"alarm": alarm, "by": by, "reason": reason})

    def _under(self, stream: Stream, seq: int) -> list[tuple[Kind, str]]:
        query = "SELECT kind, body FROM records WHERE stream = ? AND seq = ? ORDER BY id"
        return self._rows(query, stream.id, seq)

    def _rows(self, query: str, *values: object) -> list[Row]:
        return self.db.rows(query, values)

    def _one(self, query: str, *values: object) -> Any:
        return self.db.value(query, values)


def _in_one_form(body: str) -> str:
    return json.dumps(json.loads(body), sort_keys=True)
