"""What a pit asks of a game to rate its players. All of it comes from cards that were shown."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from croupier.cards import Card
from croupier.words import Words


class Edge(NamedTuple):
    """The share of a bet that the house keeps, before any rounding or maximum payout."""

    share: Fraction | float
    assumes: Words | None = None  # None where it is exact


class SeatPlay(NamedTuple):
    """One seat's part in a settled round. Cards are in the order drawn, and None if they were never shown."""

    hands: Sequence[Sequence[Card | None]]
    shared: Mapping[str, Sequence[Card | None]]
    stacks: Collection[tuple[int, str]]  # The hand and the bet of each of its lines.
    decisions: Collection[str]
