"""One computer's move to new settings, and its way back, with stand-ins for systemd and the table's broker."""

import os
import shutil
import subprocess
import time

import pytest

from croupier.config.pit import PitConfig
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.floor import services
from croupier.floor.deploy import switch
from croupier.floor.folder import FloorError
from croupier.journal.records import JournalError
from tests.floor.newer_pit import start_on
from tests.floor.test_configs import write
from tests.floor.test_install import install


class Computer:
    """It has t-1 or the pit installed, and has been handed new settings. It stands in for systemd and `TableWatch`."""

    exist = is_between_rounds = True
    ledger_is_open = bridge_is_down = False

    def __init__(self, folder, monkeypatch, runs="table"):
        self.folder, self.runs, self.own = folder, runs, "tables/t-1" if runs == "table" else "floor"
        self.active, self.failing_restarts, self.breaks, self.calls = False, 0, [], []
        self.changes = {"pit__archive": str(folder / "archive.sqlite3")}
        write(folder, **self.changes)
        self.root = install(folder, self.own)
        self.home, self.config = self.root / "opt/croupier", self.root / f"etc/croupier/{runs}.toml"
        (self.home / "current").mkdir(parents=True)
        write(folder, profiles__low__rules__decks=4, **self.changes)
        self.staging = shutil.copytree(folder / "out" / self.own, folder / "staging")
        new = load(self.staging / "croupier" / self.config.name, TableConfig if runs == "table" else PitConfig)
        monkeypatch.setattr(services, "Services", lambda _: self)
        monkeypatch.setattr(switch, "TableWatch", lambda _: self)
        monkeypatch.setattr(switch, "_finish_whatever_comes", lambda: None)
        monkeypatch.setattr(switch.Switch, "_checked", lambda _: new)

    def switch(self, release="current"):
        return switch.Switch(self.root, self.staging, self.runs, release, 0).run()

    def fire_the_boss(self):
        time.sleep(0.02)  # a file's time moves in ticks
        write(self.folder, people__0__name="another", **self.changes)
        script = self.folder / "out" / self.own / "install.sh"
        subprocess.run(["sh", script, "--people"], env=os.environ | {"DESTDIR": str(self.root)}, check=True)
        return True

    def admits_the_boss(self):
        return "boss:" in (self.root / "etc/mosquitto/croupier/accounts").read_text()

    def is_active(self, unit):
        return self.active

    def do(self, verb, *units):
        if f"croupier-{self.runs}" in units and verb in ("stop", "start", "restart"):
            self.calls.append(verb)
            self.active = verb != "stop"
            if verb == "restart" and self.failing_restarts:
                self.failing_restarts -= 1
                raise FloorError("a unit failed.")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def await_online(self, wait_s, online=True):
        return self.active == online

    def await_break(self, until_s):
        self.calls.append("await a break")
        return self.breaks.pop(0)()


@pytest.fixture
def table(tmp_path, monkeypatch):
    return Computer(tmp_path, monkeypatch)


def test_a_table_that_came_online_goes_back_only_at_a_break(table):
    table.failing_restarts, table.breaks = 1, [lambda: True]
    with pytest.raises(FloorError, match="runs its old release"):
        table.switch()
    assert table.calls[:3] == ["restart", "await a break", "stop"]
    assert "decks = 8" in table.config.read_text()


def test_a_table_that_has_no_break_is_not_stopped_to_go_back(table):
    table.failing_restarts, table.breaks = 1, [lambda: False]
    with pytest.raises(FloorError, match="in play on the NEW release"):
        table.switch()
    assert table.calls == ["restart", "await a break"]
    assert "decks = 4" in table.config.read_text()
    assert not (table.home / "started").exists()


def test_an_old_config_that_the_new_release_refuses_is_put_back(table):
    table.config.write_text(old := table.config.read_text() + "\n[retired]\n")
    table.failing_restarts, table.breaks = 1, [lambda: True]
    with pytest.raises(FloorError, match="runs its old release"):
        table.switch()
    assert (table.config.read_text(), table.active) == (old, True)


def test_a_switch_that_was_left_waiting_does_not_undo_a_firing(table):
    table.active, table.breaks = True, [table.fire_the_boss]
    with pytest.raises(FloorError, match="A later run has changed its people"):
        table.switch()
    assert (table.calls, table.admits_the_boss()) == (["await a break"], False)


def test_going_back_does_not_undo_a_firing(table):
    table.failing_restarts, table.breaks = 1, [table.fire_the_boss]
    with pytest.raises(FloorError, match="runs its old release"):
        table.switch()
    assert "decks = 8" in table.config.read_text()
    assert not table.admits_the_boss()


def test_a_switch_follows_the_people_of_its_own_run(table):
    table.fire_the_boss()
    table.staging = shutil.copytree(table.folder / "out" / table.own, table.folder / "later")
    table.switch()
    assert (table.calls, table.admits_the_boss()) == (["restart"], False)


@pytest.fixture
def pit(tmp_path, monkeypatch):
    pit = Computer(tmp_path, monkeypatch, "pit")
    (pit.home / "next/systemd").mkdir(parents=True)
    (pit.home / "next/systemd/activate.sh").touch()
    return pit


def test_a_pit_goes_back_though_the_new_release_has_changed_its_archive(pit, monkeypatch):
    archive, systemctl = load(pit.config, PitConfig).pit.archive, pit.do

    def do(verb, *units):
        if verb == "restart" and services.PIT in units:
            try:
                start_on(archive, newer=bool(pit.failing_restarts))
            except JournalError as refusal:
                raise FloorError(str(refusal)) from None
        systemctl(verb, *units)

    assert archive.is_relative_to(pit.folder)
    start_on(archive)
    monkeypatch.setattr(pit, "do", do)
    pit.failing_restarts = 1
    with pytest.raises(FloorError, match="runs its old release"):
        pit.switch("next")
    assert (pit.calls, pit.active) == (["restart", "stop", "restart"], True)


def test_a_pit_that_starts_on_neither_release_says_what_to_do(pit):
    pit.failing_restarts = 2
    with pytest.raises(FloorError, match=r"NO PIT IS RUNNING.*restore the archive"):
        pit.switch("next")


def test_only_releases_older_than_the_previous_one_are_deleted(table):
    (table.home / "current").rmdir()
    releases = [f"2027010{day}-120000" for day in range(1, 5)]
    for release in releases:
        (table.home / release).mkdir()
    (table.home / "previous").symlink_to(releases[1])
    (table.home / "current").symlink_to(releases[2])
    table.switch()
    assert sorted(each.name for each in table.home.glob("2*")) == releases[1:]
