"""Real tables play on while the floor's machines fail under them."""

import json
import re
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from tests.floor.cluster import ClusterSite
from tests.floor.site import exported
from tests.support import warm_start
from tests.support.browser import Served
from tests.support.configs import toml
from tests.support.postgres import PASSWORD
from tests.support.programs import CROUPIER, wait_for

pytestmark = [pytest.mark.needs("mosquitto"), pytest.mark.needs("nats-server")]

SUPERVISOR = {"role": "supervisor", "who": "supervisor-1"}


def play_a_round(tables, meanwhile=lambda: None):
    """`meanwhile` happens with cards on every felt."""
    suit = "SHDC"[len(tables[0].of_type("round_settled")) % 4]  # the shoe holds only six of each card
    for table in tables:
        table.do("bet", **SUPERVISOR, seat=1, spot="main", amount=1000)
        table.deal(f"K{suit} 9{suit}")
    meanwhile()
    for table in tables:
        table.deal(f"Q{suit} J{suit}")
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


def start_pit(site, database, name, first_node):
    archive = {"archive": database.url, "archive_password_file": "archive.password", "port": 0}
    archive["roster"] = str(site.out / "floor/roster.json")
    config = site.folder / f"{name}.toml"
    config.write_text(toml({"pit": archive, "mqtt": site.mqtt(name, first_node)}))
    return site.enter_context(Served(config.with_suffix(".log"), "pit", config))


def test_with_a_pit_and_a_node_killed_and_the_database_restarted_the_archive_ends_whole(tmp_path, postgres, database):
    def published():
        return [event for table in tables for _, event in sorted(table.events.items())]

    def await_archive():
        wait_for(lambda: exported(*archive) == published(), "the archive to catch up", 120, longest_pause_s=2)

    (tmp_path / "archive.password").write_text(PASSWORD)
    archive = database.url, "--password-file", tmp_path / "archive.password"
    with ClusterSite(tmp_path) as site:
        site.start()
        tables = [site.table("t-1"), site.table("t-2")]
        # Both pits, their sign-ins and a table's bridge all begin at the node that dies.
        node = site.node_of("t-1")
        doomed, survivor = (start_pit(site, database, name, node) for name in ("pit", "standby"))
        play_a_round(tables)
        wait_for(lambda: all("Connected" in pit.log for pit in (doomed, survivor)), "both pits to connect")
        await_archive()

        for mishap in (doomed.kill, node.kill, postgres.stop, postgres.start):
            play_a_round(tables, mishap)
        await_archive()
        wait_for(lambda: may_act(site, survivor, "supervisor-2"), "a sign-in at another node", 60)

        for recovery in (node.start, doomed.start):
            play_a_round(tables, recovery)
        await_archive()
        assert published() == [event for table in tables for event in exported(table.journal)]
        assert [len(table.of_type("round_settled")) for table in tables] == [7, 7]
        said = warm_start.run([CROUPIER, "journal", "verify", *archive], check=True).stdout
        # The site's certificates last two days, and nobody signs on at t-2. The mishaps must add nothing to that.
        assert sorted(re.findall(rb"Alarm (\w+)", said)) == [b"certificate_expiring", b"no_dealer"]
