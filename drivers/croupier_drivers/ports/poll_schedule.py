"""Which readers of a bus are asked next, and when one is given up. It has no clock: times are given."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

_LOST_PASSES: Final = 3
_LOST_S: Final = 1.0  # two failed passes are enough if they are this far apart
_PROBE_S: Final = 1.0


@dataclass(slots=True)
class _Standing:
    up: bool | None = None  # None until it has answered or been given up
    failures: int = 0
    failing_since_s: float = 0.0
    asked_s: float = 0.0


class Rota:
    def __init__(self, addresses: Iterable[int]) -> None:
        self._readers = {address: _Standing() for address in addresses}
        self._probe_at_s = 0.0

    def due(self, now_s: float) -> list[int]:
        """The bus is deaf while it waits for a lost reader, so those take turns, and seldom if others work."""
        working = [address for address, reader in self._readers.items() if reader.up is not False]
        lost = [address for address in self._readers if address not in working]
        if lost and (not working or now_s >= self._probe_at_s):
            return [*working, min(lost, key=lambda address: self._readers[address].asked_s)]
        return working

    def is_up(self, address: int) -> bool:
        return bool(self._readers[address].up)

    def answered(self, address: int) -> bool:
        """True if it has just come up."""
        was_up, self._readers[address] = self._readers[address].up, _Standing(up=True)
        if not was_up:
            self._probe_at_s = 0.0  # whatever brought it back may have brought others
        return not was_up

    def failed(self, address: int, now_s: float) -> bool:
        """True if it is lost by this."""
        reader = self._readers[address]
        if not reader.failures:
            reader.failing_since_s = now_s
        reader.failures, reader.asked_s = reader.failures + 1, now_s
        if reader.up is False:
            self._probe_at_s = now_s + _PROBE_S
        hopeless = reader.failures >= _LOST_PASSES or now_s >= reader.failing_since_s + _LOST_S
        return hopeless and self.give_up(address)

    def give_up(self, address: int) -> bool:
        """True unless it was lost already."""
        was_up, self._readers[address].up = self._readers[address].up, False
        return was_up is not False
