"""The day's pages in Chromium: a real table and pit, on the brokers and accounts that `croupier floor` writes."""

import csv
from datetime import datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.floor.site import Site
from tests.floor.test_people import ASK, start_pit
from tests.pit.day.casino import LOSES, WINS
from tests.support.browser import LARGE, Screen, chromium
from tests.support.live import Watcher
from tests.support.programs import wait_for

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]

SLIP, PLAYER, ZONE = "<b>007</b>", "0004217", "Asia/Kathmandu"


@pytest.fixture(scope="module")
def casino(tmp_path_factory):
    """In the middle of the second of three shifts. The table has closed 5.00 short, in its second shoe."""
    first, *later = (f"{datetime.now(ZoneInfo(ZONE)) + timedelta(hours=hours):%H:%M}" for hours in (-12, -4, 4))
    with chromium() as browser, Site(tmp_path_factory.mktemp("day")) as site:
        site.start()
        table = site.table("t-1")
        site.await_bridge("t-1")
        url = start_pit(site, roster=str(site.out / "floor/roster.json"), timezone=ZONE, day_starts=first, shifts=later)
        dealing = Watcher(site.access("t-1", "dealer-1"), "t-1")
        site.callback(dealing.connection.stop)

        def supervisor(do, **fields):
            table.do(do, "supervisor", who="supervisor-1", **fields)

        def dealer(do, **fields):
            dealing.do(do, who="dealer-1", **fields)

        def play(cards, amount):
            dealer("bet", seat=1, spot="main", amount=amount)
            table.deal(cards)
            for do in ("stand", "reveal", "next"):
                dealer(do)

        dealer("sign_on")
        supervisor("open_table", amount=100_000)
        supervisor("seat_player", seat=1, player=PLAYER)
        dealer("buy_in", amount=20_000, seat=1)
        play(LOSES, 5000)
        dealer("new_shoe")
        play(WINS, 1000)
        supervisor("fill", amount=50_000, slip=SLIP)
        supervisor("close_table", amount=133_500)
        with Screen(browser, f"{url}/pit", LARGE) as screen:
            table.await_phase("closed")
            wanted = f'events_total{{kept="new",table="t-1"}} {table.state["seq"]}.0'
            wait_for(lambda: wanted in screen.context.request.get(f"{url}/metrics").text(), "the archive")
            screen.sign_in("supervisor-1", site.password("supervisor-1"))
            yield SimpleNamespace(site=site, url=url, browser=browser, screen=screen.live())


def cells(screen, row, *columns):
    return screen(f"{row} :is({', '.join(f'[data-column={name}]' for name in columns)})")


