"""How likely a player is to make each decision, for the tracker. The chances are assumed: nobody has counted players.

Players mostly follow basic strategy. Many are shy of a double, and few do the absurd.
"""

from typing import Final

from croupier.games.blackjack.round import BlackjackRound
from croupier.games.blackjack.rules import Total
from croupier.games.blackjack.states import State
from croupier.games.blackjack.strategy import advise

_AS_ADVISED: Final = 0.75
_ABSURD: Final = 0.0005
_BEFORE_PLAY: Final = {"even_money": 0.3, "surrender": 0.1}
_HARD_DOUBLES: Final = {8: 0.04, 9: 0.2, 10: 0.3, 11: 0.5, 12: 0.02}


def likelihood(round_: BlackjackRound, do: str) -> float:
    if round_.state is not State.PLAYING:
        return _BEFORE_PLAY.get(do, 1.0)
    if (hand := round_.in_turn).owed_a_card or do == "reopen":
        return 1.0
    (points, soft), advised = hand.total, advise(round_).do
    if do == advised:
        return _AS_ADVISED
    match do:
        case "card":
            return _hit_instead_of_standing(hand.total) if advised == "stand" else 0.3
        case "stand":
            return (0.08 if points < 18 else 0.5) if soft else _ABSURD if points <= 11 else 0.25
        case "surrender":
            return 0.05 if 12 <= points <= 17 and not soft else 0.002
        case "split":
            return 0.02 if points in (10, 20) and not soft else 0.15
    return (0.05 if points < 20 else 0.004) if soft else _HARD_DOUBLES.get(points, _ABSURD)


def _hit_instead_of_standing(total: Total) -> float:
    if total.soft:
        return 0.2 if total.points == 18 else 0.01
    return 0.2 if total.points < 17 else 0.004 if total.points == 17 else _ABSURD
