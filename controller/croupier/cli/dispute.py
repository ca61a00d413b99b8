"""What `croupier journal export` and `verify` do for a dispute file. `archive` is None for a journal."""

import sys
from pathlib import Path
from typing import Final

import typer

from croupier.config.archive import ArchivePlace
from croupier.journal import reader
from croupier.journal.chain import Chain
from croupier.journal.records import JournalError, explained
from croupier.pit.archive import schema
from croupier.pit.archive.engines import reading
from croupier.pit.archive.reads import lookup
from croupier.pit.dispute import checking, from_archive, from_journal, page
from croupier.pit.dispute.evidence import Exhibit, known_zone, this_release
from croupier.words import Language

_PAGE_NOT_CHECKED: Final = 3  # This exit status is not 0, since a forger too can name another release.


def is_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with explained(path), path.open("rb") as file:
        start = file.read(1024)
    return not start.startswith(b"SQLite") and b"<html" in start.lower()


def export(
    path: Path,
    archive: ArchivePlace | None,
    table: str | None,
    journal: str | None,
    number: int,
    language: Language,
    zone: str,
) -> None:
    try:
        setting = {"language": language, "timezone": known_zone(zone), "release": this_release()}
    except ValueError as error:
        raise typer.BadParameter(f"{error}.", param_hint="--timezone") from None
    evidence = checking.read(path) if is_page(path) else _gathered(path, archive, table, journal, number)
    if evidence.round != number:
        raise JournalError(f"{path} holds only round {evidence.round}. Give that number, or the journal or archive.")
    sys.stdout.buffer.write(page.draw(evidence.model_copy(update=setting)))


def verify(path: Path, head: str | None, against: str | None, archive: ArchivePlace | None) -> None:
    evidence = checking.read(path)
    found = checking.verify(path, evidence, head and head.strip().lower())
    said = [found.text]
    if against:
        source = _gathered(Path(against), archive, evidence.table, evidence.journal, evidence.round)
        said.append(checking.compare(path, evidence, source, str(archive or against)))
    typer.echo("\n".join(said))
    if not found.page_checked:
        typer.echo(f"Do not rely on what {path} shows. {checking.redrawing(evidence)}", err=True)
        raise typer.Exit(_PAGE_NOT_CHECKED)


def _gathered(path: Path, archive: ArchivePlace | None, table: str | None, journal: str | None, number: int) -> Exhibit:
    if archive is None:
        with reader.opened(path) as file:
            return from_journal.gather(Chain(file, path), number)
    with reading(archive) as db:
        schema.check_header(db)
        among = lookup.journals(db, table, journal)
        if len(tables := sorted({each.table for each in among})) > 1:
            raise JournalError(f"{db.name} holds {len(tables)} tables. Name one, as in --table {tables[0]}.")
        for each in reversed(among):
            if evidence := from_archive.gather(db, each, number):
                return evidence
        raise JournalError(f"{db.name} has no round {number} of that table. Check the table and the number.")
