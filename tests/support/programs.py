"""Programs that tests start, and waiting for what they do."""

import os
import shutil
import socket
import sys
import time
from pathlib import Path

CROUPIER = str(Path(sys.executable).with_name("croupier"))
ROOT = Path(__file__).parents[2]
# The headless shell is the same engine with no browser window, and takes a third of the time to open a page.
_NAMES = {"chromium": ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")}


def find_program(name):
    postgres = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = ":".join([os.environ.get("PATH", ""), "/usr/sbin", "/usr/local/sbin", *postgres])
    return next(filter(None, (shutil.which(each, path=path) for each in _NAMES.get(name, [name]))), None)


def reserved_port():
    """A port of loopback that a server can take, and that the kernel will not pick for another test meanwhile.

    The end that closes first lingers for a minute in TIME_WAIT, which keeps the port from being handed out.
    """
    with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()):
        server.accept()[0].close()
        return server.getsockname()[1]


def wait_for(holds, what="the condition", seconds=30, *, longest_pause_s=0.1):
    """Gives the first true value. The deadline is only there so that a failure ends.

    A look that starts a program needs a longer pause, or it would take a whole core.
    """
    began_s = time.monotonic()
    while not (value := holds()):
        waited_s = time.monotonic() - began_s
        assert waited_s < seconds, f"waited in vain for {what}"
        # A short wait ends promptly, and a long one leaves the processor to the program that it waits for.
        time.sleep(min(0.002 + waited_s * longest_pause_s, longest_pause_s))
    return value
