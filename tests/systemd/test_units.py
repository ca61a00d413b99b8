"""The units, as far as they can be judged with no systemd running."""

import fnmatch
import subprocess

import pytest

from croupier.config.reading import load
from croupier.config.table import TableConfig
from tests.support.programs import CROUPIER, ROOT

FOLDER = ROOT / "systemd"
PROGRAMS = ("table", "display", "pit")


def text_of(name):
    return (FOLDER / f"croupier-{name}.service").read_text()


def values(name, key):
    lines = [line.partition("=")[2] for line in text_of(name).splitlines() if line.startswith(f"{key}=")]
    return [word for line in lines for word in line.split()]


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


def test_the_three_share_one_sandbox_and_no_user_or_secret():
    assert len({text_of(name).partition("# The sandbox")[2] for name in PROGRAMS}) == 1
    own = [word for name in PROGRAMS for key in ("User", "LoadCredential") for word in values(name, key)]
    assert len(own) == len(set(own))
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


def test_the_kiosk_opens_the_port_of_the_example_table():
    port = load(ROOT / "config/blackjack.toml", TableConfig).display.port
    assert values("kiosk", "Environment") == [f"PAGE=http://127.0.0.1:{port}/dealer"]
