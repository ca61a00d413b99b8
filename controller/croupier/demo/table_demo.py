"""`croupier demo`: a real daemon on simulated devices, its real pages, and a felt for the visitor."""

import asyncio
import random
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Final

from aiohttp import web

from croupier.config.broker import Access
from croupier.config.table import TableConfig
from croupier.demo.browser import open_page
from croupier.demo.felt_socket import FeltSocket
from croupier.demo.more_bets import rules_with_more_bets
from croupier.demo.visitor import Visitor
from croupier.display.gateway import Gateway
from croupier.messages.base_command import MAX_SEATS
from croupier.mqtt.embedded import embedded_broker, free_port
from croupier.simulator.client import TableClient
from croupier.simulator.rig import Rig
from croupier.web.server import add_page, add_static, make_app, serve

USUAL_PORT: Final = 8080
_HOST: Final = "127.0.0.1"
_STATIC: Final = Path(__file__).with_name("static")


def demo_config(game: str, *, keyed: bool, more_bets: bool = False) -> TableConfig:
    """The rig puts its own ports, inventory and journal in place of these."""
    table = {"id": f"demo-{game}", "game": game, "currency": "CAD", "min_bet": 5, "max_bet": 500, "journal": "demo"}
    table["deal_pause_ms"] = 0  # A visitor may stop to look in the middle of a deal.
    rules = rules_with_more_bets(game) if more_bets else {}
    sections: dict[str, object] = {"table": table, "rules": rules, "shoe": {"port": "shoe"}}
    spec = TableConfig.model_validate(sections).game().spec
    spots = [f"{seat}.{spot}" for spot in spec.spot for seat in range(1, MAX_SEATS + 1)]
    sensors = {"port": "bus", "baud": 115200, "debounce_ms": 50, "wiring": spots}
    sections["sensors"] = [sensors]
    # A visitor takes longer over a result than a dealer does.
    if keyed:
        table |= {"pay_seconds": 30, "carry_stakes": True}
    else:
        table |= {"pay_seconds": 3600, "landing_ms": 700, "reveal_ms": 500}
        sensors["wiring"] = [*spots, *spec.sign_names(MAX_SEATS)]
        # The two halves of the table are read side by side, so that a chip shows sooner.
        halves = {"left": range(1, 5), "right": range(5, MAX_SEATS + 1)}
        readers = [
            {"port": port, "wiring": [f"{seat}.{spot}" for seat in seats for spot in spec.spot]}
            for port, seats in halves.items()
        ]
        sections |= {"chips": {"inventory": "chips"}, "chip_readers": readers}
    return TableConfig.model_validate(sections)


def run_table_demo(
    game: str, port: int | None, open_browser: bool, say: Callable[[str], object], *, keyed: bool, more_bets: bool
) -> None:
    """Runs until a signal comes. Raises ListenError, or whatever stopped the table."""
    if port is None:
        port = free_port(USUAL_PORT)
        if port != USUAL_PORT:
            say(f"Port {USUAL_PORT} is in use, so the demo takes another.")

    def started(url: str) -> None:
        say(f"SIMULATED {game} table: no real cards, chips or money. Ctrl-C stops it.\nOpen {url}/")
        if open_browser:
            open_page(f"{url}/")

    config = demo_config(game, keyed=keyed, more_bets=more_bets)
    access, rng = Access(_HOST, free_port()), random.Random()
    rig, client = Rig(config, access.port, rng), TableClient(access, config.table.id, "Simulated")
    stop = asyncio.Event()

    async def watch() -> None:
        while not rig.failure:
            await asyncio.sleep(0.5)
        stop.set()

    # It starts with the server, so that a signal at any moment finds a handler that clears it all away.
    async def table(_app: web.Application) -> AsyncIterator[None]:
        with embedded_broker(access.port), client, rig:
            watching = asyncio.create_task(watch())
            yield
            watching.cancel()

    app = make_app()
    app.cleanup_ctx.append(table)
    Gateway(app, access, config.table.id, loopback=True)
    FeltSocket(app, access, config.table.id, Visitor(rig, client, rng))
    add_static(app, "/demo/", _STATIC)
    add_page(app, "/", _STATIC / "demo.html")
    asyncio.run(serve(app, _HOST, port, started, stop=stop))
    if rig.failure:
        raise rig.failure
