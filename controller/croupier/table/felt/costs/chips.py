"""Chips go down for a double or a split, and come off when a hand has lost. Otherwise they stay where they are."""

from collections.abc import Sequence
from typing import Final

from croupier.games.round import Round
from croupier.games.terms import Spot

_TAMPERED: Final = 20
_BESIDE_THE_ANTENNA: Final = 15  # at a table where such chips go on it
_CAPPED_BY_A_WHOLE_STAKE: Final = 55  # which is far rarer than a missed key or sign

StacksSeen = Sequence[tuple[int, int, bool]]


def lifted(round_: Round, seat: int) -> int:
    first = Spot(seat, round_.spec.spots[0].name)
    is_over = round_.moves_chips(first) or any((each.seat, each.bet) == first for each in round_.results())
    return 0 if is_over else _TAMPERED


def growth(round_: Round, seat: int, seen: StacksSeen) -> int:
    """Of a card for a seat whose stack a reader saw."""
    stacks = sum(1 for _ in round_.stacks(seat))
    for whose, stakes, is_exact in seen:
        if whose == seat and stakes > stacks:
            return _CAPPED_BY_A_WHOLE_STAKE if is_exact else _TAMPERED
        if whose == seat and stacks == 1 and not stakes:
            return _BESIDE_THE_ANTENNA
    return 0


def vouches(round_: Round, seat: int, seen: StacksSeen) -> bool:
    return (seat, sum(1 for _ in round_.stacks(seat)), True) in seen
