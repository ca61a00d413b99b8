"""What a shoe's codec offers, and the account of line noise that every codec keeps."""

from typing import Protocol

from croupier_drivers.readings import Garbled, ShoeReading, Unknown

MAX_FRAME_BYTES = 256
FILL = "\0\x7f"  # Devices pad a message with these, as well as with blanks.

_MOST_PADDING = 128
_NOISE_READINGS = 3
_WRONG_BAUD = (
    "The shoe sends bytes that make no message. The likely cause is a wrong baud rate: set `baud` to the reader's "
    "own, with 8 data bits. If that is right, check `parity`, `protocol` and the cable."
)


class Codec(Protocol):
    """Turns bytes into readings, with no I/O and no clock. How the bytes are divided among calls does not matter."""

    def feed(self, data: bytes) -> list[ShoeReading]: ...

    def quiet(self) -> list[ShoeReading]:
        """The line has fallen silent or is lost, so the rest of an unfinished message is not coming."""
        ...

    def reset(self) -> None:
        """The port has just been opened, perhaps in the middle of a message."""
        ...


class Noise:
    """Rations the readings for noise, so that a wrong baud rate cannot fill the journal."""

    def __init__(self) -> None:
        self.clear()
        self.pause()

    def clear(self) -> None:
        """A good message has come."""
        self.storm = False  # A storm is so much unbroken noise that some of it will look like a message by chance.
        self._bursts = 0
        self._named = False
        self._padding_left = _MOST_PADDING

    def pause(self) -> None:
        """The line has fallen silent. NULs are no padding now: a rate far too high turns every byte into them."""
        self.storm, self._padding_left = False, 0

    def drop(self, text: str) -> list[ShoeReading]:
        if len(text) <= self._padding_left and not text.strip(FILL + " \t\r\n"):
            self._padding_left -= len(text)
            return []
        self._bursts += 1
        readings: list[ShoeReading] = [Unknown(escaped(text))] if self._bursts <= _NOISE_READINGS else []
        return readings + self.begin_a_storm() if self._bursts >= _NOISE_READINGS else readings

    def begin_a_storm(self) -> list[ShoeReading]:
        self.storm = True
        return self.name(_WRONG_BAUD)

    def name(self, cause: str) -> list[ShoeReading]:
        """Reports the cause of the noise, unless one has been reported since the last good message."""
        named, self._named = self._named, True
        return [] if named else [Garbled(cause)]


def escaped(text: str) -> str:
    """Turns bytes from the wire, which are held as Latin-1, into short printable ASCII."""
    return text[:80].encode("unicode_escape").decode()
