"""Runs one of the installing scripts on this computer."""

import os
import subprocess
from pathlib import Path

from croupier.floor.folder import FloorError


def run_script(script: Path, root: Path, *arguments: str) -> None:
    destination = "" if root == Path("/") else str(root)
    done = subprocess.run(
        ["sh", script, *arguments], env=os.environ | {"DESTDIR": destination}, capture_output=True, text=True
    )
    if done.returncode:
        raise FloorError(f"{script.name} failed: {done.stderr.strip()}")
