"""Checks the modules of one bus, and looks for those that do not answer as configured."""

import statistics
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from croupier.config.table import Bus
from croupier.doctor.devices import input_search
from croupier.doctor.devices.input_search import PATIENT_S
from croupier.doctor.devices.module_search import Search
from croupier.doctor.devices.serial_settings import SerialSettings
from croupier.doctor.findings import Finding, Level, set_keys, unknown
from croupier_drivers.ports.link import LinkLost, Port, is_bare_tcp, is_modbus_tcp, is_remote
from croupier_drivers.sensors.debounce import KEY_PREFIX
from croupier_drivers.sensors.modbus import REFUSALS, Block, ModbusMaster, PollFailed
from croupier_drivers.sensors.sensor_bus import LONG_WAIT_S, Module

_POLLS: Final = 20
_TOO_MANY_FAILURES: Final = 3
_SHORT_PRESS_MS: Final = 50
_SLOWEST_S: Final = 1.0
_BUS_CHECKS: Final = "Check the bus's wires and termination, and that no two modules share a unit."
_SERVER_CHECKS: Final = "Check the host and TCP port in `port`, and that no other program is connected to it."


class BusCheck:
    def __init__(self, bus: Bus, *, thorough: bool) -> None:
        self._bus, self._thorough, self._echo = bus, thorough, bus.echo
        self._line = SerialSettings(bus.port, bus.baud, bus.framing)
        self._checks = _SERVER_CHECKS if is_modbus_tcp(bus.port) else _BUS_CHECKS
        self._cycle_ms = 0.0
        self._working: set[int] = set()
        self._unheard: dict[Module, PollFailed] = {}

    def findings(self) -> Iterator[Finding]:
        bus = self._bus
        with self._line.open() as port:
            try:
                yield from self._poll_all(port)
            except LinkLost:
                if not is_bare_tcp(bus.port):
                    raise
                hung_up = PollFailed("garbled", f"{bus.port} takes the connection and then closes it.", "", b"")
                self._checks, self._unheard = _SERVER_CHECKS, {bus.modules[0]: hung_up}
        # The search opens the port itself, so it must be closed by now.
        units = {module.unit for module in bus.modules}
        search = Search(self._line, self._echo, units, self._working, thorough=self._thorough)
        for module, failure in self._unheard.items():
            yield Finding("...", module.device, f"{failure.fact} Trying other settings.")
            yield self._look_for(search, module, failure)
        if self._cycle_ms > _SHORT_PRESS_MS:
            text = f"Polling this bus once takes {self._cycle_ms:.0f} ms, so a short press may be missed."
            faster = "" if is_modbus_tcp(bus.port) else "Raise the baud rate, in the modules and in `baud`. "
            yield Finding("warn", bus.modules[0].device, f"{text} {faster}Fewer modules on a port are polled sooner.")

    def _poll_all(self, port: Port) -> Iterator[Finding]:
        bus, first = self._bus, self._bus.modules[0]
        # It listens three times, since one burst may be left over from before.
        if port.read(PATIENT_S / 2) and (some := port.read(PATIENT_S)) and (more := port.read(PATIENT_S)):
            checks = "Check that it is not the shoe's port, that the bus has no other master, and its bias resistors."
            checks = _SERVER_CHECKS if is_modbus_tcp(bus.port) else checks
            yield unknown(first.device, f"Bytes come from {bus.port} unasked.", checks, some + more)
            return
        self._echo = _echoes(port, first.block, bus.echo)
        if self._echo != bus.echo:
            fact = "echoes each request" if self._echo else "does not echo requests"
            yield Finding("FAIL", first.device, f"The adapter {fact}. Set `echo = {str(self._echo).lower()}`.")
        master = ModbusMaster(port, self._echo)
        for module in bus.modules:
            yield from self._sample(master, module)

    def _sample(self, master: ModbusMaster, module: Module) -> Iterator[Finding]:
        times_ms: list[float] = []
        failures: list[PollFailed] = []
        values: tuple[int, ...] = ()
        while len(times_ms) + len(failures) < _POLLS and len(failures) < _TOO_MANY_FAILURES:
            began_s = time.monotonic()
            try:
                # A module that has not been heard gets one long wait, which shows whether it is only slow.
                values = master.read(module.block, PATIENT_S if failures and not times_ms else _SLOWEST_S)
                times_ms.append((time.monotonic() - began_s) * 1000)
            except PollFailed as failure:
                failures.append(failure)
        if times_ms:
            self._working.add(module.unit)
            self._cycle_ms += (poll_ms := statistics.median(times_ms))
            yield self._quality(module, poll_ms, master.wire_s(module.block) * 1000, failures, len(times_ms))
            yield from _at_rest(module, values)
        elif failures[-1].fault == "exception":
            yield self._advice(module, master, self._line, module.unit, failures[-1])
        else:
            self._unheard[module] = max(failures, key=lambda failure: failure.fault != "silent")

    def _quality(
        self, module: Module, poll_ms: float, wire_ms: float, failures: list[PollFailed], answered: int
    ) -> Finding:
        if failures:
            level: Level = "FAIL" if len(failures) >= _TOO_MANY_FAILURES else "warn"
            fact = f"{len(failures)} of {len(failures) + answered} polls of unit {module.unit} failed."
            return unknown(module.device, fact, self._checks, failures[-1].heard, level)
        text = f"Unit {module.unit} answers in {poll_ms:.0f} ms"
        if poll_ms - wire_ms > LONG_WAIT_S * 1000:
            remedy = f"Lower its reply delay{', or that of the network or server' * is_remote(self._bus.port)}."
            return Finding("FAIL", module.device, f"{text}, too late for the table. {remedy}")
        return Finding("ok", module.device, f"{text}, {answered} times out of {answered}.")

    def _look_for(self, search: Search, module: Module, failure: PollFailed) -> Finding:
        port, silent = self._bus.port, failure.fault == "silent"
        # Garbled replies come from a module that is at this unit, so only its line is in doubt.
        found = search.find(module.block, any_unit=silent)
        if found and search.answers(self._line, module.block):
            return self._recovered(module, failure)
        if found:
            with suppress(LinkLost), found[0].open() as opened:
                return self._advice(module, search.master(opened), *found, failure)
        if not silent:
            checks = self._checks
        elif is_remote(port):
            checks = failure.remedy
        else:
            checks = "Check its power, and try swapping the A and B wires."
            checks += "" if self._thorough else " --thorough tries every unit at every rate."
        return unknown(module.device, f"{failure.fact} No other setting did better.", checks, failure.heard)

    def _recovered(self, module: Module, first: PollFailed) -> Finding:
        fact = f"{first.fact} Later it answered, with nothing changed."
        return unknown(module.device, fact, f"Check its power. {self._checks}", first.heard)

    def _advice(
        self, module: Module, master: ModbusMaster, line: SerialSettings, unit: int, first: PollFailed
    ) -> Finding:
        """Gives the advice for a module that answers at other settings, if only with an exception."""
        wanted, text = module.block._replace(unit=unit), f"A module answers as unit {unit} at {line}."
        answer = input_search.ask(master, wanted)
        if not isinstance(answer, PollFailed):
            remedy = self._remedy(module, line, wanted)
            return Finding("FAIL", module.device, text + remedy) if remedy else self._recovered(module, first)
        if answer.code is not None and answer.code not in REFUSALS:
            return unknown(module.device, f"{text} {answer.fact}", answer.remedy, answer.heard)
        found = input_search.blocks_of(master, wanted)
        block = input_search.likeliest(master, wanted, found)
        text += f" It reads {'; '.join(map(_span, [block] if block else found)) or 'nothing that was tried'}."
        if block and (remedy := self._remedy(module, line, block)):
            return Finding("FAIL", module.device, text + remedy)
        checks = "Check that it is the right device, and look up `function` and `first_input` in its manual."
        return unknown(module.device, f"{answer.fact} {text}", checks, answer.heard)

    def _remedy(self, module: Module, line: SerialSettings, block: Block) -> str:
        text, wanted = "", module.block
        configured, keys = self._line.keys() | _keys(wanted), line.keys() | _keys(block)
        if self._working and line != self._line:
            keys |= self._line.keys()
            text = f" The others on its bus work, so set it to {self._line} with its maker's tool."
            if block.unit in self._working:
                keys["unit"] = module.unit
                text += f" Make it unit {module.unit} too."
        text += set_keys(keys, configured)
        if block.inputs < wanted.inputs:
            return f"{text} It has {block.inputs} inputs, and `wiring` lists {wanted.inputs}. Shorten that."
        if block.function == wanted.function and 0 < wanted.first - block.first < block.inputs:
            return f"{text} Or, if the wires do begin at address {wanted.first}, end `wiring` at the last input."
        return text


