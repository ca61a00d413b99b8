"""What must change on one computer, worked out from what it has and what the list wants."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Final

from pydantic import BaseModel, ValidationError

from croupier import __version__
from croupier.config import fingerprints
from croupier.config.floor import FloorTable
from croupier.config.roster import Roster
from croupier.floor import services
from croupier.floor.configs import ROSTER
from croupier.floor.written_floor import STAFF, Computer

_BROKERS_SETTINGS: Final = "mosquitto/croupier.conf"
_ACCOUNTS: Final = "mosquitto/accounts"
_PEOPLE: Final = {_ACCOUNTS, "mosquitto/acl", STAFF, ROSTER}
_KIOSK_PACKAGES: Final = ("cage", "xwayland", "chromium", "fonts-liberation", "libpam-systemd")
# Only these sections' values are shown, since any other that was typed by hand could be a secret.
_SHOWN: Final = ("table.", "rules.")
_MOST_LISTED: Final = 12


class Release(BaseModel):
    version: str
    software: str


class Survey(BaseModel):
    """What survey.py prints."""

    target: str
    installed: bool
    current: Release | None
    next: Release | None  # An earlier run installed this release, and may not have started it.
    started: bool
    stopped: list[str]
    missing: list[str]
    hashes: dict[str, str]
    texts: dict[str, str]


def has_kiosk(computer: Computer) -> bool:
    return isinstance(computer.listed, FloorTable) and computer.listed.kiosk


def packages_of(computer: Computer) -> list[str]:
    """Gives the Debian packages that the computer needs. A root that is only a folder has no packages of its own."""
    broker = ["mosquitto"] if _BROKERS_SETTINGS in computer.files else []
    return [] if computer.listed.root else ["python3-venv", *broker, *(_KIOSK_PACKAGES if has_kiosk(computer) else ())]


class DeployPlan:
    def __init__(self, computer: Computer, survey: Survey, bundles: Mapping[str, Path], *, whole: bool) -> None:
        """A plan that is not `whole` changes only the people."""
        self.computer, self.survey = computer, survey
        has_broker = _BROKERS_SETTINGS in computer.files
        installed = ("croupier/", ROSTER, *(("mosquitto/", "systemd/") if has_broker else ()))
        self._changed = {
            name
            for name, data in computer.files.items()
            if name.startswith(installed) and survey.hashes.get(name) != fingerprints.of_bytes(data)
        }
        self._config = f"croupier/{computer.runs}.toml"
        self._stopped = [
            unit
            for unit in survey.stopped
            if unit in ((services.TABLE, services.DISPLAY) if computer.runs == "table" else (services.PIT,))
            or (unit == services.BROKER and has_broker)
        ]
        self.kiosk = whole and has_kiosk(computer) and services.KIOSK in survey.stopped
        self.upgrades = whole and not _is_ours(survey.current)
        self.installs = self.upgrades and not _is_ours(survey.next)
        self.bundle = bundles.get(survey.target) if self.installs else None
        differs = self._changed - _PEOPLE or self._stopped or not survey.started
        self.switches = whole and bool(self.upgrades or self.kiosk or differs)
        # New accounts would throw off a program that still has its old password, so those wait for its restart.
        keeps_passwords = not any(name.endswith(".password") and "archive" not in name for name in self._changed)
        can_reload = keeps_passwords and (not has_broker or {_BROKERS_SETTINGS, _ACCOUNTS} <= survey.hashes.keys())
        self.people = bool(self._changed & _PEOPLE) and can_reload
        self.people_wait = bool(self._changed & _PEOPLE) and not can_reload
        self.refusal = self._wrong_computer()

    @property
    def obstacle(self) -> str | None:
        """Says why the programs cannot be changed, if they cannot. The people still can."""
        if self.installs and not self.bundle:
            return (
                f"There is no bundle of this desk's release ({__version__}) for it. Put one in the list's folder of "
                f"bundles, from: make bundle {self.survey.target}"
            )
        if self.switches and self._config not in self.computer.files.keys() | self.survey.hashes:
            return "It has no config. " + ("Give it a profile." if self.computer.runs == "table" else "Add [pit].")
        return None

    @property
    def installed_roster(self) -> Roster | None:
        try:
            return Roster.model_validate_json(self.survey.texts.get(ROSTER, ""))
        except ValidationError:
            return None

    def changes(self) -> Iterator[str]:
        if self.people or (self.people_wait and self.switches):
            yield from self._changes_of_people()
        if not self.switches:
            return
        if self.survey.missing:
            yield f"install Debian's {', '.join(self.survey.missing)}"
        if self.upgrades:
            was = self.survey.current
            old = f"{was.version} ({was.software[:8]})" if was else "unnumbered" if self.survey.installed else "none"
            yield f"release: {old} → {__version__} ({fingerprints.software()[:8]})"
        if self._config in self._changed:
            yield from _at_most(list(self._changes_of_settings()))
        if self.survey.installed and (files := sorted(self._changed - _PEOPLE - {self._config})):
            yield f"files: {', '.join(files)}"
        if self.kiosk:
            yield "start the kiosk"
        if self._stopped or not self.survey.installed:
            yield f"start {', '.join(self._stopped) or 'its programs'}"
        if self.survey.installed and f"croupier-{self.computer.runs}" not in self._stopped:
            yield "restart, between rounds" if self.computer.runs == "table" else "restart the pit"

    def _changes_of_people(self) -> Iterator[str]:
        if self.computer.runs == "table":
            old, new = (
                {line for line in staff.splitlines() if not line.startswith("#")}
                for staff in (self.survey.texts.get(STAFF, ""), self.computer.files[STAFF].decode())
            )
        else:
            old, new = (
                {f"{member.role} {name}" for name, member in roster.people.items()} if roster else set()
                for roster in (self.installed_roster, Roster.model_validate_json(self.computer.files[ROSTER]))
            )
        yield from _at_most([f"remove {each}" for each in sorted(old - new)])
        yield from _at_most([f"admit {each}" for each in sorted(new - old)])
        if old == new:
            yield "what the pit approves" if self._changed & _PEOPLE == {ROSTER} else "passwords or rights"

    def _changes_of_settings(self) -> Iterator[str]:
        old, new = self._installed_settings(), _settings_in(self.computer.files[self._config].decode())
        differences = fingerprints.changes(old, new) if old else []
        for key, *values in differences:
            was, now = ("not set" if value is None else json.dumps(value) for value in values)
            yield f"{key}: {was} → {now}" if key.startswith(_SHOWN) else f"{key} changes"
        if not differences:
            yield f"write {Path(self._config).name}"

    def _installed_settings(self) -> fingerprints.Settings:
        return _settings_in(self.survey.texts.get(self._config, ""))

    def _wrong_computer(self) -> str | None:
        """Two addresses that were swapped in the list would give each computer the other's accounts and rules."""
        remedy = "Correct `computer` in the list, or if it has a new job, move its config and /var/lib/croupier aside."
        table = _settings_in(self.survey.texts.get("croupier/table.toml", "")).get("table.id")
        if table is not None and (self.computer.runs, self.computer.name) != ("table", table):
            return f"That computer is table {json.dumps(table)}. {remedy}"
        if self.computer.runs == "table" and ROSTER in self.survey.hashes:
            return f"That computer is a pit's. {remedy}"
        return None


def _is_ours(release: Release | None) -> bool:
    return release is not None and release.software == fingerprints.software()


def _settings_in(config: str) -> fingerprints.Settings:
    try:
        return dict(fingerprints.flattened("", tomllib.loads(config.removeprefix("\ufeff"))))
    except tomllib.TOMLDecodeError:
        return {}


def _at_most(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LISTED
    return [*lines[:_MOST_LISTED], f"and {more} more"] if more > 1 else lines
