"""A Mosquitto of the test's own, on loopback."""

import getpass
import socket
import subprocess

from tests.support.programs import find_program, reserved_port, wait_for


class Mosquitto:
    def __init__(self, folder, settings="allow_anonymous true\n"):
        """`settings` follow the listener in its config file."""
        folder.mkdir(parents=True, exist_ok=True)
        self.port, self.process = reserved_port(), None
        self.config = folder / "mosquitto.conf"
        # As root it would switch to a user that cannot read the test's files.
        self.config.write_text(
            f"user {getpass.getuser()}\nset_tcp_nodelay true\nlistener {self.port} 127.0.0.1\n{settings}"
        )

    def start(self):
        self.process = subprocess.Popen([find_program("mosquitto"), "-c", self.config], stderr=subprocess.DEVNULL)
        wait_for(self._listens, "Mosquitto")

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def _listens(self):
        assert self.process.poll() is None, "Mosquitto exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
