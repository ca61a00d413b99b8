"""Reads a TOML file into its model, and explains what is wrong with it."""

import difflib
import re
import tomllib
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, Final, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from croupier.section import Origin, Section
from croupier_drivers.files.text_file import TextFileError, read_text

MAX_CONFIG_BYTES: Final = 256 * 1024
MAX_LINES: Final = 20_000
MAX_LINE: Final = 16_000  # This many characters leave room for a list of a large floor's tables.
MAX_KEY_PARTS: Final = 8  # tomllib's time and memory grow with the square of this.
MAX_DIGITS: Final = 100
_MOST_LISTED: Final = 80

S = TypeVar("S", bound=Section)

# No quantifier here gives anything back, and each branch ends where the text does, so one pass reads the file.
_TEXT_OR_COMMENT: Final = re.compile(
    r'"""(?:[^"\\]|\\[\s\S]?|"(?!""))*+"{0,5}'
    r"|'{3}(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.?)*+"?'
    r"|'[^'\n]*+'?|#.*"
)
_EXPECTED: Final = {
    "int": "is not a whole number. Write one, such as 1",
    "float": "is not a number. Write one, such as 1.5",
    "finite": "is not a number. Write one, such as 1.5",
    "bool": "is neither true nor false. Write one of the two",
    "string": "is not text. Put it in double quotes",
    "list": "is not a list. Write it in square brackets, and head a repeated section with two, as [[sensors]]",
    "model": "is not a section. Head it with its name in single square brackets",
    "dict": "is not a section. Head it with its name in single square brackets",
}
_SYNTAX_HINTS: Final = (
    (r"[“”„\u2018’«»]", 'Use straight quotes ("), not the curly ones of a word processor.'),
    (r"[\u00a0\u202f\u200b]", "The line holds a no-break or zero-width space. Type its spaces again."),
    (r"=[^\"'#]*[0-9][:h][0-9]", 'Put a time or an address in double quotes, as "06:00".'),
    (r"=\s*0[0-9]+\s*(#|$)", "Write a number with no zero before it, or in hex as 0x81."),
    (r"=\s*[0-9]+,[0-9]", "Write a number with a point and no separator of thousands, as 7.50 or 1000."),
    (r"(?i)=\s*(true|false)\s*(#|$)", "Write true or false in small letters."),
    (r'=\s*"[^"]*\\', "Put a path with backslashes in single quotes."),
    (r"=\s*[^\s\"'\[{]*[^\s\"'\[{0-9.]", 'Put text in double quotes, as key = "text".'),
)


class ConfigError(Exception):
    """The message has one line for each cause."""


def load(path: Path, model: type[S]) -> S:
    origin = Origin(path.absolute().parent)
    try:
        return model.model_validate(_parse(path), context=origin)
    except ValidationError as error:
        causes = [f"{path}: {_explain(each, origin)}." for each in error.errors()[:20]]
        raise ConfigError("\n".join(dict.fromkeys(causes))) from None


def model_for(path: Path, *models: type[Section]) -> type[Section]:
    """Gives the model that knows the most of this file's sections. A tie goes to the first."""
    sections = _parse(path).keys()
    return max(models, key=lambda model: len(sections & model.model_fields))


def _parse(path: Path) -> dict[str, Any]:
    try:
        text = read_text(path, MAX_CONFIG_BYTES)
    except TextFileError as error:
        raise ConfigError(str(error)) from None
    _check_limits(path, text)
    # People capitalise these two words, and indent with the no-break spaces of a web page. TOML allows neither.
    text = re.sub(
        r"(?im)^([\w \t\u00a0-]++=[ \t\u00a0]*+)(true|false)\b", lambda match: match[1] + match[2].lower(), text
    )
    text = re.sub(r'(?m)^[^"\'\n]+', lambda match: match[0].replace("\u00a0", " "), text)
    try:
        return tomllib.loads(text, parse_float=_decimal)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: {_explain_syntax(error, text)}") from None
    except (RecursionError, ValueError, ArithmeticError):
        raise ConfigError(f"{path}: a value is nested too deeply or has too many digits. Simplify it.") from None


