"""What a deployment would do to a computer that is in one state or another, and when it would stop a table."""

import json
import time

import pytest
import tomli_w

from croupier.config import fingerprints
from croupier.config.floor import FloorConfig
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.floor.deploy import table_watch
from croupier.floor.deploy.plan import DeployPlan, Release, Survey
from croupier.floor.deploy.releases import bundles_in
from croupier.floor.deploy.survey import survey
from croupier.floor.deploy.switch import Switch
from croupier.floor.folder import FloorError, alone_with
from croupier.floor.written_floor import WrittenFloor
from tests.floor.roots import SOURCES, make_bundle
from tests.floor.test_configs import LIST
from tests.floor.test_install import install
from tests.support.configs import sections


@pytest.fixture
def floor(tmp_path):
    """Its t-1 is installed in `root`, by a Mosquitto 2.1."""
    (path := tmp_path / "floor.toml").write_text(tomli_w.dumps(LIST))
    written = WrittenFloor(load(path, FloorConfig), path, tmp_path / "out")
    written.save()
    (tmp_path / "root/usr/lib").mkdir(parents=True)
    (tmp_path / "root/usr/lib/mosquitto_acl_file.so").touch()
    install(tmp_path, "tables/t-1")
    return {computer.name: computer for computer in written.computers}


def plan(computer, folder, **found):
    running = {"installed": True, "started": True, "current": Release(version="1", software=fingerprints.software())}
    return DeployPlan(computer, Survey(**survey(folder / "root", []) | running | found), {}, whole=True)


def test_a_table_that_matches_is_left_alone_and_its_survey_holds_no_secret(tmp_path, floor):
    assert list(plan(floor["t-1"], tmp_path).changes()) == []
    said = json.dumps(survey(tmp_path / "root", []))
    assert not [file for file in tmp_path.glob("out/passwords/*.password") if file.read_text().strip() in said]


@pytest.mark.parametrize(
    ("file", "old", "new", "changes"),
    [
        ("croupier/table.toml", "decks = 8", "decks = 1", ["rules.decks: 1 → 8", "restart, between rounds"]),
        (
            "croupier/table.toml",
            "/dev/shoe",
            "socket://a:hunter2@b:1",
            ["shoe.port changes", "restart, between rounds"],
        ),
        ("mosquitto/croupier/acl", "user boss", "user gone", ["passwords or rights"]),
    ],
)
def test_an_edit_by_hand_is_shown(tmp_path, floor, file, old, new, changes):
    edited = tmp_path / "root/etc" / file
    edited.write_text(edited.read_text().replace(old, new))
    assert list(plan(floor["t-1"], tmp_path).changes()) == changes


@pytest.mark.parametrize("name", ["t-2", "floor"])
def test_another_tables_computer_is_refused(tmp_path, floor, name):
    assert 'That computer is table "t-1"' in plan(floor[name], tmp_path).refusal


@pytest.mark.parametrize("lost", ["croupier/table.password", "mosquitto/croupier/accounts"])
def test_accounts_that_cannot_just_be_reloaded_wait_for_the_restart(tmp_path, floor, lost):
    for name in (lost, "croupier/staff.txt"):
        (tmp_path / "root/etc" / name).unlink()
    made = plan(floor["t-1"], tmp_path, started=False)
    assert (made.people, made.people_wait, made.switches) == (False, True, True)


def test_a_missing_bundle_does_not_keep_someone_who_has_left(tmp_path, floor):
    (tmp_path / "root/etc/croupier/staff.txt").write_text("dealer gone\n")
    made = plan(floor["t-1"], tmp_path, current=None)
    assert made.people
    assert "make bundle ARCH=" in made.obstacle


def test_only_a_whole_bundle_of_the_desks_own_release_is_used(tmp_path):
    make_bundle(tmp_path / "other", SOURCES[1:])
    assert bundles_in(tmp_path / "other") == {}
    make_bundle(tmp_path)
    (bundle,) = bundles_in(tmp_path).values()
    bundle.write_bytes(bundle.read_bytes()[:100_000])
    assert bundles_in(tmp_path) == {}


def test_two_deployments_do_not_run_at_once(tmp_path):
    with alone_with(tmp_path), pytest.raises(FloorError, match="under way"), alone_with(tmp_path):
        pass


def heard(**state):
    watcher = table_watch.TableWatch(TableConfig.model_validate(sections(sensors=False)))
    watcher.received("croupier/t-1/status", b'{"online": true}', retained=True)
    watcher.received("croupier/t-1/state", json.dumps({"seats": [], "aside": []} | state).encode(), retained=True)
    return watcher


@pytest.mark.parametrize(
    ("state", "is_a_break"),
    [
        *(({"phase": phase}, True) for phase in ("betting", "burning", "shuffling", "closed")),
        *(({"phase": phase}, False) for phase in ("dealing", "playing", "asking", "paying", "held", "checking")),
        ({"phase": "betting", "seats": [{"stacks": [{"bet": "main"}]}]}, False),
        ({"phase": "betting", "aside": [{"card": None}]}, False),
    ],
)
def test_a_break_is_between_rounds_with_a_bare_felt_that_has_been_still(monkeypatch, state, is_a_break):
    watcher = heard(**state)
    assert not watcher.await_break(time.monotonic())
    monkeypatch.setattr(table_watch, "QUIET_S", 0)
    assert watcher.await_break(time.monotonic()) == is_a_break


def test_a_currency_does_not_change_under_an_open_tray(tmp_path):
    old, new = (TableConfig.model_validate(sections(table={"currency": each})) for each in ("CAD", "JPY"))
    switch = Switch(tmp_path, tmp_path, "table", "current", 0)
    switch.refuse_unless_closed(old, new, heard(phase="closed", ledger={"open": False}))
    with pytest.raises(FloorError, match="Close the table"):
        switch.refuse_unless_closed(old, new, heard(phase="betting", ledger={"open": True}))
