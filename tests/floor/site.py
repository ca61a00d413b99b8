"""A floor on loopback: real Mosquittos, run from the files that `croupier floor` wrote."""

import json
import ssl
from contextlib import ExitStack

from croupier.config.broker import Access
from croupier.mqtt.connection import Connection
from tests.support import warm_start
from tests.support.configs import toml
from tests.support.live import LiveTable
from tests.support.mosquitto import Mosquitto
from tests.support.programs import CROUPIER, reserved_port, wait_for

PEOPLE = [
    {"name": "dealer-1", "role": "dealer", "tables": ["t-1"]},
    {"name": "croupière d'été 2", "role": "dealer", "tables": "all"},
    {"name": "supervisor-1", "role": "supervisor"},
    {"name": "supervisor-2", "role": "supervisor", "tables": ["t-2"]},
    {"name": "chips", "role": "platform", "tables": ["t-1"]},
    {"name": "surveillance", "role": "observer"},
    {"name": "standby", "role": "pit"},
]


class Generated(Mosquitto):
    def __init__(self, bundle, port):
        self.port, self.process = port, None
        # As Debian has it: a main file that asks for a store, and then includes ours.
        self.config = bundle.with_name(f"{bundle.name}.conf")
        self.config.write_text(f"persistence true\npersistence_location {bundle}/\ninclude_dir {bundle}/mosquitto\n")


class Client:
    """Keeps all that its account is given."""

    def __init__(self, access, topics=("#",)):
        self.heard, self.causes = [], []
        self.connection = Connection(access, topics, self)
        self.connection.start()

    def connected(self, session):
        pass

    def disconnected(self, cause, *, refused):
        self.causes.append(cause)

    def received(self, topic, payload, *, retained):
        self.heard.append((topic, payload))

    def publish(self, topic, payload, retain=False):
        """Returns once the broker has passed it on or dropped it."""
        done = []
        session = wait_for(lambda: self.connection.session, "the broker")
        assert session.publish(topic, payload, retain=retain, then=lambda: done.append(True))
        wait_for(lambda: done, "the broker's acknowledgement")

    def last(self, topic):
        return next((payload for heard, payload in reversed(self.heard) if heard == topic), None)


class Site(ExitStack):
    """Two tables, of which t-2 wants a sign-in. Keywords go into `[floor]`."""

    def __init__(self, folder, **floor):
        super().__init__()
        self.folder, self.out, self.people = folder, folder / "out", list(PEOPLE)
        self.ports = {name: reserved_port() for name in ("floor", "local", "t-1", "t-2")}
        ports = {"port": self.ports["floor"], "local_port": self.ports["local"]}
        self.floor = {"host": "127.0.0.1", "listen": "127.0.0.1"} | ports | floor
        self.generate()
        self.brokers = {
            name: Generated(self.out / ("floor" if name == "floor" else f"tables/{name}"), self.ports[name])
            for name in ("floor", "t-1", "t-2")
        }

    def generate(self):
        tables = [{"id": name, "port": self.ports[name], "sign_in": name == "t-2"} for name in ("t-1", "t-2")]
        path = self.folder / "floor.toml"
        path.write_text(toml({"floor": self.floor, "tables": tables, "people": self.people}))
        warm_start.run([CROUPIER, "floor", path, "--out", self.out, "--in-place"], check=True)

    def start(self, *names):
        for name in names or self.brokers:
            self.enter_context(self.brokers[name])

    def password(self, account):
        return (self.out / "passwords" / f"{account}.password").read_text().strip()

    def access(self, broker, account):
        tls = ssl.create_default_context(cafile=self.out / "floor/croupier/ca.pem") if broker == "floor" else None
        return Access("127.0.0.1", self.ports[broker], account, self.password(account), tls)

    def client(self, broker, account, topics=("#",)):
        client = self.attempt(self.access(broker, account), topics)
        wait_for(lambda: client.connection.session, f"{account} to sign in at {broker}")
        return client

    def attempt(self, access, topics=("#",)):
        client = Client(access, topics)
        self.callback(client.connection.stop)
        return client

    def await_bridge(self, table):
        """Until a command crosses it, since its link topic says "1" a moment before it has subscribed."""
        sender, ear = self.client("floor", "pit", []), self.client(table, table)
        topic = f"croupier/{table}/command/pit/pit"
        wait_for(lambda: ear.last(f"croupier/{table}/link") == b"1", f"the bridge of {table}")
        wait_for(lambda: sender.publish(topic, "{}") or ear.last(topic), f"a command to cross to {table}")

    def table(self, name):
        """The real daemon, watched and commanded by supervisor-1."""
        mqtt = {"username": name, "password_file": str(self.out / f"tables/{name}/croupier/table.password")}
        access = self.access(name, "supervisor-1")
        live = LiveTable(self.folder / name, access.port, access=access, sensors=False, table={"id": name}, mqtt=mqtt)
        return self.enter_context(live)


def exported(*source):
    lines = warm_start.run([CROUPIER, "journal", "export", *source], text=True).stdout.splitlines()
    return sorted(map(json.loads, lines), key=lambda event: (event["table"], event["seq"]))
