"""Evidence that cards were not shuffled. Orders are cards run together, as "ASTD"."""

from functools import cache
from itertools import permutations, product
from typing import Final

from croupier.cards import SUITS

FACTORY_RUN: Final = 8
KEPT_RUN: Final = 12

# A maker packs each suit from ace to king or from two to ace, rising or falling.
_PACKED: Final = ("A23456789TJQK", "KQJT98765432A", "23456789TJQKA", "AKQJT98765432")


@cache
def factory_runs() -> frozenset[str]:
    """Every run that unshuffled decks can hold, in any order of suits and cut anywhere."""
    runs = set()
    for (first, second), suits in product(
        product(_PACKED, repeat=2), [*permutations(SUITS, 2), *zip(SUITS, SUITS, strict=True)]
    ):
        order = "".join(rank + suits[0] for rank in first) + "".join(rank + suits[1] for rank in second)
        runs |= set(_runs(order, FACTORY_RUN, since=0))
    return frozenset(runs)


def is_suspect(order: str, *earlier: str, since: int = 0) -> bool:
    """Looks at the runs that end after the first `since` cards. `earlier` are the orders of earlier shuffles."""
    if not factory_runs().isdisjoint(_runs(order, FACTORY_RUN, since)):
        return True
    return any(run in each for run in _runs(order, KEPT_RUN, since) for each in earlier)


def _runs(order: str, length: int, since: int) -> list[str]:
    first_end = max(length, since + 1)
    return [order[2 * (end - length) : 2 * end] for end in range(first_end, len(order) // 2 + 1)]
