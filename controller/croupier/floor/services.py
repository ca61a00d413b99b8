"""A computer's systemd. Under another root it is that root's own, so the running system is left alone."""

import subprocess
from pathlib import Path
from typing import Final

from croupier.floor.folder import FloorError

BROKER: Final = "mosquitto"
TABLE: Final = "croupier-table"
DISPLAY: Final = "croupier-display"
KIOSK: Final = "croupier-kiosk"
PIT: Final = "croupier-pit"


class Services:
    def __init__(self, root: Path) -> None:
        self._systemctl = root / "bin/systemctl"
        self.exist = self._systemctl.exists()

    def is_active(self, unit: str) -> bool:
        return self.exist and subprocess.run([self._systemctl, "is-active", "--quiet", unit]).returncode == 0

    def do(self, verb: str, *units: str) -> None:
        if self.exist and subprocess.run([self._systemctl, verb, *units], capture_output=True).returncode:
            logs = "".join(f" -u {unit}" for unit in units)
            raise FloorError(f"`systemctl {' '.join((verb, *units))}` failed. `journalctl -e{logs}` has the cause.")
