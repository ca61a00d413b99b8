"""What a check found."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """The table cannot be trusted with a FAIL. It can play with a warn. Both name their remedy."""

    level: Literal["ok", "warn", "FAIL", "..."]
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.level:<4}  {self.subject:<10}  {self.text}"


class DoctorError(Exception):
    """The live view or a lesson cannot go on. The message names the cause and the remedy."""
