"""Real tables and a real pit, on the generated files."""

import json
import subprocess

import pytest

from tests.floor.site import Site, exported
from tests.support.certificates import certify
from tests.support.configs import toml
from tests.support.programs import CROUPIER, wait_for

pytestmark = pytest.mark.needs("mosquitto")

SUPERVISOR = {"role": "supervisor", "who": "supervisor-1"}


def start_pit(site):
    secrets = site.out / "floor/croupier"
    mqtt = {"port": site.ports["floor"], "username": "pit"}
    mqtt |= {"password_file": str(secrets / "pit.password"), "ca_file": str(secrets / "ca.pem")}
    path = site.folder / "pit.toml"
    path.write_text(toml({"pit": {"archive": "archive.sqlite3", "port": 0}, "mqtt": mqtt}))
    pit = subprocess.Popen([CROUPIER, "pit", path])
    site.callback(pit.wait)
    site.callback(pit.kill)
    return pit


def play(table, events):
    goal = max(table.events, default=0) + events
    while max(table.events, default=0) < goal:
        for seat in range(1, 8):
            table.do("bet", **SUPERVISOR, seat=seat, spot="main", amount=1000)
        table.deal("TS")
        table.do("void", **SUPERVISOR, reason="Practice")


def test_the_archive_ends_equal_to_the_journals_after_a_late_start_an_outage_and_a_kill(tmp_path):
    def await_archive():
        journals = [event for table in tables for event in exported(table.journal)]
        wait_for(lambda: exported(archive) == journals, "the archive to catch up", 90, longest_pause_s=2)
        return len(journals)

    archive = tmp_path / "archive.sqlite3"
    with Site(tmp_path, **certify(tmp_path / "own")) as site:
        site.start()
        tables = [site.table("t-1"), site.table("t-2")]
        play(tables[0], 20)
        pit = start_pit(site)
        before = await_archive()

        site.brokers["floor"].stop()
        play(tables[0], 1001)
        play(tables[1], 20)
        site.start("floor")
        assert await_archive() > before + 1000

        pit.kill()
        pit.wait()
        play(tables[1], 20)
        start_pit(site)
        await_archive()

        supervisor, reply = site.client("floor", "supervisor-1"), "croupier/t-2/reply/supervisor/supervisor-1"
        command = {"id": "from-the-floor", "do": "bet", "seat": 1, "spot": "main"}
        supervisor.publish("croupier/t-2/command/supervisor/supervisor-1", json.dumps(command))
        assert json.loads(wait_for(lambda: supervisor.last(reply), "the table's reply"))["ok"]


def test_a_platform_on_the_floor_fills_a_gap_from_its_own_table(tmp_path):
    with Site(tmp_path) as site:
        site.start("floor", "t-1")
        site.await_bridge("t-1")
        table, platform = site.table("t-1"), site.client("floor", "chips")
        asked = {"id": "gap", "do": "resend", "journal": table.state["journal"], "from_seq": 1}
        platform.publish("croupier/t-1/command/platform/chips", json.dumps(asked))
        page = json.loads(wait_for(lambda: platform.last("croupier/t-1/reply/platform/chips"), "the table's reply"))
        assert page["events"][0] == table.events[1]
