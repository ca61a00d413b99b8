"""The physical cards of a simulated table."""

import random

from croupier.cards import DECK, Card


class Pile:
    def __init__(self, decks: int, rng: random.Random) -> None:
        self._cards, self._rng = list(DECK * decks), rng
        self._left = len(self._cards)
        self.refilled = False  # It ran out before its shuffle.

    @property
    def past_the_cut(self) -> bool:
        """The cut card lies a quarter from the end, and early enough for a full table to finish its round."""
        return self.refilled or self._left <= max(len(self._cards) // 4, 45)

    def shuffle(self) -> None:
        self._left, self.refilled = len(self._cards), False

    def draw(self) -> Card:
        """Each draw is one step of a Fisher-Yates shuffle, so cards that are never drawn cost nothing."""
        if not self._left:
            self._left, self.refilled = len(self._cards), True
        cards, pick = self._cards, self._rng.randrange(self._left)
        self._left -= 1
        cards[pick], cards[self._left] = cards[self._left], cards[pick]
        return cards[self._left]
