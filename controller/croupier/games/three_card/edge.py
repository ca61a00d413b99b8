"""The exact house edges of three-card poker, from every hand against every hand that the bank can then hold."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, groupby
from math import comb

from croupier.cards import DECK, Card
from croupier.games.poker.hands import HandKind, Strength, strength
from croupier.games.terms import house_edge
from croupier.games.three_card.rules import WORST_PLAYED, Rules, pair_plus_fate, qualifies, standing


def of_pair_plus(rules: Rules) -> Fraction:
    """No sound player folds a pair, so a fold costs this bet nothing."""
    return house_edge((pair_plus_fate(kind, rules), hands) for kind, hands in hands_by_kind().items())


def of_ante(rules: Rules) -> Fraction:
    """In antes, with the play bet and the bonus, for a player who plays Q-6-4 or better."""
    kinds = hands_by_kind()
    bonus = sum((hands * (rules.ante_bonus_pays.odds(kind) or 0) for kind, hands in kinds.items()), Fraction(0))
    return -(_antes_won() + bonus) / kinds.total()


@cache
def hands_by_kind() -> Counter[HandKind]:
    return Counter(strength(cards).kind for cards in combinations(DECK, 3))


@cache
def _antes_won() -> Fraction:
    """The sum, over every hand, of what it wins on average before any bonus."""
    hands = sorted(((strength(cards), cards) for cards in combinations(DECK, 3)), key=lambda each: standing(each[0]))
    ties = [(held, [cards for _held, cards in same]) for held, same in groupby(hands, key=lambda each: each[0])]
    banks, unqualified, worse = comb(49, 3), _Hands(), _Hands()
    for held, same in ties:
        unqualified.add([] if qualifies(held) else same)
    won = 0
    for held, same in ties:
        equal = _Hands()
        equal.add(same)
        for cards in same:
            won += _won_by(held, banks, *(each.apart_from(cards) for each in (unqualified, worse, equal)))
        worse.add(same)
    return Fraction(won, banks)


def _won_by(held: Strength, banks: int, unqualified: int, worse: int, equal: int) -> int:
    """In antes, over all the bank's hands. A hand that is worth playing beats every one that does not qualify."""
    if standing(held) < WORST_PLAYED:
        return -banks
    return unqualified + 2 * (worse - unqualified) - 2 * (banks - worse - equal)


class _Hands:
    """A set of hands, which can say how many of them share no card with a given one."""

    def __init__(self) -> None:
        self._holding: Counter[tuple[Card, ...]] = Counter()  # For any 0 to 3 cards, how many hands hold them all.

    def add(self, hands: list[tuple[Card, Card, Card]]) -> None:
        self._holding.update(part for cards in hands for size in range(4) for part in combinations(cards, size))

    def apart_from(self, cards: tuple[Card, ...]) -> int:
        """By inclusion and exclusion."""
        get = self._holding.get
        return sum(
            (-get(part, 0) if size % 2 else get(part, 0)) for size in range(4) for part in combinations(cards, size)
        )
