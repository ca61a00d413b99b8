"""Reads a text file the way an editor or a spreadsheet saved it."""

import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_HEAD_BYTES = 16 * 1024


class TextFileError(Exception):
    """The message names the file, the cause and the remedy."""


def read_text(path: Path, limit_bytes: int) -> str:
    """Gives the file's text, with no byte-order mark and with "\\n" for every line end."""
    with _reading(path, limit_bytes), path.open("rb") as file:
        data = file.read(limit_bytes)
    return _LINE_END.sub("\n", _decoded(path, data)[0])


@contextmanager
def open_text(path: Path, limit_bytes: int) -> Iterator[TextIO]:
    """Opens a file that is too large to hold in memory, so only its beginning can give the encoding."""
    with _reading(path, limit_bytes):
        with path.open("rb") as raw:
            head = raw.read(_HEAD_BYTES)
        if len(head) == _HEAD_BYTES:
            while head[-1:] >= b"\x80":  # The cut must not fall within a character.
                head = head[:-4]
        with path.open(encoding=_decoded(path, head)[1], errors="replace") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file


def _decoded(path: Path, data: bytes) -> tuple[str, str]:
    """Gives the text and its encoding."""
    if data.startswith(_WORKBOOKS):
        raise TextFileError(f"{path} is a workbook or an archive, not text. Save it as plain text or as CSV.")
    # With no sample to judge, the library goes by the byte-order mark, and then by the first encoding that is valid.
    match = from_bytes(data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS).best()
    # Old DOS tools end a file with Ctrl-Z.
    if match is None or _CONTROL.search(text := str(match).lstrip("\ufeff").rstrip("\x1a")):
        raise TextFileError(
            f"{path} is binary, cut short or in an unknown encoding. Check the path, or save it again as UTF-8 text."
        )
    return text, match.encoding


@contextmanager
def _reading(path: Path, limit_bytes: int) -> Iterator[None]:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise TextFileError(f"{path} is a folder. Give the path of a file.")
        if not stat.S_ISREG(status.st_mode):
            # Reading a serial port or a pipe could wait for ever.
            raise TextFileError(f"{path} is a device or a pipe. Give the path of an ordinary file.")
        if status.st_size > limit_bytes:
            raise TextFileError(
                f"{path} is larger than the limit of {limit_bytes:,} bytes. Check that it is the right file."
            )
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise TextFileError(f"{path} does not exist. Check the path.") from None
    except PermissionError:
        raise TextFileError(f"{path} may not be read by this user. Check its owner and permissions.") from None
    except (OSError, ValueError) as error:
        raise TextFileError(f"{path} cannot be read ({error}). Check the path and the disk.") from None
