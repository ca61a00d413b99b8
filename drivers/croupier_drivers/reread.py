"""Tells a card that is still at the reader from the next card."""

from croupier_drivers.readings import CardRead, CutCard, NoRead, Repeat, ShoeReading


class RereadWindow:
    """Each repeat extends the window, and a different code ends it. Noise does neither."""

    def __init__(self, reread_ms: int) -> None:
        self._window_s = reread_ms / 1000
        self._last: ShoeReading | None = None
        self._until_s = 0.0

    def sift(self, reading: ShoeReading, now_s: float) -> ShoeReading:
        if not self._window_s or not isinstance(reading, CardRead | CutCard | NoRead):
            return reading
        repeated = reading == self._last and now_s < self._until_s
        self._last, self._until_s = reading, now_s + self._window_s
        return Repeat(reading.code) if repeated else reading

    def prolong(self, seconds: float) -> None:
        """Leaves out a time in which nobody listened to the reader."""
        self._until_s += seconds
