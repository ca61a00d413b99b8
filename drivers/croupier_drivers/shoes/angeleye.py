"""The Angel Eye II-EX shoe: ENQ, a sequence character, a letter, its data, ETX, and a check in two hex digits."""

import re
from functools import reduce
from operator import xor
from typing import Final

from croupier_drivers.readings import (
    CardKeptBack,
    CardRead,
    CardReused,
    CutCardRead,
    NoRead,
    Repeat,
    ShoePlace,
    ShoeReading,
    ShoeResult,
    ShoeStarted,
    Unknown,
    ValueGiven,
)
from croupier_drivers.shoes.codec import Noise

HANDS: Final = ("player", "banker")
PLACES: Final = {0: HANDS[0], 1: HANDS[1], 2: "burn", 4: "first", 5: "burn"}
WINNERS: Final = {1: HANDS[0], 2: "tie", 4: HANDS[1], 5: HANDS[1], 7: None}  # The code 5 is a banker's win with six.
SUITS: Final = {1: "D", 2: "C", 3: "S", 4: "H"}
RANKS: Final = dict(enumerate("A23456789TJQK", 1))

KEPT_BACK: Final = 0x80  # The shoe sends this in place of a value that it will give later.
BURN_COUNT: Final = 5  # For this kind of place, the index counts down the burns that are still to come.
COPIES: Final = 3  # A shoe that repeats itself sends each report this many times.

_ENQ: Final = 0x05
_ASIDE: Final = ShoePlace("aside", 0)
_CARD_NOT_READ: Final = (1, 6)  # These error codes mean that a card was not read.
_LONGEST: Final = 32
_STRAY_BYTES: Final = 1  # Damage may add this many bytes to a copy of a report.
_SHORTEST_CARD: Final = 4  # Fewer stray bytes than this cannot be what is left of a card's report.
_ENDED: Final = re.compile(rb"\x03..$", re.DOTALL)
_WHOLE: Final = re.compile(rb"\x05(?P<sequence>[ -~])(?P<letter>[A-Za-z])(?P<data>[\x80-\xff]*)\x03[0-9A-F]{2}")


def report(sequence: str, letter: str, *data: int) -> bytes:
    """Gives a report's bytes, as the shoe sends them."""
    body = f"{sequence}{letter}".encode() + bytes(0x80 | byte for byte in data) + b"\x03"
    return b"\x05%b%02X" % (body, reduce(xor, body))


def whole_reports(data: bytes) -> list[bytes]:
    return [match[0] for match in _WHOLE.finditer(data) if _checks(match)]


def is_of_a_known_kind(whole: bytes) -> bool:
    """Whether a whole report is one that a shoe is known to send, in either of its modes."""
    letter, data = chr(whole[2]), whole[3:-3]
    is_a_count = letter == "D" and data != b"" and data[0] >> 4 & 7 == BURN_COUNT
    return letter in "EePLM" or is_a_count or not isinstance(_meaning(letter, data, ""), NoRead | Unknown)


def _checks(match: re.Match[bytes]) -> bool:
    return match[0] == report(match["sequence"].decode(), match["letter"].decode(), *match["data"])


