"""The few fields of a table's state that its tile needs.

A state is some 9 kB and follows nearly every event, so reading it was the pit's largest cost. msgspec skips the rest of
it without building anything, which pydantic cannot do.
"""

from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct

from croupier.messages.payload import VERSION
from croupier.pit.recording.vetting import JOURNAL_ID, UnreadableError
from croupier.words import Words

_MOST_LETTERS: Final = 600

_Count = Annotated[int, Meta(ge=0, lt=2**53)]
_Name = Annotated[str, Meta(max_length=256)]  # Codes and phases are plain text, since a newer table may have more.


class _Text(Struct):
    en: str
    fr: str

    @property
    def words(self) -> Words:
        return Words(self.en[:_MOST_LETTERS], self.fr[:_MOST_LETTERS])


class _OpenAlarm(Struct):
    alarm: _Count
    code: _Name
    holds: bool = False
    can_acknowledge: bool = False
    text: _Text | None = None


class _Hold(Struct):
    code: _Name
    cause: _Text


class _Phase(Struct):
    name: _Name
    label: _Text


class _Spec(Struct):
    title: _Text
    phases: Annotated[list[_Phase], Meta(max_length=64)]


class _BetRange(Struct):
    min_bet: _Count | None = None
    max_bet: _Count | None = None


class _Versioned(Struct):
    v: int


class StateGlance(Struct):
    v: Literal[1]
    table: str
    journal: Annotated[str, Meta(pattern=rf"\A{JOURNAL_ID}\Z")]
    seq: _Count
    round: _Count
    game: _Name
    phase: _Name
    simulated: bool = False
    dealer: _Name | None = None
    hold: _Hold | None = None
    alarms: list[_OpenAlarm] = msgspec.field(default_factory=list)
    clash: _Name | None = None
    spec: _Spec | None = None
    limits: _BetRange | None = None
    coming_limits: _BetRange | None = None
    suspended: list[_Name] | None = None


_UNREADABLE: Final = (msgspec.DecodeError, UnicodeError, RecursionError)
_DECODER: Final = msgspec.json.Decoder(StateGlance)


def read_state(table: str, payload: bytes) -> StateGlance:
    try:
        glance = _DECODER.decode(payload)
    except _UNREADABLE:
        raise UnreadableError("newer_version" if _is_newer(payload) else "malformed") from None
    if glance.table != table:
        raise UnreadableError("wrong_table")
    return glance


def _is_newer(payload: bytes) -> bool:
    try:
        return msgspec.json.decode(payload, type=_Versioned).v > VERSION
    except _UNREADABLE:
        return False
