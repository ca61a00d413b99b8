"""What a table sent, parsed once. Nothing from a table goes further than this without having been checked."""

import re
from typing import Annotated, Any, Final, Literal, NamedTuple, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json, to_json

from croupier.journal.times import epoch_ms
from croupier.messages.events import Event
from croupier.messages.payload import VERSION, Payload
from croupier.messages.reply import Head
from croupier.words import Words

# Seven seats, each split into four doubled hands and followed by three bettors, settle in some 300 lines of 230 bytes.
MAX_BYTES: Final = {"link": 16, "status": 1024, "event": 256 * 1024, "state": 512 * 1024, "reply": 16 * 1024 * 1024}
MAX_PAGE: Final = 1000

Why = Literal["malformed", "oversized", "newer_version", "wrong_table", "overflow"]

_MODELS: Final[dict[str, type[Payload]]] = {model.model_fields["type"].default: model for model in get_args(Event)}
_MAX_LINES: Final = 1000  # with each amount under 2**53, their sum fits SQLite's integers
_CURRENCY: Final = re.compile("[A-Z]{3}")

Count = Annotated[int, Field(ge=0, lt=2**53)]
Name = Annotated[str, Field(max_length=256)]
JournalId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,64}$")]


class UnreadableError(Exception):
    def __init__(self, why: Why) -> None:
        self.why = why


def _is_a_time(time: str) -> str:
    epoch_ms(time)
    return time


def _is_short(words: Words) -> Words:
    return Words(words.en[:600], words.fr[:600])


ShortWords = Annotated[Words, AfterValidator(_is_short)]


class _Read(BaseModel):
    """Only what the pit relies on. Codes and phases are plain text, since a newer table may have more."""

    model_config = ConfigDict(frozen=True, strict=True, extra="ignore")


class _Header(_Read):
    v: Literal[1]
    table: str
    journal: JournalId
    seq: Count
    round: Count


class _Envelope(_Header):
    seq: Count = Field(ge=1)
    time: Annotated[str, AfterValidator(_is_a_time)]
    type: Name


class OpenAlarm(_Read):
    alarm: Count
    code: Name
    holds: bool = False
    can_acknowledge: bool = False
    text: ShortWords | None = None


class Hold(_Read):
    code: Name
    cause: ShortWords


class _Phase(_Read):
    name: Name
    label: ShortWords


class _Spec(_Read):
    title: ShortWords
    phases: list[_Phase] = Field(max_length=64)


class _Range(_Read):
    min_bet: Count | None = None
    max_bet: Count | None = None


class Glance(_Header):
    """What a tile needs of a table's state."""

    game: Name
    phase: Name
    simulated: bool = False
    dealer: Name | None = None
    hold: Hold | None = None
    alarms: list[OpenAlarm] = []
    clash: Name | None = None
    spec: _Spec | None = None
    limits: _Range | None = None
    coming_limits: _Range | None = None
    suspended: list[Name] | None = None


class ResentPage(_Read):
    """The reply to `resend`. Its events are vetted one by one, so that a bad one costs no other."""

    id: str
    ok: bool
    journal: JournalId | None = None
    last_seq: Count | None = None
    first_seq: Count | None = None
    events: list[Any] = Field([], max_length=MAX_PAGE)
    heads: list[Head] | None = None


class _Status(_Read):
    online: bool


class Vetted(NamedTuple):
    event: dict[str, Any]
    body: str  # on one line, in the form in which a table writes it


M = TypeVar("M", bound=BaseModel)


def read_status(payload: bytes) -> bool | None:
    """None if the retained status has been cleared."""
    return _validated(_Status, payload).online if payload else None


def read_link(payload: bytes) -> bool:
    """Whether the table's bridge is up, by Mosquitto's word."""
    if payload not in (b"0", b"1", b""):
        raise UnreadableError("malformed")
    return payload != b"0"


def read_state(table: str, payload: bytes) -> Glance:
    glance = _validated(Glance, payload)
    if glance.table != table:
        raise UnreadableError("wrong_table")
    return glance


def read_page(payload: bytes) -> ResentPage:
    return _validated(ResentPage, payload)


def read_event(table: str, payload: bytes) -> Vetted:
    try:
        return vet_event(table, from_json(payload, allow_inf_nan=False))
    except ValueError:
        raise UnreadableError("malformed") from None


def vet_event(table: str, event: Any) -> Vetted:
    """An event of a type that this release does not know is kept, if its envelope is sound."""
    body = to_json(event, inf_nan_mode="null")
    if len(body) > MAX_BYTES["event"]:
        raise UnreadableError("oversized")
    envelope = _validated(_Envelope, body)
    if envelope.table != table:
        raise UnreadableError("wrong_table")
    event = from_json(body)  # exactly what will be read back: a number too large for JSON has become null
    if model := _MODELS.get(envelope.type):
        try:
            model.model_validate_json(body, strict=True)
        except ValidationError as error:
            if not all(each["type"] == "literal_error" and isinstance(each["input"], str) for each in error.errors()):
                raise UnreadableError("malformed") from None
        if envelope.type in ("round_settled", "round_adjusted") and not _can_be_added_up(event):
            raise UnreadableError("malformed")
    return Vetted(event, body.decode())


def _can_be_added_up(event: dict[str, Any]) -> bool:
    settled = event["type"] == "round_settled"
    amounts = [line[name] or 0 for line in event["payouts"] for name in ("stake", "net")] if settled else []
    return (
        bool(_CURRENCY.fullmatch(event["currency"]))
        and 0 <= event["decimals"] <= 8
        and len(amounts) <= 2 * _MAX_LINES
        and all(abs(amount) < 2**53 for amount in (amounts if settled else [event["amount"]]))
    )


def _validated(model: type[M], payload: bytes) -> M:
    try:
        return model.model_validate_json(payload)
    except ValidationError as error:
        versions = [each["input"] for each in error.errors() if each["loc"] == ("v",)]
        newer = any(type(version) is int and version > VERSION for version in versions)
        raise UnreadableError("newer_version" if newer else "malformed") from None
