"""The days that a request is about."""

from contextlib import suppress
from datetime import date
from typing import Final, NamedTuple

from croupier.journal.times import now_ms
from croupier.pit.day.calendar import FIRST_DAY, LAST_DAY, Calendar, GamingShift
from croupier.pit.reports.gaps import Gap
from croupier.pit.reports.queries import Gaps, Query, QueryError
from croupier.words import _

MOST_DAYS: Final = 3660

_NO_DAY: Final = _("That is not a gaming day. Write its date as year, month and day, such as 2027-01-31.")
_NO_SHIFT: Final = _("The day has no such shift. Choose one from the list.")
_NO_PERIOD: Final = _("A period ends on or after its first day, and lasts ten years at most. Change its dates.")


class Asked(NamedTuple):
    first: date
    during: GamingShift  # This is the last day, or a shift of it. Each earlier day is wanted for the same shift.
    from_ms: int

    @classmethod
    def read(cls, query: Query, calendar: Calendar) -> "Asked":
        """`day` is by default the one under way. `from` is an earlier one, or the start of its "month" or "year"."""
        last = _day(query["day"]) if query.get("day") else calendar.day_at(now_ms())
        starts = {"": last, "month": last.replace(day=1), "year": max(FIRST_DAY, last.replace(month=1, day=1))}
        typed = query.get("from", "").strip().lower()
        first = max(FIRST_DAY, starts[typed]) if typed in starts else _day(typed)
        if not 0 <= (last - first).days < MOST_DAYS:
            raise QueryError(_NO_PERIOD)
        ends = [
            {str(each.number): each for each in (calendar.whole(day), *calendar.shifts(day))} for day in (first, last)
        ]
        if (shift := query.get("shift") or "0") not in ends[0]:
            raise QueryError(_NO_SHIFT)
        return cls(first, ends[1][shift], ends[0][shift].from_ms)

    @property
    def is_one_day(self) -> bool:
        return self.first == self.during.day

    def gaps_among(self, gaps: Gaps) -> list[Gap]:
        return [gap for gap in gaps if (gap.since_ms or 0) < self.during.to_ms]


def _day(typed: str) -> date:
    with suppress(ValueError):
        if FIRST_DAY <= (day := date.fromisoformat(typed.strip())) <= LAST_DAY:
            return day
    raise QueryError(_NO_DAY)
