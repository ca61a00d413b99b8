"""The units, as far as they can be judged with no systemd running."""

import fnmatch
import subprocess

import pytest
from prometheus_client import ProcessCollector

from croupier.config.reading import load
from croupier.config.table import TableConfig
from tests.support.programs import CROUPIER, ROOT
from tests.systemd.units import FOLDER, PROGRAMS, text_of, values


def analyze(*arguments):
    done = subprocess.run(["systemd-analyze", *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.needs("systemd-analyze")
@pytest.mark.parametrize("name", [*PROGRAMS, "kiosk"])
def test_systemd_accepts_every_line(tmp_path, name):
    unit = tmp_path / f"croupier-{name}.service"
    unit.write_text(text_of(name).replace(f"={values(name, 'ExecStart')[0]}", f"={CROUPIER}"))
    assert analyze("verify", "--recursive-errors=no", "--man=no", unit) == (0, "")


@pytest.mark.needs("systemd-analyze")
@pytest.mark.parametrize("name", PROGRAMS)
def test_exposure_is_at_most_two_and_a_half(name):
    status, said = analyze("security", "--offline=true", "--threshold=25", FOLDER / f"croupier-{name}.service")
    assert status == 0, said


def test_the_three_share_one_sandbox_and_no_user_or_password():
    assert len({text_of(name).partition("# The sandbox")[2] for name in PROGRAMS}) == 1
    own = [word for name in PROGRAMS for key in ("User", "LoadCredential") for word in values(name, key)]
    assert {word.partition(":")[0] for word in own if own.count(word) > 1} == {"ca.pem", "table.key"}
    for name in (*PROGRAMS, "kiosk"):
        assert all(f"u {user} " in (FOLDER / "sysusers.conf").read_text() for user in values(name, "User"))


def test_the_table_can_still_reach_its_ports():
    assert not any(
        values("table", key) for key in ("PrivateDevices", "PrivateUsers", "PrivateNetwork", "IPAddressDeny")
    )
    assert values("table", "SupplementaryGroups") == ["dialout"]
    group, access = values("table", "DeviceAllow")
    assert access == "rw"
    assert all(fnmatch.fnmatchcase(f"char-{driver}", group) for driver in ("ttyUSB", "ttyACM", "ttyS", "ttyAMA"))
    assert {"modprobe@usbserial.service", "modprobe@cdc_acm.service"} <= set(values("table", "Wants"))


@pytest.mark.needs("systemd-analyze")
def test_the_call_filter_leaves_what_ports_and_journal_need():
    def calls(groups):
        lines = analyze("syscall-filter", *groups)[1].splitlines()
        names = {line.strip() for line in lines if line.startswith(" ") and "#" not in line}
        return names | (calls(inner) if (inner := [name for name in names if name[0] == "@"]) else set())

    allowed, *denied = (word.lstrip("~") for word in values("table", "SystemCallFilter"))
    assert {"openat", "ioctl", "flock", "fsync", "fdatasync", "fchmodat", "pselect6"} <= calls([allowed]) - calls(
        denied
    )


def test_the_pit_can_read_what_the_metrics_of_its_process_need(tmp_path):
    def collected():
        return list(ProcessCollector(proc=str(tmp_path), registry=None).collect())

    (tmp_path / "self").symlink_to("/proc/self")  # all that ProcSubset=pid leaves
    assert not collected()
    (tmp_path / "stat").symlink_to("/proc/stat")
    assert collected()
    assert not values("pit", "ProcSubset")


def test_the_kiosk_opens_the_port_of_the_example_table():
    port = load(ROOT / "config/blackjack.toml", TableConfig).display.port
    assert values("kiosk", "Environment") == [f"PAGE=http://127.0.0.1:{port}/dealer"]
