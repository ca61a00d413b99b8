"""From what the drivers report to what the table is told."""

import logging
from typing import assert_never

from croupier.table import inputs
from croupier.table.inputs import AnyInput
from croupier.table.setup import SHOE
from croupier_drivers import readings
from croupier_drivers.readings import Reading

log = logging.getLogger(__name__)


class Translator:
    """Keeps from the table, and so from the disk, the edges of spots that come to nothing."""

    def __init__(self, modules: dict[str, list[str]]) -> None:
        self._modules = modules
        self._levels: dict[str, bool] = {}
        self.settling: set[str] = set()

    def ends_settling(self, reading: Reading) -> bool:
        if isinstance(reading, readings.LinkDown):
            return not self.settling.isdisjoint(self._modules.get(reading.device, ()))
        return isinstance(reading, readings.Settled) and reading.spot in self.settling

    def translate(self, reading: Reading) -> AnyInput | None:
        match reading:
            case readings.CardRead():
                return inputs.CardRead(reading.card)
            case readings.NoRead():
                return inputs.NoRead(reading.code)
            case readings.CutCard():
                return inputs.CutCardRead()
            case readings.Repeat():
                return inputs.Noted("repeat", reading.code)
            case readings.Unknown():
                return inputs.Noted("unknown", reading.text)
            case readings.Pressed():
                return inputs.KeyPressed(reading.key)
            case readings.Settled():
                self.settling.discard(reading.spot)
                was, self._levels[reading.spot] = self._levels.get(reading.spot), reading.on
                return None if was == reading.on else inputs.SpotChanged(reading.spot, reading.on)
            case readings.Settling():
                self.settling.add(reading.spot)
                return None
            case readings.LinkUp():
                log.info("%s: connected.", reading.device)
                self._levels |= reading.spots
                return inputs.LinkUp(reading.device, dict(reading.spots))
            case readings.LinkDown():
                log.warning("%s: %s The table keeps trying.", reading.device, reading.cause)
                self.settling.difference_update(self._modules.get(reading.device, ()))
                return inputs.LinkDown(reading.device)
            case readings.Garbled():
                log.warning("%s: %s", SHOE, reading.cause)
                return None
            case _:
                assert_never(reading)
