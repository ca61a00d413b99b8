"""Whether the deal is as the table counted it.

Which card is face down follows from the number of bets. Silence cannot tell a finished deal from a slow dealer, so the
face-up cards wait for a sign: the hole card's sensor, or the dealer's key. The deal's pace is a second defence.
"""

from collections.abc import Sequence
from statistics import median_low
from typing import Final, Literal

from croupier.table.felt.evidence import Evidence
from croupier.table.round.record import LoggedCard, RoundLog
from croupier.table.setup import Setup

_SLOWER: Final = 2  # A pause is long when it is this many times the deal's own pace.


def by_the_sensor(
    log: RoundLog, evidence: Evidence, *, covered: bool, further_card: bool
) -> Literal["over", "doubtful", "unknown"]:
    counted = log.cards[-1] if log.guarding else None
    covering = [card for card in evidence.covered_the_hole if card in log.cards]
    if covering and covering != [counted]:
        return "doubtful"
    return "over" if covering else "doubtful" if counted and (covered or further_card) else "unknown"


def came_after_the_guard(card: LoggedCard, log: RoundLog, setup: Setup) -> bool:
    """Such a card may be a hit, from a dealer who only forgot the key."""
    return card.drawn_ms - log.cards[-1].drawn_ms >= setup.deal_guard_ms


def ends_after_a_pause(deal: Sequence[LoggedCard], setup: Setup) -> bool:
    """If the table expects too many cards, it is a hit that completes its count, and that comes after a pause."""
    longest_ms = max((card.pause_ms or 0 for card in deal[1:][-2:]), default=0)
    return 0 < setup.deal_pause_ms < longest_ms and longest_ms > _SLOWER * _pace_ms(deal)


def _pace_ms(deal: Sequence[LoggedCard]) -> int:
    """The last pause is left out, and so is the one before it where that leaves any."""
    earlier = deal[1:-2] if len(deal) > 4 else deal[1:-1]
    return median_low([card.pause_ms for card in earlier if card.pause_ms is not None] or [0])
