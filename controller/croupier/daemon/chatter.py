"""Tells a sensor that chatters from one that chips come and go on."""

from collections import defaultdict, deque
from typing import Final

MOST_CHANGES: Final = 12
_WITHIN_MS: Final = 5000
STEADY_MS: Final = 2000


class Chatter:
    def __init__(self) -> None:
        self._changes: defaultdict[str, deque[int]] = defaultdict(lambda: deque(maxlen=MOST_CHANGES + 1))
        self.suspects: dict[str, int] = {}  # Each is kept with the time of its latest change.

    def begins(self, sensor: str, at_ms: int) -> bool:
        """Notes a change, and says whether it is the one that makes the sensor suspect."""
        if sensor in self.suspects:
            self.suspects[sensor] = at_ms
            return False
        changes = self._changes[sensor]
        changes.append(at_ms)
        if len(changes) <= MOST_CHANGES or at_ms - changes[0] > _WITHIN_MS:
            return False
        self.suspects[sensor] = at_ms
        changes.clear()
        return True

    def play_went_on(self) -> None:
        """Hands and cards pass over the sensors in play, so changes count only between one card or key and the next."""
        self._changes.clear()

    def steadied(self, now_ms: int) -> list[str]:
        steady = [sensor for sensor, last_ms in self.suspects.items() if now_ms - last_ms >= STEADY_MS]
        for sensor in steady:
            del self.suspects[sensor]
        return steady
