"""The real daemon, driven by a client that keeps nothing, so that the client costs as little as can be."""

import itertools
import json
import multiprocessing
import queue
import random
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from croupier.config.broker import Access
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.mqtt.connection import Connection
from croupier_drivers.simulated import SimulatedBus, SimulatedShoe
from tests.faults import plain_blackjack
from tests.faults.felt import Script
from tests.faults.house import House
from tests.support.configs import sections, toml
from tests.support.mosquitto import Mosquitto
from tests.support.programs import CROUPIER, ROOT, wait_for

RULES = {"burn": 0, "shuffle": "each_round", "decks": 6, "hole_card": True, "peek": "none", "assume_stand": False}


def serve_sensors(config, seats, ready):
    """In a process of its own, so that answering polls never delays a measurement."""
    (wired,) = config.buses()
    with SimulatedBus(Path(wired.port), wired.modules) as bus:
        for seat in range(1, seats + 1):
            bus.set(f"{seat}.main", True)
        ready.set()
        multiprocessing.parent_process().join()


class Driven:
    def __init__(self, stack, seats):
        # Beside the checkout, since the system's temporary folder may be in memory, where a commit costs nothing.
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=ROOT, prefix=".bench-")))
        self.broker = stack.enter_context(Mosquitto(self.folder))
        self.house, self.seats = House("blackjack", random.Random(1), **RULES), seats
        self.config_path = self.folder / "table.toml"
        self.config_path.write_text(toml(self.sections()))
        self.config = load(self.config_path, TableConfig)
        self.shoe = stack.enter_context(SimulatedShoe(self.folder / "shoe"))
        stack.callback(self.plug_in(multiprocessing.get_context("spawn")).kill)
        self.cards, self.replies, self.online = queue.SimpleQueue(), queue.SimpleQueue(), queue.SimpleQueue()
        topics = ["croupier/+/event", "croupier/t-1/reply/#", "croupier/t-1/status"]
        self.connection, self.ids = Connection(Access("127.0.0.1", self.broker.port), topics, self), itertools.count()
        self.connection.start()
        stack.callback(self.connection.stop)
        wait_for(lambda: self.connection.session)
        self.process = None
        stack.callback(self.stop)

    def sections(self):
        return sections(port=self.broker.port, rules=self.house.rules, sensors={"debounce_ms": 150})

    def plug_in(self, context):
        """Gives the process that serves the devices, once they are there."""
        process = context.Process(target=serve_sensors, args=(self.config, self.seats, ready := context.Event()))
        process.start()
        ready.wait()
        return process

    def connected(self, session):
        pass

    def disconnected(self, cause, *, refused):
        pass

    def received(self, topic, payload, *, retained):
        now_s = time.perf_counter()
        if b'"type":"card_drawn"' in payload:
            self.cards.put(now_s)
        elif "/reply/" in topic:
            self.replies.put(json.loads(payload))
        elif topic.endswith("/status") and json.loads(payload)["online"]:
            self.online.put(now_s)

    def start(self):
        """Gives the seconds from launch to `online`."""
        began_s = time.perf_counter()
        self.process = subprocess.Popen([CROUPIER, "run", self.config_path], stderr=subprocess.DEVNULL)
        return self.online.get(timeout=60) - began_s

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()

    def draw(self, shoe, card):
        """Gives the seconds from the card's last byte to its event."""
        began_s = time.perf_counter()
        shoe.draw(card)
        return self.cards.get(timeout=60) - began_s

    def reply_to(self, do, **fields):
        command = {"id": f"c{next(self.ids)}", "do": do} | fields
        self.connection.session.publish("croupier/t-1/command/dealer/bench", json.dumps(command))
        return self.replies.get(timeout=60)

    def send(self, do, **fields):
        reply = self.reply_to(do, **fields)
        assert reply["ok"], reply

    def end_round(self):
        """This dealer makes no mistake, so where the table asks, its record is right."""
        while not self.reply_to("next")["ok"]:
            self.send("resume")

    def play_round(self, draw):
        """Stakes are left unknown, so a double is for the full bet. Nobody insures."""
        house = self.house
        house.shuffle()
        script = Script(house.limits, {f"{seat}.main": 1000 for seat in range(1, self.seats + 1)})
        plain_blackjack.play(script, house.rules, house.draw, house.rng)
        for step in script.steps:
            if step.do == "card":
                draw(step.card)
            elif step.do != "chips":
                self.send(step.do)
        self.end_round()

    def proc(self, name):
        return Path(f"/proc/{self.process.pid}/{name}").read_text()

    @property
    def resident_mib(self):
        return self._mib("VmRSS")

    @property
    def peak_mib(self):
        return self._mib("VmHWM")

    def _mib(self, measure):
        return next(int(line.split()[1]) for line in self.proc("status").splitlines() if measure in line) / 1024


@contextmanager
def driven(seats, kind=Driven):
    with ExitStack() as stack:
        yield kind(stack, seats)
