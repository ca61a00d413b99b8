"""Secrets that belong to root, and that systemd hands to a service by name."""

import os
from pathlib import Path


def credential(path: Path) -> Path:
    """Gives the file if it can be read, and otherwise systemd's credential of the same name.

    A blank credential stands for no file.
    """
    if os.access(path, os.R_OK):
        return path
    return next((each for each in _handed() if each.name == path.name and each.read_bytes().strip()), path)


def unread_secret(key: str, path: Path, error: Exception) -> str:
    """Says why a secret's file was not read.

    A name that is no file, and does not look like one, is not quoted, since it may be the secret itself.
    """
    cause = str(error)
    if path.suffix != ".password" and not os.path.lexists(credential(path)):
        cause = "its file does not exist, or is out of this user's reach. Give a file's path, not the secret itself."
    return f"{key}: {cause}{remedy_under_systemd(path)}"


def remedy_under_systemd(*paths: Path | None) -> str:
    """Gives a sentence to add to an error, if one of these files is out of the service's reach."""
    names = ", ".join(each.name for each in _handed())
    if not names or all(os.access(credential(path), os.R_OK) for path in paths if path):
        return ""
    return f" This service is handed only these files of /etc/croupier, if they are there and not empty: {names}."


def _handed() -> list[Path]:
    folder = os.environ.get("CREDENTIALS_DIRECTORY")
    return sorted(Path(folder).glob("*")) if folder else []
