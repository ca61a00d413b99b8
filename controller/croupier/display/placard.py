"""The game and the rules in force, as the table publishes them."""

import json
from dataclasses import asdict

from pydantic import ValidationError

from croupier.games import GAMES
from croupier.games.spec import GameSpec
from croupier.messages.state import PlacardView, State

_NO_RULES = PlacardView(rules=[], pay_tables=[])


class Placards:
    def __init__(self) -> None:
        self.message = ""
        self._made_from: object = None

    def follow(self, state: State) -> State | None:
        """The state with its `spec`, which the first release left out. None if its game is unknown too."""
        spec = state.spec or (GAMES[state.game].spec if state.game in GAMES else None)
        if not spec:
            return None
        facts = spec, state.placard, state.rules, state.limits
        if facts != self._made_from:
            self.message, self._made_from = _message(spec, state.placard or _placard_from_rules(state)), facts
        if state.spec:
            return state
        # That release did not say which lines are due either, so all are numbered, as they were on its own page.
        payouts = [line.model_copy(update={"due": True}) for line in state.payouts]
        return state.model_copy(update={"spec": spec, "payouts": payouts})


def _placard_from_rules(state: State) -> PlacardView:
    """Where a value cannot be read, the players are shown no rules rather than wrong ones."""
    try:
        kind = GAMES[state.game]
        return PlacardView.of(kind(kind.rules_model.model_validate(state.rules, extra="ignore"), state.limits))
    except (KeyError, ValidationError):
        return _NO_RULES


def _message(spec: GameSpec, placard: PlacardView) -> str:
    """The names and spots are for a page that has stayed open since the first release."""
    game = {"names": spec.bet_labels, "spots": list(spec.spot), "opening_spots": spec.opening_spots}
    return json.dumps({"type": "placard", "title": spec.title} | game | placard.model_dump(), default=asdict)
