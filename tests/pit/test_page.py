"""The page and its routes: a real pit and table, on a Mosquitto with accounts, in Chromium."""

import json
import subprocess
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families
from pydantic_core import to_json

from croupier.config.broker import Access
from tests.pit.test_story import DUEL
from tests.support.browser import Screen, Served, chromium
from tests.support.configs import toml
from tests.support.live import LiveTable
from tests.support.mosquitto import Mosquitto
from tests.support.programs import find_program, wait_for

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto"), pytest.mark.needs("mosquitto_passwd")]

NAME = "<img src=x onerror=alert(1)>"
READS = "".join(f"topic read croupier/+/{kind}\n" for kind in ("status", "state", "event"))
ACL = "user table\ntopic readwrite croupier/#\n" + "".join(
    f"user {who}\n{READS}topic write croupier/+/command/{role}/{who}\ntopic read croupier/+/reply/{role}/{who}\n"
    for role, who in (("pit", "archive"), ("supervisor", "supervisor-1"), ("dealer", "dealer-1"))
)
PRIVATE = ("visit", "socket", "data/tables", "data/rounds", "data/round", "data/report", "data/dealers.csv")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pit")
    (folder / "acl").write_text(ACL)
    (folder / "password").write_text("secret")
    (folder / "accounts").write_text(
        "".join(f"{who}:secret\n" for who in ("table", "archive", "supervisor-1", "dealer-1"))
    )
    subprocess.run([find_program("mosquitto_passwd"), "-U", folder / "accounts"], check=True, capture_output=True)
    with Mosquitto(folder, f"password_file {folder}/accounts\nacl_file {folder}/acl\n") as broker:
        account = {"port": broker.port, "password_file": str(folder / "password")}
        people = {"supervisor-1": {"role": "supervisor"}, "dealer-1": {"role": "dealer"}}
        (folder / "roster.json").write_text(json.dumps({"sign_in": {}, "names": {}, "people": people}))
        own = {"archive": "archive.sqlite3", "port": 0, "roster": "roster.json"}
        config = {"pit": own, "mqtt": account | {"username": "archive"}}
        (folder / "pit.toml").write_text(toml(config))
        access = Access("127.0.0.1", broker.port, "table", "secret")
        table = LiveTable(folder, broker.port, access=access, mqtt=account | {"username": "table"})
        with table, Served(folder / "pit.log", "pit", folder / "pit.toml") as pit, chromium() as browser:
            table.do("sign_on", who=NAME)
            made = SimpleNamespace(table=table, url=pit.url, browser=browser, broker=broker)
            with Screen(browser, f"{pit.url}/pit", (1440, 900), record=False) as made.screen:
                wait_for(lambda: 'online{table="t-1"} 1' in get(made.screen, f"{pit.url}/metrics").text(), "the table")
                made.screen.sign_in("supervisor-1", "secret")
                made.screen.live()
                yield made


@pytest.fixture
def screen(site):
    site.screen.page.evaluate("location.hash = 'floor'")
    return site.screen


def get(screen, url):
    return screen.context.request.get(url)


def publish(site, topic, body):
    assert site.table.connection.session.publish(f"croupier/{topic}", json.dumps(body) if body else "")


def remedy(screen, action, reason, **fields):
    screen(f"[data-remedy={action}]").click()
    expect(screen("#panel .done")).to_be_empty()
    for name, value in fields.items():
        control = screen(f".remedies [name={name}]")
        (control.fill if name in ("amount", "round") else control.select_option)(value)
    screen(".remedies [name=reason]").fill(reason)
    screen(".remedies [type=submit]").click()
    if action in ("adjust", "void"):
        screen("[data-review=confirm]").click()
    expect(screen("#panel .done")).to_contain_text("Done")


def test_only_a_supervisor_gets_in_and_signing_out_ends_it(site):
    with Screen(site.browser, f"{site.url}/pit", record=False) as screen:
        for name, password, said in (("supervisor-1", "wrong", "is wrong"), ("dealer-1", "secret", "not for the")):
            screen.sign_in(name, password)
            expect(screen(".sign-in .problem")).to_contain_text(said)
            assert {get(screen, f"{site.url}/pit/{path}").status for path in PRIVATE} == {401}
        assert screen.context.request.post(f"{site.url}/pit/visit", data=b"[").status == 400
        screen.sign_in("supervisor-1", "secret")
        expect(screen.live()(".tile")).to_have_count(1)
        screen("#sign-out").click()
        expect(screen(".sign-in")).to_be_visible()
        assert get(screen, f"{site.url}/pit/data/tables").status == 401
    assert site.table.of_type("action_refused") == []


