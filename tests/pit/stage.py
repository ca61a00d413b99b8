"""A real pit in Chromium, and tables in this process that play whenever the test says."""

import json
import random
import threading
from contextlib import ExitStack, contextmanager

from playwright.sync_api import expect

from croupier.config.broker import Access
from croupier.demo.simulated_floor import SimulatedFloor
from croupier.demo.simulated_table import SimulatedTable
from tests.support.browser import Screen, Served, chromium
from tests.support.configs import toml
from tests.support.mosquitto import Mosquitto
from tests.support.programs import wait_for

DESK, PHONE = (1440, 900), (360, 740)


class Stage(ExitStack):
    def __init__(self, folder, **pit):
        """`pit` has changes to that section of the config."""
        super().__init__()
        self._section = {"archive": "archive.sqlite3", "port": 0} | pit
        self._folder, self._lock, self._stop = folder, threading.Lock(), threading.Event()

    def __enter__(self):
        with ExitStack() as stack:
            self.broker = stack.enter_context(Mosquitto(self._folder))
            config = {"pit": self._section, "mqtt": {"port": self.broker.port}}
            (self._folder / "pit.toml").write_text(toml(config))
            self.pit = stack.enter_context(Served(self._folder / "pit.log", "pit", self._folder / "pit.toml"))
            self.floor = SimulatedFloor([], Access("127.0.0.1", self.broker.port))
            self.floor.connection.start()
            stack.callback(self.floor.connection.stop)
            self._journals = stack.enter_context(ExitStack())
            answering = threading.Thread(target=self._answer)
            answering.start()
            stack.callback(answering.join)
            stack.callback(self._stop.set)
            self.browser = stack.enter_context(chromium())
            self.screen = stack.enter_context(Screen(self.browser, f"{self.pit.url}/pit", DESK, record=False))
            first = self.table()
            wait_for(lambda: f'online{{table="{first.id}"}} 1' in self.get("/metrics").text(), "a table")
            self.screen.sign_in("supervisor-1", "any")
            self.screen.live()
            self.push(stack.pop_all())
        return self

    def _answer(self):
        while not self._stop.wait(0.01):
            with self._lock:
                self.floor.serve(0)

    def get(self, path):
        return self.screen.context.request.get(self.pit.url + path)

    def table(self, seed=1, **options):
        """A new one, of the floor's first game."""
        table = SimulatedTable(self._folder, 3 * len(self.floor.tables) + 1, random.Random(seed), **options)
        self._journals.enter_context(table.journal)
        session = wait_for(lambda: self.floor.connection.session, "the broker")
        with self.playing(table):
            self.floor.tables[table.id] = table
            table.open()
        session.publish(f"croupier/{table.id}/status", '{"online": true}', retain=True)
        return table

    @contextmanager
    def playing(self, table):
        """What the table does in here is published at the end."""
        with self._lock:
            yield
            self.floor.publish(table)

    def events(self, table, kind, **fields):
        with self._lock:
            events = map(json.loads, table.journal.events(1, 10**6))
        return [each for each in events if each.items() >= (fields | {"type": kind}).items()]

    def state(self, table):
        with self._lock:
            return json.loads(table.engine.state())

    def go(self, place):
        self.screen.page.evaluate("(place) => (location.hash = place)", place)
        return self.screen

    def panel(self, table):
        self.go(f"floor?table={table.id}")
        expect(self.screen("#panel h2")).to_have_text(table.id)
        return self.screen

    def archived(self, table):
        """Waits until the pit has all of the table's events."""
        wanted = f'croupier_events_total{{kept="new",table="{table.id}"}} {self.state(table)["seq"]}.0'
        wait_for(lambda: wanted in self.get("/metrics").text(), "the archive")
