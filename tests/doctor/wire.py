"""Ports on virtual time, whose devices mind the baud rate and the parity, as no pty does."""

import errno
import struct
from dataclasses import dataclass, field

import serial
from pymodbus.framer import FramerRTU

from croupier.doctor.devices import reader_check, sensor_check, shoe_check
from croupier_drivers.chips import feig, feig_host
from croupier_drivers.ports import link
from croupier_drivers.sensors import modbus

PLAIN = (115200, "N", 1)


class Wire:
    """Stands in for pyserial, for the one port that it opens at a time, and for the clock."""

    def __init__(self, monkeypatch, *devices):
        self.devices, self.now, self.is_open = devices, 0.0, False
        self.requests, self.sent = [], b""
        monkeypatch.setattr(serial, "serial_for_url", self._open)
        monkeypatch.setattr(link, "is_remote", lambda port: False)  # there is no socket to tune
        for module in (link, modbus, feig_host, sensor_check, shoe_check, reader_check):
            monkeypatch.setattr(module, "time", self)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def _open(self, _url, baud, parity, stopbits, **_):
        if self.is_open:
            raise serial.SerialException(errno.EBUSY, "held already")
        self.is_open, self.line, self._due, self._hung_up = True, (baud, parity, stopbits), [], False
        for device in self.devices:
            device.opened(self)
        return self

    def open(self):
        pass

    def close(self):
        self.is_open = False

    def hang_up(self):
        self._hung_up = True

    def send(self, data, after_s=0.002):
        self._due = sorted([*self._due, *((self.now + after_s, byte) for byte in data)], key=lambda due: due[0])

    def write(self, request):
        self.requests.append(request)
        for device in self.devices:
            device.asked(self, request)

    @property
    def in_waiting(self):
        if self._hung_up:
            raise serial.SerialException("socket disconnected")
        return sum(at <= self.now for at, _ in self._due)

    def read(self, size):
        if not self.in_waiting:
            self.now = min([self.now + 0.01, *(at for at, _ in self._due[:1])])
        size = min(size, self.in_waiting)
        data, self._due = bytes(byte for _, byte in self._due[:size]), self._due[size:]
        self.sent += data
        return data


class Device:
    def opened(self, wire):
        pass

    def asked(self, wire, request):
        pass


def with_crc(body):
    return body + FramerRTU.compute_CRC(body).to_bytes(2)


class Echo(Device):
    def asked(self, wire, request):
        wire.send(request, 0.001)


@dataclass
class Module(Device):
    """`holds` lists a function, a first address and the values from there. A `line` of None is any."""

    unit: int = 1
    holds: list = field(default_factory=lambda: [(2, 0, [0] * 8)])
    line: tuple | None = PLAIN
    spoil: object = lambda reply: reply
    delay_s: float = 0.002
    from_s: float = 0.0
    refuses: bool = True  # or keeps silent

    def asked(self, wire, request):
        if wire.now >= self.from_s and self.line in (None, wire.line) and (reply := self.reply(wire, request)):
            wire.send(self.spoil(reply), self.delay_s)

    def reply(self, wire, request):
        if request[0] == self.unit and request == with_crc(request[:6]) and (answer := self.answer(request[1:6])):
            return with_crc(request[:1] + answer)
        return None

    def answer(self, asked):
        function, first, count = struct.unpack(">BHH", asked)
        for held, start, values in self.holds:
            if held == function and start <= first <= start + len(values) - count:
                values = values[first - start :][:count]
                bits = sum(bool(value) << at for at, value in enumerate(values)).to_bytes((count + 7) // 8, "little")
                data = bits if function < 3 else struct.pack(f">{count}H", *values)
                return bytes([function, len(data)]) + data
        known = any(held == function for held, *_ in self.holds)
        return bytes([function | 0x80, 2 if known else 1]) if self.refuses else None


@dataclass
class TcpModule(Module):
    line: tuple | None = None
    gateway: bool = False  # says so when a unit is not there
    hangs_up: bool = False  # on what is not Modbus TCP

    def reply(self, wire, request):
        if len(request) != 12:
            return wire.hang_up() if self.hangs_up else None
        if request[6] != self.unit and not self.gateway:
            return None
        answer = self.answer(request[7:]) if request[6] == self.unit else bytes([request[7] | 0x80, 11])
        return request[:4] + (1 + len(answer)).to_bytes(2) + request[6:7] + answer


@dataclass
class Talker(Device):
    """Sends to each opening of the port, as a shoe does when a card is drawn. The last message goes on for ever."""

    messages: list
    line: tuple | None = PLAIN
    times: int = 1

    def opened(self, wire):
        message = self.messages.pop(0) if len(self.messages) > 1 else self.messages[0]
        for time in range(self.times):
            wire.send(as_received(message, self.line or wire.line, wire.line), 0.05 + 0.1 * time)


def as_received(data, sent_as, read_as):
    """What a UART makes of it. A byte with a wrong parity or stop bit is a NUL."""

    def bits_of(byte, parity, stop_bits=1):
        check = {"N": [], "E": [byte.bit_count() % 2], "O": [1 - byte.bit_count() % 2]}[parity]
        return [0, *(byte >> at & 1 for at in range(8)), *check, *[1] * stop_bits]

    levels = [bit for byte in data for bit in bits_of(byte, *sent_as[1:])]
    step, received, free_at = sent_as[0] / read_as[0], [], 0
    for edge in range(len(levels)):
        if edge >= free_at and not levels[edge] and (not edge or levels[edge - 1]):
            moments = [edge + (at + 0.5) * step for at in range(len(bits_of(0, read_as[1])))]
            seen = [levels[int(moment)] if moment < len(levels) else 1 for moment in moments]
            byte, free_at = sum(bit << at for at, bit in enumerate(seen[1:9])), moments[-1]
            received.append(byte if seen[1:] == bits_of(byte, read_as[1])[1:] else 0)
    return bytes(received)


@dataclass
class Reader(Device):
    address: int = 1
    line: tuple | None = (38400, "E", 1)
    status: int | None = None  # of every inventory
    spoil: object = lambda reply: reply
    tags: list = field(default_factory=list)
    kind: int = feig.ISO_15693
    deaf_passes: tuple = ()  # the inventories, counted from 1, that are interfered with
    switches: bool = True
    delays_s: dict = field(default_factory=dict)  # by command
    inventories: int = 0

    def asked(self, wire, request):
        if request[3] == self.address and self.line in (None, wire.line):
            reply = feig.frame(self.address, request[4:5] + self.answer(request[4:-2]))
            wire.send(self.spoil(reply), self.delays_s.get(request[4], 0.002))

    def answer(self, command):
        if command != feig.INVENTORY:
            return bytes([feig.OK if self.switches or command == feig.RF_RESET else feig.UNKNOWN_COMMAND])
        self.inventories += 1
        if not self.tags or self.inventories in self.deaf_passes:
            return bytes([self.status or feig.NO_TAG])
        records = b"".join(bytes([self.kind, 0]) + uid.to_bytes(8) for uid in self.tags)
        return bytes([self.status or feig.OK, len(self.tags)]) + records
