"""Each spot's reading at each card of the round, with readings that came late put back in their time."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from croupier.games.terms import Spot
from croupier.table.money.spot_readings import LONGEST_LAG_MS, STEADY_MS
from croupier.table.round.record import LoggedCard


class Glance(NamedTuple):
    """A spot's reading when a card was drawn, with the least and the most since the card before."""

    amount: int
    least: int
    most: int


class Dip(NamedTuple):
    """A reading has fallen. It may be that a tag was missed, or that the stack is being straightened."""

    was: int
    since_ms: int


class Glances:
    def __init__(self) -> None:
        self._at_card: dict[LoggedCard, dict[Spot, Glance]] = {}
        self._since_card: dict[Spot, Glance] = {}
        self._dips: dict[Spot, Dip] = {}

    # What the table asks

    def at(self, card: LoggedCard | None) -> Mapping[Spot, Glance]:
        """With no card, it gives the readings now."""
        return self._since_card if card is None else self._at_card.get(card, {})

    def is_in_a_dip(self, now_ms: int) -> bool:
        return any(now_ms - dip.since_ms <= STEADY_MS + LONGEST_LAG_MS for dip in self._dips.values())

    def dip_ended_by(self, spot: Spot, amount: int | None, seen_ms: int) -> Dip | None:
        """The dip that is over, if this reading finds the stack back as it was a moment ago."""
        dip = self._dips.get(spot)
        return dip if dip and amount == dip.was and seen_ms - dip.since_ms <= STEADY_MS else None

    # What the table tells

    def read(self, spot: Spot, amount: int, seen_ms: int, dip: Dip | None) -> None:
        """A reading is steady only after two passes, so it may have been seen before cards that came ahead of it.

        If it ends a `dip` in which the stack was only handled, any card drawn meanwhile was for the whole stack.
        """
        was, begun = self._since_card.get(spot), self._dips.pop(spot, None)
        if begun and amount < begun.was and seen_ms - begun.since_ms <= STEADY_MS:
            self._dips[spot] = begun  # A stack may come back a chip at a time.
        elif was and amount < was.amount:
            self._dips[spot] = Dip(was.amount, seen_ms)
        there_since_ms = dip.since_ms if dip else seen_ms
        for card, glances in self._at_card.items():
            if there_since_ms < card.drawn_ms:
                glances[spot], was = _glanced(glances.get(spot), amount), None
        self._since_card[spot] = _glanced(was, amount)

    def lose(self, spot: Spot) -> None:
        self._since_card.pop(spot, None)
        self._dips.pop(spot, None)

    def start_again(self, spot: Spot, amount: int) -> None:
        """Forgets the least and the most since the last card."""
        self._since_card[spot] = _glanced(None, amount)

    def note(self, card: LoggedCard) -> None:
        """Keeps every spot's reading at the moment when this card left the shoe."""
        if self._since_card:
            self._at_card[card], self._since_card = self._since_card, dict(self._since_card)
            for spot, (amount, least, most) in self._at_card[card].items():
                if least != most:
                    self.start_again(spot, amount)

    def keep_only(self, cards: Container[LoggedCard]) -> None:
        self._at_card = {card: glances for card, glances in self._at_card.items() if card in cards}

    def forget_the_dips(self) -> None:
        self._dips = {}


def _glanced(was: Glance | None, amount: int) -> Glance:
    return Glance(amount, min(was.least, amount), max(was.most, amount)) if was else Glance(amount, amount, amount)
