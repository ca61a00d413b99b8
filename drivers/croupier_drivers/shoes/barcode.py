"""A reader that sends one code per message, ended by CR or LF, perhaps by TAB, or wrapped in STX and ETX."""

import re
from typing import Final, Literal

from croupier_drivers.readings import NoRead, ShoeReading, Unknown
from croupier_drivers.shoes.code_table import DEFAULT_CODES, MAX_CODE_LENGTH, NO_READ, CodeTable
from croupier_drivers.shoes.codec import FILL, MAX_FRAME_BYTES, Noise, escaped

Suffix = Literal["line", "tab"]
ENDS: Final[dict[Suffix, str]] = {"line": "\r\n\x03", "tab": "\r\n\x03\t"}

_STX = "\x02"
_BLANKS = " \t"
PADDING: Final = _BLANKS + FILL
_PRINTABLE = _BLANKS + "".join(map(chr, range(0x21, 0x7F)))
# Endless noise spells a shorter code by chance within minutes.
_STORM_PROOF_LENGTH = 4
_NO_LINE_END = "The shoe sends codes with no line end. Set the reader's suffix to CR LF."
_ONLY_A_TAB = 'The shoe ends each code with a TAB alone. Set `suffix = "tab"` in [shoe].'


class BarcodeCodec:
    """A card comes only from a whole code. Whatever else may have been a card is a `NoRead`."""

    def __init__(self, codes: CodeTable = DEFAULT_CODES, suffix: Suffix = "line") -> None:
        self._codes, self._ends = codes, ENDS[suffix]
        self._alphabet = frozenset("".join(codes.meanings))
        self._lengths = {len(code) for code in codes.meanings}
        self._stretch = re.compile(f"[{re.escape(''.join(self._alphabet))}]{{3}}")
        self.reset()

    def reset(self) -> None:
        self._frame = ""
        self._overlong = False  # This is true if the frame's beginning has been dropped.
        self._cut_off = ""  # This text has been reported as a no-read already, though its rest may still come.
        self._just_opened = True
        self._storm_doubted = False
        self._noise = Noise()

    def feed(self, data: bytes) -> list[ShoeReading]:
        readings: list[ShoeReading] = []
        for char in data.decode("latin-1"):
            if char in self._ends:
                readings += self._ended()
            elif char == _STX:
                readings += self._abandoned()
            else:
                self._frame += char
                if len(self._frame) >= MAX_FRAME_BYTES:
                    readings += self._overflowed()
        return readings

    def quiet(self) -> list[ShoeReading]:
        unended = self._frame.strip(PADDING).rpartition("\t")[2].lstrip(PADDING) in self._codes
        cause = _ONLY_A_TAB if self._frame.rstrip(" " + FILL).endswith("\t") else _NO_LINE_END
        readings = self._abandoned()
        self._just_opened = self._storm_doubted = False
        self._noise.pause()
        return readings + self._noise.name(cause) if unended else readings

    def _take(self) -> tuple[str, bool]:
        taken = self._frame.strip(_BLANKS), self._overlong
        self._frame, self._overlong = "", False
        return taken

    def _ended(self) -> list[ShoeReading]:
        frame, overlong = self._take()
        if not frame:
            return []
        frame = self._unpadded(frame)
        cut_off, self._cut_off = self._cut_off, ""
        if cut_off and cut_off + frame in self._codes:
            # This is the late rest of a read. If it is also a code in its own right, nobody can tell which was meant.
            return [NoRead(frame) if frame in self._codes else Unknown(escaped(frame))]
        noise = frame.rstrip(_PRINTABLE)
        code = frame[len(noise) :].strip(_BLANKS)
        if code in self._codes and (not self._ends_a_code(code) if noise else not overlong):
            return self._believed(noise, code)
        if noise or overlong:
            return self._damaged(frame)
        if self._just_opened and self._ends_a_code(code):
            self._just_opened = False
            return [Unknown(code)]
        if self._noise.storm and not self._stretch.search(code):
            return self._noise.drop(code)
        self._just_opened = False
        return [NoRead(code)]

    def _unpadded(self, frame: str) -> str:
        """A damaged byte may arrive as NUL too, so padding stays where it could hide the end of a longer code."""
        bare = frame.rstrip(PADDING)
        if bare in ("", frame):
            return frame
        code = bare[len(bare.rstrip(_PRINTABLE)) :].lstrip(_BLANKS)
        hidden = range(len(code) + 1, len(code) + len(frame) - len(bare) + 1)
        if self._lengths.isdisjoint(hidden):
            return bare
        return frame if any(len(each) in hidden and each.startswith(code) for each in self._codes.meanings) else bare

    def _believed(self, noise: str, code: str) -> list[ShoeReading]:
        if self._noise.storm and len(code) < _STORM_PROOF_LENGTH and (noise or self._codes.meanings[code] != NO_READ):
            return self._doubt(code)
        readings = self._fragment(noise) if noise else []
        self._just_opened = self._storm_doubted = False
        self._noise.clear()
        return [*readings, self._codes.read(code)]

    def _abandoned(self) -> list[ShoeReading]:
        frame, _ = self._take()
        if not frame:
            return []
        readings = self._fragment(frame)
        self._cut_off = frame if any(isinstance(reading, NoRead) for reading in readings) else ""
        return readings

    def _fragment(self, text: str) -> list[ShoeReading]:
        """Judges bytes that no line end has closed."""
        if self._just_opened and not self._holds_a_code(text):
            return self._noise.drop(text)
        return self._damaged(text)

    def _damaged(self, text: str) -> list[ShoeReading]:
        if self._noise.storm:
            return self._doubt(text) if self._holds_a_code(text) else self._noise.drop(text)
        of_a_code = sum(char in self._alphabet for char in text)
        if of_a_code * 2 >= len(text) or self._stretch.search(text) or self._holds_a_code(text):
            return [NoRead(escaped(text))]
        return self._noise.drop(text)

    def _overflowed(self) -> list[ShoeReading]:
        # The end stays, since it may be a code whose line end is still to come.
        dropped = len(self._frame) - MAX_CODE_LENGTH - 1
        frame, self._frame, self._overlong = self._frame, self._frame[dropped:], True
        readings = self._doubt(frame) if self._holds_a_code(frame, dropped) else self._noise.drop(frame)
        return readings + self._noise.begin_a_storm()

    def _doubt(self, text: str) -> list[ShoeReading]:
        """A card may be buried in endless noise. One no-read holds the table, and more would only be a flood."""
        doubted, self._storm_doubted = self._storm_doubted, True
        return [] if doubted else [NoRead(escaped(text))]

    def _holds_a_code(self, text: str, before: int = MAX_FRAME_BYTES) -> bool:
        return any(
            self._codes.meanings.get(text[at : at + length], NO_READ) != NO_READ
            for at, char in enumerate(text[:before])
            if char in self._alphabet
            for length in self._lengths
        )

    def _ends_a_code(self, text: str) -> bool:
        return any(code != text and code.endswith(text) for code in self._codes.meanings)
