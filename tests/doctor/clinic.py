"""The doctor in a process of its own, and devices that make sense at only one baud rate."""

import getpass
import os
import termios
import threading
from contextlib import ExitStack

from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier_drivers.sensors.sensor_bus import Module
from croupier_drivers.simulated import SimulatedBus, SimulatedShoe
from tests.support import warm_start
from tests.support.configs import sections, toml
from tests.support.programs import CROUPIER, wait_for

WIRING = ("1.main", "2.main", "key.next")
NOISE = b"\xf8\x80\x00\xfe\x98\xe0"


def is_set_to(path, baud):
    descriptor = os.open(path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        return termios.tcgetattr(descriptor)[4] == getattr(termios, f"B{baud}")
    finally:
        os.close(descriptor)


def module(unit=1, function=2, wiring=WIRING, inverted=()):
    return Module(f"unit-{unit}", unit, function, tuple(wiring), 0, frozenset(inverted))


class Bus(SimulatedBus):
    """`bauds` gives the rate of each unit. `spoil` may change a reply."""

    def __init__(self, path, modules, echo=False, bauds=None, spoil=lambda reply: reply):
        self.bauds, self.spoil, self.requests = bauds or {}, spoil, []
        super().__init__(path, modules, echo)

    def _answer(self, request):
        self.requests.append(request)
        heard = is_set_to(self.path, self.bauds.get(request[0], 115200))
        return self.spoil(super()._answer(request)) if heard else b""


def pipe():
    return map(os.fdopen, os.pipe(), "rw")


class Doctor:
    def __init__(self, *arguments, keyboard=True):
        (keys, self._keyboard), (self._screen, shown) = pipe(), pipe()
        with keys, shown:
            self.process = warm_start.start([CROUPIER, "doctor", *arguments], stdin=keys, stdout=shown, stderr=shown)
        if not keyboard:
            self._keyboard.close()
        self.said, self._seen = "", 0
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self._screen:
            for line in self._screen:
                self.said += line

    def expect(self, text):
        wait_for(lambda: text in self.said[self._seen :] or not self._reader.is_alive(), repr(text))
        assert text in self.said[self._seen :], self.said
        self._seen = self.said.index(text, self._seen) + len(text)

    def type(self, line=""):
        self._keyboard.write(f"{line}\n")
        self._keyboard.flush()

    def end(self):
        status = self.process.wait(90)
        self._reader.join()
        assert "Traceback" not in self.said, self.said
        return status

    def failures(self):
        return [line for line in self.said.splitlines() if line.startswith("FAIL")]


class Clinic(ExitStack):
    def __init__(self, folder, mqtt):
        super().__init__()
        self.folder, self.path, self.mqtt = folder, folder / "table.toml", mqtt
        self.shoe = self.enter_context(SimulatedShoe(folder / "shoe"))
        self.configure()

    def configure(self, modules=(), **changes):
        config = sections(sensors=False, **{"mqtt": self.mqtt} | changes)
        sensors = [{"port": "bus", "baud": 115200, "debounce_ms": 0, "wiring": WIRING} | each for each in modules]
        self.path.write_text(toml(config | {"sensors": sensors}))
        return load(self.path, TableConfig)

    def bus(self, *modules, **settings):
        return self.enter_context(Bus(self.folder / "bus", modules or [module()], **settings))

    def start(self, *flags, **options):
        doctor = Doctor(self.path, *flags, **options)
        self.callback(doctor.process.wait)
        self.callback(doctor.process.kill)
        return doctor

    def check(self, *flags, status):
        doctor = self.start("--user", getpass.getuser(), *flags, keyboard=False)
        assert doctor.end() == status, doctor.said
        return doctor
