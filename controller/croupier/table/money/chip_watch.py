"""Chips that come or go on the bet spots during a round, and the alarms that they raise."""

from collections.abc import Callable, Iterable
from typing import Literal

from croupier.games.terms import Spot
from croupier.table.alarms import Alarms
from croupier.table.money.spot_readings import STEADY_MS
from croupier.table.round.open_round import OpenRound


class ChipWatch:
    """There is a new one for each round."""

    def __init__(self, covered: Iterable[Spot], alarms: Alarms) -> None:
        self._alarms = alarms
        self.covered = set(covered)  # This goes by the last word from each sensor.
        self.ever_covered = set(self.covered)
        self.ever_lifted: set[Spot] = set()
        self.long_lifted: set[Spot] = set()  # These came back, but had been away too long to be only straightened.
        self._lifted_ms: dict[Spot, int] = {}
        self.early = set(self.covered)  # These have been covered since before the deal ended.
        self._gone: set[Spot] = set()  # These live bets have been lifted, and that has not been judged yet.
        self._alarmed: set[tuple[str, Spot]] = set()

    def change(self, spot: Spot, now_ms: int, *, on: bool, in_the_deal: bool) -> None:
        if not on:
            self._lifted_ms[spot] = now_ms
        elif now_ms - self._lifted_ms.get(spot, now_ms) > STEADY_MS:
            self.long_lifted.add(spot)
        self.covered ^= {spot}
        (self.early.add if on and in_the_deal else self.early.discard)(spot)
        (self.ever_covered if on else self.ever_lifted).add(spot)

    def has_gone(self, spot: Spot) -> None:
        self._gone.add(spot)

    def was_taken(self, spot: Spot) -> bool:
        return ("bet_removed", spot) in self._alarmed

    def unjudged(self, live: OpenRound) -> list[Spot]:
        """The live bets that have left their spots, though no line or decision has moved them."""
        log = live.log
        self._gone = {s for s in self._gone if s in log.bets and not (live.payouts.on(*s) or log.moves_chips(s))}
        return sorted(self._gone)

    def judge_gone(self, live: OpenRound, is_sure_of: Callable[[int], bool]) -> None:
        for spot in self.unjudged(live) if self._gone else ():
            if is_sure_of(spot.seat):
                self._gone.remove(spot)
                self.alarm("bet_removed", spot)

    def alarm(self, code: Literal["late_bet", "bet_removed"], spot: Spot) -> None:
        """It is raised once for each spot in a round, however its sensor flickers."""
        if (code, spot) not in self._alarmed:
            self._alarmed.add((code, spot))
            self._alarms.raise_(code, spot.seat, spot.name)
