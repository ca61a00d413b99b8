"""Gaming days and their shifts, by the casino's own clocks."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import pairwise
from typing import Final, NamedTuple

from croupier.config.gaming_day import GamingDayKeys

DAY: Final = timedelta(days=1)
FIRST_DAY: Final = date(1970, 1, 3)
LAST_DAY: Final = date(8999, 12, 31)

_HALF_A_DAY_MS: Final = 43_200_000
_CLOCKS_CHANGE_BY_MS: Final = 7_200_000  # Summer time moves them by no more than this.


class GamingShift(NamedTuple):
    """A shift or a whole day. It lasts up to `to_ms`, which is not part of it."""

    day: date
    number: int  # Shifts are numbered from 1, and 0 is the whole day.
    from_ms: int
    to_ms: int

    def overlap(self, from_ms: int, to_ms: int) -> int:
        return min(to_ms, self.to_ms) - max(from_ms, self.from_ms)

    def is_mostly_within(self, from_ms: int, to_ms: int) -> bool:
        return 2 * self.overlap(from_ms, to_ms) > self.to_ms - self.from_ms


class Days:
    """Gaming days from a first to a last, with both included."""

    def __init__(self, calendar: "Calendar", first: date, last: date) -> None:
        self.first, self.last = first, last
        self.shifts = [each for day in range((last - first).days + 1) for each in calendar.shifts(first + day * DAY)]
        self.from_ms, self.to_ms = self.shifts[0].from_ms, self.shifts[-1].to_ms
        self._starts = [shift.from_ms for shift in self.shifts]

    def __contains__(self, shift: GamingShift) -> bool:
        return self.first <= shift.day <= self.last

    def overlapping(self, from_ms: int, to_ms: int) -> list[GamingShift]:
        if from_ms >= self.to_ms:
            return []
        return self.shifts[max(0, bisect_right(self._starts, from_ms) - 1) : bisect_left(self._starts, to_ms)]


class Calendar:
    """A gaming day has the date on which it starts."""

    def __init__(self, keys: GamingDayKeys) -> None:
        self.zone = keys.timezone
        self._starts = tuple(sorted({keys.day_starts, *keys.shifts}, key=lambda at: (at < keys.day_starts, at)))
        lengths = (shift.to_ms - shift.from_ms for shift in _shifts(UTC, self._starts, FIRST_DAY))
        self.shortest_shift_ms = max(0, min(lengths) - _CLOCKS_CHANGE_BY_MS)

    def shifts(self, day: date) -> list[GamingShift]:
        return _shifts(self.zone, self._starts, day)

    def whole(self, day: date) -> GamingShift:
        shifts = self.shifts(day)
        return GamingShift(day, 0, shifts[0].from_ms, shifts[-1].to_ms)

    def day_at(self, at_ms: int) -> date:
        day = datetime.fromtimestamp(at_ms // 1000, self.zone).date() + DAY
        while self.shifts(day)[0].from_ms > at_ms:
            day -= DAY
        return day

    def shift_at(self, at_ms: int) -> GamingShift:
        return next(shift for shift in self.shifts(self.day_at(at_ms)) if at_ms < shift.to_ms)

    def mostly_covering(self, from_ms: int, to_ms: int) -> GamingShift:
        """Gives the shift that has most of this time, within the day that has most. Of equals, it is the earlier.

        A time that takes in most of several days goes to the last of them, since only then is its result known.
        """
        from_ms = min(from_ms, to_ms)  # A table's clock may have gone back.
        to_ms = max(to_ms, from_ms + 1)
        middle = self.shift_at((from_ms + to_ms) // 2)
        if 2 * middle.overlap(from_ms, to_ms) > to_ms - from_ms and to_ms - from_ms < _HALF_A_DAY_MS:
            return middle
        first, last = self.day_at(from_ms), self.day_at(to_ms - 1)

        def most(among: Iterable[GamingShift]) -> GamingShift:
            return max(among, key=lambda shift: shift.overlap(from_ms, to_ms))

        for day in (last, last - DAY):
            if all(self.whole(each).is_mostly_within(from_ms, to_ms) for each in (day, day - DAY)):
                return most(self.shifts(day))
        return most(self.shifts(most(map(self.whole, (first, first + DAY))).day))

    def local(self, at_ms: int) -> str:
        """RFC 3339, with the offset that tells the two passes of a repeated hour apart."""
        return datetime.fromtimestamp(at_ms // 1000, self.zone).isoformat()


@lru_cache(1024)
def _shifts(zone: tzinfo, starts: tuple[time, ...], day: date) -> list[GamingShift]:
    walls = [datetime.combine(day + DAY * (start < starts[0]), start) for start in starts]
    bounds = [_first_reached(wall, zone) for wall in (*walls, walls[0] + DAY)]
    return [GamingShift(day, number, *span) for number, span in enumerate(pairwise(bounds), 1)]


def _first_reached(wall: datetime, zone: tzinfo) -> int:
    """A time that comes twice is taken the first time. One that is skipped is taken as the clocks jump over it."""
    early, late = sorted(int(wall.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1))

    def shown(second: int) -> bool:
        return datetime.fromtimestamp(second, zone).replace(tzinfo=None) >= wall

    return 1000 * (early if shown(early) else early + bisect_left(range(early, late), True, key=shown))
