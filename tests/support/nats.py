"""Three nodes of nats-server on loopback, run from config/nats-server.conf. Mark a test `needs("nats-server")`."""

import shutil
import subprocess

from tests.support.certificates import certify
from tests.support.programs import ROOT, find_program, reserved_port, wait_for

HOST = "localhost"  # the nodes know each other by the names in their certificates


class Node:
    def __init__(self, folder):
        self.config, self.log = folder.with_suffix(".conf"), folder.with_suffix(".log")
        self.store, self.port, self.route_port, self.process = folder, reserved_port(), reserved_port(), None

    def start(self):
        with self.log.open("wb") as log:
            self.process = subprocess.Popen([find_program("nats-server"), "-c", self.config], stderr=log)

    def has_joined(self):
        assert self.process.poll() is None, self.log.read_text()
        return "metadata leader" in self.log.read_text()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None


class NatsCluster:
    """Give `floor` to `croupier floor`, and the accounts that it writes to `start`. Clients trust `ca_file`."""

    def __init__(self, folder):
        self._files = folder / "nats-server"
        made = certify(self._files, HOST)
        self.ca_file, self.nodes = made["ca_file"], [Node(folder / f"floor-{number}") for number in (1, 2, 3)]
        self.floor = self.hosts() | {"external": "nats", "ca_file": self.ca_file}
        shared = {f"floor-{n}.casino.example:6222": f"{HOST}:{node.route_port}" for n, node in enumerate(self.nodes, 1)}
        shared |= {"/etc/nats-server/node.pem": made["cert_file"], "/etc/nats-server/node.key": made["key_file"]}
        shared |= {"/etc/nats-server/ca.pem": self.ca_file}
        for node in self.nodes:
            own = {"name: floor-1": f"name: {node.store.name}", "/var/lib/nats-server": str(node.store)}
            own |= {"0.0.0.0:8883": f"127.0.0.1:{node.port}", "0.0.0.0:6222": f"127.0.0.1:{node.route_port}"}
            text = (ROOT / "config/nats-server.conf").read_text()
            for sample, here in (shared | own | {":4222": f":{reserved_port()}"}).items():
                assert sample in text
                text = text.replace(sample, here)
            node.config.write_text(text)

    def hosts(self, first=None):
        """The config keys that name the nodes, with that one first."""
        port, *others = (node.port for node in sorted(self.nodes, key=lambda node: node is not first))
        return {"host": HOST, "port": port, "other_hosts": [f"{HOST}:{other}" for other in others]}

    def start(self, accounts):
        shutil.copy(accounts, self._files / "accounts.conf")
        for node in self.nodes:
            node.start()
        wait_for(lambda: all(node.has_joined() for node in self.nodes), "the cluster to form")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            node.kill()
