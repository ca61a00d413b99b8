"""Sensors that chatter, and threads that stall."""

import time

import pytest

from croupier.daemon.readings import Translator
from croupier.daemon.stalls import Stalls
from croupier.table import inputs
from croupier_drivers.ports.pulse import Pulse
from croupier_drivers.readings import LinkUp
from croupier_drivers.sensors.debounce import Debouncer


class Spot:
    def __init__(self, debounce_ms):
        self.translator, self.debouncer = Translator({"m": ["1.main"]}), Debouncer({"1.main": False}, debounce_ms)
        self.translator.translate(LinkUp("m", {"1.main": False}), 0)
        self.now_ms, self.told = 0, []

    def hold(self, on, ms):
        for _ in range(ms // 30):
            self.now_ms += 30
            levels = {"1.main": on}
            for reading in [*self.debouncer.flickers(levels), *self.debouncer.sample(levels, self.now_ms / 1000)]:
                self.told += filter(None, [self.translator.translate(reading, self.now_ms)])
            self.told += self.translator.steadied(self.now_ms)

    def change(self, times, every_ms):
        for each in range(times):
            self.hold(each % 2 == 0, every_ms)


@pytest.mark.parametrize(("debounce_ms", "every_ms"), [(150, 30), (150, 300), (0, 60)])
def test_the_thirteenth_change_makes_it_suspect_until_it_is_steady(debounce_ms, every_ms):
    spot = Spot(debounce_ms)
    spot.change(12, every_ms)
    assert inputs.Chattering("1.main") not in spot.told
    spot.told.clear()
    spot.change(41, every_ms)
    assert (spot.told, spot.translator.settling) == ([inputs.Chattering("1.main")], set())
    spot.hold(True, 2100)
    assert spot.told[1:] == [inputs.SpotChanged("1.main", True)]


@pytest.mark.parametrize(("every_ms", "play_goes_on"), [(450, False), (210, True)])
def test_chips_that_come_and_go_are_no_chatter(every_ms, play_goes_on):
    spot = Spot(150)
    for _ in range(5):
        spot.change(10, every_ms)
        if play_goes_on:
            spot.translator.play_went_on()
    assert {type(each) for each in spot.told} == {inputs.SpotChanged}


def test_a_stall_is_reported_once_whichever_threads_it_caught(monkeypatch):
    clock = [100.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    driver = Pulse()
    stalls = Stalls([driver])

    def run(seconds, *, step=0.1, driver_runs=True):
        found = 0
        for _ in range(round(seconds / step)):
            clock[0] += step
            found += stalls.has_stalled()
            if driver_runs:
                driver.beat()
        return found

    assert run(3, step=1) == 0
    assert run(2, step=2) + run(2) == 1
    assert run(3, driver_runs=False) + run(2) == 1
    driver.rest()
    assert run(3, driver_runs=False) == 0
