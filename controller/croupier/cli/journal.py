"""`croupier journal`."""

import signal
import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.shell import reported
from croupier.journal import reader
from croupier.journal.reader import Told
from croupier.journal.records import JournalError
from croupier.journal.spreadsheet import EVENT_COLUMNS, event_rows, write_csv
from croupier.messages.story import Story

app = typer.Typer(help="Audit a table's journal.", no_args_is_help=True, rich_markup_mode=None)

File = Annotated[Path, typer.Argument(metavar="FILE", readable=False, show_default=False)]


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


@app.callback()
def _end_quietly_with_the_pipe() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)


@app.command()
def verify(path: File) -> None:
    """Check every record against the chain. Exits 0 only if the file is intact."""
    with reported(JournalError), reader.opened(path) as db:
        typer.echo(reader.verify(db, path))


@app.command()
def show(
    path: File,
    round_: Annotated[int | None, typer.Option("--round", min=1, max=2**53, help="By default, the latest.")] = None,
) -> None:
    """Tell a round card by card. Face-down cards are told only once it has ended."""
    with reported(JournalError), reader.opened(path) as db:
        number = round_ or reader.last_round(db) or 1
        told = reader.one_round(db, path, number)
        if not told:
            raise JournalError(f"{path} has no round {number}. Its latest is {reader.last_round(db) or 'yet to come'}.")
        _tell(told)


@app.command()
def export(
    path: File, format_: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.JSONL
) -> None:
    """Print the published events, as JSON Lines or CSV."""
    with reported(JournalError), reader.opened(path) as db:
        _print(reader.events(db, path), format_)


def _tell(told: list[Told]) -> None:
    story, first = Story(), told[0].event
    typer.echo(f"Table {first['table']}, journal {first['journal']}, round {first['round']}. Times are in UTC.")
    for event, secret in told:
        for line in filter(None, story.tell(event, secret)):
            typer.echo(f"{event['time'][:19].replace('T', ' ')} {event['seq']:>7}  {line}")
    if not any(event["type"] in ("round_settled", "round_voided") for event, _ in told):
        typer.echo("This round has not ended, so its face-down cards are withheld.")


def _print(bodies: Iterable[str], format_: Format) -> None:
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as out:
        if format_ is Format.CSV:
            write_csv(out, EVENT_COLUMNS, event_rows(bodies))
        else:
            out.writelines(f"{body}\n" for body in bodies)
