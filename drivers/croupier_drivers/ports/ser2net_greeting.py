"""What ser2net says on connecting, before any byte of the device. It has no I/O."""

import re
from typing import Final

_BANNER: Final = b"\r\nser2net port "
_BUSY: Final = b"Port already in use"
_NO_DEVICE: Final = b"Device open failure"
_ENDS: Final = {_BANNER: b"\r\n\r\n", _BUSY: b"\n", _NO_DEVICE: b"\n"}
_LONGEST: Final = 512
_REFUSALS: Final = {
    _BUSY: "is busy: its serial server has another client. Stop that program, such as a second table.",
    _NO_DEVICE: "answers, but its serial server cannot open the device. Plug it in there, or check its config.",
}


class Refused(Exception):
    """The server will not pass the device on. The message follows the port's name in a sentence."""


class Greeting:
    """Sifts the first bytes of one connection. Any that do not begin as the server's own words are the device's."""

    def __init__(self) -> None:
        self.banner = b""
        self._held: bytes | None = b""  # This becomes None once the device has spoken.

    @property
    def is_over(self) -> bool:
        return self._held is None or bool(self.banner)

    @property
    def serial_settings(self) -> str | None:
        """Gives the serial settings that the banner names, such as "9600N81"."""
        found = re.search(rb"\[[^]]*?(\d+ ?[NEOMS][5-8][12])", self.banner)
        return found[1].decode().replace(" ", "") if found else None

    def sift(self, data: bytes) -> bytes:
        """Gives the device's bytes. Raises Refused."""
        if self._held is None:
            return data
        held = self._held = self._held + data
        for opening, end in _ENDS.items():
            if held.startswith(opening) and 0 <= (at := held.find(end, len(opening))) < _LONGEST:
                if opening in _REFUSALS:
                    raise Refused(_REFUSALS[opening])
                self.banner, self._held = held[: at + len(end)], b""
                return self.sift(held[len(self.banner) :])
            if opening.startswith(held[: len(opening)]) and len(held) < _LONGEST:
                return b""
        self._held = None
        return held
