"""What a shoe's bytes prove."""

import re
from typing import Final

from croupier.config.devices import ShoeSection
from croupier.doctor.findings import Finding, unknown
from croupier_drivers.readings import CardKeptBack, CardRead, CutCardRead, NoRead, ValueGiven
from croupier_drivers.shoes.angeleye import AngelEyeCodec, is_of_a_known_kind, whole_reports
from croupier_drivers.shoes.barcode import ENDS, PADDING, BarcodeCodec
from croupier_drivers.shoes.code_table import MAX_CODE_LENGTH, NO_READ
from croupier_drivers.shoes.codec import FILL, Codec

_BEETEK: Final = re.compile(rb"<Card:\w+>|\[[A-Za-z ]+\]\s*<[ -~]+>")
_BEETEK_FAILED: Final = re.compile(rb"<Game>|<Alarm:E3[ -~]*>")
# A wrong rate gives some printable bytes too, such as "x" and "~", but hardly these and no line end.
_LIKE_A_CODE: Final = re.compile(r"[0-9A-F]{4,}")
_NOT_READ: Final = "The link works, but the reader could not read the card. Clean its window, and try again."


def verdict_on(shoe: ShoeSection, heard: bytes) -> Finding | None:
    """Judges the bytes. It gives None if they are noise, as they are at a wrong baud rate."""
    if card := _card(shoe.codec(), heard):
        return Finding("ok", "shoe", f"It read {card}. If that is another card than was drawn, use --learn-codes.")
    if shoe.protocol == "angeleye" and (verdict := _on_reports(heard)):
        return verdict
    spoken = _protocol_of(heard)
    if spoken and spoken != shoe.protocol:
        return _fail(f'It speaks another protocol. Set `protocol = "{spoken}"` in [shoe].')
    if _has_seven_bits(shoe, heard):
        return _fail("It sends 7 data bits and a parity bit. Set the reader to 8 data bits.")
    if shoe.protocol == "barcode":
        return _on_codes(shoe, heard)
    if not spoken:
        return None
    if _says_not_read(shoe, heard):
        return _fail(_NOT_READ)
    state = 'in its "Manual Burn Cards" mode' if spoken == "beetek" else "unlocked"
    return unknown("shoe", "The link works, but it sent no card.", f"Check that the shoe is {state}.", heard)


def _on_reports(heard: bytes) -> Finding | None:
    """Judges an Angel Eye shoe that has sent no card with its value."""
    if any(isinstance(each, CardKeptBack | ValueGiven) for each in AngelEyeCodec().feed(heard)):
        text = "It reports each draw at once, and the values after the round's last card. The table follows that mode."
        return Finding("ok", "shoe", f"{text} To see the values, deal a round with --watch.")
    if strange := [each for each in whole_reports(heard) if not is_of_a_known_kind(each)]:
        fact = "The link works, but its mode is not known: it sends a report that the table cannot read."
        return unknown("shoe", fact, "Check the shoe's settings against docs/hardware.md.", strange[0])
    return None


def _on_codes(shoe: ShoeSection, heard: bytes) -> Finding | None:
    text, meanings = heard.decode("latin-1"), shoe.code_table().meanings
    *lines, rest = (line.lstrip("\x02").strip(PADDING) for line in re.split(f"[{ENDS[shoe.suffix]}]", text))
    codes = [line for line in lines if line]
    pieces = [piece.strip(PADDING) for line in (*codes, rest) for piece in line.split("\t")]
    if not all(piece.isascii() and piece.isprintable() and len(piece) <= MAX_CODE_LENGTH for piece in pieces):
        return None
    if codes and all(meanings.get(code) == NO_READ for code in codes):
        return _fail(_NOT_READ)
    if codes and len(codes[-1]) > 1 and codes[-1] not in meanings and codes[-1].isprintable():
        return _fail(f"It sent {codes[-1]!r}, which is not in the code table. Make one with --learn-codes FILE.")
    if codes or not (pieces[-1] in meanings or _LIKE_A_CODE.fullmatch(pieces[-1])):
        return None
    if text.rstrip(" " + FILL).endswith("\t"):
        return _fail(f'It sent {pieces[-1]!r} and a TAB. Set `suffix = "tab"` in [shoe].')
    return _fail(f"It sent {pieces[-1]!r} with no line end. Set the reader's suffix to CR LF.")


def _protocol_of(heard: bytes) -> str | None:
    if whole_reports(heard):
        return "angeleye"
    if _BEETEK.search(heard):
        return "beetek"
    return "barcode" if _card(BarcodeCodec(suffix="tab"), heard) else None


def _has_seven_bits(shoe: ShoeSection, heard: bytes) -> bool:
    """Whether the shoe sends seven data bits, in which case each byte's top bit is its parity."""
    one_parity = len({byte.bit_count() % 2 for byte in heard}) == 1
    return one_parity and bool(_card(shoe.codec(), bytes(byte & 0x7F for byte in heard)))


def _says_not_read(shoe: ShoeSection, heard: bytes) -> bool:
    """A damaged message is a no-read too, for which the reader's window is not to blame."""
    if shoe.protocol == "beetek":
        return bool(_BEETEK_FAILED.search(heard))
    errors = b"".join(each for each in whole_reports(heard) if each[2:3] == b"E")
    return any(isinstance(each, NoRead) for each in shoe.codec().feed(errors))


def _card(codec: Codec, heard: bytes) -> str | None:
    for reading in codec.feed(heard):
        if isinstance(reading, CardRead | CutCardRead):
            return reading.card if isinstance(reading, CardRead) else "the cut card"
    return None


def _fail(text: str) -> Finding:
    return Finding("FAIL", "shoe", text)
