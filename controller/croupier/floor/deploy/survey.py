"""Prints what this computer has, as JSON, and changes nothing. Of a file that may be secret it gives only the hash.

Ansible runs it before Croupier is installed, so it imports only the standard library.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path


def survey(root: Path, packages: list[str]) -> dict[str, object]:
    etc, home = root / "etc/croupier", root / "opt/croupier"
    # Each file goes by the name that it has in the folder that `croupier floor` writes.
    files = {f"croupier/{file.name}": file for file in etc.glob("*")}
    files |= {f"mosquitto/{file.name}": file for file in root.glob("etc/mosquitto/croupier/*")}
    files["roster.json"] = etc / "roster.json"
    files["systemd/croupier.conf"] = root / "etc/systemd/system/mosquitto.service.d/croupier.conf"
    readable = ("croupier/table.toml", "croupier/pit.toml", "croupier/staff.txt", "roster.json")
    data = {name: _as_written(name, file.read_bytes()) for name, file in files.items() if file.is_file()}
    current = _release(home / "current")
    is_same = (home / "next").resolve() == (home / "current").resolve()
    return {
        "target": f"ARCH={os.uname().machine} FOR_PYTHON={sys.version_info.major}.{sys.version_info.minor}",
        "installed": (home / "current").exists(),
        "current": current,
        "next": current if is_same else _release(home / "next"),
        "started": _runs_what_is_installed(home, etc),
        "stopped": _stopped(root / "bin/systemctl"),
        "missing": [package for package in packages if "ok installed" not in _said("dpkg-query", "-s", package)],
        "hashes": {name: hashlib.sha256(each).hexdigest() for name, each in data.items()},
        "texts": {name: data[name].decode(errors="replace") for name in readable if name in data},
    }


def _as_written(name: str, data: bytes) -> bytes:
    """Undoes what install.sh does to a broker's settings for Mosquitto 2.1."""
    return re.sub(rb"global_plugin .*\nplugin_opt_", b"", data) if name == "mosquitto/croupier.conf" else data


def _release(folder: Path) -> dict[str, str] | None:
    """The program is asked, so a file that was edited since it was installed shows."""
    found = re.fullmatch(r"croupier (\S+)\nsoftware (\w+)\n", _said(folder / "bin/croupier", "--version"))
    return {"version": found[1], "software": found[2]} if found else None


def _runs_what_is_installed(home: Path, etc: Path) -> bool:
    """Whether the last deployment ended in a restart, and nobody has changed the release or the config since."""
    mark = home / "started"
    changeable = [path for path in (home / "current", etc / "table.toml", etc / "pit.toml") if path.exists()]
    return mark.exists() and all(path.lstat().st_mtime_ns <= mark.stat().st_mtime_ns for path in changeable)


def _stopped(systemctl: Path) -> list[str]:
    units = ("mosquitto", "croupier-table", "croupier-display", "croupier-pit", "croupier-kiosk")
    states = _said(systemctl, "is-active", *units).split()
    return [unit for unit, state in zip(units, states, strict=False) if state != "active"]


def _said(*command: str | Path) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""


if __name__ == "__main__":
    print(json.dumps(survey(Path(sys.argv[1]), sys.argv[2:])))