class AngelEyeCodec:
    """A damaged report may have been a card, so it is a no-read, unless it is a bad copy of a good one beside it."""

    def __init__(self) -> None:
        self._last = b""  # The last report outlasts a reconnection, after which the shoe may still be repeating it.
        self._copies = 0  # This many copies of the last report have come.
        self._sends_copies = False  # This is true if the latest finished report came `COPIES` times.
        self.reset()

    def reset(self) -> None:
        self._bytes = self._damaged = b""
        self._scrap_bytes = 0  # This counts the damaged bytes since the last good report or silence.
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
        readings = self._broken_off()
        self._excuse_bad_copies(b"")
        self._just_opened = False
        self._noise.pause()
        return readings + self._give_up()

    def _ended(self) -> list[ShoeReading]:
        match = _WHOLE.fullmatch(self._bytes)
        if not (match and _checks(match)):
            return self._broken_off()
        whole, self._bytes, self._just_opened = self._bytes, b"", False
        self._excuse_bad_copies(whole)
        self._noise.clear()
        if whole == self._last:
            self._count_a_copy()
            return [*self._give_up(), Repeat(whole.hex())]
        self._sends_copies &= self._copies > 1
        self._last, self._copies = whole, 1
        return [*self._give_up(), _meaning(match["letter"].decode(), match["data"], whole.hex())]

    def _count_a_copy(self) -> None:
        self._copies += 1
        self._sends_copies |= self._copies >= COPIES

    def _excuse_bad_copies(self, following: bytes) -> None:
        """A report whose every copy is damaged leaves more scraps than its neighbours' missing copies can explain."""
        missing = max(COPIES - self._copies, 0) * len(self._last)
        if following != self._last:
            missing += (COPIES - 1) * len(following)
        explained = self._sends_copies and self._scrap_bytes <= missing + _STRAY_BYTES
        if self._damaged and (explained or _is_a_bad_copy(self._damaged, following)):
            self._damaged = b""
        if not following and self._scrap_bytes:
            # No more copies of the last report are coming.
            self._copies = max(self._copies, COPIES if self._sends_copies else 0)
        self._scrap_bytes = 0

    def _broken_off(self) -> list[ShoeReading]:
        scrap, self._bytes = self._bytes, b""
        if not scrap:
            return []
        if _is_a_bad_copy(scrap, self._last):
            self._count_a_copy()
            return []
        self._scrap_bytes += len(scrap)
        begun, headless = scrap[0] == _ENQ and len(scrap) > 1, bool(_ENDED.search(scrap)) and not self._just_opened
        if self._noise.storm or not (begun or (headless and len(scrap) >= _SHORTEST_CARD)):
            return self._noise.drop(scrap.decode("latin-1"))
        if self._damaged and (self._sends_copies or not (begun and _ENDED.search(self._damaged))):
            # It is another copy of the damaged report, or the rest of one that the damage has cut in two.
            self._damaged = (self._damaged + scrap)[:_LONGEST]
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
    if letter in "DdRIi":
        return _about_a_card(letter, data, code)
    if letter == "G" and data and (kind := data[0] >> 4 & 7) in WINNERS:
        return ShoeResult(WINNERS[kind], tuple(hand for bit, hand in enumerate(HANDS) if data[0] >> bit & 1))
    if letter == "E" and data and data[0] & 63 in _CARD_NOT_READ:
        return NoRead(code)
    return CutCardRead(code) if letter == "C" else ShoeStarted() if letter == "S" else Unknown(code)


def _about_a_card(letter: str, data: bytes, code: str) -> ShoeReading:
    """A draw that makes no sense is a no-read, since a card has left the shoe all the same."""
    senseless = NoRead(code) if letter in "Dd" else Unknown(code)
    if len(data) != 2:
        return Unknown(code) if data and data[0] >> 4 & 7 == BURN_COUNT else senseless
    kind, rank, suit = data[0] >> 4 & 7, RANKS.get(data[1] & 15), SUITS.get(data[1] >> 4 & 7)
    card = rank + suit if rank and suit else None
    if letter == "D" and kind == BURN_COUNT and card is None:
        return Unknown(code)  # This report counts the burns to come, and is about no card.
    place = _ASIDE if letter.islower() else ShoePlace(PLACES[kind], data[0] & 15) if kind in PLACES else None
    if place is None or (card is None and data[1] != KEPT_BACK):
        return senseless
    if letter == "R":
        return CardReused(card, code, place)
    if letter in "Ii":
        return ValueGiven(card, code, place) if card else senseless
    return CardRead(card, code, place) if card else CardKeptBack(code, place)
