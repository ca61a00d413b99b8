"""Chips go down for a double or a split, and come off when a hand has lost. Otherwise they stay where they are."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from croupier.games.round import Round
from croupier.games.terms import Spot

_TAMPERED: Final = 20
_BESIDE_THE_ANTENNA: Final = 15  # This counts only at a table whose doubles usually go on the antenna.
_CAPPED_BY_A_WHOLE_STAKE: Final = 55  # This is far rarer than a missed key or sign.


class Growth(NamedTuple):
    """How much a reader had seen added to a seat's bet when a card was drawn."""

    seat: int
    stakes: int  # A part of a stake counts as one.
    is_exact: bool  # It grew by whole stakes.


def lifted(round_: Round, seat: int) -> int:
    first = Spot(seat, round_.spec.spots[0].name)
    is_over = round_.moves_chips(first) or any((each.seat, each.bet) == first for each in round_.results())
    return 0 if is_over else _TAMPERED


def growth(round_: Round, seat: int, seen: Sequence[Growth]) -> int:
    """The cost of giving a card to this seat, given what a reader saw of its stack."""
    stacks = sum(1 for _ in round_.stacks(seat))
    for whose, stakes, is_exact in seen:
        if whose == seat and stakes > stacks:
            return _CAPPED_BY_A_WHOLE_STAKE if is_exact else _TAMPERED
        if whose == seat and stacks == 1 and not stakes:
            return _BESIDE_THE_ANTENNA
    return 0


def vouches(round_: Round, seat: int, seen: Sequence[Growth]) -> bool:
    return Growth(seat, sum(1 for _ in round_.stacks(seat)), is_exact=True) in seen
