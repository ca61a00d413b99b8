"""The `croupier` command. Each subcommand imports what it needs when it runs, so a table loads no web server."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Annotated, Any, Final

import typer
from typer.core import TyperGroup

from croupier import __version__

# Each subcommand, in the order of the help, with its module and its function there.
_SUBCOMMANDS: Final = {
    "demo": "demo.demo",
    "run": "run.run",
    "check": "check.check",
    "simulate": "simulate.simulate",
    "doctor": "doctor.doctor",
    "display": "display.display",
    "pit": "pit.pit",
    "report": "report.report",
    "floor": "floor.floor",
    "staff": "floor.staff",
    "journal": "journal.app",
}


class _Subcommands(Mapping[str, Any]):
    """Imports a subcommand's module only when that subcommand is asked for."""

    def __getitem__(self, name: str) -> Any:
        module, _, attribute = _SUBCOMMANDS[name].partition(".")
        found = getattr(import_module(f"{__name__}.{module}"), attribute)
        parent = typer.Typer(rich_markup_mode=None)
        if isinstance(found, typer.Typer):
            parent.add_typer(found, name=name)
        else:
            parent.command(name)(found)
        return typer.main.get_group(parent).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_SUBCOMMANDS)

    def __len__(self) -> int:
        return len(_SUBCOMMANDS)


class _Group(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _Subcommands()
        super().__init__(**settings)


app = typer.Typer(
    cls=_Group,
    help="The daemon under a live casino table, and its tools.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They would print local variables, which may hold face-down cards.
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        from croupier.config import fingerprints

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
