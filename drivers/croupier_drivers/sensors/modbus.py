"""Reads inputs over Modbus RTU or TCP: modbus-tk makes and checks the frames, on a `Port` of our own."""

import re
import time
from collections.abc import Iterator
from typing import Any, Final, Literal, NamedTuple

from modbus_tk.exceptions import ModbusError, ModbusInvalidResponseError
from modbus_tk.modbus import Master
from modbus_tk.modbus_rtu import RtuQuery

from croupier_drivers.ports.bad_answer import IDLE, BadAnswer, is_silence, line_checks
from croupier_drivers.ports.link import Port, is_modbus_tcp

FUNCTIONS: Final = (2, 1, 4, 3)  # The functions that are likeliest to hold inputs come first.
ADDRESSES: Final = 65536
MOST_UNITS: Final = 254  # Over TCP there is also unit 255, which is the device itself.
MOST_REGISTERS: Final = 125  # One request can read this many.
REFUSALS: Final = {1: "illegal function", 2: "illegal data address", 3: "illegal data value"}

_NOT_REACHED: Final = (10, 11)  # A gateway answers with these exceptions when it cannot reach a module.
_EXCEPTION: Final = 0x80
_REQUEST_BYTES: Final = 8
_REPLY_FRAME_BYTES: Final = 5
_MOST_HEARD: Final = 1024
_SHORTEST_GAP_S: Final = 0.00175
_TAIL_S: Final = 0.02  # This is longer than a USB adapter holds bytes back.

Fault = Literal["silent", "echo", "no_echo", "exception", "garbled"]


class Block(NamedTuple):
    """What one request reads."""

    unit: int
    function: int
    first: int
    inputs: int

    @property
    def in_registers(self) -> bool:
        return self.function > 2

    @property
    def data_bytes(self) -> int:
        return 2 * self.inputs if self.in_registers else (self.inputs + 7) // 8


class PollFailed(BadAnswer):
    def __init__(self, fault: Fault, fact: str, remedy: str, heard: bytes, code: int | None = None) -> None:
        super().__init__(fact, remedy, heard)
        self.fault, self.code = fault, code  # Only a Modbus exception has a code.


class ModbusMaster:
    def __init__(self, link: Port, echo: bool) -> None:
        self._link, self._echo = link, echo
        self._free_at_s = 0.0

    def wire_s(self, block: Block) -> float:
        return (_REQUEST_BYTES + _REPLY_FRAME_BYTES + block.data_bytes) * self._link.byte_s

    def read(self, block: Block, patience_s: float) -> tuple[int, ...]:
        """Gives each input's bit or register.

        The module has `patience_s` beyond the time that the bytes take on the wire.
        """
        link = self._link
        # Modules find the start of a frame by the silence before it.
        if (early_s := self._free_at_s - time.monotonic()) > 0:
            time.sleep(early_s)
        link.await_silence(0)
        exchange = _Exchange(link, self._echo, block, patience_s + self.wire_s(block))
        try:
            # The library's lock is one for all masters, so a silent module would hold up the other buses.
            values: tuple[int, ...] = exchange.execute(*block, threadsafe=False)
        except ModbusError as error:
            raise exchange.exception(error.get_exception_code()) from None
        except PollFailed:
            # A reply that is only late would collide with the next request, or be taken for its answer.
            link.await_silence(patience_s / 2)
            raise
        finally:
            self._free_at_s = time.monotonic() + max(3.5 * link.byte_s, _SHORTEST_GAP_S)
        return values


