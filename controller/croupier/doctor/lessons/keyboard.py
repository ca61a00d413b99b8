"""What the installer types while a lesson waits for a device. A lesson also runs with no keyboard at all."""

import os
import select
from typing import Final

_LONGEST_LINE: Final = 256


class Keyboard:
    def __init__(self) -> None:
        self._typed = b""
        self.ended = False

    def line(self, wait_s: float = 0) -> str | None:
        if b"\n" not in self._typed and not self.ended and select.select([0], [], [], wait_s)[0]:
            try:
                more = os.read(0, _LONGEST_LINE)
            except OSError:
                more = b""
            self._typed, self.ended = self._typed[-_LONGEST_LINE:] + more, not more
        if b"\n" not in self._typed:
            return None
        line, _, self._typed = self._typed.partition(b"\n")
        return line.decode(errors="replace").strip().lower()
