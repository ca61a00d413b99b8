"""`croupier floor` and `croupier staff`."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Final

import typer

from croupier.cli.shell import FAILED, reported
from croupier.config.reading import load

_WAIT_S: Final = 300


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
    deploy: Annotated[bool, typer.Option("--deploy", help="Make the floor's computers match the list.")] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With --deploy: a table's id, or floor. Repeat for more.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="With --deploy: go ahead without asking.")] = False,
    wait: Annotated[
        int | None,
        typer.Option(min=0, max=86_400, help=f"With --deploy: seconds to wait for a break in play ({_WAIT_S})."),
    ] = None,
    sudo: Annotated[bool, typer.Option("--ask-sudo", help="With --deploy: ask for the password of sudo.")] = False,
) -> None:
    """Write the files of a floor's computers from its list, and install them. Running it again keeps the passwords."""
    from croupier.config.floor import FloorConfig
    from croupier.floor.configs import notify_files
    from croupier.floor.folder import FloorError, alone_with
    from croupier.floor.written_floor import WrittenFloor, write_floor

    if not deploy and (only or yes or sudo or wait is not None):
        raise typer.BadParameter("--only, --yes, --wait and --ask-sudo are for --deploy. Add it, or remove them.")
    if deploy and in_place:
        raise typer.BadParameter("--in-place installs nothing. Remove it, or remove --deploy.")
    with reported(FloorError):
        config, out = load(path, FloorConfig), out or path.parent / "brokers"
        for file in notify_files(config, path):
            from croupier.pit.alarms.notifications import read_services

            read_services(file)
        if not deploy:
            typer.echo("\n".join(write_floor(config, path, out, in_place=in_place)))
            return
        if not find_spec("ansible_runner"):
            raise FloorError("--deploy needs Ansible. Install Croupier here with: sudo systemd/install.sh --desk")
        from croupier.floor.deploy.ansible import ansible
        from croupier.floor.deploy.rollout import Rollout, chosen

        names = chosen(config, only or [])
        password = typer.prompt("The password of sudo", hide_input=True) if sudo else None
        with ansible(config.floor.python, password) as runner, alone_with(out):
            written = WrittenFloor(config, path, out)
            rollout = Rollout(written, names, runner, _WAIT_S if wait is None else wait)
            typer.echo("\n".join([*written.warnings(), "Asking each computer what it has…"]))
            typer.echo("\n".join(["", *rollout.plan(), ""]))
            if rollout.has_work and not yes:
                typer.confirm("Make these changes?", abort=True)
            rollout.carry_out(typer.echo)
            typer.echo("\n".join(rollout.results()))
        raise typer.Exit(0 if rollout.succeeded else FAILED)


def staff() -> None:
    """At a table that is on no floor, put the people of /etc/croupier/people.toml in force."""
    from croupier.floor.folder import FloorError
    from croupier.floor.lone import install_staff

    with reported(FloorError):
        for line in install_staff(Path(os.environ.get("DESTDIR") or "/").absolute()):
            typer.echo(line)
