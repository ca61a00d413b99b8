"""A shoe that sends what a real one would."""

from pathlib import Path

from croupier_drivers.shoes.barcode import Suffix
from croupier_drivers.shoes.code_table import CARDS, DEFAULT_CODES, NO_READ, CodeTable
from croupier_drivers.simulated.angeleye import AngelEyeReports
from croupier_drivers.simulated.cable import Cable
from croupier_drivers.simulated.device import SimulatedDevice


class SimulatedShoe(SimulatedDevice):
    """Whatever it sends before the driver's `LinkUp`, or while unplugged, is lost, as on a real table."""

    def __init__(
        self,
        path: Path,
        protocol: str = "barcode",
        codes: CodeTable = DEFAULT_CODES,
        suffix: Suffix = "line",
        *,
        values_later: bool = False,
    ) -> None:
        """With `values_later`, an Angel Eye shoe keeps each value back until the round's last card is out."""
        if protocol not in ("barcode", "beetek", "angeleye"):
            raise ValueError(f"no shoe speaks {protocol!r}")
        self.path, self._protocol, self._codes = path, protocol, codes
        self._end = "\t" if suffix == "tab" else "\r\n"
        self.angel_eye = AngelEyeReports(values_later=values_later)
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
        else:
            self.write(self.angel_eye.draw(card))

    def burn(self, card: str, *, first_of_shoe: bool = False) -> None:
        """Only a shoe that plays the game itself tells a burn from another draw."""
        if self._protocol != "angeleye":
            self.draw(card)
        else:
            self.write((self.angel_eye.start(new_shoe=True) if first_of_shoe else b"") + self.angel_eye.burn(card))

    def misread(self) -> None:
        if self._protocol == "barcode":
            self.draw(NO_READ)
        elif self._protocol == "beetek":
            self.write(b"[Manual Burn Cards]<Game>\r\n")
        else:
            self.write(self.angel_eye.misread())

    def write(self, data: bytes) -> None:
        self._cable.write(data)

    def unplug(self) -> None:
        self._cable.unplug()

    def plug(self) -> None:
        self._cable.plug()
