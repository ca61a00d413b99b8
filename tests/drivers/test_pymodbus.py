"""The sensor driver against a Modbus device that we did not write."""

import asyncio
import os
import threading
import tty
from contextlib import ExitStack

import pytest
from pymodbus.datastore import ModbusDeviceContext, ModbusSequentialDataBlock, ModbusServerContext
from pymodbus.server import ModbusSerialServer

from croupier_drivers.readings import LinkDown, LinkUp, Pressed, Settled
from croupier_drivers.sensors import Module, SensorBus
from tests.drivers.bench import DEADLINE_S, running


class Device:
    """Units 1 and 7, with 16 inputs each, on one of two bridged ptys."""

    def __init__(self):
        self.units = {
            unit: ModbusDeviceContext(
                di=ModbusSequentialDataBlock(1, [False] * 16), co=ModbusSequentialDataBlock(1, [False] * 16)
            )
            for unit in (1, 7)
        }
        self.ready = threading.Event()

    async def serve(self):
        self.loop, self.done = asyncio.get_running_loop(), asyncio.Event()
        (left, left_far), (right, right_far) = os.openpty(), os.openpty()
        with ExitStack() as stack:
            for end in (left, left_far, right, right_far):
                tty.setraw(end)
                stack.callback(os.close, end)
            for source, target in ((left, right), (right, left)):
                self.loop.add_reader(source, lambda s=source, t=target: os.write(t, os.read(s, 256)))
                stack.callback(self.loop.remove_reader, source)
            context = ModbusServerContext(self.units, single=False)
            server = ModbusSerialServer(context, port=os.ttyname(right_far), baudrate=115200)
            await server.serve_forever(background=True)
            self.port = os.ttyname(left_far)
            self.ready.set()
            await self.done.wait()
            await server.shutdown()


@pytest.fixture
def device():
    device = Device()
    thread = threading.Thread(target=lambda: asyncio.run(device.serve()), daemon=True)
    thread.start()
    assert device.ready.wait(DEADLINE_S)
    yield device
    device.loop.call_soon_threadsafe(device.done.set)
    thread.join()


def test_both_functions_and_two_units_are_read(device, reports):
    modules = [Module("a", 1, 2, ("1.main", "", "key.next"), 0), Module("b", 7, 1, ("",) * 9 + ("2.main",), 0)]
    device.units[1].setValues(2, 0, [True])
    with running(SensorBus(device.port, 115200, modules, False, reports)):
        ups = sorted(reports.take(2), key=lambda up: up.device)
        assert ups == [LinkUp("a", {"1.main": True}), LinkUp("b", {"2.main": False})]
        device.units[7].setValues(1, 9, [True])
        assert reports.next() == Settled("2.main", True)
        device.units[1].setValues(2, 2, [True])
        assert reports.next() == Pressed("next")


def test_wiring_longer_than_the_module_is_named(device, reports):
    with running(SensorBus(device.port, 115200, [Module("a", 1, 2, tuple(map(str, range(40))), 0)], False, reports)):
        lost = reports.next()
    assert isinstance(lost, LinkDown)
    assert "illegal data address" in lost.cause
