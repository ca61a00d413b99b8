"""The `croupier` command. Each subcommand imports what it needs when it runs, so a table loads no web server."""

from typing import Annotated

import typer

from croupier import __version__
from croupier.cli import check, demo, display, doctor, floor, journal, pit, report, run, simulate
from croupier.config import fingerprints

app = typer.Typer(
    help="The daemon under a live casino table, and its tools.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, and so face-down cards
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    run.run,
    check.check,
    simulate.simulate,
    doctor.doctor,
    display.display,
    pit.pit,
    report.report,
    floor.floor,
    floor.staff,
):
    app.command()(command)
app.add_typer(journal.app, name="journal")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"croupier {__version__}\nsoftware {fingerprints.software()}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version and its fingerprint."
        ),
    ] = False,
) -> None:
    """Takes the options that come before a subcommand."""


def main() -> None:
    app()
