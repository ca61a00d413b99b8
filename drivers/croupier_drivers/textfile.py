"""Reads a text file the way an editor or a spreadsheet saved it."""

import codecs
import re
import stat
from pathlib import Path

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_LINE_END = re.compile(r"\r{0,2}\n|\r")


class TextFileError(Exception):
    """The message names the file, the cause and the remedy."""


def read_text(path: Path, limit_bytes: int) -> str:
    """The file's text, with no byte-order mark and with "\\n" for every line end."""
    data = _read_bytes(path, limit_bytes)
    if data.startswith(_WORKBOOKS):
        raise TextFileError(f"{path} is a workbook or an archive, not text. Save it as plain text (a sheet as CSV).")
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        raise TextFileError(f"{path} is cut short or in an unknown encoding. Save it again as UTF-8.") from None
    # Old DOS tools end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if _CONTROL.search(text):
        raise TextFileError(f"{path} holds binary data, not text. Check the path, or save it again as UTF-8 text.")
    return _LINE_END.sub("\n", text)


def _read_bytes(path: Path, limit_bytes: int) -> bytes:
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise TextFileError(f"{path} is a folder. Give the path of a file.")
        if not stat.S_ISREG(mode):
            # Reading a serial port or a pipe could wait for ever.
            raise TextFileError(f"{path} is a device or a pipe. Give the path of an ordinary file.")
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise TextFileError(f"{path} does not exist. Check the path.") from None
    except PermissionError:
        raise TextFileError(f"{path} may not be read by this user. Check its owner and permissions.") from None
    except (OSError, ValueError) as error:
        raise TextFileError(f"{path} cannot be read ({error}). Check the path and the disk.") from None
    if len(data) > limit_bytes:
        raise TextFileError(
            f"{path} is larger than the limit of {limit_bytes:,} bytes. Check that it is the right file."
        )
    return data


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    # Latin text in UTF-16 has a zero in every other byte, and the side tells the byte order.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) * 4 > len(data):
        return data.decode("utf-16-le" if odd > even else "utf-16-be")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        # Line by line, since one line pasted from Windows must not spoil the UTF-8 of the others.
        return "".join(map(_decode_line, data.splitlines(keepends=True)))


def _decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252")
