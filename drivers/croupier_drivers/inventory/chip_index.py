"""Finds a chip's value among millions, at eight bytes a chip where a dict would take eighty."""

import mmap
import re
import struct
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Final, NamedTuple

UID_BYTES: Final = 8

Buckets = list[bytearray]  # Each bucket holds UIDs, packed end to end.

_FIRST_BYTE: Final = b"\xe0"  # Every ISO 15693 UID begins with this.
_BUCKETS: Final = 256
_LOOSE_CHIPS: Final = 65_536


class Backwards(NamedTuple):
    chips: int
    example: int


class _Shelf:
    """Holds some chips of one value, in mapped memory, which goes back to the system when the shelf is dropped."""

    def __init__(self, value: int, buckets: Buckets) -> None:
        self.value, self._starts = value, array("I", accumulate(map(len, buckets), initial=0))
        self._uids = mmap.mmap(-1, self._starts[-1], mmap.MAP_PRIVATE)
        self._uids.write(b"".join(buckets))
        self.count = len(self._uids) // UID_BYTES

    def backwards(self) -> Iterator[int]:
        firsts, lasts = self._uids[::UID_BYTES], self._uids[UID_BYTES - 1 :: UID_BYTES]
        for at in (found.start() for found in re.finditer(_FIRST_BYTE, lasts)):
            if firsts[at : at + 1] != _FIRST_BYTE:
                yield int.from_bytes(self._uids[at * UID_BYTES : (at + 1) * UID_BYTES])

    def bucket(self, key: int) -> bytes:
        return self._uids[self._starts[key] : self._starts[key + 1]]


class ChipIndex:
    """Call `add` for the chips, and then `shelve`. Until then, the chips that were added last cannot be found."""

    def __init__(self) -> None:
        self._shelves: list[_Shelf] = []
        self._loose: dict[int, Buckets] = {}
        self._loose_count = 0

    def __len__(self) -> int:
        return sum(shelf.count for shelf in self._shelves) + self._loose_count

    def counts(self) -> dict[int, int]:
        """Counts the chips of each value."""
        counts = dict.fromkeys(sorted(self._loose), 0)
        for shelf in self._shelves:
            counts[shelf.value] += shelf.count
        return counts

    def value_of(self, uid: int) -> int | None:
        if uid < 0:  # This is a tag of another type than ISO 15693.
            return None
        packed = uid.to_bytes(UID_BYTES)
        (key,) = _keys(packed)
        return next((shelf.value for shelf in self._shelves if holds(shelf.bucket(key), packed)), None)

    def backwards(self) -> Backwards | None:
        """Finds the UIDs that are written last byte first, as a tag sends them and as some tools show them."""
        uids = (uid for shelf in self._shelves for uid in shelf.backwards())
        first = next(uids, None)
        return None if first is None else Backwards(1 + sum(1 for _ in uids), first)

    def home_of(self, value: int) -> Buckets:
        if value not in self._loose:
            self._loose[value] = [bytearray() for _ in range(_BUCKETS)]
        return self._loose[value]

    def add(self, uids: bytes, homes: Iterable[Buckets]) -> None:
        """Takes UIDs that are packed end to end, and for each the buckets that `home_of` gives for its value."""
        for uid, key, home in zip(_split(uids), _keys(uids), homes, strict=True):
            home[key] += uid
        self._loose_count += len(uids) // UID_BYTES
        if self._loose_count >= _LOOSE_CHIPS:
            self.shelve()

    def shelve(self) -> None:
        for value, buckets in self._loose.items():
            if any(buckets):
                self._shelves.append(_Shelf(value, buckets))
                for bucket in buckets:
                    bucket.clear()
        self._loose_count = 0

    def doubled(self, rest: Callable[[], object]) -> int | None:
        """Finds a UID that has been added twice, if there is one."""
        for key in range(_BUCKETS):
            uids = memoryview(b"".join(shelf.bucket(key) for shelf in self._shelves)).cast("Q")
            if len(set(uids)) < len(uids):
                return int.from_bytes(struct.pack("Q", Counter(uids).most_common(1)[0][0]))
            rest()
        return None


def holds(uids: bytes, uid: bytes) -> bool:
    at = uids.find(uid)
    while at > 0 and at % UID_BYTES:  # This match spans the end of one UID and the start of the next.
        at = uids.find(uid, at + 1)
    return at >= 0


def _keys(uids: bytes) -> bytes:
    """Gives each UID's bucket, which is the XOR of its bytes.

    That spreads a series evenly, and one long number works out every UID's at once.
    """
    folded = int.from_bytes(uids)
    for shift in (32, 16, 8):
        folded ^= folded >> shift
    return folded.to_bytes(len(uids))[UID_BYTES - 1 :: UID_BYTES]


def _split(uids: bytes) -> tuple[bytes, ...]:
    return struct.Struct("8s" * (len(uids) // UID_BYTES)).unpack(uids)
