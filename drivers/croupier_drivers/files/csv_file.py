"""Finds the two columns that matter in a spreadsheet's CSV, and reads its rows a few at a time."""

import csv
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0e\ufe0f"))
_SEPARATORS = "\t;|,"  # The comma is last, since it is also a decimal sign.
_PADDED = re.compile(r"\s{0,20}([;|,])\s*")  # A tab beside another separator only lines the columns up.
_QUOTES = dict.fromkeys(map(ord, "\"'"))
_SNIFFED_CHARS = 1000
_BATCH_ROWS = 500
_BATCH_CHARS = 4 * 1024 * 1024  # Quotes can make one row of any number of lines, so its length needs a bound.


class CsvError(Exception):
    def __init__(self, line: int | None, problem: str) -> None:
        super().__init__(problem)
        self.line = line

    def in_file(self, path: Path) -> str:
        return f"{path}, line {self.line}: {self}" if self.line else f"{path}: {self}"


@dataclass(frozen=True, slots=True)
class CsvKind:
    """Describes one kind of CSV file, which has two columns that matter.

    A cell of the anchor column, such as a card or a UID, can be recognised by its look. The partner column holds the
    code or the value that goes with it.
    """

    is_anchor: Callable[[str], bool]
    anchor_headings: frozenset[str]
    partner_headings: tuple[frozenset[str], ...]  # The surest headings come first.
    partners: str  # This is what messages call the partner column's cells.
    no_anchor: str
    remedy: str


@dataclass(frozen=True, slots=True)
class CsvRow:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class CsvLayout:
    separator: str
    anchor: int
    partner: int
    headings: tuple[str, ...]  # They end at the last heading, and are blank in a file that has no header.
    header_line: int  # This is 0 if there is no header.

    def is_header(self, row: CsvRow) -> bool:
        """Whether this row repeats the header, as a long export does on each page."""
        return any(self.headings) and tuple(row.cells[: len(self.headings)]) == self.headings


@dataclass(frozen=True, slots=True)
class CsvBatch:
    after_line: int
    cells: list[list[str]]  # These are each row's cells, as they were saved.

    def rows(self) -> Iterator[CsvRow]:
        line = self.after_line
        for cells in self.cells:
            line += 1 + "".join(cells).count("\n")
            yield CsvRow(line, [_tidy(cell) for cell in cells])


def layout_of(text: str, kind: CsvKind) -> CsvLayout:
    """`text` is the whole file, or its beginning."""
    separator = _separator_of(text, kind)
    rows = [row for batch in _batches(io.StringIO(text), separator) for row in batch.rows()]
    anchors_in = Counter(column for row in rows for column, cell in enumerate(row.cells) if kind.is_anchor(cell))
    first = next((at for at, row in enumerate(rows) if any(map(kind.is_anchor, row.cells))), None)
    # The header is sought upwards from the first anchor, since a title may read like one.
    for row in reversed(rows[:first]):
        if columns := _headed_columns(row, anchors_in, kind):
            width = max(column for column, cell in enumerate(row.cells, 1) if cell)
            return CsvLayout(separator, *columns, tuple(row.cells[:width]), row.line)
    if first is None:
        raise CsvError(None, f"{kind.no_anchor} {kind.remedy}")
    columns = _bare_columns(rows[first:], anchors_in, kind)
    return CsvLayout(separator, *columns, ("",) * (max(columns) + 1), 0)


def batches(lines: Iterable[str], layout: CsvLayout) -> Iterator[CsvBatch]:
    """Gives the rows below the header, a few hundred at a time."""
    return _batches(islice(lines, layout.header_line, None), layout.separator, layout.header_line)


def looks_like_a_code(cell: str) -> bool:
    """Tells a row whose other cell is mistyped or missing from a title, a total or a note."""
    return bool(re.fullmatch(r"[^\s#]+", cell) and re.search(r"\d", cell))


def quoted(cell: str) -> str:
    return json.dumps(cell[:80], ensure_ascii=False)


def _separator_of(text: str, kind: CsvKind) -> str:
    """Titles and totals mislead the sniffer, so it is shown one row from the middle of the data."""
    if declared := re.match(r'"?sep=([^"\n])', text, re.IGNORECASE):
        return declared[1]

    def has_an_anchor(line: str, separators: str) -> bool:
        return any(kind.is_anchor(_tidy(cell).strip("= ")) for cell in re.split(f"[{separators}]", line))

    lines = (_PADDED.sub(r"\1", line[:_SNIFFED_CHARS].translate(_QUOTES)).strip() for line in text.split("\n"))
    rows = [line for line in lines if re.search(f"[{_SEPARATORS}]", line)] or [","]
    data = [row for row in rows if has_an_anchor(row, _SEPARATORS)] or rows
    row, sniffer = data[len(data) // 2], csv.Sniffer()
    # A note or a code may hold another of the signs, but that one does not give the anchor a cell of its own.
    sniffer.preferred = sorted(_SEPARATORS, key=lambda sign: not has_an_anchor(row, sign))
    return sniffer.sniff(row, _SEPARATORS).delimiter


def _batches(lines: Iterable[str], separator: str, skipped: int = 0) -> Iterator[CsvBatch]:
    chars = 0

    def bounded() -> Iterator[str]:
        nonlocal chars
        for line in lines:
            if (chars := chars + len(line)) > _BATCH_CHARS:
                raise csv.Error("a row goes on and on")
            yield line

    reader = csv.reader(bounded(), delimiter=separator, skipinitialspace=True)
    try:
        while (batch := CsvBatch(skipped + reader.line_num, list(islice(reader, _BATCH_ROWS)))).cells:
            chars = 0
            yield batch
    except csv.Error as error:
        raise CsvError(skipped + reader.line_num, f"this is not CSV ({error}). Save it as CSV again.") from None


def _tidy(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell).translate(_INVISIBLE).strip()
    # Both ="0101" and '0101 are ways of telling a spreadsheet that a cell is text.
    formula = re.fullmatch(r'="(.*)"', cell)
    return formula[1] if formula else cell.removeprefix("'")


def _headed_columns(row: CsvRow, anchors_in: Counter[int], kind: CsvKind) -> tuple[int, int] | None:
    words = [
        set(re.findall(r"[a-z]+", unicodedata.normalize("NFD", cell.lower()).replace("\u0301", "")))
        for cell in row.cells
    ]
    for headings in kind.partner_headings:
        if partners := [column for column, heading in enumerate(words) if heading & headings]:
            break
    else:
        return None
    named = [at for at, heading in enumerate(words) if heading & kind.anchor_headings and at not in partners]
    anchors = [at for at in named if anchors_in[at] or not anchors_in]
    if not anchors:
        return None
    if len(partners) > 1:
        names = " and ".join(f'"{row.cells[column]}"' for column in partners)
        raise CsvError(row.line, f"both {names} could hold the {kind.partners}. Keep one such column.")
    return max(anchors, key=lambda at: (anchors_in[at], "uid" in words[at])), partners[0]


def _bare_columns(rows: list[CsvRow], anchors_in: Counter[int], kind: CsvKind) -> tuple[int, int]:
    used = {at for row in rows if any(map(kind.is_anchor, row.cells)) for at, cell in enumerate(row.cells) if cell}
    (anchor, most), *others = anchors_in.most_common()
    if len(used) != 2 or any(count == most for _, count in others):
        raise CsvError(rows[0].line, f"it is not clear which column holds the {kind.partners}. {kind.remedy}")
    return anchor, (used - {anchor}).pop()
