"""`croupier display` as its sockets and its operator see it."""

import asyncio
import json
import socket
import subprocess

import aiohttp
import pytest

from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from tests.support.browser import display_of
from tests.support.configs import sections, toml
from tests.support.live import LiveTable
from tests.support.programs import CROUPIER, wait_for

pytestmark = pytest.mark.needs("mosquitto")

BET = {"type": "command", "command": {"id": "b1", "do": "bet", "seat": 1, "spot": "main"}}
ON_THE_NETWORK = {"Host": "table.example"}
BEHIND_A_NAME = {"allowed_hosts": ["table.example"]}


class Socket:
    def __init__(self, ws):
        self.ws = ws

    async def until(self, holds):
        while not holds(message := await self.ws.receive_json(timeout=30)):
            pass
        return message

    async def link(self, lost):
        await self.until(lambda message: message == {"type": "link", "lost": lost})

    async def ask(self, message, **more):
        await self.ws.send_json(message | more | {"ask": 1})
        return (await self.until(lambda message: message["type"] == "answer"))["answer"]


def visit(display, path, talk, headers=None):
    async def run():
        async with (
            asyncio.timeout(60),
            aiohttp.ClientSession() as session,
            session.ws_connect(display.url + path, headers=headers) as ws,
        ):
            return await talk(Socket(ws))

    return asyncio.run(run())


def signing(kind, name, **command):
    return {"type": kind, "name": name, "password": f"{name}-pw", "command": {"id": f"{kind}-{name}"} | command}


def test_beyond_loopback_a_command_needs_a_sign_in(open_table):
    table = open_table(sensors=False, display=BEHIND_A_NAME)

    async def talk(page):
        await page.link(None)
        assert (await page.ask({"type": "who"}))["may_send"] is False
        assert (await page.ask(BET, token="guessed"))["code"] == "sign_on"
        token = (await page.ask(signing("sign_on", "dealer-1")))["token"]
        assert (await page.ask(BET, token=token))["ok"]
        void = {"type": "command", "command": {"id": "v", "do": "void", "reason": "mine"}}
        assert (await page.ask(void, token=token))["code"] == "forbidden"
        assert (await page.ask(signing("supervise", "dealer-1", do="check_deck")))["code"] == "no_answer"
        assert (await page.ask({"type": "command", "command": {"do": "next"}}, token=token))["code"] == "bad_request"
        assert (await page.ask({"type": "publish"}))["code"] == "bad_request"
        table.do("sign_on", who="relief")
        await page.until(lambda message: message.get("state", {}).get("dealer") == "relief")
        assert (await page.ask(BET, token=token))["code"] == "sign_on"

    visit(table.display, "/ws/dealer", talk, ON_THE_NETWORK)
    assert [event["by"] for event in table.of_type("bet_keyed")] == ["dealer/dealer-1"]
    assert not table.of_type("shoe_changed")


def test_a_second_page_on_the_tables_machine_sends_under_the_name_that_it_shows(open_table):
    table = open_table(sensors=False, display=BEHIND_A_NAME)
    assert visit(table.display, "/ws/dealer", lambda page: page.ask({"type": "who"}))["sends_as"] == "screen"

    async def first(page):
        await page.link(None)
        assert (await page.ask(signing("sign_on", "dealer-1")))["ok"]

    async def second(page):
        await page.link(None)
        return (await page.ask({"type": "who"}))["name"], (await page.ask(BET))["ok"]

    visit(table.display, "/ws/dealer", first)
    assert visit(table.display, "/ws/dealer", second, ON_THE_NETWORK) == (None, False)
    assert visit(table.display, "/ws/dealer", second) == ("dealer-1", True)
    assert wait_for(lambda: table.of_type("bet_keyed"), "the bet")[0]["by"] == "dealer/dealer-1"


def test_both_pages_are_told_of_a_dead_hand_even_after_a_reload_and_not_of_its_reason(open_table):
    table = open_table(sensors=False)
    for seat in (1, 2, 3):
        table.bet(seat, 10)
    table.deal("TS TH TD 9C 8S 8H 8D 9H")
    for seat, path in enumerate(("/ws/dealer", "/ws/players"), 1):

        async def talk(page, seat=seat):
            await page.link(None)
            table.do("ruling", "supervisor", remedy="dead_hand", seat=seat, reason="Three cards")
            return await page.until(lambda told: told["type"] == "state" and told["state"]["seats"][seat - 1]["dead"])

        async def reload(page):
            return await page.until(lambda told: told["type"] == "state")

        assert "Three cards" not in str(visit(table.display, path, talk))
        assert visit(table.display, path, reload)["state"]["seats"][seat - 1]["dead"]


