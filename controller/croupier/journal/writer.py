"""The daemon's side of a journal. One process holds it, and one thread uses it."""

import json
import logging
import secrets
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Final, Literal, NamedTuple, Self, TypeVar

from croupier.journal import restored, sealing
from croupier.journal.appending import Batch, begin_file
from croupier.journal.chain import Chain
from croupier.journal.file import sole_writer
from croupier.journal.packing import phrases_for
from croupier.journal.records import FORMAT, Header, JournalError, Kind, Record, SealedEnd, damaged, explained
from croupier.journal.times import now_ms, rfc3339
from croupier.messages.events import InRound, RoundEnded
from croupier.messages.payload import VERSION
from croupier.messages.reply import Head
from croupier.messages.topics import ROLES

log = logging.getLogger(__name__)

T = TypeVar("T")

# They are counted for each role, so that a busy dealer's never crowd out a supervisor's.
CARRIED_COMMANDS: Final = 1000
_MOST_EARLIER: Final = 500  # A header lists this many sealed files, and the table cannot look into older ones.
_CACHE_KIB: Final = 256  # A small cache is enough, since play touches only the file's end.
_IN_USE: Final = "is in use by another table daemon. Stop that one, or give this table its own journal."


class TakenInput(NamedTuple):
    """An input, and all that it caused."""

    kind: Kind
    round: int
    body: str
    time: str
    command: str | None = None
    events: Sequence[InRound] = ()
    checkpoint: str | None = None
    book: str | None = None  # This part of a checkpoint seldom changes, and is given only when it has.


class NotSealedError(Exception):
    """The journal is as it was, and play may go on."""


