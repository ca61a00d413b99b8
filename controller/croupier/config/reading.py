"""From a TOML file to its model."""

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
from croupier_drivers.textfile import TextFileError, read_text

MAX_CONFIG_BYTES: Final = 256 * 1024

S = TypeVar("S", bound=Section)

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
    (r"=\s*[0-9]+,[0-9]", "Write a number with a point and no separator of thousands, as 7.50 or 1000."),
    (r"(?i)=\s*(true|false)\s*(#|$)", "Write true or false in small letters."),
    (r'=\s*"[^"]*\\', "Put a path with backslashes in single quotes."),
    (r"=\s*[^\s\"'\[{]*[^\s\"'\[{0-9.]", 'Put text in double quotes, as key = "text".'),
)


class ConfigError(Exception):
    """One line for each cause."""


def load(path: Path, model: type[S]) -> S:
    origin = Origin(path.absolute().parent)
    try:
        return model.model_validate(_parse(path), context=origin)
    except ValidationError as error:
        causes = [f"{path}: {_explain(each, origin)}." for each in error.errors()]
        raise ConfigError("\n".join(dict.fromkeys(causes[:20]))) from None


def _parse(path: Path) -> dict[str, Any]:
    try:
        text = read_text(path, MAX_CONFIG_BYTES)
    except TextFileError as error:
        raise ConfigError(str(error)) from None
    # People capitalise these two words, and indent with the no-break spaces of a web page. TOML allows neither.
    text = re.sub(r"(?im)^([\w\s-]+=\s*)(true|false)\b", lambda match: match[1] + match[2].lower(), text)
    text = re.sub(r'(?m)^[^"\'\n]+', lambda match: match[0].replace("\u00a0", " "), text)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: {_explain_syntax(error, text)}") from None
    except (RecursionError, ValueError, ArithmeticError):
        raise ConfigError(f"{path}: a value is nested too deeply or has too many digits. Simplify it.") from None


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
    return f"Write {close[0]} if you meant that, or remove it" if close else f"Use one of {', '.join(known)}"


def _key(location: tuple[int | str, ...]) -> str:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{_typed(part)[1:-1]}" for part in location)
    return "".join(parts).lstrip(".")


def _typed(value: object) -> str:
    if isinstance(value, str):
        return '"' + "".join(c if c.isprintable() else "?" for c in value[:60]) + '"'
    return str(value).lower() if isinstance(value, bool) else str(value)[:60]