def _check_limits(path: Path, text: str) -> None:
    lines = text.removesuffix("\n").split("\n")
    if len(lines) > MAX_LINES:
        raise ConfigError(f"{path} has more than the limit of {MAX_LINES:,} lines. Check that it is the right file.")
    bare_lines = _TEXT_OR_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text).split("\n")
    for number, (line, bare) in enumerate(zip(lines, bare_lines, strict=False), 1):
        if len(line) > MAX_LINE:
            fault = f"is longer than the limit of {MAX_LINE:,} characters. Break it up"
        elif any(key.count(".") >= MAX_KEY_PARTS for key in re.split(r"[=,\[\]{}]", bare)):
            fault = f"has a key of more than the limit of {MAX_KEY_PARTS} dotted parts. Shorten it, or quote text"
        elif any(len(word) > MAX_DIGITS for word in re.findall(r"\w+", bare)):
            fault = f"has a key or a number of more than the limit of {MAX_DIGITS} characters. Shorten it"
        else:
            continue
        raise ConfigError(f"{path}: line {number} {fault}.")


def _decimal(text: str) -> Decimal:
    """As a whole number, 1e999999999 would take minutes to write out."""
    number = Decimal(text)
    if abs(number.adjusted()) > 10 * MAX_DIGITS:
        raise OverflowError
    return number


def _explain_syntax(error: tomllib.TOMLDecodeError, text: str) -> str:
    at = re.search(r"line (\d+)", str(error))
    line = text.split("\n")[int(at[1]) - 1] if at else text.rstrip().rpartition("\n")[2]
    key = re.match(r"\s*([\w.-]{1,60})\s*=", line)
    if "overwrite" in str(error) or "twice" in str(error):
        hint = "It is given twice. Keep one."
    else:
        general = "Each line is a [section], a key = value, or a # comment."
        hint = next((hint for pattern, hint in _SYNTAX_HINTS if re.search(pattern, line)), general)
    return f"{key[1] + ': ' if key else ''}not valid TOML: {error}. {hint}"


def _explain(error: ErrorDetails, origin: Origin) -> str:
    key, kind, bounds = _key(error["loc"]), error["type"], error.get("ctx", {})
    if kind == "extra_forbidden":
        name = str(error["loc"][-1])
        known = origin.known_keys.get(name, [])
        return f"{key} is not a known key. {suggest(name, known)}"
    if kind == "missing":
        return f"{key} is missing. Add it; the examples in config/ show how"
    value = error["input"]
    subject = key if isinstance(value, dict | list) else f"{key} = {_typed(value)}"
    if kind == "value_error":
        cause = str(bounds["error"])
        return f"{subject} {cause}" if cause.startswith("is ") else f"{subject}: {cause}".lstrip(": ")
    if kind == "literal_error":
        choices = str(bounds["expected"]).replace("'", '"')
        return f"{subject} is not one of the choices. Write {choices}"
    for bound, words in (("ge", "at least"), ("gt", "more than"), ("le", "at most"), ("lt", "less than")):
        if bound in bounds:
            return f"{subject} is out of range. Make it {words} {bounds[bound]}"
    if kind.endswith(("too_short", "too_long")):
        length = f"at least {bounds['min_length']}" if "short" in kind else f"at most {bounds['max_length']}"
        return f"{subject} is too {kind.rpartition('_')[2]}. Make its length {length}"
    return f"{subject} {_EXPECTED.get(kind.partition('_')[0], 'is wrong. ' + error['msg'])}"


def suggest(typed: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(typed.lower(), known, n=1)
    if close:
        return f"Write {close[0]} if you meant that, or remove it"
    return f"Use one of {', '.join(known[:_MOST_LISTED])}{' and so on' * (len(known) > _MOST_LISTED)}"


def _key(location: tuple[int | str, ...]) -> str:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{_typed(part)[1:-1]}" for part in location)
    return "".join(parts).lstrip(".")


def _typed(value: object) -> str:
    if isinstance(value, str):
        return '"' + "".join(c if c.isprintable() else "?" for c in value[:60]) + '"'
    return str(value).lower() if isinstance(value, bool) else str(value)[:60]
