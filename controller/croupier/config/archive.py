"""Where a pit's archive is kept: in a file, or on a PostgreSQL server."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final
from urllib.parse import unquote

_MEANT_AS_URL: Final = re.compile(
    r"\s*(?:postgres\w*(?:\+\w+)?:|.*://|.*\b(?:password|dbname|host)\s*=)", re.IGNORECASE | re.DOTALL
)
_URL: Final = re.compile(r"\s*postgres(?:ql)?://(\S*)\s*", re.IGNORECASE)
_HOLDS_PASSWORD: Final = re.compile(r"://.*:.*@|password\s*=", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Server:
    url: str  # It holds no password, so messages may quote it.
    password: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self.url


ArchivePlace = Path | Server


def server_named(text: str, password_option: str) -> Server | None:
    """Gives None for a file's name. Its ValueError never quotes the text, which may hold a password."""
    if not _MEANT_AS_URL.match(text):
        return None
    if _HOLDS_PASSWORD.search(unquote(text)):
        raise ValueError(
            f"holds a password, which would show in logs. Put it in a file, and name that in {password_option}"
        )
    if not (url := _URL.fullmatch(text)) or not url[1].isprintable():
        raise ValueError('is neither a file nor a PostgreSQL URL. Write one as "postgresql://pit@db.example/casino"')
    return Server(f"postgresql://{url[1]}")
