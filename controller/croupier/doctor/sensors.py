"""Checks the modules of one bus, and looks for those that do not answer as configured."""

import statistics
import time
from collections.abc import Iterator
from typing import Final, Literal

from croupier.config.table import Bus
from croupier.doctor import search
from croupier.doctor.findings import Finding
from croupier.doctor.search import PATIENT_S, Answer
from croupier.doctor.shoe import BAUD_RATES
from croupier_drivers.debounce import KEY_PREFIX
from croupier_drivers.link import Port
from croupier_drivers.modbus import ModbusMaster, PollFailed
from croupier_drivers.sensors import Module

_POLLS: Final = 20
_TOO_MANY_FAILURES: Final = 3
_TABLES_PATIENCE_MS: Final = 100
_SHORT_PRESS_MS: Final = 50
_UNITS: Final = range(1, 248)
_LIKELY_UNITS: Final = range(1, 5)


class BusCheck:
    def __init__(self, bus: Bus, *, thorough: bool) -> None:
        self._bus, self._thorough, self._echo = bus, thorough, bus.echo
        self._cycle_ms = 0.0
        self._working = False
        self._asked: set[tuple[int, int]] = set()  # baud rate and unit

    def findings(self) -> Iterator[Finding]:
        bus, subject, silent = self._bus, self._bus.modules[0].device, []
        with Port(bus.port, bus.baud, bus.framing) as port:
            # Twice, since one burst may be left over from before.
            if port.read(PATIENT_S / 2) and port.read(PATIENT_S) and port.read(PATIENT_S):
                remedy = (
                    "Check that it is not the shoe's port, that the bus has no other master, and its bias resistors."
                )
                yield Finding("FAIL", subject, f"Bytes come from {bus.port} unasked. {remedy}")
                return
            self._echo = search.echoes(port)
            if self._echo != bus.echo:
                fact = "echoes each request" if self._echo else "does not echo requests"
                yield Finding("FAIL", subject, f"The adapter {fact}. Set `echo = {str(self._echo).lower()}`.")
            master = ModbusMaster(port, self._echo)
            for module in bus.modules:
                findings = list(self._sample(master, module))
                silent += [] if findings else [module]
                yield from findings
        self._asked = {(bus.baud, module.unit) for module in bus.modules}
        for module in silent:
            yield Finding("...", module.device, f"Unit {module.unit} is silent at {bus.baud} baud. Looking for it.")
            yield self._look_for(module)
        if self._cycle_ms > _SHORT_PRESS_MS:
            text = f"Polling this bus once takes {self._cycle_ms:.0f} ms, so a short press may be missed."
            yield Finding("warn", subject, f"{text} Raise the baud rate, in the modules and in `baud`.")

    def _sample(self, master: ModbusMaster, module: Module) -> Iterator[Finding]:
        """Yields nothing for a module that is silent."""
        times_ms: list[float] = []
        failures: list[PollFailed] = []
        bits: list[int] = []
        while len(times_ms) + len(failures) < _POLLS and len(failures) < _TOO_MANY_FAILURES:
            began_s = time.monotonic()
            try:
                bits = master.read_inputs(module.unit, module.function, len(module.wiring), PATIENT_S)
                times_ms.append((time.monotonic() - began_s) * 1000)
            except PollFailed as failure:
                failures.append(failure)
        if times_ms:
            self._working = True
            self._cycle_ms += (poll_ms := statistics.median(times_ms))
            yield _quality(module, poll_ms, len(failures), len(failures) + len(times_ms))
            yield from _at_rest(module, bits)
        elif failures[-1].fault == "exception":
            answer = search.describe(master, self._bus.baud, module.unit, module.function, len(module.wiring))
            yield Finding("FAIL", module.device, self._advice(module, answer))
        elif failures[-1].fault != "silent":
            yield self._look_for(module, otherwise=str(failures[-1]))

    def _look_for(self, module: Module, otherwise: str | None = None) -> Finding:
        bus = self._bus
        # A serial server's rate is set on the server.
        others = [] if bus.port.lower().startswith("socket://") else [baud for baud in BAUD_RATES if baud != bus.baud]
        theirs = {other.unit for other in bus.modules} - {module.unit, 1}
        rounds = [(baud, [module.unit, *_LIKELY_UNITS]) for baud in others]
        rounds.insert(0, (bus.baud, list(_LIKELY_UNITS)))
        rounds += [(baud, list(_UNITS)) for baud in (bus.baud, *(others if self._thorough else ()))]
        # Garbled replies come from a module that is at this unit, so only its rate is in doubt.
        for baud, units in [(baud, [module.unit]) for baud in others] if otherwise else rounds:
            fresh = [unit for unit in dict.fromkeys(units) if (baud, unit) not in self._asked and unit not in theirs]
            answer = search.find(bus, baud, self._echo, fresh, module.function, len(module.wiring))
            self._asked |= {(baud, unit) for unit in ([answer.unit] if answer else fresh)}
            if answer:
                return Finding("FAIL", module.device, self._advice(module, answer))
        remedy = "Check its power and `parity`, and try swapping the A and B wires."
        more = "" if self._thorough or not others else " --thorough tries every unit at every rate."
        return Finding("FAIL", module.device, otherwise or f"No module on {bus.port} answers for it. {remedy}{more}")

    def _advice(self, module: Module, answer: Answer) -> str:
        text = f"A module answers as unit {answer.unit} at {answer.baud} baud."
        if answer.function is None:
            return f"{text} It has no digital inputs. Check that it is the right device, and `unit`."
        found = {"baud": answer.baud, "unit": answer.unit, "function": answer.function}
        configured = {"baud": self._bus.baud, "unit": module.unit, "function": module.function}
        if self._working and answer.baud != self._bus.baud:
            text += f" The others on its bus work, so set it to {self._bus.baud} baud with its maker's tool."
            del found["baud"]
        if changes := [f"`{key} = {value}`" for key, value in found.items() if value != configured[key]]:
            text += f" Set {' and '.join(changes)}."
        if answer.inputs < len(module.wiring):
            text += f" It has {answer.inputs} inputs, and `wiring` lists {len(module.wiring)}. Shorten that."
        return text


def _quality(module: Module, poll_ms: float, failed: int, polls: int) -> Finding:
    if failed:
        remedy = "Check the bus's wires and termination, and that no two modules share a unit."
        level: Literal["FAIL", "warn"] = "FAIL" if failed >= _TOO_MANY_FAILURES else "warn"
        return Finding(level, module.device, f"{failed} of {polls} polls of unit {module.unit} failed. {remedy}")
    text = f"Unit {module.unit} answers in {poll_ms:.0f} ms"
    if poll_ms > _TABLES_PATIENCE_MS:
        return Finding(
            "FAIL", module.device, f"{text}, too late for the table. Lower its reply delay, or raise `baud`."
        )
    return Finding("ok", module.device, f"{text}, {polls} times out of {polls}.")


def _at_rest(module: Module, bits: list[int]) -> Iterator[Finding]:
    on = [name for name, bit in zip(module.wiring, bits, strict=True) if name and bit != (name in module.inverted)]
    remedy = "check the wiring, and add or remove it in `inverted`; --learn-wiring works that out."
    if keys := [name for name in on if name.startswith(KEY_PREFIX)]:
        yield Finding("FAIL", module.device, f"Pressed now: {', '.join(keys)}. If no finger is on it, {remedy}")
    if spots := [name for name in on if name not in keys]:
        yield Finding("warn", module.device, f"Covered now: {', '.join(spots)}. If nothing lies there, {remedy}")
