"""From a command's bytes to its model, or to the reason that it is malformed."""

import json
import re
from dataclasses import dataclass
from typing import Final

from pydantic import ValidationError
from pydantic_core import ErrorDetails, from_json

from croupier.messages.base_command import MAX_ID, BaseCommand
from croupier.messages.commands import vocabulary

MAX_COMMAND_BYTES: Final = 8192

_ID: Final = re.compile(rb'"id"\s*:\s*("[\x20\x21\x23-\x5b\x5d-\x7e]{1,%d}")' % MAX_ID)
# Who sent a command comes from its topic alone, so these say nothing.
_IGNORED: Final = ("v", "role", "who", "by")
_LISTS: Final = ("chips", "keep_seats", "moved")  # Their own models refuse anything deeper.


@dataclass(frozen=True, slots=True)
class Malformed:
    id: str | None
    cause: str  # It never repeats a value, which might be a face-down card.


def parse_command(payload: bytes) -> BaseCommand | Malformed:
    if len(payload) > MAX_COMMAND_BYTES:
        return Malformed(_find_id(payload), f"a command is at most {MAX_COMMAND_BYTES} bytes")
    try:
        body = from_json(payload.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError:
        return Malformed(_find_id(payload), "it is not flat JSON in UTF-8")
    if not isinstance(body, dict):
        return Malformed(None, 'a command is a JSON object, such as {"id": "a1", "do": "next"}')
    sent_id = body.get("id")
    known_id = sent_id if isinstance(sent_id, str) and 0 < len(sent_id) <= MAX_ID else None
    if any(isinstance(value, dict | list) for key, value in body.items() if key not in _LISTS):
        return Malformed(known_id, "a command is flat, with no object or list but its chips or seats")
    try:
        return vocabulary().adapter.validate_python({key: value for key, value in body.items() if key not in _IGNORED})
    except ValidationError as error:
        return Malformed(known_id, "; ".join(map(_explain, error.errors()[:3])))


def _find_id(payload: bytes) -> str | None:
    found = _ID.search(payload[:MAX_COMMAND_BYTES]) or _ID.search(payload[-2 * MAX_ID :])
    return str(json.loads(found[1])) if found else None


def _explain(error: ErrorDetails) -> str:
    if error["type"].startswith("union_tag"):
        return "`do` is missing or is no command that this table knows"
    field = "".join(c for c in str(error["loc"][1]) if c.isprintable())[:40] if len(error["loc"]) > 1 else ""
    if error["type"] == "extra_forbidden":
        return f"`{field}` is no field of this command"
    if error["type"] == "string_pattern_mismatch":
        return "`card` is a rank and a suit in capitals" if field == "card" else f"`{field}` is blank"
    text = error["msg"].removeprefix("Value error, ")
    return f"`{field}`: {text[0].lower()}{text[1:]}" if field else text
