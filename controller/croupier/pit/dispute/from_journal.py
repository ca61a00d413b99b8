"""Which of a journal's records go into a round's file.

Beside the round's events go the inputs from its start to its end, since only an unbroken run leads to the published
head. A record that may not be told is left out with its salt, so no hash in the file can be searched for it.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from croupier.journal import in_play, reader
from croupier.journal.chain import Chain, starts_a_round
from croupier.journal.records import JournalError, Record, damaged
from croupier.messages.events import ROUND_ENDS
from croupier.pit.dispute.evidence import FromJournal, JournalExhibit
from croupier.pit.dispute.scope import OTHER_COMMANDS, is_of_play


class _Found(NamedTuple):
    record: Record
    previous: bytes
    body: dict[str, Any]

    @property
    def type(self) -> str:
        return str(self.body["type"]) if self.record.kind == "event" else self.record.kind


def gather(newest: Chain, number: int) -> FromJournal:
    latest = reader.last_round(newest.db)
    events: list[_Found] = []
    inputs: list[_Found] = []
    for chain in newest.and_earlier():
        own = list(_checked(chain, "WHERE seq IS NOT NULL AND round = ?", number))
        events[:0] = (each for each in own if is_of_play(each.body))
        inputs += _inputs_of_play(chain, own)
        if chain.header.start.round < number:
            break
    if not events:
        raise JournalError(f"{newest.path} has no round {number}. Its latest is {latest or 'yet to come'}.")
    is_being_revised = number == latest and in_play.is_being_revised([each.body for each in events])
    if is_being_revised or not _keeps_its_cards(inputs, events):
        inputs = []
    first = inputs[0].record.id if inputs else None
    found = sorted([*events, *filter(_may_be_told, inputs)], key=lambda each: each.record.id)
    header, exhibits = newest.header, list(_exhibits(found, first))
    return FromJournal(
        table=header.table, journal=header.journal, round=number, simulated=header.simulated, records=exhibits
    )


def _checked(chain: Chain, clause: str, *values: object) -> Iterator[_Found]:
    for record in list(chain.records(f"{clause} ORDER BY id", *values)):
        before = chain.first("WHERE id = ?", record.id - 1)
        if before is None or not record.follows(before.hash):
            raise damaged(chain.path, f"record {record.id} has been changed or moved")
        yield _Found(record, before.hash, json.loads(record.body))


def _inputs_of_play(chain: Chain, events: Sequence[_Found]) -> list[_Found]:
    """Gives the inputs from the one that started the round to the one that ended it, or none if it has not ended."""
    start = next((each.record.id for each in events if starts_a_round(each.record)), None)
    end = next((each.record.id for each in events if each.type in ROUND_ENDS), None)
    first = chain.first("WHERE id < ? AND kind = 'input' ORDER BY id DESC", start) if start else None
    clause = "WHERE id BETWEEN ? AND ? AND kind IN ('input', 'faulted')"
    return list(_checked(chain, clause, first.id, end)) if first and end else []


def _keeps_its_cards(inputs: Sequence[_Found], events: Sequence[_Found]) -> bool:
    """Whether every card found its place in this round. One that was left aside or waiting may open the next."""
    waiting: Counter[str | None] = Counter()
    for each in sorted([*inputs, *events], key=lambda each: each.record.id):
        if each.type == "input" and (read := each.body["input"].get("card")):
            waiting[read] += 1
        if each.type == "card_drawn":
            waiting -= Counter([each.record.secret or each.body["card"]])
    return not waiting and not in_play.left_over([each.body for each in events])


def _may_be_told(logged: _Found) -> bool:
    """A card in a refused command was never placed, and some commands are no part of the round."""
    command, reply = logged.body["input"].get("command"), logged.body["reply"]
    return not command or (command["do"] not in OTHER_COMMANDS and bool(reply["ok"] or not command.get("card")))


def _exhibits(found: Sequence[_Found], first: int | None) -> Iterator[JournalExhibit]:
    """Face-down cards are told from the record `first` to the round's end. After that, only a revision's are."""
    ended = False
    for record, previous, body in found:
        told = first is not None and record.id >= first and (not ended or body["type"] == "round_corrected")
        ended |= body.get("type") in ROUND_ENDS
        hashes = {"salt": record.salt.hex(), "previous": previous.hex(), "hash": record.hash.hex()}
        withheld = dict.fromkeys(hashes, "") | {"secret": None}
        yield JournalExhibit.model_validate(record._asdict() | (hashes if told or not record.secret else withheld))
