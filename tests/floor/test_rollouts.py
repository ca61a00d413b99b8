"""What a deployment does at the desk and tells the pit, with a stand-in for Ansible."""

import copy
import json
from pathlib import Path

import pytest
import tomli_w

from croupier.config import fingerprints
from croupier.config.floor import FloorConfig
from croupier.config.reading import load
from croupier.config.roster import Roster
from croupier.floor.deploy.ansible import PlaybookOutcome
from croupier.floor.deploy.rollout import Rollout, chosen
from croupier.floor.written_floor import WrittenFloor
from tests.floor.test_configs import LIST
from tests.floor.test_files import files


class Computers:
    """Each address has the files of the first deployment, and takes any change."""

    def __init__(self, folder):
        self.folder, self.list, self.unreachable = folder / "ansible", copy.deepcopy(LIST), set()
        self._path, self.out, self.roster = folder / "floor.toml", folder / "out", None
        self.list["tables"].pop()
        first = self._floor()
        first.draw_up(["t-1", "t-2"])
        first.save()
        first.announced()
        self.approved = first.roster.approved
        self.have = {each.listed.computer.address.host: each.files for each in first.computers}

    def _floor(self):
        self._path.write_text(tomli_w.dumps(self.list))
        return WrittenFloor(load(self._path, FloorConfig), self._path, self.out)

    def deploy(self, *only, agree=True):
        floor = self._floor()
        rollout = Rollout(floor, chosen(floor.config, list(only)), self, 0)
        said = list(rollout.plan())
        if agree:
            rollout.carry_out(said.append)
            said += rollout.results()
        return "\n".join(said)

    def run(self, playbook, hosts):
        if playbook == "roster.yml" and hosts:
            self.roster = Roster.read(Path(hosts[0][1]["roster"]))
        return [self._outcome(playbook, computer.listed.computer.address.host) for computer, _ in hosts]

    def _outcome(self, playbook, host):
        if host in self.unreachable:
            return PlaybookOutcome(failure="No route.", unreachable=True)
        has = self.have.get(host, {})
        found = {"target": "", "installed": True, "started": True, "next": None, "stopped": [], "missing": []} | {
            "current": {"version": "1", "software": fingerprints.software()},
            "hashes": {name: fingerprints.of_bytes(data) for name, data in has.items()},
            "texts": {name: data.decode() for name, data in has.items()},
        }
        return PlaybookOutcome(json.dumps(found) if playbook == "survey.yml" else "")


@pytest.fixture
def floor(tmp_path):
    return Computers(tmp_path)


def test_a_plan_that_is_declined_deletes_and_renews_nothing(floor):
    before = files(floor.out)
    floor.list["people"].pop()
    floor.list["tables"][0]["computer"] = "10.0.0.9"
    assert "delete the passwords and badges of: books." in floor.deploy(agree=False)
    assert files(floor.out) == before
    floor.deploy()
    assert not list(floor.out.glob("*/books.*"))


def test_swapped_addresses_renew_nothing_and_nor_does_swapping_them_back(floor):
    before, (one, two) = files(floor.out), floor.list["tables"]
    for refusals in (4, 0):
        one["computer"], two["computer"] = two["computer"], one["computer"]
        assert floor.deploy().count("REFUSED") == refusals
        assert files(floor.out) == before


def test_a_bridge_is_renewed_once_when_its_new_computer_has_answered(floor):
    def bridge():
        return (floor.out / "passwords/t-1-bridge.password").read_text().strip()

    old = bridge()
    floor.list["tables"][0]["computer"], floor.unreachable = "10.0.0.9", {"10.0.0.9"}
    floor.deploy()
    assert bridge() == old
    floor.unreachable.clear()
    assert "floor  passwords or rights" in floor.deploy()
    assert (new := bridge()) != old
    assert new in (floor.out / "tables/t-1/mosquitto/croupier.conf").read_text()
    floor.deploy()
    assert bridge() == new


def test_a_new_password_is_named_until_a_run_has_succeeded(floor):
    floor.list["people"].append({"name": "new", "role": "supervisor"})
    floor.deploy(agree=False)
    for unreachable, times in (({"10.0.0.2"}, 1), (set(), 1), (set(), 0)):
        floor.unreachable = unreachable
        said = floor.deploy()
        assert (said.count("passwords: new."), said.count("badges: new.")) == (times, times)


def test_a_table_that_was_not_asked_is_named_and_its_old_people_are_not_approved(floor):
    floor.list["people"][0]["name"] = "another"
    floor.list["profiles"]["low"]["rules"]["decks"] = 4
    assert "t-2    not asked." in floor.deploy("t-1")
    was, now = floor.approved["t-2"], floor.roster.approved["t-2"]
    assert was.settings[0] in now.settings
    assert len(now.staff) == 1
    assert now.staff != was.staff
