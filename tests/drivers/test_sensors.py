"""The real sensor driver, against the simulated bus and against literal frames."""

import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest

from croupier_drivers.ports import poll_schedule
from croupier_drivers.readings import LinkDown, LinkUp, Pressed, Settled, Settling
from croupier_drivers.sensors import sensor_bus
from croupier_drivers.sensors.sensor_bus import Module, SensorBus
from croupier_drivers.simulated import SimulatedBus
from croupier_drivers.simulated.cable import Cable
from tests.drivers.bench import Reports, running

LEFT = Module("left", 1, 2, ("key.next", "1.main", "", "2.main"), 0)
RIGHT = Module("right", 2, 1, ("3.main", "key.reveal"), 0)
EIGHT = Module("eight", 1, 2, tuple("01234567"), 0)
SIXTEEN = Module("sixteen", 1, 1, tuple(map(str, range(16))), 0)
NONE_ON = bytes.fromhex("01 02 01 00 A1 88")
TWO_ON = bytes.fromhex("01 02 01 41 61 B8")
BAD_CRC = bytes.fromhex("01 02 01 41 61 B9")


def driver(path, modules, report, echo=False):
    return running(SensorBus(str(path), 115200, modules, echo, report))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bus"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(sensor_bus, "_LOST_S", 0)


@contextmanager
def scripted(path, *replies):
    """A module that gives these replies in turn, and the last one for ever. A reply may be a function."""
    cable, requests, done = Cable(path), Reports(), threading.Event()

    def serve():
        while not done.is_set():
            if request := cable.read(0.01):
                reply = replies[min(len(requests.all), len(replies) - 1)]
                requests(request)
                cable.write(reply() if callable(reply) else reply)

    cable.plug()
    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield requests
    finally:
        done.set()
        thread.join()
        cable.unplug()


@pytest.mark.parametrize(
    ("module", "asked", "answer", "on"),
    [
        (EIGHT, "01 02 00 00 00 08 79 CC", "01 02 01 00 A1 88", []),
        (EIGHT, "01 02 00 00 00 08 79 CC", "01 02 01 41 61 B8", ["0", "6"]),
        (SIXTEEN, "01 01 00 00 00 10 3D C6", "01 01 02 05 80 BB 0C", ["0", "2", "15"]),
    ],
)
def test_the_frames_are_those_of_the_manuals(path, reports, module, asked, answer, on):
    with scripted(path, bytes.fromhex(answer)) as requests, driver(path, [module], reports):
        assert reports.next() == LinkUp(module.device, {name: name in on for name in module.wiring})
        assert requests.next() == bytes.fromhex(asked)


@pytest.mark.parametrize(
    ("reply", "echo", "words"),
    [
        (b"", False, "is silent"),
        (b"\0", False, "is silent"),
        (BAD_CRC, False, "bad CRC"),
        (b"\0" + BAD_CRC, False, "bad CRC"),
        (b"\xff" * 300, False, "bad CRC"),
        (bytes.fromhex("01 82 02 C1 61"), False, "illegal data address"),
        (bytes.fromhex("01 02 00 00 00 08 79 CC") + NONE_ON, False, "`echo = true`"),
        (bytes.fromhex("01 02 00 00 00 08 79 CC"), True, "is silent"),
        (NONE_ON, True, "`echo = false`"),
    ],
    ids=["silence", "stray", "crc", "stray and crc", "babble", "exception", "echo", "only the echo", "no echo"],
)
@pytest.mark.usefixtures("impatient")
def test_a_failing_module_is_lost_with_its_cause(path, reports, reply, echo, words):
    with scripted(path, reply), driver(path, [EIGHT], reports, echo):
        assert words in reports.next().cause


@pytest.mark.parametrize("stray", [b"\0", b"\xff", b"\0" * 9, b"\x01", b"\x01\x02\x01", b"\x7e\x01\x82"], ids=repr)
@pytest.mark.parametrize("echo", [b"", bytes.fromhex("00 01 02 00 00 00 08 79 CC")], ids=["", "echo"])
def test_stray_bytes_before_every_reply_are_passed_over(path, reports, stray, echo):
    with scripted(path, echo + stray + TWO_ON), driver(path, [EIGHT], reports, bool(echo)):
        assert reports.next() == LinkUp("eight", {name: name in "06" for name in EIGHT.wiring})


@pytest.mark.usefixtures("impatient")
def test_an_echo_that_looks_like_a_reply_turns_no_input_on(path, reports):
    module = Module("wide", 1, 2, tuple(map(str, range(24))), 0, first_input=0x0300)
    with scripted(path, lambda: requests.all[-1]) as requests, driver(path, [module], reports):
        assert "`echo = true`" in reports.next().cause


