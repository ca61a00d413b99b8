"""A floor that is deployed with real Ansible, through its local connection, into roots on this machine."""

import json
import os
import secrets
import socket
import subprocess
import sys
from contextlib import ExitStack

import tomli_w

from croupier.config.broker import Access
from croupier.config.roster import Roster
from croupier_drivers.simulated import SimulatedShoe
from tests.floor.roots import Root, copy_of_the_source, make_bundle
from tests.floor.site import Client
from tests.support.live import LiveTable, Watcher
from tests.support.programs import CROUPIER, wait_for

PROFILE = {
    "table": {"game": "blackjack", "currency": "CAD", "min_bet": 5, "max_bet": 500, "pay_seconds": 600}
    | {"deal_guard_ms": 0, "key_guard_ms": 0},
    "rules": {"burn": 0},
    "shoe": {"reread_ms": 0},
    "ceiling": 1000,
}


class Dealt(Watcher):
    """A deployed table, with a simulated shoe and a supervisor at its broker."""

    deal = LiveTable.deal

    def __init__(self, access, table, shoe):
        self.shoe = shoe
        super().__init__(access, table)

    def boss(self, do, **fields):
        self.do(do, "supervisor", who="boss", **fields)

    def begin_round(self):
        wait_for(lambda: self.online, "the table")
        self.boss("bet", seat=1, spot="main", amount=1000)
        self.deal("AS 9H KD 8C")

    def end_round(self):
        """Gives what the blackjack of seat 1 has won."""
        before = len(self.of_type("round_settled"))
        wait_for(lambda: "reveal" in self.state["actions"], "the hole card to be due")
        self.boss("reveal")
        wait_for(lambda: len(self.of_type("round_settled")) > before, "the round to settle")
        self.boss("next")
        self.await_phase("betting")
        return self.of_type("round_settled")[-1]["payouts"][0]["net"]

    def play_round(self):
        self.begin_round()
        return self.end_round()


class Desk(ExitStack):
    """It runs a copy of the source, since its bundle would no longer match if a file were edited meanwhile."""

    def __init__(self, folder, *tables, python=sys.executable):
        super().__init__()
        self.folder, self.roots, self.shoes, self.said = folder, {}, {}, ""
        self.environment = os.environ | {"PYTHONPATH": str(folder / "source")}
        self.sources = copy_of_the_source(folder / "source")
        make_bundle(folder / "dist", self.sources)
        ports = {"port": self._port(), "local_port": self._port()}
        self.list = {
            "floor": {"host": "127.0.0.1", "listen": "127.0.0.1", "python": str(python)} | ports,
            "pit": {"port": self._port()},
            "profiles": {"blackjack": json.loads(json.dumps(PROFILE))},
            "tables": [],
            "people": [{"name": "boss", "role": "supervisor"}, {"name": "ana", "role": "dealer", "tables": "all"}],
        }
        self.list["floor"] |= self.new_computer("floor")
        for table in tables:
            self.shoes[table] = self.enter_context(SimulatedShoe(folder / f"{table}-shoe"))
            own = {"port": self._port(), "shoe": {"port": str(self.shoes[table].path)}}
            own |= {"display": {"port": self._port()}}
            self.list["tables"].append({"id": table, "profile": "blackjack"} | own | self.new_computer(table))

    def _port(self):
        """It stays bound, since a deployment outlasts the minute for which `reserved_port` keeps one."""
        held = self.enter_context(socket.socket())
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        return held.getsockname()[1]

    def new_computer(self, name):
        self.roots[name] = self.enter_context(Root(self.folder / "roots" / f"{name}-{secrets.token_hex(2)}"))
        return {"computer": "local", "root": str(self.roots[name].path)}

    def listed(self, table):
        return next(each for each in self.list["tables"] if each["id"] == table)

    def launch(self, *flags):
        (self.folder / "floor.toml").write_text(tomli_w.dumps(self.list))
        command = [CROUPIER, "floor", self.folder / "floor.toml", "--deploy", *flags]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = subprocess.Popen(command, env=self.environment, text=True, **pipes)
        self.callback(process.kill)
        return process

    def finish(self, process, status=0, answer="y\n"):
        """Gives each computer's last line, less its name."""
        self.said = process.communicate(answer, timeout=900)[0]
        assert process.returncode == status, self.said
        assert "Traceback" not in self.said, self.said
        passwords = [file.read_text().strip() for file in self.folder.glob("brokers/passwords/*.password")]
        logs = "".join(file.read_text() for file in self.folder.glob("roots/*/run/*.log"))
        assert not [each for each in passwords if each in self.said + logs]
        lines = (line.partition("  ") for line in self.said.replace("[y/N]: ", "\n").splitlines())
        return {name: rest.strip() for name, _, rest in lines if name in self.roots}

    def deploy(self, *flags, status=0, answer="y\n"):
        return self.finish(self.launch(*flags), status, answer)

    def software(self):
        return subprocess.check_output([CROUPIER, "--version"], env=self.environment, text=True).split()[-1]

    def password(self, account):
        return (self.folder / f"brokers/passwords/{account}.password").read_text().strip()

    def access(self, table, account, password=None):
        port = self.list["floor"]["local_port"] if table == "floor" else self.listed(table)["port"]
        return Access("127.0.0.1", port, account, password or self.password(account))

    def admits(self, table, account, password=None):
        client = Client(self.access(table, account, password), [])
        try:
            wait_for(lambda: client.connection.session or client.causes, "the broker's answer")
            assert all("authorized" in cause for cause in client.causes), client.causes
            return not client.causes
        finally:
            client.connection.stop()

    def table(self, name):
        table = Dealt(self.access(name, "boss"), name, self.shoes[name])
        self.callback(table.connection.stop)
        return table

    @property
    def roster(self):
        return Roster.read(self.roots["floor"] / "etc/croupier/roster.json")
