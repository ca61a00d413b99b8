"""A card that comes long after it was due may be the next round's first, from a dealer who took this one to be over."""

from collections.abc import Iterable
from typing import Final

from croupier.table.alarms import Alarm
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard

_IF_CHIPS_MOVED_MS: Final = 5000
_OTHERWISE_MS: Final = 15_000
_CHIPS_MOVED: Final = ("bet_removed", "bet_changed", "late_bet")


def is_overdue(
    live: OpenRound, card: LoggedCard, last_step_ms: int, alarms: Iterable[Alarm], *, on_trust: bool
) -> bool:
    """Only a card that no player decides on can be overdue, since a player may take any time to think."""
    quiet_ms = min(card.pause_ms or 0, card.drawn_ms - last_step_ms)
    if quiet_ms < _IF_CHIPS_MOVED_MS or live.log.round.dealing or card.queried:
        return False
    if (due := live.log.due()) is None or due.seat is not None:
        return False
    have_moved = any(alarm.round == live.number and alarm.code in _CHIPS_MOVED for alarm in alarms)
    nobody_decides = all(each.turns for each in live.log.game.spec.decisions)
    if have_moved and (nobody_decides or not on_trust):
        return True
    return quiet_ms >= _OTHERWISE_MS and live.setup.deal_pause_ms > 0 and not on_trust
