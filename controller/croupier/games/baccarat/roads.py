"""The five roads of a shoe, from the tokens of `BaccaratRound.score`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Final

from croupier.games.baccarat.spec import SPEC
from croupier.games.boards import Board, Cell, Colour, Legend, Scoreboard, Shape, Sign
from croupier.words import Words, _, pgettext

_ROWS: Final = 6
_TOKEN: Final = re.compile(r"[BPT]\dp?b?n?")
_BEADS: Final = {
    "B": Sign("disc", "red", pgettext("the banker's initial", "B")),
    "P": Sign("disc", "blue", pgettext("the player's initial", "P")),
    "T": Sign("disc", "green", pgettext("a tie's initial", "T")),
}
_DOTS: Final[dict[str, Colour]] = {"b": "red", "p": "blue", "n": "gold"}
_DERIVED_ROADS: Final[list[tuple[str, Words, Shape]]] = [
    ("big_eye_boy", _("Big eye boy"), "ring"),
    ("small_road", _("Small road"), "disc"),
    ("cockroach_road", _("Cockroach road"), "slash"),
]


def scoreboard(scores: Sequence[str]) -> Scoreboard | None:
    """None if a token cannot be read, since one missing round would make every later mark wrong."""
    if not all(map(_TOKEN.fullmatch, scores)):
        return None
    beads = [replace(_BEADS[token[0]], dots=_dots(token)) for token in scores]
    plate = [Cell(*divmod(index, _ROWS), bead) for index, bead in enumerate(beads)]
    wins = big_road(beads)
    boards = [
        Board("bead_plate", _("Bead plate"), 8, _ROWS, _latest_columns(plate, 8)),
        Board("big_road", _("Big road"), 17, _ROWS, _latest_columns(lay_out(wins), 17)),
    ]
    for back, (name, title, shape) in enumerate(_DERIVED_ROADS, 1):
        cells = lay_out(Sign(shape, colour) for colour in derived_road(wins, back))
        boards.append(Board(name, title, 14, _ROWS, _latest_columns(cells, 14), small=True))
    return Scoreboard(boards, _legend("".join(scores)))


def big_road(beads: Iterable[Sign]) -> list[Sign]:
    """A ring for each win. A tie is a stroke on the win before it, or at the start of a shoe on the first win."""
    road: list[Sign] = []
    for bead in beads:
        if bead.colour == "green":
            last = road.pop() if road else Sign()
            road.append(replace(last, strokes=last.strokes + 1))
        else:
            leading_ties = road.pop().strokes if road and not road[-1].shape else 0
            road.append(Sign("ring", bead.colour, dots=bead.dots, strokes=leading_ties))
    return road


def derived_road(wins: Iterable[Sign], back: int) -> Iterator[Colour]:
    """Red where a streak does as the one `back` before it did, and blue where it does not."""
    lengths = [len(streak) for streak in _streaks(wins)]
    for index in range(back, len(lengths)):
        if index > back:
            yield "red" if lengths[index - 1] == lengths[index - 1 - back] else "blue"
        for depth in range(1, lengths[index]):
            yield "blue" if depth == lengths[index - back] else "red"


def lay_out(signs: Iterable[Sign]) -> list[Cell]:
    """A column for each streak. One that meets the bottom row or an older tail turns right, as a dragon's tail."""
    cells: dict[tuple[int, int], Sign] = {}
    start = 0
    for streak in _streaks(signs):
        while (start, 0) in cells:
            start += 1
        column, row = start, 0
        for sign in streak:
            cells[column, row] = sign
            if column == start and row + 1 < _ROWS and (column, row + 1) not in cells:
                row += 1
            else:
                column += 1
    return [Cell(*place, sign) for place, sign in cells.items()]


def _streaks(signs: Iterable[Sign]) -> list[list[Sign]]:
    return [list(streak) for _colour, streak in groupby(signs, lambda sign: sign.colour)]


def _latest_columns(cells: list[Cell], columns: int) -> list[Cell]:
    """A full board scrolls, but a long tail never pushes the streak in play out of sight."""
    if not cells:
        return []
    first = max(0, min(max(cell.column for cell in cells) + 1 - columns, cells[-1].column))
    return [cell._replace(column=cell.column - first) for cell in cells if first <= cell.column < first + columns]


def _dots(token: str) -> tuple[Colour, ...]:
    return tuple(colour for mark, colour in _DOTS.items() if mark in token)


def _legend(marks: str) -> list[Legend]:
    labels = SPEC.bet_labels
    winners = {"B": labels["banker"], "P": labels["player"], "T": labels["tie"]}
    extras = {"b": labels["banker_pair"], "p": labels["player_pair"], "n": _("Natural")}
    return [
        *(Legend(_BEADS[mark], label, marks.count(mark)) for mark, label in winners.items()),
        *(Legend(Sign(dots=_dots(mark)), label, marks.count(mark)) for mark, label in extras.items()),
    ]
