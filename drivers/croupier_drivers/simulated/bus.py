"""An RS-485 bus of Modbus RTU digital-input modules."""

import struct
import threading
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from modbus_tk.utils import calculate_crc

from croupier_drivers.sensors.debounce import KEY_PREFIX
from croupier_drivers.sensors.sensor_bus import Module
from croupier_drivers.simulated.cable import Cable
from croupier_drivers.simulated.device import SimulatedDevice

_REQUEST_BYTES = 8
_ILLEGAL_FUNCTION = 1
_ILLEGAL_ADDRESS = 2
_SLICE_S = 0.05
_POLLS_WAIT_S = 5.0


class SimulatedBus(SimulatedDevice):
    """Answers in its own thread. Each module has its wiring's inputs, rounded up to a multiple of eight."""

    def __init__(self, path: Path, modules: Sequence[Module], echo: bool = False) -> None:
        self.path, self._modules, self._echo = path, tuple(modules), echo
        self._cable = Cable(path)
        self._changed = threading.Condition()
        self._on = {name: False for module in modules for name in module.wiring if name}
        self._silent = {module.device: False for module in modules}
        self._polls: Counter[str] = Counter()
        self._plugging = threading.Lock()
        self._plugged = False
        self.plug()

    def set(self, name: str, on: bool) -> None:
        """`name` is as in the wiring. `on` means a chip or a finger, whatever the input's polarity."""
        with self._changed:
            if name not in self._on:
                raise KeyError(f"no input is wired as {name!r}")
            self._on[name] = on

    def press(self, key: str) -> bool:
        """Presses and releases a key such as "next", and says whether the driver polled it both down and up."""
        name = KEY_PREFIX + key
        modules = [module for module in self._modules if name in module.wiring]
        # A key that is down at the driver's first poll is no press.
        seen = all(self._polls[module.device] for module in modules) or self._await(modules, 1)
        for on in (True, False):
            self.set(name, on)
            # The second request shows that the driver has reported on the first answer.
            seen = seen and self._await(modules, 2)
        return seen

    def await_polls(self, count: int) -> bool:
        """Waits until each module that is not silent has answered `count` more polls. It gives False at a time-out."""
        return self._await([module for module in self._modules if not self._silent[module.device]], count)

    def silence(self, device: str, silent: bool) -> None:
        with self._changed:
            if device not in self._silent:
                raise KeyError(f"no module is called {device!r}")
            self._silent[device] = silent
            self._changed.notify_all()

    def unplug(self) -> None:
        with self._plugging:
            if self._plugged:
                with self._changed:
                    self._plugged = False
                    self._changed.notify_all()
                self._thread.join()
                self._cable.unplug()

    def plug(self) -> None:
        with self._plugging:
            if not self._plugged:
                self._cable.plug()
                self._polls.clear()
                self._plugged = True
                self._thread = threading.Thread(target=self._serve, name=f"simulated {self.path}", daemon=True)
                self._thread.start()

    def _await(self, modules: Sequence[Module], count: int) -> bool:
        with self._changed:
            goals = {module.device: self._polls[module.device] + count for module in modules}

            def reached() -> bool:
                return all(self._polls[device] >= goal for device, goal in goals.items())

            def hopeless() -> bool:
                return not self._plugged or any(self._silent[device] for device in goals)

            self._changed.wait_for(lambda: reached() or hopeless(), _POLLS_WAIT_S + count * _SLICE_S)
            return bool(goals) and reached()

    def _serve(self) -> None:
        pending = b""
        while self._plugged:
            pending += self._cable.read(_SLICE_S)
            while len(pending) >= _REQUEST_BYTES:
                request = pending[:_REQUEST_BYTES]
                if _framed(request[:-2]) == request:
                    self._cable.write((request if self._echo else b"") + self._answer(request))
                    pending = pending[_REQUEST_BYTES:]
                else:
                    pending = pending[1:]

    def _answer(self, request: bytes) -> bytes:
        unit, function, first, count = struct.unpack(">BBHH", request[:-2])
        with self._changed:
            present = [module for module in self._modules if module.unit == unit and not self._silent[module.device]]
            if not present:
                return b""
            module = next((module for module in present if module.function == function), None)
            if module is None:
                return _framed(bytes([unit, function | 0x80, _ILLEGAL_FUNCTION]))
            first -= module.first_input
            if first < 0 or first + count > (len(module.wiring) + 7) // 8 * 8:
                return _framed(bytes([unit, function | 0x80, _ILLEGAL_ADDRESS]))
            inputs = enumerate(module.wiring[first : first + count])
            bits = sum(1 << at for at, name in inputs if name and self._on[name] != (name in module.inverted))
            self._polls[module.device] += 1
            self._changed.notify_all()
        if module.block.in_registers:
            data = struct.pack(f">{count}H", *(bits >> at & 1 for at in range(count)))
        else:
            data = bits.to_bytes((count + 7) // 8, "little")
        return _framed(bytes([unit, function, len(data)]) + data)


def _framed(body: bytes) -> bytes:
    return body + struct.pack(">H", calculate_crc(body))
