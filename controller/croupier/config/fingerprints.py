"""SHA-256 fingerprints of the installed program, of a table's settings and of its staff list.

They show a mistake or a change. A daemon reports its own, so they do not catch one that was altered to lie.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Final

from pydantic import BaseModel, JsonValue
from pydantic_core import to_jsonable_python

import croupier
import croupier_drivers
from croupier.money import odds_text

if TYPE_CHECKING:  # `croupier --version` has no need of the games, which are slow to import.
    from croupier.config.table import TableConfig

PACKAGES: Final = (croupier.__name__, croupier_drivers.__name__)
STAFF_FILE: Final = "staff.txt"

_SECRET_KEYS: Final = ("password_file", "key_file")

Settings = dict[str, JsonValue]


@cache
def software() -> str:
    """Gives the fingerprint of the program's files, as they were when it was first asked for."""
    folders = (Path(package.__path__[0]) for package in (croupier, croupier_drivers))
    return of_files(
        (file.relative_to(folder.parent).as_posix(), file.read_bytes())
        for folder in folders
        for file in folder.rglob("*")
        if file.is_file() and "__pycache__" not in file.relative_to(folder).parts
    )


def of_files(files: Iterable[tuple[str, bytes]]) -> str:
    """Gives the hash of what `sha256sum` prints for these files, in the order of their names."""
    hashes = sorted((name, of_bytes(data)) for name, data in files)
    return of_bytes("".join(f"{digest}  {name}\n" for name, digest in hashes).encode())


def settings_of(config: "TableConfig") -> Settings:
    """Gives every setting in force, defaults included, by its dotted key, such as `sensors[1].unit`.

    Amounts are in minor units. A file is given by its name alone, so a copy of the config in another folder has the
    same settings. The shoe's codes are given by their fingerprint, since they decide which card was dealt.
    """
    found = dict(flattened("", config))
    if config.shoe.codes:
        found["shoe.codes"] = of_settings(dict(config.shoe.code_table().meanings))
    return found


def of_settings(settings: Mapping[str, JsonValue]) -> str:
    return of_bytes(json.dumps(settings, sort_keys=True, separators=(",", ":")).encode())


def changes(old: Settings, new: Settings) -> list[tuple[str, JsonValue, JsonValue]]:
    """Gives each key that differs, with its old and its new value. A key that one side lacks is None there."""
    return [(key, old.get(key), new.get(key)) for key in sorted(old.keys() | new) if old.get(key) != new.get(key)]


def staff(folder: Path) -> str | None:
    """Gives the fingerprint of the staff list that was installed beside a config, with the accounts of its broker."""
    try:
        return of_bytes((folder / STAFF_FILE).read_bytes())
    except OSError:
        return None


def flattened(key: str, value: object) -> Iterator[tuple[str, JsonValue]]:
    if isinstance(value, BaseModel | Mapping):
        for name, inner in dict(value).items():
            if name not in _SECRET_KEYS:
                yield from flattened(f"{key}.{name}".removeprefix("."), inner)
    elif isinstance(value, list | tuple) and all(isinstance(each, BaseModel | Mapping) for each in value):
        for number, each in enumerate(value, 1):
            yield from flattened(f"{key}[{number}]", each)
    elif isinstance(value, PurePath):
        yield key, value.name
    elif isinstance(value, Fraction):
        yield key, odds_text(value)
    elif isinstance(value, set | frozenset):
        yield key, sorted(to_jsonable_python(value))
    elif value is not None:
        yield key, to_jsonable_python(value)


def of_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
