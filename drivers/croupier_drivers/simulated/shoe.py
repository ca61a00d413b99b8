"""A shoe that sends what a real one would."""

from itertools import cycle
from pathlib import Path
from typing import Self

from croupier_drivers import angeleye
from croupier_drivers.barcode import Suffix
from croupier_drivers.codes import CARDS, DEFAULT_CODES, NO_READ, CodeTable
from croupier_drivers.simulated.cable import Cable


class SimulatedShoe:
    """Whatever it sends before the driver's `LinkUp`, or while unplugged, is lost, as on a real table."""

    def __init__(
        self, path: Path, protocol: str = "barcode", codes: CodeTable = DEFAULT_CODES, suffix: Suffix = "line"
    ) -> None:
        if protocol not in ("barcode", "beetek", "angeleye"):
            raise ValueError(f"no shoe speaks {protocol!r}")
        self.path, self._protocol, self._codes = path, protocol, codes
        self._end = "\t" if suffix == "tab" else "\r\n"
        self._sequence = cycle("0123456789")
        self._cable = Cable(path)
        self.plug()

    def draw(self, card: str) -> None:
        """`card` is rank then suit, or `CUT_CARD` if the code table has a code for it."""
        if self._protocol == "barcode":
            self.write(f"{self._codes.code_for(card)}{self._end}".encode())
        elif card not in CARDS:
            raise KeyError(f"no message means {card!r}")
        elif self._protocol == "beetek":
            self.write(f"[Manual Burn Cards]<Card:{card}>\r\n".encode())
        else:  # it knows no game, so it names no place
            rank, suit = list(angeleye.RANKS.values()).index(card[0]), list(angeleye.SUITS.values()).index(card[1])
            self.write(angeleye.report(next(self._sequence), "d", 0, (suit + 1) << 4 | rank + 1))

    def misread(self) -> None:
        if self._protocol == "barcode":
            self.draw(NO_READ)
        elif self._protocol == "beetek":
            self.write(b"[Manual Burn Cards]<Game>\r\n")
        else:
            self.write(angeleye.report(next(self._sequence), "E", 1))

    def write(self, data: bytes) -> None:
        self._cable.write(data)

    def unplug(self) -> None:
        self._cable.unplug()

    def plug(self) -> None:
        self._cable.plug()

    def close(self) -> None:
        self.unplug()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
