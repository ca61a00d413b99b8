"""Undoes what a new release has done to a pit's archive, so that the old release can start on it again.

The archive belongs to a higher layer, so the work is done by running `croupier.pit.archive.going_back`.
"""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Final

from croupier.floor.folder import FloorError

_WAIT_S: Final = 120


class ArchiveUndo:
    """Make one before the new release starts."""

    def __init__(self, config: Path) -> None:
        self._config, self._snapshot = config, ""
        # A pit can start on an archive that does not exist yet, or on a database that is away.
        with suppress(FloorError):
            self._snapshot = self._run()

    def undo(self) -> None:
        if self._snapshot:
            self._run(self._snapshot)

    def _run(self, *arguments: str) -> str:
        command = [sys.executable, "-I", "-m", "croupier.pit.archive.going_back", str(self._config), *arguments]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=_WAIT_S)
        except subprocess.TimeoutExpired:
            raise FloorError(f"Its archive did not answer within {_WAIT_S} s.") from None
        if done.returncode:
            raise FloorError(done.stderr.strip().rpartition("\n")[2])
        return done.stdout
