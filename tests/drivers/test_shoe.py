"""The real shoe driver and its link, on ptys and on a loopback socket."""

import errno
import os
import socket
import termios
import threading

import pytest
import serial

from croupier_drivers.ports import link
from croupier_drivers.readings import CardRead, LinkDown, LinkUp, NoRead, Repeat, Unknown
from croupier_drivers.shoes import shoe
from croupier_drivers.shoes.barcode import BarcodeCodec
from croupier_drivers.shoes.beetek import BeetekCodec
from croupier_drivers.shoes.code_table import CARDS
from croupier_drivers.simulated import SimulatedShoe
from tests.drivers.bench import DEADLINE_S, Reports, play, running

UP = LinkUp("shoe", {})


def driver(port, report, codec=BarcodeCodec, reread_ms=0):
    return running(shoe.Shoe("shoe", str(port), 115200, codec(), reread_ms, report))


def cause(reading):
    assert isinstance(reading, LinkDown)
    return reading.cause


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(link, "RETRY_S", 0.005)


@pytest.fixture
def device(tmp_path):
    with SimulatedShoe(tmp_path / "shoe") as device:
        yield device


@pytest.mark.parametrize(("protocol", "codec"), [("barcode", BarcodeCodec), ("beetek", BeetekCodec)])
def test_a_whole_deck_and_a_misread_come_through_in_order(tmp_path, reports, protocol, codec):
    with SimulatedShoe(tmp_path / "shoe", protocol) as device, driver(device.path, reports, codec):
        assert reports.next() == UP
        for card in CARDS:
            device.draw(card)
        device.misread()
        assert play(reports.take(53)) == " ".join([*CARDS, "?"])
    assert reports.rest() == []


def test_a_repeated_code_is_a_repeat(device, reports):
    with driver(device.path, reports, reread_ms=60_000):
        assert reports.next() == UP
        device.write(b"1100\r\n1100\r\n2090\r\n")
        assert reports.take(3) == [CardRead("TS", "1100"), Repeat("1100"), CardRead("9H", "2090")]


def test_a_cut_off_read_becomes_a_no_read_by_itself(device, reports):
    with driver(device.path, reports):
        assert reports.next() == UP
        device.write(b"00\r\n1010\r\n11")
        assert reports.take(3) == [Unknown("00"), CardRead("AS", "1010"), NoRead("11")]
        device.draw("9H")
        assert reports.next() == CardRead("9H", "2090")


def test_a_read_cut_off_by_an_unplug_is_a_no_read(reports):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(DEADLINE_S)
        with driver(f"socket://127.0.0.1:{server.getsockname()[1]}", reports):
            with server.accept()[0] as wire:
                assert reports.next() == UP
                wire.sendall(b"1010\r\n11")
            assert play(reports.take(2)) == "AS ?"
            assert "was lost" in cause(reports.next())


def test_no_card_is_lost_while_a_report_blocks(device, reports):
    gate = threading.Event()

    def report(reading):
        reports(reading)
        gate.wait(DEADLINE_S)

    with driver(device.path, report):
        assert reports.next() == UP
        device.write(b"1010\r\n2100\r\n")
        gate.set()
        assert play(reports.take(2)) == "AS TH"


def test_a_shoe_that_comes_back_under_another_name_is_found_by_its_stable_path(device, reports, tmp_path):
    with driver(device.path, reports):
        assert reports.next() == UP
        with SimulatedShoe(tmp_path / "replugged") as replugged:
            device.unplug()
            assert "Check the cable" in cause(reports.next())
            device.path.symlink_to(replugged.path.readlink())
            assert reports.next() == UP
            replugged.draw("KD")
            assert play([reports.next()]) == "KD"


def test_a_missing_port_is_reported_once_and_tried_for_ever(device, reports, monkeypatch):
    tries, opener = Reports(), serial.serial_for_url
    monkeypatch.setattr(serial, "serial_for_url", lambda *args, **options: tries(args) or opener(*args, **options))
    device.unplug()
    with driver(device.path, reports):
        tries.take(5)
        device.plug()
        assert "is missing" in cause(reports.next())
        assert reports.next() == UP


def test_a_second_reader_is_refused_until_the_first_stops(device, reports):
    second = Reports()
    with driver(device.path, reports) as first:
        assert reports.next() == UP
        with driver(device.path, second):
            assert "is busy" in cause(second.next())
            device.draw("AS")
            assert play([reports.next()]) == "AS"
            first.stop()
            assert second.next() == UP


@pytest.mark.parametrize(("number", "words"), [(errno.EACCES, "dialout"), (errno.EBUSY, "ModemManager")])
def test_a_port_that_refuses_names_the_remedy(device, reports, monkeypatch, number, words):
    def refuse(*_, **__):
        raise serial.SerialException(number, os.strerror(number))

    monkeypatch.setattr(serial, "serial_for_url", refuse)
    with driver(device.path, reports):
        assert words in cause(reports.next())


def test_what_is_no_port_is_reported(tmp_path, reports):
    (tmp_path / "file").touch()
    for port in (tmp_path / "file", "nonsense://port"):
        with driver(port, reports):
            assert "Check `port`" in cause(reports.next())


@pytest.mark.parametrize(
    "fault", [serial.SerialException("gone"), OSError(errno.EIO, "gone"), termios.error(5, "gone")]
)
def test_each_kind_of_fault_closes_the_port_before_it_is_reported(reports, monkeypatch, fault):
    port = serial.serial_for_url("loop://")

    def fail(_size):
        raise fault

    port.read = fail
    monkeypatch.setattr(serial, "serial_for_url", lambda *_, **__: port)
    with driver("loop://", lambda reading: reports((type(reading), port.is_open))):
        assert reports.take(2) == [(LinkUp, True), (LinkDown, False)]


def test_a_port_with_no_descriptor_is_read_through_pyserial(reports, monkeypatch):
    port = serial.serial_for_url("loop://", timeout=0.01)
    monkeypatch.setattr(serial, "serial_for_url", lambda *_, **__: port)
    with driver("loop://", reports):
        assert reports.next() == UP
        port.write(b"1010\r\n")
        assert play([reports.next()]) == "AS"


def test_a_shoe_behind_a_serial_server_is_found_read_and_let_go(reports):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(DEADLINE_S)
        with driver(f"socket://127.0.0.1:{server.getsockname()[1]}", reports) as reader:
            assert "cannot be reached" in cause(reports.next())
            server.listen()
            with server.accept()[0] as wire:
                assert reports.next() == UP
                wire.sendall(b"4130\r\n")
                assert play([reports.next()]) == "KD"
                reader.stop()
                wire.settimeout(DEADLINE_S)
                assert wire.recv(1) == b""
    assert reports.rest() == []


@pytest.mark.parametrize("parity", ["none", "even"])
def test_the_kernel_is_told_to_check_each_byte(device, parity):
    with link.Port(str(device.path), 9600, link.Framing(parity)):
        descriptor = os.open(device.path, os.O_RDONLY | os.O_NOCTTY)
        flags = termios.tcgetattr(descriptor)[0]
        os.close(descriptor)
    assert flags & (termios.INPCK | termios.IGNPAR | termios.PARMRK) == termios.INPCK
