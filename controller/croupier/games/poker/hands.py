"""What a poker hand of three or five cards is made of. Suits are equal."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Final, NamedTuple

from croupier.cards import RANKS, Card

RANK: Final = {rank: value for value, rank in enumerate(RANKS, 2)}
ACE: Final = RANK["A"]
KING: Final = RANK["K"]
QUEEN: Final = RANK["Q"]


class HandKind(IntEnum):
    """From the worst five-card hand to the best."""

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    ROYAL_FLUSH = 9

    @property
    def key(self) -> str:
        """Its name in a config's pay table."""
        return self.name.lower()


class Strength(NamedTuple):
    """The strengths of five-card hands compare as the hands do. Three-card poker puts the kinds in another order."""

    kind: HandKind
    ranks: tuple[int, ...]  # The most frequent come first, and among those the highest.


# By the number of cards that repeat an earlier card's rank, and the copies of the most frequent rank.
_MATCHED: Final = {
    (1, 2): HandKind.PAIR,
    (2, 2): HandKind.TWO_PAIR,
    (2, 3): HandKind.THREE_OF_A_KIND,
    (3, 3): HandKind.FULL_HOUSE,
    (3, 4): HandKind.FOUR_OF_A_KIND,
    (4, 5): HandKind.FOUR_OF_A_KIND,  # This takes a deck with a surplus card that a supervisor let play on.
}


def strength(cards: Sequence[Card]) -> Strength:
    values, size = [RANK[card[0]] for card in cards], len(cards)
    ranks = tuple(sorted(set(values), reverse=True))
    if len(ranks) < size:
        ranks = tuple(sorted(ranks, key=values.count, reverse=True))  # The sort is stable.
        return Strength(_MATCHED[size - len(ranks), values.count(ranks[0])], ranks)
    if ranks[:2] == (ACE, size):  # The other cards run from 2 upwards, so the ace is low.
        ranks = (*ranks[1:], 1)
    straight = ranks[0] - ranks[-1] == size - 1
    flush = len({card[1] for card in cards}) == 1
    if straight and flush:
        return Strength(HandKind.ROYAL_FLUSH if (ranks[0], size) == (ACE, 5) else HandKind.STRAIGHT_FLUSH, ranks)
    return Strength(HandKind.FLUSH if flush else HandKind.STRAIGHT if straight else HandKind.HIGH_CARD, ranks)
