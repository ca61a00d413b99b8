"""Some shoes play the game themselves. Their places and results are compared with the table's, and decide nothing."""

from typing import Final

from croupier.games.terms import Place
from croupier.table.alarms import Alarms
from croupier.table.inputs import ShoeResult
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard
from croupier.table.round.rounds import Rounds

_SHORTEST_ROUND: Final = 4


def compare_place(card: LoggedCard, place: Place, round_: int, alarms: Alarms) -> None:
    if card.shoe_said not in (None, place.to):
        _disagree(round_, alarms)


def compare_result(result: ShoeResult, rounds: Rounds, cards_aside: int, alarms: Alarms) -> None:
    """With a whole round set aside, the result is that one's. A held round is compared once it is settled."""
    about = rounds.current or rounds.last
    if about is None or (about.settled and cards_aside >= _SHORTEST_ROUND):
        return
    about.shoe_result = result
    if about.settled or not rounds.held:
        compare_kept_result(about, alarms)


def compare_kept_result(about: OpenRound, alarms: Alarms) -> None:
    said, about.shoe_result, ours = about.shoe_result, None, about.log.round
    if said and not (ours.finished and (said.winner, set(said.pairs)) == (ours.winner(), ours.pairs())):
        _disagree(about.number, alarms)


def _disagree(round_: int, alarms: Alarms) -> None:
    if all((alarm.code, alarm.round) != ("shoe_disagrees", round_) for alarm in alarms.open):
        alarms.raise_("shoe_disagrees", round_=round_)
