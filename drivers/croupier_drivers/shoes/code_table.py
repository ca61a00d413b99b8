"""What each code of a barcode or RFID shoe means, and the file in which an installer says so."""

import csv
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from croupier_drivers.files.csv_file import CsvError, quoted
from croupier_drivers.files.spreadsheet_damage import SPREADSHEET_DIGITS, damage_to
from croupier_drivers.files.text_file import TextFileError, read_text
from croupier_drivers.readings import CardRead, CutCardRead, NoRead
from croupier_drivers.shoes.code_table_rows import CUT_CARD, NO_READ, CodeRow, code_rows, meaning_of

__all__ = [
    "CARDS", "CUT_CARD", "DEFAULT_CODES", "MAX_CODE_LENGTH", "MAX_FILE_BYTES", "NO_READ",
    "CodeTable", "CodeTableError", "load_codes", "write_codes",
]  # fmt: skip

CARDS = tuple(rank + suit for suit in "SHCD" for rank in "A23456789TJQK")
MAX_CODE_LENGTH = 64
MAX_FILE_BYTES = 1024 * 1024

# This prefix marks a code that only looks as if a spreadsheet had changed it.
_EXACT = "exact:"
_AS_TEXT = (
    f'Format the column as text and enter the codes again. If the reader does send this, write "{_EXACT}" before it.'
)


class CodeTableError(Exception):
    """The message names the file, the line, the value and the remedy."""


class CodeTable:
    """Maps each code to a card, to `CUT_CARD` or to `NO_READ`."""

    def __init__(self, meanings: Mapping[str, str]) -> None:
        self.meanings: Mapping[str, str] = MappingProxyType({**meanings, "NR": meanings.get("NR", NO_READ)})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CodeTable) and self.meanings == other.meanings

    def __hash__(self) -> int:
        return hash(frozenset(self.meanings.items()))

    def __contains__(self, code: str) -> bool:
        return code in self.meanings

    def read(self, code: str) -> CardRead | CutCardRead | NoRead:
        meaning = self.meanings.get(code, NO_READ)
        if meaning == NO_READ:
            return NoRead(code)
        return CutCardRead(code) if meaning == CUT_CARD else CardRead(meaning, code)

    def code_for(self, meaning: str) -> str:
        for code, known in self.meanings.items():
            if known == meaning:
                return code
        raise KeyError(f"no code means {meaning!r}")


DEFAULT_CODES = CodeTable({f"{at // 13 + 1}{at % 13 + 1:02}0": card for at, card in enumerate(CARDS)})


def load_codes(path: Path) -> CodeTable:
    try:
        return _table(code_rows(read_text(path, MAX_FILE_BYTES)))
    except TextFileError as error:
        raise CodeTableError(str(error)) from None
    except CsvError as error:
        raise CodeTableError(error.in_file(path)) from None


def write_codes(table: CodeTable, path: Path) -> None:
    """Writes CSV that `load_codes` reads back as the same table."""
    cards = {code: card for code, card in table.meanings.items() if card in CARDS}
    doubtful = {*_short_codes(cards), *_rounded_codes(cards)}
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("code", "card"))
        for code, meaning in table.meanings.items():
            plain = code not in doubtful and not damage_to(code) and code[0].isalnum() and not code.startswith(_EXACT)
            writer.writerow((code if plain else _EXACT + code, meaning))


def _table(rows: list[CodeRow]) -> CodeTable:
    meanings: dict[str, str] = {}
    sources: dict[str, CodeRow] = {}
    for row in rows:
        meaning, code = _meaning(row), _code(row)
        first = sources.setdefault(code, row)
        if meanings.setdefault(code, meaning) != meaning:
            raise CsvError(
                row.line,
                f'the code "{code}" is given to {row.card} here and to {first.card} on line {first.line}. '
                "A code can mean only one card: correct one of the two.",
            )
    if missing := [card for card in CARDS if card not in meanings.values()]:
        raise CsvError(None, f"no code is given for {', '.join(missing)}. Add a row for each card that is missing.")
    cards = {code: card for code, card in meanings.items() if card in CARDS}
    for doubtful, problem in (
        (_short_codes(cards), "is shorter than the others, as if a spreadsheet had dropped its leading zeros"),
        (_rounded_codes(cards), f"ends in zeros, as if a spreadsheet had kept only {SPREADSHEET_DIGITS} digits"),
    ):
        # One mark settles it, since a spreadsheet treats a whole column alike.
        if doubtful and not any(sources[code].code.startswith(_EXACT) for code in doubtful):
            raise CsvError(sources[doubtful[0]].line, f'the code "{doubtful[0]}" {problem}. {_AS_TEXT}')
    return CodeTable(meanings)


def _meaning(row: CodeRow) -> str:
    if meaning := meaning_of(row.card):
        return meaning
    if not row.card:
        raise CsvError(row.line, f"the code {quoted(row.code)} has no card. Give it one, or delete the row.")
    if "?" in row.card:
        raise CsvError(
            row.line, f'{quoted(row.card)} has lost its suit sign. Save as "CSV UTF-8", or write S, H, C, D.'
        )
    raise CsvError(
        row.line, f'{quoted(row.card)} is not a card. Write rank then suit (AS, 10h, Q♠), "{CUT_CARD}" or "{NO_READ}".'
    )


def _code(row: CodeRow) -> str:
    code = row.code.removeprefix(_EXACT).strip()
    if not code:
        raise CsvError(row.line, f"{row.card} has no code. Give it one, or delete the row.")
    if not row.code.startswith(_EXACT) and (how := damage_to(code)):
        raise CsvError(row.line, f"the code {quoted(code)} looks {how} by a spreadsheet. {_AS_TEXT}")
    if len(code) > MAX_CODE_LENGTH or not (code.isascii() and code.isprintable()):
        raise CsvError(
            row.line,
            f"{quoted(code)} cannot be a code. A reader sends at most {MAX_CODE_LENGTH} ASCII characters.",
        )
    return code


def _short_codes(cards: Mapping[str, str]) -> list[str]:
    """Finds numbers that seem to have lost their leading zeros.

    Each stands where a code of full length is missing, in a table where no code begins with a zero.
    """
    width = max(map(len, cards), default=0)
    if width < 3 or any(code.isdigit() and code.startswith("0") and code != "0" for code in cards):
        return []
    full = Counter(card for code, card in cards.items() if len(code) == width)
    usual = max(full.values())
    by_length = defaultdict(set)
    for code, card in cards.items():
        by_length[len(code)].add(card)
    # Shorter codes that cover a whole deck are another maker's cards.
    return [
        code
        for code, card in cards.items()
        if code.isdigit() and len(code) < width and full[card] < usual and len(by_length[len(code)]) < len(CARDS)
    ]


def _rounded_codes(cards: Mapping[str, str]) -> list[str]:
    long = [code for code in cards if code.isdigit() and len(code) > SPREADSHEET_DIGITS]
    return [] if any(code[SPREADSHEET_DIGITS:].strip("0") for code in long) else long
