"""Gaming days and their shifts, by the casino's own clocks."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import pairwise
from typing import Final, NamedTuple

from croupier.config.gaming_day import GamingDayKeys

DAY: Final = timedelta(days=1)
FIRST_DAY: Final = date(1970, 1, 3)
LAST_DAY: Final = date(8999, 12, 31)


class Shift(NamedTuple):
    """Up to, but not at, `to_ms`."""

    day: date
    number: int  # from 1; 0 is the whole day
    from_ms: int
    to_ms: int

    def overlap(self, from_ms: int, to_ms: int) -> int:
        return min(to_ms, self.to_ms) - max(from_ms, self.from_ms)


class Calendar:
    """A gaming day has the date on which it starts."""

    def __init__(self, keys: GamingDayKeys) -> None:
        self.zone = keys.timezone
        self._starts = tuple(sorted({keys.day_starts, *keys.shifts}, key=lambda at: (at < keys.day_starts, at)))

    def shifts(self, day: date) -> list[Shift]:
        return _shifts(self.zone, self._starts, day)

    def whole(self, day: date) -> Shift:
        shifts = self.shifts(day)
        return Shift(day, 0, shifts[0].from_ms, shifts[-1].to_ms)

    def day_at(self, at_ms: int) -> date:
        day = datetime.fromtimestamp(at_ms // 1000, self.zone).date() + DAY
        while self.shifts(day)[0].from_ms > at_ms:
            day -= DAY
        return day

    def mostly_covering(self, from_ms: int, to_ms: int) -> Shift:
        """Of the day that has most of this time, the shift that has most. Of equals, the earlier."""
        from_ms = min(from_ms, to_ms)  # a table's clock may have gone back
        to_ms = max(to_ms, from_ms + 1)
        first = self.day_at(from_ms)

        def most(among: Iterable[Shift]) -> Shift:
            return max(among, key=lambda shift: shift.overlap(from_ms, to_ms))

        # A longer time covers its second day whole, so no later one need be tried.
        return most(self.shifts(most(map(self.whole, (first, first + DAY))).day))

    def local(self, at_ms: int) -> str:
        """RFC 3339, with the offset that tells the two passes of a repeated hour apart."""
        return datetime.fromtimestamp(at_ms // 1000, self.zone).isoformat()


@lru_cache(64)
def _shifts(zone: tzinfo, starts: tuple[time, ...], day: date) -> list[Shift]:
    walls = [datetime.combine(day + DAY * (start < starts[0]), start) for start in starts]
    bounds = [_first_reached(wall, zone) for wall in (*walls, walls[0] + DAY)]
    return [Shift(day, number, *span) for number, span in enumerate(pairwise(bounds), 1)]


def _first_reached(wall: datetime, zone: tzinfo) -> int:
    """A time that comes twice is taken the first time. One that is skipped is taken as the clocks jump over it."""
    early, late = sorted(int(wall.replace(tzinfo=zone, fold=fold).timestamp()) for fold in (0, 1))

    def shown(second: int) -> bool:
        return datetime.fromtimestamp(second, zone).replace(tzinfo=None) >= wall

    return 1000 * (early if shown(early) else early + bisect_left(range(early, late), True, key=shown))
