"""What a dispute file carries. Its page is drawn from this alone, so that a check can draw it again."""

import hashlib
import json
from functools import cache
from importlib.metadata import version
from typing import Annotated, Literal
from zoneinfo import available_timezones

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from croupier.journal import records as journal
from croupier.messages.events import ROUND_ENDS
from croupier.messages.payload import EventFields
from croupier.pit.archive import records as archive
from croupier.words import Language

Hex = Annotated[str, Field(pattern="^([0-9a-f]{2})*$")]


def this_release() -> str:
    return version("croupier")


@cache
def known_zone(name: str) -> str:
    if name == "localtime" or name not in available_timezones():  # "localtime" is another zone on each machine.
        raise ValueError("it is not a time zone. Give a name such as America/Toronto")
    return name


class _Carried(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")


class _Exhibit(_Carried):
    """A record. `previous` is the hash of the one before it in its journal or archive."""

    id: int
    round: int | None
    seq: int | None
    body: str
    previous: Hex
    hash: Hex


class JournalExhibit(_Exhibit):
    """An event whose face-down card may not be told has no salt and no hashes."""

    kind: journal.Kind
    round: int
    command: str | None = None
    secret: str | None = None
    salt: Hex = ""

    def digest(self) -> str:
        fields = (self.id, self.kind, self.round, self.seq, self.command, self.body, self.secret)
        return journal.Record(*fields, bytes.fromhex(self.salt)).digest(bytes.fromhex(self.previous)).hex()


class ArchiveExhibit(_Exhibit):
    kind: archive.ArchiveRecordKind
    stream: int | None
    at_ms: int

    def digest(self) -> str:
        record = archive.ArchiveRecord(self.id, self.kind, self.stream, self.seq, self.round, self.at_ms, self.body)
        return record.digest(bytes.fromhex(self.previous)).hex()


class _Evidence(_Carried):
    format: Literal[1] = 1
    release: str = Field(default_factory=this_release)  # This release drew the page.
    language: Language = "en"
    timezone: Annotated[str, AfterValidator(known_zone)] = "UTC"
    table: str
    journal: str
    round: int
    simulated: bool
    missing: int = 0  # Its source lacks this many of the round's events.

    @property
    def text(self) -> str:
        """The JSON is in ASCII, with a line for each record, and nothing that could end the element that holds it."""
        return json.dumps(self.model_dump(), separators=(",", ":")).replace("<", "\\u003c").replace('{"id"', '\n{"id"')

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


class FromJournal(_Evidence):
    source: Literal["journal"] = "journal"
    records: list[JournalExhibit]

    def up_to_head(self) -> list[JournalExhibit]:
        """The records whose hashes run unbroken into the head that the table published at the round's end."""
        by_hash = {each.hash: each for each in self.records if each.hash}
        run, wanted = [], published_head(self)
        while wanted in by_hash:
            run.append(by_hash.pop(wanted))
            wanted = run[-1].previous
        return run[::-1]


class FromArchive(_Evidence):
    source: Literal["archive"] = "archive"
    records: list[ArchiveExhibit]


Exhibit = FromJournal | FromArchive


def events_in(evidence: Exhibit, kind: Literal["event", "variant"] = "event") -> list[EventFields]:
    """Gives them in the table's order, which need not be the one in which they reached the pit."""
    found = (json.loads(each.body) for each in evidence.records if each.kind == kind)
    return sorted(found, key=lambda event: event["seq"])


def published_head(evidence: Exhibit) -> str | None:
    ends = (event for event in events_in(evidence) if event["type"] in ROUND_ENDS and event.get("head"))
    return next((event["head"]["hash"] for event in ends), None)
