"""A real daemon on simulated devices. This is the only wiring that knows a table to be simulated."""

import random
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from croupier.cards import Card
from croupier.config.broker import MqttSection
from croupier.config.devices import ChipsSection, SerialSection
from croupier.config.table import TableConfig
from croupier.daemon.daemon import Daemon
from croupier.simulator.pile import Pile
from croupier_drivers.simulated import SimulatedBus, SimulatedChips, SimulatedReaders, SimulatedShoe


class Rig:
    """Runs from `__enter__` to `__exit__`, and leaves no file behind unless it is given a journal to keep."""

    def __init__(self, config: TableConfig, broker_port: int, rng: random.Random, journal: Path | None = None) -> None:
        self.config = config
        self.pile = Pile(config.game().shoe.decks, rng)
        # Where the cards are dealt face down, an Angel Eye shoe is set to keep their values back.
        self.values_later = config.shoe.protocol == "angeleye" and config.game().deals_face_down
        self.last_card: Card | None = None
        self.failure: BaseException | None = None  # This is what stopped the daemon.
        self._broker_port, self._journal = broker_port, journal
        self._bus_of: dict[str, SimulatedBus] = {}
        self._readers_of: dict[str, SimulatedReaders] = {}
        self._chips = SimulatedChips([spot for bus in config.reader_buses() for spot in bus.spots.values()])
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="croupier-")))
            config = self.config = self._on_ptys(folder)
            shoe = config.shoe
            self.shoe = SimulatedShoe(
                Path(shoe.port), shoe.protocol, shoe.code_table(), shoe.suffix, values_later=self.values_later
            )
            stack.enter_context(self.shoe)
            self.buses = []
            for bus in config.buses():
                self.buses.append(stack.enter_context(SimulatedBus(Path(bus.port), bus.modules, bus.echo)))
                self._bus_of |= {name: self.buses[-1] for module in bus.modules for name in module.wiring if name}
            self.readers = []
            for readers in config.reader_buses():
                self.readers.append(stack.enter_context(SimulatedReaders(Path(readers.port), readers.spots)))
                self._readers_of |= dict.fromkeys(readers.spots.values(), self.readers[-1])
            if config.chips:
                self._chips.write_inventory(config.chips.inventory, config.table.limits.decimals)
            daemon = self.daemon = Daemon(config, simulated=True)
            thread = threading.Thread(target=self._run, name="table")
            thread.start()
            stack.callback(thread.join)
            stack.callback(daemon.stop)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def is_wired(self, name: str) -> bool:
        """The spot or key is named as in the wiring."""
        return name in self._bus_of

    def set_chips(self, spot: str, on: bool) -> None:
        self._bus_of[spot].set(spot, on)

    def has_reader(self, spot: str) -> bool:
        return spot in self._readers_of

    def put_stack(self, spot: str, amount: int, *, foreign: bool = False) -> None:
        """Leaves chips worth `amount`, in minor units, on a spot's reader and on its sensor, whichever it has.

        0 is bare. `foreign` adds a chip that is not in the inventory.
        """
        if self.has_reader(spot):
            self._readers_of[spot].put(spot, self._chips.stack(spot, amount, foreign=foreign))
        if self.is_wired(spot):
            self.set_chips(spot, amount > 0 or foreign)

    def press(self, key: str) -> None:
        self._bus_of[f"key.{key}"].press(key)

    def draw(self, *, misread: bool = False) -> None:
        """Pulls the next card through the shoe."""
        card = self.last_card = self.pile.draw()
        with self.daemon.paused() as table:
            is_burnt, is_first = table.phase == "burning", not table.shoe.drawn
        if misread:
            self.shoe.misread()
        elif is_burnt:
            self.shoe.burn(card, first_of_shoe=is_first and self.config.game().shoe.burns_after is not None)
        else:
            self.shoe.draw(card)

    def _on_ptys(self, folder: Path) -> TableConfig:
        config = self.config
        ports = {bus.port: folder / f"bus-{number}" for number, bus in enumerate(config.buses())}
        changes = {
            "table": config.table.model_copy(update={"journal": self._journal or folder / "simulated.sqlite3"}),
            # A simulated dealer can draw two equal cards faster than any real one.
            "shoe": _on_pty(config.shoe, folder / "shoe").model_copy(update={"reread_ms": 0}),
            "sensors": [_on_pty(module, ports[module.port]) for module in config.sensors],
            "chip_readers": [_on_pty(bus, folder / f"readers-{at}") for at, bus in enumerate(config.chip_readers)],
            "chips": ChipsSection(inventory=folder / "chips.csv") if config.chip_readers else None,
            "mqtt": MqttSection(port=self._broker_port),
        }
        return config.model_copy(update=changes)

    def _run(self) -> None:
        try:
            self.daemon.run()
        except Exception as error:
            self.failure = error


def _on_pty(section: SerialSection, path: Path) -> SerialSection:
    """A pty refuses parity."""
    return section.model_copy(update={"port": str(path), "parity": "none"})
