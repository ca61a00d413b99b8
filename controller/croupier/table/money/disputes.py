"""Bets on which a spot's sensor and its chip reader disagreed when the first card was drawn.

A reader lags, so at that moment the sensor is believed. If the reader then keeps to its word, it was the sensor that
missed the chips or flickered. A bet that is dealt cards is left alone, since the deal's count checks it.
"""

from typing import Final

from croupier.games.terms import Spot
from croupier.table.alarms import Alarms
from croupier.table.money.bets import Bets
from croupier.table.money.stacks import Stacks
from croupier.table.round.open_round import OpenRound

_LEAST_WAIT_MS: Final = 1000
_LAGS: Final = 3  # Chips that leave just after a request are missed by it, and two more must agree.


class Disputes:
    def __init__(self, bets: Bets, stacks: Stacks, alarms: Alarms) -> None:
        self._bets, self._stacks, self._alarms = bets, stacks, alarms
        self._round: OpenRound | None = None
        self._until_ms = 0
        self.deadline_ms: int | None = None  # It is set while a bet is disputed, and nothing is paid before it.

    def follow(self, live: OpenRound | None, now_ms: int) -> None:
        seen, was_waiting, self.deadline_ms = self._bets.seen, self.deadline_ms is not None, None
        if live is not self._round:
            self._round, self._until_ms = live, now_ms + max(_LEAST_WAIT_MS, _LAGS * seen.lag_ms)
        is_time = now_ms >= self._until_ms
        if live is None or not seen.readings or (is_time and not was_waiting):
            return
        for spot, amount in self._disputed(live):
            has_chips, is_steady = amount > 0, seen.amount_on(spot) == amount
            sensor_now_agrees = seen.sensors[spot] == has_chips
            # A sensor that stays covered may be under chips whose tags are dead, so it is never overruled.
            if is_steady and (sensor_now_agrees or (is_time and has_chips)):
                if self._bets.overrule_the_sensor(spot, live, covered=has_chips):
                    self._stacks.restate(spot)
                if not sensor_now_agrees:
                    self._alarms.suspect(str(spot))
            elif not is_time:
                self.deadline_ms = self._until_ms

    def _disputed(self, live: OpenRound) -> list[tuple[Spot, int]]:
        """Each such spot, with what its reader found there at the first card."""
        bets, seen, spec = self._bets, self._bets.seen, live.log.game.spec
        dealt_to = spec.spots[0].name if spec.needs_a_bet else None
        return [
            (spot, amount)
            for spot, reading in seen.readings.items()
            if spot in seen.wired and reading.source == "chips" and seen.sensors.get(spot) is not None
            if spot.name in spec.opening_spots and spot.name != dealt_to and spot not in bets.keyed.stakes
            if (amount := bets.read_at_close(spot)) is not None and (amount > 0) != (spot in live.log.bets)
        ]
