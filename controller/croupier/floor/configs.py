"""Each table's and pit's config, put together from the list and judged as `croupier check` would judge it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Final, NamedTuple

import tomli_w

from croupier.config import fingerprints
from croupier.config.amounts import amount_in
from croupier.config.devices import inventory_as_config
from croupier.config.floor import PIT, FloorConfig, FloorTable, Person
from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from croupier.floor.brokers import CA
from croupier.floor.folder import HEADING, Files
from croupier.floor.profiles import Sections, merged, overlaid

TABLE_CONFIG: Final = "table.toml"
PIT_CONFIG: Final = "pit.toml"
ROSTER: Final = "roster.json"

# These keys may name a file beside the list. It is installed with the config, under the name that the units expect.
CARRIED: Final = {
    ("shoe", "codes"): "codes.csv",
    ("chips", "inventory"): "chips.csv",
    ("display", "cert_file"): "display.pem",
    ("display", "key_file"): "display.key",
    ("pit", "cert_file"): "pit.pem",
    ("pit", "key_file"): "pit.key",
    ("pit", "archive_password_file"): "archive.password",
    ("pit", "notify_file"): "notify",
}
# An error does not quote such a key's value unless it names a file, since it may be the secret itself.
_SECRET_FILES: Final = ("key_file", "password_file", "notify_file")
_MOST_CARRIED_BYTES: Final = 64 * 1024 * 1024


class TableDraft(NamedTuple):
    """A table that keeps its own config has no files and no game here."""

    files: Files
    game: str | None
    settings: str | None
    currency: str | None
    ceiling: int | None


class Drafter:
    """Writes nothing that lasts, so a list can be judged before any computer's folder is touched."""

    def __init__(self, config: FloorConfig, path: Path, *, in_place: bool = False) -> None:
        self._config, self._path, self._in_place = config, path, in_place

    def check(self) -> None:
        for table in self._config.tables:
            self.table(table)
        for further in (None, *(person for person in self._config.people if person.role == "pit")):
            self.pit(further)

    def table(self, table: FloorTable) -> TableDraft:
        parts = [*(self._config.profiles[name] for name in table.profile), table]
        with self._blaming(f"table {table.id}" + (f" (profile {', '.join(table.profile)})" if table.profile else "")):
            sections: Sections = reduce(overlaid, (part.given() for part in parts), {})
            ceiling = sections.pop("ceiling", None)
            if not sections:
                return TableDraft({}, None, table.settings, table.currency, _ceiling(ceiling, table.currency))
            if table.settings or table.currency:
                raise ConfigError("settings and currency are for a table that keeps its own config. Remove them.")
            fixed = {
                "table": {"id": table.id},
                "mqtt": {"port": table.port, "username": table.id, "password_file": "table.password"},
                "display": {"username": table.display_account, "password_file": "display.password"},
            }
            journal = self._state(table.root, "croupier/journal.sqlite3")
            sections = _completed(sections, {"table": {"journal": journal}}, fixed)
            _place_ports(sections, (table.root or Path("/")) / "etc/croupier")
            with self._staged(TABLE_CONFIG, sections) as (path, files):
                parsed = load(path, TableConfig)
                settings = fingerprints.of_settings(fingerprints.settings_of(parsed))
                if "chips.csv" in files and (inventory := parsed.inventory_file()):
                    with inventory_as_config():
                        inventory.read()
                if {"display.pem", "display.key"} <= files.keys():
                    parsed.display.tls()
            most = _ceiling(ceiling, parsed.table.currency)
            if most is not None and parsed.table.max_bet > most:
                raise ConfigError("table.max_bet is above the ceiling. Lower the one or raise the other.")
            return TableDraft(files, parsed.table.game, settings, parsed.table.currency, most)

    def pit(self, further: Person | None = None) -> Files:
        """Gives the files of the first pit, or of a further one.

        A list with no `[pit]` leaves each pit its own config.
        """
        if self._config.pit is None:
            return {}
        floor, name = self._config.floor, further.name if further else PIT
        mqtt: Sections = {"port": floor.local_port}
        if further or floor.external:
            mqtt = {"host": floor.host, "port": floor.port, "other_hosts": floor.other_hosts}
            mqtt |= {"ca_file": CA} if floor.tls else {}
        fixed = {
            "pit": {"roster": f"../{ROSTER}" if self._in_place else ROSTER},
            "mqtt": mqtt | {"username": name, "password_file": "pit.password"},
        }
        own = merged(self._config.pit, (further and further.pit) or {})
        archive = self._state((further or floor).root, "croupier-pit/archive.sqlite3")
        with self._blaming(f"the pit {name}" if further else "the pit"):
            sections = _completed({"pit": own}, {"pit": {"archive": archive}}, fixed)
            with self._staged(PIT_CONFIG, sections) as (path, files):
                parsed = load(path, PitConfig)
                if "archive.password" in files:
                    parsed.pit.place()
                if {"pit.pem", "pit.key"} <= files.keys():
                    parsed.pit.tls()
        return files

    def _state(self, root: Path | None, file: str) -> str:
        return Path(file).name if self._in_place else str((root or Path("/")) / "var/lib" / file)

    @contextmanager
    def _blaming(self, whose: str) -> Iterator[None]:
        try:
            yield
        except ConfigError as error:
            raise ConfigError("\n".join(f"{self._path}: {whose}: {line}" for line in str(error).split("\n"))) from None

    @contextmanager
    def _staged(self, name: str, sections: Sections) -> Iterator[tuple[Path, Files]]:
        """Puts the config in a private folder, with the files that go with it.

        An error names those files' originals.
        """
        sources: dict[str, Path] = {}
        files: Files = {}
        for (section, key), carried in CARRIED.items():
            typed = sections.get(section, {}).get(key)
            # A full path names a file that the computer keeps. The codes always travel, since `settings` covers them.
            if isinstance(typed, str) and (key == "codes" or not typed.startswith("/")):
                sources[carried] = self._path.parent / typed
                files[carried] = _read(f"{section}.{key}", sources[carried])
                if key == "cert_file" and b"PRIVATE KEY" in files[carried]:
                    raise ConfigError(f"{section}.cert_file is installed for all to read. Move its key to key_file.")
                sections = merged(sections, {section: {key: carried}})
        files[name] = f"{HEADING}\n\n{tomli_w.dumps(sections)}".encode()
        with tempfile.TemporaryDirectory() as folder:
            for each, data in files.items():
                Path(folder, each).write_bytes(data)
            try:
                yield Path(folder, name), files
            except ConfigError as error:
                said = str(error).replace(f"{folder}/{name}: ", "")
                for carried, source in sources.items():
                    said = said.replace(f"{folder}/{carried}", str(source))
                raise ConfigError(said) from None


