"""Tells systemd that a service is ready and alive. Outside systemd it does nothing."""

import contextlib
import os
import socket
import time


class Notifier:
    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        watchdog_us = os.environ.get("WATCHDOG_USEC", "")
        self.feed_every_s = int(watchdog_us) / 4e6 if watchdog_us.isdigit() and int(watchdog_us) else None
        self._fed_s = 0.0

    def ready(self) -> None:
        self._send(b"READY=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def feed_watchdog(self) -> None:
        """Call it from the loop whose hanging should restart the service."""
        if self.feed_every_s and time.monotonic() - self._fed_s >= self.feed_every_s:
            self._fed_s = time.monotonic()
            self._send(b"WATCHDOG=1")

    def _send(self, message: bytes) -> None:
        if self._address:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sock, contextlib.suppress(OSError):
                sock.setblocking(False)
                sock.sendto(message, self._address)
