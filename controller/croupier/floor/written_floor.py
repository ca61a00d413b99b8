"""Writes one folder for each computer: its broker's files in `mosquitto/`, its programs' in `croupier/`."""

import getpass
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Final, Literal

from croupier import __version__
from croupier.config import fingerprints
from croupier.config.computers import OnAComputer
from croupier.config.floor import PIT, RELAY, FloorConfig, FloorTable, Person
from croupier.config.roster import Approved
from croupier.floor import brokers, nats, rights
from croupier.floor.badges import write_badges
from croupier.floor.brokers import Home
from croupier.floor.certificates import CertificateChain, chain_of, end_of, ends_soon
from croupier.floor.configs import CARRIED, PIT_CONFIG, ROSTER, TABLE_CONFIG, Drafter
from croupier.floor.folder import HEADING, Files, FloorError, text, write, writing_to
from croupier.floor.passwords import Passwords
from croupier.floor.replacements import Replacements
from croupier.floor.roster import roster_of

FLOOR: Final = "floor"
STAFF: Final = f"croupier/{fingerprints.STAFF_FILE}"

# These are deleted once the list no longer gives them, or they would be installed with their old accounts and settings.
_OPTIONAL: Final = {
    *(f"mosquitto/{name}" for name in (brokers.CONFIG, brokers.ACL, brokers.ACCOUNTS)),
    *(f"croupier/{name}" for name in (TABLE_CONFIG, PIT_CONFIG, ROSTER, *CARRIED.values())),
    f"systemd/{brokers.CONFIG}",
    f"nats/{nats.ACCOUNTS}",
}


@dataclass(frozen=True, slots=True)
class Computer:
    name: str
    runs: Literal["table", "pit"]
    listed: OnAComputer
    folder: Path
    files: Files


def write_floor(config: FloorConfig, path: Path, out: Path, *, in_place: bool) -> list[str]:
    """Gives what to tell the installer. With `in_place` the brokers run from `out` itself, as this user."""
    floor = WrittenFloor(config, path, out, in_place=in_place)
    floor.draw_up(found=[table.id for table in config.tables])
    handed_out = floor.save()
    floor.announced()
    return [*floor.next_steps(), *handed_out, *floor.warnings()]


