"""Several gaming days added up, by table and by game."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from croupier.pit.archive.reads.closed_days import ClosedDay
from croupier.pit.archive.reads.trays import SlipUse
from croupier.pit.day.figures import Figures, totals, whole_periods
from croupier.pit.day.report import Report


@dataclass(slots=True)
class DaysAddedUp:
    by_table: list[Figures] = field(default_factory=list)
    by_day: list[Figures] = field(default_factory=list)  # These are the totals of all games.
    closed: list[ClosedDay] = field(default_factory=list)
    incomplete: set[str] = field(default_factory=set)
    repeated_slips: list[list[SlipUse]] = field(default_factory=list)

    @property
    def totals(self) -> list[Figures]:
        return totals(self.by_table)


def added_up(reports: Iterable[Report], shift: int = 0) -> DaysAddedUp:
    """Adds up whole days, or one shift of each."""
    period = DaysAddedUp()
    for report in reports:
        lines = [each for each in report.by_shift if each.of.shift == shift] if shift else report.by_table
        period.by_table = whole_periods([*period.by_table, *lines])
        period.by_day += [each for each in totals(lines) if not each.of.game]
        period.closed += report.closed
        period.incomplete.update(*report.incomplete.values())
        period.repeated_slips = list(
            {uses[0]: uses for uses in (*period.repeated_slips, *report.repeated_slips)}.values()
        )
    period.by_table.sort(key=lambda each: each.of.table)
    return period
