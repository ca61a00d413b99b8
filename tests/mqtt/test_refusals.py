"""Refused subscriptions, denied publishes and brokers that are out of service."""

import asyncio
import random
from contextlib import ExitStack

import pytest

from croupier.config.broker import Access, Address
from croupier.demo.simulated_floor import SimulatedFloor
from croupier.display.table_feed import TableFeed
from croupier.doctor.computer.broker_check import check_broker
from croupier.pit.site.sign_ins import SignIns
from croupier.web.broker import BrokerLink
from croupier.web.signin import FAILURES_BY_NAME, Door, SignInError
from tests.mqtt.strict import PASSWORD, dynamic_security, gate
from tests.pit.floors import Floor
from tests.support.live import LiveTable
from tests.support.programs import reserved_port

pytestmark = pytest.mark.needs("mosquitto")

SUPERVISED = "bj-07"
COMMANDS = [f"croupier/{SUPERVISED}/command/supervisor/+"]
ACCOUNTS = {
    "all": (["#"], ["#"]),
    "t-1": (["croupier/t-1/command/#"], ["croupier/t-1/#"]),
    "players": (["croupier/t-1/state", "croupier/t-1/status"], []),
    "limited": ([f"croupier/{SUPERVISED}/reply/supervisor/limited"], COMMANDS),
    "reads-all": (["croupier/#"], COMMANDS),
    "observer": (["croupier-pit/viewer/observer"], ["croupier-pit/viewer/observer"]),
}


@pytest.fixture
def broker(tmp_path):
    with dynamic_security(tmp_path, ACCOUNTS) as started:
        yield started


def access(broker, name):
    return Access("127.0.0.1", broker.port, name, PASSWORD)


def outcome(account, topics, optional=()):
    async def connect():
        link = BrokerLink(account, topics, optional=optional)
        await link.tried.wait()
        found = link.up, link.refused, link.cause or link.address
        await link.close()
        return found

    return asyncio.run(connect())


def test_a_refused_subscription_is_named_and_is_no_connection_unless_it_is_optional(broker):
    topics = ["croupier/t-1/state", "croupier/t-1/event"]
    cause = "it refused the subscription to croupier/t-1/event; let this account read that"
    assert outcome(access(broker, "players"), topics) == (False, True, cause)
    assert outcome(access(broker, "players"), topics, topics[1:])[:2] == (True, False)


def test_a_table_and_a_players_screen_need_no_more_rights_than_they_did(tmp_path, broker):
    async def watch(door):
        feed = TableFeed(access(door, "players"), "t-1", lambda: None, lambda: None)
        watching = asyncio.create_task(feed.watch(lambda: True, lambda: None))
        async with asyncio.timeout(30):
            while not feed.read_only:
                await asyncio.sleep(0.05)
        watching.cancel()
        assert (feed.lost, door.hung_up_on) == (None, [])
        await feed.link.close()

    (tmp_path / "password").write_text(PASSWORD)
    mqtt = {"username": "t-1", "password_file": "password"}
    with LiveTable(tmp_path, broker.port, access=access(broker, "all"), sensors=False, mqtt=mqtt) as table:
        table.bet(1, 10)
        with gate(broker, forbids=lambda topic: True) as door:
            asyncio.run(watch(door))
        found, *_ = check_broker(table.config, access(broker, "players"), Access("", 0), running=True)
        assert found.level == "FAIL"
        assert "refused the subscription to croupier/t-1/command/+/+" in found.text


@pytest.mark.parametrize(("name", "role"), [("limited", "supervisor"), ("reads-all", "supervisor"), ("observer", None)])
def test_people_sign_in_with_no_denied_publish_for_the_broker_to_hang_up_on(tmp_path, broker, name, role):
    """The observer's pit has no roster, so the broker is asked."""

    async def visit():
        sign_ins = SignIns(access(door, "pit"), floor.recorder.board)
        try:
            visit = await sign_ins.sign_in(name, PASSWORD, "127.0.0.1", remote=False)
            answer = await visit.person.send(SUPERVISED, {"id": "a", "do": "sign_on"})
            may_note = visit.rights.why_not("note", SUPERVISED) is None
            assert (may_note, answer["ok"], door.hung_up_on) == (bool(role), bool(role), [])
        finally:
            await sign_ins.sweep(everyone=True)

    with ExitStack() as stack:
        floor = stack.enter_context(Floor(tmp_path))
        if role:
            floor.enrol({name: (role, [SUPERVISED])})
        tables = [floor.table(number) for number in (1, 4, 7)]
        for table in tables:
            floor.deliver(table)
        door = stack.enter_context(gate(broker, lambda topic: "/command/" in topic and SUPERVISED not in topic))
        stack.enter_context(SimulatedFloor(tables, access(broker, "all")).playing(3600, random.Random(1)))
        asyncio.run(visit())


@pytest.mark.parametrize("connack", [1, 2, 3])
def test_a_broker_that_is_out_of_service_is_no_wrong_password_and_locks_nobody_out(broker, connack):
    async def attempt():
        try:
            await (await door.sign_in("limited", PASSWORD, "supervisor", "+", "192.0.2.1", remote=True)).close()
        except SignInError as error:
            return error.code

    with gate(broker) as front:
        door = Door(Access("127.0.0.1", front.port))
        front.connack = lambda packet: connack
        assert {asyncio.run(attempt()) for _ in range(FAILURES_BY_NAME + 1)} == {"no_broker"}
        # It fails just as the door tries a wrong password on it.
        front.connack = lambda packet: 0 if packet.endswith(PASSWORD.encode()) else connack
        assert asyncio.run(attempt()) == "no_broker"
        front.connack = lambda packet: 0
        assert asyncio.run(attempt()) is None


def test_a_connection_passes_over_nodes_that_are_down_or_out_of_service(broker):
    with gate(broker) as failing:
        failing.connack = lambda packet: 3
        dead, sick, sound = (Address("127.0.0.1", port) for port in (reserved_port(), failing.port, broker.port))
        assert outcome(Access(*dead, "all", PASSWORD, others=(sick, sound)), []) == (True, False, sound)
        assert outcome(Access(*dead, "all", "wrong", others=(sound, sick)), [])[:2] == (False, True)
        cause = f"{sick}: it cannot take the connection (Server unavailable); see the broker's log"
        assert outcome(Access(*dead, "all", PASSWORD, others=(sick,)), []) == (False, False, cause)
