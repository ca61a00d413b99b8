"""The rows of a code table's CSV file, and the ways in which people write a card."""

import io
import re
from dataclasses import dataclass

from croupier_drivers.files.csv_file import CsvKind, batches, layout_of, looks_like_a_code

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


@dataclass(frozen=True, slots=True)
class CodeRow:
    line: int
    code: str
    card: str  # This is the card as the file spells it.


def meaning_of(written: str) -> str | None:
    """Gives a card, such as "TH" for "10h" or "10♥", or `CUT_CARD` or `NO_READ`. It gives None for anything else."""
    return _MEANINGS.get(re.sub(r"[\s_-]", "", written).upper())


_CODES = CsvKind(
    is_anchor=lambda cell: meaning_of(cell) is not None,
    anchor_headings=frozenset({"card", "cards", "carte", "cartes", "meaning", "value"}),
    # Beside "Barcode", a column "ID" only numbers the rows.
    partner_headings=(
        frozenset({"code", "codes", "barcode", "barcodes"}),
        frozenset({"tag", "uid", "rfid", "epc"}),
        frozenset({"id"}),
    ),
    partners="codes",
    no_anchor="no row names a card. Write a row for each, such as 1010,AS.",
    remedy='Head one column "code" and one "card".',
)


def code_rows(text: str) -> list[CodeRow]:
    """Gives the rows that should each hold a code and a card, without titles, headers, notes and empty rows."""
    layout = layout_of(text, _CODES)
    return [
        CodeRow(row.line, row.cell(layout.partner), row.cell(layout.anchor))
        for batch in batches(io.StringIO(text), layout)
        for row in batch.rows()
        if not layout.is_header(row)
        and (meaning_of(row.cell(layout.anchor)) or looks_like_a_code(row.cell(layout.partner)))
    ]
