"""The list, and the folder that is written from it."""

import re
from pathlib import Path

import pytest

from croupier.config.floor import FloorConfig
from croupier.config.reading import ConfigError, load
from croupier.floor.folder import FloorError
from croupier.floor.written_floor import write_floor
from tests.floor.site import PEOPLE
from tests.support.certificates import certify
from tests.support.configs import toml
from tests.support.programs import ROOT

EXAMPLE = ROOT / "config/floor.toml"
PLAIN = {"host": "floor.test", "tls": False}
NATS = PLAIN | {"external": "nats"}


def write(folder, floor=PLAIN, tables=("t-1", "t-2"), people=PEOPLE):
    path = folder / "floor.toml"
    path.write_text(toml({"floor": floor, "tables": [{"id": each} for each in tables], "people": list(people)}))
    return "\n".join(write_floor(load(path, FloorConfig), path, folder / "out", in_place=False))


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_example_is_written_for_its_owner_alone_and_a_second_run_changes_nothing(tmp_path):
    config, out = load(EXAMPLE, FloorConfig), tmp_path / "out"
    said = "".join(write_floor(config, EXAMPLE, out, in_place=False))
    first = files(out)
    assert [path for path in (out, *out.rglob("*")) if path.stat().st_mode & 0o077] == []
    assert all(line.endswith("unchanged.") for line in write_floor(config, EXAMPLE, out, in_place=False))
    assert files(out) == first
    at_the_table = b"".join(files(out / "tables/bj-01").values()).decode()
    passwords = {path.stem: path.read_text().strip() for path in (out / "passwords").glob("*.password")}
    assert {name for name, password in passwords.items() if password in at_the_table} == set(config.tables[0].accounts)
    assert "PRIVATE KEY" not in at_the_table
    assert not any(password in said for password in passwords.values())


def test_a_change_of_people_keeps_the_other_passwords_and_names_what_to_do(tmp_path):
    write(tmp_path)
    before = files(tmp_path / "out/passwords")
    del before["dealer-1.password"]
    said = write(tmp_path, people=[*PEOPLE[1:], {"name": "dealer-3", "role": "Dealer", "tables": "t-1"}])
    assert files(tmp_path / "out/passwords").items() > before.items()
    assert not (tmp_path / "out/passwords/dealer-1.password").exists()
    for line in ("t-1: changed", "t-2: unchanged", "floor: changed", ": dealer-3.", "deleted: dealer-1."):
        assert line in said
    assert b"dealer-1" not in b"".join(files(tmp_path / "out/tables").values())
    assert b"dealer-1" not in (tmp_path / "out/floor/roster.json").read_bytes()


@pytest.mark.parametrize(("before", "after"), [(PLAIN, NATS), (NATS, PLAIN), (PLAIN, PLAIN | {"external": True})])
def test_a_change_of_broker_leaves_nothing_of_the_old_one_to_install(tmp_path, before, after):
    (fresh := tmp_path / "fresh").mkdir()
    for folder, floor in ((tmp_path, before), (tmp_path, after), (fresh, after)):
        write(folder, floor, people=[])
    assert files(tmp_path / "out/floor").keys() == files(fresh / "out/floor").keys()


def test_a_mistyped_table_is_matched_against_the_whole_of_a_large_floor(tmp_path):
    tables = [*(f"bj-{number}" for number in range(200)), "stud-1"]
    with pytest.raises(ConfigError, match="Write stud-1 if"):
        write(tmp_path, tables=tables, people=[{"name": "ana", "role": "dealer", "tables": "stud1"}])


