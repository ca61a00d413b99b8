"""The pit's side of an archive. One thread uses it."""

import json
import logging
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from typing import Any, Final, Literal, NamedTuple, Self

from pydantic_core import to_json

from croupier.config.archive import ArchivePlace
from croupier.journal.times import epoch_ms, now_ms
from croupier.pit.archive import engines
from croupier.pit.archive.chain import ArchiveChain
from croupier.pit.archive.engines.database import Database, RefusedError, SqlRow, UnavailableError
from croupier.pit.archive.engines.sqlite import HeldSqlite
from croupier.pit.archive.news import News, Stream
from croupier.pit.archive.reads import trays
from croupier.pit.archive.reads.trays import Restore
from croupier.pit.archive.records import OF_THE_FLOOR, ArchiveRecordKind

log = logging.getLogger(__name__)

MAX_VARIANTS: Final = 30  # This many are kept under one `seq`. Each restore from the same backup makes one.
STATUS_SETTLES_MS: Final = 5000

_AHEAD: Final = 200  # This many events are read at a time, since those that come late come by the page.

Kept = Literal["new", "repeat", "differs", "differs_again"]


class PitAlarm(NamedTuple):
    id: int
    code: str
    journal: str
    seq: int
    at_ms: int
    stream: int
    round: int | None  # This is the round that it concerns.
    about: Mapping[str, Any]


