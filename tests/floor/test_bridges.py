"""The generated files on real, bridged Mosquittos, over TLS."""

import dataclasses
import itertools
import json
import signal
import ssl

import pytest

from croupier.floor.brokers import MAX_PACKET_BYTES
from tests.floor.site import PEOPLE, Site
from tests.support.certificates import certify
from tests.support.programs import wait_for

pytestmark = pytest.mark.needs("mosquitto")

SUMMER = PEOPLE[1]["name"]
TABLES = ("t-1", "t-2")


def own(table, roles):
    names = ("status", "state", "event", *(f"reply/{role}/" for role in roles))
    return [f"croupier/{table}/{name}" for name in names]


def sends(role, who, *tables):
    return [f"croupier/{table}/command/{role}/{who}" for table in tables]


# Every account of every broker, and all that it may publish. A topic that ends in "/" stands for any name after it.
MAY = {
    ("t-1", "t-1"): own("t-1", ["dealer", "supervisor", "platform", "pit"]),
    ("t-1", "t-1-display"): sends("dealer", "t-1-display", "t-1"),
    ("t-1", "t-1-players"): [],
    ("t-1", "dealer-1"): sends("dealer", "dealer-1", "t-1"),
    ("t-1", SUMMER): sends("dealer", SUMMER, "t-1"),
    ("t-1", "supervisor-1"): sends("supervisor", "supervisor-1", "t-1"),
    ("t-1", "chips"): sends("platform", "chips", "t-1"),
    ("t-2", "t-2-display"): [],
    ("floor", "t-1-bridge"): [*own("t-1", ["supervisor", "platform", "pit"]), "croupier/t-1/link"],
    ("floor", "pit"): sends("pit", "pit", *TABLES),
    ("floor", "standby"): sends("pit", "standby", *TABLES),
    ("floor", "supervisor-1"): [*sends("supervisor", "supervisor-1", *TABLES), "croupier-pit/viewer/supervisor-1"],
    ("floor", "supervisor-2"): [*sends("supervisor", "supervisor-2", "t-2"), "croupier-pit/viewer/supervisor-2"],
    ("floor", "chips"): sends("platform", "chips", "t-1"),
    ("floor", "surveillance"): ["croupier-pit/viewer/surveillance"],
}


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, **certify(tmp_path / "own")) as site:
        yield site


def senders():
    return [topic.split("/", 3)[3] for topics in MAY.values() for topic in topics if "/command/" in topic]


def test_each_forbidden_publish_reaches_nobody_and_each_allowed_one_arrives(site):
    site.start()
    for table in TABLES:
        site.await_bridge(table)
    names = ["status", "state", "event", "link", "other"]
    names += [f"{kind}/{sender}" for kind in ("command", "reply") for sender in {*senders(), "supervisor/dealer-1"}]
    topics = [f"{prefix}croupier/{table}/{name}" for prefix in ("", "relay/") for table in TABLES for name in names]
    topics += [f"croupier-pit/viewer/{who}" for who in ("supervisor-1", "supervisor-2", "surveillance", "chips")]
    clients = {key: site.client(*key) for key in [*MAY, ("t-2", "t-2"), ("floor", "t-2-bridge"), ("floor", "relay")]}
    for number, key in enumerate(MAY):
        for topic in topics:
            clients[key].publish(topic, json.dumps(["tried", number, topic]))

    def arrived():
        heard = (payload for client in clients.values() for _, payload in list(client.heard) if b"tried" in payload)
        return {(list(MAY)[number], topic) for _, number, topic in map(json.loads, heard)}

    # A last message by each route: whatever got through is ahead of it.
    for table in TABLES:
        clients["floor", "pit"].publish(f"croupier/{table}/command/pit/pit", "end")
        clients[table, table].publish(f"croupier/{table}/event", "end")
        wait_for(lambda t=table: clients[t, t].last(f"croupier/{t}/command/pit/pit") == b"end")
        wait_for(lambda t=table: clients["floor", "pit"].last(f"croupier/{t}/event") == b"end")
    allowed = {
        (key, topic)
        for key, topic in itertools.product(MAY, topics)
        if any(topic == right or (right.endswith("/") and topic.startswith(right)) for right in MAY[key])
    }
    # A reply that is addressed to no account on that broker has no reader.
    awaited = {(key, topic) for key, topic in allowed if "/reply/" not in topic}
    wait_for(lambda: awaited <= arrived(), "the allowed messages")
    assert arrived() - allowed == set()
    assert (("t-1", "t-1"), f"croupier/t-1/reply/dealer/{SUMMER}") in arrived()

    def read_by(key):
        return {topic.removeprefix("croupier/") for topic, _ in clients[key].heard}

    public = {"t-1/status", "t-1/state", "t-1/event", "t-1/link"}
    wait_for(lambda: read_by(("t-1", "dealer-1")) >= public | {"t-1/reply/dealer/dealer-1"})
    assert read_by(("t-1", "dealer-1")) == public | {"t-1/reply/dealer/dealer-1"}
    assert read_by(("t-1", "t-1-players")) == public
    assert not any("t-2" in topic for topic in read_by(("floor", "t-1-bridge")) | read_by(("floor", "chips")))


