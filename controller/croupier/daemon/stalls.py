"""Notices that the daemon or a driver stood still, during which keys were lost and cards were given false times."""

import time
from collections.abc import Sequence

from croupier_drivers.ports.pulse import Pulse


class Stalls:
    def __init__(self, drivers: Sequence[Pulse]) -> None:
        self.own = Pulse()
        self._pulses = [self.own, *drivers]
        self._known_s = 0.0

    def has_stalled(self) -> bool:
        """Gives True once for each stall, however many threads it caught."""
        self.own.beat()
        if all(pulse.stalled_from_s() <= self._known_s for pulse in self._pulses):
            return False
        self._known_s = time.monotonic()
        return True
