"""The floor on three nodes of nats-server, with the accounts that `croupier floor` wrote."""

import asyncio
import json
from dataclasses import replace

import pytest

from croupier.config.broker import Access
from croupier.doctor.computer.broker_check import check_broker
from croupier.web.signin import Door
from tests.floor.cluster import ClusterSite
from tests.support.programs import wait_for

pytestmark = [pytest.mark.needs("mosquitto"), pytest.mark.needs("nats-server")]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ClusterSite(tmp_path_factory.mktemp("cluster")) as made:
        made.people.append({"name": "Hélène-d'Or@pit", "role": "supervisor"})
        (made.out / "passwords/Hélène-d'Or@pit.password").write_text('$HOME "é" \\n # } ;')
        made.generate()
        made.start()
        for table in ("t-1", "t-2"):
            made.await_bridge(table)
        yield made


def test_each_account_publishes_only_what_it_may(site):
    may = {
        "t-1-bridge": {"croupier/t-1/event", "croupier/t-1/state"},
        "pit": {"croupier/t-1/command/pit/pit", "croupier/t-2/command/pit/pit"},
        "supervisor-2": {"croupier/t-2/command/supervisor/supervisor-2"},
        "chips": {"croupier/t-1/command/platform/chips"},
        "Hélène-d'Or@pit": {f"croupier/{table}/command/supervisor/Hélène-d'Or@pit" for table in ("t-1", "t-2")},
        "surveillance": set(),
    }
    topics = {"croupier/t-2/event", "croupier/t-1/command/supervisor/supervisor-2"}.union(*may.values())
    ears = [site.client("floor", "pit", ["croupier/+/event", "croupier/+/state"])]
    ears += [site.client(table, table, [f"croupier/{table}/command/#"]) for table in ("t-1", "t-2")]
    for account in may:
        sender = site.client("floor", account, [])
        for topic in topics | {f"relay/{topic}" for topic in topics}:
            sender.publish(topic, json.dumps([account, topic]))
    for table in ("t-1", "t-2"):
        site.await_bridge(table)

    def arrived():
        return {tuple(json.loads(payload)) for ear in ears for _, payload in list(ear.heard) if payload[:1] == b"["}

    allowed = {(account, topic) for account, its in may.items() for topic in its}
    wait_for(lambda: allowed <= arrived(), "the allowed messages")
    assert arrived() == allowed


def test_each_account_reads_only_what_it_may(site):
    for account, topic in (
        ("chips", "croupier/t-2/event"),
        ("chips", "croupier/+/event"),
        ("chips", "$MQTT/sub/#"),
        ("t-1-bridge", "croupier/t-1/command/pit/+"),
        ("t-1-bridge", "relay/croupier/t-2/command/pit/+"),
        ("supervisor-1", "croupier/t-1/reply/pit/pit"),
    ):
        client = site.attempt(site.access("floor", account), [topic])
        assert "refused the subscription" in wait_for(lambda c=client: c.causes)[0]
        client.connection.stop()
    stranger = site.attempt(replace(site.access("floor", "pit"), username=None, password=None), [])
    assert "Not authorized" in wait_for(lambda: stranger.causes)[0]
    stranger.connection.stop()


def test_a_retained_command_is_delivered_as_it_is_sent_from_any_node_and_never_again(site):
    topic, access = "croupier/t-1/command/supervisor/supervisor-1", site.access("floor", "supervisor-1")
    table = site.client("t-1", "t-1", [topic])
    for address in access.addresses:
        site.attempt(access.starting_at(address), []).publish(topic, str(address), retain=True)
        wait_for(lambda sent=address: table.last(topic) == str(sent).encode(), "the command")
    site.brokers["t-1"].stop()
    site.start("t-1")
    site.await_bridge("t-1")
    assert [payload for heard, payload in table.heard if heard == topic] == [str(a).encode() for a in access.addresses]
    # Had the bridge fetched it before the table listened, the table's own broker would now hold it.
    late = site.client("t-1", "t-1", [topic])
    site.await_bridge("t-1")
    assert late.heard == []


def test_a_supervisor_of_one_table_acts_and_the_doctor_proves_its_bridge(site):
    async def sign_on():
        door = Door(site.access("floor", "pit"))
        person = await door.sign_in("supervisor-2", site.password("supervisor-2"), "supervisor", "+", None)
        answers = [await person.send(name, {"id": "a", "do": "sign_on"}) for name in ("t-1", "t-2")]
        await person.close()
        return [answer["ok"] for answer in answers]

    table = site.table("t-2")
    assert asyncio.run(sign_on()) == [False, True]
    findings = check_broker(table.config, site.access("t-2", "t-2"), Access("", 0), running=True)
    assert [(each.subject, each.level) for each in findings] == [("broker", "ok"), ("floor", "ok")]
