"""A pty behind a stable path, as udev gives a USB adapter."""

import contextlib
import os
import select
import threading
import tty
from pathlib import Path

_FULL_S = 1.0


class Cable:
    """The device's end. Plugging and unplugging twice does no harm, and what is sent while unplugged is lost."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._ends: tuple[int, int] | None = None

    def plug(self) -> None:
        with self._lock:
            if self._ends:
                return
            # The driver's end stays open here too, or this end would read as hung up until a driver came.
            near, far = os.openpty()
            try:
                tty.setraw(far)
                os.set_blocking(near, False)
                if self._path.is_symlink():
                    self._path.unlink()
                self._path.symlink_to(os.ttyname(far))
            except OSError:
                os.close(near)
                os.close(far)
                raise
            self._ends = near, far

    def unplug(self) -> None:
        with self._lock:
            ends, self._ends = self._ends, None
            if ends:
                self._path.unlink(missing_ok=True)
                for end in ends:
                    os.close(end)

    def write(self, data: bytes) -> None:
        """Like a real device, it does not wait for ever for a reader that is not there."""
        with self._lock:
            while data and self._ends and select.select([], [self._ends[0]], [], _FULL_S)[1]:
                with contextlib.suppress(BlockingIOError):
                    data = data[os.write(self._ends[0], data) :]

    def read(self, wait_s: float) -> bytes:
        """Only one thread may read, and it must have ended before the cable is unplugged."""
        if self._ends and select.select([self._ends[0]], [], [], wait_s)[0]:
            # A driver that opens the port flushes it, perhaps just after the select.
            with contextlib.suppress(BlockingIOError):
                return os.read(self._ends[0], 256)
        return b""
