"""What a table sent, parsed once. Nothing from a table goes further than this without having been checked."""

import re
from typing import Annotated, Any, Final, Literal, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json, to_json

from croupier.journal.times import epoch_ms
from croupier.messages.events import Event
from croupier.messages.payload import VERSION, Payload
from croupier.messages.reply import Head

# Seven seats, each split into four doubled hands and followed by three bettors, settle in some 300 lines of 230 bytes.
MAX_BYTES: Final = {"link": 16, "status": 1024, "event": 256 * 1024, "state": 512 * 1024, "reply": 16 * 1024 * 1024}
MAX_PAGE: Final = 1000

Why = Literal["malformed", "oversized", "newer_version", "wrong_table", "overflow"]

_MODELS: Final[dict[str, type[Payload]]] = {model.model_fields["type"].default: model for model in get_args(Event)}
_MAX_LINES: Final = 1000  # With each amount under 2**53, their sum fits SQLite's integers.
_CURRENCY: Final = re.compile("[A-Z]{3}")

WholeNumber = Annotated[int, Field(ge=0, lt=2**53)]
ShortText = Annotated[str, Field(max_length=256)]
JOURNAL_ID: Final = "[A-Za-z0-9_.-]{1,64}"
JournalId = Annotated[str, Field(pattern=f"^{JOURNAL_ID}$")]


class UnreadableError(Exception):
    def __init__(self, why: Why) -> None:
        self.why = why


class _Read(BaseModel):
    """These models have only what the pit relies on.

    Codes and phases are plain text, since a newer table may have more.
    """

    model_config = ConfigDict(frozen=True, strict=True, extra="ignore")


class _Envelope(_Read):
    v: Literal[1]
    table: str
    journal: JournalId
    seq: WholeNumber = Field(ge=1)
    round: WholeNumber
    time: str
    type: ShortText


class ResentPage(_Read):
    """The reply to `resend`. Its events are vetted one by one, so that a bad one costs no other."""

    id: str
    ok: bool
    journal: JournalId | None = None
    last_seq: WholeNumber | None = None
    first_seq: WholeNumber | None = None
    events: list[Any] = Field([], max_length=MAX_PAGE)
    heads: list[Head] | None = None


class _Status(_Read):
    online: bool


class Vetted(NamedTuple):
    event: dict[str, Any]
    body: str  # It is on one line, in the form in which a table writes it.
    at_ms: int


M = TypeVar("M", bound=BaseModel)


def read_status(payload: bytes) -> bool | None:
    """Gives None if the retained status has been cleared."""
    return _validated(_Status, payload).online if payload else None


def read_link(payload: bytes) -> bool:
    """Whether the table's bridge is up, by Mosquitto's word."""
    if payload not in (b"0", b"1", b""):
        raise UnreadableError("malformed")
    return payload != b"0"


def read_page(payload: bytes) -> ResentPage:
    return _validated(ResentPage, payload)


def read_event(table: str, payload: bytes) -> Vetted:
    try:
        return vet_event(table, from_json(payload, allow_inf_nan=False), payload)
    except ValueError:
        raise UnreadableError("malformed") from None


def vet_event(table: str, event: Any, read_from: bytes = b"") -> Vetted:
    """An event of a type that this release does not know is kept, if its envelope is sound."""
    body = to_json(event, inf_nan_mode="null")
    if len(body) > MAX_BYTES["event"]:
        raise UnreadableError("oversized")
    envelope = _validated(_Envelope, body)
    if envelope.table != table:
        raise UnreadableError("wrong_table")
    try:
        at_ms = epoch_ms(envelope.time)
    except ValueError:
        raise UnreadableError("malformed") from None
    if body != read_from:
        event = from_json(body)  # This is what will be read back. A number too large for JSON has become null.
    if model := _MODELS.get(envelope.type):
        try:
            model.model_validate_json(body, strict=True)
        except ValidationError as error:
            if not all(each["type"] == "literal_error" and isinstance(each["input"], str) for each in error.errors()):
                raise UnreadableError("malformed") from None
        if envelope.type in ("round_settled", "round_adjusted") and not _can_be_added_up(event):
            raise UnreadableError("malformed")
    return Vetted(event, body.decode(), at_ms)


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
