"""CSV that a spreadsheet opens as it was meant, with typed text kept as text."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, Final, TextIO

from croupier.words import Language

EVENT_COLUMNS: Final = (
    *("table", "journal", "seq", "time", "round", "type", "dealer", "by", "do", "code", "n", "to", "seat", "hand"),
    *("card", "id", "bet", "outcome", "odds", "stake", "net", "amount", "reason", "other"),
)

# What a spreadsheet would run as a formula, or turn into a number, a date, a time or a truth value.
_NOT_KEPT_AS_TEXT: Final = re.compile(
    r"""\s*(?:[=+\-@'\uff1d\uff0b\uff0d\uff20]|[\d\s.,:/%$€£()+\-e]*\d[\d\s.,:/%$€£()+\-e]*$|(?:true|false)\s*$)|[\t\r\n]""",
    re.IGNORECASE,
)


class _WithComma(Decimal):
    """Still a number to the `csv` module, which therefore leaves it unquoted."""

    def __str__(self) -> str:
        return super().__str__().replace(".", ",")


def write_csv(out: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]], language: Language = "en") -> None:
    """The byte-order mark tells Excel that the file is UTF-8. Give numbers as int or Decimal, so they stay numbers."""
    out.write("\ufeff")
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, delimiter=";" if language == "fr" else ",")
    writer.writerow(header)
    writer.writerows([_cell(value, language) for value in row] for row in rows)


def _cell(value: object, language: Language) -> object:
    if isinstance(value, Decimal) and language == "fr":
        return _WithComma(value)
    if value is None or isinstance(value, int | float | Decimal | date):
        return value
    text = str(value)
    return f"'{text}" if _NOT_KEPT_AS_TEXT.match(text) else text


def event_rows(bodies: Iterable[str]) -> Iterator[list[object]]:
    """One row for each event, under `EVENT_COLUMNS`. Fields with no column of their own go to `other`, as JSON."""
    for body in bodies:
        event: Mapping[str, Any] = json.loads(body)
        rest = {name: value for name, value in event.items() if name not in (*EVENT_COLUMNS, "v") and value is not None}
        yield [
            *(event.get(name) for name in EVENT_COLUMNS[:-1]),
            json.dumps(rest, ensure_ascii=False) if rest else None,
        ]
