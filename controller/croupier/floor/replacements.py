"""Remembers when the list gave a table a new computer or game, so that the pit can expect its new journal."""

from collections.abc import Collection, Mapping
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from croupier.config.floor import FloorTable
from croupier.floor.folder import FloorError, write
from croupier.journal.times import now_ms


class _Listed(BaseModel):
    host: str | None
    replaced: str | None
    game: str | None
    new_journal_ms: int | None = None


_FILE = TypeAdapter(dict[str, _Listed])


class Replacements:
    def __init__(
        self, path: Path, tables: list[FloorTable], games: Mapping[str, str | None], found: Collection[str]
    ) -> None:
        """A table counts as moved only if it was `found` where the list says. Any other's address may be a typo."""
        self._path = path
        try:
            self._tables = _FILE.validate_json(path.read_bytes()) if path.exists() else {}
        except ValidationError:
            raise FloorError(f"{path} is damaged. Restore it from a backup, or delete it.") from None
        self.on_new_computers: list[FloorTable] = []
        for table in tables:
            host = f"{table.computer.address}{table.root or ''}" if table.computer else None
            now = _Listed(host=host, replaced=table.replaced, game=games[table.id])
            if table.id not in found:
                known = self._tables.get(table.id)
                now.host, now.replaced = (known.host, known.replaced) if known else (None, None)
            # A table that is not remembered yet may still have been running, on a computer that has since died.
            was = self._tables.get(table.id, now.model_copy(update={"replaced": None}))
            if moved := _differ(was.host, now.host) or now.replaced not in (None, was.replaced):
                self.on_new_computers.append(table)
            now.new_journal_ms = now_ms() if moved or _differ(was.game, now.game) else was.new_journal_ms
            self._tables[table.id] = now

    def new_journal_ms(self, table: str) -> int | None:
        return self._tables[table].new_journal_ms

    def save(self) -> None:
        write(self._path, _FILE.dump_json(self._tables, indent=1))


def _differ(was: str | None, now: str | None) -> bool:
    """Saying for the first time where a table is, or what it plays, changes neither."""
    return bool(was and now and was != now)
