"""Learns which input is which spot or key, and its polarity, by asking for each in turn."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Final, NamedTuple

from croupier.config.table import TableConfig
from croupier.doctor import search
from croupier.doctor.findings import DoctorError
from croupier.doctor.keyboard import Keyboard
from croupier_drivers.debounce import KEY_PREFIX
from croupier_drivers.link import Port
from croupier_drivers.modbus import ModbusMaster, PollFailed
from croupier_drivers.sensors import POLL_S

_TRIES: Final = 5
_STEADY_S: Final = 0.3  # longer than a hand takes to pass over the neighbouring spots
_KEYS: Final = "Enter skips one, s and Enter skips the rest of its kind, q and Enter finishes."


class _Input(NamedTuple):
    module: int  # from 1, as in "sensors-1"
    number: int

    def __str__(self) -> str:
        return f"sensors-{self.module} input {self.number}"


def learn_wiring(config: TableConfig, say: Callable[[str], None], wait_s: float) -> str:
    """Gives the lines for the config, which is the installer's and is not changed."""
    if not config.sensors:
        raise DoctorError('There is no [[sensors]] section. Add one for each module, with its port and wiring = [""].')
    with ExitStack() as stack:
        buses = config.buses()
        masters = {bus.port: ModbusMaster(stack.enter_context(Port(bus.port, bus.baud)), bus.echo) for bus in buses}
        lesson = _Lesson(config, masters, say, wait_s)
        lesson.run()
    if not lesson.names:
        raise DoctorError("No input changed, so nothing was learnt. Check the sensors' power, and look with --watch.")
    return "\n".join(lesson.lines())


class _Lesson:
    def __init__(
        self, config: TableConfig, masters: dict[str, ModbusMaster], say: Callable[[str], None], wait_s: float
    ) -> None:
        self._config, self._masters, self._say, self._wait_s = config, masters, say, wait_s
        self._keyboard = Keyboard()
        self._widths = [
            search.width(masters[each.port], each.unit, each.function, max(search.MOST_INPUTS, len(each.wiring))) or 1
            for each in config.sensors
        ]
        self._at_rest = self._high()
        self.names: dict[_Input, str] = {}

    def run(self) -> None:
        self._say("Take every chip off the table and every finger off the keys. Then press Enter.")
        self._keyboard.line(self._wait_s)
        self._at_rest = self._high()
        self._say(_KEYS)
        skipped = set()
        for name in self._config.input_names():
            kind = KEY_PREFIX if name.startswith(KEY_PREFIX) else name.partition(".")[2]
            typed = None if kind in skipped else self._learn(name)
            if typed == "q":
                return
            if typed == "s":
                skipped.add(kind)

    def lines(self) -> Iterator[str]:
        for module, section in enumerate(self._config.sensors, 1):
            mine = {each.number: name for each, name in sorted(self.names.items()) if each.module == module}
            wiring = [mine.get(number, "") for number in range(max(mine, default=0) + 1)]
            inverted = [name for number, name in mine.items() if _Input(module, number) in self._at_rest]
            yield f"\n# For [[sensors]] number {module}, unit {section.unit}:"
            yield f"wiring = {json.dumps(wiring)}\ninverted = {json.dumps(inverted)}"

    def _learn(self, name: str) -> str | None:
        """Gives what was typed instead, if anything was."""
        is_key = name.startswith(KEY_PREFIX)
        self._say(f"Press {name}." if is_key else f"Put a chip on {name}.")
        for changed in self._changes(0 if is_key else _STEADY_S):
            if isinstance(changed, str):
                return changed
            if len(changed) > 1:
                self._say(f"  Several are on: {', '.join(map(str, sorted(changed)))}. Leave only {name}.")
            for found in changed if len(changed) == 1 else ():
                if found in self.names:
                    self._say(f"  That is {self.names[found]}'s input. If it is {name} too, their wires touch.")
                    continue
                self.names[found] = name
                polarity = ", inverted" if found in self._at_rest else ""
                self._say(f"  {name} is {found}{polarity}. {'Let go' if is_key else 'Take the chip off'}.")
                return self._await_rest(found)
        self._say(f"  Nothing came, so {name} is skipped.")
        return None

    def _await_rest(self, found: _Input) -> str | None:
        for changed in self._changes(0):
            if isinstance(changed, str):
                return changed
            if found not in changed:
                return None
        raise DoctorError(f"{found} stays on. Clear the spot, or adjust its sensor, and start again.")

    def _changes(self, steady_s: float) -> Iterator[frozenset[_Input] | str]:
        """Each set of inputs that stays away from rest that long, and each typed line, until the wait is over."""
        last, told, since_s = None, None, time.monotonic()
        until_s = since_s + self._wait_s
        while time.monotonic() < until_s:
            changed = self._high() ^ self._at_rest
            if changed != last:
                last, since_s = changed, time.monotonic()
            if changed != told and time.monotonic() >= since_s + steady_s:
                yield (told := changed)
            if (typed := self._keyboard.line()) is not None:
                yield typed
            time.sleep(POLL_S)

    def _high(self) -> frozenset[_Input]:
        return frozenset(
            _Input(module, number)
            for module in range(1, len(self._widths) + 1)
            for number, bit in enumerate(self._read(module))
            if bit
        )

    def _read(self, module: int) -> list[int]:
        section, cause = self._config.sensors[module - 1], ""
        for _ in range(_TRIES):
            try:
                master = self._masters[section.port]
                return master.read_inputs(section.unit, section.function, self._widths[module - 1], search.PATIENT_S)
            except PollFailed as failure:
                cause = str(failure)
        raise DoctorError(f"{cause} With no flag, the doctor looks for the right settings.")