class Journal:
    def __init__(self, path: Path, table: str, game: str, *, simulated: bool, durable: bool = True) -> None:
        """Opens it, or makes it. Only a simulation may give up durability."""
        self.path, self._durable = path, durable
        self.header = Header(journal=secrets.token_hex(4), table=table, game=game, simulated=simulated)
        self.last_seq = 0
        self.published_seq = 0  # All events up to this one have reached the broker. It is stored with the next commit.
        self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()

    @property
    def all_published(self) -> bool:
        return self.published_seq >= self.last_seq

    def commit(self, taken: TakenInput) -> list[str]:
        """Once this returns, the input survives a power cut. Gives the events as they are to be published."""
        batch, seq, published = Batch(*self._end), self.last_seq, []
        batch.add(taken.kind, taken.round, taken.body, command=taken.command)
        for round_, event, secret in taken.events:
            seq += 1
            if isinstance(event, RoundEnded):
                event = event.model_copy(update={"head": Head(record=batch.last_id, hash=batch.last_hash.hex())})
            body = f'{self._envelope},"seq":{seq},"time":"{taken.time}","round":{round_},{event.model_dump_json()[1:]}'
            published.append(body)
            batch.add("event", round_, body, seq=seq, secret=secret)
        if taken.book:
            batch.add("book", taken.round, taken.book)
        if taken.checkpoint:
            batch.add("checkpoint", taken.round, taken.checkpoint)
        self._write(batch)
        self.last_seq = seq
        return published

    def note_published(self) -> None:
        """This is called at a clean stop, so that the next start repeats nothing."""
        self._write(Batch(*self._end))

    def seal(self, round_: int, *, has_book: bool) -> Path:
        """Goes on in a new file, and gives the sealed one. The last record must be a checkpoint before this round.

        `has_book` says whether there is a `book` record to carry over. Format 1 has no index of those, so looking for
        one that is not there would read the whole file.
        """
        if not (self.all_published and self.file.in_place()):
            raise NotSealedError("The broker lacks some of its events, or it has been moved.")
        batch = Batch(*self._end)
        last = batch.add("sealed", 0, json.dumps({"time": rfc3339(now_ms())}))
        name, part = sealing.sealed_name(self.path, self.header, last), self.header.part
        link = SealedEnd(file=name, part=part, record=last.id, hash=last.hash.hex(), seq=self.last_seq, round=round_)
        try:
            with explained(self.path), sealing.writing_next(self.path) as db:
                self.file.keep_readers_out()
                begin_file(db, self._new_header(link), self._carried(has_book=has_book))
            self._write(batch)
        except JournalError as error:
            self.close()
            self._open()
            raise NotSealedError(str(error)) from None
        self._go_on_after(last)
        return self.path.resolve().with_name(name)

    def answered(self, command: str) -> str | None:
        """The input that a command of this sender and id made, if one has."""
        with explained(self.path):
            record = self._chain.first("WHERE command = ?", command)
        return record.body if record else None

    def events(self, from_seq: int, limit: int) -> list[str]:
        """They stop short where a sealed file is no longer to be had."""
        bodies: list[str] = []
        while (seq := from_seq + len(bodies)) <= self.last_seq and len(bodies) < limit:
            found = self._look_up("seq", seq - 1, partial(Chain.events, from_seq=seq, limit=limit - len(bodies)))
            if not found or [each.seq for each in found] != list(range(seq, seq + len(found))):
                if seq > self.header.start.seq:
                    raise damaged(self.path, f"events from {from_seq} on are missing")
                break
            bodies += [record.body for record in found]
        return bodies

    def first_kept_after(self, seq: int) -> int:
        """The first event of the next file that is still to be had."""
        links = self.header.links
        starts = (link.seq for link, after in pairwise(links) if link.seq >= seq and self._chain.has_beside(after))
        return next(starts, self.header.start.seq) + 1

    def round_opening(self, number: int) -> tuple[str, str] | None:
        """The `round_started` of a round, and the last checkpoint before it."""
        return self._look_up("round", number, lambda chain: chain.round_opening(number))

    def head(self, record: int) -> Head:
        """A record's hash worked out afresh from the one before it, so that an edit of either shows."""
        clause = "WHERE id IN (?, ?) ORDER BY id"
        rows = self._look_up("record", record - 1, lambda chain: list(chain.records(clause, record - 1, record))) or []
        sound = len(rows) == 2 and rows[1].follows(rows[0].hash)
        return Head(record=record, hash=rows[1].hash.hex() if sound else "")

    def last_book(self) -> str:
        return self._checked_book().body

    def since_checkpoint(self) -> list[Record]:
        with explained(self.path):
            return self._chain.since_checkpoint()

    def _look_up(self, count: Literal["record", "seq", "round"], reached: int, find: Callable[[Chain], T]) -> T | None:
        """Looks in the first file that ends with that count past `reached`. A bad sealed file never stops play."""
        link = next((each for each in self.header.links if getattr(each, count) > reached), None)
        if link is None:
            with explained(self.path):
                return find(self._chain)
        try:
            if self._chain.has_beside(link):
                with self._chain.sealed(link) as chain:
                    return find(chain)
        except JournalError as error:
            log.warning("A sealed file of the journal is passed over. %s", error)
        return None

    def _open(self) -> None:
        wanted = self.header
        with ExitStack() as stack, explained(self.path):
            sealing.promote_next(self.path)
            self.file = stack.enter_context(sole_writer(self.path, _IN_USE))
            if self.file.is_new():
                self.file.prepare(durable=self._durable)
                begin_file(self.file.db, self._new_header(None))
            self.file.db.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            self._chain = Chain(self.file.db, self.path)
            self.header = self._chain.header
            self._check_owner(wanted)
            last, published_seq = self._chain.end()
            self.published_seq = max(self.published_seq, published_seq)
            if last.kind != "sealed":
                restored.notice(self.file.db, self.path)
                self.file.prepare(durable=self._durable)
                sealing.discard_next(self.path)
            elif not sealing.next_file(self.path).exists():
                raise JournalError(f"{self.path} is sealed. Give that name to the file that the table went on in.")
            event = self._chain.latest("event")
            self._stack = stack.pop_all()
        self._end, self.last_seq = (last.id, last.hash), (event and event.seq) or self.header.start.seq
        self._envelope = _envelope_of(self.header)
        if last.kind == "sealed":
            self._go_on_after(last)

    def _check_owner(self, wanted: Header) -> None:
        found = self.header
        if found.simulated != wanted.simulated:
            kind = "simulated" if found.simulated else "live"
            raise JournalError(f"{self.path} is a {kind} table's journal, and the two never mix. Name another file.")
        if (found.table, found.game) != (wanted.table, wanted.game):
            raise JournalError(
                f"{self.path} is the journal of table {found.table} ({found.game}). Give each table and game its own."
            )

    def _new_header(self, follows: SealedEnd | None) -> Header:
        phrases = phrases_for(_envelope_of(self.header), rfc3339(now_ms()))
        changes = {"format": FORMAT, "follows": follows, "earlier": self.header.links[-_MOST_EARLIER:]}
        return self.header.model_copy(update=changes | {"phrases": phrases})

    def _carried(self, *, has_book: bool) -> list[Record]:
        """The records that are copied into the next file, so that the table can do without the sealed one."""
        clause = (
            "WHERE id IN (SELECT id FROM records WHERE command BETWEEN ? AND ? ORDER BY id DESC LIMIT ?) ORDER BY id"
        )
        answered = [
            record._replace(kind="answered", round=0)
            for role in ROLES
            for record in self._chain.records(clause, f"{role}/", f"{role}0", CARRIED_COMMANDS)
        ]
        return [*answered, *([self._checked_book()] if has_book else []), *self._chain.since_checkpoint()]

    def _checked_book(self) -> Record:
        with explained(self.path):
            found = self._chain.latest("book")
        if not found or not self.head(found.id).hash:
            raise damaged(self.path, "the record of its ledger is missing or has been changed")
        return found

    def _go_on_after(self, sealed: Record) -> None:
        with explained(self.path), self._stack:
            sealing.retire(self.file, sealing.sealed_name(self.path, self.header, sealed))
        self._open()

    def _write(self, batch: Batch) -> None:
        try:
            batch.write(self.file.db, self._chain.packing, self.published_seq)
        except sqlite3.Error:
            # `explained` is entered only after a failure, since entering it would add to every card's delay.
            with explained(self.path):
                raise
        self._end = batch.last_id, batch.last_hash


def _envelope_of(header: Header) -> str:
    """How each event begins."""
    return json.dumps({"v": VERSION, "table": header.table, "journal": header.journal}, separators=(",", ":"))[:-1]
