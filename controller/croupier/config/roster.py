"""Who may do what, and what each table should run. A broker lists no accounts, so `croupier floor` writes this too."""

from pathlib import Path
from typing import Final, Self

from pydantic import BaseModel, ValidationError

from croupier.config.reading import ConfigError
from croupier_drivers.files.text_file import TextFileError, read_text

_MAX_BYTES: Final = 8 * 1024 * 1024


class Member(BaseModel):
    role: str
    tables: list[str] | None = None  # None means every table.

    def works_at(self, table: str) -> bool:
        return self.tables is None or table in self.tables


class Approved(BaseModel):
    """What one table should run. Any fingerprint of a list will do, and the last is the one that is wanted.

    A list has two while a deployment is under way. An empty one is not judged.
    """

    version: str | None = None
    software: list[str] = []
    settings: list[str] = []
    staff: list[str] = []
    currency: str | None = None
    ceiling: int | None = None  # This caps the maximum bet, in minor units.
    new_journal_ms: int | None = None  # This is when the list last gave the table a new computer or game.


class Roster(BaseModel):
    sign_in: dict[str, bool]  # Says of each table whether its dealers must sign in.
    names: dict[str, list[str] | None]  # Gives the tables at which each person may deal. None means every table.
    people: dict[str, Member] = {}  # This has every account that may command a table or sign in.
    approved: dict[str, Approved] = {}
    certificate_ends_ms: int | None = None  # This is the end of the floor's certificate that expires first.

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(read_text(path, _MAX_BYTES))
        except TextFileError as error:
            raise ConfigError(f"pit.roster: {error}") from None
        except ValidationError:
            raise ConfigError(
                f"pit.roster: {path} is not a roster. Install the floor/roster.json that `croupier floor` wrote."
            ) from None

    def admits(self, dealer: str | None, table: str) -> bool:
        """Whether this person may deal at that table. Anyone may at a table that the roster does not list."""
        if table not in self.sign_in:
            return True
        if dealer is None:
            return not self.sign_in[table]
        tables = self.names.get(dealer, [])
        return tables is None or table in tables

    def has(self, role: str, name: str, table: str) -> bool:
        """Whether this person may command that table in that role."""
        if table not in self.sign_in or not self.people:
            return True
        member = self.people.get(name)
        return member is not None and member.role == role and member.works_at(table)
