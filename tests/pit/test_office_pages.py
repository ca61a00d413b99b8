"""The views of alarms, staff and versions in Chromium, with a roster, on a desk and a phone."""

import json
import socket
import time

import pytest
from playwright.sync_api import expect

from croupier.config.roster import Approved, Member, Roster
from croupier.table import inputs
from tests.pit.floors import deal, send, win
from tests.pit.stage import DESK, PHONE, Stage
from tests.pit.test_looking_back import SIDEWAYS, exported
from tests.support.programs import wait_for

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]

OURS, THEIRS = ["bj-01", "bj-04", "bj-07"], "bj-10"
COUNT_NOTES = """() => {
  const start = OscillatorNode.prototype.start;
  window.notes = 0;
  OscillatorNode.prototype.start = function (at) { window.notes++; start.call(this, at); };
}"""


def write_roster(folder, role="supervisor", **more):
    people = {f"Dealer {number}": Member(role="dealer") for number in (1, 4, 7, 10)}
    people |= {"pit": Member(role="pit"), "Simulated": Member(role="supervisor")}
    people |= {"supervisor-1": Member(role=role, tables=OURS)}
    roster = Roster(sign_in=dict.fromkeys([*OURS, THEIRS], False), names=dict.fromkeys(people), people=people, **more)
    (folder / "roster.json").write_text(roster.model_dump_json())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("office")


@pytest.fixture(scope="module")
def stage(folder):
    """Its notifications go to a port of its own, on which nothing listens."""
    write_roster(folder)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        (folder / "notify").write_text(f"json://127.0.0.1:{deaf.getsockname()[1]}/secret")
        with Stage(folder, roster="roster.json", notify_file="notify", notify_seconds=0) as made:
            for _ in range(3):
                made.table()
            yield made


def test_alarms_sound_are_acknowledged_together_and_can_then_be_looked_up(stage):
    screen, tables = stage.go("alarms"), stage.floor.tables
    screen.page.evaluate(COUNT_NOTES)
    expect(screen("#sound")).to_have_attribute("data-sound", "on")
    for table in tables.values():
        with stage.playing(table):
            win(table, 500_00)
            send(table, "supervisor", "Fired", "adjust", round=1, seat=1, amount=100, reason="A favour")
    kind = screen("[data-kind=sender_unlisted]")
    expect(kind.locator("li")).to_have_count(4)
    expect(kind.locator("li").last).to_contain_text("not one of your tables")
    assert screen.page.evaluate("notes") >= 3
    screen.resize(PHONE)
    assert kind.locator("ul").evaluate("(list) => list.scrollHeight <= list.clientHeight"), "a ticked alarm is hidden"
    screen.resize(DESK)
    kind.locator("[name=reason]").fill("Suspended")
    expect(kind.locator("button")).to_have_text("Acknowledge 3 alarms")
    kind.locator("button").click()
    expect(kind.locator("li")).to_have_count(1)
    expect(screen("#past-alarms tbody tr:has-text('supervisor/supervisor-1 · Suspended')")).to_have_count(3)
    screen("#alarms [name=table]").select_option("bj-04")
    expect(screen("#past-alarms tbody tr")).to_have_count(1)
    assert exported(screen, "alarms").count("sender_unlisted") == 1
    screen("#past-alarms tbody a").click()
    expect(screen("#replay h2")).to_have_text("bj-04 · Round 1")
    expect(stage.go("floor")(".undelivered")).to_contain_text("JSON (notify:1)")
    assert "secret" not in stage.pit.log


def test_the_limits_follow_the_table_and_anothers_table_says_so_at_once(stage):
    screen, table = stage.go("limits"), stage.floor.tables["bj-01"]
    expect(screen(f"#limits [data-table={THEIRS}]")).to_contain_text("not one of your tables")
    expect(screen(f"#limits [data-table={THEIRS}] [type=checkbox]").first).to_be_disabled()
    with stage.playing(table):
        assert table.send("set_limits", "supervisor", min_bet=10_00, max_bet=300_00).ok
    expect(screen("#limits [data-table=bj-01]")).to_contain_text("300")
    stage.panel(stage.floor.tables[THEIRS])
    expect(screen("#panel .unusable")).to_contain_text("not one of your tables")
    expect(screen("#panel .forms")).to_be_hidden()