def saved(screen, sheet):
    with screen.page.expect_download() as download:
        screen(f"[data-sheet={sheet}]").click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def test_a_supervisor_reads_the_day_enters_its_drop_and_prints_it(casino):
    screen, shift = casino.screen, "#day tr:has([data-table=t-1][data-shift='2'])"
    screen("[data-view=day]").click()
    figures = cells(screen, shift, "opening", "closing", "fills", "drop", "win", "hold", "cards", "variance")
    expect(figures).to_have_text(["1,000", "1,335", "500", "200 keyed", "+35", "17.5%", "+40", "−5"])
    expect(screen("#day .heading")).to_contain_text(f"(24 h, {ZONE})")
    expect(screen("[data-box=entries] tr").filter(has_text=f"Fill, slip {SLIP}")).to_contain_text(
        "supervisor-1dealer-1"
    )

    refused = (("-5", "not an amount"), ("2,050.00", "no comma"), ("99999999999", "from 0 up"))
    for typed, refusal in (*refused, ("2050", None), ("205", None)):
        screen(f"{shift} .enter").click()
        screen("#day [name=amount]").fill(typed)
        screen.page.keyboard.press("Enter")
        if typed.isdigit():
            expect(screen("#day dialog")).to_contain_text(f"drop is {int(typed):,} CAD")
            expect(screen("#day dialog .doubt")).to_have_count(int(typed != "205"))
            screen.page.keyboard.press("Enter")  # which only goes back to the amount
            expect(screen("#day [name=amount]")).to_have_value(typed)
            screen.page.keyboard.press("Enter")
            screen("#day [data-send]").click()
        if refusal:
            expect(screen("#day dialog .problem")).to_contain_text(refusal)
            screen.page.keyboard.press("Escape")
        else:
            expect(cells(screen, shift, "drop")).to_have_text(f"{int(typed):,} count room")
    expect(screen("[data-figure=variance] b")).to_have_text("0")
    drops = [(row["amount"], row["by"]) for row in saved(screen, "entries") if row["what"] == "drop"]
    assert drops == [(amount, "supervisor/supervisor-1") for amount in ("2050.00", "205.00")]

    screen("#day [name=shift]").select_option("1")
    expect(screen("#day .empty")).to_be_visible()
    assert saved(screen, "day") == []
    screen("#day [name=shift]").select_option("0")

    screen("#language").click()
    expect(cells(screen, shift, "closing", "hold")).to_have_text(["1 335", "19,5 %"])
    screen.resize((980, 700))  # a sheet of Letter paper, on its side
    screen.page.emulate_media(media="print")
    expect(screen("#top")).to_be_hidden()
    expect(screen(".figures-of thead")).to_be_visible()
    assert screen.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    screen.page.emulate_media(media="screen")
    screen.resize(LARGE)
    screen("#language").click()


def test_surveillance_rates_a_player_sees_only_an_ended_shoes_count_and_enters_no_drop(casino):
    with Screen(casino.browser, f"{casino.url}/pit#ratings", LARGE) as screen:
        for name in ("day", "ratings", "surveillance", "visits.csv"):
            assert screen.context.request.get(f"{casino.url}/pit/data/{name}").status == 401
        screen.sign_in("surveillance", casino.site.password("surveillance"))
        rating = cells(screen.live(), "#ratings", "rounds", "average", "theoretical", "win", "strategy")
        expect(rating).to_have_text(["2", "30", "≈ +0.31", "+40 CAD", "100% (2)"])
        expect(screen("#ratings .notes")).to_contain_text("endless shoe")
        screen("#ratings [type=search]").fill("9")
        expect(rating).to_have_count(0)
        assert saved(screen, "visits") == []
        screen("#ratings [type=search]").fill("421")
        assert [row["player"] for row in saved(screen, "visits")] == [f"'{PLAYER}"]
        screen("#ratings [type=search]").fill("4217")
        screen("#ratings").get_by_role("link", name=PLAYER).click()
        expect(screen("#ratings h2")).to_contain_text(PLAYER)
        assert [row["player"] for row in saved(screen, "visits")] == [f"'{PLAYER}"]

        screen("#ratings [href^='#surveillance']").click()
        expect(cells(screen, "[data-box=shoes]", "counted")).to_have_text(["1", "0"])
        for place, counts in ((0, ["0.0"]), (1, [])):
            screen("[data-box=shoes] .enter").nth(place).click()
            expect(cells(screen, "[data-box=shoe]", "count")).to_have_text(counts)

        screen("[data-view=day]").click()
        expect(screen("#day [data-table=t-1]").first).to_be_visible()
        expect(screen("#day .enter")).to_have_count(0)
        drop = {"table": "t-1", "stream": 2, "first_count": 1, "last_count": 4, "amount": 1}
        assert screen.page.evaluate(ASK, {"type": "drop", "drop": drop, "ask": 1})["code"] == "forbidden"
        logs = [path.read_text() for path in casino.site.folder.rglob("*.log")]
        metrics = screen.context.request.get(f"{casino.url}/metrics").text()
        assert not [text for text in (*logs, metrics, *screen.requests, screen.page.url) if PLAYER in text]
