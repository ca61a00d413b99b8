"""`croupier demo`."""

import logging
from typing import Annotated

import typer

from croupier.cli.shell import reported, start_log
from croupier.games import GAMES


def demo(
    game: Annotated[str, typer.Option(help=f"One of {', '.join(GAMES)}.")] = next(iter(GAMES)),
    keyed: Annotated[
        bool, typer.Option("--keyed", help="A table with no card sensors or chip readers, whose dealer presses keys.")
    ] = False,
    more_bets: Annotated[
        bool, typer.Option("--more-bets", help="Offer a side bet with a jackpot, and bets behind and for the dealer.")
    ] = False,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="8080 unless that is in use. 0 is any that is free.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in this machine's browser.")] = True,
    tables: Annotated[
        int | None, typer.Option(min=1, max=500, help="Show the pit's page over this many tables that play alone.")
    ] = None,
) -> None:
    """Try a simulated table in the browser. Nothing else need be installed, and nothing is left behind."""
    from croupier.journal.records import JournalError
    from croupier.mqtt.embedded import PortBusyError
    from croupier.web.server import ListenError

    game = game.strip().lower()
    if game not in GAMES:
        raise typer.BadParameter(f"it is not a game. Write one of {', '.join(GAMES)}.", param_hint="--game")
    start_log(logging.ERROR)
    with reported(ListenError, PortBusyError, JournalError):
        if tables:
            from croupier.demo.floor_demo import run_floor_demo

            run_floor_demo(tables, port, browser, keyed=keyed, more_bets=more_bets)
        else:
            from croupier.demo.table_demo import run_table_demo

            run_table_demo(game, port, browser, typer.echo, keyed=keyed, more_bets=more_bets)
