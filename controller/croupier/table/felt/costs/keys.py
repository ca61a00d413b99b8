"""A key can be missed, or pressed once too often."""

from typing import Final

from croupier.games.round import Round
from croupier.table.felt.evidence import Key
from croupier.table.inputs import Placing, Route

MISSED: Final = 20
_TWICE: Final = 20
_FROM_HABIT: Final = 24  # Next, for a deal or a hand that has ended by itself.
_TOO_SOON: Final = 30  # Next, for a player who then decided otherwise.
_FROM_NOWHERE: Final = 40


def stray(key: Key, round_: Round, route: Route) -> int:
    """The cost of a press that stood for no decision. It is free after the round, when the dealer moves on."""
    if not key.taken:
        return 0 if round_.finished else _TWICE
    if key.repeats:
        return _TWICE
    declared = round_.spec.decision.get(key.move.do)
    if declared is None or declared.stakes or round_.open_spots():
        return _FROM_NOWHERE
    return _FROM_HABIT if not route or _last_card_ended_its_hand(round_, route) else _TOO_SOON


def _last_card_ended_its_hand(round_: Round, route: Route) -> bool:
    last, due = route[-1], round_.due()
    return isinstance(last, Placing) and (due is None or due[:3] != last[1:])
