"""Reads what each chip is worth, from the CSV file in which the house or its chip maker says so."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Final, TextIO

from croupier_drivers.files.csv_file import (
    CsvBatch,
    CsvError,
    CsvKind,
    CsvLayout,
    CsvRow,
    batches,
    layout_of,
    looks_like_a_code,
    quoted,
)
from croupier_drivers.files.spreadsheet_damage import SPREADSHEET_DIGITS, damage_to
from croupier_drivers.files.text_file import TextFileError, open_text
from croupier_drivers.inventory.chip_index import UID_BYTES, Buckets, ChipIndex, holds

AmountOf = Callable[[str], int]  # It raises a ValueError whose message completes a sentence that begins with the value.

MAX_FILE_BYTES: Final = 512 * 1024 * 1024
MAX_CHIPS: Final = 5_000_000
MAX_VALUES: Final = 100
MAX_LINE_CHARS: Final = 4096
UID_DIGITS: Final = 16

_HEAD_LINES: Final = 200
_MAX_SPELLINGS: Final = 10 * MAX_VALUES
_DRESSING: Final = re.compile(r"^0[xX]|[ :-]")
# An export's title may give its time, which has enough digits to pass for a UID that has lost some.
_TIMESTAMP: Final = re.compile(r"(\d{4}-\d\d-\d\d|\d\d-\d\d-\d{4}) \d\d?:\d\d(:\d\d)?")
_TOTAL: Final = re.compile(r"(?i)\b(?:(?:sub|sous-?)?total|sum|somme|count)\b")
_AS_TEXT: Final = "Format the column as text, and take the UIDs from their source again."


class InventoryError(Exception):
    """The message names the file, the line, the value and the remedy."""


def uid_text(uid: int) -> str:
    return f"{uid:0{UID_DIGITS}X}"


def _is_like_a_uid(cell: str) -> bool:
    if _TIMESTAMP.fullmatch(cell):
        return False
    return bool(re.fullmatch(r"(?i)(?=.*\d)[0-9A-F]{10,}|\d([.,]\d+)?E\+[1-9]\d+", _DRESSING.sub("", cell)))


_CHIPS: Final = CsvKind(
    is_anchor=_is_like_a_uid,
    anchor_headings=frozenset(
        {"uid", "uids", "tag", "rfid", "id", "chip", "chips", "jeton", "serial", "code", "identifiant"}
    ),
    partner_headings=(
        frozenset({"value", "values", "valeur", "denomination", "denom", "coupure"}),
        frozenset({"amount", "montant"}),
    ),
    partners="values",
    no_anchor="no row holds a UID. Write a row for each chip, such as E004010012345678,25.",
    remedy='Head one column "uid" and one "value".',
)


@contextmanager
def opened(path: Path) -> Iterator[tuple[CsvLayout, Iterator[CsvBatch]]]:
    """Gives the file's layout, and its rows below the header. A CsvError within becomes an InventoryError."""
    try:
        with open_text(path, MAX_FILE_BYTES) as file:
            lines = _lines(file)
            head = list(islice(lines, _HEAD_LINES))
            layout = layout_of("".join(head), _CHIPS)
            yield layout, batches(chain(head, lines), layout)
    except TextFileError as error:
        raise InventoryError(str(error)) from None
    except CsvError as error:
        raise InventoryError(error.in_file(path)) from None


def _lines(file: TextIO) -> Iterator[str]:
    """No more of a line is read than the limit, so a huge one takes no memory."""
    for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARS + 1), ""), 1):
        if len(line) > MAX_LINE_CHARS and line[-1] != "\n":
            problem = f"it is longer than the limit of {MAX_LINE_CHARS:,} characters."
            raise CsvError(number, f"{problem} Save the file as CSV, with a line for each chip.")
        yield line


def load_inventory(path: Path, amount_of: AmountOf, rest: Callable[[], object] = lambda: None) -> ChipIndex:
    """Reads a little at a time, and calls `rest` after each."""
    with opened(path) as (layout, rows):
        loading = _Loading(layout, amount_of)
        for batch in rows:
            loading.take(batch)
            rest()
        loading.finish()
    if (uid := loading.inventory.doubled(rest)) is not None:
        with opened(path) as (layout, rows):
            lines = [row.line for row in islice(_rows_of(uid, layout, rows, rest), 2)]
            problem = f"the UID {uid_text(uid)} is given twice, here and on line {min(lines, default=0)}."
            raise CsvError(max(lines, default=None), f"{problem} A chip has one row: delete or correct the other.")
    return loading.inventory


def _rows_of(uid: int, layout: CsvLayout, rows: Iterator[CsvBatch], rest: Callable[[], object]) -> Iterator[CsvRow]:
    for batch in rows:
        if (uids := _plain_uids(batch, layout)) is None or holds(uids, uid.to_bytes(UID_BYTES)):
            yield from (row for row in batch.rows() if _is_a_chip(row, layout) and _uid(row, layout) == uid)
        rest()


