"""Says which devices of a bus are polled next, and when one counts as lost. It has no clock: times are given.

A bus hears nothing else while it waits for a device that does not answer. So each cycle polls every device that
answered last time, and at most one that did not.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Final

# Takes the number of failed polls in a row and the seconds since the first of them, and says if the device is lost.
LossRule = Callable[[int, float], bool]

_PROBE_S: Final = 1.0  # A bus that has working devices tries one lost device this often.


@dataclass(slots=True)
class _Health:
    up: bool | None = None  # This is None until the device has answered or been lost.
    failures: int = 0
    first_failure_s: float = 0.0
    last_failure_s: float = 0.0


class PollSchedule:
    def __init__(self, addresses: Iterable[int], is_lost: LossRule, retry_s: float = 0.0) -> None:
        """A device that fails but is not yet lost is polled again after `retry_s`."""
        self._devices = {address: _Health() for address in addresses}
        self._is_lost, self._retry_s = is_lost, retry_s
        self._probe_at_s = 0.0

    def due(self, now_s: float) -> list[int]:
        """Gives the addresses to poll in this cycle."""
        working = [address for address, device in self._devices.items() if not device.failures]
        failing = [
            (self._retry_at_s(device), device.last_failure_s, address)
            for address, device in self._devices.items()
            if device.failures
        ]
        if not failing:
            return working
        retry_at_s, _, address = min(failing)
        return [*working, address] if not working or now_s >= retry_at_s else working

    def is_up(self, address: int) -> bool:
        return bool(self._devices[address].up)

    def failures(self, address: int) -> int:
        """Gives the number of its polls that have failed in a row."""
        return self._devices[address].failures

    def is_last_chance(self, address: int, now_s: float) -> bool:
        """Whether one more failure would lose the device."""
        device = self._devices[address]
        failing_s = now_s - device.first_failure_s if device.failures else 0.0
        return device.up is not False and self._is_lost(device.failures + 1, failing_s)

    def answered(self, address: int) -> bool:
        """Notes a good poll, and says whether the device has just come up."""
        was_up, self._devices[address] = self._devices[address].up, _Health(up=True)
        if not was_up:
            self._probe_at_s = 0.0  # Whatever brought this one back may have brought back others.
        return not was_up

    def failed(self, address: int, now_s: float, *, asked_s: float | None = None) -> bool:
        """Notes a failed poll, and says whether the device is lost by it. The rule judges at `asked_s`, or else now."""
        device = self._devices[address]
        is_lost = self.is_last_chance(address, now_s if asked_s is None else asked_s) and self.give_up(address)
        if not device.failures:
            device.first_failure_s = now_s
        device.failures, device.last_failure_s = device.failures + 1, now_s
        if device.up is False:
            self._probe_at_s = now_s + _PROBE_S
        return is_lost

    def give_up(self, address: int) -> bool:
        """Counts the device as lost, and says whether that is news."""
        was_up, self._devices[address].up = self._devices[address].up, False
        return was_up is not False

    def port_opened(self) -> None:
        """Makes every device due, since the port may have been the cause of its failures."""
        for device in self._devices.values():
            device.failures = 0

    def _retry_at_s(self, device: _Health) -> float:
        return self._probe_at_s if device.up is False else device.last_failure_s + self._retry_s
