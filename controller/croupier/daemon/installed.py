"""The fingerprints of what this daemon runs on."""

from pathlib import Path
from typing import Final

import croupier
from croupier.config import fingerprints
from croupier.config.table import TableConfig
from croupier.table.inputs import Installation, StaffChanged

_LOOK_MS: Final = 5000


class Installed:
    """Hiring and firing replace the list of staff and restart no table, so that file is looked at now and then."""

    def __init__(self, config: TableConfig, folder: Path | None) -> None:
        values = fingerprints.settings_of(config)
        self._folder, self._staff, self._looked_ms = folder, fingerprints.staff(folder) if folder else None, 0
        self.at_start = Installation(
            croupier.__version__, fingerprints.software(), fingerprints.of_settings(values), self._staff, values
        )

    def staff_change(self, now_ms: int) -> StaffChanged | None:
        if self._folder is None or now_ms < self._looked_ms + _LOOK_MS:
            return None
        was, self._staff, self._looked_ms = self._staff, fingerprints.staff(self._folder), now_ms
        return None if self._staff == was else StaffChanged(self._staff)
