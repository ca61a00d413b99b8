"""The Angel Eye II-EX shoe: ENQ, a sequence character, a letter, its data, ETX, and a check in two hex digits."""

import re
from functools import reduce
from operator import xor
from typing import Final

from croupier_drivers.codec import Noise
from croupier_drivers.readings import CardRead, CutCard, NoRead, Repeat, ShoeReading, ShoeResult, Unknown

HANDS: Final = ("player", "banker")
PLACES: Final = {0: HANDS[0], 1: HANDS[1], 2: "burn", 4: "burn"}
WINNERS: Final = {1: HANDS[0], 2: "tie", 4: HANDS[1], 7: None}
SUITS: Final = {1: "D", 2: "C", 3: "S", 4: "H"}
RANKS: Final = dict(enumerate("A23456789TJQK", 1))

_ENQ: Final = 0x05
_BURN_COUNT: Final = 5
_CARD_NOT_READ: Final = (1, 6)  # of the error codes
_LONGEST: Final = 32
_SHORTEST_CARD: Final = 4  # fewer stray bytes than this are no remnant of a card's report
_ENDED: Final = re.compile(rb"\x03..$", re.DOTALL)
_WHOLE: Final = re.compile(rb"\x05(?P<sequence>[ -~])(?P<letter>[A-Za-z])(?P<data>[\x80-\xff]*)\x03[0-9A-F]{2}")


def report(sequence: str, letter: str, *data: int) -> bytes:
    """As the shoe sends it."""
    body = f"{sequence}{letter}".encode() + bytes(0x80 | byte for byte in data) + b"\x03"
    return b"\x05%b%02X" % (body, reduce(xor, body))


def has_a_whole_report(data: bytes) -> bool:
    return any(map(_checks, _WHOLE.finditer(data)))


def _checks(match: re.Match[bytes]) -> bool:
    return match[0] == report(match["sequence"].decode(), match["letter"].decode(), *match["data"])


class AngelEyeCodec:
    """A damaged report may have been a card, so it is a no-read, unless it is a bad copy of a good one beside it."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._bytes = self._damaged = self._last = b""
        self._just_opened = True
        self._noise = Noise()

    def feed(self, data: bytes) -> list[ShoeReading]:
        readings: list[ShoeReading] = []
        for byte in data:
            if byte == _ENQ:
                readings += self._broken_off()
            self._bytes += bytes([byte])
            if _ENDED.search(self._bytes):
                readings += self._ended()
            elif len(self._bytes) >= _LONGEST:
                readings += self._broken_off()
        return readings

    def quiet(self) -> list[ShoeReading]:
        readings = self._broken_off() + self._give_up()
        self._just_opened = False
        self._noise.pause()
        return readings

    def _ended(self) -> list[ShoeReading]:
        match = _WHOLE.fullmatch(self._bytes)
        if not (match and _checks(match)):
            return self._broken_off()
        whole, self._bytes, self._just_opened = self._bytes, b"", False
        if _is_a_bad_copy(self._damaged, whole):
            self._damaged = b""
        readings, repeated, self._last = self._give_up(), whole[1:2] == self._last[1:2], whole
        self._noise.clear()
        return [
            *readings,
            Repeat(whole.hex()) if repeated else _meaning(match["letter"].decode(), match["data"], whole.hex()),
        ]

    def _broken_off(self) -> list[ShoeReading]:
        scrap, self._bytes = self._bytes, b""
        if not scrap or _is_a_bad_copy(scrap, self._last):
            return []
        begun, headless = scrap[0] == _ENQ and len(scrap) > 1, bool(_ENDED.search(scrap)) and not self._just_opened
        if self._noise.storm or not (begun or (headless and len(scrap) >= _SHORTEST_CARD)):
            return self._noise.drop(scrap.decode("latin-1"))
        if self._damaged and not (begun and _ENDED.search(self._damaged)):
            self._damaged = (self._damaged + scrap)[:_LONGEST]  # one report, which the damage has cut in two
            return self._noise.drop(scrap.decode("latin-1"))
        readings, self._damaged = self._give_up(), scrap
        return readings

    def _give_up(self) -> list[ShoeReading]:
        """No good copy of the damaged report is coming."""
        damaged, self._damaged = self._damaged, b""
        return [NoRead(damaged.hex())] if damaged else []


def _is_a_bad_copy(damaged: bytes, good: bytes) -> bool:
    """Two good reports differ in at least two bytes, since the check changes too."""
    return len(damaged) == len(good) and damaged[1:2] == good[1:2] and sum(map(int.__ne__, damaged, good)) == 1


def _meaning(letter: str, data: bytes, code: str) -> ShoeReading:
    kind = data[0] >> 4 & 7 if data else None
    if letter in "Dd" and kind != _BURN_COUNT:
        rank, suit = (RANKS.get(data[1] & 15), SUITS.get(data[1] >> 4 & 7)) if len(data) == 2 else (None, None)
        place = PLACES.get(kind) if letter == "D" and kind is not None else None
        return CardRead(rank + suit, code, place) if rank and suit else NoRead(code)
    if letter == "G" and kind in WINNERS:
        return ShoeResult(WINNERS[kind], tuple(hand for bit, hand in enumerate(HANDS) if data[0] >> bit & 1))
    if letter == "E" and data and data[0] & 63 in _CARD_NOT_READ:
        return NoRead(code)
    return CutCard(code) if letter == "C" else Repeat(code) if letter == "R" else Unknown(code)