def notify_files(config: FloorConfig, path: Path) -> list[Path]:
    """Gives the pits' notification files that lie beside the list. Only the pit's own code can judge them."""
    sections = (config.pit, *(person.pit for person in config.people))
    named = (section.get("notify_file") for section in sections if section)
    return [path.parent / name for name in named if isinstance(name, str) and not name.startswith("/")]


def _completed(sections: Sections, defaults: Sections, fixed: Sections) -> Sections:
    for section, keys in fixed.items():
        for key in sorted(keys.keys() & sections.get(section, {})):
            raise ConfigError(f"{section}.{key} is written for you, from the rest of the list. Remove it.")
    return reduce(merged, (fixed, defaults, sections), {})


def _place_ports(sections: Sections, folder: Path) -> None:
    """A port's relative path is made absolute here, so that the list and the table work out the same fingerprint."""

    def placed(device: Sections) -> Sections:
        port = device.get("port")
        is_relative = isinstance(port, str) and port.strip() and ":" not in port
        return device | {"port": str(folder / str(port).strip())} if is_relative else device

    for name in sections.keys() & {"shoe", "sensors", "chip_readers"}:
        sections[name] = placed(sections[name]) if name == "shoe" else list(map(placed, sections[name]))


def _ceiling(typed: object, currency: str | None) -> int | None:
    if typed is None:
        return None
    if not currency:
        raise ConfigError('ceiling needs the currency of the table\'s own config. Add it, as currency = "CAD".')
    try:
        return amount_in(currency, typed)
    except ValueError as error:
        raise ConfigError(f"ceiling {error}.") from None


def _read(key: str, path: Path) -> bytes:
    if key.endswith(_SECRET_FILES) and not os.path.lexists(path):
        raise ConfigError(f"{key}: its file is missing. Name one beside the list, and put the secret in that file.")
    try:
        if path.is_file() and path.stat().st_size <= _MOST_CARRIED_BYTES:
            return path.read_bytes()
    except OSError as error:
        raise ConfigError(f"{key}: {path} cannot be read: {error.strerror}. Check its permissions.") from None
    raise ConfigError(f"{key}: {path} is missing, or is not a file of up to 64 MiB. Name one beside the list.")
