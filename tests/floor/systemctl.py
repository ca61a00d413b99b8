"""Stands in for systemctl in a root that has no systemd: `systemctl.py ROOT VERB UNIT...`.

It runs the command of each installed unit as a plain process, and waits for its notice of readiness. It knows nothing
of users, credentials, sandboxes or watchdogs. Each call that changes something is added to ROOT/run/calls.
"""

import os
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path


def pid_of(root, unit):
    try:
        pid = int((root / f"run/{unit}.pid").read_text())
        return pid if str(root).encode() in Path(f"/proc/{pid}/cmdline").read_bytes() else None
    except OSError:
        return None


def stop(root, unit, number=signal.SIGTERM):
    if pid := pid_of(root, unit):
        os.kill(pid, number)
        while pid_of(root, unit):
            time.sleep(0.02)


def start(root, unit):
    if pid_of(root, unit):
        return
    if unit == "mosquitto":
        settings = root / "etc/mosquitto/conf.d/croupier.conf"
        command = [shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin"), "-c", settings]
        port = int(re.search(r"\nlistener (\d+)", settings.read_text())[1])
    else:
        line = re.search(r"ExecStart=(.*)", (root / f"etc/systemd/system/{unit}.service").read_text())[1]
        command = [f"{root}{word}" if word.startswith("/") else word for word in line.split()]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notices, (root / f"run/{unit}.log").open("ab") as log:
        notices.bind("")
        environment = {
            "PATH": os.defpath,
            "LC_ALL": "C.UTF-8",
            "NOTIFY_SOCKET": f"@{notices.getsockname()[1:].decode()}",
        }
        process = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )
        (root / f"run/{unit}.pid").write_text(str(process.pid))
        while process.poll() is None:
            if select.select([notices], [], [], 0.02)[0] or (unit == "mosquitto" and listens(port)):
                return
    sys.exit(f"{unit} exited")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main(root, verb, *words):
    units = [word for word in words if not word.startswith("--")]
    if verb == "is-active":
        states = ["active" if pid_of(root, unit) else "inactive" for unit in units]
        print(*([] if "--quiet" in words else states), sep="\n")
        sys.exit("active" not in states)
    with (root / "run/calls").open("a") as calls:
        print(verb, *units, file=calls)
    for unit in units:
        if "reload-or-restart" in verb and (pid := pid_of(root, unit)):
            os.kill(pid, signal.SIGHUP)
        if verb in ("stop", "restart"):
            stop(root, unit)
        if verb in ("start", "restart", "reload-or-restart"):
            start(root, unit)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
