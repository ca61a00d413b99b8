"""Learns which input is which spot, card sensor or key, and its polarity."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Final

from croupier.config.table import TableConfig
from croupier.doctor.devices import input_search
from croupier.doctor.findings import DoctorError
from croupier.doctor.lessons.one_by_one import Input, Lesson, toml_list
from croupier_drivers.ports.link import Port
from croupier_drivers.sensors.debounce import KEY_PREFIX
from croupier_drivers.sensors.modbus import ModbusMaster, PollFailed

_TRIES: Final = 5


def learn_wiring(config: TableConfig, say: Callable[[str], None], wait_s: float) -> str:
    """Gives the lines for the config, which is the installer's and is not changed."""
    if not config.sensors:
        raise DoctorError('There is no [[sensors]] section. Add one for each module, with its port and wiring = [""].')
    with ExitStack() as stack:
        buses = config.buses()
        masters = {
            bus.port: ModbusMaster(stack.enter_context(Port(bus.port, bus.baud, bus.framing)), bus.echo)
            for bus in buses
        }
        lesson = Lesson(_Modules(config, masters).high, say, wait_s)
        lesson.run({name: _prompt(name, config) for name in config.input_names()})
    if not lesson.names:
        raise DoctorError("No input changed, so nothing was learnt. Check the sensors' power, and look with --watch.")
    return "\n".join(_lines(config, lesson))


def _prompt(name: str, config: TableConfig) -> str:
    if name.startswith(KEY_PREFIX):
        return f"Press {name}."
    return f"Put a chip on {name}." if name in config.bet_spots() else f"Cover the sensor {name}."


def _lines(config: TableConfig, lesson: Lesson) -> Iterator[str]:
    for module, section in enumerate(config.sensors, 1):
        inverted = [
            name for each, name in sorted(lesson.names.items()) if each.section == module and each in lesson.at_rest
        ]
        yield f"\n# For [[sensors]] number {module}, unit {section.unit}:"
        yield f"wiring = {toml_list(lesson.wiring(module, first=0))}\ninverted = {toml_list(inverted)}"


class _Modules:
    def __init__(self, config: TableConfig, masters: dict[str, ModbusMaster]) -> None:
        self._config, self._masters = config, masters
        self._widths = [input_search.widest(masters[each.port], each.block).inputs or 1 for each in config.sensors]

    def high(self) -> frozenset[Input]:
        return frozenset(
            Input(module, number, f"sensors-{module} input {number}")
            for module in range(1, len(self._widths) + 1)
            for number, bit in enumerate(self._read(module))
            if bit
        )

    def _read(self, module: int) -> tuple[int, ...]:
        section, cause = self._config.sensors[module - 1], ""
        for _ in range(_TRIES):
            try:
                master = self._masters[section.port]
                return master.read(section.block._replace(inputs=self._widths[module - 1]), input_search.PATIENT_S)
            except PollFailed as failure:
                cause = str(failure)
        raise DoctorError(f"{cause} With no flag, the doctor looks for the right settings.")
