"""Blackjack's side bets: their pay tables, what wins, and their exact house edges."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb, prod
from typing import Final, Literal

from croupier.cards import DECK, RANKS, Card
from croupier.games.terms import LOSE, Fate, Winning, house_edge
from croupier.section import Ratio, Section

SideBet = Literal["pairs", "plus_three"]

_RED: Final = "HD"
_STRAIGHTS: Final = [set(f"A{RANKS}"[low : low + 3]) for low in range(len(RANKS) - 1)]


class PairsPays(Section):
    """A table is given whole, so that no row is paid at odds that nobody chose."""

    perfect: Ratio
    coloured: Ratio
    mixed: Ratio


class PlusThreePays(Section):
    suited_three: Ratio
    straight_flush: Ratio
    three_of_a_kind: Ratio
    straight: Ratio
    flush: Ratio


def _kind_of_pair(first: Card, second: Card) -> str | None:
    if first[0] != second[0]:
        return None
    return "perfect" if first == second else "coloured" if (first[1] in _RED) == (second[1] in _RED) else "mixed"


def _kind_of_three(cards: Sequence[Card]) -> str | None:
    ranks, suited = {card[0] for card in cards}, len({card[1] for card in cards}) == 1
    if len(ranks) == 1:
        return "suited_three" if suited else "three_of_a_kind"
    if ranks in _STRAIGHTS:
        return "straight_flush" if suited else "straight"
    return "flush" if suited else None


def fate(pays: PairsPays | PlusThreePays, cards: Sequence[Card]) -> Fate:
    """`cards` are the seat's first two, and the dealer's up card."""
    kind = _kind_of_pair(*cards[:2]) if isinstance(pays, PairsPays) else _kind_of_three(cards)
    return Winning(getattr(pays, kind)) if kind else LOSE


def edge(pays: PairsPays | PlusThreePays, decks: int) -> Fraction:
    def hands() -> Iterator[tuple[Fate, int]]:
        for cards in combinations_with_replacement(DECK, 2 if isinstance(pays, PairsPays) else 3):
            yield fate(pays, cards), prod(comb(decks, copies) for copies in Counter(cards).values())

    return house_edge(hands())
