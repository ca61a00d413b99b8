"""The real driver, on simulated readers beyond ptys."""

import os
import termios
import threading
from contextlib import ExitStack

import pytest

from croupier.config.devices import ChipsSection
from croupier_drivers.chips import feig
from croupier_drivers.chips.antenna_turns import AntennaTurns
from croupier_drivers.chips.chip_readers import ChipReaders, ReaderBus
from croupier_drivers.ports.link import PLAIN, Framing, LinkLost, Port
from croupier_drivers.readings import InventoryRefused, InventoryReplaced, LinkDown, LinkUp, StackRead
from croupier_drivers.simulated import SimulatedChips, SimulatedReaders
from tests.drivers.bench import DEADLINE_S, running

CHIPS = SimulatedChips(["1.main", "2.main", "3.main"])


@pytest.fixture
def buses(tmp_path, reports):
    wirings = {"near": {1: "1.main", 3: "2.main"}, "far": {1: "3.main"}}
    CHIPS.write_inventory(tmp_path / "chips.csv", 2)
    with ExitStack() as stack:
        simulated = [stack.enter_context(SimulatedReaders(tmp_path / name, spots)) for name, spots in wirings.items()]
        wired = [ReaderBus(str(tmp_path / name), 38400, PLAIN, spots) for name, spots in wirings.items()]
        file = ChipsSection(inventory=tmp_path / "chips.csv").file("CAD")
        stack.enter_context(running(ChipReaders(wired, file, reports)))
        assert {each for each in reports.take(6) if isinstance(each, StackRead)} == {
            StackRead(f"{seat}.main", 0) for seat in (1, 2, 3)
        }
        yield simulated


def test_a_tall_stack_is_read_and_a_chip_under_two_buses_is_not_counted_twice(buses, reports):
    near, far = buses
    tall = CHIPS.stack("2.main", 99_999_999)
    assert len(tall) > 16
    near.put("2.main", tall)
    assert reports.next() == StackRead("2.main", 99_999_999)
    far.put("3.main", tall[:1])
    assert set(reports.take(2)) == {StackRead(spot, None, "shared") for spot in ("2.main", "3.main")}


def test_a_collision_is_never_a_smaller_stack(buses, reports):
    near, _ = buses
    near.put("1.main", CHIPS.stack("1.main", 4350))
    assert reports.next() == StackRead("1.main", 4350)
    near.spoil("1.main", feig.COLLISION)
    assert reports.next() == StackRead("1.main", None, "unsteady")
    near.spoil("1.main", None)
    assert reports.next() == StackRead("1.main", 4350)


def test_a_silent_reader_is_lost_alone_and_comes_back(buses, reports):
    near, _ = buses
    near.silence("1.main", True)
    down, unknown = reports.take(2)
    assert (down.device, unknown) == ("reader-1.main", StackRead("1.main", None))
    assert "address 1" in down.cause
    near.put("2.main", CHIPS.stack("2.main", 500))
    assert reports.next() == StackRead("2.main", 500)
    near.silence("1.main", False)
    assert reports.take(2) == [LinkUp("reader-1.main", {}), StackRead("1.main", 0)]


def test_an_unplugged_bus_leaves_unknown_amounts_until_it_is_back(buses, reports):
    _, far = buses
    far.unplug()
    down, unknown = reports.take(2)
    assert (type(down), down.device, unknown) == (LinkDown, "reader-3.main", StackRead("3.main", None))
    far.put("3.main", CHIPS.stack("3.main", 500))
    far.plug()
    assert reports.take(2) == [LinkUp("reader-3.main", {}), StackRead("3.main", 500)]


def test_the_inventory_is_replaced_while_it_runs_unless_the_new_one_is_bad(buses, reports, tmp_path):
    near, _ = buses
    (tmp_path / "chips.csv").write_text("uid,value\n1.2E+15,5\n")
    refusal = reports.next()
    assert isinstance(refusal, InventoryRefused)
    assert "line 2" in refusal.cause
    near.put("1.main", CHIPS.stack("1.main", 500))
    assert reports.next() == StackRead("1.main", 500)
    (foreign,) = CHIPS.stack("1.main", 0, foreign=True)
    near.put("1.main", [foreign])
    assert reports.next() == StackRead("1.main", None, "unknown_chip")
    (tmp_path / "chips.csv").write_text(f"uid,value\n{foreign:X},7\n")
    assert reports.take(2) == [InventoryReplaced(1), StackRead("1.main", 700)]


def test_a_port_is_given_its_parity_and_stop_bits_and_one_that_refuses_is_named(monkeypatch):
    asked = []

    def refuse(descriptor, when, settings):
        asked.append(settings[2] & (termios.PARENB | termios.PARODD | termios.CSTOPB))
        raise termios.error(22, "Invalid argument")

    monkeypatch.setattr(termios, "tcsetattr", refuse)
    ends = os.openpty()
    with pytest.raises(LinkLost, match="cannot do even parity"), Port(os.ttyname(ends[1]), 38400, Framing("even", 2)):
        pass
    for end in ends:
        os.close(end)
    assert asked == [termios.PARENB | termios.CSTOPB]


def test_close_antennas_wait_for_each_other_across_buses_and_far_ones_do_not():
    turns, order = AntennaTurns(), []

    def take_a_turn(spot):
        with turns.turn_of(spot):
            order.append(spot)

    close, far = (threading.Thread(target=take_a_turn, args=[spot]) for spot in ("2.insurance", "4.main"))
    with turns.turn_of("1.main"):
        close.start()
        far.start()
        far.join(DEADLINE_S)
        close.join(0.05)
        assert order == ["4.main"]
    close.join(DEADLINE_S)
    assert order == ["4.main", "2.insurance"]


@pytest.mark.parametrize("status", [feig.NO_TAG, feig.RADIO_CRC_ERROR, feig.RF_WARNING])
def test_a_burst_of_interference_changes_nothing(buses, reports, status):
    near, _ = buses
    near.put("1.main", CHIPS.stack("1.main", 10_000))
    assert reports.next() == StackRead("1.main", 10_000)
    near.spoil("1.main", status, passes=2)
    assert near.await_passes(4)
    assert reports.rest() == []
