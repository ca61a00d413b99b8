"""Learns which chip reader lies under which spot, by asking for a chip on each in turn."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Final

from croupier.config.table import TableConfig
from croupier.doctor.devices.reader_check import SPARE_ADDRESSES, answering
from croupier.doctor.findings import DoctorError
from croupier.doctor.lessons.one_by_one import Input, Lesson, toml_list
from croupier_drivers.chips.feig import MOST_ADDRESSES
from croupier_drivers.chips.feig_host import FeigHost, PassFailed
from croupier_drivers.ports.link import Port

_TRIES: Final = 5


def learn_readers(config: TableConfig, say: Callable[[str], None], wait_s: float) -> str:
    """Gives the lines for the config, which is the installer's and is not changed."""
    if not config.chip_readers:
        raise DoctorError('There is no [[chip_readers]]. Add one for each bus, with its port and wiring = [""].')
    with ExitStack() as stack:
        hosts: dict[Input, FeigHost] = {}
        for number, bus in enumerate(config.chip_readers, 1):
            host = FeigHost(stack.enter_context(Port(bus.port, bus.baud, bus.framing)))
            addresses = range(1, min(len(bus.wiring) + SPARE_ADDRESSES, MOST_ADDRESSES) + 1)
            host.switch_off(found := list(answering(host, addresses)))
            hosts |= {Input(number, at, f"readers-{number} address {at}"): host for at in found}
        if not hosts:
            raise DoctorError("No reader answers. With no flag, the doctor looks for the right settings.")
        lesson = Lesson(lambda: frozenset(each for each in hosts if _covered(hosts[each], each.number)), say, wait_s)
        lesson.run({spot: f"Put a chip on {spot}." for spot in config.bet_spots()})
    if not lesson.names:
        raise DoctorError("No reader saw a chip come, so nothing was learnt. Start with every spot bare.")
    return "\n".join(
        f"\n# For [[chip_readers]] number {number}:\nwiring = {toml_list(lesson.wiring(number, first=1))}"
        for number in range(1, len(config.chip_readers) + 1)
    )


def _covered(host: FeigHost, address: int) -> bool:
    for _ in range(_TRIES):
        try:
            return host.tags(address) != frozenset()
        except PassFailed as failure:
            cause = str(failure)
    raise DoctorError(cause)
