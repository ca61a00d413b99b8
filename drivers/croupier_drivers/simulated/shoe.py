"""A shoe that sends what a real one would."""

from pathlib import Path
from typing import Self

from croupier_drivers.codes import CARDS, DEFAULT_CODES, NO_READ, CodeTable
from croupier_drivers.simulated.cable import Cable


class SimulatedShoe:
    """Whatever it sends before the driver's `LinkUp`, or while unplugged, is lost, as on a real table."""

    def __init__(self, path: Path, protocol: str = "barcode", codes: CodeTable = DEFAULT_CODES) -> None:
        if protocol not in ("barcode", "beetek"):
            raise ValueError(f"no shoe speaks {protocol!r}")
        self.path, self._beetek, self._codes = path, protocol == "beetek", codes
        self._cable = Cable(path)
        self.plug()

    def draw(self, card: str) -> None:
        """`card` is rank then suit, or `CUT_CARD` if the code table has a code for it."""
        if not self._beetek:
            self.write(f"{self._codes.code_for(card)}\r\n".encode())
        elif card in CARDS:
            self.write(f"[Manual Burn Cards]<Card:{card}>\r\n".encode())
        else:
            raise KeyError(f"no message means {card!r}")

    def misread(self) -> None:
        if self._beetek:
            self.write(b"[Manual Burn Cards]<Game>\r\n")
        else:
            self.draw(NO_READ)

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
