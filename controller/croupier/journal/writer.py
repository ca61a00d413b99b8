"""The daemon's side of a journal. One process holds it, and one thread uses it."""

import json
import secrets
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Final, NamedTuple, Self

from croupier.journal.file import sole_writer
from croupier.journal.records import (
    COLUMNS,
    SCHEMA,
    Header,
    JournalError,
    Kind,
    Record,
    damaged,
    explained,
    read_header,
    seal,
    sealed_tail,
)
from croupier.messages.commands import Head
from croupier.messages.events import InRound, RoundEnded
from croupier.messages.payload import VERSION

_INSERT: Final = f"INSERT INTO records ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
_IN_USE: Final = "is in use by another table daemon. Stop that one, or give this table its own journal."


class Entry(NamedTuple):
    """An input, and all that it caused."""

    kind: Kind
    round: int
    body: str
    time: str
    command: str | None = None
    events: Sequence[InRound] = ()
    checkpoint: str | None = None
    book: str | None = None  # the part of a checkpoint that seldom changes, if it has


class Journal:
    def __init__(self, path: Path, table: str, game: str, *, simulated: bool, durable: bool = True) -> None:
        """Opens it, or makes it. Only a simulation may give up durability."""
        self.path = path
        self.last_seq = 0
        self.published_seq = 0  # all up to here have reached the broker; it is stored with the next commit
        self._last_id, self._last_hash = 0, b""
        with ExitStack() as stack, explained(path):
            self.file = stack.enter_context(sole_writer(path, _IN_USE))
            self._db = self.file.db
            self._open(Header(journal=secrets.token_hex(4), table=table, game=game, simulated=simulated), durable)
            self._stack = stack.pop_all()
        envelope = {"v": VERSION, "table": table, "journal": self.header.journal}
        self._envelope = json.dumps(envelope, separators=(",", ":"))[:-1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    def commit(self, entry: Entry) -> list[str]:
        """Once this returns, the entry survives a power cut. Gives the events as they are to be published."""
        rows: list[Record] = []
        seq, published = self.last_seq, []
        self._chain(rows, entry.kind, entry.round, entry.body, command=entry.command)
        for round_, event, secret in entry.events:
            seq += 1
            if isinstance(event, RoundEnded):
                event = event.model_copy(update={"head": Head(record=rows[-1].id, hash=rows[-1].hash.hex())})
            body = f'{self._envelope},"seq":{seq},"time":"{entry.time}","round":{round_},{event.model_dump_json()[1:]}'
            published.append(body)
            self._chain(rows, "event", round_, body, seq=seq, secret=secret)
        if entry.book:
            self._chain(rows, "book", entry.round, entry.book)
        if entry.checkpoint:
            self._chain(rows, "checkpoint", entry.round, entry.checkpoint)
        with explained(self.path):
            self._write(rows)
        self.last_seq = seq
        return published

    def note_published(self) -> None:
        """At a clean stop, so that the next start repeats nothing."""
        with explained(self.path):
            self._write([])

    def answered(self, command: str) -> str | None:
        """The input that a command of this sender and id made, if one has."""
        with explained(self.path):
            row = self._db.execute("SELECT body FROM records WHERE command = ?", (command,)).fetchone()
        return row[0] if row else None

    def events(self, from_seq: int, limit: int) -> list[str]:
        with explained(self.path):
            query = "SELECT body FROM records WHERE seq >= ? ORDER BY seq LIMIT ?"
            bodies = [body for (body,) in self._db.execute(query, (from_seq, limit))]
        if len(bodies) != max(0, min(limit, self.last_seq - from_seq + 1)):
            raise damaged(self.path, f"events from {from_seq} on are missing")
        return bodies

    def round_opening(self, number: int) -> tuple[str, str] | None:
        """The `round_started` of a round, and the last checkpoint before it."""
        query = """SELECT body, (SELECT body FROM records WHERE id < started.id AND kind = 'checkpoint'
                                 ORDER BY id DESC LIMIT 1)
                   FROM records AS started
                   WHERE seq IS NOT NULL AND round = ? AND json_extract(body, '$.type') = 'round_started'"""
        with explained(self.path):
            found: tuple[str, str] | None = self._db.execute(query, (number,)).fetchone()
        return found

    def head(self, record: int) -> Head:
        """A record's hash worked out afresh from the one before it, so that an edit of either shows."""
        with explained(self.path):
            query = f"SELECT {COLUMNS} FROM records WHERE id IN (?, ?) ORDER BY id"
            rows = [Record(*row) for row in self._db.execute(query, (record - 1, record))]
        sound = len(rows) == 2 and rows[1].follows(rows[0].hash)
        return Head(record=record, hash=rows[1].hash.hex() if sound else "")

    def last_book(self) -> str:
        with explained(self.path):
            found = self._db.execute("SELECT id, body FROM records WHERE kind = 'book' ORDER BY id DESC").fetchone()
        if not found or not self.head(found[0]).hash:
            raise damaged(self.path, "the record of its ledger is missing or has been changed")
        return str(found[1])

    def since_checkpoint(self) -> list[Record]:
        """The last checkpoint and all after it, checked against the chain. Empty in a new journal."""
        with explained(self.path):
            start = self._db.execute(
                "SELECT id FROM records WHERE kind = 'checkpoint' ORDER BY id DESC LIMIT 1"
            ).fetchone()
            query = f"SELECT {COLUMNS} FROM records WHERE id >= ? ORDER BY id"
            before, *records = [Record(*row) for row in self._db.execute(query, (start[0] - 1 if start else 1,))]
        for record in records:
            if not record.follows(before.hash):
                raise damaged(self.path, f"record {before.id + 1} is missing or has been changed")
            before = record
        return records

    def _open(self, wanted: Header, durable: bool) -> None:
        new = self.file.is_new()
        self.header = wanted if new else read_header(self._db, self.path)
        self._check_owner(wanted)
        self.file.prepare(durable=durable)
        if new:
            rows: list[Record] = []
            self._chain(rows, "header", 0, wanted.model_dump_json())
            self._write(rows, first=(*SCHEMA, "INSERT INTO tail VALUES (0, 0, x'')"))
        else:
            self._find_tail()

    def _check_owner(self, wanted: Header) -> None:
        found = self.header
        if found.simulated != wanted.simulated:
            kind = "simulated" if found.simulated else "live"
            raise JournalError(f"{self.path} is a {kind} table's journal, and the two never mix. Name another file.")
        if (found.table, found.game) != (wanted.table, wanted.game):
            raise JournalError(
                f"{self.path} is the journal of table {found.table} ({found.game}). Give each table and game its own."
            )

    def _find_tail(self) -> None:
        db = self._db
        self._last_id, self._last_hash = db.execute("SELECT id, hash FROM records ORDER BY id DESC LIMIT 1").fetchone()
        self.last_seq = db.execute("SELECT max(seq) FROM records WHERE seq IS NOT NULL").fetchone()[0] or 0
        self.published_seq = sealed_tail(db, self.path, self._last_id, self._last_hash)

    def _chain(
        self,
        rows: list[Record],
        kind: Kind,
        round_: int,
        body: str,
        *,
        seq: int | None = None,
        command: str | None = None,
        secret: str | None = None,
    ) -> None:
        last_id, last_hash = (rows[-1].id, rows[-1].hash) if rows else (self._last_id, self._last_hash)
        record = Record(last_id + 1, kind, round_, seq, command, body, secret, secrets.token_bytes(16))
        rows.append(Record(*record[:-1], record.digest(last_hash)))

    def _write(self, rows: list[Record], first: Sequence[str] = ()) -> None:
        last_id, last_hash = (rows[-1].id, rows[-1].hash) if rows else (self._last_id, self._last_hash)
        db, published = self._db, self.published_seq
        db.execute("BEGIN IMMEDIATE")
        with db:
            for statement in first:
                db.execute(statement)
            db.executemany(_INSERT, rows)
            tail = (last_id, published, seal(last_id, last_hash, published))
            db.execute("UPDATE tail SET record = ?, published_seq = ?, seal = ?", tail)
        self._last_id, self._last_hash = last_id, last_hash
