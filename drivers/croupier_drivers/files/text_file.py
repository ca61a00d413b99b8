"""Reads a text file the way an editor or a spreadsheet saved it."""

import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_SAMPLE_BYTES = 16 * 1024


class TextFileError(Exception):
    """The message names the file, the cause and the remedy."""


def read_text(path: Path, limit_bytes: int) -> str:
    """The file's text, with no byte-order mark and with "\\n" for every line end."""
    with _reading(path, limit_bytes), path.open("rb") as file:
        data = file.read(limit_bytes)
    return _LINE_END.sub("\n", _decoded(path, data)[0])


@contextmanager
def open_text(path: Path, limit_bytes: int) -> Iterator[TextIO]:
    """As `read_text`, for a file too large to hold. Its beginning gives the encoding."""
    with _reading(path, limit_bytes):
        with path.open("rb") as raw:
            sample = raw.read(_SAMPLE_BYTES)
        if len(sample) == _SAMPLE_BYTES:
            while sample[-1:] >= b"\x80":  # back to the end of a character
                sample = sample[:-4]
        with path.open(encoding=_decoded(path, sample)[1], errors="replace") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file


def _decoded(path: Path, data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    if data.startswith(_WORKBOOKS):
        raise TextFileError(f"{path} is a workbook or an archive, not text. Save it as plain text (a sheet as CSV).")
    # Given a sample, the library judges by how much it looks like language, and takes some good UTF-8 for cp1252.
    # Given none, it goes by the byte-order mark, and then by the first encoding that is valid.
    # Only UTF-16 with no mark, whose first letter holds a NUL, needs the sample.
    encodings, sample_bytes = (_ENCODINGS + _UNMARKED_UTF_16, len(data)) if 0 in data[:2] else (_ENCODINGS, 0)
    # A sheet of codes is mostly digits and signs, which the default threshold can take for noise.
    match = from_bytes(data, steps=1, chunk_size=sample_bytes, threshold=0.5, cp_isolation=encodings).best()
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