def _echoes(port: Port, block: Block, configured: bool) -> bool:
    """Whether the adapter echoes. The config is believed unless a poll shows otherwise."""
    answer = input_search.ask(ModbusMaster(port, configured), block)
    if isinstance(answer, PollFailed) and (answer.fault in ("echo", "no_echo") or (configured and not answer.heard)):
        return not configured
    return configured


def _keys(block: Block) -> dict[str, str | int]:
    return {"unit": block.unit, "function": block.function, "first_input": block.first}


def _span(block: Block) -> str:
    more = " and perhaps on" * (block.inputs >= input_search.MOST_INPUTS)
    return f"addresses {block.first} to {block.first + block.inputs - 1}{more} with function {block.function}"


def _at_rest(module: Module, values: tuple[int, ...]) -> Iterator[Finding]:
    on = [name for name, level in module.levels(values).items() if level]
    keys = [name for name in on if name.startswith(KEY_PREFIX)]
    if on and not input_search.look_like_inputs(values):
        fact = f"On now: {', '.join(on)}. Its registers hold other values than on and off."
        checks = "Check `function` and `first_input` against its manual, and try each input with --watch."
        heard = b"".join(value.to_bytes(2) for value in values)
        yield unknown(module.device, fact, checks, heard, "FAIL" if keys else "warn")
        return
    remedy = "check the wiring, and add or remove it in `inverted`; --learn-wiring works that out."
    if keys:
        yield Finding("FAIL", module.device, f"Pressed now: {', '.join(keys)}. If no finger is on it, {remedy}")
    if spots := [name for name in on if name not in keys]:
        yield Finding("warn", module.device, f"Covered now: {', '.join(spots)}. If nothing lies there, {remedy}")
