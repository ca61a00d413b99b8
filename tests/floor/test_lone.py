"""A table that is on no floor has accounts from its first install."""

import os
import subprocess
import sys

import pytest

from croupier.config.broker import Access
from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from croupier.floor.folder import FloorError
from croupier.floor.lone import install_staff
from croupier_drivers.simulated import SimulatedShoe
from tests.floor.desk import Dealt
from tests.floor.roots import Root, make_bundle
from tests.floor.site import Client
from tests.floor.test_files import files, write
from tests.floor.test_install import install
from tests.support.configs import sections, toml
from tests.support.programs import ROOT, reserved_port, wait_for


def answer(access):
    client = Client(access, [])
    wait_for(lambda: client.connection.session or client.causes, "the broker's answer")
    client.connection.stop()
    return client.causes[0] if client.causes else "admitted"


@pytest.mark.needs("mosquitto")
def test_after_the_installer_only_a_supervisor_is_one_and_hiring_and_firing_restart_nothing(tmp_path):
    def run(*command):
        environment = os.environ | {"DESTDIR": str(root.path), "PYTHON": sys.executable}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def access(name):
        return Access("127.0.0.1", port, name, (etc / f"accounts/passwords/{name}.password").read_text().strip())

    with Root(tmp_path / "root") as root, SimulatedShoe(tmp_path / "shoe") as shoe:
        port, etc, config = reserved_port(), root / "etc/croupier", tmp_path / "mine.toml"
        config.write_text(toml(sections(port=port, sensors=False, shoe={"port": str(shoe.path)})))
        said = run(make_bundle(tmp_path) / "systemd/install.sh", config)
        first = access("supervisor")
        assert f"from {etc}/accounts/passwords: supervisor." in said
        assert first.password not in said
        assert "<svg" in (etc / "accounts/badges/supervisor.html").read_text()
        assert "Not authorized" in answer(Access("127.0.0.1", port))

        run(root / "bin/systemctl", "start", "croupier-table")
        screen = Dealt(access("display"), "t-1", shoe)
        wait_for(lambda: screen.online, "the table")
        screen.publish('{"id": "x", "do": "set_limits", "min_bet": 1000, "max_bet": 9000}', "supervisor", "display")
        screen.do("bet", who="display", seat=1, spot="main", amount=1000)
        screen.connection.stop()
        assert [event["by"] for event in screen.events.values() if event.get("by")] == ["dealer/display"]

        root.calls()
        (etc / "people.toml").write_text(toml({"people": [{"name": "boss", "role": "supervisor"}]}))
        assert "passwords: boss." in run(root / "opt/croupier/current/bin/croupier", "staff")
        assert root.calls() == ["try-reload-or-restart mosquitto"]
        wait_for(lambda: "Not authorized" in answer(first), "the broker to reload")
        table = Dealt(access("boss"), "t-1", shoe)
        table.boss("clear_bet", seat=1, spot="main")
        assert table.play_round() == 1500
        table.connection.stop()


@pytest.mark.parametrize("example", ["blackjack", "baccarat", "stud", "blackjack-sight"])
def test_an_older_install_gets_accounts_and_its_config_keeps_every_line(tmp_path, example):
    (config := tmp_path / "etc/croupier/table.toml").parent.mkdir(parents=True)
    config.write_text(before := (ROOT / f"config/{example}.toml").read_text())
    (broker := tmp_path / "etc/mosquitto/conf.d/croupier.conf").parent.mkdir(parents=True)
    broker.write_text("listener 1883 127.0.0.1\nallow_anonymous true\n")
    list(install_staff(tmp_path))
    table = load(config, TableConfig)
    assert (table.mqtt.access().username, table.display.access(table.mqtt).username) == ("table", "display")
    assert set(before.splitlines()) < set(config.read_text().splitlines())
    assert "\nallow_anonymous false\n" in broker.read_text()
    first = files(tmp_path)
    assert list(install_staff(tmp_path)) == [f"The people of {config.with_name('people.toml')} are in force."]
    assert files(tmp_path) == first


def test_a_table_of_a_floor_is_not_cut_off_from_it(tmp_path):
    write(tmp_path)
    root = install(tmp_path, "tables/t-1")
    before = files(root)
    with pytest.raises(FloorError, match="part of a floor"):
        list(install_staff(root))
    assert files(root) == before


@pytest.mark.parametrize(
    ("person", "cause"),
    [
        ({"name": "Display", "role": "dealer"}, "taken by the table's own programs"),
        ({"name": "eye", "role": "observer"}, "no floor has no observer"),
        ({"name": "a/#", "role": "dealer"}, "is not a name"),
    ],
)
def test_a_bad_list_of_people_changes_no_account(tmp_path, person, cause):
    list(install_staff(tmp_path))
    (tmp_path / "etc/croupier/people.toml").write_text(toml({"people": [person]}))
    before = files(tmp_path)
    with pytest.raises(ConfigError, match=cause):
        list(install_staff(tmp_path))
    assert files(tmp_path) == before