def test_a_few_bad_replies_are_nothing(path, reports):
    with scripted(path, NONE_ON, BAD_CRC, b"", NONE_ON + b"\0", TWO_ON), driver(path, [EIGHT], reports):
        assert isinstance(reports.next(), LinkUp)
        assert reports.take(2) == [Settled("0", True), Settled("6", True)]


def test_a_late_reply_is_not_taken_for_the_next(path, reports, monkeypatch):
    # Once the driver has given up on the first request, the module answers it.
    gave_up, answered = threading.Event(), threading.Event()
    await_silence = sensor_bus.Link.await_silence

    def watched(master, seconds):
        if seconds and not gave_up.is_set():
            gave_up.set()
            answered.wait(20)
            seconds = 0.3
        await_silence(master, seconds)

    def late():
        gave_up.wait(20)
        answered.set()
        time.sleep(0.03)
        return TWO_ON

    monkeypatch.setattr(sensor_bus.Link, "await_silence", watched)
    with scripted(path, late, NONE_ON), driver(path, [EIGHT], reports):
        assert reports.next() == LinkUp("eight", dict.fromkeys(EIGHT.wiring, False))


@pytest.mark.parametrize("echo", [False, True])
def test_chips_and_keys_come_from_several_modules(path, reports, echo):
    with SimulatedBus(path, [LEFT, RIGHT], echo) as bus:
        bus.set("2.main", True)
        with driver(path, [LEFT, RIGHT], reports, echo):
            assert {up.device: up.spots for up in reports.take(2)} == {
                "left": {"1.main": False, "2.main": True},
                "right": {"3.main": False},
            }
            bus.set("3.main", True)
            assert bus.press("reveal")
            assert bus.press("next")
            assert bus.press("next")
            assert reports.rest() == [Settled("3.main", True), Pressed("reveal"), Pressed("next"), Pressed("next")]


@pytest.mark.parametrize("function", [1, 2, 3, 4])
def test_the_simulated_bus_has_every_kind_of_module(path, reports, function):
    module = replace(LEFT, unit=254, function=function, first_input=129)
    with SimulatedBus(path, [module]) as bus, driver(path, [module], reports):
        reports.next()
        bus.set("2.main", True)
        assert reports.next() == Settled("2.main", True)


def test_a_chip_settles(path, reports):
    module = replace(LEFT, debounce_ms=30)
    with SimulatedBus(path, [module]) as bus, driver(path, [module], reports):
        reports.next()
        bus.set("1.main", True)
        assert reports.take(2) == [Settling("1.main"), Settled("1.main", True)]


def test_an_inverted_input_is_on_when_it_reads_zero(path, reports):
    with scripted(path, TWO_ON), driver(path, [replace(EIGHT, inverted=frozenset("01"))], reports):
        assert [name for name, on in reports.next().spots.items() if on] == ["1", "6"]


def test_the_simulated_bus_honours_inverted_inputs(path, reports):
    module = replace(LEFT, inverted=frozenset({"1.main", "key.next"}))
    with SimulatedBus(path, [module]) as bus, driver(path, [module], reports):
        assert bus.press("next")
        assert reports.rest() == [LinkUp("left", {"1.main": False, "2.main": False}), Pressed("next")]


def test_a_silent_module_is_lost_alone_and_comes_back_as_it_stands(path, reports):
    with SimulatedBus(path, [LEFT, RIGHT]) as bus, driver(path, [LEFT, RIGHT], reports):
        reports.take(2)
        bus.silence("right", True)
        lost = reports.next()
        assert (type(lost), lost.device) == (LinkDown, "right")
        bus.set("3.main", True)
        bus.set("key.reveal", True)
        assert bus.press("next")
        bus.silence("right", False)
        assert bus.await_polls(2)
        assert reports.rest() == [Pressed("next"), LinkUp("right", {"3.main": True})]


def test_a_lost_module_is_seldom_asked(path, reports, monkeypatch):
    monkeypatch.setattr(sensor_bus, "_LOST_POLLS", 1)
    monkeypatch.setattr(sensor_bus, "_LOST_S", 0)
    monkeypatch.setattr(poll_schedule, "_PROBE_S", 60)
    monkeypatch.setattr(sensor_bus, "LONG_WAIT_S", 0.5)
    with scripted(path, NONE_ON, b"", NONE_ON) as requests, driver(path, [EIGHT, RIGHT], reports):
        assert [request[0] for request in requests.take(10)] == [1, 2] + [1] * 8


def test_an_unplugged_adapter_loses_every_module_once(path, reports):
    with SimulatedBus(path, [LEFT, RIGHT]) as bus, driver(path, [LEFT, RIGHT], reports):
        reports.take(2)
        bus.unplug()
        assert [(type(lost), lost.device) for lost in reports.take(2)] == [(LinkDown, "left"), (LinkDown, "right")]
        assert not bus.press("next")
        bus.plug()
        assert bus.await_polls(2)
        assert [type(reading) for reading in reports.rest()] == [LinkUp, LinkUp]
