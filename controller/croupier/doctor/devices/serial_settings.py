"""The settings at which a port is tried."""

import itertools
from typing import Final, NamedTuple, get_args

from croupier.config.devices import Parity
from croupier_drivers.ports.link import Framing, Port, is_bare_tcp

_BAUD_RATES: Final = (9600, 115200, 19200, 38400, 57600, 4800, 2400, 1200)


class SerialSettings(NamedTuple):
    port: str
    baud: int
    framing: Framing

    def open(self) -> Port:
        return Port(*self)

    def others(self, *, every_pair: bool = True) -> list["SerialSettings"]:
        """Gives the other settings to try.

        First come those that differ in one way, and then each pair of a rate and a parity. Bare TCP has no settings.
        """
        if is_bare_tcp(self.port):
            return []
        framings = [self.framing._replace(parity=parity) for parity in get_args(Parity)]
        settings = [
            *itertools.product([self.baud], [*framings, self.framing._replace(stop_bits=3 - self.framing.stop_bits)]),
            *itertools.product(_BAUD_RATES, [self.framing]),
            *itertools.product(_BAUD_RATES, framings if every_pair else []),
        ]
        return [line for each in dict.fromkeys(settings) if (line := SerialSettings(self.port, *each)) != self]

    def keys(self) -> dict[str, str | int]:
        return {"port": self.port, "baud": self.baud, **self.framing._asdict()}

    def __str__(self) -> str:
        if is_bare_tcp(self.port):
            return self.port
        parity, stop_bits = self.framing
        return f"{self.baud} baud{f', {parity} parity' * (parity != 'none')}{', 2 stop bits' * (stop_bits == 2)}"
