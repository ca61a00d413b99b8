"""Reads digital inputs over Modbus RTU: minimalmodbus, typed, on a `Port` of our own."""

import time
from typing import Literal

import minimalmodbus  # type: ignore[import-untyped]

from croupier_drivers.link import Port

_REQUEST_BYTES = 8
_REPLY_FRAME_BYTES = 5


Fault = Literal["silent", "echo", "no_echo", "exception", "garbled"]


class PollFailed(Exception):
    """The port works but the module gave no good answer. The message gives the cause and the remedy."""

    def __init__(self, fault: Fault, cause: str) -> None:
        super().__init__(cause)
        self.fault = fault


class _Wire:
    """The serial port as minimalmodbus sees it. It keeps one exchange's bytes, which tell an echo from noise."""

    is_open = True

    def __init__(self, link: Port) -> None:
        self._link = link
        self.port, self.baudrate = link.port, link.baud
        self.wait_s = 0.0
        self.sent = self.heard = b""
        self._deadline_s = 0.0

    def open(self) -> None:
        """minimalmodbus requires `open` and `close` of a port, but those are the link's business."""

    close = open

    def write(self, request: bytes) -> None:
        self._link.write(request)
        self.sent, self.heard, self._deadline_s = request, b"", time.monotonic() + self.wait_s

    def read(self, size: int) -> bytes:
        data = b""
        while len(data) < size and (more := self._link.read(self._deadline_s - time.monotonic(), size - len(data))):
            data += more
        self.heard += data
        return data


class ModbusMaster:
    def __init__(self, link: Port, echo: bool) -> None:
        self._link, self._echo = link, echo
        self._wire = _Wire(link)
        self._instrument = minimalmodbus.Instrument(self._wire, 1)
        self._instrument.handle_local_echo = echo
        self._instrument.clear_buffers_before_each_transaction = False

    def read_inputs(self, unit: int, function: int, count: int, patience_s: float) -> list[int]:
        """Inputs 0 to `count` - 1. The module has `patience_s` beyond the time that the bytes take on the wire."""
        exchange_bytes = _REQUEST_BYTES + _REPLY_FRAME_BYTES + (count + 7) // 8
        self._wire.wait_s = patience_s + exchange_bytes * self._link.byte_s
        self._instrument.address = unit
        self._link.await_silence(0)
        try:
            bits: list[int] = self._instrument.read_bits(0, count, function)
        except minimalmodbus.ModbusException as error:
            cause = self._cause(error, unit, function, count)
            # A reply that is only late would collide with the next request, or be taken for its answer.
            self._link.await_silence(patience_s / 2)
            raise PollFailed(*cause) from error
        return bits

    def _cause(self, error: Exception, unit: int, function: int, count: int) -> tuple[Fault, str]:
        who, sent, heard = f"Unit {unit} on {self._link.port}", self._wire.sent, self._wire.heard
        if not heard or isinstance(error, minimalmodbus.NoResponseError):
            return "silent", f"{who} is silent. Check its power, the A and B wires, `unit` and `baud`."
        if not self._echo and len(heard) > _REPLY_FRAME_BYTES and heard[:_REQUEST_BYTES] == sent[: len(heard)]:
            return "echo", f"The adapter at {self._link.port} echoes each request. Set `echo = true`."
        if isinstance(error, minimalmodbus.LocalEchoError) and heard[:2] == sent[:2] and heard[2:3] != sent[2:3]:
            return "no_echo", f"The adapter at {self._link.port} does not echo requests. Set `echo = false`."
        if isinstance(error, minimalmodbus.SlaveReportedException):
            return "exception", (
                f"{who} answers function {function} for {count} inputs with an exception ({error}). "
                "Check `function`, and that `wiring` is no longer than the module has inputs."
            )
        return "garbled", (
            f"{who} answers with a bad CRC or a broken frame. "
            "Check `baud`, the bus's termination, and that no two modules share a unit."
        )
