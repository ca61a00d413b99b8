"""The driver of a table's chip readers: a thread for each bus, and one that watches the inventory's file."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Final, NamedTuple

from croupier_drivers.chips.antenna_turns import AntennaTurns
from croupier_drivers.chips.feig_host import FeigHost, PassFailed
from croupier_drivers.chips.steady_stacks import SteadyStacks
from croupier_drivers.inventory.inventory_file import InventoryFile
from croupier_drivers.inventory.loading import InventoryError
from croupier_drivers.ports.link import Framing, Link
from croupier_drivers.ports.poll_schedule import PollSchedule
from croupier_drivers.readings import InventoryRefused, InventoryReplaced, LinkDown, LinkUp, Reading, Report

# A bus is polled no more often than this, since polling is most of an idle table's work. A real bus of seven readers is
# slower anyway.
PASS_S: Final = 0.2
_LOST_PASSES: Final = 3
_LOST_S: Final = 1.0
_LOOK_S: Final = 0.5
_REST_S: Final = 0.001
_JOIN_S: Final = 2.0


class ReaderBus(NamedTuple):
    port: str
    baud: int
    framing: Framing
    spots: Mapping[int, str]  # This gives the spot at each reader's address.


def reader_of(spot: str) -> str:
    """Each reader is a device of its own, so that one can be lost alone."""
    return f"reader-{spot}"


def is_reader_lost(failures: int, failing_s: float) -> bool:
    """A pass can take over a second to fail, so two failures are enough if they are far apart."""
    return failures >= _LOST_PASSES or failing_s >= _LOST_S


class ChipReaders:
    """Calls `report` from its own threads, one at a time."""

    def __init__(self, buses: Sequence[ReaderBus], inventory: InventoryFile, report: Report) -> None:
        """Raises InventoryError."""
        self._inventory, self._report = inventory, report
        self._stacks = SteadyStacks((spot for bus in buses for spot in bus.spots.values()), inventory.read().value_of)
        self._lock = threading.Lock()
        turns = AntennaTurns()
        self._links = [_Poller(bus, self._stacks, turns, self._tell).link for bus in buses]
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="inventory", daemon=True)

    def start(self) -> None:
        self._watcher.start()
        for link in self._links:
            link.start()

    def stop(self) -> None:
        self._stopping.set()
        for link in self._links:
            link.stop()
        if self._watcher.is_alive():
            self._watcher.join(_JOIN_S)

    def _tell(self, readings: Callable[[], Iterable[Reading]]) -> None:
        """Readings are made and reported under one lock, or an old amount could overtake a new one."""
        with self._lock:
            for reading in readings():
                self._report(reading)

    def _watch(self) -> None:
        while not self._stopping.wait(_LOOK_S):
            self._look()

    def _look(self) -> None:
        try:
            # Reading a large file pauses often, so that the other threads can handle cards meanwhile.
            inventory = self._inventory.replacement(rest=lambda: self._stopping.wait(_REST_S))
        except InventoryError as error:
            refusal = InventoryRefused(str(error))
            self._tell(lambda: [refusal])
            return
        if inventory is not None:
            self._tell(lambda: [InventoryReplaced(len(inventory)), *self._stacks.revalued(inventory.value_of)])


class _Poller:
    def __init__(
        self,
        bus: ReaderBus,
        stacks: SteadyStacks,
        turns: AntennaTurns,
        tell: Callable[[Callable[[], Iterable[Reading]]], None],
    ) -> None:
        self._spots, self._stacks, self._turns, self._tell = bus.spots, stacks, turns, tell
        self._schedule = PollSchedule(bus.spots, is_reader_lost)
        self.link = Link(bus.port, bus.baud, self._serve, self._port_lost, bus.framing)
        self._host = FeigHost(self.link)

    def _serve(self) -> None:
        self._host.switch_off(self._spots)
        self._schedule.port_opened()
        while True:
            began_s = time.monotonic()
            for address in self._schedule.due(began_s):
                self._pass(address)
            while (left_s := began_s + PASS_S - time.monotonic()) > 0:
                self.link.pause(left_s)

    def _pass(self, address: int) -> None:
        spot = self._spots[address]
        try:
            with self._turns.turn_of(spot):
                began_s = time.monotonic()
                tags = self._host.tags(address, self._stacks.expected(spot))
        except PassFailed as failure:
            if self._schedule.failed(address, time.monotonic()):
                self._lose(spot, str(failure))
            elif self._schedule.is_up(address):
                self._tell(lambda: self._stacks.passed(spot, None, began_s, time.monotonic()))
            return
        greeting = [LinkUp(reader_of(spot), {})] if self._schedule.answered(address) else []
        self._tell(lambda: [*greeting, *self._stacks.passed(spot, tags, began_s, time.monotonic())])

    def _port_lost(self, cause: str) -> None:
        for address, spot in self._spots.items():
            if self._schedule.give_up(address):
                self._lose(spot, cause)

    def _lose(self, spot: str, cause: str) -> None:
        self._tell(lambda: [LinkDown(reader_of(spot), cause), *self._stacks.lost(spot)])
