"""The tray's arithmetic, which a table and the pit both use. Amounts are the house's, in minor units."""

from operator import add, sub
from typing import NamedTuple


class Cards(NamedTuple):
    """What the cards say that the house won."""

    known: int = 0
    unknown_stakes: int = 0
    # The limits give a range to this many of the unknown stakes, and together those add from `least` to `most`.
    ranged_stakes: int = 0
    least: int = 0
    most: int = 0

    def plus(self, other: "Cards") -> "Cards":
        return Cards._make(map(add, self, other))

    def minus(self, other: "Cards") -> "Cards":
        return Cards._make(map(sub, self, other))


class TraySums(NamedTuple):
    """All that bears on a tray between two of its counts."""

    opening: int = 0
    closing: int = 0
    fills: int = 0
    credits: int = 0
    drop: int = 0
    cards: Cards = Cards()

    @property
    def win(self) -> int:
        return self.closing - self.opening - self.fills + self.credits + self.drop

    @property
    def variance(self) -> int | None:
        """It is None if a stake was unknown."""
        return None if self.cards.unknown_stakes else self.win - self.cards.known

    @property
    def unexplained(self) -> int | None:
        """The part of the variance that no unknown stake can account for. None if one of them has no range."""
        cards = self.cards
        if cards.unknown_stakes != cards.ranged_stakes:
            return None
        rest = self.win - cards.known
        return rest - min(max(rest, cards.least), cards.most)

    def since(self, earlier: "TraySums") -> "TraySums":
        """The sums from an earlier count to this one. Those of both counts must run from the same opening."""
        return TraySums(
            earlier.closing,
            self.closing,
            self.fills - earlier.fills,
            self.credits - earlier.credits,
            self.drop - earlier.drop,
            self.cards.minus(earlier.cards),
        )
