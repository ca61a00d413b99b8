"""A thread's sign of life. That thread beats it, and any other may read it."""

import time
from typing import Final

BEAT_S: Final = 0.1  # A thread that is watched beats at least this often.
_STALL_S: Final = 1.0 + BEAT_S


class Pulse:
    def __init__(self) -> None:
        self._last_s: float | None = None
        self._gap_from_s = 0.0

    def beat(self) -> None:
        self._gap_from_s, self._last_s = self.stalled_from_s(), time.monotonic()

    def rest(self) -> None:
        """No beat is expected until the next one."""
        self._last_s = None

    def stalled_from_s(self) -> float:
        """Gives the monotonic time at which the latest stall began, even if it has ended, or 0 if there was none."""
        last_s = self._last_s
        return last_s if last_s is not None and time.monotonic() - last_s > _STALL_S else self._gap_from_s
