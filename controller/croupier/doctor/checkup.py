"""All the checks, in the order in which an installer mends things."""

import os
from collections.abc import Iterator
from pathlib import Path

from croupier.config.table import TableConfig
from croupier.doctor.computer import port_check
from croupier.doctor.computer.broker_check import check_broker
from croupier.doctor.computer.host import Host, User, may, name_of
from croupier.doctor.computer.storage_check import check_storage, in_use
from croupier.doctor.devices.reader_check import ReadersCheck
from croupier.doctor.devices.sensor_check import BusCheck
from croupier.doctor.devices.shoe_check import check_shoe
from croupier.doctor.findings import DoctorError, Finding
from croupier_drivers.ports.link import LinkLost


def checkup(
    config: TableConfig, path: Path, user: User | None, *, card_wait_s: float | None, thorough: bool
) -> Iterator[Finding]:
    """Raises ConfigError before the first finding, or not at all."""
    host, busy = Host(), in_use(config.table.journal)
    config.shoe.code_table()
    accounts = config.mqtt.access(), config.display.access(config.mqtt)
    yield Finding("ok", "config", f"{path} is valid. Permissions are checked for the user {name_of(user)}.")
    for file in filter(None, (path, config.shoe.codes, config.chips.inventory if config.chips else None)):
        if os.access(file, os.F_OK) and not may(user, file, os.R_OK):
            yield Finding("FAIL", "config", f"That user cannot read {file}. Put it in /etc/croupier, with mode 644.")
    readers = ReadersCheck(config, thorough=thorough)
    yield from readers.inventory()
    if busy:
        yield Finding("FAIL", "ports", busy)
    else:
        devices = [("shoe", config.shoe.port, check_shoe(config.shoe, card_wait_s, thorough=thorough))]
        for bus in config.buses():
            devices.append((bus.modules[0].device, bus.port, BusCheck(bus, thorough=thorough).findings()))
        for number, antennas in enumerate(config.reader_buses(), 1):
            devices.append((f"readers-{number}", antennas.port, readers.bus(f"readers-{number}", antennas)))
        yield from _devices(devices, user, host)
    yield from check_broker(config, *accounts, running=bool(busy))
    yield from check_storage(config.table, user, host)


def require_free(config: TableConfig, wanted: list[str]) -> None:
    """Raises DoctorError unless the live view or a lesson can safely open these ports."""
    for cause in filter(
        None, (in_use(config.table.journal), *(port_check.obstacle(port, None, Host()) for port in wanted))
    ):
        raise DoctorError(cause)


def _devices(devices: list[tuple[str, str, Iterator[Finding]]], user: User | None, host: Host) -> Iterator[Finding]:
    owners: dict[str, str] = {}
    for subject, port, findings in devices:
        if (owner := owners.setdefault(os.path.realpath(port), subject)) != subject:
            yield Finding("FAIL", subject, f"{port} is another name for the port of {owner}. Correct one of the two.")
        elif obstacle := port_check.obstacle(port, user, host):
            yield Finding("FAIL", subject, obstacle)
        else:
            try:
                yield from findings
            except LinkLost as lost:
                yield Finding("FAIL", subject, str(lost))
            yield from port_check.risks(subject, port, host)