@pytest.mark.parametrize("name", ["a\ntopic #", "a/b", "+", "#", "a:b", "%u", "..", "", "x" * 65, "a\u2028b", "$SYS"])
def test_a_name_cannot_become_a_rule_a_topic_or_a_path(tmp_path, name):
    with pytest.raises(ConfigError, match=r"people\[1\]\.name .* is not a name"):
        write(tmp_path, people=[{"name": name, "role": "supervisor"}])
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"tables": ["t-1", "T-1"]}, "is taken by tables[1].id"),
        ({"tables": ["pit"], "people": []}, "is taken by the floor's own programs"),
        ({"tables": ["t/#"]}, "is not an id"),
        ({"people": [{"name": "t-1-bridge", "role": "observer"}]}, "is taken by tables[1].id"),
        ({"people": [{"name": "d", "role": "dealer"}]}, "a dealer needs tables"),
        ({"people": [{"name": "d", "role": "dealer", "tables": ["t1"]}]}, "Write t-1 if you meant that"),
        ({"floor": {"host": "a\nallow_anonymous true"}}, "is not a host"),
        ({"floor": {"host": "a", "ca_file": "ca.pem"}}, "go together"),
        ({"floor": PLAIN | {"other_hosts": ["b"]}}, "Mosquitto is no cluster"),
        ({"floor": PLAIN | {"external": "hive"}}, 'Write true, false or "nats"'),
        ({"floor": NATS | {"other_hosts": ["b:70000"]}}, 'floor.other_hosts[1] = "b:70000" is not a host'),
        ({"floor": NATS | {"other_hosts": ["b\nlistener 1"]}}, "is not a host"),
        ({"floor": NATS, "tables": ["t.1"], "people": []}, "tables[1].id: nats-server cannot put"),
        ({"floor": NATS, "people": [{"name": "J Roy", "role": "supervisor"}]}, "no space or dot"),
        ({"floor": NATS, "people": [{"name": "p", "role": "pit", "tables": "t-1"}]}, "use pit.share"),
    ],
)
def test_a_bad_list_is_explained(tmp_path, change, cause):
    with pytest.raises(ConfigError, match=re.escape(cause)):
        write(tmp_path, **change)


@pytest.mark.parametrize(("password", "cause"), [("short", "at least 12"), ("two words or more", "no spaces")])
def test_a_password_that_will_not_do_is_named(tmp_path, password, cause):
    write(tmp_path)
    (tmp_path / "out/passwords/t-1-bridge.password").write_text(password)
    with pytest.raises(ConfigError, match=cause):
        write(tmp_path)


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes.txt").write_text("mine")
    with pytest.raises(FloorError, match="did not write"):
        write(tmp_path)
    assert files(tmp_path / "out") == {"notes.txt": b"mine"}


def test_a_certificate_that_the_tables_would_refuse_is_caught_here(tmp_path):
    own, other = {"host": "floor.test"} | certify(tmp_path / "a", "floor.test"), certify(tmp_path / "b")
    for change, cause in (
        ({"host": "other.test"}, "Hostname mismatch"),
        ({"ca_file": other["ca_file"]}, "would be refused"),
        ({"key_file": other["key_file"]}, "its own key"),
    ):
        with pytest.raises(ConfigError, match=cause):
            write(tmp_path, own | change)


def test_a_new_host_gets_a_new_certificate_from_the_same_authority(tmp_path):
    write(tmp_path, {"host": "floor.test"})
    before = files(tmp_path / "out/authority")
    write(tmp_path, {"host": "other.test"})
    assert {name for name, _ in files(tmp_path / "out/authority").items() - before.items()} == {
        "floor.pem",
        "floor.key",
    }


@pytest.mark.parametrize("damage", ["ca.key", "ca.pem"])
def test_a_damaged_authority_is_named_and_not_replaced(tmp_path, damage):
    write(tmp_path, {"host": "floor.test"})
    (tmp_path / "out/authority" / damage).write_text("-----BEGIN")
    before = files(tmp_path / "out")
    with pytest.raises(FloorError, match="damaged or has expired"):
        write(tmp_path, {"host": "other.test"})
    assert files(tmp_path / "out") == before


def test_an_external_broker_gets_an_acl_and_no_relay(tmp_path):
    write(tmp_path, PLAIN | {"external": True})
    written = files(tmp_path / "out")
    assert "floor/mosquitto/croupier.conf" not in written
    assert b"topic read croupier/t-1/command/pit/+" in written["floor/mosquitto/acl"]
    assert b"relay" not in b"".join(written.values())


def test_each_bridge_has_every_node_of_a_cluster_and_they_start_at_different_ones(tmp_path):
    ids = [f"t-{number}" for number in range(1, 10)]
    write(tmp_path, NATS | {"other_hosts": ["B.test", "fd00::3", "[fd00::4]:1884"]}, ids)
    settings = [(tmp_path / f"out/tables/{each}/mosquitto/croupier.conf").read_text() for each in ids]
    lists = [re.search(r"\naddress (.*)", text)[1].split() for text in settings]
    nodes = {"floor.test:8883", "b.test:8883", "fd00::3:8883", "fd00::4:1884"}
    assert all(set(each) == nodes for each in lists)
    assert {each[0] for each in lists} == nodes


def test_a_trial_is_told_how_to_start_each_broker_and_not_to_install_it(tmp_path):
    said = write_floor(load(EXAMPLE, FloorConfig), EXAMPLE, tmp_path, in_place=True)
    assert [Path(line.partition("mosquitto -c ")[2]).is_file() for line in said[:3]] == [True] * 3
    assert "Install" not in "".join(said)
