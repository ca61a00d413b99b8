"""`croupier floor`."""

from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.shell import reported
from croupier.config.reading import load


def floor(
    path: Annotated[
        Path, typer.Argument(metavar="FILE", help="The tables and people, in TOML.", readable=False, show_default=False)
    ],
    out: Annotated[
        Path | None, typer.Option(help="The folder to write. By default, brokers/ beside FILE.", readable=False)
    ] = None,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="For a trial: the brokers run from that folder, and not from /etc.")
    ] = False,
) -> None:
    """Write the broker files of a floor and its tables. Running it again keeps the passwords."""
    from croupier.config.floor import FloorConfig
    from croupier.floor.bundles import write_floor
    from croupier.floor.folder import FloorError

    with reported(FloorError):
        config = load(path, FloorConfig)
        typer.echo("\n".join(write_floor(config, path, out or path.parent / "brokers", in_place=in_place)))
