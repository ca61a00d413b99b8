"""Past rounds and reports in the page, on a desk and a phone, while the floor plays on."""

import csv
import io

import pytest
from playwright.sync_api import expect

from croupier.pit.archive.projections.hours import HOUR_MS
from tests.pit.floors import NOON_MS, deal, win, win_and_pay
from tests.pit.stage import DESK, PHONE

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]

THEN_MS = NOON_MS - 400 * 24 * HOUR_MS
SIDEWAYS = """() => [...document.querySelectorAll("body :not(svg *, input, select, .dealer, h3)")]
  .filter((e) => e.clientWidth && e.scrollWidth > e.clientWidth + 2 && getComputedStyle(e).overflowX !== "visible")
  .map((e) => `${e.tagName}#${e.id}.${e.className}`)"""


@pytest.fixture(scope="module")
def table(stage):
    """A round every ten minutes for two hours, of which the second is overpaid. It is adjusted two days later."""
    table = stage.table()
    with stage.playing(table):
        table.time_ms = THEN_MS
        win(table)
        for number in range(1, 12):
            table.time_ms += 600_000
            cards = ("QS 9C QD QC", "KS 9D KD KC", "JS 9S JD JC")[number % 3]
            win_and_pay(table, 2500 if number == 1 else 2000, cards=cards)
        table.time_ms += 48 * HOUR_MS
        table.send("adjust", "supervisor", round=2, seat=1, amount=-500, reason="Overpaid")
        table.time_ms = None
    stage.archived(table)
    return table


def exported(screen, name):
    with screen.page.expect_download() as download:
        screen(f"[data-sheet={name}]").click()
    return download.value.path().read_text("utf-8-sig")


def test_a_period_is_exact_and_its_pace_leaves_out_closed_hours(stage, table):
    screen = stage.go(f"reports?table={table.id}&from={THEN_MS + HOUR_MS // 2}&to={THEN_MS + 3 * HOUR_MS // 2}")
    expect(screen("[data-figure=rounds] b")).to_have_text("6")
    expect(screen("[data-figure=pace] b")).to_have_text("6")
    stage.go(f"reports?table={table.id}&from={THEN_MS - 50 * HOUR_MS}&to={THEN_MS + 50 * HOUR_MS}")
    expect(screen("[data-figure=rounds] b")).to_have_text("12")
    expect(screen("[data-figure=pace] b")).to_have_text("6")
    expect(screen("#payments tbody").first.locator("td")).to_have_text(["1", "5 CAD", "·", "0"])
    screen("#reports [name=from]").fill("2099-01-01T00:00")
    screen("#reports [type=submit]").click()
    expect(screen("#reports .problem")).to_contain_text("ends after it starts")
    expect(screen("[data-sheet]")).to_have_count(0)


def test_an_export_is_the_report_on_show_in_its_language_and_a_table_that_is_away_is_named(stage):
    table = stage.table()
    with stage.playing(table):
        win(table, 1250)
    stage.archived(table)
    screen = stage.go(f"reports?table={table.id}")
    expect(screen("[data-figure=result] b")).to_have_text("−12.50")
    with stage.playing(table):
        win(table)
    stage.archived(table)
    assert [row["result"] for row in csv.DictReader(io.StringIO(exported(screen, "tables")))] == ["-12.50"]
    expect(screen(".gaps")).to_have_count(0)
    stage.floor.connection.session.publish(f"croupier/{table.id}/status", '{"online": false}', retain=True)
    expect(screen(f"[data-table={table.id}]")).to_have_attribute("data-need", "away")
    screen("#language").click()
    expect(screen(".gaps")).to_contain_text(f"{table.id} · Hors ligne")
    assert ";-22,50;" in exported(screen, "tables")
    screen("#language").click()


def test_find_keeps_a_typed_time_and_says_when_no_round_was_in_play(stage, table):
    screen = stage.go("rounds")
    at = screen.page.evaluate(
        "(ms) => import('/pit/casino-time.js').then((m) => m.wallTime(ms))", THEN_MS + 5 * HOUR_MS + 1000
    )
    screen("[name=at]").fill(at)
    screen("#rounds [name=table]").select_option(table.id)
    expect(screen("#elsewhen")).to_contain_text("Round 12 had ended 3\u00a0h earlier")
    expect(screen("[name=at]")).to_have_value(at)


def test_a_replay_has_totals_stacks_givers_and_an_adjustments_date(stage, table):
    screen = stage.go(f"rounds?table={table.id}&round=2")
    expect(screen(".cloth .total")).to_have_text(["19", "20"])
    expect(screen(".cloth .totals")).to_have_text("Seat 1 +5House −5")
    screen(".log li:has-text('Wrong payment')").first.click()
    expect(screen(".cloth .reading")).to_contain_text("Bet · ✕ 25 for 20")
    expect(screen(".log li:has-text('Adjusted') time")).to_contain_text("Dec")
    screen(".log li:has-text('has 25.00')").click()
    expect(screen(".cloth .reading")).to_have_text("Chips on Bet: 25")
    stage.go(f"rounds?table={table.id}&round=1")
    expect(screen(".cloth .line small")).to_contain_text("dealer/Dealer")


def test_on_a_phone_nothing_scrolls_sideways_and_the_replays_buttons_keep_still(stage, table):
    screen = stage.screen
    screen.resize(PHONE)
    with stage.playing(table):
        table.send("bet", seat=1, spot="main", amount=1000)
        deal(table, "2S")
    for place, shown in (
        ("floor", ".tile"),
        (f"floor?table={table.id}", "#panel .card"),
        (f"reports?from={THEN_MS}&to={THEN_MS + 8 * HOUR_MS}", "#payments"),
        (f"rounds?table={table.id}&round=2", ".cloth .reading"),
    ):
        expect(stage.go(place)(shown).first).to_be_visible()
        assert screen.page.evaluate(SIDEWAYS) == []
    box = screen("#back").bounding_box()
    assert box["y"] + box["height"] <= PHONE[1]
    for button in ("#back", "#first", "#forward"):
        screen(button).click()
        assert screen("#back").bounding_box() == box
    screen.resize(DESK)
