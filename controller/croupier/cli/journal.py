"""`croupier journal`. Its work is in `auditing`, which a running table has no need to load."""

import signal
from pathlib import Path
from typing import Annotated, Literal

import typer

from croupier.cli.shell import reported
from croupier.journal.records import JournalError
from croupier.words import Language

app = typer.Typer(help="Audit a table's journal or a pit's archive.", no_args_is_help=True, rich_markup_mode=None)

File = Annotated[str, typer.Argument(metavar="FILE", show_default=False)]
SourceArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="Or an archive's postgresql:// URL.", show_default=False)
]
PasswordFile = Annotated[Path | None, typer.Option(readable=False, help="Holds the database's password.")]
TableOption = Annotated[str | None, typer.Option(help="In an archive: this table only.")]
JournalOption = Annotated[str | None, typer.Option("--journal", help="In an archive: the journal with this id only.")]
Format = Literal["jsonl", "csv"]


@app.callback()
def _end_quietly_with_the_pipe() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)


@app.command()
def verify(
    source: SourceArgument,
    head: Annotated[str | None, typer.Option(help="For an archive or a dispute file: a known head.")] = None,
    password_file: PasswordFile = None,
    against: Annotated[str | None, typer.Option(help="For a dispute file: its journal or archive.")] = None,
) -> None:
    """Check every record against the chain. Exits 0 only if the file is intact."""
    from croupier.cli import auditing

    with reported(JournalError):
        auditing.verify(source, head, password_file, against)


@app.command()
def show(
    source: SourceArgument,
    round_: Annotated[int | None, typer.Option("--round", min=1, max=2**53, help="By default, the latest.")] = None,
    table: TableOption = None,
    journal: JournalOption = None,
    password_file: PasswordFile = None,
) -> None:
    """Tell a round card by card. Face-down cards are told only from a journal, and only once they are out of play."""
    from croupier.cli import auditing

    with reported(JournalError):
        auditing.show(source, round_, table, journal, password_file)


@app.command()
def export(
    source: SourceArgument,
    format_: Annotated[Format | None, typer.Option("--format", case_sensitive=False, help="By default, jsonl.")] = None,
    table: TableOption = None,
    journal: JournalOption = None,
    language: Annotated[
        Language, typer.Option(help="A dispute file's language. With `fr`, CSV has semicolons.")
    ] = "en",
    round_: Annotated[int | None, typer.Option("--round", min=1, max=2**53, help="Print its dispute file.")] = None,
    timezone: Annotated[str, typer.Option(help="The zone of a dispute file's times.")] = "UTC",
    password_file: PasswordFile = None,
) -> None:
    """Print the published events as JSON Lines or CSV, or one round as a page of HTML."""
    from croupier.cli import auditing

    if round_ and format_:
        raise typer.BadParameter("a round's file is always HTML. Leave it out.", param_hint="--format")
    with reported(JournalError):
        if round_:
            auditing.export_round(source, round_, table, journal, password_file, language, timezone)
        else:
            auditing.export_events(source, format_, table, journal, password_file, language)


@app.command()
def seal(file: File, wait: Annotated[int, typer.Option(min=0, max=86_400, help="In seconds.")] = 120) -> None:
    """Have a running table seal its journal between rounds, and go on in a new file. Exits 0 once it has."""
    from croupier.cli import auditing

    with reported(JournalError):
        auditing.seal(file, wait)


@app.command()
def move(
    file: File,
    url: Annotated[str, typer.Argument(metavar="URL", help="An empty PostgreSQL database.", show_default=False)],
    password_file: PasswordFile = None,
) -> None:
    """Copy a stopped pit's archive into PostgreSQL, whole and verified, or not at all. The file is left as it is."""
    from croupier.cli import auditing

    with reported(JournalError):
        auditing.move(file, url, password_file)