class _Exchange(Master):  # type: ignore[misc]
    """One request and its reply. The library calls the methods that it leaves to a transport."""

    def __init__(self, link: Port, echo: bool, block: Block, wait_s: float) -> None:
        super().__init__(wait_s)
        self._link, self._echo, self._block, self._tcp = link, echo, block, is_modbus_tcp(link.port)
        self._who = f"Unit {block.unit} on {link.port}"
        self._sent = self._heard = b""

    def _do_open(self) -> None:
        """The link opens and closes the port itself."""

    _do_close = _do_open

    def _make_query(self) -> Any:
        if not self._tcp:
            return RtuQuery()
        # It is imported late, so that only a table that needs it pays for it.
        from modbus_tk.modbus_tcp import TcpQuery

        return TcpQuery()

    def _send(self, request: bytes) -> None:
        self._sent = request
        self._link.write(request)

    def _recv(self, size: int) -> bytes:
        until_s, wait_s = time.monotonic() + self.get_timeout(), self.get_timeout()
        while len(self._heard) < _MOST_HEARD and (more := self._link.read(wait_s, _MOST_HEARD)):
            self._heard += more
            echoed = not self._tcp and self._sent in self._heard
            if echoed and not self._echo:
                raise self._echo_is_wrong("echo", "echoes each request")
            rest = self._heard.partition(self._sent)[2] if echoed else self._heard
            for reply in self._tcp_replies(rest) if self._tcp else self._rtu_replies(rest):
                if echoed == self._echo:
                    return reply
                if is_silence(rest.partition(reply)[0], self._sent):
                    raise self._echo_is_wrong("no_echo", "does not echo requests")
            wait_s = until_s - time.monotonic()
            # A damaged reply need not keep the bus deaf for the whole wait.
            if not self._tcp and echoed == self._echo and len(rest.lstrip(IDLE)) >= size:
                wait_s = min(wait_s, _TAIL_S)
        raise self._silent(f"{self._who} is silent.") if is_silence(self._heard, self._sent) else self._garbled()

    def _rtu_replies(self, heard: bytes) -> Iterator[bytes]:
        """Finds the replies wherever they begin, so that stray bytes are passed over."""
        query = RtuQuery()
        query.build_request(b"", self._block.unit)
        for head, size in self._heads():
            for found in re.finditer(b"(?=%b)" % re.escape(head), heard):
                frame = heard[found.start() :][: size + 2]
                try:
                    query.parse_response(frame)
                except ModbusInvalidResponseError:
                    continue
                if len(frame) == size + 2:
                    yield frame

    def _tcp_replies(self, heard: bytes) -> Iterator[bytes]:
        """A late reply to an earlier request has another transaction number, and is passed over."""
        for head, size in self._heads():
            start = heard.find(self._sent[:4] + size.to_bytes(2) + head)
            if 0 <= start <= len(heard) - 6 - size:
                yield heard[start : start + 6 + size]

    def _heads(self) -> Iterator[tuple[bytes, int]]:
        """Gives how the answer and an exception begin, and their sizes from the unit to the end of the data."""
        block = self._block
        yield bytes([block.unit, block.function, block.data_bytes]), 3 + block.data_bytes
        yield bytes([block.unit, block.function | _EXCEPTION]), 3

    def exception(self, code: int) -> PollFailed:
        block = self._block
        if code in _NOT_REACHED:
            return self._silent(f"{self._who} is not reached, says the gateway.")
        fact = (
            f"{self._who} answers function {block.function} for {block.inputs} inputs from address {block.first} "
            f"with exception {code}{f' ({REFUSALS[code]})' if code in REFUSALS else ''}."
        )
        check = "Check `function`, `first_input`, and that `wiring` is no longer than the module has inputs."
        remedy = check if code in REFUSALS else "Its manual explains the code."
        return PollFailed("exception", fact, remedy, self._heard, code)

    def _echo_is_wrong(self, fault: Fault, what: str) -> PollFailed:
        remedy = f"Set `echo = {str(not self._echo).lower()}`."
        return PollFailed(fault, f"The adapter at {self._link.port} {what}.", remedy, self._heard)

    def _silent(self, fact: str) -> PollFailed:
        return PollFailed("silent", fact, f"Check its power, `unit`, {line_checks(self._link.port)}.", self._heard)

    def _garbled(self) -> PollFailed:
        if self._tcp:
            fact, remedy = "with no Modbus TCP reply to the request", "Check the host and TCP port in `port`."
        else:
            fact = "with a bad CRC or a broken frame"
            remedy = "Check `baud`, `parity`, the bus's termination, and that no two modules share a unit."
        return PollFailed("garbled", f"{self._who} answers {fact}.", remedy, self._heard)
