"""`croupier pit`."""

from contextlib import nullcontext
from typing import Annotated

import typer

from croupier.cli.shell import ConfigPath, reported, start_log
from croupier.config.pit import PitConfig
from croupier.config.reading import load


def pit(
    config_path: ConfigPath,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="In place of pit.port. 0 is any free one.")] = None,
) -> None:
    """Archive every table's events and serve /pit, until SIGTERM or Ctrl-C."""
    from croupier.journal.records import JournalError
    from croupier.mqtt.embedded import PortBusyError, embedded_broker
    from croupier.pit.service import run_pit
    from croupier.web.server import ListenError

    with reported(JournalError, ListenError, PortBusyError):
        config = load(config_path, PitConfig)
        if port is not None:
            config = config.model_copy(update={"pit": config.pit.model_copy(update={"port": port})})
        start_log()
        with embedded_broker(config.mqtt.port, config.mqtt.host) if config.mqtt.embedded else nullcontext():
            run_pit(config, lambda url: typer.echo(f"The pit is at {url}/pit"))
