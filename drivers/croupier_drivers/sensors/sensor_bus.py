"""The driver of one RS-485 bus or Modbus TCP server: polls its modules in turn, and reports their spots and keys."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from croupier_drivers.ports.link import PLAIN, Framing, Link
from croupier_drivers.readings import LinkDown, LinkUp, Report
from croupier_drivers.sensors.debounce import Debouncer
from croupier_drivers.sensors.modbus import Block, ModbusMaster, PollFailed

# Short enough to catch a 50 ms press, and no shorter, since polling is most of an idle table's work.
POLL_S = 0.03

# A module is lost after this many failed polls in a row, and only by a poll that began this long after the first.
_LOST_POLLS = 3
_LOST_S = 0.75
_RETRY_S = 0.08
_PROBE_S = 1.0
# The bus is deaf while it waits, so a failing module gets the short wait when others need it. Every tenth try,
# and the one that would declare it lost, gets the long wait, so that a slow module is not shut out.
_LONG_WAIT_S = 0.1
_SHORT_WAIT_S = 0.022
_LONG_WAIT_EVERY = 10


@dataclass(frozen=True, slots=True)
class Module:
    device: str
    unit: int
    function: int  # 1 to 4
    wiring: tuple[str, ...]  # from `first_input`: "" is unused, "key.X" is a key, and any other name is a spot
    debounce_ms: int
    inverted: frozenset[str] = frozenset()  # names whose input reads 0 when on
    first_input: int = 0

    @property
    def block(self) -> Block:
        return Block(self.unit, self.function, self.first_input, len(self.wiring))

    def levels(self, values: Sequence[int]) -> dict[str, bool]:
        """Whether each wired input is on."""
        wired = zip(self.wiring, values, strict=True)
        return {name: bool(value) != (name in self.inverted) for name, value in wired if name}


@dataclass(slots=True)
class _Station:
    module: Module
    debouncer: Debouncer | None = None  # only while the module is up
    lost: bool = False
    failures: int = 0
    failing_since_s: float = 0.0
    retry_at_s: float = 0.0

    def on_last_chance(self, now_s: float) -> bool:
        return not self.lost and self.failures + 1 >= _LOST_POLLS and now_s >= self.failing_since_s + _LOST_S


class SensorBus:
    """Calls `report` from its own thread."""

    def __init__(
        self, port: str, baud: int, modules: Sequence[Module], echo: bool, report: Report, framing: Framing = PLAIN
    ) -> None:
        self._report = report
        self._stations = [_Station(module) for module in modules]
        self._link = Link(port, baud, self._serve, self._lost, framing)
        self.pulse = self._link.pulse
        self._master = ModbusMaster(self._link, echo)

    def start(self) -> None:
        self._link.start()

    def stop(self) -> None:
        self._link.stop()

    def _serve(self) -> None:
        for station in self._stations:
            station.failures = 0
        while True:
            began_s = time.monotonic()
            for station in self._stations:
                if not station.failures:
                    self._poll(station, hurried=False)
            self._retry_one()
            self._link.pause(began_s + POLL_S - time.monotonic())

    def _retry_one(self) -> None:
        """One in a cycle, so that the working modules are polled between any two waits."""
        failing = [station for station in self._stations if station.failures]
        if not failing:
            return
        station = min(failing, key=lambda station: station.retry_at_s)
        if len(failing) == len(self._stations):
            self._poll(station, hurried=False)
        elif time.monotonic() >= station.retry_at_s:
            self._poll(station, hurried=station.failures % _LONG_WAIT_EVERY != 0)

    def _poll(self, station: _Station, hurried: bool) -> None:
        module, last_chance = station.module, station.on_last_chance(time.monotonic())
        patience_s = _SHORT_WAIT_S if hurried and not last_chance else _LONG_WAIT_S
        try:
            levels = module.levels(self._master.read(module.block, patience_s))
        except PollFailed as failure:
            if last_chance:
                self._give_up(station, str(failure))
            self._put_off(station)
            return
        station.failures = 0
        if station.debouncer is None:
            station.debouncer, station.lost = Debouncer(levels, module.debounce_ms), False
            self._report(LinkUp(module.device, station.debouncer.spots))
        else:
            for reading in [*station.debouncer.flickers(levels), *station.debouncer.sample(levels, time.monotonic())]:
                self._report(reading)

    def _put_off(self, station: _Station) -> None:
        now_s = time.monotonic()
        if not station.failures:
            station.failing_since_s = now_s
        station.failures += 1
        station.retry_at_s = now_s + (_PROBE_S if station.lost else _RETRY_S)

    def _lost(self, cause: str) -> None:
        for station in self._stations:
            self._give_up(station, cause)

    def _give_up(self, station: _Station, cause: str) -> None:
        if not station.lost:
            station.debouncer, station.lost = None, True
            self._report(LinkDown(station.module.device, cause))
