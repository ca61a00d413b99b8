"""Antennas that lie close together disturb each other, so their fields take turns even when their buses differ."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


def are_close(spot: str, other: str) -> bool:
    """Whether two spots belong to one seat, or to two seats that are side by side."""
    return abs(int(spot.partition(".")[0]) - int(other.partition(".")[0])) <= 1


class AntennaTurns:
    """The threads of a table's buses share one of these. Turns are given in the order in which they were asked for."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._line: list[str] = []  # These spots have their turn, or are waiting for it.

    @contextmanager
    def turn_of(self, spot: str) -> Iterator[None]:
        def is_free() -> bool:
            return not any(are_close(spot, other) for other in self._line[: self._line.index(spot)])

        with self._changed:
            self._line.append(spot)
            self._changed.wait_for(is_free)
        try:
            yield
        finally:
            with self._changed:
                self._line.remove(spot)
                self._changed.notify_all()
