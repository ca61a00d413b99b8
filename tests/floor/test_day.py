"""A gaming day in the browser, on the brokers and with the badges that `croupier floor` wrote."""

import pytest
import zxingcpp
from playwright.sync_api import expect

from croupier.floor.badges import badge_text
from tests.display.stage import KEYPAD
from tests.display.test_staff import last
from tests.floor.site import Site
from tests.support.browser import Screen, Served, chromium, display_of
from tests.support.configs import toml
from tests.support.live import LiveTable

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]

PLAYER, RELIEF = "<b>00770031", "croupière d'été 2"
# What a scanner sees of the code, as it is printed.
GREYS = """async () => {
  const [image, code] = [new Image(), new XMLSerializer().serializeToString(document.querySelector("svg"))];
  image.src = "data:image/svg+xml," + encodeURIComponent(code);
  await image.decode();
  const pen = new OffscreenCanvas(200, 200).getContext("2d");
  pen.drawImage(image, 0, 0, 200, 200);
  return [...pen.getImageData(0, 0, 200, 200).data.filter((_, at) => at % 4 === 3).map((ink) => 255 - ink)];
}"""


def printed_badge(browser, site, name):
    with Screen(browser, (site.out / "badges" / f"{name}.html").as_uri(), record=False) as page:
        expect(page("h1")).to_have_text(name)
        return zxingcpp.read_barcode(memoryview(bytes(page.page.evaluate(GREYS))).cast("B", (200, 200))).text


def table_on(site, name, **changes):
    def account(user):
        return {"username": user, "password_file": str(site.out / "passwords" / f"{user}.password")}

    access = site.access(name, "supervisor-1")
    changes |= {"mqtt": account(name), "display": account(f"{name}-display")}
    changes["table"] = {"id": name, "alert_payout": 20} | changes.get("table", {})
    return site.enter_context(LiveTable(site.folder / name, access.port, access=access, sensors=False, **changes))


def pit_on(site):
    mqtt = {"port": site.ports["local"], "username": "pit", "password_file": str(site.out / "passwords/pit.password")}
    own = {"archive": "archive.sqlite3", "port": 0, "roster": str(site.out / "floor/roster.json")}
    (site.folder / "pit.toml").write_text(toml({"pit": own, "mqtt": mqtt}))
    return site.enter_context(Served(site.folder / "pit.log", "pit", site.folder / "pit.toml"))


def fill_in(screen, action, *, read_back=True, **fields):
    """By keyboard, which the guard against a double tap does not slow."""
    screen(f"[data-remedy={action}]").press("Space")
    form = screen(f".remedies:has([data-remedy={action}]) form")
    for name, value in fields.items():
        field = form.locator(f"[name='{name.replace('chips_', 'chips-')}']")
        field.select_option(value) if name == "seat" else field.fill(value)
    form.locator("[type=submit]").press("Enter")
    if read_back:
        form.locator("[data-review=confirm]").press("Enter")


def keypad(keys):
    return [f"Numpad{KEYPAD.get(key, key)}" for key in keys]


def test_a_day_at_the_table_and_from_the_pit(tmp_path):
    with Site(tmp_path) as site, chromium() as browser:
        site.start()
        pit_server = pit_on(site)
        table, other = table_on(site, "t-1"), table_on(site, "t-2", table={"currency": "CHF"})
        display = site.enter_context(display_of(table))
        badge = {name: printed_badge(browser, site, name) for name in ("supervisor-1", RELIEF)}
        badge |= {"dealer-1": badge_text("dealer", "dealer-1", site.password("dealer-1"))}
        site.await_bridge("t-1")
        with (
            Screen(browser, f"{display.url}/dealer", record=False) as dealer,
            Screen(browser, f"{display.url}/players") as players,
            Screen(browser, f"{pit_server.url}/pit#floor?table=t-1", (1440, 900), record=False) as pit,
        ):
            open_the_table(table, dealer.live(), badge)
            expect(pit(".sign-in")).to_be_visible()
            pit.scan(badge["supervisor-1"])
            expect(pit("#person")).to_have_text("supervisor-1")
            play_a_round(table, dealer, players, pit.live())
            assert other.of_type("limits_changed") == []
            relieve_and_close(table, dealer, players, pit, badge)
            assert "00770031" not in "".join(players.frames) + players.page.content()
            assert "00770031" not in pit.context.request.get(f"{pit_server.url}/metrics").text()

            pit.scan(badge_text("observer", "surveillance", site.password("surveillance")))
            expect(pit("#read-only")).to_be_visible()
        assert site.password("supervisor-1") not in display.log + pit_server.log


