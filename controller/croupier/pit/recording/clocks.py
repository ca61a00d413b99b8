"""How a table's clock stands to the pit's, from the times on its events.

An event may have waited for days, so lateness alone proves nothing. But it was made before it arrived, and after any
question whose answer did not count it yet. That bounds the table's lead over the pit from both sides.
"""

import math
from typing import Final, Literal, NamedTuple

TOLERANCE_MS: Final = 60_000
_DRIFT: Final = 1e-4  # A poor crystal drifts by this much. It is no jump, however long it goes on.
_ASK_EVERY_MS: Final = 20_000

ClockFault = Literal["clock_forward", "clock_back", "clock_differs"]


class _Mark(NamedTuple):
    seq: int
    pit_ms: int


class TableClock:
    def __init__(self) -> None:
        # These bound its lead over the pit, as far as is known since it last jumped.
        self._least, self._most = -math.inf, math.inf
        self._heard = _Mark(0, 0)
        self._counted: _Mark | None = None
        self._wrong = False
        self.worth_asking = False  # An event came late, and a fresh count would show whether the clock is to blame.

    def counted(self, last_seq: int, asked_ms: int) -> None:
        """Any later event was made after the pit asked."""
        self._counted, self.worth_asking = _Mark(last_seq, asked_ms), False

    def heard(self, seq: int, time_ms: int, before_ms: int | None, pit_ms: int) -> ClockFault | None:
        """Takes an event that is new to the pit. `before_ms` is the time of the one before it, if that is held."""
        stepped_back = before_ms is not None and time_ms < before_ms - TOLERANCE_MS
        if seq < self._heard.seq:
            return "clock_back" if stepped_back else None
        counted, drift = self._counted, abs(pit_ms - self._heard.pit_ms) * _DRIFT
        least, most = time_ms - pit_ms, time_ms - counted.pit_ms if counted and seq > counted.seq else math.inf
        self._heard, self._least, self._most = _Mark(seq, pit_ms), self._least - drift, self._most + drift
        fault: ClockFault | None = None
        if stepped_back or most < self._least - TOLERANCE_MS:
            fault = "clock_back"
        elif least > self._most + TOLERANCE_MS:
            fault = "clock_forward"
        self._least, self._most = (least, most) if fault else (max(least, self._least), min(most, self._most))
        # Once wrong, it must come well inside the tolerance to count as right, so that the edge is one alarm.
        bound = TOLERANCE_MS / 2 if self._wrong and not fault else TOLERANCE_MS
        was_wrong, self._wrong = self._wrong, self._least > bound or self._most < -bound
        stale = counted is None or pit_ms >= counted.pit_ms + _ASK_EVERY_MS
        self.worth_asking |= stale and least < -TOLERANCE_MS and not self._wrong
        return fault or ("clock_differs" if self._wrong and not was_wrong else None)
