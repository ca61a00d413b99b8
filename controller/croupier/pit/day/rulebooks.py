"""The game that a past round was played under, with its edges."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Final, NamedTuple

from croupier.games import GAMES
from croupier.games.game import AnyGame
from croupier.games.rating import Edge
from croupier.games.spec import BETTING
from croupier.money import MAX_AMOUNT, Limits

_NO_LIMITS: Final = Limits("", 0, 1, MAX_AMOUNT)  # Neither an edge nor basic strategy depends on them.


class Rulebook(NamedTuple):
    game: AnyGame
    edges: Mapping[str, Edge]
    first_bets: frozenset[str]  # These bets are made before any card.


def rulebook(started: Mapping[str, Any] | None) -> Rulebook | None:
    """Gives None if the round's start is not held, or names a game or a rule that this release lacks."""
    return _rulebook(started["game"], json.dumps(started["rules"])) if started else None


@lru_cache(256)
def _rulebook(name: str, rules: str) -> Rulebook | None:
    try:
        game = GAMES[name](GAMES[name].rules_model.model_validate_json(rules), _NO_LIMITS)
    except (KeyError, ValueError):
        return None
    return Rulebook(game, game.edges(), frozenset(spot.name for spot in game.spec.spots if spot.opens == BETTING))
