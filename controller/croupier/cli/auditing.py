"""What the subcommands of `croupier journal` do. Each raises JournalError or ConfigError."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import typer

from croupier.config.archive import ArchivePlace, Server, server_named
from croupier.config.broker import read_password
from croupier.config.reading import ConfigError
from croupier.journal import in_play, reader
from croupier.journal.asking import ask_for_seal
from croupier.journal.reader import Told
from croupier.journal.records import JournalError, read_header
from croupier.journal.spreadsheet import EVENT_COLUMNS, event_rows, write_csv
from croupier.messages.story import Story, printable
from croupier.pit.archive import audit, moving, schema
from croupier.pit.archive.engines import reading
from croupier.pit.archive.engines.database import Database, DatabaseEngine
from croupier.pit.archive.engines.sqlite import Sqlite
from croupier.pit.archive.reads import lookup, of_round
from croupier.words import Language


def verify(source: str, head: str | None, password_file: Path | None, against: str | None) -> None:
    from croupier.cli import dispute

    path = Path(source)
    if against or dispute.is_page(path):
        dispute.verify(_file(source), head, against, _archive_at(against, password_file) if against else None)
    elif archive := _archive_at(source, password_file, head):
        with reading(archive) as archived:
            typer.echo(audit.verify(archived, head and head.strip().lower()))
    else:
        with reader.opened(path) as db:
            typer.echo(reader.verify(db, path))


def show(source: str, round_: int | None, table: str | None, journal: str | None, password_file: Path | None) -> None:
    if archive := _archive_at(source, password_file, table, journal):
        with reading(archive) as archived:
            _show_archived(archived, _chosen(archived, table, journal), round_)
        return
    path = Path(source)
    with reader.opened(path) as db:
        read_header(db, path)  # A file of another kind or a newer format is refused, and not called damaged.
        number = round_ or reader.last_round(db) or 1
        with _warning_of(lambda: reader.check_round(db, path, number)):
            if not (told := reader.one_round(db, path, number)):
                latest = reader.last_round(db) or "yet to come"
                raise JournalError(f"{path} has no round {number}. Its latest is {latest}.")
            _tell(told)


def export_round(
    source: str,
    round_: int,
    table: str | None,
    journal: str | None,
    password_file: Path | None,
    language: Language,
    timezone: str,
) -> None:
    from croupier.cli import dispute

    path = Path(source)
    archive = None if dispute.is_page(path) else _archive_at(source, password_file, table, journal)
    dispute.export(path, archive, table, journal, round_, language, timezone)


def export_events(
    source: str,
    format_: str | None,
    table: str | None,
    journal: str | None,
    password_file: Path | None,
    language: Language,
) -> None:
    if archive := _archive_at(source, password_file, table, journal):
        with reading(archive) as archived:
            _print(lookup.bodies(archived, _chosen(archived, table, journal)), format_, language)
        return
    path = Path(source)
    with reader.opened(path) as db:
        events = reader.events(db, path)
        with _warning_of(lambda: reader.verify(db, path)):
            _print(events, format_, language)


def seal(file: str, wait_s: int) -> None:
    typer.echo(f"Sealed in {ask_for_seal(_file(file), wait_s, typer.echo)}")


def move(file: str, url: str, password_file: Path | None) -> None:
    if (server := _server(url, password_file)) is None:
        raise ConfigError("Name the file first, and then the database, as postgresql://pit@db.example/casino.")
    typer.echo(moving.move(_file(file), server))
    typer.echo(f'It has been moved. Set archive = "{server}" in the config of the pit, and start it.')


@contextmanager
def _warning_of(check: Callable[[], object]) -> Iterator[None]:
    """What a damaged file holds is evidence too, so it is printed as far as it can be. The error comes last."""
    try:
        check()
    except JournalError:
        typer.echo("WARNING: the record is damaged or has been edited. Do not rely on what follows.", err=True)
        with suppress(LookupError, TypeError, ValueError, AttributeError):  # An edit can leave any shape.
            yield
        raise
    yield


def _check_archived(db: Database, journal: lookup.ArchivedJournal, number: int) -> None:
    for record, previous in of_round.chained(db, journal.stream, number):
        if not record.follows(previous):
            raise db.damaged(f"record {record.id} has been changed or moved")


def _server(text: str, password_file: Path | None) -> Server | None:
    try:
        server = server_named(text, "--password-file")
    except ValueError as error:
        raise ConfigError(f"The archive's name {error}.") from None
    return Server(server.url, read_password("--password-file", password_file)) if server and password_file else server


def _file(text: str) -> Path:
    """A message about a file quotes its name, which must not be a URL with a password in it."""
    if server := _server(text, None):
        raise ConfigError(f"{server} is a database. Name a file in its place.")
    return Path(text)


def _archive_at(source: str, password_file: Path | None, *archive_options: str | None) -> ArchivePlace | None:
    """Gives None if the source is a table's journal."""
    if server := _server(source, password_file):
        return server
    path = Path(source)
    with reader.opened(path) as db:
        if Sqlite(db, str(path)).is_archive():
            return path
    if any(archive_options):
        raise JournalError(f"{path} is not a pit's archive. Leave out --table, --journal and --head.")
    return None


