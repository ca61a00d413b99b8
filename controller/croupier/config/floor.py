"""The list of a floor's tables and people, from which each computer's files are written."""

import ipaddress
import re
import unicodedata
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from croupier.config.broker import Address, HostName, OtherHosts, read_address
from croupier.config.computers import OnAComputer, PlainPath
from croupier.config.reading import suggest
from croupier.config.table import check_table_id
from croupier.messages.topics import MAX_NAME
from croupier.section import RelativePath, Section

PIT: Final = "pit"
RELAY: Final = "relay"
LONE_PROGRAMS: Final = ("table", "display", "players")  # These are the accounts of a table that is on no floor.
EVERY_TABLE: Final = "*"
ONLOOKERS: Final = ("observer", "accountant")  # These roles read the whole floor, and command no table.

_LONGEST_ID: Final = MAX_NAME - len("-display")

PortNumber = Annotated[int, Field(ge=1, le=65535)]


def _as_name(name: str) -> str:
    """A name is a level of a topic, a line of an ACL, a field of a password file and the name of a file."""
    name = unicodedata.normalize("NFC", name.strip()).replace("’", "'").replace("\u00a0", " ")
    if len(name) > MAX_NAME or len(name.encode()) > 200 or not re.fullmatch(r"[^\W_][\w .'@-]*", name):
        raise ValueError(
            f"is not a name. Use up to {MAX_NAME} letters, digits, spaces and the signs . ' @ - _, "
            "with a letter or digit first"
        )
    return name


class FloorSection(OnAComputer):
    host: HostName
    port: PortNumber = 8883
    other_hosts: OtherHosts = Field([], max_length=8)
    listen: str | None = None
    local_port: PortNumber = 1883
    tls: bool = True
    ca_file: RelativePath | None = None
    cert_file: RelativePath | None = None
    key_file: RelativePath | None = None
    external: bool | Literal["nats"] = False
    bundles: RelativePath = Field(Path("dist"), validate_default=True)
    python: PlainPath = Path("/usr/bin/python3")

    @field_validator("external", mode="wrap")
    @classmethod
    def _is_a_choice(cls, external: Any, read: ValidatorFunctionWrapHandler) -> Any:
        try:
            return read(external.strip().lower() if isinstance(external, str) else external)
        except ValidationError:
            raise ValueError('is not one of the choices. Write true, false or "nats"') from None

    @field_validator("host")
    @classmethod
    def _fits_a_certificate(cls, host: str) -> str:
        if not host.isascii() or "%" in host:
            raise ValueError("is not a name that a certificate can hold. Write it in ASCII, with no %")
        return host.rstrip(".")

    @field_validator("listen")
    @classmethod
    def _is_an_address(cls, listen: str) -> str:
        try:
            return str(ipaddress.ip_address(listen.strip().partition("%")[0]))
        except ValueError:
            raise ValueError('is not an address. Write one of this computer\'s own, such as "10.0.0.2"') from None

    @model_validator(mode="after")
    def _agrees(self) -> Self:
        files = (self.ca_file, self.cert_file, self.key_file)
        if not self.tls and any(files):
            raise ValueError("tls is false, so its files would not be used. Remove them, or remove tls")
        if self.external and self.tls and (not self.ca_file or self.cert_file or self.key_file):
            raise ValueError(
                "an external broker keeps its own certificate and key. Give only the ca_file that signed it"
            )
        if not self.external and any(files) and not all(files):
            raise ValueError("ca_file, cert_file and key_file go together. Give all three, or none to have them made")
        if not self.external and self.port == self.local_port:
            raise ValueError("port and local_port are the same. Change one")
        if not self.external and self.other_hosts:
            raise ValueError('Mosquitto is no cluster. Remove other_hosts, or set external = "nats"')
        return self

    @property
    def addresses(self) -> list[Address]:
        return [Address(self.host, self.port), *(read_address(other, self.port) for other in self.other_hosts)]


