"""The game's scoreboard for the players' page. It is worked out here, so that the table's state stays small."""

import json
from dataclasses import asdict
from functools import lru_cache

from croupier.games import GAMES
from croupier.messages.state import TableState


def scoreboard_json(state: TableState) -> str:
    return _encoded(state.game, tuple(state.scores))


@lru_cache(maxsize=1)
def _encoded(game: str, scores: tuple[str, ...]) -> str:
    scoreboard = GAMES[game].scoreboard(scores) if game in GAMES else None
    return json.dumps(scoreboard, default=asdict, separators=(",", ":"))
