"""The driver of one RS-485 bus or Modbus TCP server: polls its modules in turn, and reports their spots and keys."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from croupier_drivers.ports.link import PLAIN, Framing, Link
from croupier_drivers.ports.poll_schedule import PollSchedule
from croupier_drivers.readings import LinkDown, LinkUp, Report
from croupier_drivers.sensors.debounce import Debouncer
from croupier_drivers.sensors.modbus import Block, ModbusMaster, PollFailed

# This catches a press of 50 ms. It is no shorter, since polling is most of an idle table's work.
POLL_S = 0.03

# A module is lost after this many failed polls in a row, and only by a poll that began this long after the first.
_LOST_POLLS = 3
_LOST_S = 0.75
_RETRY_S = 0.08
# The bus is deaf while it waits, so a failing module gets the short wait when others need it. Every tenth try,
# and the one that would declare it lost, gets the long wait, so that a slow module is not shut out.
LONG_WAIT_S = 0.1
_SHORT_WAIT_S = 0.022
_LONG_WAIT_EVERY = 10


@dataclass(frozen=True, slots=True)
class Module:
    device: str
    unit: int
    function: int  # The Modbus function that reads its inputs, from 1 to 4.
    # The inputs' names, from `first_input` on. "" is unused, "key.X" is a key, and any other name is a spot.
    wiring: tuple[str, ...]
    debounce_ms: int
    inverted: frozenset[str] = frozenset()  # These inputs read 0 when they are on.
    first_input: int = 0

    @property
    def block(self) -> Block:
        return Block(self.unit, self.function, self.first_input, len(self.wiring))

    def levels(self, values: Sequence[int]) -> dict[str, bool]:
        """Whether each wired input is on."""
        wired = zip(self.wiring, values, strict=True)
        return {name: bool(value) != (name in self.inverted) for name, value in wired if name}


def _is_lost(failures: int, failing_s: float) -> bool:
    return failures >= _LOST_POLLS and failing_s >= _LOST_S


class SensorBus:
    """Calls `report` from its own thread."""

    def __init__(
        self, port: str, baud: int, modules: Sequence[Module], echo: bool, report: Report, framing: Framing = PLAIN
    ) -> None:
        self._report = report
        self._modules = {module.unit: module for module in modules}
        self._debouncers: dict[int, Debouncer] = {}
        self._schedule = PollSchedule(self._modules, _is_lost, _RETRY_S)
        self._link = Link(port, baud, self._serve, self._lost, framing)
        self.pulse = self._link.pulse
        self._master = ModbusMaster(self._link, echo)

    def start(self) -> None:
        self._link.start()

    def stop(self) -> None:
        self._link.stop()

    def _serve(self) -> None:
        self._schedule.port_opened()
        while True:
            began_s = time.monotonic()
            due = self._schedule.due(began_s)
            for unit in due:
                self._poll(self._modules[unit], others_wait=len(due) > 1)
            self._link.pause(began_s + POLL_S - time.monotonic())

    def _poll(self, module: Module, *, others_wait: bool) -> None:
        schedule, unit, asked_s = self._schedule, module.unit, time.monotonic()
        hurried = others_wait and schedule.failures(unit) % _LONG_WAIT_EVERY != 0
        patience_s = _SHORT_WAIT_S if hurried and not schedule.is_last_chance(unit, asked_s) else LONG_WAIT_S
        try:
            levels = module.levels(self._master.read(module.block, patience_s))
        except PollFailed as failure:
            if schedule.failed(unit, time.monotonic(), asked_s=asked_s):
                self._report(LinkDown(module.device, str(failure)))
            return
        if schedule.answered(unit):
            self._debouncers[unit] = Debouncer(levels, module.debounce_ms)
            self._report(LinkUp(module.device, self._debouncers[unit].spots))
        else:
            debouncer = self._debouncers[unit]
            for reading in [*debouncer.flickers(levels), *debouncer.sample(levels, time.monotonic())]:
                self._report(reading)

    def _lost(self, cause: str) -> None:
        for unit, module in self._modules.items():
            if self._schedule.give_up(unit):
                self._report(LinkDown(module.device, cause))
