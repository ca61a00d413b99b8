"""Programs that tests start, and waiting for what they do."""

import os
import shutil
import socket
import sys
import time
from pathlib import Path

CROUPIER = str(Path(sys.executable).with_name("croupier"))
ROOT = Path(__file__).parents[2]
_OTHER_NAMES = {"chromium": ("chromium-browser", "google-chrome")}


def find_program(name):
    postgres = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = ":".join([os.environ.get("PATH", ""), "/usr/sbin", "/usr/local/sbin", *postgres])
    return next(filter(None, (shutil.which(each, path=path) for each in (name, *_OTHER_NAMES.get(name, ())))), None)


def reserved_port():
    """A port of loopback that a server can take, and that the kernel will not pick for another test meanwhile.

    The end that closes first lingers for a minute in TIME_WAIT, which keeps the port from being handed out.
    """
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()):
        server.accept()[0].close()
        return server.getsockname()[1]


def wait_for(holds, what="the condition", seconds=30):
    """Gives the first true value. The deadline is only there so that a failure ends."""
    deadline = time.monotonic() + seconds
    while not (value := holds()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.005)
    return value
