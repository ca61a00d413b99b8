"""Reading a journal offline, or beside its running table. Nothing here writes or runs a rule."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from croupier.journal import in_play
from croupier.journal.chain import Chain, starts_a_round
from croupier.journal.records import JournalError, Record, checked_tail, damaged, explained


class Told(NamedTuple):
    """A published event, and the face-down card that it concerns if that may now be told."""

    event: dict[str, Any]
    secret: str | None = None


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Read-only, and in one transaction, so that a table which is playing cannot change what is being read."""
    if not path.is_file():
        raise JournalError(f"{path} is not a file. Give the path of a journal or an archive.")
    uri = f"{path.absolute().as_uri()}?mode=ro"
    with explained(path):
        try:
            with closing(sqlite3.connect(uri, uri=True)) as probe:
                probe.execute("PRAGMA schema_version")
        except sqlite3.OperationalError:
            # On read-only media SQLite cannot make its index of the WAL. With no WAL, none is needed.
            if Path(f"{path}-wal").exists():
                raise
            uri += "&immutable=1"
        with closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as db:
            # Bad text is let through, so that the chain's check can name the damaged record.
            db.text_factory = lambda data: data.decode(errors="replace")
            db.execute("BEGIN")
            yield db


def verify(db: sqlite3.Connection, path: Path) -> str:
    """Says what was found intact, or raises a JournalError that names the first bad record."""
    chain = Chain(db, path)
    header, start = chain.header, chain.header.start
    last_id, last_hash, seq, sealed = start.record, bytes.fromhex(start.hash), start.seq, False
    try:
        for record in chain.records("ORDER BY id"):
            if record.id != last_id + 1:
                raise damaged(path, f"record {last_id + 1}, after event {seq}, has been removed or renumbered")
            if not record.follows(last_hash):
                raise damaged(path, f"record {record.id}, after event {seq}, has been changed or moved")
            if record.kind == "event":
                seq += 1
                _check_event(record, seq, last_hash, path)
            last_id, last_hash, sealed = record.id, record.hash, record.kind == "sealed"
    except sqlite3.DatabaseError as error:
        raise damaged(path, f"record {last_id + 1} cannot be read ({error})") from None
    checked_tail(db, path, last_id, last_hash)
    if (found := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise damaged(path, f"its records are whole, but SQLite's own structure is not ({found})")
    kind = "SIMULATED journal" if header.simulated else "Journal"
    counted = f"{last_id - start.record} records, {seq - start.seq} events"
    lines = [f"{kind} {header.journal} of table {header.table} is intact: {counted}."]
    if header.follows:
        lines.append(_check_link(chain))
    if sealed:
        lines.append(f"This file is sealed, after event {seq}.")
    return "\n".join([*lines, f"Head: {last_hash.hex()}"])


def _check_link(chain: Chain) -> str:
    link = chain.header.start
    follows = f"From event {link.seq + 1} and round {link.round}, it follows {link.file}"
    if not chain.has_beside(link):
        return f"{follows}, which is not beside it. That file's head must be {link.hash}."
    with chain.sealed(link):
        return f"{follows}, whose end matches."


def _check_event(record: Record, seq: int, last_hash: bytes, path: Path) -> None:
    """What catches a forger who has worked the hashes out again, but has left the published fields alone."""
    try:
        event = json.loads(record.body)
        head = event.get("head")
        sound = record.seq == event["seq"] == seq and head in (None, {"record": record.id - 1, "hash": last_hash.hex()})
    except (ValueError, KeyError, AttributeError):
        sound = False
    if not sound:
        raise damaged(
            path, f"record {record.id} is not the event {seq} that was published, or the chain up to it differs"
        )


def events(db: sqlite3.Connection, path: Path) -> Iterator[str]:
    """This file's, exactly as they were published."""
    return (_body(record, path) for record in Chain(db, path).records("WHERE kind = 'event' ORDER BY id"))


def last_round(db: sqlite3.Connection) -> int | None:
    """The latest that has had a card."""
    path = Path(db.execute("PRAGMA database_list").fetchone()[2])
    for chain in Chain(db, path).and_earlier():
        for event in filter(starts_a_round, chain.records("WHERE kind = 'event' ORDER BY id DESC")):
            return event.round
    return None


def one_round(db: sqlite3.Connection, path: Path, number: int) -> list[Told]:
    """It also looks in the sealed files beside this one. No face-down card is given while it may be in play."""
    chain, latest = Chain(db, path), last_round(db)
    told = _round_with_secrets(chain, number)
    own = [each.event for each in told]
    if not _is_over(own, latest):
        return [each._replace(secret=None) for each in told]
    withheld: set[int | None] = set() if in_play.has_placed(own, 0) else {None}
    if carried := in_play.left_over(own):
        following = [each.event for each in _round_with_secrets(chain, number + 1)]
        if not (_is_over(following, latest) and in_play.has_placed(following, len(carried))):
            withheld |= carried
    return [each._replace(secret=None) if each.event.get("n") in withheld else each for each in told]


def _is_over(events: list[dict[str, Any]], latest: int | None) -> bool:
    return in_play.has_ended(events) and not (events[0]["round"] == latest and in_play.is_being_revised(events))


def _round_with_secrets(newest: Chain, number: int) -> list[Told]:
    told: list[Told] = []
    for chain in newest.and_earlier():
        records = chain.records("WHERE seq IS NOT NULL AND round = ? ORDER BY id", number)
        told[:0] = [Told(_event(record, chain.path), record.secret) for record in records]
        if chain.header.start.round < number:
            break
    if not told and (link := chain.header.start).round > number:
        raise JournalError(f"Round {number} is in {link.file} or an earlier sealed file. Name that file instead.")
    return told


def check_round(db: sqlite3.Connection, path: Path, number: int) -> None:
    """Raises a JournalError if a record of the round, or one beside it, has been edited, moved or removed."""
    neighbours = """WHERE id IN (SELECT id + step FROM records, (SELECT -1 AS step UNION SELECT 0 UNION SELECT 1)
                    WHERE round = ?) AND kind != 'header' ORDER BY id"""
    for chain in Chain(db, path).and_earlier():
        for record in list(chain.records(neighbours, number)):
            if (before := chain.first("WHERE id = ?", record.id - 1)) is None:
                raise damaged(chain.path, f"record {record.id - 1} has been removed or renumbered")
            if not record.follows(before.hash):
                raise damaged(chain.path, f"record {record.id} has been changed or moved")
        if chain.first("WHERE round > ? AND kind = 'event'", number) is None:
            chain.end()  # No later event would show that the round's last records were cut off.
        if chain.header.start.round < number:
            break


def _event(record: Record, path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(_body(record, path)))
    except (ValueError, TypeError):
        raise damaged(path, f"record {record.id} cannot be read") from None


def _body(record: Record, path: Path) -> str:
    if not record.body:
        raise damaged(path, f"record {record.id} cannot be read")
    return record.body