class Profile(Section):
    """Any part of a table's config. It is judged only once a table's parts have been put together."""

    table: dict[str, Any] = Field({})
    rules: dict[str, Any] = Field({})
    shoe: dict[str, Any] = Field({})
    sensors: list[dict[str, Any]] = Field([])
    chips: dict[str, Any] = Field({})
    chip_readers: list[dict[str, Any]] = Field([])
    display: dict[str, Any] = Field({})
    ceiling: Any = None  # This is an amount, which cannot be read until its currency is known.

    def given(self) -> dict[str, Any]:
        return self.model_dump(include=set(Profile.model_fields), exclude_unset=True)


class FloorTable(Profile, OnAComputer):
    id: str
    port: PortNumber = 1883
    sign_in: bool = False
    kiosk: bool = False
    profile: list[str] = Field([], max_length=16)
    replaced: str | None = Field(None, max_length=100)
    # A table that keeps its own config is approved by these two.
    settings: str | None = None
    currency: Annotated[str, AfterValidator(lambda code: code.strip().upper())] | None = None

    @field_validator("profile", mode="before")
    @classmethod
    def _one_or_several(cls, profile: Any) -> Any:
        return [profile] if isinstance(profile, str) else profile

    @field_validator("replaced", mode="before")
    @classmethod
    def _date_or_text(cls, replaced: Any) -> Any:
        return str(replaced) if isinstance(replaced, date | int) else replaced

    @field_validator("settings")
    @classmethod
    def _is_a_fingerprint(cls, settings: str) -> str:
        if not re.fullmatch("[0-9a-f]{64}", settings.strip().lower()):
            raise ValueError("is not a fingerprint. Copy the 64 characters that `croupier check` prints after settings")
        return settings.strip().lower()

    @field_validator("id")
    @classmethod
    def _fits_its_accounts(cls, table_id: str) -> str:
        if len(table_id.strip()) > _LONGEST_ID:
            raise ValueError(f"is too long to name the table's accounts. Use up to {_LONGEST_ID} characters")
        return check_table_id(table_id.strip())

    @property
    def display_account(self) -> str:
        return f"{self.id}-display"

    @property
    def players(self) -> str:
        return f"{self.id}-players"

    @property
    def bridge(self) -> str:
        return f"{self.id}-bridge"

    @property
    def accounts(self) -> tuple[str, ...]:
        return self.id, self.display_account, self.players, self.bridge


class Person(OnAComputer):
    """A platform is listed as a person, and so is each pit after the first."""

    name: Annotated[str, AfterValidator(_as_name)]
    role: Literal["dealer", "supervisor", "platform", "observer", "accountant", "pit"]
    tables: list[str] | None = Field(None, min_length=1)
    # These are the keys in which a further pit's config differs from the first one's.
    pit: dict[str, Any] | None = None

    @field_validator("tables", mode="before")
    @classmethod
    def _one_or_all(cls, tables: Any) -> Any:
        if isinstance(tables, str):
            return [EVERY_TABLE if tables.strip().lower() == "all" else tables]
        return tables

    @model_validator(mode="after")
    def _says_where(self) -> Self:
        if self.role in ("dealer", "platform") and not self.tables:
            raise ValueError(f'a {self.role} needs tables. List them, as ["bj-01"], or write tables = "all"')
        if self.role in ONLOOKERS and self.tables:
            raise ValueError(f"an {self.role} sees the whole floor and commands no table. Remove tables")
        if self.role != "pit" and (given := self.model_fields_set & {"computer", "root", "pit"}):
            raise ValueError(f'{min(given)} is for role = "pit" alone. Remove it')
        return self

    @property
    def everywhere(self) -> bool:
        return self.tables is None or EVERY_TABLE in self.tables

    def works_at(self, table: FloorTable) -> bool:
        return self.everywhere or table.id in (self.tables or ())


