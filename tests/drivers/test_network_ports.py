"""Ports that are reached over TCP, against servers on loopback."""

import socket
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest
import serial
from serial.rfc2217 import PortManager

from croupier_drivers.ports.link import Framing, Port, as_raw_tcp
from croupier_drivers.readings import LinkDown, LinkUp
from croupier_drivers.sensors.modbus import Block, ModbusMaster, PollFailed
from croupier_drivers.shoes.barcode import BarcodeCodec
from croupier_drivers.shoes.shoe import Shoe
from tests.drivers.bench import DEADLINE_S, play, running

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:serial.rfc2217")


@contextmanager
def server(scheme):
    """For one connection. As RFC 2217 it is pyserial's own server, and sets `uart` as its client asks."""
    far = SimpleNamespace(uart=serial.serial_for_url("loop://"), answer=lambda _: b"")

    def serve():
        with listener.accept()[0] as far.wire, suppress(OSError):
            telnet = scheme == "rfc2217" and PortManager(far.uart, SimpleNamespace(write=far.wire.sendall))
            while data := far.wire.recv(256):
                far.wire.sendall(far.answer(b"".join(telnet.filter(data)) if telnet else data))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(DEADLINE_S)
        far.url = f"{scheme}://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield far
        thread.join(DEADLINE_S)


@pytest.mark.parametrize("scheme", ["socket", "rfc2217", "modbus-tcp"])
def test_every_network_port_is_set_to_notice_a_dead_server_in_five_seconds(scheme, monkeypatch):
    made, connect = [], socket.create_connection
    monkeypatch.setattr(socket, "create_connection", lambda *to, **how: made.append(connect(*to, **how)) or made[0])
    with server(scheme) as far, Port(far.url, 9600):
        names = ("TCP_KEEPIDLE", "TCP_KEEPINTVL", "TCP_KEEPCNT", "TCP_USER_TIMEOUT")
        idle, interval, count, unanswered_ms = (made[0].getsockopt(socket.SOL_TCP, getattr(socket, n)) for n in names)
        assert made[0].getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert (idle + interval * count, unanswered_ms) == (5, 5000)


def test_an_rfc_2217_server_gets_the_parity_and_its_loss_is_reported(reports):
    with server("rfc2217") as far, running(Shoe("s", far.url, 19200, BarcodeCodec(), 0, reports, Framing("even", 2))):
        assert isinstance(reports.next(), LinkUp)
        assert (far.uart.baudrate, far.uart.parity, far.uart.stopbits) == (19200, "E", 2)
        far.wire.sendall(b"3110\r\n")
        assert play([reports.next()]) == "JC"
        far.wire.shutdown(socket.SHUT_RDWR)
        assert isinstance(reports.next(), LinkDown)


def test_a_late_modbus_tcp_reply_is_not_taken_for_the_next():
    asked = []

    def answer(request):
        asked.append(request[:4] + bytes.fromhex("00 04 01 02 01"))
        return asked[0] + b"\x01" + b"\0" + asked[1] + b"\x02" if asked[1:] else b""

    with server("modbus-tcp") as far, Port(far.url, 115200) as port:
        far.answer, master = answer, ModbusMaster(port, echo=False)
        with pytest.raises(PollFailed, match="is silent"):
            master.read(Block(1, 2, 0, 2), 0.01)
        assert master.read(Block(1, 2, 0, 2), DEADLINE_S) == (0, 1)


def test_modbus_tcp_is_on_port_502_unless_another_is_given():
    assert as_raw_tcp("modbus-tcp://[::1]") == "socket://[::1]:502"
    assert as_raw_tcp("modbus-tcp://io.example:5020") == "socket://io.example:5020"
