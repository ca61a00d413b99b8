"""The folder that is written. All of it is for its owner alone, since most of it is secret."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Final

Files = dict[str, bytes]  # by their paths within one computer's folder

HEADING: Final = "# Written by `croupier floor`. Change the floor's list and run it again: edits here are lost."

_MARK: Final = b"# Written by `croupier floor`. It holds passwords and keys.\n*\n"


class FloorError(Exception):
    """The message names the file, the cause and the remedy."""


def claim(folder: Path) -> None:
    """Makes the folder, or checks that an earlier run made it. Its mark also keeps it out of git."""
    mark = folder / ".gitignore"
    if folder.exists() and any(folder.iterdir()) and not (mark.is_file() and mark.read_bytes() == _MARK):
        raise FloorError(f"{folder} holds files that this command did not write. Name a new folder with --out.")
    write(mark, _MARK)
    folder.chmod(0o700)


def write(path: Path, data: bytes) -> bool:
    """Whole or not at all. Says whether the file changed."""
    if path.is_file() and path.read_bytes() == data:
        path.chmod(0o600)
        return False
    for folder in reversed(path.parents):
        if not folder.is_dir():
            folder.mkdir(0o700)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".new-", delete=False) as new:
        try:
            new.write(data)
            new.flush()
            os.fsync(new.fileno())
            Path(new.name).replace(path)
        finally:
            Path(new.name).unlink(missing_ok=True)
    return True


def text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
