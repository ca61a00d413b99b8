"""The sensor driver and the doctor against a Modbus device that we did not write, over RTU and TCP."""

import asyncio
import os
import threading
import tty
from contextlib import ExitStack, contextmanager

import pytest
from pymodbus import FramerType
from pymodbus.datastore import ModbusDeviceContext, ModbusServerContext, ModbusSparseDataBlock
from pymodbus.server import ModbusSerialServer, ModbusTcpServer

from croupier.config.table import Bus
from croupier.doctor.devices.sensor_check import BusCheck
from croupier_drivers.ports.link import PLAIN, Framing
from croupier_drivers.readings import LinkDown, LinkUp, Pressed, Settled
from croupier_drivers.sensors.sensor_bus import Module, SensorBus
from tests.drivers.bench import DEADLINE_S, running

STORES = {1: "co", 2: "di", 3: "hr", 4: "ir"}
WIRING = ("1.main", "", "key.next", *[""] * 6, "2.main")
both = pytest.mark.parametrize("transport", ["rtu", "tcp"])


def unit(function, first):
    """16 inputs, and nothing else that can be read. pymodbus counts a store's addresses from 1."""
    stores = {name: ModbusSparseDataBlock({60_000: 0}) for name in STORES.values()}
    return ModbusDeviceContext(**stores | {STORES[function]: ModbusSparseDataBlock({first + 1: [0] * 16})})


def bridged_ptys(loop, stack):
    (left, left_far), (right, right_far) = os.openpty(), os.openpty()
    for end in (left, left_far, right, right_far):
        tty.setraw(end)
        stack.callback(os.close, end)
    for source, target in ((left, right), (right, left)):
        loop.add_reader(source, lambda s=source, t=target: os.write(t, os.read(s, 256)))
        stack.callback(loop.remove_reader, source)
    return os.ttyname(left_far), os.ttyname(right_far)


@contextmanager
def serving(transport, units):
    """Gives the port."""
    loop, done, ready, ports = asyncio.new_event_loop(), asyncio.Event(), threading.Event(), []

    async def serve():
        context = ModbusServerContext(units, single=False)
        with ExitStack() as stack:
            if transport == "rtu":
                port, far = bridged_ptys(loop, stack)
                server = ModbusSerialServer(context, port=far, baudrate=115200)
                await server.serve_forever(background=True)
            else:
                framer, scheme = (FramerType.SOCKET, "modbus-tcp") if transport == "tcp" else (FramerType.RTU, "socket")
                server = ModbusTcpServer(context, framer=framer, address=("127.0.0.1", 0))
                await server.serve_forever(background=True)
                port = f"{scheme}://127.0.0.1:{server.transport.sockets[0].getsockname()[1]}"
            ports.append(port)
            ready.set()
            await done.wait()
            await server.shutdown()

    thread = threading.Thread(target=loop.run_until_complete, args=[serve()], daemon=True)
    thread.start()
    assert ready.wait(DEADLINE_S)
    try:
        yield ports[0]
    finally:
        loop.call_soon_threadsafe(done.set)
        thread.join()
        loop.close()


@pytest.mark.parametrize("transport", ["rtu", "tcp", "rtu over tcp"])
@pytest.mark.parametrize("function", STORES)
def test_each_function_is_read_from_any_address_and_unit(reports, transport, function):
    places = {1: 0, 247: 1, 248: 129, 254: 65_000} | ({255: 768} if transport == "tcp" else {})
    units = {number: unit(function, first) for number, first in places.items()}
    modules = [Module(str(number), number, function, WIRING, 0, first_input=at) for number, at in places.items()]
    on = [0x0100 if function > 2 else True]
    for number, first in places.items():
        units[number].setValues(function, first, on)
    with serving(transport, units) as port, running(SensorBus(port, 115200, modules, False, reports)):
        ups = sorted(reports.take(len(places)), key=lambda up: int(up.device))
        assert ups == [LinkUp(str(number), {"1.main": True, "2.main": False}) for number in places]
        for number, first in places.items():
            units[number].setValues(function, first + 9, on)
            assert reports.next() == Settled("2.main", True)
            units[number].setValues(function, first + 2, on)
            assert reports.next() == Pressed("next")


@pytest.mark.parametrize("framing", [Framing("even", 1), Framing("odd", 1), Framing("none", 2)], ids=str)
def test_a_port_opens_and_polls_with_each_framing(reports, framing):
    """A pty takes the setting once, and sends no parity bit. The doctor's tests have a wire that minds it."""
    module = Module("a", 1, 2, ("1.main",), 0)
    with serving("rtu", {1: unit(2, 0)}) as port, running(SensorBus(port, 19200, [module], False, reports, framing)):
        assert reports.next() == LinkUp("a", {"1.main": False})


@both
def test_wiring_longer_than_the_module_is_named(reports, transport):
    module = Module("a", 1, 2, tuple(map(str, range(40))), 0)
    with serving(transport, {1: unit(2, 0)}) as port, running(SensorBus(port, 115200, [module], False, reports)):
        lost = reports.next()
    assert isinstance(lost, LinkDown)
    assert "illegal data address" in lost.cause


def failures(port):
    check = BusCheck(Bus(port, 115200, PLAIN, False, [Module("a", 1, 2, WIRING, 0)]), thorough=False)
    return [each.text for each in check.findings() if each.level == "FAIL"]


@both
def test_the_doctor_finds_the_function_and_the_first_address(transport):
    with serving(transport, {1: unit(4, 129)}) as port:
        (failure,) = failures(port)
    assert failure.endswith("Set `function = 4` and `first_input = 129`.")


@pytest.mark.parametrize(("transport", "scheme"), [("tcp", "socket"), ("rtu over tcp", "modbus-tcp")])
def test_the_doctor_tells_modbus_tcp_from_a_serial_server(transport, scheme):
    with serving(transport, {1: unit(2, 0)}) as port:
        (failure,) = failures(f"{scheme}://{port.partition('://')[2]}")
    assert failure.endswith(f'Set `port = "{port}"`.')
