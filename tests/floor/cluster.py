"""The floor of `site.py`, with three nodes of nats-server in the place of its Mosquitto."""

import re
from dataclasses import replace

from croupier.config.broker import MqttSection
from tests.floor.site import Site
from tests.support.nats import NatsCluster
from tests.support.programs import wait_for


class ClusterSite(Site):
    def __init__(self, folder):
        self.cluster = NatsCluster(folder / "cluster")
        super().__init__(folder, **self.cluster.floor)
        del self.brokers["floor"]

    def start(self, *names):
        if not names:
            self.enter_context(self.cluster).start(self.out / "floor/nats/accounts.conf")
            # A node sets MQTT up for its first client. On a real floor each has had one before any dies.
            for address in (access := self.access("floor", "pit")).addresses:
                first = self.attempt(replace(access.starting_at(address), others=()), [])
                wait_for(lambda c=first: c.connection.session, "a node to serve MQTT")
                first.connection.stop()
        super().start(*names)

    def mqtt(self, account, first=None):
        """The `[mqtt]` section of a program on the floor, which tries that node first."""
        secrets = {"password_file": str(self.out / f"passwords/{account}.password"), "ca_file": self.cluster.ca_file}
        return self.cluster.hosts(first) | secrets | {"username": account}

    def node_of(self, table):
        """The one that its bridge tries first."""
        port = re.search(r"\naddress \S+:(\d+)", (self.out / f"tables/{table}/mosquitto/croupier.conf").read_text())[1]
        return next(node for node in self.cluster.nodes if node.port == int(port))

    def access(self, broker, account):
        return MqttSection(**self.mqtt(account)).access() if broker == "floor" else super().access(broker, account)
