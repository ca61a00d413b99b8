"""`croupier run`."""

import gc
import logging
import sys
import threading
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from croupier.cli.shell import ConfigPath, reported, start_log, stop_on_signals
from croupier.config.reading import load
from croupier.config.table import TableConfig


def run(
    config_path: ConfigPath,
    simulate: Annotated[
        bool, typer.Option("--simulate", help="A simulated dealer plays on simulated devices and an embedded broker.")
    ] = False,
    rounds: Annotated[int | None, typer.Option(min=1, help="With --simulate: stop after this many.")] = None,
    seed: Annotated[int | None, typer.Option(help="With --simulate: the same seed deals the same cards.")] = None,
    pace: Annotated[float, typer.Option(min=0, max=60, help="With --simulate: seconds between actions.")] = 0.4,
    journal: Annotated[Path | None, typer.Option(help="With --simulate: keep the simulated journal here.")] = None,
) -> None:
    """Run a table until SIGTERM or Ctrl-C."""
    from croupier.journal.records import JournalError
    from croupier.mqtt.embedded import PortBusyError

    if not simulate and (rounds, seed, journal) != (None, None, None):
        raise typer.BadParameter("--rounds, --seed and --journal are for --simulate. Add it, or remove them.")
    with reported(JournalError, PortBusyError):
        config = load(config_path, TableConfig)
        if simulate:
            from croupier.simulator.narrated import play_narrated

            start_log(logging.WARNING)
            stop = threading.Event()
            stop_on_signals(stop.set)
            play_narrated(config, stop, typer.echo, rounds=rounds, seed=seed, pace_s=pace, journal=journal)
        else:
            start_log()
            _run_live(config, config_path.parent)


def _run_live(config: TableConfig, folder: Path) -> None:
    from croupier.daemon.daemon import Daemon
    from croupier.mqtt.embedded import embedded_broker

    daemon = Daemon(config, folder=folder)
    stop_on_signals(daemon.stop)
    gc.collect()
    gc.freeze()  # What start-up has built stays for good, and need never be scanned while a card waits.
    sys.setswitchinterval(0.001)  # A card does not wait five milliseconds for a thread that is parsing a flood.
    with embedded_broker(config.mqtt.port, config.mqtt.host) if config.mqtt.embedded else nullcontext():
        daemon.run()
