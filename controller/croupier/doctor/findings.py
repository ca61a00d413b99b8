"""What a check found."""

import json
from collections.abc import Mapping
from typing import Final, Literal, NamedTuple

Level = Literal["ok", "warn", "FAIL", "..."]

_BYTES_SHOWN: Final = 40


class Finding(NamedTuple):
    """The table cannot be trusted with a FAIL. It can play with a warn. Both name their remedy."""

    level: Level
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.level:<4}  {self.subject:<10}  {self.text}"


def unknown(subject: str, fact: str, checks: str, heard: bytes, level: Level = "FAIL") -> Finding:
    """Reports a fault whose cause nothing has proved. A wrong guess would cost the technician more than none."""
    shown = heard[:_BYTES_SHOWN]
    text = "".join(chr(byte) if 0x20 <= byte < 0x7F else "." for byte in shown)
    came = (
        f"These bytes came: {shown.hex(' ').upper()}{' ...' * (shown != heard)} |{text}|" if heard else "No byte came."
    )
    return Finding(level, subject, f"{fact} {checks} The cause is not known. {came}")


def set_keys(found: Mapping[str, str | int], configured: Mapping[str, str | int], where: str = "") -> str:
    """Gives a sentence that names the keys to change, or "" if nothing differs."""
    changes = [f"`{key} = {json.dumps(value)}`" for key, value in found.items() if value != configured[key]]
    return f" Set {' and '.join(changes)}{where}." if changes else ""


class DoctorError(Exception):
    """The live view or a lesson cannot go on. The message names the cause and the remedy."""