def _chosen(db: DatabaseEngine, table: str | None, journal: str | None) -> list[lookup.ArchivedJournal]:
    schema.check_header(db)
    chosen = lookup.journals(db, table, journal)
    if not chosen and (table or journal):
        raise JournalError(
            f"{db.name} has no such table or journal. `croupier journal verify` lists those that it has."
        )
    return chosen


def _show_archived(db: Database, among: list[lookup.ArchivedJournal], number: int | None) -> None:
    tables = sorted({each.table for each in among})
    if len(tables) > 1:
        raise JournalError(f"{db.name} holds {len(tables)} tables. Name one, as in --table {tables[0]}.")
    for journal in reversed(among):
        found = lookup.round_numbered(db, journal, number)
        wanted = found.round if found else number or 1
        with _warning_of(partial(_check_archived, db, journal, wanted)):
            if _tell_archived(db, journal, wanted):
                return
    raise JournalError(f"{db.name} has no round {number or 'yet'}. Check the table and the number.")


def _tell_archived(db: Database, journal: lookup.ArchivedJournal, number: int) -> bool:
    """Gives False if that journal has no such round."""
    replay = lookup.replay(db, journal, number)
    if not replay.events:
        return False
    _tell([Told(event) for event in replay.events])
    notes = {
        "This table is SIMULATED.": journal.simulated,
        f"The archive lacks {replay.missing} events of this round.": replay.missing,
        f"The table later gave {len(replay.variants)} of these events differently:": replay.variants,
    }
    for note in filter(notes.get, notes):
        typer.echo(note)
    if replay.variants:
        _tell([Told(event) for event in replay.variants])
    return True


def _tell(told: list[Told]) -> None:
    story, first = Story.of([event for event, _ in told]), told[0].event
    typer.echo(f"Table {first['table']}, journal {first['journal']}, round {first['round']}. Times are in UTC.")
    for event, secret in told:
        for line in filter(None, story.tell(event, secret)):
            typer.echo(f"{printable(event['time'][:19]).replace('T', ' ')} {event['seq']:>7}  {line}")
    events = [event for event, _ in told]
    if not in_play.has_ended(events):
        typer.echo("This round has not ended, so its face-down cards are withheld.")
    elif in_play.left_over(events) or in_play.is_being_revised(events):
        typer.echo("A face-down card is withheld while it may be in play, in a revision or in the next round.")


def _print(bodies: Iterable[str], format_: str | None, language: Language) -> None:
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
        if format_ == "csv":
            write_csv(out, EVENT_COLUMNS, event_rows(bodies), language)
        else:
            out.writelines(f"{body}\n" for body in bodies)
