"""Real tables play on while the floor's machines fail under them."""

import json
import subprocess
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from tests.floor.cluster import ClusterSite
from tests.floor.site import exported
from tests.support.browser import Served
from tests.support.configs import toml
from tests.support.programs import CROUPIER, wait_for

pytestmark = [pytest.mark.needs("mosquitto"), pytest.mark.needs("nats-server")]

SUPERVISOR = {"role": "supervisor", "who": "supervisor-1"}


def play_a_round(tables, meanwhile=lambda: None):
    for table in tables:
        table.do("bet", **SUPERVISOR, seat=1, spot="main", amount=1000)
        table.deal("TS 9H")
    meanwhile()
    for table in tables:
        table.deal("TD TC")
        for do in ("stand", "reveal", "next"):
            table.do(do, **SUPERVISOR)


def may_act(site, pit, name):
    given = json.dumps({"name": name, "password": site.password(name)}).encode()
    try:
        with urlopen(Request(f"{pit.url}/pit/visit", given, {"Origin": pit.url})) as answer:
            return not json.load(answer)["read_only"]
    except HTTPError as refusal:
        refusal.close()
        return False


def test_the_archive_ends_equal_to_the_journals_though_a_broker_node_is_killed_in_play(tmp_path):
    def await_archive():
        journals = [event for table in tables for event in exported(table.journal)]
        wait_for(lambda: exported(archive) == journals or time.sleep(1), "the archive to catch up", 120)

    with ClusterSite(tmp_path) as site:
        site.start()
        tables, archive = [site.table("t-1"), site.table("t-2")], tmp_path / "archive.sqlite3"
        doomed, config = site.node_of("t-1"), tmp_path / "pit.toml"
        config.write_text(toml({"pit": {"archive": str(archive), "port": 0}, "mqtt": site.mqtt("pit", doomed)}))
        pit = site.enter_context(Served(tmp_path / "pit.log", "pit", config))
        play_a_round(tables)
        await_archive()

        play_a_round(tables, doomed.kill)
        for _ in range(3):
            play_a_round(tables)
        await_archive()
        wait_for(lambda: may_act(site, pit, "supervisor-2"), "a sign-in at another node", 60)

        doomed.start()
        play_a_round(tables)
        await_archive()
        subprocess.run([CROUPIER, "journal", "verify", archive], check=True)
