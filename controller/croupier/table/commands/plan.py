"""What the commands' plans share."""

from collections.abc import Callable
from typing import Final

from croupier.games.spec import Bettor
from croupier.games.terms import Refusal, Spot, not_allowed
from croupier.table.round.rounds import Rounds
from croupier.words import _

Plan = Refusal | Callable[[], None]

FOR_A_SUPERVISOR: Final = Refusal("forbidden", _("Only a supervisor may do that. Call one."))
STALE: Final = Refusal("stale", _("The table has moved on since that was pressed. Look at the display again."))
NOT_THIS_GAME: Final = not_allowed(_("That is not part of this game. Follow the prompt."))
RESULT_STANDS: Final = not_allowed(_("This round is settled, and its result stands. Use an adjustment."))
NO_ROUND: Final = not_allowed(_("No round is in play. For a past round, use an adjustment."))
NO_SUCH_SEAT: Final = not_allowed(_("This table has no such seat. Check its number."))
NO_BET_THERE: Final = _("Seat {seat} has no bet in play on {spot}. Check the seat and the bet.")
_NO_SUCH_SPOT: Final = _("This table has no spot {spot}. Check the seat and the bet.")


def check_spot(spot: Spot, rounds: Rounds) -> Refusal | None:
    if spot.seat <= rounds.setup.seats and spot.name in rounds.game.spec.spot:
        return None
    return not_allowed(_NO_SUCH_SPOT.fill(spot=str(spot)))


def check_bettor(bettor: Bettor, rounds: Rounds) -> Refusal | None:
    if bettor == "seat" or bettor in rounds.game.spec.other_bettors:
        return None
    return not_allowed(_("This table has no bettor {bettor}. Check which bettor is meant.", bettor=bettor))
