"""The `croupier` command. Each subcommand imports what it needs when it runs, so a table loads no web server."""

import typer

from croupier.cli import check, journal, run

app = typer.Typer(
    help="The daemon under a live casino table, and its tools.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they print local variables, and so face-down cards
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(check.check)
app.add_typer(journal.app, name="journal")


def main() -> None:
    app()
