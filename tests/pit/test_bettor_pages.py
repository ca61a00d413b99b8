"""Bets behind, tips and a jackpot in the pit's views, at a casino whose time is not the browser's."""

import pytest
from playwright.sync_api import expect

from croupier.demo.more_bets import rules_with_more_bets
from tests.pit.floors import deal
from tests.pit.stage import Stage

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with Stage(tmp_path_factory.mktemp("pit"), timezone="America/Toronto") as opened:
        yield opened


def test_each_view_keeps_the_bettors_apart(stage):
    table = stage.table(rules=rules_with_more_bets("blackjack"))
    with stage.playing(table):
        assert table.send("open_table", "supervisor", amount=1_000_000).ok
        assert table.send("seat_player", "supervisor", seat=1, bettor="behind", player="77").ok
        deal(table, "2C")
        for spot, amount in (("main", 1000), ("behind", 2000), ("tip", 200), ("lucky", 500)):
            assert table.send("bet", seat=1, spot=spot, amount=amount).ok
        deal(table, "6S 7H 5D KC")
        assert table.send("double").ok
        assert table.send("follow", seat=1, spot="behind").ok
        deal(table, "9S")
        assert table.send("reveal").ok
    screen = stage.panel(table)
    expect(screen("#panel .line[data-spot=behind]")).to_contain_text("▲ 40")
    screen("[data-remedy=win]").click()
    screen(".remedies [name=recorded]").select_option(label="Seat 1 · Lucky · Top")
    screen(".remedies [name=amount]").fill("9000")
    screen(".remedies [type=submit]").click()
    screen("[data-review=confirm]").click()
    expect(screen("#panel .cards")).to_contain_text("from the cage")
    stage.archived(table)

    stage.go(f"rounds?table={table.id}&round=1")
    totals = ["Seat 1 +9,020", "Seat 1 · Behind +40", "Seat 1 · Tip +2", "House −62", "Cage −9,000"]
    expect(screen(".cloth .totals > span")).to_have_text(totals)
    expect(screen(".cloth .line[data-spot=behind]")).to_have_count(2)
    expect(stage.go("ratings")("#ratings td[data-column=seat]")).to_have_text("Seat 1 · Behind")
    expect(stage.go("reports")("#tips tbody td")).to_have_text([table.id, "2 CAD", "9,000 CAD"])
    expect(stage.go("day")("#day td[data-column=jackpots]").first).to_have_text("9,000")
    seats = stage.go(f"surveillance?table={table.id}")("[data-box=seats] tbody th")
    expect(seats).to_contain_text(["Seat 1 Simulated", "Seat 1 · Behind Simulated"])


@pytest.mark.parametrize(
    ("wall", "utc"), [("2026-01-10T12:00:00", "2026-01-10T17:00:00"), ("2026-03-08T03:30:00", "2026-03-08T07:30:00")]
)
def test_times_are_read_and_written_by_the_casinos_clocks(stage, wall, utc):
    both_ways = """async ([wall, utc]) => {
      const { momentOf, wallTime } = await import("/pit/casino-time.js");
      return [wallTime(Date.parse(`${utc}Z`)), new Date(momentOf(wall)).toISOString().slice(0, 19)];
    }"""
    assert stage.screen.page.evaluate(both_ways, [wall, utc]) == [wall, utc]
    expect(stage.go("reports")("#as-of")).to_contain_text("GMT-")
