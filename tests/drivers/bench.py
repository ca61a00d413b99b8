"""What the tests of the drivers share."""

import threading
from contextlib import contextmanager

from croupier_drivers.readings import CardRead, CutCardRead, NoRead

DEADLINE_S = 20


class Reports:
    """Stands in for the table's queue."""

    def __init__(self):
        self.all = []
        self._taken = 0
        self._changed = threading.Condition()

    def __call__(self, reading):
        with self._changed:
            self.all.append(reading)
            self._changed.notify_all()

    def next(self):
        with self._changed:
            assert self._changed.wait_for(lambda: len(self.all) > self._taken, DEADLINE_S), f"nothing after {self.all}"
            self._taken += 1
            return self.all[self._taken - 1]

    def take(self, count):
        return [self.next() for _ in range(count)]

    def rest(self):
        return self.take(len(self.all) - self._taken)


@contextmanager
def running(driver):
    driver.start()
    try:
        yield driver
    finally:
        driver.stop()


def play(readings):
    """What the table would act on: "AS ? cut" is a card, a no-read and the cut card."""
    words = {NoRead: "?", CutCardRead: "cut"}
    return " ".join(
        reading.card if isinstance(reading, CardRead) else words[type(reading)]
        for reading in readings
        if isinstance(reading, CardRead | NoRead | CutCardRead)
    )


def feed(codec, *pieces):
    """None stands for a silence on the line."""
    return [reading for piece in pieces for reading in (codec.quiet() if piece is None else codec.feed(piece))]


def bytewise(data):
    return [bytes([byte]) for byte in data]
