"""The mark: a small file outside the archive that says how far the archive had got, and what people had entered in it.

An archive that has been restored from a backup is a whole chain, so nothing inside it shows what is gone.
"""

import os
from pathlib import Path
from typing import Final, Self

from pydantic import BaseModel, ValidationError

from croupier.journal.times import now_ms, rfc3339
from croupier.messages.story import printable
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.records import ENTERED_BY_HAND

MOST_ENTERED: Final = 500

_COPIED_AFTER_MS: Final = 60_000


class Entered(BaseModel):
    """An entry that a person made, in enough detail to know what to enter again. It has no amount and no free text."""

    record: int
    hash: str
    kind: str
    at_ms: int
    table: str | None
    round: int | None
    person: str
    by: str


class Loss(BaseModel):
    after_ms: int  # This is the time of the last record that was kept.
    entered: list[Entered] = []  # These are known to be gone.
    listed_whole: bool = False

    def told(self) -> list[str]:
        lines = [f"What people entered on the pit's page after {rfc3339(self.after_ms)} may be lost."]
        if self.listed_whole:
            lines = [f"Entries made on the pit's page that are lost: {len(self.entered)}."]
        for each in self.entered:
            about = (each.kind, each.table, each.round and f"round {each.round}", each.person, f"by {each.by}")
            lines.append(printable(f"{rfc3339(each.at_ms)}: {', '.join(str(part) for part in about if part)}."))
        return lines


class Mark(BaseModel):
    record: int
    hash: str
    at_ms: int  # This is by the clock that dates the records.
    entered: list[Entered]
    written_ms: int = 0  # This is by the clock that dates files.

    @classmethod
    def read(cls, path: Path) -> Self | None:
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            return None

    def write(self, path: Path) -> None:
        """Raises OSError."""
        draft = path.with_name(f"{path.name}.new")
        with open(draft, "w", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(self.model_copy(update={"written_ms": now_ms()}).model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)

    def was_copied_to(self, path: Path) -> bool:
        """It goes by the file's ctime, since a program that copies a file can keep its mtime but not its ctime."""
        return path.stat().st_ctime_ns // 1_000_000 > self.written_ms + _COPIED_AFTER_MS

    def loss_in(self, db: Database) -> Loss | None:
        """Gives None if the archive still has all that it had at this mark."""
        if _holds(db, self.record, self.hash):
            return None
        lost = [each for each in self.entered if not _holds(db, each.record, each.hash)]
        query = "SELECT at_ms FROM records WHERE id <= ? AND at_ms <= ? ORDER BY id DESC LIMIT 1"
        after_ms = db.value(query, (self.record, self.at_ms)) or 0
        return Loss(after_ms=after_ms, entered=lost, listed_whole=len(lost) < MOST_ENTERED)


def beside(archive: Path) -> Path:
    return archive.with_name(f"{archive.name}-mark")


def mark_of(db: Database, head: tuple[int, bytes], at_ms: int, before: Mark | None) -> Mark:
    """`before` is an earlier mark that the archive is known to hold."""
    query = f"""SELECT record, hash, what, records.at_ms, table_id, round, person, body FROM administration
                JOIN records ON records.id = record LEFT JOIN streams ON streams.id = records.stream
                WHERE what IN {ENTERED_BY_HAND} AND record > ? AND record <= ? ORDER BY record DESC LIMIT ?"""
    entered = list(before.entered) if before else []
    for row in reversed(db.looked_up(query, (before.record if before else 0, head[0], MOST_ENTERED))):
        fields = dict(zip(Entered.model_fields, row, strict=True))
        entered.append(Entered(**fields | {"hash": row[1].hex(), "by": _Signed.model_validate_json(row[-1]).by}))
    return Mark(record=head[0], hash=head[1].hex(), at_ms=at_ms, entered=entered[-MOST_ENTERED:])


class _Signed(BaseModel):
    by: str


def _holds(db: Database, record: int, hash_: str) -> bool:
    found = db.value("SELECT hash FROM records WHERE id = ?", (record,))
    return isinstance(found, bytes) and found.hex() == hash_
