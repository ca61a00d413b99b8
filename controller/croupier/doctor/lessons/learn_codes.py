"""Learns a code table from decks that are passed through the shoe in order."""

import os
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Final

from croupier.config.devices import ShoeSection
from croupier.doctor.findings import DoctorError
from croupier.doctor.lessons.keyboard import Keyboard
from croupier_drivers.ports.link import Port
from croupier_drivers.shoes.barcode import ENDS, PADDING
from croupier_drivers.shoes.code_table import CARDS, CUT_CARD, MAX_CODE_LENGTH, CodeTable, write_codes
from croupier_drivers.shoes.codec import MAX_FRAME_BYTES

_LOOK_S: Final = 0.05
_ENOUGH_TO_COMPARE: Final = 3


def learn_codes(
    shoe: ShoeSection, path: Path, say: Callable[[str], None], wait_s: float, *, decks: int, overwrite: bool
) -> str:
    if shoe.protocol != "barcode":
        raise DoctorError("That shoe names its cards itself, so there are no codes to learn. Try it with --watch.")
    _require_writable(path, overwrite)
    with Port(shoe.port, shoe.baud, shoe.framing) as port:
        say("Pass the cards one at a time: spades, hearts, clubs, diamonds, each from ace to king, with no jokers.")
        say("To take the last card back, type u and Enter.")
        meanings = _DeckLesson(port, ENDS[shoe.suffix], say, wait_s).run([*CARDS * decks, CUT_CARD])
    _require_writable(path, overwrite)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            write_codes(CodeTable(meanings), Path(folder, path.name))
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise DoctorError(f"{path} cannot be written: {error.strerror}. Name another file.") from None
    return f'Wrote {len(meanings)} codes. In [shoe], set codes = "{path.absolute()}". Then try some cards with --watch.'


def _require_writable(path: Path, overwrite: bool) -> None:
    if os.path.lexists(path) and not (overwrite and path.is_file()):
        raise DoctorError(f"{path} exists. Name another file, or add --overwrite to replace a file.")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise DoctorError(f"{path.parent} is no folder that this user can write in. Name another file, or use sudo.")


class _DeckLesson:
    def __init__(self, port: Port, ends: str, say: Callable[[str], None], wait_s: float) -> None:
        self._port, self._say, self._wait_s = port, say, wait_s
        self._end = re.compile(f"[{ends}]+".encode())
        self._keyboard = Keyboard()
        self._pending = b""
        self._learnt: list[tuple[str, str]] = []

    def run(self, cards: list[str]) -> dict[str, str]:
        while len(self._learnt) < len(cards):
            card = cards[len(self._learnt)]
            self._say("Pass the cut card, or press Enter if it has no code." if card == CUT_CARD else f"Pass {card}.")
            if not self._step(card):
                if card == CUT_CARD:
                    break
                raise DoctorError(f"No code came for {card}, so nothing was written. Test the shoe with --card.")
        return dict(self._learnt)

    def _step(self, card: str) -> bool:
        """Waits for one card or one taking back, and says whether either came."""
        until_s, last = time.monotonic() + self._wait_s, self._learnt[-1][0] if self._learnt else None
        while time.monotonic() < until_s:
            typed = self._keyboard.line()
            if typed == "u" and self._learnt:
                self._say(f"  {self._learnt.pop()[1]} is taken back.")
                return True
            if typed == "" and card == CUT_CARD:
                return False
            # A tag is read again and again for as long as it lies on the reader.
            if (code := self._next_code()) and code != last and self._accept(code, card):
                return True
        return False

    def _accept(self, code: str, card: str) -> bool:
        known = dict(self._learnt)
        if code == "NR" or len(code) > MAX_CODE_LENGTH or not (code.isascii() and code.isprintable()):
            self._say(f"  That was not read. Pass {card} again. If it goes on, test the shoe with --card.")
            return False
        if known.get(code, card) != card:
            self._say(f"  {code!r} is {known[code]} already. Pass {card}.")
            return False
        odd = len(known) >= _ENOUGH_TO_COMPARE and len(code) not in map(len, known)
        self._say(f"  {card} is {code!r}.{' It is unlike the others: if it is a failed read, type u.' * odd}")
        self._learnt.append((code, card))
        return True

    def _next_code(self) -> str:
        if not self._end.search(self._pending):
            self._pending = self._pending[-MAX_FRAME_BYTES:] + self._port.read(_LOOK_S)
        *line, self._pending = self._end.split(self._pending, maxsplit=1)
        return line[0].rpartition(b"\x02")[2].decode("latin-1").strip(PADDING) if line else ""
