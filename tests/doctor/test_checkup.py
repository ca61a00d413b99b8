"""The whole command."""

import dataclasses
import subprocess
import sys

import pytest

from croupier.config.broker import Access
from croupier.doctor.computer.broker_check import check_broker
from croupier_drivers.ports.link import Port
from tests.doctor.clinic import Doctor, is_set_to
from tests.floor.site import Site
from tests.support.live import LiveTable
from tests.support.programs import reserved_port, wait_for


def test_a_sound_table_passes_with_no_terminal_and_no_card_and_nothing_is_left_behind(clinic):
    clinic.configure([{}])
    bus = clinic.bus()
    before = set(clinic.folder.iterdir())
    said = clinic.check(status=0).said
    subjects = {line.split()[1] for line in said.splitlines() if line.startswith(("ok", "warn"))}
    assert subjects == {"config", "shoe", "sensors-1", "broker", "disk", "journal", "clock"}
    assert set(clinic.folder.iterdir()) == before
    assert {request[1] for request in bus.requests} == {2}


def test_every_failure_is_named_in_one_run(clinic):
    clinic.configure(
        [{}], shoe={"port": "table.toml"}, mqtt={"port": reserved_port()}, table={"journal": "no/j.sqlite3"}
    )
    shoe, sensors, broker, disk = clinic.check(status=1).failures()
    assert "is not a serial port" in shoe
    assert "is missing. Plug the device in" in sensors
    assert "systemctl status mosquitto" in broker
    assert "folder is missing" in disk


def test_a_bad_config_or_code_table_exits_2(clinic):
    clinic.configure(shoe={"codes": "none.csv"})
    assert "shoe.codes" in clinic.check(status=2).said
    clinic.path.write_text("[table\n")
    assert "not valid TOML" in clinic.check(status=2).said


def test_a_running_table_is_refused_in_every_mode_and_plays_on_undisturbed(tmp_path, mosquitto):
    with LiveTable(tmp_path, mosquitto.port) as table:
        table.bet(1, 10)
        table.deal("AS")
        heard = len(table.messages)
        modes = ([], ["--watch"], ["--learn-wiring"], ["--learn-codes", tmp_path / "codes.csv"])
        for doctor in [Doctor(table.config_path, *flags, keyboard=False) for flags in modes]:
            assert doctor.end() == 1
            assert "The table is running" in doctor.said
        table.deal("9H")
        assert "status" not in [kind for kind, _ in table.messages[heard:]]
        assert table.log.count("Connected to the broker") == 1


def test_a_port_that_is_held_keeps_its_settings_and_its_bytes(clinic):
    with Port(str(clinic.shoe.path), 9600) as held:
        clinic.shoe.draw("AS")
        assert "is busy" in clinic.check(status=1).failures()[0]
        assert is_set_to(clinic.shoe.path, 9600)
        assert held.read(30) == b"1010\r\n"


def test_a_reader_that_takes_no_lock_is_named(clinic):
    script = "import os, sys; os.open(sys.argv[1], os.O_RDONLY | os.O_NOCTTY); print(flush=True); input()"
    command = [sys.executable, "-c", script, clinic.shoe.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert f"(process {other.pid}) has it open" in clinic.check(status=1).failures()[0]
        other.communicate(b"\n")


@pytest.mark.needs("mosquitto")
def test_a_wrong_password_and_a_bridge_that_is_down_are_named(clinic):
    def found(access):
        return {each.subject: each for each in check_broker(config, access, Access("", 0), running=False)}

    with Site(clinic.folder) as site:
        site.start("floor", "t-1")
        access = site.access("t-1", "t-1")
        config, ear = clinic.configure(mqtt={"port": access.port}), site.client("t-1", "t-1")
        assert wait_for(lambda: (floor := found(access).get("floor")) and floor.level == "ok")
        assert "check the username and password" in found(dataclasses.replace(access, password="x"))["broker"].text
        site.brokers["floor"].stop()
        wait_for(lambda: ear.last("croupier/t-1/link") == b"0")
        assert wait_for(lambda: found(access).get("floor")).level == "FAIL"
