"""`croupier doctor`."""

import threading
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Final

import typer

from croupier.cli.shell import FAILED, ConfigPath, reported, stop_on_signals
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.doctor.findings import DoctorError, Finding

_WAIT_S: Final = 60
_RACK_WAIT_S: Final = 600
_COLOURS: Final = {"FAIL": "red", "warn": "yellow"}


def doctor(
    config_path: ConfigPath,
    card: Annotated[bool, typer.Option("--card", help="Ask for a card, to prove the shoe or find its rate.")] = False,
    thorough: Annotated[bool, typer.Option("--thorough", help="Seek a lost module at every unit and rate.")] = False,
    user: Annotated[str | None, typer.Option(help="Whom the table runs as. Under sudo, croupier by default.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Show inputs, codes and stacks until Ctrl-C.")] = False,
    wiring: Annotated[bool, typer.Option("--learn-wiring", help="Ask for a chip on each spot.")] = False,
    readers: Annotated[bool, typer.Option("--learn-readers", help="The same, for the chip readers.")] = False,
    enrol: Annotated[
        str | None, typer.Option(metavar="VALUE", help="Add chips of this value to the inventory.")
    ] = None,
    on: Annotated[
        str | None, typer.Option(metavar="SPOT", help="With --enrol: its reader. By default the first.")
    ] = None,
    codes: Annotated[
        Path | None,
        typer.Option("--learn-codes", metavar="FILE", readable=False, help="Write a code table from a deck in order."),
    ] = None,
    decks: Annotated[int, typer.Option(min=1, max=8, help="With --learn-codes: how many are passed.")] = 1,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="With --learn-codes: replace the file.")] = False,
    seconds: Annotated[
        float | None,
        typer.Option(min=0.1, max=86_400, help=f"How long to watch, or to wait for each step ({_WAIT_S})."),
    ] = None,
) -> None:
    """Test a table's ports, devices, broker, disk and clock. Exits 0 if no check fails."""
    from croupier.doctor.checkup import checkup, require_free
    from croupier.doctor.computer.host import User
    from croupier.doctor.lessons.enrol_rack import enrol_rack
    from croupier.doctor.lessons.learn_codes import learn_codes
    from croupier.doctor.lessons.learn_readers import learn_readers
    from croupier.doctor.lessons.learn_wiring import learn_wiring
    from croupier_drivers.ports.link import LinkLost

    if sum(map(bool, (card or thorough or user, watch, wiring, readers, enrol is not None, codes))) > 1:
        raise typer.BadParameter("--watch, --enrol, the --learn flags and the checks each run alone. Choose one.")
    if not codes and (overwrite or decks > 1):
        raise typer.BadParameter("--decks and --overwrite are for --learn-codes. Add it, or remove them.")
    if on and enrol is None:
        raise typer.BadParameter("--on is for --enrol. Add it, or remove --on.")
    wait_s = seconds or _WAIT_S
    with reported(DoctorError, LinkLost):
        config = load(config_path, TableConfig)
        buses = [bus.port for bus in config.buses()]
        antennas = [bus.port for bus in config.chip_readers]
        if watch:
            require_free(config, [config.shoe.port, *buses, *antennas])
            _watch(config, seconds)
        elif wiring:
            require_free(config, buses)
            typer.echo(learn_wiring(config, typer.echo, wait_s))
        elif readers:
            require_free(config, antennas)
            typer.echo(learn_readers(config, typer.echo, wait_s))
        elif enrol is not None:
            require_free(config, antennas)
            typer.echo(enrol_rack(config, enrol, on, typer.echo, seconds or _RACK_WAIT_S))
        elif codes:
            require_free(config, [config.shoe.port])
            typer.echo(learn_codes(config.shoe, codes, typer.echo, wait_s, decks=decks, overwrite=overwrite))
        else:
            card_wait_s = wait_s if card else None
            _report(checkup(config, config_path, User.of_the_table(user), card_wait_s=card_wait_s, thorough=thorough))


def _report(findings: Iterable[Finding]) -> None:
    counts: Counter[str] = Counter()
    for finding in findings:
        typer.secho(str(finding), fg=_COLOURS.get(finding.level))
        counts[finding.level] += 1
    typer.echo(f"\n{counts['ok']} passed, {counts['warn']} with a warning, {counts['FAIL']} failed.")
    raise typer.Exit(FAILED if counts["FAIL"] else 0)


def _watch(config: TableConfig, seconds: float | None) -> None:
    from croupier.doctor.live_view import watch

    stop, all_up = threading.Event(), True
    stop_on_signals(stop.set)
    typer.echo("Draw cards, place chips and press keys. Ctrl-C ends this.")
    for line, up in watch(config, stop, seconds):
        typer.echo(line)
        all_up = up
    raise typer.Exit(0 if all_up else FAILED)
