"""Tells a card that is still at the reader from the next card."""

from croupier_drivers.readings import CardRead, CutCardRead, NoRead, Repeat, ShoeReading


class RereadWindow:
    """Each repeat extends the window, and another card ends it. Noise does neither.

    Nor does a no-read end it, since that may be the same card, read badly between two good reads.
    """

    def __init__(self, reread_ms: int) -> None:
        self._window_s = reread_ms / 1000
        self._card: CardRead | CutCardRead | None = None
        self._no_read: NoRead | None = None  # This is the latest no-read since that card came.
        self._until_s = 0.0

    def sift(self, reading: ShoeReading, now_s: float) -> ShoeReading:
        if not self._window_s or not isinstance(reading, CardRead | CutCardRead | NoRead):
            return reading
        if now_s >= self._until_s:
            self._card = self._no_read = None
        self._until_s = now_s + self._window_s
        if reading in (self._card, self._no_read):
            return Repeat(reading.code)
        if isinstance(reading, NoRead):
            self._no_read = reading
        else:
            self._card, self._no_read = reading, None
        return reading

    def prolong(self, seconds: float) -> None:
        """Leaves out a time in which nobody listened to the reader."""
        self._until_s += seconds
