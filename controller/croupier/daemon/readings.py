"""From what the drivers report to what the table is told."""

import logging
from typing import assert_never

from croupier.daemon.chatter import Chatter
from croupier.table import inputs
from croupier.table.inputs import AnyInput
from croupier.table.setup import INVENTORY, SHOE
from croupier.table.shoe import reports
from croupier_drivers import readings
from croupier_drivers.readings import Reading

log = logging.getLogger(__name__)


class Translator:
    """Keeps from the table, and so from the disk, the edges of spots that come to nothing."""

    def __init__(self, modules: dict[str, list[str]]) -> None:
        self._modules = modules
        self._levels: dict[str, bool] = {}
        self._chatter = Chatter()
        self._unsettled: set[str] = set()

    @property
    def settling(self) -> set[str]:
        """The spots that are worth waiting for."""
        return self._unsettled - self._chatter.suspects.keys()

    def ends_settling(self, reading: Reading) -> bool:
        if isinstance(reading, readings.LinkDown):
            return not self.settling.isdisjoint(self._modules.get(reading.device, ()))
        return isinstance(reading, readings.Settled | readings.Flickered) and reading.spot in self.settling

    def steadied(self, now_ms: int) -> list[AnyInput]:
        """The sensors that have stopped chattering, as they now read."""
        if not self._chatter.suspects:
            return []
        return [inputs.SpotChanged(spot, self._levels[spot]) for spot in self._chatter.steadied(now_ms)]

    def play_went_on(self) -> None:
        self._chatter.play_went_on()

    def _edge(self, reading: readings.Settling | readings.Flickered | readings.Settled, at_ms: int) -> AnyInput | None:
        spot, was = reading.spot, self._levels.get(reading.spot)
        if isinstance(reading, readings.Settled):
            self._levels[spot] = reading.on
        # With no debounce a change comes only as `Settled`.
        is_change = not isinstance(reading, readings.Settled) or spot not in self._unsettled
        (self._unsettled.discard if isinstance(reading, readings.Settled) else self._unsettled.add)(spot)
        if is_change and self._chatter.begins(spot, at_ms):
            log.warning("The sensor %s is chattering, and is not believed until it is steady. Check it.", spot)
            return inputs.Chattering(spot)
        believed = spot not in self._chatter.suspects
        return inputs.SpotChanged(spot, self._levels[spot]) if believed and was != self._levels.get(spot) else None

    def translate(self, reading: Reading, at_ms: int) -> AnyInput | None:
        match reading:
            case readings.CardRead():
                said, index = reading.place or (None, None)
                return inputs.CardRead(reading.card, said=said, index=index)
            case readings.CardKeptBack():
                return inputs.CardRead(None, said=reading.place.to, index=reading.place.number)
            case readings.ValueGiven():
                return reports.ValueGiven(reading.card, *reading.place)
            case readings.CardReused():
                return reports.CardReused(reading.card, *reading.place)
            case readings.ShoeStarted():
                return reports.ShoeStarted()
            case readings.ShoeResult():
                return inputs.ShoeResult(reading.winner, reading.pairs)
            case readings.NoRead():
                return inputs.NoRead(reading.code)
            case readings.CutCardRead():
                return inputs.CutCardRead()
            case readings.Repeat():
                return inputs.Noted("repeat", reading.code)
            case readings.Unknown():
                return inputs.Noted("unknown", reading.text)
            case readings.Pressed():
                return inputs.KeyPressed(reading.key)
            case readings.Settling() | readings.Flickered() | readings.Settled():
                return self._edge(reading, at_ms)
            case readings.StackRead():
                if reading.doubt:
                    log.warning("The amount on %s is unknown. %s", reading.spot, readings.DOUBTS[reading.doubt])
                return inputs.StackRead(
                    reading.spot, reading.amount, reading.doubt == "unknown_chip", age_ms=reading.age_ms
                )
            case readings.InventoryReplaced():
                log.info("The chip inventory has been replaced. It lists %d chips.", reading.chips)
                return inputs.LinkUp(INVENTORY, {})
            case readings.InventoryRefused():
                log.error("The new chip inventory is refused, and the old one stays in force. %s", reading.cause)
                return inputs.LinkDown(INVENTORY)
            case readings.LinkUp():
                log.info("%s: connected.", reading.device)
                self._levels |= reading.spots
                return inputs.LinkUp(reading.device, dict(reading.spots))
            case readings.LinkDown():
                log.warning("%s: %s The table keeps trying.", reading.device, reading.cause)
                for spot in self._modules.get(reading.device, ()):
                    self._unsettled.discard(spot)
                    self._chatter.suspects.pop(spot, None)
                return inputs.LinkDown(reading.device)
            case readings.Garbled():
                log.warning("%s: %s", SHOE, reading.cause)
                return None
            case _:
                assert_never(reading)
