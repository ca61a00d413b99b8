"""What the timing of a deal says of its count.

The table knows which card is face down only by counting. If it expects too many cards, a hit completes its count, after
a pause. If it expects too few, the next card comes at the pace of the deal.
"""

from collections.abc import Sequence
from statistics import median_low
from typing import Final

from croupier.table.round.record import LoggedCard
from croupier.table.setup import Setup

_SLOWER: Final = 2  # a pause is long when it is this many times the deal's own pace


def ends_after_a_pause(deal: Sequence[LoggedCard], setup: Setup) -> bool:
    return _has_long_pause(deal[1:][-2:], deal, setup)


def guard_ms(deal: Sequence[LoggedCard], setup: Setup) -> int:
    """Longer for a slow dealer, and after a pause that may have followed a stray card; but never past a long pause."""
    wanted_ms = setup.deal_pause_ms if _has_long_pause(deal[1:], deal, setup) else _SLOWER * _pace_ms(deal)
    return max(setup.deal_guard_ms, min(wanted_ms, setup.deal_pause_ms))


def _has_long_pause(among: Sequence[LoggedCard], deal: Sequence[LoggedCard], setup: Setup) -> bool:
    longest_ms = max((card.pause_ms or 0 for card in among), default=0)
    return 0 < setup.deal_pause_ms < longest_ms and longest_ms > _SLOWER * _pace_ms(deal)


def _pace_ms(deal: Sequence[LoggedCard]) -> int:
    """The last pause is left out, and so is the one before it where that leaves any."""
    earlier = deal[1:-2] if len(deal) > 4 else deal[1:-1]
    return median_low([card.pause_ms for card in earlier if card.pause_ms is not None] or [0])
