"""Testing and learning chip readers, and enrolling chips."""

import subprocess
import tomllib

import pytest

from croupier.doctor.devices.reader_check import ReadersCheck
from croupier_drivers.simulated import SimulatedReaders
from tests.doctor.clinic import is_set_to
from tests.support.programs import CROUPIER

KNOWN, OTHER, FOREIGN = (0xE004010000000000 + number for number in range(3))


def readers(clinic, wiring, spots, kind=SimulatedReaders):
    config = clinic.configure(readers=wiring, table={"seats": 2})
    config.chips.inventory.write_text(f"uid,value\n{KNOWN:X},25\n{OTHER:X},5\n")
    return config, clinic.enter_context(kind(clinic.folder / "antennas", spots))


def findings(config):
    check = ReadersCheck(config, thorough=False)
    return "\n".join(" ".join(each) for each in [*check.inventory(), *check.bus("bus", config.reader_buses()[0])])


def test_the_checkup_values_each_stack_and_names_overlaps_and_foreign_chips(clinic):
    _, bus = readers(clinic, ["1.main", "2.main"], {1: "1.main", 2: "2.main"})
    bus.put("1.main", [KNOWN, OTHER])
    bus.put("2.main", [OTHER, FOREIGN])
    said = clinic.check(status=0).said
    for words in ("lists 2 chips", "Chips on it: 2, worth 30.00", "It overlaps 1.main", f"1, such as {FOREIGN:X}"):
        assert words in said


def test_a_reader_at_another_address_is_found(clinic):
    config, _ = readers(clinic, ["1.main"], {0: "1.main"})
    said = findings(config)
    assert "FAIL reader-1.main The reader at address 1" in said
    assert "FAIL bus Not in `wiring`, but answering: address 0." in said


def test_readers_at_another_rate_are_found(clinic):
    class Slow(SimulatedReaders):
        def _reply(self, address, command):
            return super()._reply(address, command) if is_set_to(self.path, 9600) else b""

    config, _ = readers(clinic, ["1.main"], {1: "1.main"}, Slow)
    assert "Set `baud = 9600`" in findings(config)


def test_an_inventory_with_its_uids_backwards_is_named(clinic):
    config, bus = readers(clinic, ["1.main"], {1: "1.main"})
    bus.put("1.main", [int.from_bytes(KNOWN.to_bytes(8), "little")])
    assert "last byte first" in findings(config)


def test_the_readers_wiring_is_learnt(clinic):
    _, bus = readers(clinic, [""], {1: "2.main", 3: "1.main"})
    doctor = clinic.start("--learn-readers")
    doctor.type()
    for spot, address in (("1.main", 3), ("2.main", 1)):
        doctor.expect(f"Put a chip on {spot}")
        bus.put(spot, [FOREIGN])
        doctor.expect(f"{spot} is readers-1 address {address}.")
        bus.put(spot, [])
    doctor.expect("Put a chip on 1.insurance")
    doctor.type("q")
    assert doctor.end() == 0
    assert tomllib.loads("#" + doctor.said.split("\n#")[1]) == {"wiring": ["2.main", "", "1.main"]}


def test_a_rack_is_enrolled_only_as_counted_and_only_once(clinic):
    config, bus = readers(clinic, ["1.main", "2.main"], {1: "1.main", 2: "2.main"})
    rack = [FOREIGN + number for number in range(20)]
    doctor = clinic.start("--enrol", "25,00", "--on", "2.main")
    for chips, typed, answer in (
        (rack, "19", "None added. The reader sees 20."),
        ([*rack, OTHER], "21", f"None added. The chip {OTHER:X} is in"),
        (rack, "twenty", "None added. Type the number"),
        ([*rack, KNOWN], "21", "20 added, and 1 listed already."),
        (rack, "20", "0 added, and 20 listed already."),
    ):
        bus.put("2.main", chips)
        doctor.type(typed)
        doctor.expect(answer)
    doctor.type("q")
    assert doctor.end() == 0
    assert config.inventory_file().read().counts() == {500: 1, 2500: 21}


def test_the_live_view_shows_each_stack_and_a_refused_inventory(clinic):
    config, bus = readers(clinic, ["1.main"], {1: "1.main"})
    bus.put("1.main", [KNOWN, OTHER])
    doctor = clinic.start("--watch")
    doctor.expect("chips on 1.main: 30.00")
    config.chips.inventory.write_text("uid,value\n")
    doctor.expect("The new inventory is refused.")
    bus.put("1.main", [KNOWN])
    doctor.expect("chips on 1.main: 25.00")


@pytest.mark.parametrize("others", ["", "E004010012345679,25\n"])
def test_an_inventory_with_a_backwards_uid_fails_with_no_chip_on_a_reader(clinic, others):
    config, _ = readers(clinic, ["1.main"], {1: "1.main"})
    config.chips.inventory.write_text(f"uid,value\n{others}78563412000104E0,25\n")
    assert "FAIL chips UIDs that are backwards: 1, such as 78563412000104E0." in findings(config)
    checked = subprocess.run([CROUPIER, "check", clinic.path], capture_output=True, text=True, check=True)
    assert "Warning: UIDs that are backwards in the inventory: 1, such as 78563412000104E0." in checked.stdout
