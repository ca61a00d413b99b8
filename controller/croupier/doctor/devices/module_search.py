"""Finds the settings and the unit at which a Modbus module answers. It only ever reads, which changes no device."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Final

from croupier.doctor.devices.input_search import PATIENT_S
from croupier.doctor.devices.serial_settings import SerialSettings
from croupier_drivers.ports.bad_answer import IDLE
from croupier_drivers.ports.link import (
    MODBUS_TCP,
    PLAIN,
    RAW_TCP,
    LinkLost,
    Port,
    as_raw_tcp,
    is_bare_tcp,
    is_modbus_tcp,
)
from croupier_drivers.sensors.modbus import FUNCTIONS, MOST_UNITS, Block, ModbusMaster, PollFailed

_HURRIED_S: Final = 0.02
_LATE_POLLS: Final = 8  # A reply may come this many hurried polls late.
_SECOND_LOOKS: Final = 24  # This bounds the search of a noisy bus.
_PROOFS: Final = 3
_LIKELY_UNITS: Final = (1, 2, 3, 4)
_FACTORY_BAUD: Final = 9600
_CONTROL_BAUD: Final = 4800  # A module that answers at this rate too is on a port that ignores the rate.


class _Tap(Port):
    """Notes whether more comes than an echo and stray bytes, even so late that the Modbus master throws it away."""

    def __init__(self, line: SerialSettings, echo: bool) -> None:
        super().__init__(*line)
        self._echo, self._surplus = echo, 0

    def write(self, data: bytes) -> None:
        super().write(data)
        self._surplus = -len(data.translate(None, IDLE)) if self._echo else 0

    def read(self, wait_s: float, limit: int = 256) -> bytes:
        data = super().read(wait_s, limit)
        self._surplus += len(data.translate(None, IDLE))
        return data

    @property
    def heard(self) -> bool:
        return self._surplus > 0


class Search:
    """Searches for the modules of one bus. `units` are theirs, and `working` those that answer as configured."""

    def __init__(self, line: SerialSettings, echo: bool, units: set[int], working: set[int], *, thorough: bool) -> None:
        self._line, self._echo, self._taken, self._working, self._thorough = line, echo, set(units), working, thorough
        self._asked: set[tuple[SerialSettings, Block]] = set()

    def master(self, port: Port) -> ModbusMaster:
        return ModbusMaster(port, self._echoes(port.port))

    def find(self, wanted: Block, *, any_unit: bool) -> tuple[SerialSettings, int] | None:
        """Finds the settings at which a module answers every time, although none does at the configured ones."""
        wanted = wanted._replace(inputs=1)
        for line, blocks in self._rounds(wanted, any_unit):
            fresh = [block for block in dict.fromkeys(blocks) if (line, block) not in self._asked]
            # Not every adapter can do every setting, and a server may hang up on another protocol.
            with suppress(LinkLost):
                if found := self._first_to_answer(line, fresh):
                    self._asked.add((line, found))
                    if proven := self._proven(line, found):
                        self._taken.add(found.unit)
                        return proven, found.unit
        return None

    def answers(self, line: SerialSettings, block: Block) -> int:
        """Polls a few times, and counts the answers."""
        with suppress(LinkLost), line.open() as port:
            return sum(_answers(self.master(port), block, PATIENT_S) for _ in range(_PROOFS))
        return 0

    def _rounds(self, wanted: Block, any_unit: bool) -> Iterator[tuple[SerialSettings, Iterable[Block]]]:
        def units(line: SerialSettings, numbers: Iterable[int]) -> list[Block]:
            numbers = [*numbers, *[MOST_UNITS + 1] * is_modbus_tcp(line.port)] if any_unit else []
            return [wanted._replace(unit=unit) for unit in numbers if unit not in self._taken]

        line, others = self._line, self._line.others()
        if is_bare_tcp(line.port):
            other = line._replace(port=_other_protocol(line.port))
            yield other, [wanted, *units(other, _LIKELY_UNITS)]
        if any_unit:
            # Some modules keep silent where they should send an exception.
            asks = [wanted._replace(function=each, first=at) for each in FUNCTIONS for at in (wanted.first, 0, 1)]
            yield line, [*units(line, _LIKELY_UNITS), *asks]
        for other in others:
            yield other, [wanted, *units(other, _LIKELY_UNITS)]
        if any_unit and 1 in self._working and (factory := SerialSettings(line.port, _FACTORY_BAUD, PLAIN)) in others:
            yield factory, [wanted._replace(unit=1)]
        for each in (line, *(others if self._thorough else ())) if any_unit else ():
            yield each, units(each, range(1, MOST_UNITS + 1))

    def _first_to_answer(self, line: SerialSettings, blocks: list[Block]) -> Block | None:
        """Each try gets a short wait, and a long one once anything has been heard."""
        recent: deque[Block] = deque(maxlen=_LATE_POLLS)
        looks = 0
        with _Tap(line, self._echoes(line.port)) as tap:
            master = self.master(tap)
            for block in (*blocks, None) if blocks else ():
                if block is None:
                    tap.read(PATIENT_S / 2)
                elif _answers(master, block, _HURRIED_S):
                    return block
                else:
                    recent.append(block)
                heard = tap.heard
                while heard and recent and looks < _SECOND_LOOKS:
                    looks += 1
                    if _answers(master, suspect := recent.pop(), PATIENT_S):
                        return suspect
        self._asked.update((line, block) for block in blocks)
        return None

    def _proven(self, line: SerialSettings, found: Block) -> SerialSettings | None:
        """A port may ignore its settings, and a module may answer only now and then. Neither shows a wrong setting."""
        if self.answers(line, found) < _PROOFS:
            return None
        # A new module may share a working one's unit, if the rate really tells the two apart.
        if found.unit in self._working:
            control = line._replace(baud=_CONTROL_BAUD)
            return None if line.baud == self._line.baud or self.answers(control, found) else line
        return self._line if line == self._line or self.answers(self._line, found) else line

    def _echoes(self, port: str) -> bool:
        return self._echo and not is_modbus_tcp(port)


def _other_protocol(port: str) -> str:
    return as_raw_tcp(port) if is_modbus_tcp(port) else MODBUS_TCP + port[len(RAW_TCP) :].partition("?")[0]


def _answers(master: ModbusMaster, block: Block, patience_s: float) -> bool:
    """Whether a device is there. A Modbus exception counts as an answer."""
    try:
        master.read(block, patience_s)
    except PollFailed as failure:
        return failure.fault == "exception"
    return True