class FloorConfig(Section):
    floor: FloorSection
    pit: dict[str, Any] | None = None
    profiles: dict[str, Profile] = Field({})
    tables: list[FloorTable] = Field(min_length=1, max_length=2000)
    people: list[Person] = Field([], max_length=5000)

    @model_validator(mode="after")
    def _names_are_sound(self) -> Self:
        ids = [table.id for table in self.tables]
        claims = [(f"tables[{at}].id", name) for at, table in enumerate(self.tables, 1) for name in table.accounts]
        claims += [(f"people[{at}].name", person.name) for at, person in enumerate(self.people, 1)]
        # Letter case is ignored, as it is by the memory stick that may carry the files.
        owners = dict.fromkeys((PIT, RELAY), "the floor's own programs")
        for key, name in claims:
            if (owner := owners.setdefault(name.casefold(), key)) != key:
                raise ValueError(f"{key}: the account {name!r} is taken by {owner}. Give each its own name")
        for at, person in enumerate(self.people, 1):
            for unknown in sorted(set(person.tables or ()) - {EVERY_TABLE, *ids}):
                raise ValueError(f"people[{at}].tables: {unknown!r} is not a listed table. {suggest(unknown, ids)}")
        return self

    @model_validator(mode="after")
    def _profiles_are_known(self) -> Self:
        for at, table in enumerate(self.tables, 1):
            for unknown in (name for name in table.profile if name not in self.profiles):
                remedy = suggest(unknown, list(self.profiles)) if self.profiles else "Describe it under [profiles]"
                key = f"table {table.id}: tables[{at}].profile"
                raise ValueError(f"{key}: {unknown[:64]!r} is not a listed profile. {remedy}")
        return self

    @model_validator(mode="after")
    def _no_computer_is_shared(self) -> Self:
        places: dict[str, OnAComputer] = {"floor": self.floor}
        places |= {f"tables[{at}] ({table.id})": table for at, table in enumerate(self.tables, 1)}
        places |= {f"people[{at}]": person for at, person in enumerate(self.people, 1)}
        owners: dict[object, str] = {}
        for key, place in places.items():
            if place.computer and (owner := owners.setdefault((place.computer.address, place.root), key)) != key:
                raise ValueError(f"{key}: its computer is also the computer of {owner}. Give each its own")
        return self

    @model_validator(mode="after")
    def _fits_nats(self) -> Self:
        if self.floor.external != "nats":
            return self
        names = {f"tables[{at}].id": table.id for at, table in enumerate(self.tables, 1)}
        names |= {f"people[{at}].name": each.name for at, each in enumerate(self.people, 1) if each.role != "dealer"}
        for key, name in names.items():
            # nats-server hangs up on such a topic, so a reply to that name would break the bridge.
            if set(name) & set(" ."):
                raise ValueError(f"{key}: nats-server cannot put {name!r} in a topic. Write it with no space or dot")
        for at, person in enumerate(self.people, 1):
            if person.role == "pit" and not person.everywhere:
                raise ValueError(
                    f"people[{at}].tables: nats-server lets a pit hear all tables or none. Remove it, and use pit.share"
                )
        return self


class LoneConfig(Section):
    """The people of a table that is on no floor."""

    sign_in: bool = False
    people: list[Person] = Field(min_length=1, max_length=5000)

    @field_validator("people", mode="before")
    @classmethod
    def _all_work_here(cls, people: Any) -> Any:
        if not isinstance(people, list):
            return people
        return [each | {"tables": "all"} if _commands(each) else each for each in people]

    @model_validator(mode="after")
    def _names_are_sound(self) -> Self:
        owners = dict.fromkeys(LONE_PROGRAMS, "the table's own programs")
        for at, person in enumerate(self.people, 1):
            if person.role in (*ONLOOKERS, "pit"):
                raise ValueError(f"people[{at}].role: a table with no floor has no {person.role}. Remove this person")
            if (owner := owners.setdefault(person.name.casefold(), key := f"people[{at}].name")) != key:
                raise ValueError(f"{key}: the account {person.name!r} is taken by {owner}. Give each its own name")
        return self


def _commands(person: object) -> bool:
    return isinstance(person, dict) and str(person.get("role")).strip().lower() in ("dealer", "platform")
