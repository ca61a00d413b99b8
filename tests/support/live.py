"""The real daemon in a process of its own, on ptys, with a client that keeps all that it publishes."""

import itertools
import json

from croupier.config.broker import Access
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.messages.topics import Topics
from croupier.mqtt.connection import Connection
from croupier_drivers.simulated import SimulatedBus, SimulatedShoe
from tests.support import warm_start
from tests.support.configs import sections, toml
from tests.support.programs import CROUPIER, wait_for


class Watcher:
    """One table, as a client of the broker sees it."""

    def __init__(self, access, table):
        self.topics = Topics(table)
        self.messages, self.events, self.replies, self.state, self.online = [], {}, {}, {}, False
        self.changed_repeats = []
        self._ids = itertools.count(1)
        self.connection = Connection(access, [f"croupier/{table}/#"], self)
        self.connection.start()

    def connected(self, session):
        pass

    def disconnected(self, cause, *, refused):
        self.online = False

    def received(self, topic, payload, *, retained):
        kind = topic.split("/")[2]
        if kind not in ("status", "state", "event", "reply"):
            return
        body = json.loads(payload)
        self.messages.append((kind, body))
        if kind == "status":
            self.online = body["online"]
        elif kind == "state":
            self.state = body
        elif kind == "reply":
            self.replies[body.get("id")] = body
        elif self.events.setdefault(body["seq"], body) != body:
            self.changed_repeats.append(body)

    def of_type(self, kind):
        return [event for event in list(self.events.values()) if event["type"] == kind]

    def publish(self, payload, role="dealer", who="test", retain=False):
        session = wait_for(lambda: self.connection.session, "the broker")
        assert session.publish(self.topics.command(role, who), payload, retain=retain)

    def send(self, do, role="dealer", who="test", **fields):
        command = {"id": f"c{next(self._ids)}", "do": do} | fields
        self.replies.pop(command["id"], None)
        self.publish(json.dumps(command), role, who)
        return wait_for(lambda: self.replies.get(command["id"]), f"a reply to {do}")

    def do(self, do, role="dealer", **fields):
        reply = self.send(do, role, **fields)
        assert reply["ok"], reply

    def await_phase(self, phase):
        wait_for(lambda: self.state.get("phase") == phase, f"phase {phase}")


class LiveTable(Watcher):
    """Takes the arguments of `sections`. As a context manager it starts the daemon, and always ends it."""

    def __init__(self, folder, port, game="blackjack", *, access=None, **changes):
        folder.mkdir(parents=True, exist_ok=True)
        self.config_path, self.log_path = folder / "table.toml", folder / "table.log"
        self.config_path.write_text(toml(sections(game, port=port, **changes)))
        self.config = config = load(self.config_path, TableConfig)
        self.journal = config.table.journal
        self.shoe = SimulatedShoe(folder / "shoe", config.shoe.protocol)
        self.bus = next((SimulatedBus(folder / "bus", bus.modules, bus.echo) for bus in config.buses()), None)
        self.process = None
        super().__init__(access or Access("127.0.0.1", port), config.table.id)

    def launch(self, **popen):
        command, is_restart = [CROUPIER, "run", self.config_path], self.process is not None
        with self.log_path.open("ab") as log:
            self.process = warm_start.start(command, stdout=log, stderr=log, is_restart=is_restart, **popen)

    def start(self, **popen):
        wait_for(lambda: self.connection.session and not self.online, "the broker, with the table offline")
        self.launch(**popen)
        wait_for(lambda: self.online or self.process.poll() is not None, "the table to come online")
        assert self.online, self.log

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    @property
    def log(self):
        return self.log_path.read_text()

    def chips(self, spot, on=True):
        self.bus.set(spot, on)
        wait_for(lambda: self.state["spots"][spot] == ("on" if on else "off"), f"the sensor of {spot}")

    def bet(self, seat, amount, spot="main"):
        """In major units."""
        if self.bus:
            self.chips(f"{seat}.{spot}")
        self.do("bet", seat=seat, spot=spot, amount=round(amount * 100))

    def deal(self, cards):
        for card in cards.split():
            before = len(self.of_type("card_drawn"))
            self.shoe.draw(card)
            wait_for(lambda: len(self.of_type("card_drawn")) > before, f"card_drawn for {card}")  # noqa: B023
        wait_for(lambda: self.state["seq"] >= max(self.events), "the state")

    def close(self):
        self.kill()
        self.connection.stop()
        for device in filter(None, (self.shoe, self.bus)):
            device.unplug()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()
