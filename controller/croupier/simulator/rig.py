"""A real daemon on simulated devices. This is the only wiring that knows a table to be simulated."""

import random
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from croupier.cards import Card
from croupier.config.broker import MqttSection
from croupier.config.table import TableConfig
from croupier.daemon.daemon import Daemon
from croupier.simulator.pile import Pile
from croupier_drivers.simulated import SimulatedBus, SimulatedShoe


class Rig:
    """Runs from `__enter__` to `__exit__`, and leaves no file behind unless it is given a journal to keep."""

    def __init__(self, config: TableConfig, broker_port: int, rng: random.Random, journal: Path | None = None) -> None:
        self.config = config
        self.pile = Pile(config.game().shoe.decks, rng)
        self.last_card: Card | None = None
        self.failure: BaseException | None = None  # what stopped the daemon
        self._broker_port, self._journal = broker_port, journal
        self._bus_of: dict[str, SimulatedBus] = {}
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="croupier-")))
            config = self.config = self._on_ptys(folder)
            self.shoe = SimulatedShoe(Path(config.shoe.port), config.shoe.protocol, config.shoe.code_table())
            stack.enter_context(self.shoe)
            self.buses = []
            for bus in config.buses():
                self.buses.append(stack.enter_context(SimulatedBus(Path(bus.port), bus.modules, bus.echo)))
                self._bus_of |= {name: self.buses[-1] for module in bus.modules for name in module.wiring if name}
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
        """For a spot or a key, named as in the wiring."""
        return name in self._bus_of

    def set_chips(self, spot: str, on: bool) -> None:
        self._bus_of[spot].set(spot, on)

    def press(self, key: str) -> None:
        self._bus_of[f"key.{key}"].press(key)

    def draw(self, *, misread: bool = False) -> None:
        """Pulls the next card through the shoe."""
        card = self.last_card = self.pile.draw()
        if misread:
            self.shoe.misread()
        else:
            self.shoe.draw(card)

    def _on_ptys(self, folder: Path) -> TableConfig:
        config = self.config
        ports = {bus.port: str(folder / f"bus-{number}") for number, bus in enumerate(config.buses())}
        changes = {
            "table": config.table.model_copy(update={"journal": self._journal or folder / "simulated.sqlite3"}),
            # A simulated dealer can draw two equal cards faster than any real one.
            "shoe": config.shoe.model_copy(update={"port": str(folder / "shoe"), "reread_ms": 0}),
            "sensors": [module.model_copy(update={"port": ports[module.port]}) for module in config.sensors],
            "mqtt": MqttSection(port=self._broker_port),
        }
        return config.model_copy(update=changes)

    def _run(self) -> None:
        try:
            self.daemon.run()
        except Exception as error:
            self.failure = error
