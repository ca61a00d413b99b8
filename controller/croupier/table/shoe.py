"""The count of cards out of the shoe since its shuffle."""

from collections import Counter
from dataclasses import dataclass
from typing import Final

from croupier.cards import DECK, Card
from croupier.messages.events import DeckReport
from croupier.table.shuffle import is_suspect

_MOST_CARDS: Final = 1000  # well past eight decks; beyond it the oldest are forgotten


@dataclass(slots=True)
class Shoe:
    """Cards are kept run together, as "ASTD". No rank is also a suit, so a search cannot straddle two cards."""

    order: str = ""
    previous: str = ""  # the order before the last shuffle
    burn_left: int = 0
    cut: bool = False
    examined: int = 0  # cards already examined for a bad shuffle
    suspected: bool = False

    @property
    def drawn(self) -> int:
        return len(self.order) // 2

    def copies(self, card: Card) -> int:
        return self.order.count(card)

    def add(self, card: Card) -> None:
        self.order = self.order[-2 * _MOST_CARDS :] + card

    def exchange(self, old: Card, new: Card | None) -> None:
        before, found, after = self.order.rpartition(old)
        self.order = before + (new or "") + after if found else self.order + (new or "")

    def shuffle(self, burn: int) -> None:
        self.previous, self.order = self.order or self.previous, ""
        self.burn_left, self.cut, self.examined, self.suspected = burn, False, 0, False

    def newly_suspect(self) -> bool:
        """True once for each shuffle, when the evidence against it is in."""
        if self.suspected:
            return False
        self.suspected = is_suspect(self.order, self.previous, since=self.examined)
        self.examined = self.drawn
        return self.suspected

    def report(self, decks: int, no_reads: int) -> DeckReport:
        read = Counter(self.order[i : i + 2] for i in range(0, len(self.order), 2))
        full = Counter(DECK * decks)
        return DeckReport(
            read=self.drawn,
            expected=full.total(),
            no_reads=no_reads,
            missing=list((full - read).elements()),
            surplus=sorted((read - full).elements(), key=DECK.index),
        )