def open_the_table(table, dealer, badge):
    dealer.scan(badge_text("dealer", "dealer-1", "the lost badge's password"))
    expect(dealer("#toast")).to_contain_text("name or password is wrong")
    dealer.scan(badge["dealer-1"])
    expect(dealer(".receipt")).to_contain_text("dealer-1 is signed on")
    dealer.scan(badge["supervisor-1"])
    dealer("[data-section=tray]").press("Space")
    fill_in(dealer, "open_table", chips_500="200", chips_2500="160")
    opened = last(table, "table_opened")
    assert (opened["amount"], opened["by"], opened["dealer"]) == (500_000, "supervisor/supervisor-1", "dealer-1")
    expect(dealer("#sheet")).to_be_hidden()


def play_a_round(table, dealer, players, pit):
    fill_in(pit, "seat_player", seat="1", loyalty=PLAYER)
    expect(pit(".done")).to_contain_text(f"Player {PLAYER} takes seat 1")
    dealer.keys(*keypad(".200+1*125↵"))
    assert (last(table, "bought_in")["player"], last(table, "bet_keyed")["amount"]) == (PLAYER, 2500)
    table.deal("TS 9H KD 8C")
    fill_in(pit, "fill", slip="0041", chips_2500="40")
    assert last(table, "tray_filled")["slip"] == "0041"

    pit("[data-view=limits]").click()
    expect(pit("#limits li")).to_have_count(2)
    pit("[data-choose=all]").click()
    pit("#limits [data-table=t-1] [data-keep='1']").click()
    for least, answer in (("5000", "is above a maximum of 500.00"), ("50", "✓ Limits of 50")):
        pit("#limits [name=min_bet]").fill(least)
        pit("#limits [type=submit]").click()
        pit("#limits [data-review=confirm]").click()
        expect(pit("#limits li p")).to_contain_text([answer, "This table plays in CHF"])
    expect(players(".coming-limits")).to_contain_text("50 – ")

    dealer.keys("NumpadEnter")
    expect(dealer("[data-do=reveal]")).to_be_visible()
    dealer.keys("+")
    assert last(table, "payout")["player"] == PLAYER
    expect(dealer("body")).to_have_attribute("data-phase", "paying")
    dealer.keys(*keypad("210↵"))
    expect(dealer(".receipt")).to_contain_text("next round: 10")
    dealer.keys("NumpadEnter")
    expect(dealer(".dropped")).to_have_text("Dropped, so check the stake: Seat 2, Bet: 10")
    expect(players("#top p b").first).to_have_text("50")
    assert table.state["limits"]["seat_minimums"] == {"1": 500}

    pit("[data-view=floor]").click()
    expect(pit("#top .count")).to_have_text("1")
    pit("#urgent .tile").filter(has_text="Large payout").click()
    fill_in(pit, "acknowledge", read_back=False)
    expect(pit("#urgent")).to_be_hidden()


def relieve_and_close(table, dealer, players, pit, badge):
    fill_in(pit, "sign_off", read_back=False)
    expect(dealer("#dealer")).to_have_text("No dealer signed on")
    dealer.scan(badge[RELIEF])
    expect(dealer("#dealer")).to_have_text(RELIEF)
    fill_in(pit, "count_table", amount="5775")
    assert (last(table, "table_counted")["variance"], last(table, "table_counted")["dealer"]) == (0, RELIEF)
    fill_in(pit, "unseat_player", read_back=False, seat="1")
    assert last(table, "player_unseated")["player"] == PLAYER

    dealer.keys("0", "5")
    dealer("[data-section=tray]").press("Space")
    fill_in(dealer, "close_table", chips_500="160", chips_2500="198")
    expect(dealer(".sign-in")).to_be_visible()
    dealer.scan(badge["supervisor-1"])
    closed = last(table, "table_closed")
    assert [closed[name] for name in ("drop", "win", "expected", "variance")] == [20_000, -5000, -2500, -2500]
    expect(dealer("#prompt")).to_contain_text("Table closed")
    expect(players("#call")).to_have_text("Table closed")
    expect(pit("#urgent .tile")).to_contain_text("Tray differs")
    expect(pit("#top .count")).to_have_text("1")
    fill_in(pit, "acknowledge", read_back=False)
    expect(pit("#closed .phase")).to_have_text("Closed")
