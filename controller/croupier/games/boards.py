"""A scoreboard as grids of cells, which the players' page draws without knowing the game."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from croupier.words import Words

Colour = Literal["red", "blue", "green", "gold"]
Shape = Literal["disc", "ring", "slash"]


@dataclass(frozen=True)
class Sign:
    """What one cell shows. The page gives each colour a form of its own too."""

    shape: Shape | None = None
    colour: Colour | None = None
    letter: Words | None = None
    dots: tuple[Colour, ...] = ()  # Each colour has its own corner.
    strokes: int = 0  # They are drawn as one stroke, with their number if there are several.


class Cell(NamedTuple):
    column: int
    row: int
    sign: Sign


@dataclass(frozen=True)
class Board:
    name: str
    title: Words
    columns: int
    rows: int
    cells: list[Cell]
    small: bool = False


class Legend(NamedTuple):
    sign: Sign
    label: Words
    times: int


@dataclass(frozen=True)
class Scoreboard:
    boards: list[Board]
    legend: list[Legend]
