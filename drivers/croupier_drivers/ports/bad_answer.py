"""How a request fails on a bus whose port works, whatever its protocol."""

from typing import Final

from croupier_drivers.ports.link import is_remote

# An RS-485 line can give these stray bytes when a transmitter switches off.
IDLE: Final = b"\x00\xff"
_MOST_STRAYS: Final = 2


class BadAnswer(Exception):
    """`fact` is what happened. `remedy` may be no more than a list of things to check."""

    def __init__(self, fact: str, remedy: str, heard: bytes = b"") -> None:
        super().__init__(f"{fact} {remedy}")
        self.fact, self.remedy, self.heard = fact, remedy, heard


def is_silence(heard: bytes, request: bytes) -> bool:
    rest = heard.replace(request, b"", 1)
    return len(rest) <= _MOST_STRAYS and not rest.strip(IDLE)


def line_checks(port: str) -> str:
    """Lists what a technician should check between this port and a device."""
    if is_remote(port):
        return "the host and TCP port in `port`, and the serial side of any server"
    return "the A and B wires, `baud` and `parity`"
