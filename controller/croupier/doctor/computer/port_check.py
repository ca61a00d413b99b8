"""Whether a port is there, permitted and free. Nothing is sent or read, and no setting of a busy port changes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from croupier.doctor.computer.host import Host, User, group_of, may, name_of
from croupier.doctor.findings import Finding

_RULES: Final = "Install the udev rules of docs/install.md, and plug it in again."
_SLOW_LATENCY_MS: Final = 4
_EVICTIONS: Final = {
    "ModemManager": f"{_RULES} Or remove it: sudo apt remove modemmanager",
    "brltty": "Unless someone here uses a braille display: sudo apt remove brltty",
    "agetty": "Turn off the login console on that port: sudo systemctl mask --now serial-getty@{name}",
    "croupier": "Stop that table or doctor first: sudo systemctl stop croupier-table",
}


def obstacle(port: str, user: User | None, host: Host) -> str | None:
    """Says why the port must be left alone, if it must."""
    if "://" in port:
        return None
    device = Path(os.path.realpath(port))
    try:
        if not device.exists():
            return _missing(port, host)
    except OSError as error:
        return f"{port} cannot be reached: {error.strerror}. Check `port`."
    if not device.is_char_device():
        return f"{port} is not a serial port. Check `port` against /dev/serial/by-id/."
    for program, pid in host.holders(device):
        remedy = _EVICTIONS.get(program, "Stop it, since two readers steal each other's bytes.")
        return f"{port} is busy: {program} (process {pid}) has it open. {remedy.format(name=device.name)}"
    if not may(user, device, os.R_OK | os.W_OK):
        group, name = group_of(device), name_of(user)
        joining = f"Run: sudo usermod -aG {group} {name}, then log in again or restart the table."
        remedy = _RULES if group == "root" or device.stat().st_mode & 0o060 != 0o060 else joining
        return f"The user {name} has no permission to open {port}. {remedy}"
    return None


def risks(subject: str, port: str, host: Host) -> Iterator[Finding]:
    """Warns of what may go wrong with a port that works today.

    Call it after the port has been opened, since opening lowers its latency where that can be done.
    """
    if "://" in port:
        return
    device = Path(os.path.realpath(port))
    if re.fullmatch(r"tty(USB|ACM)\d+", Path(port).name):
        stable = [name for name in host.stable_names() if name.resolve() == device]
        remedy = f'Set port = "{stable[0]}".' if stable else _RULES
        yield Finding("warn", subject, f"{port} may get another name when it is plugged in again. {remedy}")
    if device.exists() and not host.hidden_from_modem_manager(device) and host.is_running("ModemManager"):
        yield Finding("warn", subject, f"ModemManager will grab {port} each time it is plugged in. {_RULES}")
    if (latency_ms := host.latency_ms(device)) >= _SLOW_LATENCY_MS:
        yield Finding("warn", subject, f"The adapter holds bytes back for up to {latency_ms} ms. {_RULES}")


def _missing(port: str, host: Host) -> str:
    present = ", ".join(map(str, host.stable_names()[:12]))
    text = f"{port} is missing. Plug the device in, or correct `port`. "
    text += (
        f"These are here: {present}." if present else "No USB serial device is here: a scanner may be in keyboard mode."
    )
    if host.is_running("brltty"):
        text += f" brltty is running, and takes some USB adapters for its own. {_EVICTIONS['brltty']}"
    return text
