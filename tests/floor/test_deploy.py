"""A floor of three tables and a pit, deployed with real Ansible and then run for a week.

No systemd runs here. `systemctl.py` starts each unit's command as a plain process, so users, credentials and sandboxes
are not tried. Neither are SSH, sudo, apt, udev or the kiosk.
"""

import json
import socket
from types import SimpleNamespace

import pytest

from croupier.messages.topics import alarm_topic
from tests.floor.desk import Desk
from tests.floor.roots import make_bundle, python_that_lends_pip
from tests.floor.site import Client, exported
from tests.support.programs import wait_for

pytestmark = [pytest.mark.needs("mosquitto"), pytest.mark.needs("ssh")]

TABLES = ("t-1", "t-2", "t-3")
RELOADED = ["try-reload-or-restart mosquitto"]


@pytest.mark.longest
def test_a_week_on_a_deployed_floor(tmp_path):
    with Desk(tmp_path, *TABLES, python=python_that_lends_pip(tmp_path / "pip")) as desk:
        floor = SimpleNamespace(desk=desk, tables={}, alarms=None)
        for step in (
            install,
            hire_and_fire_in_mid_round,
            change_a_rule,
            replace_a_computer_and_change_a_game,
            try_a_release_that_cannot_start,
        ):
            for root in desk.roots.values():
                root.calls()
            step(desk, floor)


def install(desk, floor):
    assert desk.deploy() == dict.fromkeys(("floor", *TABLES), "changed.")
    floor.tables = {name: desk.table(name) for name in TABLES}
    floor.alarms = Client(desk.access("floor", "boss"), [alarm_topic("+")])
    desk.callback(floor.alarms.connection.stop)
    assert [table.play_round() for table in floor.tables.values()] == [1500] * 3
    wait_for(lambda: len(archived(desk, "round_settled")) == 3, "the pit to have each round")
    for started in archived(desk, "table_started"):
        approved = desk.roster.approved[started["table"]]
        assert all([started[kind]] == getattr(approved, kind) for kind in ("software", "settings", "staff"))
    secrets = [file for file in desk.folder.glob("roots/*/etc/**/*") if file.suffix in (".password", ".key")]
    assert len(secrets) >= 11
    assert not [file for file in secrets if file.stat().st_mode & 0o077]


def hire_and_fire_in_mid_round(desk, floor):
    anas, table = desk.password("ana"), floor.tables["t-1"]
    table.begin_round()
    desk.list["people"][1] = {"name": "ben", "role": "dealer", "tables": ["t-1", "t-2"]}
    assert desk.deploy("--yes") == dict.fromkeys(("floor", *TABLES), "changed.")
    assert desk.said.count("remove dealer ana") == 4
    assert [desk.admits(name, "ana", anas) for name in TABLES] == [False] * 3
    assert [desk.admits(name, "ben") for name in TABLES] == [True, True, False]
    assert [root.calls() for root in desk.roots.values()] == [RELOADED] * 4
    assert table.end_round() == 1500
    assert [wait_for(lambda: table.of_type("staff_changed"))[-1]["staff"]] == desk.roster.approved["t-1"].staff


def change_a_rule(desk, floor):
    """While t-1 is in a round, and the others are at a break."""
    playing, idle, _ = floor.tables.values()
    playing.begin_round()
    desk.list["profiles"]["blackjack"]["rules"]["blackjack_pays"] = "6:5"
    desk.deploy("--only", "t-2", answer="n\n", status=1)
    assert 'rules.blackjack_pays: not set → "6:5"' in desk.said
    assert not any(root.calls() for root in desk.roots.values())

    lines = desk.deploy("--wait", "0", status=1)
    assert lines["t-1"].startswith("FAILED. It is still in play")
    assert (lines["t-2"], lines["t-3"]) == ("changed.", "changed.")
    assert desk.roots["t-1"].calls() == []
    assert wait_for(lambda: idle.of_type("settings_changed"))
    assert idle.play_round() == 1200
    assert wait_for(lambda: raised(floor)) == {("t-1", "not_approved")}

    again = desk.launch("--yes")
    assert any(line.startswith("Changing the tables") for line in again.stdout)
    assert playing.end_round() == 1500
    lines = desk.finish(again, answer=None)
    assert (lines["t-1"], lines["t-2"]) == ("changed.", "unchanged.")
    assert playing.play_round() == 1200


def replace_a_computer_and_change_a_game(desk, floor):
    floor.alarms.heard.clear()
    floor.tables["t-2"].boss("open_table", amount=100_000)
    floor.tables["t-2"].boss("close_table", amount=100_000)
    old_bridge = desk.password("t-3-bridge")
    desk.roots["t-3"].die()
    desk.listed("t-3").update(desk.new_computer("t-3"))
    desk.listed("t-2").update(profile="stud")
    desk.list["profiles"]["stud"] = {"table": {"game": "stud", "currency": "CAD", "min_bet": 5, "max_bet": 100}}
    lines = desk.deploy()
    assert (lines["t-1"], lines["t-3"]) == ("unchanged.", "changed.")
    assert "The last game's journal is in" in lines["t-2"]
    (kept,) = desk.roots["t-2"].path.glob("var/lib/croupier/aside-*/journal.sqlite3")
    assert [event["type"] for event in exported(kept)].count("round_settled") == 2
    assert desk.password("t-3-bridge") != old_bridge
    assert desk.table("t-3").play_round() == 1200
    wait_for(lambda: [event["table"] for event in archived(desk, "round_settled")].count("t-3") == 2, "the pit")
    assert "stud" in [event["game"] for event in archived(desk, "table_started")]
    assert raised(floor) <= {("t-2", "one_signature")}


def try_a_release_that_cannot_start(desk, floor):
    software = desk.software()
    with (desk.sources[0] / "daemon/daemon.py").open("a") as daemon:
        daemon.write("raise SystemExit(1)\n")
    make_bundle(desk.folder / "bad", desk.sources)
    desk.list["floor"]["bundles"] = "bad"
    desk.list["people"].pop()
    bens = desk.password("ben")
    line = desk.deploy("--only", "t-1", status=1)["t-1"]
    assert line.startswith("FAILED. It runs its old release and settings again")
    assert line.endswith("Its people are up to date.")
    assert not desk.admits("t-1", "ben", bens)
    table = floor.tables["t-1"]
    assert table.play_round() == 1200
    assert table.of_type("table_started")[-1]["software"] == software


def test_a_computer_that_cannot_be_reached_is_named_and_the_others_wait_for_the_pit(tmp_path):
    with Desk(tmp_path, "t-1") as desk, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        desk.list["floor"]["computer"] = f"admin@127.0.0.1:{closed.getsockname()[1]}"
        lines = desk.deploy(status=1)
        assert lines["floor"].startswith("UNREACHABLE.")
        assert "Connection refused" in lines["floor"]
        assert (
            lines["t-1"] == "HELD BACK. Its programs wait until floor has been deployed. Its people are NOT up to date."
        )
        assert not list(tmp_path.glob("roots/*/etc"))


def archived(desk, kind):
    events = exported(desk.roots["floor"] / "var/lib/croupier-pit/archive.sqlite3")
    return [event for event in events if event["type"] == kind]


def raised(floor):
    """The pit's own alarms, each with its table."""
    alarms = [(topic.rpartition("/")[2], json.loads(payload)) for topic, payload in list(floor.alarms.heard) if payload]
    return {(table, alarm["code"]) for table, alarm in alarms if alarm["type"] == "alarm_raised"}
