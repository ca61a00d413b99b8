"""A ser2net of the test's own, on loopback, with the options of Debian's stock config."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.programs import find_program, reserved_port, wait_for

_CONFIG = r"""%YAML 1.1
---
connection: &shoe
    accepter: tcp,127.0.0.1,{port}
    options:
      banner: \r\nser2net port \p device \d [\B] (Debian GNU/Linux)\r\n\r\n
      kickolduser: {kicks}
      telnet-brk-on-sync: true
    connector: serialdev, {device}, 9600n81,local
"""


@contextmanager
def ser2net(folder, device, *, kicks=True):
    """Gives its URL. With `kicks`, a new client displaces the old one, and otherwise the new one is refused."""
    port, config = reserved_port(), folder / "ser2net.yaml"
    config.write_text(_CONFIG.format(port=port, device=device, kicks=str(kicks).lower()))
    with subprocess.Popen([find_program("ser2net"), "-n", "-u", "-c", config]) as process:
        try:
            # A trial connection would be a client, and could keep the port busy.
            wait_for(lambda: f":{port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text(), "ser2net")
            yield f"socket://127.0.0.1:{port}"
        finally:
            process.kill()
