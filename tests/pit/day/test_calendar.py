from datetime import date, timedelta
from itertools import pairwise

import pytest

from croupier.config.gaming_day import GamingDayKeys
from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.pit.day.calendar import Calendar
from tests.pit.day.casino import CALENDAR, DAY, ms

HOUR_MS = 3_600_000


def calendar(day_starts="06:00", *shifts, timezone="America/Toronto"):
    return Calendar(GamingDayKeys.model_validate({"timezone": timezone, "day_starts": day_starts, "shifts": shifts}))


def hours(shifts):
    return [(each.to_ms - each.from_ms) / HOUR_MS for each in shifts]


def test_the_night_shift_takes_the_change_of_summer_time():
    assert hours(CALENDAR.shifts(date(2027, 3, 13))) == [8, 8, 7]
    assert hours(CALENDAR.shifts(date(2027, 11, 6))) == [8, 8, 9]
    assert hours(CALENDAR.shifts(date(2027, 11, 7))) == [8, 8, 8]


def test_a_skipped_start_is_when_the_clocks_jump_and_a_repeated_one_is_the_first():
    skipped, repeated = calendar("02:30", "03:00"), calendar("01:30")
    assert skipped.local(skipped.whole(date(2027, 3, 14)).from_ms) == "2027-03-14T03:00:00-04:00"
    assert hours(skipped.shifts(date(2027, 3, 14))) == [0, 23.5]
    start_ms = repeated.whole(date(2027, 11, 7)).from_ms
    assert repeated.local(start_ms) == "2027-11-07T01:30:00-04:00"
    assert repeated.day_at(start_ms + 45 * 60_000) == date(2027, 11, 7)  # when the clocks show 01:15 again


@pytest.mark.parametrize("zone", ["America/Toronto", "Australia/Lord_Howe", "America/Santiago", "Pacific/Apia"])
@pytest.mark.parametrize("start", ["00:00", "01:45", "02:15", "23:30"])
def test_every_moment_is_in_one_shift_of_one_day(zone, start):
    made = calendar(start, "02:00", "14:00", timezone=zone)
    shifts = [shift for days in range(380) for shift in made.shifts(date(2011, 1, 1) + timedelta(days))]
    for shift, after in pairwise(shifts):
        assert shift.from_ms <= shift.to_ms == after.from_ms
        if shift.from_ms < shift.to_ms:
            assert made.mostly_covering(shift.from_ms, shift.from_ms) == shift
            assert made.day_at(shift.to_ms - 1) == shift.day


@pytest.mark.parametrize(
    ("start", "end", "days", "number"),
    [
        ("05:50", "13:50", 0, 1),
        ("14:10", "22:10", 0, 2),
        ("21:55", "30:20", 0, 3),
        ("29:40", "29:50", 0, 3),
        ("05:55", "29:55", 0, 1),
        ("19:00", "43:00", 1, 1),
        ("15:00", "09:00", 0, 1),  # the table's clock went back
    ],
)
def test_a_stretch_goes_to_the_shift_that_it_mostly_covers(start, end, days, number):
    assert CALENDAR.mostly_covering(ms(start), ms(end))[:2] == (DAY + timedelta(days), number)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('timezone = "Toronto"', 'such as "America/Toronto"'),
        ('timezone = "Europe/Pariss"', 'such as "Europe/Paris"'),
        ('timezone = "../../etc/passwd"', "is not a time zone"),
        ('timezone = "localtime"', "is not a time zone"),
        ('timezone = "EST"', "is a fixed offset"),
        ('timezone = "Etc/GMT-5"', "is a fixed offset"),
        ("shifts = [06:00, 14:00]", "in double quotes"),
        ("timezone = -5", "is not a time zone"),
        ('day_starts = "24:00"', 'such as "06:00"'),
        ("day_starts = 6", 'such as "06:00"'),
        ('shifts = ["06:00", "2 pm"]', "is not a time of day"),
    ],
)
def test_a_bad_zone_or_time_is_refused_with_the_remedy(tmp_path, line, said):
    (tmp_path / "pit.toml").write_text(f'[pit]\narchive = "a"\n{line}\n')
    with pytest.raises(ConfigError, match=said):
        load(tmp_path / "pit.toml", PitConfig)


def test_a_zone_and_its_times_may_be_typed_loosely(tmp_path):
    keys = 'timezone = " america/new york"\nday_starts = 06:00:00\nshifts = ["22h00", "6:00", "14:00", "14:00"]'
    (tmp_path / "pit.toml").write_text(f'[pit]\narchive = "a"\n{keys}\n')
    assert Calendar(load(tmp_path / "pit.toml", PitConfig).pit).shifts(DAY) == CALENDAR.shifts(DAY)
