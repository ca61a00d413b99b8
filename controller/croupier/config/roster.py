"""Who may sign on where. A broker lists no accounts, so `croupier floor` writes this for the pit as it writes them."""

from pathlib import Path
from typing import Final, Self

from pydantic import BaseModel, ValidationError

from croupier.config.floor import FloorConfig
from croupier.config.reading import ConfigError
from croupier_drivers.textfile import TextFileError, read_text

_MAX_BYTES: Final = 8 * 1024 * 1024


class Roster(BaseModel):
    sign_in: dict[str, bool]  # of each table
    names: dict[str, list[str] | None]  # and their tables; None is all

    @classmethod
    def of(cls, config: FloorConfig) -> Self:
        dealing = (each for each in config.people if each.role in ("dealer", "supervisor"))
        people = {each.name: None if each.everywhere else each.tables for each in dealing}
        screens = {table.display: [table.id] for table in config.tables if not table.sign_in}
        return cls(sign_in={table.id: table.sign_in for table in config.tables}, names=people | screens)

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
        """Of another floor's table it has nothing to say."""
        if table not in self.sign_in:
            return True
        if dealer is None:
            return not self.sign_in[table]
        tables = self.names.get(dealer, [])
        return tables is None or table in tables
