"""How the floor's list says where something is installed."""

import re
from pathlib import Path
from typing import Annotated, Final, NamedTuple

from pydantic import PlainValidator

from croupier.config.broker import Address, read_address
from croupier.section import Section

LOCAL: Final = "local"


class Login(NamedTuple):
    """A port of 0, like a missing user, is left to SSH's own config."""

    user: str | None
    address: Address

    @property
    def is_local(self) -> bool:
        return self.address.host == LOCAL


def _read_login(typed: object) -> Login:
    found = isinstance(typed, str) and re.fullmatch(r"(?:(\w[\w.-]*)@)?([\w\[:][\w.:\[\]-]*)", typed.strip(), re.ASCII)
    try:
        if found:
            return Login(found[1], read_address(found[2], 0))
    except ValueError:
        pass
    raise ValueError('is not a computer. Write it as SSH reaches it, such as "admin@10.0.0.11", or "local"')


def _read_plain_path(typed: object) -> Path:
    """The path goes into a broker's config and Ansible's variables, where spaces, quotes and braces have a meaning."""
    if not isinstance(typed, str | Path) or not re.fullmatch(r"/[\w./@+-]*", str(typed).strip()):
        raise ValueError("is not a plain path. Write it in full from /, with only letters, digits and . @ + - _")
    return Path(str(typed).strip())


PlainPath = Annotated[Path, PlainValidator(_read_plain_path, json_schema_input_type=str)]


class OnAComputer(Section):
    computer: Annotated[Login, PlainValidator(_read_login, json_schema_input_type=str)] | None = None
    root: PlainPath | None = None  # This folder stands in for / in a trial.
