"""One serial or network port: opened exclusively, closed at the first fault, and reopened for as long as it takes."""

import contextlib
import errno
import os
import select
import socket
import termios
import threading
import time
from collections.abc import Callable
from typing import Final, Literal, NamedTuple, Self
from urllib.parse import urlsplit

import serial

from croupier_drivers.ports.pulse import BEAT_S, Pulse
from croupier_drivers.ports.ser2net_greeting import Greeting, Refused

RETRY_S = 0.2
MODBUS_TCP: Final = "modbus-tcp://"
RAW_TCP: Final = "socket://"

_FAULTS = (serial.SerialException, OSError, termios.error)
# No wait is longer than this, which is how soon a stop is noticed: not every port can cancel a read.
_SLICE_S = BEAT_S
_LIBRARY_READ_S = 0.01
_WRITE_S = 1.0
_JOIN_S = 2.0
_BABBLE_S = 0.1
_GREETING_S = 0.25  # A serial server that refuses the connection says so within this time.
_READ_BYTES = 4096
_RFC_2217: Final = "rfc2217://"
_MODBUS_TCP_PORT: Final = 502
# Keep-alives find a dead server while nothing is sent, as to a shoe. TCP_USER_TIMEOUT finds one after a request.
_DEAD_IN_5_S: Final = {"TCP_KEEPIDLE": 2, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 5000}


class Framing(NamedTuple):
    """The parity and the stop bits that go with each byte's eight data bits."""

    parity: Literal["none", "even", "odd"] = "none"
    stop_bits: int = 1


PLAIN: Final = Framing()
_PARITIES: Final = {"none": serial.PARITY_NONE, "even": serial.PARITY_EVEN, "odd": serial.PARITY_ODD}


def is_modbus_tcp(port: str) -> bool:
    return port.lower().startswith(MODBUS_TCP)


def is_raw_tcp(port: str) -> bool:
    return port.lower().startswith(RAW_TCP)


def is_bare_tcp(port: str) -> bool:
    """Such a port cannot pass on a baud rate or parity."""
    return port.lower().startswith((MODBUS_TCP, RAW_TCP))


def is_remote(port: str) -> bool:
    return is_bare_tcp(port) or port.lower().startswith(_RFC_2217)


def as_raw_tcp(port: str) -> str:
    """Rewrites a `modbus-tcp://` port as the URL that pyserial takes for the same connection. Raises ValueError."""
    url = urlsplit(port)
    return RAW_TCP + (url.netloc if url.port else f"{url.netloc}:{_MODBUS_TCP_PORT}")


class LinkLost(Exception):
    """The port is closed. The message gives the cause and the remedy."""


class _Stopped(Exception):
    pass


