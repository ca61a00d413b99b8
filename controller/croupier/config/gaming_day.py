"""The keys of [pit] that say when a gaming day and its shifts begin."""

import difflib
import re
from datetime import UTC, time, tzinfo
from typing import Annotated, Final
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field, PlainValidator

from croupier.section import Section

_TIME_OF_DAY: Final = re.compile(r"([01]?[0-9]|2[0-3]) ?[:h] ?([0-5][0-9])(?::00)?", re.IGNORECASE)


def _zone(value: object) -> tzinfo:
    # "localtime" is listed on some machines, and would make a report depend on the one that it is run on.
    names = {name.lower(): name for name in available_timezones() - {"localtime"}}
    typed = str(value).strip().lower().replace(" ", "_")
    if typed in ("est", "mst") or re.fullmatch(r"etc/gmt[+-][1-9][0-9]?", typed):
        # These have no summer time, and Etc/GMT-5 is five hours east of Greenwich.
        raise ValueError('is a fixed offset, which may not be what it seems. Name a city, such as "America/Toronto"')
    if typed in names:
        return ZoneInfo(names[typed])
    if not names:
        raise ValueError("cannot be looked up, since this machine has no time zones. Install the package tzdata")
    near = [name for name in names if name.endswith(f"/{typed}")] or difflib.get_close_matches(typed, names, 1, 0.8)
    example = names[min(near)] if near else "America/Toronto"
    raise ValueError(f'is not a time zone. Give a name that `timedatectl list-timezones` lists, such as "{example}"')


def _time_of_day(value: object) -> time:
    if match := _TIME_OF_DAY.fullmatch(str(value).strip()):
        return time(int(match[1]), int(match[2]))
    raise ValueError('is not a time of day. Write hours and minutes from "00:00" to "23:59", such as "06:00"')


TimeOfDay = Annotated[time, PlainValidator(_time_of_day)]


class GamingDayKeys(Section):
    timezone: Annotated[tzinfo, PlainValidator(_zone)] = UTC
    day_starts: TimeOfDay = time(6)
    # These are the times at which the shifts begin. The first begins with the day.
    shifts: list[TimeOfDay] = Field([], max_length=12)
