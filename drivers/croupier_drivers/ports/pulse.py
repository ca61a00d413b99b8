"""A thread's sign of life. That thread beats it, and any other may read it."""

import time
from typing import Final

BEAT_S: Final = 0.1  # a thread that is watched beats at least this often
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
        """When its latest stall began, by the monotonic clock, whether or not that has ended. 0 if it has had none."""
        last_s = self._last_s
        return last_s if last_s is not None and time.monotonic() - last_s > _STALL_S else self._gap_from_s
