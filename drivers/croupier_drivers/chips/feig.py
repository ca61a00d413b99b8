"""FEIG's ISO host protocol for ISO 15693 tags, with no I/O and no clock."""

import re
from binascii import crc_hqx
from typing import Final, NamedTuple

RF_RESET: Final = b"\x69"
FIELD_OFF: Final = b"\x6a\x00"
FIELD_ON: Final = b"\x6a\x01"
INVENTORY: Final = b"\xb0\x01\x00"
MORE: Final = b"\xb0\x01\x80"

OK: Final = 0x00
NO_TAG: Final = 0x01  # A reader whose radio is interfered with says this too.
RADIO_CRC_ERROR: Final = 0x02
UNKNOWN_COMMAND: Final = 0x80
COLLISION: Final = 0x83
RF_WARNING: Final = 0x84
TOO_MANY_TAGS: Final = 0x93
MORE_DATA: Final = 0x94
# These statuses spoil one pass, though the reader itself is working.
BAD_PASS: Final = (RADIO_CRC_ERROR, COLLISION, RF_WARNING, TOO_MANY_TAGS)

MOST_ADDRESSES: Final = 254  # Address 255 means every reader at once.
ISO_15693: Final = 0x03
OTHER_TYPE: Final = -1  # This stands for the UID of any tag that is not ISO 15693. It is in no inventory.
_TAG_BYTES: Final = 10  # A tag's record has its type, a format byte and its UID.
_SHORTEST_REPLY: Final = 8
LONGEST_REPLY: Final = _SHORTEST_REPLY + 1 + 255 * _TAG_BYTES
_MIRRORED: Final = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Damaged(Exception):
    """The reply came, and cannot be believed."""


class ReaderReply(NamedTuple):
    status: int
    data: bytes


def frame(address: int, body: bytes) -> bytes:
    head = b"\x02" + (len(body) + 6).to_bytes(2, "big") + bytes([address]) + body
    # FEIG's CRC is the standard library's, with the bits of each byte in the other order.
    return head + crc_hqx(head.translate(_MIRRORED), 0xFFFF).to_bytes(2, "big").translate(_MIRRORED)


def reply_to(request: bytes, heard: bytes, *, echoes: bool = False) -> ReaderReply | None:
    """Gives the reply, or None until it is whole. Noise, an echo and late replies to other requests are passed over.

    The good reply to `FIELD_OFF` has just the bytes of its request, so only `echoes` can tell it from an echo.
    """
    if request[4:-2] == FIELD_OFF and heard.count(request) > echoes:
        return ReaderReply(OK, b"")
    for head in re.finditer(rb"\x02(?=(..)%b)" % re.escape(request[3:5]), heard, re.DOTALL):
        size, rest = int.from_bytes(head[1], "big"), heard[head.start() :]
        if rest.startswith(request) or not _SHORTEST_REPLY <= size <= LONGEST_REPLY:
            continue
        if len(rest) < size:
            return None
        if frame(rest[3], rest[4 : size - 2]) != rest[:size]:
            raise Damaged
        return ReaderReply(rest[5], rest[6 : size - 2])
    return None


def uids_in(data: bytes) -> list[int]:
    """Gives the tags in one reply to an inventory.

    It stops at a tag of another type, whose record may have any length.
    """
    uids: list[int] = []
    for at in range(1, len(data), _TAG_BYTES):
        if data[at] != ISO_15693 and len(uids) < data[0]:
            return [*uids, OTHER_TYPE]
        uids.append(int.from_bytes(data[at + 2 : at + _TAG_BYTES], "big"))
    if not data or len(data) != 1 + data[0] * _TAG_BYTES:
        raise Damaged
    return uids
