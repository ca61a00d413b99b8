"""Finding the settings that work."""

import itertools
import time

import pytest

from croupier.doctor.devices.sensor_check import BusCheck
from croupier.doctor.devices.shoe_check import check_shoe
from tests.doctor.clinic import NOISE, WIRING, is_set_to, module


def failures(config):
    return [each.text for each in BusCheck(config.buses()[0], thorough=False).findings() if each.level == "FAIL"]


@pytest.mark.parametrize(
    ("configured", "device", "bus", "advice"),
    [
        ({}, {}, {"bauds": {1: 9600}}, ["Set `baud = 9600`."]),
        ({}, {"unit": 17}, {}, ["Set `unit = 17`."]),
        ({}, {"function": 1}, {}, ["Set `function = 1`."]),
        ({}, {}, {"echo": True}, ["Set `echo = true`."]),
        ({"echo": True}, {}, {}, ["Set `echo = false`."]),
        ({"wiring": [*WIRING, *[""] * 9]}, {}, {}, ["It has 8 inputs, and `wiring` lists 12."]),
        ({}, {"inverted": ["key.next"]}, {}, ["Pressed now: key.next."]),
        (
            {"unit": 5},
            {"function": 1},
            {"echo": True, "bauds": {1: 9600}},
            ["`echo = true`", "Set `baud = 9600` and `unit = 1` and `function = 1`."],
        ),
    ],
)
def test_the_setting_that_works_is_suggested(clinic, configured, device, bus, advice):
    clinic.bus(module(**device), **bus)
    for failure, text in zip(failures(clinic.configure([configured])), advice, strict=True):
        assert text in failure


def test_a_new_module_beside_a_working_one_is_brought_to_the_rate_of_the_bus(clinic):
    clinic.bus(module(1), module(2, wiring=["3.main"]), bauds={2: 9600})
    (failure,) = failures(clinic.configure([{}, {"unit": 2, "wiring": ["3.main"]}]))
    assert "unit 2 at 9600 baud. The others on its bus work, so set it to 115200 baud" in failure


def test_a_slow_module_is_found_though_the_search_has_moved_on(clinic):
    clinic.bus(module(2), spoil=lambda reply: (reply and time.sleep(0.06)) or reply)
    assert "Set `unit = 2`." in failures(clinic.configure([{}]))[0]


def test_a_bus_that_spoils_some_replies_fails(clinic):
    count = itertools.count()
    clinic.bus(spoil=lambda reply: reply if next(count) % 3 else reply[:-1] + b"?")
    assert "polls of unit 1 failed. Check the bus's wires" in failures(clinic.configure([{}]))[0]


def with_cards(clinic, message, baud=115200):
    """Sends the message each time a card is asked for."""
    for finding in check_shoe(clinic.configure().shoe, 30):
        if finding.text.startswith("Draw a card"):
            clinic.shoe.write(message if is_set_to(clinic.shoe.path, baud) else NOISE)
        elif finding.level != "...":
            yield f"{finding.level} {finding.text}"


@pytest.mark.parametrize(
    ("message", "baud", "verdict"),
    [
        (b"3110\r\n", 115200, "ok It read JC."),
        (b"3110\r\n", 19200, "FAIL It sends at 19200 baud. Set `baud = 19200`"),
        (b"\x051D\x81\xb8\x034F", 115200, 'FAIL It speaks another protocol. Set `protocol = "angeleye"`'),
        (b"[Game]<Card:TD>", 115200, 'FAIL It speaks another protocol. Set `protocol = "beetek"`'),
        (b"\x02E200341\x03", 115200, "FAIL It sent 'E200341', which is not in the code table."),
        (b"3110", 115200, "FAIL It sent '3110' with no line end."),
        (b"NR\r\n", 115200, "FAIL The link works, but the reader could not read"),
    ],
)
def test_a_card_proves_the_shoe_or_names_its_fault(clinic, message, baud, verdict):
    found, *notes = with_cards(clinic, message, baud)
    assert found.startswith(verdict)
    assert [note[:17] for note in notes] == ["ok With no parity"] * verdict.startswith("ok")


def test_a_shoe_that_sends_nothing_when_asked_fails(clinic):
    *_, last = check_shoe(clinic.configure().shoe, 0.1)
    assert (last.level, last.text[:12]) == ("FAIL", "Nothing came")
