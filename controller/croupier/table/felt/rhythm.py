"""Finds a miscount in a game that has no keys, from the times between its cards.

The cards of the deal come at an even pace, and a later card comes only after the dealer has called the hands. With one
card too many or too few, that pause falls in the wrong place among the cards that the table has counted.
"""

from collections import deque
from collections.abc import Sequence
from statistics import geometric_mean
from typing import Final

from croupier.table.felt.costs.pace import QUICKEST_HAND_MS
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog

_EVEN: Final = 1.8  # A card belongs to the deal's rhythm if it comes within this many times the deal's pace.
_LONG: Final = 2  # A pause is long enough to hold a call if it is this many times that pace...
_SHORTEST_CALL_MS: Final = 700  # ...and longer than the pace by this much.
_LONGEST_WAIT_MS: Final = 2000  # A slower dealer would otherwise be kept waiting for the result.
_BEYOND_HABIT: Final = 1.25  # A time must also be this many times further out than this table has twice seen.
_ROUNDS_REMEMBERED: Final = 20


def has_a_rhythm(live: OpenRound) -> bool:
    """Keys are better evidence where a game has them, and so is a shoe that says where each card goes."""
    log, is_wanted = live.log, live.setup.deal_guard_ms > 0 and live.setup.deal_pause_ms > 0
    return is_wanted and not log.game.spec.decisions and _pace_ms(log.cards[: log.deal_size]) is not None


def quiet_ms(log: RoundLog) -> int | None:
    """When the deal alone ends a round, this is the time by which a further card of that deal would have come."""
    if len(log.cards) != log.deal_size or (pace_ms := _pace_ms(log.cards)) is None:
        return None
    return log.cards[-1].drawn_ms + min(round(_EVEN * pace_ms), _LONGEST_WAIT_MS)


class Rhythm:
    """It remembers recent rounds, so that a dealer who never pauses, or always does, is asked only twice."""

    def __init__(self) -> None:
        self._log: RoundLog | None = None
        self._last_of_deal_ms = deque[int](maxlen=_ROUNDS_REMEMBERED)
        self._first_after_ms = deque[int](maxlen=_ROUNDS_REMEMBERED)

    def is_broken(self, log: RoundLog, aside: Sequence[LoggedCard]) -> bool:
        """Whether the deal's last card came too late to belong to it, or the next card too soon not to."""
        if self._log is not None and self._log is not log:
            self._remember(self._log)
        self._log = log
        deal, later = log.cards[: log.deal_size], [*log.cards[log.deal_size :], *aside]
        return self._ends_late(deal) or any(self._comes_early(card, deal) for card in later[:1])

    def _ends_late(self, deal: Sequence[LoggedCard]) -> bool:
        pace_ms, pause_ms = _pace_ms(deal[:-1]), deal[-1].pause_ms
        if pace_ms is None or pause_ms is None:
            return False
        habit_ms = sorted(self._last_of_deal_ms)[-2:-1]
        return pause_ms > max(_LONG * pace_ms, pace_ms + _SHORTEST_CALL_MS, *(_BEYOND_HABIT * ms for ms in habit_ms))

    def _comes_early(self, card: LoggedCard, deal: Sequence[LoggedCard]) -> bool:
        if (pace_ms := _pace_ms(deal)) is None or card.pause_ms is None:
            return False
        habit_ms = sorted(self._first_after_ms)[1:2]
        return card.pause_ms < min([_EVEN * pace_ms, *(ms / _BEYOND_HABIT for ms in habit_ms)])

    def _remember(self, log: RoundLog) -> None:
        last_and_next = log.cards[log.deal_size - 1 :]
        for card, pauses in zip(last_and_next, (self._last_of_deal_ms, self._first_after_ms), strict=False):
            if card.pause_ms is not None:
                pauses.append(card.pause_ms)


def _pace_ms(deal: Sequence[LoggedCard]) -> float | None:
    """The usual time between these cards. None if it says nothing, as when a program sends them."""
    pauses = [card.pause_ms for card in deal[1:] if card.pause_ms is not None]
    if not pauses or min(pauses) < QUICKEST_HAND_MS or any(card.shoe_said for card in deal):
        return None
    return geometric_mean(pauses)
