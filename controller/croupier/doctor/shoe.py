"""Listens to a shoe, and finds the baud rate and protocol at which it makes sense."""

import re
import time
from collections.abc import Generator, Iterator
from typing import Final

from croupier.config.devices import ShoeSection
from croupier.doctor.findings import Finding
from croupier_drivers.angeleye import AngelEyeCodec, has_a_whole_report
from croupier_drivers.barcode import BarcodeCodec
from croupier_drivers.beetek import BeetekCodec
from croupier_drivers.codec import Codec
from croupier_drivers.codes import MAX_CODE_LENGTH
from croupier_drivers.link import Port
from croupier_drivers.readings import CardRead, CutCard, NoRead
from croupier_drivers.shoe import QUIET_S

BAUD_RATES: Final = (9600, 115200, 19200, 38400, 57600, 4800, 2400, 1200)

_UNASKED_S: Final = 1.0
_LONGEST_S: Final = 1.0
_MOST_BYTES: Final = 4096
_WHOLE_CODE: Final = re.compile(rb"(?:^|[\r\n\x02\x03])([ -~]{2,%d})(?=[\r\n\x03])" % MAX_CODE_LENGTH)


def check_shoe(shoe: ShoeSection, card_wait_s: float | None) -> Iterator[Finding]:
    """With `card_wait_s` it asks for cards. Without, it has only what the shoe sends by itself."""
    heard = yield from _listen(shoe, shoe.baud, card_wait_s)
    if verdict := _verdict(shoe, heard):
        yield verdict
    elif heard:
        yield from _find_baud(shoe, card_wait_s)
    elif card_wait_s:
        remedy = "Check its power and cable, that it is in serial mode, and that `port` is not the sensors' adapter."
        yield Finding("FAIL", "shoe", f"Nothing came from {shoe.port}. {remedy}")
    else:
        yield Finding("ok", "shoe", f"{shoe.port} opens and is quiet. Only a card proves a shoe: add --card.")


def _find_baud(shoe: ShoeSection, card_wait_s: float | None) -> Iterator[Finding]:
    yield Finding("...", "shoe", f"Its bytes make no message at {shoe.baud} baud. Trying other rates.")
    # A serial server's rate is set on the server. The configured one comes again, as the noise may have been a burst.
    others = [] if shoe.port.lower().startswith("socket://") else [baud for baud in BAUD_RATES if baud != shoe.baud]
    for baud in (*others, shoe.baud):
        heard = yield from _listen(shoe, baud, card_wait_s)
        if verdict := _verdict(shoe, heard):
            if baud != shoe.baud:
                yield Finding("FAIL", "shoe", f"It sends at {baud} baud. Set `baud = {baud}` in [shoe].")
            if baud == shoe.baud or verdict.level != "ok":
                yield verdict
            return
    remedy = "Set the reader, and any serial server, to that baud rate, 8 data bits and `parity`. Check the cable."
    more = "" if card_wait_s else " With --card, each rate is tried with a card."
    yield Finding("FAIL", "shoe", f"It sends noise at {shoe.baud} baud, and no other rate gave a code. {remedy}{more}")


def _listen(shoe: ShoeSection, baud: int, card_wait_s: float | None) -> Generator[Finding, None, bytes]:
    with Port(shoe.port, baud, shoe.framing) as line:
        if card_wait_s:
            yield Finding("...", "shoe", f"Draw a card. Listening at {baud} baud for {card_wait_s:g} s.")
        heard = more = line.read(card_wait_s or _UNASKED_S)
        until_s = time.monotonic() + _LONGEST_S
        while more and len(heard) < _MOST_BYTES and time.monotonic() < until_s:
            heard += (more := line.read(QUIET_S))
    return heard


def _verdict(shoe: ShoeSection, heard: bytes) -> Finding | None:
    """None if the bytes are noise."""
    if card := _card(shoe.codec(), heard):
        return Finding("ok", "shoe", f"It read {card}. If that is another card than was drawn, use --learn-codes.")
    for other, codec in (("barcode", BarcodeCodec()), ("beetek", BeetekCodec()), ("angeleye", AngelEyeCodec())):
        if other != shoe.protocol and _card(codec, heard):
            return Finding("FAIL", "shoe", f'It speaks another protocol. Set `protocol = "{other}"` in [shoe].')
    if shoe.protocol == "angeleye":
        whole = has_a_whole_report(heard)
        return (
            Finding("FAIL", "shoe", "The link works, but it sent no card. Unlock the shoe, and try again.")
            if whole
            else None
        )
    if not re.fullmatch(rb"[ -~\r\n\x02\x03]{3,}", heard):
        return None
    codes = [code.decode().strip() for code in _WHOLE_CODE.findall(heard)]
    if shoe.protocol == "beetek":
        failed = any(isinstance(reading, NoRead) for reading in shoe.codec().feed(heard))
    else:
        failed = bool(codes) and set(codes) <= shoe.code_table().meanings.keys()
    if failed:
        text = "The link works, but the reader could not read the card. Clean its window, and try again."
    elif shoe.protocol == "beetek":
        text = f'It sent {heard[:60].decode()!r} and no card. Put it in its "Manual Burn Cards" mode.'
    elif codes:
        text = f"It sent {codes[-1]!r}, which is not in the code table. Make one with --learn-codes FILE."
    else:
        text = f"It sent {heard[:60].decode()!r} with no line end. Set the reader's suffix to CR LF."
    return Finding("FAIL", "shoe", text)


def _card(codec: Codec, heard: bytes) -> str | None:
    for reading in codec.feed(heard):
        if isinstance(reading, CardRead | CutCard):
            return reading.card if isinstance(reading, CardRead) else "the cut card"
    return None
