"""The `croupier` command. Each subcommand imports what it needs when it runs, so a table loads no web server."""

import typer

from croupier.cli import check, demo, display, doctor, floor, journal, pit, report, run, simulate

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
):
    app.command()(command)
app.add_typer(journal.app, name="journal")


def main() -> None:
    app()