def test_a_suspension_is_entered_and_back_with_its_dialog_open_leaves_the_page_working(stage):
    stage.go("floor")
    screen = stage.go("staff")
    row = screen("#staff tr:has([data-person='Dealer 4'])")
    row.locator("[data-do=suspend]").click()
    screen.page.go_back()
    screen("[data-view=staff]").click()
    row.locator("[data-do=suspend]").click()
    screen("#staff [name=reason]").fill("<b>Inquiry</b>")
    screen("#staff [type=submit]").click()
    expect(row).to_contain_text("by supervisor/supervisor-1: <b>Inquiry</b>")
    expect(row).to_contain_text("In force at every table.")
    assert stage.state(stage.floor.tables["bj-04"])["dealer"] is None
    row.locator("[data-do=reinstate]").click()
    screen("#staff [name=reason]").fill("Cleared")
    screen("#staff [type=submit]").click()
    expect(row.locator("button")).to_have_text(["Suspend"])


def test_a_typed_name_that_the_roster_lacks_is_doubted_and_a_suspended_row_stays_in_view(stage):
    screen = stage.go("staff")
    screen.resize(PHONE)
    screen("#suspend-other").click()
    screen("#staff [name=person]").fill("dealer 4")
    expect(screen("#staff dialog")).to_contain_text("not on the roster")
    screen("#staff [name=person]").fill("supervisor/Simulated")
    expect(screen("#staff dialog")).not_to_contain_text("not on the roster")
    row = screen("#staff tr:has([data-person=Simulated])")
    screen.page.keyboard.press("Escape")
    row.locator("button").click()
    screen("#staff [name=reason]").fill("Inquiry")
    screen("#staff [type=submit]").click()
    expect(row).to_contain_text("In force at every table.")
    expect(row).to_be_in_viewport(ratio=0.9)
    row.locator("[data-do=reinstate]").click()
    screen("#staff [name=reason]").fill("Cleared")
    screen("#staff [type=submit]").click()
    expect(row.locator("button")).to_have_text(["Suspend"])
    screen.resize(DESK)


def test_a_live_row_has_no_mark_when_the_archive_gives_its_flag_as_a_number(stage):
    first_cell = """async () => {
      const page = document.querySelector("script[src$='pit.js']").src;
      const { htmlTable } = await import(new URL("report-tables.js", page));
      return htmlTable("", () => "t-1", [], [{ simulated: 0 }]).querySelector("tbody th").textContent.trim();
    }"""
    assert stage.screen.page.evaluate(first_cell) == "t-1"


def test_on_a_phone_what_a_tap_leads_to_is_in_view(stage):
    screen, table = stage.screen, stage.floor.tables["bj-07"]
    screen.resize(PHONE)
    with stage.playing(table):
        table.send("bet", seat=1, spot="main", amount=1000)
        deal(table, "QS 9C QD")
        table.apply(inputs.NoRead("?"))
    stage.panel(table)
    for form in ("void", "set_limits"):
        screen(f"[data-remedy={form}]").tap()
        expect(screen(f".remedies:has([data-remedy={form}]) form :is(input, select)").first).to_be_in_viewport()
    stage.go("rounds?table=bj-07&round=1")
    expect(screen(".cloth .card").first).to_be_in_viewport()
    screen(".log li").nth(5).tap()
    expect(screen(".cloth .card").first).to_be_in_viewport()
    for place in ("staff", "versions", "reports", "alarms"):
        screen("#more").tap()
        screen(f"[data-view={place}]").tap()
        expect(screen(f"#{place} tbody tr").first).to_be_visible()
        assert screen.page.evaluate(SIDEWAYS) == []
    screen.resize(DESK)


def test_a_new_roster_shows_in_versions_prints_whole_and_changes_the_rights_of_an_open_page(stage, folder):
    wanted = {"bj-01": Approved(version="9.9", settings=["5e" * 32], currency="CAD", ceiling=1000_00)}
    write_roster(folder, "observer", approved=wanted, certificate_ends_ms=1000 * int(time.time() + 30 * 86_400))
    screen = stage.screen
    expect(screen("#read-only")).to_be_visible()
    expect(stage.go("floor")("#floor-notices")).to_contain_text("Certificate expiring")
    expect(screen("#floor-notices button")).to_have_count(0)
    wait_for(lambda: "5e5e" in json.dumps(stage.get("/pit/data/versions?from=0&to=1").json()), "the roster")
    stage.go("versions")
    expect(screen("#versions form").get_by_role("button", name="Print")).to_be_visible()
    expect(screen("#versions form [name=from]")).not_to_have_value("")
    verdict = screen("#versions tr:has([data-table=bj-01]) [data-column=settings]")
    expect(verdict).to_contain_text("Not approved")
    expect(screen("[data-box=history]")).to_contain_text("supervisor-1 · Observer")
    assert "5e" * 32 not in verdict.inner_text()
    screen.page.emulate_media(media="print")
    assert "5e" * 32 in verdict.inner_text()
    expect(screen("#top")).to_be_hidden()