class WrittenFloor:
    """Holds each computer's files. Until `save`, it writes only the passwords and certificates that are missing."""

    def __init__(self, config: FloorConfig, path: Path, out: Path, *, in_place: bool = False) -> None:
        if in_place and not str(out.absolute()).isprintable():
            raise FloorError(f"Mosquitto cannot read a path such as {str(out)!r}. Name another folder with --out.")
        self.config, self._out, self._in_place = config, out, in_place
        drafter = Drafter(config, path, in_place=in_place)
        self._drafts = {table.id: drafter.table(table) for table in config.tables}
        self._further = further = [person for person in config.people if person.role == "pit"]
        self._pit_drafts = {PIT: drafter.pit()} | {person.name: drafter.pit(person) for person in further}
        self._floor_rights = rights.on_floor(config)
        with writing_to(out):
            self._chain: CertificateChain | None = (
                chain_of(config.floor, out / "authority") if config.floor.tls else None
            )
            accounts = [*self._floor_rights, *(name for table in config.tables for name in table.accounts)]
            accounts += [each.name for each in config.people]
            self._passwords = Passwords(out / "passwords", dict.fromkeys(accounts))
        self.draw_up(found=())

    def draw_up(self, found: Collection[str]) -> None:
        """Works out every computer's files. `found` are the tables that are known to be where the list says."""
        config, games = self.config, {table: draft.game for table, draft in self._drafts.items()}
        with writing_to(self._out):
            self._replacements = Replacements(self._out / "computers.json", config.tables, games, found)
            # A computer that was replaced may come back to life, or be in other hands, so the floor stops admitting it.
            for table in self._replacements.on_new_computers:
                self._passwords.renew(table.bridge)
            tables = [self._table(table) for table in config.tables]
            ends = list(filter(None, map(end_of, self._certificates().values())))
            approved = {table.name: self._approved(table) for table in tables}
            self.roster = roster_of(config, approved, round(min(ends).timestamp() * 1000) if ends else None)
            self.computers = [self._floor(), *map(self._further_pit, self._further), *tables]

    def leavers(self) -> list[str]:
        """Gives the accounts whose passwords and badges `save` will delete."""
        return self._passwords.unlisted()

    def save(self) -> list[str]:
        """Writes the folders, and says which passwords and badges there are to hand out."""
        with writing_to(self._out):
            self._passwords.save_renewed()
            self._changed = [write_folder(each.folder, _checkable(each.files)) for each in self.computers]
            self._replacements.save()
            return list(hand_out(self._out, self.config.people, self._passwords))

    def announced(self) -> None:
        """Until this is called, each later run names the new passwords again."""
        with writing_to(self._out):
            self._passwords.announced()

    def next_steps(self) -> Iterator[str]:
        for computer, changed in zip(self.computers, self._changed, strict=True):
            yield f"{computer.folder}: " + (f"changed. {self._next_step(computer)}" if changed else "unchanged.")

    def warnings(self) -> Iterator[str]:
        folders = {folder for kind in ("tables", "pits") for folder in self._out.glob(f"{kind}/*")}
        gone = sorted(folders - {computer.folder for computer in self.computers})
        yield from (f"{path} is no longer in the list, and the new files do not admit it. Delete it." for path in gone)
        if not self.config.floor.tls:
            yield "Warning: with tls = false, passwords and play cross the network in the clear."
        for name, pem in self._certificates().items():
            if ends_soon(pem):
                yield f"Warning: {name} is valid only until {end_of(pem):%Y-%m-%d}. Renew it, and run this again."

    def _certificates(self) -> dict[str, bytes]:
        """Gives the certificates, each under the name that a warning calls it by."""
        files = filter(None, (self._chain.ca, self._chain.certificate) if self._chain else ())
        drafts = {name: draft.files for name, draft in self._drafts.items()} | self._pit_drafts
        return {str(file): file.read_bytes() for file in files} | {
            f"the certificate of {owner}'s pages": data
            for owner, carried in drafts.items()
            for name, data in carried.items()
            if name.endswith(".pem")
        }

    def _approved(self, table: Computer) -> Approved:
        draft = self._drafts[table.name]
        return Approved(
            version=__version__,
            software=[fingerprints.software()],
            settings=[draft.settings] if draft.settings else [],
            staff=[fingerprints.of_bytes(table.files[STAFF])],
            currency=draft.currency,
            ceiling=draft.ceiling,
            new_journal_ms=self._replacements.new_journal_ms(table.name),
        )

    def _floor(self) -> Computer:
        floor, folder, files = self.config.floor, self._out / FLOOR, self._pit(PIT)
        if floor.external == "nats":
            files[f"nats/{nats.ACCOUNTS}"] = text([HEADING, *nats.account_lines(self._floor_rights, self._passwords)])
        else:
            files |= accounts_files(self._floor_rights, self._passwords)
        if chain := self._chain:
            for name, source in ((brokers.CERTIFICATE, chain.certificate), (brokers.KEY, chain.key)):
                files |= {f"mosquitto/{name}": source.read_bytes()} if source else {}
        if not floor.external:
            lines = brokers.floor_settings(floor, self._passwords.for_a_bridge(RELAY), self._home(folder, floor))
            files[f"mosquitto/{brokers.CONFIG}"] = text([HEADING, *lines])
            files[f"systemd/{brokers.CONFIG}"] = text([HEADING, *brokers.floor_unit(floor)])
        return Computer(FLOOR, "pit", floor, folder, files)

    def _further_pit(self, pit: Person) -> Computer:
        return Computer(pit.name, "pit", pit, self._out / "pits" / pit.name, self._pit(pit.name))

    def _pit(self, account: str) -> Files:
        return {
            "croupier/pit.password": text([self._passwords.plain(account)]),
            ROSTER: text([self.roster.model_dump_json(indent=1)]),
            **{f"croupier/{name}": data for name, data in self._pit_drafts[account].items()},
            **({f"croupier/{brokers.CA}": self._chain.ca.read_bytes()} if self._chain else {}),
            **installer(),
        }

    def _table(self, table: FloorTable) -> Computer:
        folder, password = self._out / "tables" / table.id, self._passwords.for_a_bridge(table.bridge)
        lines = brokers.table_settings(self.config.floor, table, password, self._home(folder, table))
        programs = (table.id, table.display_account, table.players)
        files = {
            **table_files(programs, self.config.people, rights.on_table(self.config, table), self._passwords),
            **{f"croupier/{name}": data for name, data in self._drafts[table.id].files.items()},
            f"mosquitto/{brokers.CONFIG}": text([HEADING, *lines]),
            **({f"mosquitto/{brokers.CA}": self._chain.ca.read_bytes()} if self._chain else {}),
        }
        return Computer(table.id, "table", table, folder, files)

    def _next_step(self, computer: Computer) -> str:
        if computer.runs == "pit" and f"mosquitto/{brokers.CONFIG}" not in computer.files:
            theirs = "Give its accounts to the floor's broker, and install" if computer.name == FLOOR else "Install"
            return f"{theirs} it on the pit's computer."
        if self._in_place:
            return (
                f"Start its broker with: mosquitto -c {shlex.quote(str(computer.folder / 'mosquitto/croupier.conf'))}"
            )
        return "Install it on its computer."

    def _home(self, folder: Path, listed: OnAComputer) -> Home:
        return Home(folder.absolute() / "mosquitto", getpass.getuser()) if self._in_place else home_under(listed.root)


