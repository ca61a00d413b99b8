"""What ser2net says for itself is never taken for the device's bytes."""

import pytest

from croupier.config.devices import ShoeSection
from croupier.doctor.devices.shoe_check import check_shoe
from croupier_drivers.ports.link import LinkLost, Port
from croupier_drivers.ports.ser2net_greeting import Greeting, Refused
from croupier_drivers.readings import CardRead, LinkDown, LinkUp
from croupier_drivers.sensors.modbus import ModbusMaster
from croupier_drivers.sensors.sensor_bus import Module
from croupier_drivers.shoes.barcode import BarcodeCodec
from croupier_drivers.shoes.shoe import Shoe
from croupier_drivers.simulated import SimulatedBus, SimulatedShoe
from tests.drivers.bench import DEADLINE_S, bytewise, running
from tests.support.ser2net import ser2net

BANNER = b"\r\nser2net port tcp,localhost,2000 device serialdev, /dev/ttyS0, 9600n81 [,9600N81,CLOCAL] (Debian)\r\n\r\n"
real = pytest.mark.needs("ser2net")


@pytest.fixture
def device(tmp_path):
    with SimulatedShoe(tmp_path / "shoe") as device:
        yield device


@pytest.mark.parametrize("banner", [b"", BANNER])
@pytest.mark.parametrize("first", [b"1010\r\n", b"\r\n1010\r\n", b"D41\r\n", b"Port 1\r\n", b"\x05"])
def test_just_the_devices_bytes_are_passed_on_however_they_arrive(banner, first):
    stream = banner + first + BANNER
    for pieces in ([stream], bytewise(stream)):
        greeting = Greeting()
        assert b"".join(map(greeting.sift, pieces)) == first + BANNER
        assert greeting.serial_settings == ("9600N81" if banner else None)


def test_a_banner_that_never_ends_is_not_kept_for_ever():
    assert Greeting().sift(endless := BANNER[:-4] * 9) == endless


def test_a_refusal_is_seen_after_a_banner_too():
    with pytest.raises(Refused, match="is busy"):
        Greeting().sift(BANNER + b"Port already in use\r\n")


@real
def test_its_banner_is_no_card_and_no_no_read_at_any_connection(tmp_path, device, reports):
    with ser2net(tmp_path, device.path) as url:
        for _ in range(7):
            with running(Shoe("shoe", url, 9600, BarcodeCodec(), 0, reports)):
                assert reports.next() == LinkUp("shoe", {})
                device.draw("AS")
                assert reports.next() == CardRead("AS", "1010")
    assert reports.rest() == []


@real
def test_its_banner_is_no_reply_of_a_module(tmp_path):
    module = Module("sensors-1", 1, 2, ("1.main", "2.main"), 0, frozenset())
    with SimulatedBus(tmp_path / "bus", [module]) as bus, ser2net(tmp_path, bus.path) as url, Port(url, 9600) as port:
        bus.set("2.main", True)
        assert ModbusMaster(port, echo=False).read(module.block, DEADLINE_S) == (0, 1)


@real
def test_a_port_in_use_is_busy_until_it_is_free(tmp_path, device, reports):
    with ser2net(tmp_path, device.path, kicks=False) as url:
        with Port(url, 9600) as holder, running(Shoe("shoe", url, 9600, BarcodeCodec(), 0, reports)):
            down = reports.next()
            assert isinstance(down, LinkDown)
            assert "is busy" in down.cause
            with pytest.raises(LinkLost, match="is busy"):
                list(check_shoe(ShoeSection(port=url), None))
            assert reports.rest() == []
            holder.__exit__()
            assert reports.next() == LinkUp("shoe", {})
        assert reports.rest() == []


@real
def test_a_device_that_the_server_lacks_is_named(tmp_path):
    with ser2net(tmp_path, tmp_path / "missing") as url, pytest.raises(LinkLost, match="cannot open the device"):
        Port(url, 9600).__enter__()


@real
@pytest.mark.parametrize("card", [False, True])
@pytest.mark.parametrize(
    ("settings", "level", "words"),
    [
        ({"baud": 9600}, "ok", "banner is passed over"),
        ({"baud": 4800}, "FAIL", "[shoe] says 4800N81"),
        ({"baud": 9600, "parity": "even"}, "FAIL", "[shoe] says 9600E81"),
    ],
)
def test_the_doctor_names_it_and_compares_its_settings(tmp_path, device, settings, level, words, card):
    with ser2net(tmp_path, device.path) as url:
        findings = check_shoe(ShoeSection(port=url, **settings), DEADLINE_S if card else 0.01)
        assert "Draw a card" in next(findings).text
        if card:
            device.draw("AS")
        found = next(findings)
    assert found.level == level
    assert "ser2net, which runs the line at 9600N81" in found.text
    assert words in found.text
    assert ("A card was read" in found.text) == (card and level == "FAIL")
