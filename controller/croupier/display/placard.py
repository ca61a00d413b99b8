"""The rules in force as the pages show them, made from the state so that they are those that the table applies."""

import json
from dataclasses import asdict
from typing import Any

from pydantic import ValidationError

from croupier.games import GAMES
from croupier.games.game import Game
from croupier.games.placards import limit_lines
from croupier.messages.state import State


class Placards:
    def __init__(self) -> None:
        self.message = ""
        self._made_from: object = None

    def follow(self, state: State) -> bool:
        """False if this release does not know the state's game or rules."""
        facts = state.game, state.rules, state.limits
        if facts != self._made_from:
            try:
                kind = GAMES[state.game]
                game = kind(kind.rules_model.model_validate(state.rules), state.limits)
            except (KeyError, ValidationError):
                return False
            self.message, self._made_from = json.dumps(_message(game), default=asdict), facts
        return True


def _message(game: Game[Any]) -> dict[str, Any]:
    placard = game.placard()
    return {
        "type": "placard",
        "title": game.title,
        "names": dict(game.names),
        "spots": game.spots(),
        "opening_spots": game.opening_spots,
        "rules": [*placard.rules, *limit_lines(game.limits)[1:]],
        "pay_tables": [
            {"title": table.title, "rows": [row._asdict() for row in table.rows]} for table in placard.pay_tables
        ],
    }
