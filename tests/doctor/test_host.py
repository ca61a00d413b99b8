"""Permissions, other programs, the journal and the clock."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from croupier.doctor.computer import port_check
from croupier.doctor.computer.host import Host, User
from croupier.doctor.computer.storage_check import check_clock, check_storage
from croupier.journal.writer import Journal

STRANGER = User("croupier", 54321, frozenset({54321}))
NOW = datetime(2026, 6, 1, tzinfo=UTC)


def system(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return Host(root)


def storage(config, user=None, host=None):
    return {each.subject: each for each in check_storage(config.table, user, host or Host())}


def test_permissions_are_those_of_the_tables_user(clinic):
    port, host = str(clinic.shoe.path), Host(clinic.folder)
    clinic.shoe.path.chmod(0o660)
    member = User("croupier", 54321, frozenset({clinic.shoe.path.stat().st_gid}))
    assert "croupier has no permission" in port_check.obstacle(port, STRANGER, host)
    assert port_check.obstacle(port, member, host) is None
    assert "croupier cannot write in" in storage(clinic.configure(), STRANGER)["disk"].text


def test_brltty_is_named_for_a_port_that_has_vanished(tmp_path):
    host = system(tmp_path, {"proc/7/comm": "brltty\n", "dev/serial/by-id/usb-other": ""})
    cause = port_check.obstacle(str(tmp_path / "gone"), None, host)
    assert "usb-other" in cause
    assert "apt remove brltty" in cause


def test_modem_manager_an_unstable_name_and_latency_are_named(clinic):
    device, number = clinic.shoe.path.resolve(), clinic.shoe.path.stat().st_rdev
    files = {
        "proc/7/comm": "ModemManager\n",
        f"run/udev/data/c{os.major(number)}:{os.minor(number)}": "E:ID_MM_CANDIDATE=1\n",
        f"sys/class/tty/{device.name}/device/latency_timer": "16\n",
    }
    host = system(clinic.folder, files)
    for name in ("dev/ttyUSB0", "dev/croupier/shoe", "proc/7/fd/3"):
        (clinic.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (clinic.folder / name).symlink_to(device)
    port = str(clinic.folder / "dev/ttyUSB0")
    name, modem, latency = (each.text for each in port_check.risks("shoe", port, host))
    assert name.endswith('dev/croupier/shoe".')
    assert "ModemManager will grab" in modem
    assert "16 ms" in latency
    assert "ModemManager (process 7) has it open. Install the udev rules" in port_check.obstacle(port, None, host)


def test_a_journal_is_read_and_not_changed_and_must_be_this_tables(clinic):
    config = clinic.configure()
    Journal(config.table.journal, "t-1", "blackjack", simulated=False).close()
    before = set(clinic.folder.iterdir()), config.table.journal.read_bytes()
    assert storage(config)["journal"].level == "ok"
    assert (set(clinic.folder.iterdir()), config.table.journal.read_bytes()) == before
    assert "journal of table t-1" in storage(clinic.configure(table={"id": "t-2"}))["journal"].text
    config.table.journal.write_bytes(b"x" * 5000)
    assert "is damaged" in storage(config)["journal"].text


def test_a_journal_in_memory_is_warned_of(clinic):
    host = system(clinic.folder, {"proc/mounts": f"/dev/sda / ext4 rw\ntmpfs {clinic.folder.resolve()} tmpfs rw\n"})
    assert "a power cut would lose" in storage(clinic.configure(), host=host)["disk"].text


@pytest.mark.parametrize(
    ("now", "last_event", "synchronised", "level"),
    [
        (NOW, NOW - timedelta(hours=1), True, "ok"),
        (NOW, None, False, "warn"),
        (NOW, NOW + timedelta(hours=1), True, "FAIL"),
        (datetime(1970, 1, 2, tzinfo=UTC), None, False, "FAIL"),
    ],
)
def test_the_clock(now, last_event, synchronised, level):
    assert check_clock(now, last_event, synchronised=synchronised).level == level
