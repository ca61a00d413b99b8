"""A suspension and an alarm across the brokers, bridges and accounts that `croupier floor` writes."""

import asyncio
import json

import aiohttp
import pytest

from tests.floor.site import Site
from tests.support.browser import Served
from tests.support.configs import toml
from tests.support.programs import wait_for

pytestmark = pytest.mark.needs("mosquitto")


def ask(site, pit, name, message):
    """Signs in as the page does. Gives the answer, or the refusal of the sign-in."""

    async def visit():
        async with aiohttp.ClientSession(pit.url, cookie_jar=aiohttp.CookieJar(unsafe=True)) as session:
            welcome = await session.post("/pit/visit", json={"name": name, "password": site.password(name)})
            if not welcome.ok:
                return await welcome.json()
            async with session.ws_connect("/pit/socket") as socket:
                await socket.send_json(message | {"ask": 1})
                while (heard := await socket.receive_json())["type"] != "answer":
                    pass
                return heard["answer"]

    return asyncio.run(visit())


def test_a_suspension_reaches_a_table_whose_bridge_was_down_and_an_alarm_reaches_an_observer(tmp_path):
    with Site(tmp_path) as site:
        site.start("floor", "t-2")
        site.await_bridge("t-2")
        own = {"archive": "archive.sqlite3", "port": 0, "roster": "out/floor/roster.json"}
        mqtt = {"port": site.ports["local"], "username": "pit", "password_file": "out/floor/croupier/pit.password"}
        (tmp_path / "pit.toml").write_text(toml({"pit": own, "mqtt": mqtt}))
        pit = site.enter_context(Served(tmp_path / "pit.log", "pit", tmp_path / "pit.toml"))
        table, ear = site.table("t-2"), site.client("floor", "surveillance", ["croupier-pit/alarm/+"])
        table.do("open_table", "supervisor", who="supervisor-1", amount=1000_00)
        wait_for(lambda: any(json.loads(body)["code"] == "one_signature" for _, body in ear.heard), "the alarm")
        assert {topic for topic, _ in ear.heard} == {"croupier-pit/alarm/t-2"}

        order = {"type": "suspend", "person": "supervisor-2", "reason": "Inquiry"}
        assert ask(site, pit, "surveillance", order)["code"] == "forbidden"
        assert ask(site, pit, "supervisor-1", order)["ok"]
        wait_for(lambda: table.state["suspended"] == ["supervisor-2"], "the suspension")
        assert "suspended" in ask(site, pit, "supervisor-2", order)["text"]["en"]

        site.brokers["t-2"].stop()
        assert ask(site, pit, "supervisor-1", order | {"person": "dealer-1"})["ok"]
        site.brokers["t-2"].start()
        wait_for(lambda: sorted(table.state["suspended"]) == ["dealer-1", "supervisor-2"], "the second suspension")
