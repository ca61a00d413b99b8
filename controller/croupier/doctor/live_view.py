"""The live view: what the table's own drivers report, a line for each change."""

import queue
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from datetime import datetime

from croupier.config.devices import SensorsSection
from croupier.config.table import TableConfig
from croupier.daemon.wiring import drivers_of
from croupier.doctor.devices import input_search
from croupier.money import major
from croupier_drivers import readings
from croupier_drivers.ports.link import LinkLost, Port
from croupier_drivers.readings import Reading
from croupier_drivers.sensors.modbus import ModbusMaster


def watch(config: TableConfig, stop: threading.Event, seconds: float | None) -> Iterator[tuple[str, bool]]:
    """Gives each line, and whether every device is up."""
    inputs, config = _with_every_input_named(config)
    heard: queue.Queue[Reading] = queue.Queue(1000)
    down: set[str] = set()
    until_s = time.monotonic() + (seconds or float("inf"))

    def report(reading: Reading) -> None:
        with suppress(queue.Full):  # The queue fills only if nobody reads the output.
            heard.put_nowait(reading)

    with ExitStack() as stack:
        for driver in drivers_of(config, report):
            driver.start()
            stack.callback(driver.stop)
        while not stop.is_set() and time.monotonic() < until_s:
            with suppress(queue.Empty):
                reading = heard.get(timeout=0.1)
                if isinstance(reading, readings.LinkUp):
                    down.discard(reading.device)
                elif isinstance(reading, readings.LinkDown):
                    down.add(reading.device)
                if told := _tell(reading, inputs, config.table.limits.decimals):
                    yield f"{datetime.now():%H:%M:%S}  {told}", not down


def _with_every_input_named(config: TableConfig) -> tuple[dict[str, str], TableConfig]:
    """Names the unused inputs too, so that a wire on the wrong terminal shows."""
    inputs: dict[str, str] = {}
    sections = []
    for number, section in enumerate(config.sensors, 1):
        padded = [*section.wiring, *[""] * (_width(section) - len(section.wiring))]
        wiring = [name or f"unused {number}/{at}" for at, name in enumerate(padded)]
        inputs |= {name: f"sensors-{number} input {at}" for at, name in enumerate(wiring)}
        sections.append(section.model_copy(update={"wiring": wiring}))
    return inputs, config.model_copy(update={"sensors": sections})


def _width(section: SensorsSection) -> int:
    """Counts the module's inputs. It gives 0 for a module that cannot be reached, which its driver will report."""
    with suppress(LinkLost), Port(section.port, section.baud, section.framing) as port:
        return input_search.widest(ModbusMaster(port, section.echo), section.block).inputs
    return 0


def _place(place: readings.ShoePlace) -> str:
    others = {"burn": "burnt", "first": "the shoe's first card", "aside": "outside the game"}
    return others.get(place.to, f"{place.to}, card {place.number}")


def _tell(reading: Reading, inputs: dict[str, str], decimals: int) -> str | None:
    def named(name: str) -> str:
        return f"{inputs[name]} ({'unused' if name.startswith('unused') else name})"

    match reading:
        case readings.CardRead(card, code, place):
            return f"shoe: {code!r} is {card}{f' ({_place(place)})' if place else ''}"
        case readings.CardKeptBack(_, place):
            return f"shoe: a card is drawn ({_place(place)}), and its value comes later"
        case readings.ValueGiven(card, _, place):
            return f"shoe: the card that was drawn ({_place(place)}) is {card}"
        case readings.CardReused(_, _, place):
            return f"shoe: the overdrawn card is used again ({_place(place)})"
        case readings.ShoeStarted():
            return "shoe: it has started, and forgets any round"
        case readings.ShoeResult(winner, pairs):
            return (
                f"shoe: its result is {winner or 'abandoned'}{''.join(f', with a pair for {hand}' for hand in pairs)}"
            )
        case readings.CutCardRead(code):
            return f"shoe: {code!r} is the cut card"
        case readings.NoRead(code):
            return f"shoe: {code!r} is no card: a failed read, or a code that is not in the code table"
        case readings.Repeat(code):
            return f"shoe: {code!r} is a repeat, so not counted"
        case readings.Unknown(text) | readings.Garbled(text):
            return f"shoe: {text}"
        case readings.Settled(spot, on):
            return f"{named(spot)}: {'on' if on else 'off'}"
        case readings.Pressed(key):
            return f"{named(f'key.{key}')}: pressed"
        case readings.StackRead(spot, amount, doubt):
            worth = "unknown" if amount is None else major(amount, decimals)
            return f"chips on {spot}: {worth}{f'. {readings.DOUBTS[doubt]}' if doubt else ''}"
        case readings.InventoryReplaced(chips):
            return f"The inventory now lists {chips:,} chips."
        case readings.InventoryRefused(cause):
            return f"The new inventory is refused. {cause}"
        case readings.LinkUp(device, spots):
            covered = ", ".join(named(spot) for spot, on in spots.items() if on)
            return f"{device} is up.{f' On: {covered}' if covered else ''}"
        case readings.LinkDown(device, cause):
            return f"{device} is down. {cause}"
        case readings.Settling() | readings.Flickered():
            return None
