"""How players play: nobody stands on 8, and few take one card on 11 against a 6 with no double."""

from functools import lru_cache
from math import log10
from typing import Final

from croupier.games.game import AnyGame
from croupier.games.round import Round
from croupier.games.terms import Move

_UNJUDGED: Final = 3


def choice(game: AnyGame, round_: Round, move: Move, *, is_blind: bool) -> int:
    """With `is_blind`, the hand holds a card that is not public, so nobody can say what its player would do."""
    if move.seat is None:
        return 0
    return _UNJUDGED if is_blind else _decibans(game.likelihood(round_, move.do))


@lru_cache(256)
def _decibans(likelihood: float) -> int:
    return round(-10 * log10(likelihood))
