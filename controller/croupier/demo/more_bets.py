"""The rules that `croupier demo --more-bets` turns on."""

from typing import Final

from croupier.games import GAMES

_MORE_BETS: Final[dict[str, object]] = {
    "behind": 2,
    "dealer_bets": True,
    "surrender": "not_against_ace",
    "keyed_bets": {"lucky": {"small": 4, "big": 10, "top": "jackpot"}},
}


def rules_with_more_bets(game: str) -> dict[str, object]:
    """Those of them that this game has."""
    return {name: value for name, value in _MORE_BETS.items() if name in GAMES[game].rules_model.model_fields}