def test_only_listed_accounts_sign_in_and_only_where_they_work(site):
    site.start()
    good = site.access("floor", "supervisor-1")
    strangers = [
        site.access("t-2", "dealer-1"),
        site.access("floor", "dealer-1"),
        site.access("t-1", "supervisor-2"),
        site.access("t-1", "t-2"),
        site.access("t-1", "standby"),
        site.access("floor", "t-1"),
        dataclasses.replace(good, password="not-the-password"),
        dataclasses.replace(good, username=None, password=None),
        dataclasses.replace(site.access("t-1", "t-1"), username=None, password=None),
    ]
    for client in [site.attempt(access) for access in strangers]:
        assert "refused" in wait_for(lambda c=client: c.causes)[0]
    in_the_clear = site.attempt(dataclasses.replace(good, tls=None))
    distrustful = site.attempt(dataclasses.replace(good, tls=ssl.create_default_context()))
    wait_for(lambda: in_the_clear.causes and distrustful.causes)
    assert in_the_clear.heard == []
    assert "TLS failed" in distrustful.causes[0]


def test_a_command_sent_while_the_bridge_is_down_never_acts_even_if_retained(site):
    site.start("floor", "t-1")
    site.await_bridge("t-1")
    supervisor = site.client("floor", "supervisor-1")
    topic = "croupier/t-1/command/supervisor/supervisor-1"
    site.brokers["t-1"].stop()
    wait_for(lambda: supervisor.last("croupier/t-1/link") == b"0", "the floor to notice")
    supervisor.publish(topic, "queued")
    supervisor.publish(topic, "retained", retain=True)
    # Frozen, so that the bridge cannot come up before the table listens.
    site.brokers["floor"].process.send_signal(signal.SIGSTOP)
    site.start("t-1")
    table = site.client("t-1", "t-1")
    site.brokers["floor"].process.send_signal(signal.SIGCONT)
    site.await_bridge("t-1")
    supervisor.publish(topic, "fresh")
    wait_for(lambda: table.last(topic) == b"fresh")
    assert [payload for heard, payload in table.heard if heard == topic] == [b"fresh"]


def test_a_long_reply_crosses_and_oversized_messages_break_no_bridge(tmp_path):
    with Site(tmp_path) as site:  # with the certificate that the command makes
        site.start("floor", "t-1")
        site.await_bridge("t-1")
        pit, table, flooder = site.client("floor", "pit"), site.client("t-1", "t-1"), site.client("t-1", "t-1")
        command, reply = "croupier/t-1/command/pit/pit", "croupier/t-1/reply/pit/pit"
        flooder.connection.session.publish(reply, b"x" * MAX_PACKET_BYTES)
        wait_for(lambda: flooder.causes, "the sender to be thrown off")
        table.publish(reply, b"y" * 900_000)
        for _ in range(30):  # more than may be in flight at once
            pit.publish(command, b"z" * 100_000, retain=True)
        pit.publish(command, "small")
        wait_for(lambda: table.last(command) == b"small" and pit.last(reply))
        assert [payload for topic, payload in pit.heard if topic == reply] == [b"y" * 900_000]
        assert max(len(payload) for _, payload in table.heard) < 100
        assert [payload for topic, payload in pit.heard if topic == "croupier/t-1/link"] == [b"1"]


def test_a_reload_shuts_out_someone_who_has_left_and_nobody_else(site):
    site.start("floor", "t-1")
    site.await_bridge("t-1")
    gone, staying = site.client("floor", "supervisor-2"), site.client("floor", "supervisor-1")
    site.people.remove(PEOPLE[3])
    site.generate()
    for name in ("floor", "t-1"):
        site.brokers[name].process.send_signal(signal.SIGHUP)
    wait_for(lambda: any("refused" in cause for cause in gone.causes), "the account to be refused")
    site.await_bridge("t-1")
    assert staying.causes == []
