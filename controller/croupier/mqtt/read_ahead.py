"""A paho client that reads from its socket in large pieces."""

from typing import Final

import paho.mqtt.client as paho

MOST_AT_ONCE: Final = 256 * 1024


class ReadAheadClient(paho.Client):
    """paho asks the socket for each packet in four small reads, and a thread gives up the interpreter at each of them.

    That cost a busy pit more than all its parsing. Call `loop_read` for as long as `has_read_ahead` is true, since
    `select` knows nothing of those bytes. paho has no public way to do this, so a test watches over the method's name.
    """

    bytes_at_once = MOST_AT_ONCE
    _ahead = b""
    _taken = 0

    @property
    def has_read_ahead(self) -> bool:
        return self._taken < len(self._ahead)

    def _sock_recv(self, bufsize: int) -> bytes:
        if self._taken >= len(self._ahead):
            self._ahead, self._taken = super()._sock_recv(self.bytes_at_once), 0
        start = self._taken
        self._taken += bufsize
        return self._ahead[start : self._taken]
