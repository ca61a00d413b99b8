"""A payment that lies on a stack whose hand is in play again, because a correction took its line away."""


class PaymentToTakeBack:
    """It tells the payment from the stakes: chips that leave are the payment first, and chips that come are stakes."""

    def __init__(self, paid: int, reading: int) -> None:
        self.reading, self._still_there = reading, paid
        self._before_a_fall: dict[int, int] = {}  # What was still there at each reading that a fall came after.

    def stakes_in(self, reading: int) -> int:
        """Takes the spot's next reading, and gives it without the payment."""
        if self._still_there and reading == self.reading - self._still_there:
            # The order is now ticked off, so chips that come later are stakes, even if they make up an earlier reading.
            self._still_there, self._before_a_fall = 0, {}
        elif reading < self.reading:
            self._before_a_fall[self.reading] = self._still_there
            self._still_there = max(0, self._still_there - (self.reading - reading))
        elif reading in self._before_a_fall:  # The stack was only being handled.
            self._still_there = self._before_a_fall[reading]
        self.reading = reading
        return reading - self._still_there