class Port:
    """As a context manager it is opened once, for the caller's own thread. Any fault raises `LinkLost`."""

    def __init__(self, port: str, baud: int, framing: Framing = PLAIN) -> None:
        self.port, self.baud, self.framing = port, baud, framing
        # One byte takes this long on the wire.
        self.byte_s = (9 + (framing.parity != "none") + framing.stop_bits) / baud
        self._serial: serial.Serial | None = None
        self._descriptor: int | None = None
        self._stopping = threading.Event()
        self.greeting: Greeting | None = None  # This is set only if the port is behind a serial server.
        self._early = b""  # The device sent these bytes while the server's greeting was awaited.
        self.pulse = Pulse()

    def __enter__(self) -> Self:
        self._open()
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    @property
    def is_open(self) -> bool:
        """Whether the port is open, and has not been told to stop."""
        return self._serial is not None and not self._stopping.is_set()

    def read(self, wait_s: float, limit: int = _READ_BYTES) -> bytes:
        """Gives the bytes that have come, as soon as there is one. It gives none only if the wait ends first."""
        deadline = time.monotonic() + wait_s
        while not self._stopping.is_set():
            left_s = max(deadline - time.monotonic(), 0)
            data = self._early or self._from_the_device(min(left_s, _SLICE_S), limit)
            if data or not left_s:
                self._early = data[limit:]
                return data[:limit]
        raise _Stopped

    def write(self, data: bytes) -> None:
        assert self._serial is not None
        try:
            self._serial.write(data)
        except _FAULTS as error:
            raise self._fail(error) from error

    def await_silence(self, seconds: float) -> None:
        """Drops what comes. It gives up on a bus that never falls silent, whose devices must still be reported lost."""
        give_up_s = time.monotonic() + _BABBLE_S
        while self.read(seconds) and time.monotonic() < give_up_s:
            pass

    def pause(self, seconds: float) -> None:
        time.sleep(min(max(seconds, 0), _SLICE_S))
        self.pulse.beat()
        if self._stopping.is_set():
            raise _Stopped

    def _open(self) -> None:
        # pyserial's RFC 2217 client refuses a write time-out.
        write_s = None if self.port.lower().startswith(_RFC_2217) else _WRITE_S
        try:
            port = self._serial = serial.serial_for_url(
                as_raw_tcp(self.port) if is_modbus_tcp(self.port) else self.port,
                self.baud,
                parity=_PARITIES[self.framing.parity],
                stopbits=self.framing.stop_bits,
                timeout=_LIBRARY_READ_S,
                write_timeout=write_s,
                exclusive=True,
                do_not_open=is_raw_tcp(self.port),
            )
            if is_raw_tcp(self.port):
                # pyserial drops whatever has come by the time that it has connected, which may be a server's refusal.
                port.reset_input_buffer = lambda: None  # type: ignore[method-assign]
                port.open()
            if type(port) is serial.Serial:
                self._descriptor = port.fileno()
                _check_each_byte(self._descriptor)
                # This lowers an FTDI adapter's 16 ms latency timer. Other ports have none, and refuse.
                with contextlib.suppress(ValueError, NotImplementedError):
                    port.set_low_latency_mode(True)
            elif is_remote(self.port):
                # pyserial has no other way to an RFC 2217 port's socket, which its own thread reads.
                _tune_socket(port._socket)  # type: ignore[attr-defined]
                self._descriptor = port.fileno() if is_bare_tcp(self.port) else None
        except (*_FAULTS, ValueError, OverflowError) as error:
            self._close()
            raise LinkLost(_why_closed(self.port, self.framing, error)) from error
        self.greeting, self._early = Greeting() if "://" in self.port else None, b""
        if self.greeting and is_raw_tcp(self.port):
            self._await_greeting(self.greeting)

    def _await_greeting(self, greeting: Greeting) -> None:
        """Waits for the server's first words, or a port that it refuses would be reported up and down at every try."""
        until_s = time.monotonic() + _GREETING_S
        while not greeting.is_over and (left_s := until_s - time.monotonic()) > 0:
            self._early += self._from_the_device(min(left_s, _SLICE_S), _READ_BYTES)

    def _from_the_device(self, wait_s: float, limit: int) -> bytes:
        try:
            data = self._read(wait_s, limit)
            self.pulse.beat()
            return self.greeting.sift(data) if self.greeting else data
        except Refused as refusal:
            self._close()
            raise LinkLost(f"{self.port} {refusal}") from None
        except _FAULTS as error:
            raise self._fail(error) from error

    def _read(self, wait_s: float, limit: int) -> bytes:
        assert self._serial is not None
        if self._descriptor is None:
            waiting = self._serial.in_waiting
            return self._serial.read(min(waiting or 1, limit)) if waiting or wait_s else b""
        # This takes two system calls for a whole code, where pyserial's read takes six.
        if not select.select([self._descriptor], [], [], wait_s)[0]:
            return b""
        try:
            data = os.read(self._descriptor, limit)
        except BlockingIOError:
            return b""
        if not data:
            raise serial.SerialException("it was disconnected, or another program reads it")
        return data

    def _fail(self, error: BaseException) -> LinkLost:
        # The port is closed at once, or a replugged adapter would find its name taken and come back under another.
        self._close()
        return LinkLost(f"The link to {self.port} was lost ({error}). Check the cable and the device's power.")

    def _close(self) -> None:
        self.pulse.rest()
        port, self._serial, self._descriptor = self._serial, None, None
        if port is not None:
            with contextlib.suppress(*_FAULTS):
                port.close()


class Link(Port):
    """Runs `serve` in its own thread each time the port opens, and calls `lost` each time it fails or will not open.

    `serve` uses `read`, `write` and `pause`, and ends by the exception that one of them raises.
    """

    def __init__(
        self, port: str, baud: int, serve: Callable[[], None], lost: Callable[[str], None], framing: Framing = PLAIN
    ) -> None:
        super().__init__(port, baud, framing)
        self._serve, self._lost = serve, lost
        self._thread = threading.Thread(target=self._run, name=f"link {port}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Waits for the port to close, but not for ever: the thread may be held in a report or a TCP connect."""
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(_JOIN_S)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._open()
                self._serve()
            except LinkLost as lost:
                if not self._stopping.is_set():
                    self._lost(str(lost))
            except _Stopped:
                return
            finally:
                self._close()
            self._stopping.wait(RETRY_S)


def _check_each_byte(descriptor: int) -> None:
    """Turns on the parity check, which pyserial turns off. A byte that fails it then arrives as a NUL."""
    settings = termios.tcgetattr(descriptor)
    settings[0] = settings[0] & ~(termios.IGNPAR | termios.PARMRK) | termios.INPCK
    termios.tcsetattr(descriptor, termios.TCSANOW, settings)


def _tune_socket(connection: socket.socket) -> None:
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _DEAD_IN_5_S.items():
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def _why_closed(port: str, framing: Framing, error: BaseException) -> str:
    if isinstance(error, termios.error) and error.args[0] == errno.EINVAL and framing.parity != "none":
        return f'{port} cannot do {framing.parity} parity. Use another adapter, or for a pty set `parity = "none"`.'
    if isinstance(error, ValueError | OverflowError):
        return f"{port} cannot be used as set ({error}). Check `port` and `baud`."
    if "://" in port:
        return f"{port} cannot be reached ({error.__context__ or error}). Check the address, and the server there."
    match getattr(error, "errno", None):
        case errno.ENOENT | errno.ENODEV | errno.ENXIO:
            return f"{port} is missing. Plug the device in, or check `port` against /dev/serial/by-id/."
        case errno.EACCES | errno.EPERM:
            return f"Permission to open {port} is denied. Add this user to the port's group, usually dialout."
        case errno.EBUSY | errno.EAGAIN:
            return f"{port} is busy. Stop the program that holds it: a second table, ModemManager or brltty."
    return f"{port} does not open as a serial port ({error}). Check `port`."