def test_a_supervisor_acknowledges_corrects_rules_adjusts_and_voids_then_replays_and_reports(site, screen):
    table, tile = site.table, screen("[data-table=t-1]")
    expect(tile).to_contain_text(NAME)
    table.bet(1, 10)
    table.deal("TS 9H 5D TC")
    table.chips("2.main")
    expect(tile).to_contain_text("Late bet")
    tile.click()
    remedy(screen, "acknowledge", "Pushed back")
    table.chips("2.main", False)
    remedy(screen, "correct", NAME, n="3", card="TD")
    table.do("stand")
    table.do("reveal")
    table.deal("4C")
    expect(tile).to_have_attribute("data-need", "held")
    remedy(screen, "ruling", "Overdraw")
    table.do("next")
    remedy(screen, "adjust", "Short paid", round="1", seat="1", amount="2.50")
    table.deal("2S")
    table.await_phase("dealing")
    expect(screen("#panel [data-card='2S']")).to_be_visible()
    remedy(screen, "void", "Drink spilt")
    for kind in ("alarm_cleared", "round_corrected", "ruling_made", "round_adjusted", "round_voided"):
        assert wait_for(lambda kind=kind: table.of_type(kind))[0]["by"] == "supervisor/supervisor-1"

    wait_for(lambda: "round_voided" in get(screen, f"{site.url}/pit/data/round?table=t-1&round=2").text())
    screen("[data-view=rounds]").click()
    expect(screen("#replay h2")).to_have_text("t-1 · Round 2")
    screen("[name=at]").fill("2020-01-01T00:00")
    screen("#rounds .bar [type=submit]").click()
    expect(screen("#replay h2")).to_have_text("t-1 · Round 1")
    expect(screen(".cloth .line.win")).to_contain_text("Bet 1:1▲ +10")
    expect(screen(".log")).to_contain_text(f'by supervisor/supervisor-1: "{NAME}"')
    shown = "nodes => nodes.map((node) => node.dataset.card ?? '?').join(' ')"
    assert screen(".cloth .card").evaluate_all(shown) == "9H TC ? TS TD"
    screen(".log li:has-text('Card 1 to')").click()
    for cards in ("TS", "9H TS", "9H TS 5D", "9H ? TS 5D"):
        assert screen(".cloth .card").evaluate_all(shown) == cards
        screen("#forward").click()

    screen("[data-view=reports]").click()
    expect(screen("[data-figure=result] b")).to_have_text("−12.50")
    expect(screen("[data-figure=known] b")).to_have_text("100%")
    expect(screen(".plot")).to_have_count(2)
    expect(screen("#dealers tbody th")).to_contain_text(NAME)
    expect(screen("[data-count=unexpected_card]")).to_have_text("1")
    with screen.page.expect_download() as download:
        screen("[data-sheet=tables]").click()
    assert '"t-1","no","CAD",1,1,1,10.00,-10.00,-2.50,-12.50' in download.value.path().read_text()
    expect(screen("img")).to_have_count(0)


def test_the_pits_own_alarm_is_shown_in_french_counted_and_acknowledged(site, screen):
    first = site.table.send("resend", "pit", journal=site.table.state["journal"], from_seq=1)
    publish(site, "t-1/event", first["events"][0] | {"game": "forged"})
    publish(site, "t-1/event", {"v": 2, "seq": 1})
    screen("#language").click()
    expect(screen("[data-table=t-1]")).to_contain_text("Événement modifié")
    expect(screen("[data-table=t-1]")).to_contain_text("Messages ignorés")
    screen("#language").click()
    text = get(screen, f"{site.url}/metrics").text()
    samples = {(s.name, *s.labels.values()): s.value for f in text_string_to_metric_families(text) for s in f.samples}
    assert samples["croupier_open_alarms", "event_differs"] == 1
    assert samples["croupier_skipped_messages_total", "t-1", "newer_version"] == 1
    assert NAME not in text
    screen("[data-table=t-1]").click()
    screen(".own button").click()
    expect(screen(".own .problem")).to_contain_text("needs a reason")
    screen(".own input").fill("A technician’s test")
    screen(".own button").click()
    expect(screen("[data-table=t-1]")).not_to_have_attribute("data-need", "record")


