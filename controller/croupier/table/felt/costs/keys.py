"""A key can be missed, or pressed once too often."""

from typing import Final

from croupier.games.round import Round
from croupier.table.felt.evidence import Key

MISSED: Final = 20
_TWICE: Final = 20
_FROM_HABIT: Final = 24  # Next, for a hand that has ended by itself
_FROM_NOWHERE: Final = 40


def stray(key: Key, round_: Round) -> int:
    """Of a press that stood for no decision. A dealer who has paid and goes on to the next round makes such presses."""
    if not key.taken:
        return 0 if round_.finished else _TWICE
    if key.repeats:
        return _TWICE
    declared = round_.spec.decision.get(key.move.do)
    return _FROM_NOWHERE if declared is None or declared.stakes or round_.open_spots() else _FROM_HABIT
