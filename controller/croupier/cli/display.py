"""`croupier display`."""

import logging
from typing import Annotated

import typer

from croupier.cli.shell import ConfigPath, reported, start_log
from croupier.config.broker import check_host, is_loopback
from croupier.config.reading import load
from croupier.config.table import TableConfig

log = logging.getLogger(__name__)


def display(
    config_path: ConfigPath,
    host: Annotated[str | None, typer.Option(help="Listen here, and not on display.host.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="In place of display.port. 0 is any.")] = None,
) -> None:
    """Serve a table's /dealer and /players pages."""
    import asyncio

    from croupier.display.gateway import Gateway
    from croupier.web.server import ListenError, make_app, serve

    try:
        host = host and check_host(host)
    except ValueError as error:
        raise typer.BadParameter(f"it {error}.", param_hint="--host") from None

    def started(url: str) -> None:
        typer.echo(f"The dealer's page is {url}/dealer and the players' is {url}/players")

    with reported(ListenError):
        config = load(config_path, TableConfig)
        section, host = config.display, host or config.display.host
        access, tls = section.access(config.mqtt), section.tls()
        start_log()
        if not is_loopback(host) and not tls:
            log.warning("A password typed on another machine would cross the network in clear. Set display.cert_file.")
        app = make_app([host, *section.allowed_hosts])
        Gateway(app, access, config.table.id, loopback=is_loopback(host), home="/dealer")
        asyncio.run(serve(app, host, section.port if port is None else port, started, tls=tls))
