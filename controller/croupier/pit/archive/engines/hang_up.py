"""A server that has frozen still answers TCP, so only the client can end the wait for it."""

import socket
import threading
import time
from contextlib import suppress


class HangUp:
    """Shuts a socket down once one `with` block has lasted too long, which makes the call inside it fail."""

    def __init__(self, descriptor: int, patience_s: float) -> None:
        self._socket = socket.socket(fileno=socket.dup(descriptor))
        self._patience_s, self._closed = patience_s, threading.Event()
        self._waiting_since_s: float | None = None
        self.done = False
        threading.Thread(target=self._watch, name="hang-up", daemon=True).start()

    def __enter__(self) -> None:
        self._waiting_since_s = time.monotonic()

    def __exit__(self, *_: object) -> None:
        self._waiting_since_s = None

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        with self._socket, suppress(OSError):
            while not self._closed.wait(min(self._patience_s / 4, 1)):
                since_s = self._waiting_since_s
                if since_s is not None and time.monotonic() > since_s + self._patience_s:
                    self.done = True
                    self._socket.shutdown(socket.SHUT_RDWR)
