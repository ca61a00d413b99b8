"""The ranking of five-card poker hands. Suits are equal."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Final, NamedTuple

from croupier.cards import RANKS, Card

RANK: Final = {rank: value for value, rank in enumerate(RANKS, 2)}
ACE: Final = RANK["A"]
KING: Final = RANK["K"]


class Kind(IntEnum):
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
    """Strengths compare as their hands do."""

    kind: Kind
    ranks: tuple[int, ...]  # the most frequent first, and among those the highest


# By the number of different ranks, and the copies of the most frequent.
_MATCHED: Final = {
    (4, 2): Kind.PAIR,
    (3, 2): Kind.TWO_PAIR,
    (3, 3): Kind.THREE_OF_A_KIND,
    (2, 3): Kind.FULL_HOUSE,
    (2, 4): Kind.FOUR_OF_A_KIND,
    (1, 5): Kind.FOUR_OF_A_KIND,  # only from a deck with a surplus card that a supervisor let play on
}


def strength(cards: Sequence[Card]) -> Strength:
    values = [RANK[card[0]] for card in cards]
    ranks = tuple(sorted(set(values), reverse=True))
    if len(ranks) < 5:
        ranks = tuple(sorted(ranks, key=values.count, reverse=True))  # the sort is stable
        return Strength(_MATCHED[len(ranks), values.count(ranks[0])], ranks)
    if ranks == (ACE, 5, 4, 3, 2):
        ranks = (5, 4, 3, 2, 1)
    straight = ranks[0] - ranks[4] == 4
    flush = len({card[1] for card in cards}) == 1
    if straight and flush:
        return Strength(Kind.ROYAL_FLUSH if ranks[0] == ACE else Kind.STRAIGHT_FLUSH, ranks)
    return Strength(Kind.FLUSH if flush else Kind.STRAIGHT if straight else Kind.HIGH_CARD, ranks)


def qualifies(bank: Strength) -> bool:
    return bank.kind > Kind.HIGH_CARD or bank.ranks[:2] == (ACE, KING)
