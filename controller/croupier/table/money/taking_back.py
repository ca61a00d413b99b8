"""A payment that lies on a stack whose hand is in play again, because a correction took its line away."""

from croupier.table.money.spot_readings import STEADY_MS


class PaymentToTakeBack:
    """It tells the payment from the stakes: chips that leave are the payment first, and chips that come are stakes."""

    def __init__(self, paid: int, reading: int) -> None:
        self.reading, self._still_there = reading, paid
        # For each reading that a fall came after: what was still there, and when it fell.
        self._before_a_fall: dict[int, tuple[int, int]] = {}

    def stakes_in(self, reading: int, seen_ms: int) -> int:
        """Takes the spot's next reading, and gives it without the payment."""
        if self._still_there and reading == self.reading - self._still_there:
            # The order is now ticked off, so chips that come later are stakes, even if they make up an earlier reading.
            self._still_there, self._before_a_fall = 0, {}
        elif reading < self.reading:
            self._before_a_fall[self.reading] = self._still_there, seen_ms
            self._still_there = max(0, self._still_there - (self.reading - reading))
        elif (before := self._before_a_fall.get(reading)) and seen_ms - before[1] <= STEADY_MS:
            self._still_there = before[0]  # The stack was only being handled.
        self.reading = reading
        return reading - self._still_there
