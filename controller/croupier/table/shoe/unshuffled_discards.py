"""Evidence that the discard rack went back unshuffled: the hands of an earlier shuffle come out again together.

Two accounts of the cards are weighed. In one the shuffle was fair. In the other, from some card on, the shoe holds the
rack's hands, each picked at random and in any order of its cards, with a stray card between them now and then. That
covers every pick-up that keeps hands together, and every cut. After a fair shuffle the odds on the second account are
a fair bet that starts from at most 1, so by Ville's inequality they ever reach `ODDS` in at most 1 shoe in `ODDS`.

A rack is written with one letter for each card and a space after each hand, since every checkpoint holds it.
"""

from collections import defaultdict
from collections.abc import Iterable
from math import factorial, log
from string import ascii_letters
from typing import Final

from croupier.cards import DECK, Card

ODDS: Final = 21_000  # Two racks are sought in each shoe, and together they must stay under 1 false alarm in 10,000.
_STRAY: Final = 1 / 16  # The chance of a card of no known hand, such as a burn or a misread.
_MOST_STRAYS: Final = 4  # More than this many in a row would leave next to nothing of the odds.

_LETTER: Final = dict(zip(DECK, ascii_letters, strict=True))
# The sum of these over a hand says which cards it holds, in whatever order.
_MARK: Final = {name: 32**index for index, names in enumerate(_LETTER.items()) for name in names}


def racked(hands: Iterable[list[Card]]) -> str:
    """A lone card is left out, since it says nothing."""
    rack = ""
    for hand in hands:
        if len(hand) > 1:
            rack += "".join(map(_LETTER.__getitem__, hand)) + " "
    return rack


class RackSearch:
    """Follows one shuffle. All that it keeps can be worked out again from the rack and the order of the cards."""

    def __init__(self, rack: str, decks: int) -> None:
        self.decks, self._size = decks, len(DECK) * decks
        hands = rack.split()
        # By a hand's length and then its mark, the chance that it comes next in one given order.
        self._chances: defaultdict[int, dict[int, float]] = defaultdict(dict)
        for hand in hands:
            alike, mark = self._chances[len(hand)], sum(map(_MARK.__getitem__, hand))
            alike[mark] = alike.get(mark, 0) + (1 - _STRAY) / (len(hands) * factorial(len(hand)))
        self._start_over()

    def _start_over(self) -> None:
        self._order, self._found = "", False
        self._sums = [0]  # The sum of the marks of the cards before each position.
        self._odds: dict[int, float] = {}  # By position, the odds that a run of the rack's hands ends there.

    def finds(self, order: str) -> bool:
        """Whether the evidence is in. Only the cards added since the last call cost any time."""
        order = order[: 2 * self._size]
        if not order.startswith(self._order):  # A card was corrected.
            self._start_over()
        sums, total, hands = self._sums, self._sums[-1], self._chances.items()
        self._order = order
        for end in range(len(sums), len(order) // 2 + 1):
            total += _MARK[order[2 * end - 2 : 2 * end]]
            for length, chances in hands:
                if length <= end and total - sums[-length] in chances:
                    self._weigh(end - length, end, chances[total - sums[-length]])
            sums.append(total)
        return self._found

    def _weigh(self, start: int, end: int, chance: float) -> None:
        """One of the rack's hands lies here. The rack begins with it, or goes on from a hand just before it."""
        # These add up to less than 1 over the shoe, and favour its top, since a short shuffle sees nothing else.
        before = 1 / ((start + 1) * (1 + log(self._size)))
        for strays in range(_MOST_STRAYS + 1):
            if start - strays in self._odds:
                before += self._odds[start - strays] * _STRAY**strays
        self._odds[end] = self._odds.get(end, 0) + before * chance / self._fair_chance(start, end)
        self._found |= self._odds[end] >= ODDS

    def _fair_chance(self, start: int, end: int) -> float:
        """The chance of just these cards after a fair shuffle. A surplus card counts as the last of its kind."""
        chance, order = 1.0, self._order
        for at in range(start, end):
            left = self.decks - order.count(order[2 * at : 2 * at + 2], 0, 2 * at)
            chance *= max(left, 1) / (self._size - at)
        return chance
