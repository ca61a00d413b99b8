"""Checking a dispute file: by itself, and against the journal or the archive that it came from."""

import json
from pathlib import Path
from typing import Annotated, Final, NamedTuple

from jinja2 import UndefinedError
from pydantic import Field, TypeAdapter

from croupier.journal.records import JournalError, explained
from croupier.messages.story import printable
from croupier.pit.dispute import page, proof
from croupier.pit.dispute.evidence import Exhibit, FromJournal, JournalExhibit, events_in, published_head, this_release

MAX_BYTES: Final = 64 * 1024 * 1024

_EVIDENCE: Final[TypeAdapter[Exhibit]] = TypeAdapter(Annotated[Exhibit, Field(discriminator="source")])
_MISSHAPEN: Final = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, UndefinedError)


class Found(NamedTuple):
    text: str
    page_checked: bool


def read(path: Path) -> Exhibit:
    """Reads its records, and checks each against its hash."""
    carried = _bytes(path).rpartition(page.RECORDS.encode())[2].partition(b"</script>")[0]
    try:
        evidence = _EVIDENCE.validate_python(json.loads(carried))
        fault = _fault(evidence)
        page.draw(evidence)
    except _MISSHAPEN:
        fault = "it carries no records that this release can read"
    if fault:
        raise _unsound(path, fault)
    return evidence


def verify(path: Path, evidence: Exhibit, head: str | None = None) -> Found:
    """`head` is one that the table published, as somebody else has it."""
    page_agrees = _bytes(path) == page.draw(evidence)
    if not page_agrees and evidence.release == this_release():
        raise JournalError(
            f"{path} does not show what this release draws from its records. It has been changed, or saved again by a "
            f"browser. Do not rely on it. {redrawing(evidence)}"
        )
    if head and not (isinstance(evidence, FromJournal) and evidence.up_to_head() and head == published_head(evidence)):
        raise JournalError(
            f"The records of {path} do not lead to that head. Only a file from the table's journal can, and only to "
            "the `head` of the round's end. Check the hash, or use --against."
        )
    kind = "SIMULATED table" if evidence.simulated else "table"
    found = f"Round {evidence.round} of {kind} {evidence.table}, journal {evidence.journal}, from the {evidence.source}"
    if page_agrees:
        lines = [f"{found}: the page and its {len(evidence.records)} records agree.", proof.ALONE.en]
    else:
        lines = [
            f"{found}: its {len(evidence.records)} records agree with their hashes, but its PAGE WAS NOT CHECKED.",
            f'It says that release "{evidence.release}" drew it, and {this_release()} draws another page. That may be '
            "other wording, or a forgery that names another release. The file is not signed.",
        ]
    lines += [f"Fingerprint: {evidence.fingerprint}", *(each.en for each in proof.claims(evidence))]
    lines += ["They lead to the head that you gave."] if head else []
    return Found("\n".join(map(printable, lines)), page_agrees)


def redrawing(evidence: Exhibit) -> str:
    return f"`croupier journal export FILE --round {evidence.round}` draws a new page from its records."


def compare(path: Path, evidence: Exhibit, source: Exhibit, name: str) -> str:
    """`source` is the same round, gathered afresh. It may have grown since."""
    alike = evidence.source == source.source
    held, due = (_contents(each, whole=alike) for each in (evidence, source))
    noun, last = "record" if alike else "event", max(held)
    if (evidence.table, evidence.journal) != (source.table, source.journal):
        raise JournalError(f"{name} is journal {source.journal} of table {source.table}. Give the one in {path}.")
    if evidence.simulated != source.simulated:
        raise _unsound(path, f"{name} has the table as {'simulated' if source.simulated else 'live'}")
    if differing := [at for at in held if not held[at].items() <= due.get(at, {}).items()]:
        raise _unsound(path, f"its {noun} {differing[0]} is not in {name}, or is different there")
    lacking = [at for at in due if at not in held and due[at]["kind"] not in ("input", "faulted")]
    if left_out := [at for at in lacking if at < last]:
        raise _unsound(path, f"it leaves out {noun} {left_out[0]} of {name}")
    if alike and not lacking and evidence.missing < source.missing:
        raise _unsound(path, f"it does not say that {name} lacks {source.missing} events of this round")
    lines = [f"Its {len(held)} {noun}s are those of {name}."]
    if not alike:
        lines.append(f"Nothing else could be compared, since the file was made from the {evidence.source}.")
    if lacking:
        lines.append(f"{name} has {len(lacking)} LATER {noun}s of this round. Make a new file to see them.")
    return "\n".join(lines)


def _contents(evidence: Exhibit, *, whole: bool) -> dict[int, dict[str, object]]:
    """Records by their ids, or else events by `seq`. What a file withholds is not compared."""
    if whole:
        return {each.id: each.model_dump(include=None if each.hash else {"kind", "body"}) for each in evidence.records}
    return {event["seq"]: {"kind": "event", "event": event} for event in events_in(evidence)}


def _fault(evidence: Exhibit) -> str | None:
    seqs = [each.seq or 0 for each in evidence.records if each.kind == "event"]
    if len(set(seqs)) < len(seqs) or (isinstance(evidence, FromJournal) and seqs != sorted(seqs)):
        return "its events are repeated or out of order"
    before = None
    for each in evidence.records:
        withheld = isinstance(each, JournalExhibit) and (each.kind, each.secret, each.hash) == ("event", None, "")
        if not withheld and each.digest() != each.hash:
            return f"record {each.id} has been changed"
        touching = before and before.hash and each.hash and each.id == before.id + 1
        if before and (each.id <= before.id or (touching and each.previous != before.hash)):
            return f"record {each.id} does not follow record {before.id}"
        if each.kind in ("event", "variant"):
            event = json.loads(each.body)
            due = (evidence.table, evidence.journal, evidence.round, each.seq)
            if tuple(event[name] for name in ("table", "journal", "round", "seq")) != due:
                return f"record {each.id} is not of this round"
        before = each
    return None


def _bytes(path: Path) -> bytes:
    with explained(path):
        if path.stat().st_size > MAX_BYTES:
            raise _unsound(path, "it is larger than any round's file")
        return path.read_bytes()


def _unsound(path: Path, cause: str) -> JournalError:
    return JournalError(f"{path} is not a sound dispute file: {cause}. Keep it as evidence, and ask for a new one.")