class Archive:
    """What is added becomes durable, and visible to readers, at `commit`.

    While a server is away, whatever needs it raises UnavailableError, and `fault` says why.
    """

    def __init__(self, place: ArchivePlace, *, durable: bool = True, clock_ms: Callable[[], int] = now_ms) -> None:
        self.place, self.clock_ms, self._durable = place, clock_ms, durable
        self.fault: str | None = None
        self.head = (0, b"")  # These are the id and hash of the last record that is known to be committed.
        self._stack, self._news = ExitStack(), News()
        self._ahead: dict[tuple[int, int], list[tuple[ArchiveRecordKind, str]]] = {}
        try:
            self.reopen()
        except RefusedError:
            raise
        except UnavailableError as error:
            self.fault = str(error)
        else:
            self.resume()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def give_up(self, fault: str) -> None:
        self.fault = fault
        self._stack.close()

    def reopen(self) -> None:
        """Any thread may do this, between `give_up` and `resume`."""
        with ExitStack() as stack:
            db = stack.enter_context(engines.writing(self.place, durable=self._durable))
            self._chain = ArchiveChain(db, self.clock_ms, lambda record: self._news.learn(record, self.clock_ms()))
            last_id, last_hash = self.head
            if last_id and db.value("SELECT hash FROM records WHERE id = ?", (last_id,)) != last_hash:
                log.error(
                    "%s has lost records that it had committed, such as %d. Events will be fetched again, but not what "
                    "people entered on the pit's page. Find out who restored it, or why it failed over.",
                    db.name,
                    last_id,
                )
            self._stack = stack.pop_all()

    def resume(self) -> None:
        """Every `Stream` from before is out of date."""
        self.fault, self._news, self._ahead = None, News(), {}
        self.head = self._chain.last_id, self._chain.last_hash

    @property
    def chain(self) -> ArchiveChain:
        if self.fault:
            raise UnavailableError(self.fault)
        return self._chain

    @property
    def db(self) -> Database:
        """The database for look-ups, which then see what has been added but not yet committed."""
        self.chain.flush()
        return self.chain.db

    def in_place(self) -> bool:
        return bool(self.fault) or not isinstance(self._chain.db, HeldSqlite) or self._chain.db.file.in_place()

    def begin(self, tables: Collection[str]) -> set[str]:
        """Claims these tables, before their events are kept. Gives the tables whose alarms another pit has changed."""
        self.chain.claim(tables)
        alarms, self._news.alarms = self._news.alarms, set()
        query = "SELECT table_id FROM alarms JOIN streams ON streams.id = stream WHERE alarms.id = ?"
        changed = {table for alarm in alarms for (table,) in self._rows(query, alarm)}
        adjusted, self._news.adjusted = self._news.adjusted, set()
        return changed | {self._one("SELECT table_id FROM streams WHERE id = ?", stream) for stream in adjusted}

    def commit(self) -> None:
        self.chain.commit()
        self.head = self.chain.last_id, self.chain.last_hash
        self._ahead.clear()

    def note(
        self, kind: ArchiveRecordKind, body: Mapping[str, Any], stream: int | None = None, round_: int | None = None
    ) -> int:
        """Adds a record of the pit's own, and gives its id."""
        record = self.chain.next_id()
        self.chain.add(kind, stream, None, round_, to_json(body).decode(), body)
        self._news.of_the_floor |= kind in OF_THE_FLOOR
        return record

    def floor_has_changed(self) -> bool:
        """Whether any pit has added a suspension or one of the floor's alarms, or an answer, since this was asked."""
        changed, self._news.of_the_floor = self._news.of_the_floor, False
        return changed

    def tables(self) -> list[str]:
        """Names the tables that have not been taken off the floor."""
        query = """SELECT table_id FROM streams UNION SELECT table_id FROM statuses
                   EXCEPT SELECT table_id FROM statuses WHERE online IS NULL"""
        return [table for (table,) in self._rows(query)]

    def stream(self, table: str, journal: str | None = None) -> Stream | None:
        """Finds a table's journal. If none is named, it is the one that the table was last found keeping."""
        query = """SELECT id, journal FROM streams WHERE table_id = ? AND journal = coalesce(?, journal)
                   ORDER BY taken_up DESC LIMIT 1"""
        row = self.db.row(query, (table, journal))
        if row is None:
            return None
        if (stream := self._news.streams.get(row[0])) is None:
            last_seq = self._one("SELECT max(seq) FROM records WHERE stream = ? AND seq IS NOT NULL", row[0]) or 0
            stream = self._news.streams[row[0]] = Stream(row[0], table, row[1], last_seq, max(1, last_seq))
        return stream

    def taken_up_since(self, old: Stream | None, table: str, journal: str) -> Stream | None:
        """The journal, if another pit has already noted the table's change to it."""
        self.chain.lock()
        query = """SELECT 1 FROM streams WHERE table_id = ? AND journal = ?
                   AND taken_up > coalesce((SELECT taken_up FROM streams WHERE id = ?), 0)"""
        return self.stream(table, journal) if self._rows(query, table, journal, old and old.id) else None

    def journals_of(self, table: str) -> int:
        return int(self._one("SELECT count(*) FROM streams WHERE table_id = ?", table))

    def take_up(self, table: str, journal: str, *, simulated: bool) -> Stream:
        """Records that the table now keeps this journal."""
        stream = self.stream(table, journal) or Stream(self.chain.next_id(), table, journal)
        self._news.streams[stream.id] = stream
        self.note("journal", {"table": table, "journal": journal, "simulated": simulated}, stream.id)
        return stream

    def is_simulated(self, stream: Stream) -> bool:
        return bool(self._about(stream).value("SELECT simulated FROM streams WHERE id = ?", (stream.id,)))

    def keep(self, stream: Stream, event: Mapping[str, Any], body: str) -> Kept:
        """An event is kept once. One that differs from the first is kept beside it."""
        seq, held = event["seq"], []
        if seq <= stream.last_seq:
            if self._news.is_repeat(stream, seq, body):
                return "repeat"
            self._read_ahead(stream, seq)
            held = self._under(stream, seq)
        bodies = [text for kind, text in held if kind != "skipped"]
        same = [text == body or _in_one_form(text) == _in_one_form(body) for text in bodies]
        if any(same) or len(bodies) > MAX_VARIANTS:
            return "repeat" if same[0] else "differs_again"
        self._put(stream, "variant" if bodies else "event", seq, body, event)
        return "differs" if bodies else "new"

    def skip(self, stream: Stream, seq: int, why: str, text: str | None) -> bool:
        """Fills the place of an event that cannot be read. False if that place is taken."""
        if self._under(stream, seq):
            return False
        self._put(stream, "skipped", seq, to_json({"why": why, "text": text}).decode(), {})
        return True

    def event(self, stream: Stream, seq: int) -> dict[str, Any] | None:
        return next((json.loads(body) for kind, body in self._under(stream, seq) if kind == "event"), None)

    def has_variant(self, stream: Stream, seq: int) -> bool:
        return any(kind == "variant" for kind, _ in self._under(stream, seq))

    def head_seq(self, stream: Stream) -> int:
        """Gives the `seq` of the last event that published a head, or 0."""
        return int(self._one("SELECT head_seq FROM streams WHERE id = ?", stream.id))

    def restores(self, stream: Stream) -> list[Restore]:
        """Gives each time that the table started under a `seq` that was taken, the earliest first."""
        db = self._about(stream)
        query = "SELECT 1 FROM table_starts INDEXED BY restores WHERE stream = ? AND is_variant = 1 LIMIT 1"
        return trays.restored(db, [stream.id]).get(stream.id, []) if db.row(query, (stream.id,)) else []

    def last_seq_since(self, stream: Stream, restore: Restore) -> int:
        query = "SELECT max(seq) FROM records INDEXED BY by_seq WHERE stream = ? AND seq >= ? AND id >= ?"
        return int(self._about(stream).value(query, (stream.id, restore.seq, restore.record)))

    def times_under(self, stream: Stream, seq: int) -> list[int]:
        """Gives the times of the event and the variants that are held under this `seq`."""
        return [epoch_ms(json.loads(body)["time"]) for kind, body in self._under(stream, seq) if kind != "skipped"]

    def first_missing(self, stream: Stream, start: int, reach: int, from_record: int) -> int | None:
        """The first `seq` from `start` on that is not held, or None if all of the next `reach` are.

        What came before `from_record` does not count.
        """
        if start >= stream.whole_from and not from_record:
            return max(start, stream.last_seq + 1)
        query = """SELECT DISTINCT seq FROM records INDEXED BY by_seq
                   WHERE stream = ? AND seq >= ? AND seq < ? AND id >= ? ORDER BY seq"""
        span = (stream.id, start, start + reach, from_record)
        held = self._about(stream).value(f"SELECT count(*) FROM ({query}) AS held", span)
        if held == reach:
            return None
        if start + held > stream.last_seq:
            return int(start + held)
        rows = self._about(stream).rows(query, span)
        return next((wanted for wanted, (seq,) in enumerate(rows, start) if seq != wanted), start + len(rows))

    def status(self, table: str) -> tuple[bool, int] | None:
        """Whether it was last known to be online, and since when."""
        query = "SELECT online, since_ms FROM statuses WHERE table_id = ? AND online IS NOT NULL"
        row = self.db.row(query, (table,))
        return (bool(row[0]), row[1]) if row else None

    def note_status(self, table: str, online: bool | None, since_ms: int) -> None:
        """An `online` of None takes the table off the floor."""
        self.note("status", {"table": table, "online": online, "since_ms": since_ms})

    def agree_status(self, table: str, online: bool | None, since_ms: int) -> bool:
        """Notes a table's status, unless the archive has it already. Gives False if it must be tried again later.

        What another pit has only just noted may be the later news, which this one has yet to hear.
        """
        query = "SELECT online FROM statuses WHERE table_id = ?"
        if self.chain.db.rows(query, (table,)) == [(online,)] and None not in self.chain.waiting_streams:
            return True
        if self._status_is_settling(table):
            return False
        self.chain.lock()
        if self._rows(query, table) != [(online,)]:
            if self._status_is_settling(table):
                return False
            self.note_status(table, online, since_ms)
        return True

    def raise_alarm(self, stream: Stream, code: str, seq: int, round_: int | None = None, **about: object) -> None:
        self.note("alarm", {"code": code, "seq": seq, "up_to": max(seq, stream.last_seq), **about}, stream.id, round_)

    def alarmed_up_to(self, stream: Stream, code: str) -> int:
        """How far the journal had got at the last alarm of this code, or -1."""
        query = "SELECT coalesce(max(up_to), -1) FROM alarms WHERE stream = ? AND code = ?"
        return int(self._one(query, stream.id, code))

    def was_alarmed(self, stream: Stream, code: str, seq: int, after_record: int = 0) -> bool:
        query = "SELECT count(*) FROM alarms WHERE (stream, code, seq) = (?, ?, ?) AND id > ?"
        return bool(self._one(query, stream.id, code, seq, after_record))

    def open_alarms(self, table: str) -> list[PitAlarm]:
        query = """SELECT alarms.id, code, journal, alarms.seq, alarms.at_ms, streams.id, round, body FROM streams
                   JOIN alarms ON alarms.stream = streams.id JOIN records ON records.id = alarms.id
                   WHERE table_id = ? AND acknowledged_by IS NULL ORDER BY alarms.id"""
        return [PitAlarm._make((*row[:-1], json.loads(row[-1]))) for row in self._rows(query, table)]

    def alarmed_tables(self) -> list[str]:
        query = "SELECT DISTINCT table_id FROM alarms JOIN streams ON streams.id = stream WHERE acknowledged_by IS NULL"
        return [table for (table,) in self._rows(query)]

    def acknowledge(self, alarm: PitAlarm, by: str, reason: str) -> None:
        body = {"alarm": alarm.id, "by": by, "reason": reason, "code": alarm.code}
        self.note("acknowledged", body, alarm.stream, alarm.round)

    def _status_is_settling(self, table: str) -> bool:
        noted_ms = self._news.statuses.get(table)
        return noted_ms is not None and 0 <= self.clock_ms() - noted_ms < STATUS_SETTLES_MS

    def _put(self, stream: Stream, kind: ArchiveRecordKind, seq: int, body: str, event: Mapping[str, Any]) -> None:
        self.chain.add(kind, stream.id, seq, event.get("round"), body, event)
        self._ahead.get((stream.id, seq), []).append((kind, body))
        stream.holds(seq)

    def _read_ahead(self, stream: Stream, start: int) -> None:
        if (stream.id, start) not in self._ahead:
            query = "SELECT seq, kind, body FROM records WHERE stream = ? AND seq >= ? AND seq < ? ORDER BY seq, id"
            rows = self._about(stream).rows(query, (stream.id, start, start + _AHEAD))
            self._ahead = {(stream.id, seq): [] for seq in range(start, start + _AHEAD)}
            for seq, kind, body in rows:
                self._ahead[stream.id, seq].append((kind, body))

    def _under(self, stream: Stream, seq: int) -> list[tuple[ArchiveRecordKind, str]]:
        if (held := self._ahead.get((stream.id, seq))) is not None:
            return held
        query = "SELECT kind, body FROM records WHERE stream = ? AND seq = ? ORDER BY id"
        return self._about(stream).rows(query, (stream.id, seq))

    def _about(self, stream: Stream) -> Database:
        """The database for a look-up in one journal's records.

        Unlike `db`, it writes out what is waiting only if that journal needs it, since writing locks other pits out.
        """
        return self.db if stream.id in self.chain.waiting_streams else self.chain.db

    def _rows(self, query: str, *values: object) -> list[SqlRow]:
        return self.db.rows(query, values)

    def _one(self, query: str, *values: object) -> Any:
        return self.db.value(query, values)


def _in_one_form(body: str) -> str:
    return json.dumps(json.loads(body), sort_keys=True)
