"""Every view gives times by `pit.timezone`, and not by the browser's zone or UTC."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.pit.floors import deal
from tests.pit.stage import Stage
from tests.support.programs import wait_for

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]

ZONE = ZoneInfo("Asia/Kathmandu")  # It is 5:45 ahead, so its times differ from UTC's in both the hour and the minute.
PLACES = ("floor", "alarms", "rounds?table={}", "rounds?table={}&round=1", "reports", "day", "ratings")
PLACES += ("surveillance?table={}", "staff", "versions")
# A replay quotes a suspension's reason as the table recorded it, which ends with a name and a time marked as UTC.
RECORDED_ORDER = re.compile(r"\(supervisor/[\w-]+, [\d:T-]+Z\)")


def minutes_since(began, zone):
    """Leaves out whole quarters of an hour, since a period or a shift may begin at one by chance."""
    first = began.replace(second=0, microsecond=0)
    moments = (first + timedelta(minutes=n) for n in range(1 + (datetime.now(UTC) - first) // timedelta(minutes=1)))
    return {f"{each.astimezone(zone):%H:%M}" for each in moments if zone is ZONE or each.minute % 15}


def test_every_view_shows_the_casinos_time(tmp_path):
    began = datetime.now(UTC)
    # The gaming day is half over, so that it cannot change during the test.
    day_starts = f"{began.astimezone(ZONE) - timedelta(hours=12):%H}:00"
    with Stage(tmp_path, timezone=ZONE.key, day_starts=day_starts) as stage:
        table = stage.table()
        with stage.playing(table):
            assert table.send("open_table", "supervisor", amount=1_000_000).ok
            assert table.send("seat_player", "supervisor", seat=1, player="77").ok
            deal(table, "2C")
            assert table.send("bet", seat=1, spot="main", amount=1000).ok
            deal(table, "TS 9H TD TC")
            assert table.send("stand").ok
            assert table.send("reveal").ok
        stage.archived(table)
        screen = stage.go("staff")
        screen("#suspend-other").click()
        screen("#staff [name=person]").fill("dealer-9")
        screen("#staff [name=reason]").fill("Inquiry")
        screen("#staff [type=submit]").click()
        stage.floor.connection.session.publish(f"croupier/{stage.table().id}/status", '{"online": false}', retain=True)
        for place in (each.format(table.id) for each in PLACES):
            view = stage.go(place)(f"#{place.partition('?')[0]}")

            def times(view=view):
                return set(re.findall(r"(?<![\d:+])\d\d:\d\d", RECORDED_ORDER.sub("", view.inner_text())))

            wait_for(lambda: times() & minutes_since(began, ZONE), f"the casino's time in {place}")
            assert not times() & minutes_since(began, UTC), place
