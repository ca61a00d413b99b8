"""The one queue into the table's thread.

Readings and commands keep their order of arrival, since a stand and the next card mean something else the other way
round. Only a flood is treated differently: it waits to one side, so that a reading has few commands ahead of it.
"""

import threading
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, NamedTuple

from croupier.messages.base_command import BaseCommand
from croupier.messages.parsing import Malformed
from croupier_drivers.readings import Reading

MAX_READINGS: Final = 4096  # Past this a driver waits, and its port keeps the bytes.
MAX_PENDING_PER_SENDER: Final = 64
MAX_PENDING: Final = 512  # Past this, only senders with nothing pending are heard.
MAX_SENDERS: Final = 2048
# A burst of this many, such as eight bets at each of seven seats, keeps its order with the cards. Any more wait behind.
_IN_LINE_PER_SENDER: Final = 56
_IN_LINE: Final = 64


@dataclass(frozen=True, slots=True)
class Request:
    role: str
    who: str
    command: BaseCommand | Malformed

    @property
    def sender(self) -> tuple[str, str]:
        return self.role, self.who


class Arrival(NamedTuple):
    at_ms: int
    item: Reading | Request


class Inbox:
    def __init__(self, clock_ms: Callable[[], int]) -> None:
        self._clock_ms = clock_ms
        self._changed = threading.Condition()
        self._line: deque[Arrival] = deque()
        self._in_line: Counter[tuple[str, str]] = Counter()
        self._to_one_side: dict[tuple[str, str], deque[Request]] = {}
        self._pending = 0
        self._woken = False

    def put_reading(self, reading: Reading) -> None:
        with self._changed:
            while len(self._line) >= MAX_READINGS:
                self._changed.wait()
            self._line.append(Arrival(self._clock_ms(), reading))
            self._changed.notify_all()

    def put_request(self, request: Request) -> bool:
        """Gives False if the table is too busy for it. It never blocks."""
        sender = request.sender
        with self._changed:
            waiting = self._to_one_side.get(sender, ())
            own = self._in_line[sender] + len(waiting)
            if own >= MAX_PENDING_PER_SENDER or self._pending >= (MAX_PENDING if own else MAX_PENDING + MAX_SENDERS):
                return False
            self._pending += 1
            if not waiting and self._has_room(sender):
                self._join_line(request)
            else:
                self._to_one_side.setdefault(sender, deque()).append(request)
            self._changed.notify_all()
        return True

    def has_reading(self) -> bool:
        with self._changed:
            return len(self._line) > self._in_line.total()

    def wake(self) -> None:
        with self._changed:
            self._woken = True
            self._changed.notify_all()

    def get(self, timeout_s: float) -> Arrival | None:
        """Gives None on a time-out or a wake."""
        with self._changed:
            self._changed.wait_for(lambda: self._line or self._woken, timeout_s)
            self._woken = False
            if not self._line:
                return None
            arrival = self._line.popleft()
            if isinstance(arrival.item, Request):
                self._pending -= 1
                self._in_line -= Counter([arrival.item.sender])
                self._let_one_in()
            if len(self._line) >= MAX_READINGS - 1:
                self._changed.notify_all()
            return arrival

    def take(self, wanted: Callable[[Reading], bool], timeout_s: float) -> Reading | None:
        """Takes the first such reading, out of turn."""

        def find() -> tuple[int, Reading] | None:
            items = ((index, item) for index, (_, item) in enumerate(self._line) if not isinstance(item, Request))
            return next(((index, item) for index, item in items if wanted(item)), None)

        with self._changed:
            found = self._changed.wait_for(find, timeout_s)
            if found is None:
                return None
            del self._line[found[0]]
            return found[1]

    def _has_room(self, sender: tuple[str, str]) -> bool:
        return self._in_line[sender] < _IN_LINE_PER_SENDER and self._in_line.total() < _IN_LINE

    def _join_line(self, request: Request) -> None:
        self._in_line[request.sender] += 1
        self._line.append(Arrival(self._clock_ms(), request))

    def _let_one_in(self) -> None:
        """A sender that has overflowed gets one place at a time."""
        sender = next((each for each in self._to_one_side if not self._in_line[each]), None)
        if sender is not None:
            waiting = self._to_one_side.pop(sender)
            self._join_line(waiting.popleft())
            if waiting:
                self._to_one_side[sender] = waiting  # It goes to the end, so that senders take turns.