def test_of_200_tables_those_that_need_someone_come_first_whatever_the_search(site, screen):
    calm = {"v": 1, "journal": "j", "seq": 0, "round": 1, "game": "stud", "phase": "betting"}
    hold = {"phase": "held", "hold": {"code": "new", "cause": {"en": "Odd", "fr": "Bizarre"}}}
    for number in range(199):
        publish(site, f"x-{number}/state", calm | {"table": f"x-{number}"})
    publish(site, "x-7/status", {"online": False})
    expect(screen(".tile")).to_have_count(200)
    wanted = ["x-198", "x-150", "x-7", "t-1"]

    def in_order():
        # Sent each time, since a table that neither speaks nor answers is soon out of touch.
        publish(site, "x-150/state", calm | {"table": "x-150", "alarms": [{"alarm": 1, "code": "fire"}]})
        publish(site, "x-198/state", calm | {"table": "x-198"} | hold)
        shown = screen(".tile").evaluate_all("nodes => nodes.map((node) => node.dataset.table)")
        return [table for table in shown if table in wanted] == wanted

    wait_for(in_order, "held, then alarmed, then offline, then calm")
    expect(screen("[data-table=x-7]")).to_contain_text("Offline since")
    screen("#search").fill("nobody of that name")
    expect(screen("[data-table=t-1]")).to_have_count(0)
    expect(screen("[data-table=x-198]")).to_contain_text("Odd")
    screen("#search").fill("")
    for number in range(199):
        publish(site, f"x-{number}/status", None)
    expect(screen(".tile")).to_have_count(1)


def test_of_a_vast_floor_only_the_first_calm_tiles_are_drawn_and_a_search_finds_any_other(site, screen):
    calm = {"v": 1, "journal": "j", "seq": 0, "round": 1, "game": "stud", "phase": "betting"}

    def is_shown(text, **changes):
        # Sent each time, since a table that neither speaks nor answers is soon out of touch.
        for number in range(230):
            publish(site, f"x-{number}/state", calm | {"table": f"x-{number}"} | changes)
        screen.page.wait_for_timeout(300)
        return text in screen("#floor").text_content()

    wait_for(lambda: is_shown("The first 200 are shown") and screen("#calm .tile").count() == 200, "the first tiles")
    screen("#search").fill("x-229")
    wait_for(lambda: is_shown("x-229Paying", phase="paying"), "the last table, as it is now")
    screen("#search").fill("")
    for number in range(230):
        publish(site, f"x-{number}/status", None)
    expect(screen(".tile")).to_have_count(1)


def test_a_tile_and_its_panel_follow_the_tables_own_spec(site, screen):
    state = site.table.state | {"table": "y-1", "phase": "dealing", "hold": None, "alarms": []}
    hand = {"hand": None, "cards": [{"n": 1, "card": "9D"}]}
    own = {"game": DUEL.name, "spec": json.loads(to_json(DUEL)), "phase": "squeeze", "other_hands": {"left": hand}}
    screen.page.evaluate("location.hash = 'floor?table=y-1'")
    publish(site, "y-1/state", state | own)
    expect(screen("[data-table=y-1] .phase")).to_have_text("Squeeze")
    expect(screen("[data-table=y-1] .about")).to_contain_text("Duel")
    expect(screen("#panel .shared .about")).to_contain_text(["Left", "Right"])
    expect(screen("#panel .remedies").first).to_be_visible()
    publish(site, "y-1/state", None)
    publish(site, "y-1/status", None)
    expect(screen(".tile")).to_have_count(1)


def test_the_page_says_when_the_broker_is_lost(site, screen):
    site.broker.stop()
    expect(screen("#banner")).to_contain_text("out of date")
    site.broker.start()
    expect(screen("#banner")).to_be_hidden()
    wait_for(lambda: site.table.online, "the table")
