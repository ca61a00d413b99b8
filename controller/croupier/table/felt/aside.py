"""The cards that have left the shoe and have no place yet, in order."""

from collections.abc import Iterable
from typing import Final

from croupier.games.terms import ASIDE
from croupier.table.round.record import LoggedCard

MAX_ASIDE: Final = 64  # Further cards are recorded as burnt.


class Aside:
    def __init__(self) -> None:
        self.cards: tuple[LoggedCard, ...] = ()

    def put(self, card: LoggedCard, at: int | None = None) -> None:
        at = len(self.cards) if at is None else at
        self.cards, card.place = (*self.cards[:at], card, *self.cards[at:]), ASIDE

    def remove(self, cards: Iterable[LoggedCard]) -> None:
        gone = list(cards)
        self.cards = tuple(card for card in self.cards if card not in gone)

    def take_first(self) -> LoggedCard:
        first, self.cards = self.cards[0], self.cards[1:]
        return first
