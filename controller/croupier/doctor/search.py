"""Finds the settings at which a Modbus module answers. It only ever reads inputs, which changes no device."""

from collections import deque
from collections.abc import Iterable
from typing import Final, NamedTuple

from croupier.config.table import Bus
from croupier_drivers.link import Port
from croupier_drivers.modbus import ModbusMaster, PollFailed

PATIENT_S: Final = 0.25
MOST_INPUTS: Final = 64  # that are looked for beyond those in `wiring`

_HURRIED_S: Final = 0.02
_REQUEST_BYTES: Final = 8
_LATE_UNITS: Final = 8  # a reply may come this many hurried polls late
_SECOND_LOOKS: Final = 24  # bounds the search of a noisy bus


class Answer(NamedTuple):
    baud: int
    unit: int
    function: int | None  # None if it is a device with no digital inputs
    inputs: int


class _Tap(Port):
    """Counts the bytes, late ones included, which the Modbus master throws away."""

    heard = 0

    def read(self, wait_s: float, limit: int = 256) -> bytes:
        data = super().read(wait_s, limit)
        self.heard += len(data)
        return data


def echoes(port: Port) -> bool:
    try:
        ModbusMaster(port, echo=False).read_inputs(1, 2, 1, PATIENT_S)
    except PollFailed as failure:
        return failure.fault == "echo"
    return False


def find(bus: Bus, baud: int, echo: bool, units: Iterable[int], function: int, wanted: int) -> Answer | None:
    """The first of these units that answers. Each gets a short wait, and a long one once anything has been heard."""
    recent: deque[int] = deque(maxlen=_LATE_UNITS)
    looks = 0
    with _Tap(bus.port, baud, bus.framing) as tap:
        master = ModbusMaster(tap, echo)
        for unit in (*units, None):
            tap.heard = 0
            if unit is None:
                tap.read(PATIENT_S / 2)
            else:
                recent.append(unit)
                _answers(master, unit, function, 1, _HURRIED_S)
            while tap.heard > (_REQUEST_BYTES if echo and unit else 0) and recent and looks < _SECOND_LOOKS:
                looks += 1
                if _answers(master, suspect := recent.pop(), function, 1, PATIENT_S) is not None:
                    return describe(master, baud, suspect, function, wanted)
    return None


def describe(master: ModbusMaster, baud: int, unit: int, function: int, wanted: int) -> Answer:
    """Of the two functions the one that reads more inputs, and how many up to `wanted`."""
    best = Answer(baud, unit, None, 0)
    for each in (function, 3 - function):
        if best.inputs < wanted and (inputs := width(master, unit, each, wanted)) > best.inputs:
            best = Answer(baud, unit, each, inputs)
    return best


def width(master: ModbusMaster, unit: int, function: int, most: int) -> int:
    low, high, count = 0, most, most
    while low < high:
        low, high = (count, high) if _answers(master, unit, function, count, PATIENT_S) else (low, count - 1)
        count = (low + high + 1) // 2
    return low


def _answers(master: ModbusMaster, unit: int, function: int, count: int, patience_s: float) -> bool | None:
    """False for an exception, which shows that a device is there. None if none is."""
    try:
        master.read_inputs(unit, function, count, patience_s)
    except PollFailed as failure:
        return False if failure.fault == "exception" else None
    return True
