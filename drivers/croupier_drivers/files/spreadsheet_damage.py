"""Recognises what a spreadsheet does to a code that it takes for a number."""

import re
from typing import Final

SPREADSHEET_DIGITS: Final = 15

_DAMAGE: Final = (
    (re.compile(r"\d([.,]\d+)?[Ee]\+\d+|\d[.,]\d+[Ee]-?\d+"), "rounded to scientific notation"),
    (re.compile(r"\d+[.,]0+"), "given decimals"),
    (re.compile(r"[1-9]\d{0,2}([,.' ’]\d{3})+([.,]0+)?"), "given thousands separators"),
    (re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d"), "turned into a date"),
    (re.compile(r"#+|#[A-Z/0]+[!?]|#N/A"), "replaced by an error"),
)


def damage_to(code: str) -> str | None:
    return next((what for pattern, what in _DAMAGE if pattern.fullmatch(code)), None)
