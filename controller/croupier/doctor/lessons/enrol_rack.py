"""Enrols a rack of chips of one value, a stack at a time, on one of the table's readers."""

from collections.abc import Callable
from typing import Final

from croupier.config.table import TableConfig
from croupier.doctor.findings import DoctorError
from croupier.doctor.lessons.keyboard import Keyboard
from croupier.money import major
from croupier_drivers.chips.feig import OTHER_TYPE
from croupier_drivers.chips.feig_host import FeigHost, PassFailed
from croupier_drivers.inventory.enrolment import enrol
from croupier_drivers.inventory.loading import InventoryError
from croupier_drivers.ports.link import Port

_PASSES: Final = 5


def enrol_rack(config: TableConfig, value: str, spot: str | None, say: Callable[[str], None], wait_s: float) -> str:
    readers = {name: (bus, address) for bus in config.reader_buses() for address, name in bus.spots.items()}
    file = config.inventory_file()
    if not readers or not file:
        raise DoctorError("No chip reader is wired. Add [chips] and [[chip_readers]], and use --learn-readers.")
    spot = spot.strip().lower() if spot else next(iter(readers))
    if spot not in readers:
        raise DoctorError(f"--on {spot!r} has no reader. Name one of {', '.join(readers)}.")
    try:
        value = major(file.amount_of(value), config.table.limits.decimals)
    except ValueError as error:
        raise DoctorError(f"--enrol {value!r} {error}.") from None
    (bus, address), keyboard, total, refused = readers[spot], Keyboard(), 0, False
    with Port(bus.port, bus.baud, bus.framing) as port:
        host = FeigHost(port)
        host.switch_off(bus.spots)
        say("Take every other chip well away from the table.")
        while True:
            say(f"Put chips worth {value} each on {spot}, and type how many they are. q and Enter finishes.")
            if (typed := keyboard.line(wait_s)) in (None, "q"):
                break
            try:
                uids = _counted(host, address, typed or "")
                total += (new := enrol(file, uids, value))
                say(f"  {new} added, and {len(uids) - new} listed already.")
                refused = False
            except (DoctorError, PassFailed, InventoryError) as refusal:
                say(f"  None added. {refusal}")
                refused = True
    outcome = f"Added {total} chips of {value} to {file.path}."
    if refused:
        raise DoctorError(f"{outcome} The last stack is not among them.")
    return outcome


def _counted(host: FeigHost, address: int, typed: str) -> frozenset[int]:
    """The typed count guards against a missed chip, and against a stray one that would get this value."""
    if not (typed.isascii() and typed.isdigit() and int(typed)):
        raise DoctorError("Type the number of chips, such as 20.")
    passes = [host.tags(address) for _ in range(_PASSES)]
    seen = frozenset[int]().union(*filter(None, passes))
    if OTHER_TYPE in seen:
        raise DoctorError("A tag there is not ISO 15693. Take it away.")
    if passes.count(seen) < 2:
        raise DoctorError("The reader does not list them all steadily. Try a shorter stack.")
    if len(seen) != int(typed):
        raise DoctorError(f"The reader sees {len(seen)}. Count again, move other chips away, or try a shorter stack.")
    return seen
