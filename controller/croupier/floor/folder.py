"""The folder that is written. All of it is for its owner alone, since most of it is secret."""

import fcntl
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

Files = dict[str, bytes]  # Each file is known by its path within one computer's folder.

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


@contextmanager
def writing_to(out: Path) -> Iterator[None]:
    try:
        claim(out)
        yield
    except UnicodeEncodeError:
        raise FloorError("This locale cannot write accents in a file's name. Run it with LC_ALL=C.UTF-8.") from None
    except OSError as error:
        raise FloorError(
            f"{error.filename or out} cannot be written: {error.strerror}. Name another folder with --out."
        ) from None


@contextmanager
def alone_with(out: Path) -> Iterator[None]:
    """Keeps a second deployment out.

    Of two at once, the one with the older list could end last, and let back in someone who has left.
    """
    with writing_to(out):
        mark = (out / ".gitignore").open("rb")
    with mark:
        try:
            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FloorError(
                f"Another deployment from {out} is under way. Let it end, or end it with Ctrl-C."
            ) from None
        yield


def write(path: Path, data: bytes) -> bool:
    """Writes the file whole or not at all, and says whether it changed."""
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
