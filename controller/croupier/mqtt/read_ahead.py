"""A paho client that reads from its socket in large pieces, and passes on the plainest messages itself."""

import re
from collections.abc import Callable
from typing import Final

import paho.mqtt.client as paho

MOST_AT_ONCE: Final = 256 * 1024

# A packet's kind, and its length at seven bits to a byte. paho refuses a length that goes on past four.
_HEADER: Final = re.compile(rb".(?:[\x80-\xff]{0,3}[\x00-\x7f]|.{4})", re.DOTALL)
_PLAIN_PUBLISH: Final = 0x30  # It is at QoS 0 and is not retained, so it needs no answer.
_MOST_IN_A_ROW: Final = 100  # paho must see some, or it would take a busy connection for a dead one.


class ReadAheadClient(paho.Client):
    """paho reads each packet in four small pieces and makes a lock for each message, which was half a busy pit's work.

    It has no public way round that, so this overrides a private method, and a test watches over its name. A paho that
    stopped calling it would read for itself, more slowly. Call `loop_read` for as long as `has_read_ahead` is true,
    since `select` knows nothing of those bytes.
    """

    bytes_at_once = MOST_AT_ONCE
    # Most plain messages go here, as a topic and a payload. They stay in order with those that go to `on_message`.
    on_plain_message: Callable[[str, bytes], object]
    _ahead = b""
    _taken = _in_a_row = 0
    _owed = 0  # paho has yet to take this many bytes of the packet that it is reading.

    @property
    def has_read_ahead(self) -> bool:
        return self._taken < len(self._ahead) and bool(self._owed or _HEADER.match(self._ahead, self._taken))

    def _sock_recv(self, bufsize: int) -> bytes:
        if not self.has_read_ahead:
            if not (more := super()._sock_recv(self.bytes_at_once)):
                return b""
            self._ahead, self._taken = self._ahead[self._taken :] + more, 0
        self._owed = self._owed or self._pass_on_plain_messages()
        piece = self._ahead[self._taken : self._taken + min(bufsize, self._owed)]
        self._taken += len(piece)
        self._owed -= len(piece)
        return piece

    def _pass_on_plain_messages(self) -> int:
        """Gives the size of the next packet that is for paho. Raises BlockingIOError if none has begun to arrive."""
        ahead = self._ahead
        while header := _HEADER.match(ahead, self._taken):
            start, length = header.end(), 0
            for byte in header[0][:0:-1]:
                length = length << 7 | byte & 127
            end, topic_end = start + length, start + 2 + int.from_bytes(ahead[start : start + 2])
            is_whole = topic_end <= end <= len(ahead)
            if not (is_whole and ahead[self._taken] == _PLAIN_PUBLISH and self._in_a_row < _MOST_IN_A_ROW):
                self._in_a_row = 0
                return end - self._taken
            self._taken, self._in_a_row = end, self._in_a_row + 1
            self.on_plain_message(ahead[start + 2 : topic_end].decode(), ahead[topic_end:end])
        raise BlockingIOError
