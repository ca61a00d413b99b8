"""What a shoe that plays the game itself says, beside its draws and its result.

It names a card's place by a hand and an index, as in the player's third card. Its other places are below.
"""

from dataclasses import dataclass
from typing import Final, Literal

from croupier.cards import Card

FIRST_OF_SHOE: Final = "first"  # The first card after a shuffle, which is burnt.
OUTSIDE_THE_GAME: Final = "aside"  # A card that the shoe gives to no hand, such as an overdraw.


@dataclass(frozen=True, slots=True)
class ValueGiven:
    """The value of a card that was drawn with none."""

    card: Card
    said: str
    index: int
    kind: Literal["value"] = "value"


@dataclass(frozen=True, slots=True)
class CardReused:
    """An overdrawn card is given a place in the next round. No new card has left the shoe."""

    card: Card | None
    said: str
    index: int
    kind: Literal["reused"] = "reused"


@dataclass(frozen=True, slots=True)
class ShoeStarted:
    """The shoe has been started, and has forgotten any round that was under way."""

    kind: Literal["shoe_started"] = "shoe_started"


ShoeReport = ValueGiven | CardReused | ShoeStarted


@dataclass(slots=True, eq=False)
class ToldRound:
    """A round as the shoe tells it. Each of its cards refers to it."""

    is_turned: bool = False  # The values that were kept back have begun to come.
    is_over: bool = False  # The shoe has given its result, been started, or gone on to another round.
    is_abandoned: bool = False
    result: tuple[str | None, tuple[str, ...]] | None = None  # The winner, and the hands that have a pair.
    is_compared: bool = False
