"""An RS-485 bus of FEIG chip readers."""

import math
import threading
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Final

from croupier_drivers.chips import feig
from croupier_drivers.simulated.cable import Cable
from croupier_drivers.simulated.device import SimulatedDevice

_PAGE: Final = 16  # One reply lists at most this many tags.
_SLICE_S: Final = 0.05
_PASSES_WAIT_S: Final = 10.0


class SimulatedReaders(SimulatedDevice):
    """Answers in its own thread.

    As on real readers, a tag that has answered is quiet until an RF reset, and every field is on at first. A reader
    finds no tag while its own field is off, or while another on its bus is on.
    """

    def __init__(self, path: Path, spots: Mapping[int, str]) -> None:
        self.path, self._spots = path, dict(spots)
        self._changed = threading.Condition()
        self._tags: dict[str, list[int]] = {spot: [] for spot in spots.values()}
        self._quiet: dict[str, set[int]] = {spot: set() for spot in self._tags}
        self._unsent: dict[str, deque[int]] = {spot: deque() for spot in self._tags}
        # Each spot's status is kept with the number of the last pass that gets it.
        self._statuses: dict[str, tuple[int | None, float]] = {}
        self._silent: set[str] = set()
        self._fields_on = set(self._tags)
        self._passes: Counter[str] = Counter()
        self._cable = Cable(path)
        self._plugged = False
        self.plug()

    def put(self, spot: str, uids: Iterable[int]) -> None:
        """Leaves just these chips on the spot."""
        with self._changed:
            if spot not in self._tags:
                raise KeyError(f"no reader is wired as {spot!r}")
            self._tags[spot] = list(uids)

    def silence(self, spot: str, silent: bool) -> None:
        with self._changed:
            (self._silent.add if silent else self._silent.discard)(spot)

    def spoil(self, spot: str, status: int | None, passes: float = math.inf) -> None:
        """Each inventory gets this status, such as `feig.COLLISION`, and at most its first tag. None ends that."""
        with self._changed:
            self._statuses[spot] = status, self._passes[spot] + passes

    def await_passes(self, count: int) -> bool:
        """Waits until each reader that is not silent has made `count` more passes. It gives False at a time-out."""
        with self._changed:
            goals = {spot: self._passes[spot] + count + 1 for spot in self._tags.keys() - self._silent}
            return self._changed.wait_for(
                lambda: all(self._passes[spot] >= goal for spot, goal in goals.items()), _PASSES_WAIT_S
            )

    def plug(self) -> None:
        self._cable.plug()
        self._plugged = True
        self._thread = threading.Thread(target=self._serve, name=f"simulated {self.path}", daemon=True)
        self._thread.start()

    def unplug(self) -> None:
        self._plugged = False
        self._thread.join()
        self._cable.unplug()

    def _serve(self) -> None:
        pending = b""
        while self._plugged:
            pending += self._cable.read(_SLICE_S)
            while len(pending) >= 7:
                size = pending[2] if pending[2] in (8, 9) else 7  # A request has one of three sizes.
                if len(pending) < size:
                    break
                address, command = pending[3], pending[4 : size - 2]
                if feig.frame(address, command) == pending[:size]:
                    self._cable.write(self._reply(address, command))
                    pending = pending[size:]
                else:
                    pending = pending[1:]

    def _reply(self, address: int, command: bytes) -> bytes:
        with self._changed:
            spot = self._spots.get(address)
            if spot is None or spot in self._silent:
                return b""
            return feig.frame(address, command[:1] + self._answer(spot, command))

    def _answer(self, spot: str, command: bytes) -> bytes:
        if command == feig.RF_RESET:
            self._quiet[spot].clear()
            self._passes[spot] += 1
            self._changed.notify_all()
            return bytes([feig.OK])
        if command in (feig.FIELD_ON, feig.FIELD_OFF):
            (self._fields_on.add if command == feig.FIELD_ON else self._fields_on.discard)(spot)
            return bytes([feig.OK])
        if command == feig.INVENTORY and self._fields_on - self._silent != {spot}:
            return bytes([feig.NO_TAG])
        if command == feig.INVENTORY:
            self._unsent[spot] = deque(uid for uid in self._tags[spot] if uid not in self._quiet[spot])
            self._quiet[spot].update(self._tags[spot])
        elif command != feig.MORE:
            return bytes([feig.UNKNOWN_COMMAND])
        status, last_pass = self._statuses.get(spot, (None, 0))
        unsent, spoilt = self._unsent[spot], status if self._passes[spot] <= last_pass else None
        page = [unsent.popleft() for _ in range(min(len(unsent), 1 if spoilt else _PAGE))]
        if not page or spoilt == feig.NO_TAG:
            return bytes([spoilt or feig.NO_TAG])
        tags = b"".join(bytes([feig.ISO_15693, 0]) + uid.to_bytes(8, "big") for uid in page)
        return bytes([spoilt or (feig.MORE_DATA if unsent else feig.OK), len(page)]) + tags