class _Loading:
    def __init__(self, layout: CsvLayout, amount_of: AmountOf) -> None:
        self._layout, self._amount_of = layout, amount_of
        self.inventory = ChipIndex()
        self._by_spelling: dict[str, Buckets] = {}
        self._values: set[int] = set()
        self._first: CsvRow | None = None
        self._all_rounded = True

    def take(self, batch: CsvBatch) -> None:
        """A batch of plain UIDs at values that have been seen is taken whole, in a tenth of the time."""
        uids, column = _plain_uids(batch, self._layout), self._layout.partner
        homes = list(map(self._by_spelling.get, map(itemgetter(column), filter(None, batch.cells)))) if uids else []
        if uids is None or self._all_rounded or not all(homes):
            for row, cells in zip(batch.rows(), batch.cells, strict=True):
                if _is_a_chip(row, self._layout):
                    self._take_row(row, cells[column] if column < len(cells) else "")
        else:
            self.inventory.add(uids, filter(None, homes))
        if len(self.inventory) > MAX_CHIPS:
            raise CsvError(None, f"it lists more than the limit of {MAX_CHIPS:,} chips. Leave out those not in use.")

    def finish(self) -> None:
        self.inventory.shelve()
        if self._first and self._all_rounded and len(self.inventory) > 1:
            uid = quoted(self._first.cell(self._layout.anchor))
            problem = f"ends in 0 like all the others, as if a spreadsheet had kept only {SPREADSHEET_DIGITS} digits"
            raise CsvError(self._first.line, f"the UID {uid} {problem}. {_AS_TEXT}")

    def _take_row(self, row: CsvRow, spelling: str) -> None:
        uid, value = _uid(row, self._layout), row.cell(self._layout.partner)
        if not value:
            raise CsvError(row.line, f"the chip {uid_text(uid)} has no value. Give it one, or delete the row.")
        if _spills(row.cells, self._layout):
            both = quoted(value + self._layout.separator + row.cell(self._layout.partner + 1))
            raise CsvError(row.line, f"the value {both} runs over two columns. Write it as 2.50 or 1000.")
        home = self._by_spelling.get(spelling) or self._home(row.line, value)
        if len(self._by_spelling) < _MAX_SPELLINGS:
            self._by_spelling[spelling] = home
        self.inventory.add(uid.to_bytes(UID_BYTES), [home])
        self._first = self._first or row
        self._all_rounded = self._all_rounded and bool(re.fullmatch(r"[1-9]\d+0", uid_text(uid)))

    def _home(self, line: int, value: str) -> Buckets:
        try:
            self._values.add(amount := self._amount_of(value))
        except ValueError as error:
            raise CsvError(line, f"the value {quoted(value)} {error}.") from None
        if len(self._values) > MAX_VALUES:
            raise CsvError(line, f"there are over {MAX_VALUES} different values. Check that it is the right column.")
        return self.inventory.home_of(amount)


def _plain_uids(batch: CsvBatch, layout: CsvLayout) -> bytes | None:
    """Gives the batch's UIDs, packed end to end.

    It gives None unless every row that is not empty plainly holds a UID, and a value that stays in its column.
    """
    rows = list(filter(None, batch.cells))
    widths = set(map(len, rows))
    if not rows or min(widths) <= max(layout.anchor, layout.partner):
        return None
    if max(widths) > len(layout.headings) and any(_spills(cells, layout) for cells in rows):
        return None
    text = "\n" + "\n".join(map(itemgetter(layout.anchor), rows)) + "\n"
    for dressing, bare in (
        (" ", ""),
        (":", ""),
        ("-", ""),
        ("\n0x", "\n"),
        ("\n'", "\n"),
        ('\n="', "\n"),
        ('"\n', "\n"),
    ):
        text = text.replace(dressing, bare)
    if text[:: UID_DIGITS + 1] != "\n" * (len(rows) + 1):
        return None
    try:
        uids = bytes.fromhex(text)
    except ValueError:
        return None
    return uids if len(uids) == len(rows) * UID_BYTES else None


def _spills(cells: list[str], layout: CsvLayout) -> bool:
    """Whether the value runs into the next column, as 2,50 does in a file of commas. It would be read as 2."""
    after = layout.partner + 1
    return len(cells) > max(len(layout.headings), after) and layout.separator == "," and cells[after][:1].isdigit()


def _is_a_chip(row: CsvRow, layout: CsvLayout) -> bool:
    """Tells a row whose UID is mistyped or missing from a title, a total or a note."""
    uid = row.cell(layout.anchor)
    if _is_like_a_uid(uid):
        return True
    if any(map(_TOTAL.search, row.cells)) or (uid.startswith("#") and not damage_to(uid)):
        return False
    return looks_like_a_code(uid) or bool(re.fullmatch(r"\W*\d[\d\W]*", row.cell(layout.partner)))


def _uid(row: CsvRow, layout: CsvLayout) -> int:
    cell = row.cell(layout.anchor)
    digits = _DRESSING.sub("", cell)
    if re.fullmatch(r"[0-9A-Fa-f]{16}", digits):
        return int(digits, 16)
    if not cell:
        raise CsvError(row.line, "a value has no UID. Give it one, or delete the row.")
    if how := damage_to(cell):
        raise CsvError(row.line, f"the UID {quoted(cell)} looks {how} by a spreadsheet. {_AS_TEXT}")
    if digits.isdigit() and len(digits) < UID_DIGITS:
        problem = f"has fewer than {UID_DIGITS} digits, as if a spreadsheet had dropped its leading zeros"
        raise CsvError(row.line, f"the UID {quoted(cell)} {problem}. {_AS_TEXT}")
    raise CsvError(row.line, f"{quoted(cell)} is not a UID. Write {UID_DIGITS} hex digits, such as E004010012345678.")
