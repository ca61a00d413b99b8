"""The Bee-Tek shoe: `[mode]<message>` in ASCII, with no checksum and no reliable line end."""

import re

from croupier_drivers.readings import CardRead, NoRead, ShoeReading, Unknown
from croupier_drivers.shoes.codec import FILL, MAX_FRAME_BYTES, Noise, escaped

_BLANKS = " \t\r\n\x02\x03"
_CARD = re.compile(r"Card: *(10|[2-9TJQKA])([SHCD])")
_FAILED = re.compile(r"Game$|Alarm: *E3\b|Alarm:.*Not Read", re.IGNORECASE)
# With no checksum, a card's message that is one byte off is all that shows of a damaged read.
_DAMAGED = re.compile(r"(?:.?ard|C.{0,2}rd|Ca.{0,2}d|Car.{0,2}):|Card(?:.?\w\w\w?)?$", re.DOTALL)
_MODE = re.compile(rf"\[[A-Za-z ]+\][ \t\r\n{FILL}]*$")
_HEADLESS = re.compile(r"ard:|:(?:10|[2-9TJQKA])[SHCD]$|Game$|Read$")
_OPENINGS = ("Card:", "Game", "Alarm:E3")
_KEPT_BYTES = 32


class BeetekCodec:
    """A card comes only from a whole `<Card:..>`. Whatever else may have been a card is a `NoRead`."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._text = ""
        self._inside = False  # This is true between a "<" and its ">".
        self._after_mode = False
        self._cut_off = False  # A cut-off message has been reported as a no-read, though its rest may still come.
        self._just_opened = True
        self._noise = Noise()

    def feed(self, data: bytes) -> list[ShoeReading]:
        readings: list[ShoeReading] = []
        for char in data.decode("latin-1"):
            if char == "<":
                after_mode = bool(_MODE.search(self._text))
                readings += self._abandoned()
                self._inside, self._after_mode, self._cut_off = True, after_mode, False
            elif char == ">":
                readings += self._message() if self._inside else self._headless()
            else:
                self._text += char
                if len(self._text) >= MAX_FRAME_BYTES:
                    readings += self._overflowed()
        return readings

    def quiet(self) -> list[ShoeReading]:
        readings = self._abandoned()
        self._just_opened = False
        self._noise.pause()
        return readings

    def _take(self) -> str:
        text, self._text, self._inside = self._text, "", False
        return text.strip(_BLANKS)

    def _message(self) -> list[ShoeReading]:
        text = self._take().strip(_BLANKS + FILL)
        reading: ShoeReading
        if match := _CARD.fullmatch(text):
            card = match[1].replace("10", "T") + match[2]
            reading = CardRead(card, card)
        elif _FAILED.match(text) or _DAMAGED.match(text) or "Card:" in text:
            reading = NoRead(escaped(text))
        elif text.isascii() and text.isprintable() and (self._after_mode or not self._noise.storm):
            return [Unknown(escaped(f"<{text}>"))]
        else:
            return self._noise.drop(f"<{text}>")
        self._just_opened = False
        self._noise.clear()
        return [reading]

    def _headless(self) -> list[ShoeReading]:
        text = self._take()
        excused = self._cut_off or (self._just_opened and "Card:" not in text)
        self._cut_off = False
        if _HEADLESS.search(text) and not excused:
            return [NoRead(escaped(text))]
        return self._noise.drop(f"{text}>")

    def _abandoned(self) -> list[ShoeReading]:
        inside = self._inside
        text = _MODE.sub("", self._take()).strip(_BLANKS)
        if not inside:
            return self._noise.drop(text) if text else []
        # A whole card that lacks only its ">" is too much to be left over from before.
        if _CARD.match(text) or (self._began_a_read(text) and not self._just_opened):
            self._cut_off = True
            return [NoRead(escaped(text))]
        return self._noise.drop(f"<{text}")

    def _began_a_read(self, text: str) -> bool:
        if text.startswith(_OPENINGS):
            return True
        return any(opening.startswith(text) for opening in _OPENINGS) and (
            self._after_mode or (len(text) > 1 and not self._noise.storm)
        )

    def _overflowed(self) -> list[ShoeReading]:
        # The end stays, since it may be the mode of the next message.
        kept = self._text[-_KEPT_BYTES:]
        self._text = self._text[:-_KEPT_BYTES]
        readings = self._abandoned()
        self._text = kept
        return readings + self._noise.begin_a_storm() if readings else readings