def test_a_broker_with_no_accounts_lets_nobody_in_from_the_network(tmp_path, mosquitto):
    async def talk(page):
        await page.link(None)
        return await page.ask(signing("sign_on", "anyone"))

    with LiveTable(tmp_path, mosquitto.port, display=BEHIND_A_NAME) as table, display_of(table) as display:
        assert visit(display, "/ws/dealer", talk, ON_THE_NETWORK)["code"] == "no_accounts"
        assert visit(display, "/ws/dealer", talk)["ok"]
    assert display.process.returncode == 0


def test_a_read_only_account_serves_players_who_can_send_nothing(open_table):
    table = open_table(sensors=False, account="wall")

    async def talk(page):
        state = (await page.until(lambda message: message["type"] == "state"))["state"]
        assert state["phase"] == "betting"
        assert not state.keys() & {"alarms", "hold", "dealer", "actions", "suggestions", "aside"}
        assert (state["adjustments"], set(state["seats"][0])) == ([], {"seat", "stacks", "hands", "wins", "dead"})
        await page.link(None)
        # Longer than the patience with a table whose answers this account could see.
        heard = [await page.ws.receive_json(timeout=30) for _ in range(7)]
        assert not [message for message in heard if message["type"] == "link"]
        await page.ws.send_json(BET | {"ask": 1})
        while (await page.ws.receive(timeout=30)).type is aiohttp.WSMsgType.TEXT:
            pass
        assert page.ws.close_code == aiohttp.WSCloseCode.POLICY_VIOLATION

    visit(table.display, "/ws/players", talk)
    assert not table.of_type("bet_keyed")


def test_a_state_that_cannot_be_read_covers_the_page_until_the_next(open_table):
    table = open_table(sensors=False)

    async def talk(page):
        await page.link(None)
        for number, payload in enumerate(("{}", json.dumps(table.state | {"v": 2}))):
            table.connection.session.publish(table.topics.state, payload)
            await page.link("format")
            assert (await page.ask(BET))["code"] == "no_link"
            table.publish(json.dumps({"id": f"n{number}", "do": "sign_on"}))
            await page.link(None)

    visit(table.display, "/ws/dealer", talk)


def test_a_wrong_password_for_the_display_is_told_apart(open_table, tmp_path):
    (tmp_path / "screen.password").write_text("stale")
    table = open_table(sensors=False)
    visit(table.display, "/ws/players", lambda page: page.link("account"))
    assert "check the username and password" in table.display.log


def test_a_busy_port_and_a_bad_host_are_explained(tmp_path, mosquitto):
    config = tmp_path / "table.toml"
    config.write_text(toml(sections(port=mosquitto.port)))

    def run(*arguments):
        return subprocess.run([CROUPIER, "display", config, *arguments], capture_output=True, text=True, timeout=60)

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        busy = run("--port", str(port))
    assert busy.returncode == 1
    assert f"Port {port} of 127.0.0.1 is in use. Stop what is using it, or choose another" in busy.stderr
    bad = run("--host", "http://x/")
    assert (bad.returncode, "is not a host" in bad.stderr) == (2, True)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"password_file": "p"}, "password_file needs a username"),
        ({"username": "a/b"}, "cannot go in a topic"),
        ({"username": "a", "password_file": "absent"}, "display.password_file"),
        ({"allowed_hosts": ["table.example:8080"]}, "is not a host"),
        ({"cert_file": "absent.pem"}, "cannot be loaded"),
    ],
)
def test_a_bad_display_section_is_explained(tmp_path, keys, said):
    def read():
        config = load(tmp_path / "table.toml", TableConfig)
        return config.display.access(config.mqtt), config.display.tls()

    (tmp_path / "table.toml").write_text(toml(sections(display=keys)))
    with pytest.raises(ConfigError, match=said):
        read()
