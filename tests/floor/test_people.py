"""The manual's floor from end to end: people at the real pages, on the accounts that `croupier floor` made."""

import pytest
from playwright.sync_api import expect

from tests.floor.site import Site
from tests.support.browser import LARGE, Screen, Served, chromium
from tests.support.configs import sections, toml
from tests.support.programs import wait_for

pytestmark = [pytest.mark.needs("mosquitto"), pytest.mark.needs("chromium")]

ASK = """(asked) => new Promise((resolve) => {
  const socket = new WebSocket(location.origin.replace("http", "ws") + "/pit/socket");
  socket.onopen = () => socket.send(JSON.stringify(asked));
  socket.onmessage = ({ data }) => JSON.parse(data).answer && resolve(JSON.parse(data).answer);
})"""


def serve(site, command, name, config, *arguments):
    path = site.folder / f"{name}.toml"
    path.write_text(toml(config))
    return site.enter_context(Served(path.with_suffix(".log"), command, path, *arguments)).url


def start_display(site, table, account):
    secrets = site.out / f"tables/{table}/croupier"
    display = {"username": f"{table}-{account}", "password_file": str(secrets / f"{account}.password")}
    config = sections(port=site.ports[table], sensors=False, table={"id": table}, display=display)
    return serve(site, "display", account, config, "--port", "0")


def start_pit(site, **keys):
    mqtt = {"port": site.ports["local"], "username": "pit"}
    mqtt["password_file"] = str(site.out / "floor/croupier/pit.password")
    own = {"archive": "archive.sqlite3", "port": 0, "roster": str(site.out / "floor/roster.json")}
    return serve(site, "pit", "pit", {"pit": own | keys, "mqtt": mqtt})


def rule(screen):
    screen("[data-remedy=ruling]").click()
    screen(".reasons button").first.click()
    screen(".remedies [type=submit]").click()


@pytest.mark.parametrize(("name", "dealers_name"), [("t-1", "dealer-1"), ("t-2", "croupière d'été 2")])
def test_a_dealer_and_a_supervisor_work_a_table_from_its_display_and_from_the_pit(tmp_path, name, dealers_name):
    def sign_in(screen, account):
        screen.sign_in(account, site.password(account))

    def senders(kind, count):
        wait_for(lambda: len(table.of_type(kind)) >= count, kind)
        return [event["by"] for event in table.of_type(kind)]

    with chromium() as browser, Site(tmp_path) as site:
        site.start()
        table = site.table(name)
        site.await_bridge(name)
        dealer = site.enter_context(Screen(browser, start_display(site, name, "display") + "/dealer"))
        players = site.enter_context(Screen(browser, start_display(site, name, "players") + "/players"))
        pit = site.enter_context(Screen(browser, start_pit(site) + "/pit", LARGE, record=False))

        if name == "t-2":
            expect(dealer("#bar [data-do=sign_on]")).to_be_visible()
            expect(dealer(".seat:enabled")).to_have_count(0)
        dealer.keys("0", "7")
        sign_in(dealer, dealers_name)
        expect(dealer("#dealer")).to_have_text(dealers_name)
        expect(dealer("#sheet")).to_be_hidden()
        dealer.keys("1", "2", "5", "Enter")
        assert senders("bet_keyed", 1) == [f"dealer/{dealers_name}"]
        table.deal("TS 9H KD 8C")
        expect(players.live()("[data-seat='1'] .total")).to_have_text("20")
        dealer.shows(table)
        dealer.keys("Enter")
        senders("decision_made", 1)

        table.deal("4D")
        expect(dealer("#hold")).to_contain_text("none was due")
        dealer.do("supervisor")
        rule(dealer)
        sign_in(dealer, "supervisor-1")
        expect(dealer("#hold")).to_be_hidden()

        table.deal("5D")
        expect(dealer("#hold")).to_contain_text("none was due")
        sign_in(pit, dealers_name)
        expect(pit(".sign-in .problem")).to_contain_text("not a supervisor’s")
        assert pit.context.request.get(f"{pit.page.url}/data/tables").status == 401
        sign_in(pit, "supervisor-1")
        tile = pit.live()(f"[data-table={name}][data-need=held]")
        expect(tile).to_contain_text(dealers_name)
        tile.click()
        rule(pit)
        expect(dealer("#hold")).to_be_hidden()
        assert senders("ruling_made", 2) == ["supervisor/supervisor-1"] * 2

        dealer.do("reveal")
        assert wait_for(lambda: table.of_type("round_settled"))[0]["payouts"][0]["net"] == 2500
        players.shows(table)
        assert players.cards_received() == {"TS", "9H", "KD", "8C"}


def test_surveillance_looks_at_the_pit_and_changes_nothing(tmp_path):
    with chromium() as browser, Site(tmp_path) as site:
        site.start()
        table = site.table("t-1")
        site.await_bridge("t-1")
        table.do("bet", "supervisor", who="supervisor-1", seat=1, spot="main")
        table.deal("TS 9H KD 8C")
        table.do("stand", "supervisor", who="supervisor-1")
        table.deal("4D")
        url = start_pit(site) + "/pit"
        pit = site.enter_context(Screen(browser, url, LARGE, record=False))
        wait_for(lambda: 'held{table="t-1"} 1' in pit.context.request.get(url.replace("/pit", "/metrics")).text())
        for account in ("chips", "t-1-bridge"):
            pit.page.reload()
            pit.sign_in(account, site.password(account))
            expect(pit(".sign-in .problem")).to_contain_text("as a supervisor")
        pit.sign_in("surveillance", site.password("surveillance"))
        pit.live()("[data-table=t-1][data-need=held]").click()
        expect(pit("#top")).to_contain_text("Read only")
        expect(pit("#panel [data-card=KD]")).to_be_visible()
        expect(pit("#panel .remedies button:visible")).to_have_count(0)
        assert pit.context.request.get(f"{url}/data/round?table=t-1&round=1").ok
        for asked in (
            {"type": "command", "command": {"id": "v", "do": "void", "reason": "mine"}},
            {"type": "acknowledge", "alarm": 1, "reason": "mine"},
        ):
            assert pit.page.evaluate(ASK, asked | {"table": "t-1", "ask": 1})["code"] == "forbidden"
        assert table.state["phase"] == "held"

        # The rights come from the roster, so they are the same with no table online.
        table.kill()
        expect(pit("[data-table=t-1]")).to_have_attribute("data-need", "away")
        pit("#sign-out").click()
        pit.sign_in("chips", site.password("chips"))
        expect(pit(".sign-in .problem")).to_contain_text("not for the pit")
        pit.sign_in("supervisor-1", site.password("supervisor-1"))
        expect(pit.live()("#person")).to_have_text("supervisor-1")
        expect(pit("#read-only")).to_be_hidden()
        assert pit.context.request.get(f"{url}/data/round?table=t-1&round=1").ok
