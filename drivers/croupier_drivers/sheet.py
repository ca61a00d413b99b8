"""Finds the code and card columns in a spreadsheet's CSV, and reads the ways in which people write a card."""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

CUT_CARD = "cut"
NO_READ = "no-read"

_RANKS = {rank: rank for rank in "A23456789TJQK"} | {
    "10": "T", "ACE": "A", "TEN": "T", "JACK": "J", "QUEEN": "Q", "KING": "K",
}  # fmt: skip
_SUITS = {
    spelling: suit
    for suit, name, signs in (("S", "SPADE", "♠♤"), ("H", "HEART", "♥♡"), ("C", "CLUB", "♣♧"), ("D", "DIAMOND", "♦♢"))
    for spelling in (suit, *signs, name, f"{name}S", f"OF{name}S")
}
_MEANINGS = (
    {spelling + sign: rank + suit for spelling, rank in _RANKS.items() for sign, suit in _SUITS.items()}
    | {sign + spelling: rank + suit for spelling, rank in _RANKS.items() for sign, suit in _SUITS.items()}
    | dict.fromkeys(("CUT", "CUTCARD"), CUT_CARD)
    | dict.fromkeys(("NOREAD", "NR"), NO_READ)
)
# From the surest heading to the least sure: beside "Barcode", a column "ID" only numbers the rows.
_CODE_HEADINGS = ({"code", "codes", "barcode", "barcodes"}, {"tag", "uid", "rfid", "epc"}, {"id"})
_CARD_HEADINGS = {"card", "cards", "carte", "cartes", "meaning", "value"}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0e\ufe0f"))
_HEADER_REMEDY = 'Head one column "code" and one "card".'


class SheetError(Exception):
    def __init__(self, line: int | None, problem: str) -> None:
        super().__init__(problem)
        self.line = line


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    code: str
    card: str  # as written


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def meaning_of(written: str) -> str | None:
    """A card such as "TH" for "10h" or "10♥", `CUT_CARD`, `NO_READ`, or None."""
    return _MEANINGS.get(re.sub(r"[\s_-]", "", written).upper())


def entries(text: str) -> list[Entry]:
    """The rows that should each hold a code and a card, without titles, headers, notes and empty rows."""
    rows = _split(text)
    first = next((at for at, row in enumerate(rows) if any(map(meaning_of, row.cells))), None)
    if first is None:
        raise SheetError(None, f"no row names a card. Write a row for each, such as 1010,AS. {_HEADER_REMEDY}")
    cards_in = Counter(column for row in rows for column, cell in enumerate(row.cells) if meaning_of(cell))
    # Upwards from the first card, since a title may read like a header.
    for at in range(first - 1, -1, -1):
        if columns := _headed_columns(rows[at], cards_in):
            rows = [row for row in rows[at + 1 :] if row.cells != rows[at].cells]
            break
    else:
        columns = _bare_columns(rows[first:], cards_in)
    code, card = columns
    return [
        Entry(row.line, row.cell(code), row.cell(card))
        for row in rows
        if meaning_of(row.cell(card)) or _looks_like_a_code(row.cell(code))
    ]


def _looks_like_a_code(cell: str) -> bool:
    """Tells a row whose card is mistyped or missing from a title, a total or a note."""
    return bool(re.fullmatch(r"[^\s#]+", cell) and re.search(r"\d", cell))


def _split(text: str) -> list[_Row]:
    # The separator that lays bare the most cards is the right one, whatever a title or a `sep=` line holds.
    declared = re.match(r'"?sep=([^"\n])', text, re.IGNORECASE)
    separators = dict.fromkeys((declared[1] if declared else "") + ",;\t|")
    return max(
        (_rows(text, separator) for separator in separators),
        key=lambda rows: sum(len(row.cells) > 1 and any(map(meaning_of, row.cells)) for row in rows),
    )


def _rows(text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return [_Row(reader.line_num, [_tidy(cell) for cell in cells]) for cells in reader if cells]
    except csv.Error as error:
        raise SheetError(reader.line_num, f"this is not CSV ({error}). Save the sheet as CSV again.") from None


def _tidy(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell).translate(_INVISIBLE).strip()
    # Both ="0101" and '0101 are ways of telling a spreadsheet that a cell is text.
    formula = re.fullmatch(r'="(.*)"', cell)
    return formula[1] if formula else cell.removeprefix("'")


def _headed_columns(row: _Row, cards_in: Counter[int]) -> tuple[int, int] | None:
    words = [set(re.findall(r"[a-z]+", cell.lower())) for cell in row.cells]
    for headings in _CODE_HEADINGS:
        if codes := [column for column, heading in enumerate(words) if heading & headings]:
            break
    else:
        return None
    cards = [at for at, heading in enumerate(words) if heading & _CARD_HEADINGS and at not in codes and cards_in[at]]
    if not cards:
        return None
    if len(codes) > 1:
        names = " and ".join(f'"{row.cells[column]}"' for column in codes)
        raise SheetError(
            row.line, f"both {names} could hold the codes. Keep one such column, with a row for each code."
        )
    return codes[0], max(cards, key=cards_in.__getitem__)


def _bare_columns(rows: list[_Row], cards_in: Counter[int]) -> tuple[int, int]:
    used = {column for row in rows if any(map(meaning_of, row.cells)) for column, cell in enumerate(row.cells) if cell}
    (card, most), *others = cards_in.most_common()
    if len(used) != 2 or any(count == most for _, count in others):
        raise SheetError(rows[0].line, f"it is not clear which column holds the codes. {_HEADER_REMEDY}")
    return (used - {card}).pop(), card
