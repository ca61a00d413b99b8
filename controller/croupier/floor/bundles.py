"""Writes one folder for each computer: its broker's files in `mosquitto/`, its programs' in `croupier/`."""

import getpass
import shlex
from collections.abc import Iterable, Iterator
from importlib import resources
from pathlib import Path
from typing import Final

from croupier.config.floor import PIT, RELAY, FloorConfig, FloorTable
from croupier.config.roster import Roster
from croupier.floor import brokers, nats, rights
from croupier.floor.badges import write_badges
from croupier.floor.brokers import Home
from croupier.floor.certificates import Chain, chain_of
from croupier.floor.folder import FloorError, claim, write
from croupier.floor.passwords import Passwords

INSTALLED: Final = Path("/etc/mosquitto/croupier")

_HEADING: Final = "# Written by `croupier floor`. Change the floor's list and run it again: edits here are lost."

# Left from another kind of broker, these would still be installed, with the accounts of that time.
_BROKERS_SETTINGS: Final = {
    *(f"mosquitto/{name}" for name in (brokers.CONFIG, brokers.ACL, brokers.ACCOUNTS)),
    f"systemd/{brokers.CONFIG}",
    f"nats/{nats.ACCOUNTS}",
}

Files = dict[str, bytes]


def write_floor(config: FloorConfig, out: Path, *, in_place: bool) -> list[str]:
    """Gives what to tell the installer. With `in_place` the brokers run from `out` itself, as this user."""
    if in_place and not str(out.absolute()).isprintable():
        raise FloorError(f"Mosquitto cannot read a path such as {str(out)!r}. Name another folder with --out.")
    try:
        claim(out)
        return list(_Bundles(config, out, in_place).write())
    except UnicodeEncodeError:
        raise FloorError("This locale cannot write accents in a file's name. Run it with LC_ALL=C.UTF-8.") from None
    except OSError as error:
        raise FloorError(
            f"{error.filename or out} cannot be written: {error.strerror}. Name another folder with --out."
        ) from None


class _Bundles:
    def __init__(self, config: FloorConfig, out: Path, in_place: bool) -> None:
        self._config, self._out, self._in_place = config, out, in_place
        self._chain: Chain | None = chain_of(config.floor, out / "authority") if config.floor.tls else None
        self._floor_rights = rights.on_floor(config)
        accounts = [*self._floor_rights, *(name for table in config.tables for name in table.accounts)]
        accounts += [person.name for person in config.people]
        self._passwords = Passwords(out / "passwords", dict.fromkeys(accounts))

    def write(self) -> Iterator[str]:
        # All are drawn up before one is written, so that a bad password leaves no floor half changed.
        bundles = {self._out / "floor": self._floor(self._out / "floor")}
        for table in self._config.tables:
            folder = self._out / "tables" / table.id
            bundles[folder] = self._table(table, folder)
        for folder, files in bundles.items():
            changed = [name for name, data in files.items() if write(folder / name, data)]
            for name in _BROKERS_SETTINGS - files.keys():
                (folder / name).unlink(missing_ok=True)
            yield f"{folder}: changed. {self._next_step(folder)}" if changed else f"{folder}: unchanged."
        people = {person.name for person in self._config.people}
        if new := [name for name in self._passwords.new if name in people]:
            yield f"New passwords to hand out, from {self._out / 'passwords'}: {', '.join(new)}."
        yield from write_badges(self._out / "badges", self._config.people, self._passwords)
        gone = sorted(set((self._out / "tables").iterdir()) - set(bundles)) + self._passwords.unlisted()
        yield from (f"{path} is no longer in the list, and the new files do not admit it. Delete it." for path in gone)
        if not self._config.floor.tls:
            yield "Warning: with tls = false, passwords and play cross the network in the clear."

    def _floor(self, folder: Path) -> Files:
        files = {"croupier/pit.password": self._password(PIT)} | _installer()
        if self._config.floor.external == "nats":
            files[f"nats/{nats.ACCOUNTS}"] = _text([_HEADING, *nats.account_lines(self._floor_rights, self._passwords)])
        else:
            files |= self._broker(self._floor_rights)
        files["roster.json"] = _text([Roster.of(self._config).model_dump_json(indent=1)])
        if chain := self._chain:
            files[f"croupier/{brokers.CA}"] = chain.ca.read_bytes()
            for name, source in ((brokers.CERTIFICATE, chain.certificate), (brokers.KEY, chain.key)):
                files |= {f"mosquitto/{name}": source.read_bytes()} if source else {}
        if not self._config.floor.external:
            lines = brokers.floor_settings(self._config.floor, self._passwords.for_a_bridge(RELAY), self._home(folder))
            files[f"mosquitto/{brokers.CONFIG}"] = _text([_HEADING, *lines])
            files[f"systemd/{brokers.CONFIG}"] = _text([_HEADING, *brokers.floor_unit(self._config.floor)])
        return files

    def _table(self, table: FloorTable, folder: Path) -> Files:
        password = self._passwords.for_a_bridge(table.bridge)
        lines = brokers.table_settings(self._config.floor, table, password, self._home(folder))
        return {
            "croupier/table.password": self._password(table.id),
            "croupier/display.password": self._password(table.display),
            "croupier/players.password": self._password(table.players),
            f"mosquitto/{brokers.CONFIG}": _text([_HEADING, *lines]),
            **_installer(),
            **self._broker(rights.on_table(self._config, table)),
            **({f"mosquitto/{brokers.CA}": self._chain.ca.read_bytes()} if self._chain else {}),
        }

    def _broker(self, accounts: dict[str, rights.Rights]) -> Files:
        return {
            f"mosquitto/{brokers.ACL}": _text([_HEADING, *rights.acl_lines(accounts)]),
            f"mosquitto/{brokers.ACCOUNTS}": _text(self._passwords.lines(accounts)),
        }

    def _password(self, account: str) -> bytes:
        return _text([self._passwords.plain(account)])

    def _next_step(self, folder: Path) -> str:
        if self._config.floor.external and folder == self._out / "floor":
            return "Give its accounts to the floor's broker, and install it on each pit's computer."
        if self._in_place:
            return f"Start its broker with: mosquitto -c {shlex.quote(str(folder / 'mosquitto/croupier.conf'))}"
        return "Install it on its computer."

    def _home(self, folder: Path) -> Home:
        return Home(folder.absolute() / "mosquitto", getpass.getuser()) if self._in_place else Home(INSTALLED)


def _installer() -> Files:
    return {"install.sh": resources.files(__package__).joinpath("install.sh").read_bytes()}


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