def _checkable(files: Files) -> Files:
    """A pit's config names the roster as it lies once installed, so `croupier check` needs a copy beside it here."""
    return files | {f"croupier/{ROSTER}": files[ROSTER]} if f"croupier/{PIT_CONFIG}" in files else files


def home_under(root: Path | None) -> Home:
    return Home((root or Path("/")) / "etc/mosquitto/croupier", getpass.getuser() if root else None)


def table_files(
    programs: tuple[str, str, str], people: list[Person], accounts: dict[str, rights.Rights], passwords: Passwords
) -> Files:
    """Gives the files that a table needs to admit its programs and its people.

    `programs` are the accounts of the table and of its screens.
    """
    files = accounts_files(accounts, passwords)
    # The last line makes a new password a new staff list, so the pit sees a table that still takes a lost badge.
    staff = sorted(f"{person.role} {person.name}" for person in people if person.name in accounts)
    files[STAFF] = text([*staff, f"# The accounts and their rights: {fingerprints.of_files(files.items())}"])
    for name, account in zip(("table", "display", "players"), programs, strict=True):
        files[f"croupier/{name}.password"] = text([passwords.plain(account)])
    return files | installer()


def accounts_files(accounts: dict[str, rights.Rights], passwords: Passwords) -> Files:
    return {
        f"mosquitto/{brokers.ACL}": text([HEADING, *rights.acl_lines(accounts)]),
        f"mosquitto/{brokers.ACCOUNTS}": text(passwords.lines(accounts)),
    }


def installer() -> Files:
    return {"install.sh": resources.files(__package__).joinpath("install.sh").read_bytes()}


def write_folder(folder: Path, files: Files) -> bool:
    """Writes one computer's folder, and says whether any file changed."""
    changed = [name for name, data in files.items() if write(folder / name, data)]
    for name in _OPTIONAL - files.keys():
        (folder / name).unlink(missing_ok=True)
    return bool(changed)


def hand_out(out: Path, people: list[Person], passwords: Passwords) -> Iterator[str]:
    """Writes the badges, deletes the passwords of those who have left, and says who is owed a new one."""
    if new := [person.name for person in people if person.name in passwords.new]:
        yield f"New passwords to hand out, from {out / 'passwords'}: {', '.join(new)}."
    yield from write_badges(out / "badges", people, passwords)
    if gone := passwords.forget_unlisted():
        yield f"No longer in the list, so their passwords are deleted: {', '.join(gone)}."
