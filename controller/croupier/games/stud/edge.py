"""The house edge of stud poker's pay tables."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import comb
from typing import Final

from croupier.cards import DECK, RANKS, SUITS, Card
from croupier.games.poker.hands import HandKind, strength
from croupier.games.rating import Edge
from croupier.games.stud.rules import BonusPays, RaisePays, Rules
from croupier.words import _

HANDS: Final = comb(52, 5)
QUALIFYING: Final = 1_463_700
COUNTS: Final = dict(
    zip(HandKind, (1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 36, 4), strict=True)
)
PUBLISHED_EDGE: Final = 0.05224  # This is on the ante, with the default raise table, best play and no purchase.


def edges(rules: Rules) -> dict[str, Edge]:
    ante = Edge(estimated_edge(rules.raise_pays), _("An estimate for the best play, with no card bought."))
    return {"ante": ante, "bonus": Edge(bonus_edge(rules.bonus_pays))}


def bonus_edge(pays: BonusPays) -> Fraction:
    """It is exact for a player who raises every flush or better and buys no card with one."""
    return 1 - sum((chance * (pays.odds(kind) + 1) for kind, chance in _bonus_chances().items()), Fraction(0))


def estimated_edge(pays: RaisePays) -> float:
    """The edge on the ante with no purchase: the published one, moved by each row's change.

    It takes a hand to beat half of the bank's hands of its own kind, and ignores the cards that the player holds.
    """
    usual, edge, below = Rules().raise_pays, PUBLISHED_EDGE, 0
    for kind in HandKind:
        count = COUNTS[kind] - (HANDS - QUALIFYING if kind is HandKind.HIGH_CARD else 0)
        wins = count / HANDS * (below + count / 2) / HANDS
        edge -= 2 * wins * float(pays.odds(kind) - usual.odds(kind))
        below += count
    return edge


@cache
def _bonus_chances() -> dict[HandKind, Fraction]:
    """For each kind, the chance to hold it and not be beaten by the bank."""
    hands = sorted(((strength(cards), cards) for cards in _flush_or_better()), reverse=True)
    # Bit i of a mask stands for hands[i], so the hands that beat one are the bits below its strength's first.
    holding = dict.fromkeys(DECK, 0)
    for index, (_held, cards) in enumerate(hands):
        for card in cards:
            holding[card] |= 1 << index
    banks, better = comb(47, 5), 0
    wins: Counter[HandKind] = Counter()
    for index, (held, cards) in enumerate(hands):
        if index and held < hands[index - 1][0]:
            better = (1 << index) - 1
        possible = better
        for card in cards:
            possible &= ~holding[card]
        wins[held.kind] += banks - possible.bit_count()
    return {kind: Fraction(count, HANDS * banks) for kind, count in wins.items()}


def _flush_or_better() -> Iterator[list[Card]]:
    for suit, ranks in product(SUITS, combinations(RANKS, 5)):
        yield [rank + suit for rank in ranks]
    for (many, few), size in product(permutations(RANKS, 2), (3, 4)):
        for first, second in product(combinations(SUITS, size), combinations(SUITS, 5 - size)):
            yield [many + suit for suit in first] + [few + suit for suit in second]
