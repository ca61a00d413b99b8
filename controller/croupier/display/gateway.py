"""The routes of the two pages, and the relay between them and the table's topics."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Final

from aiohttp import web
from pydantic import ValidationError

from croupier.config.broker import Access
from croupier.display.dealer_requests import DealerRequests
from croupier.display.scoreboard import scoreboard_json
from croupier.display.table_feed import TableFeed
from croupier.messages.day_events import AmountDropped
from croupier.web.peers import Peer, Peers
from croupier.web.server import add_page, add_redirect, add_static, is_local

_STATIC: Final = Path(__file__).with_name("static")
# Alarms, remedies and the staff's names are none of the guests' business.
_FOR_PLAYERS: Final[dict[str, Any]] = {
    **dict.fromkeys(("table", "game", "spec", "simulated", "language", "limits", "seq", "round", "phase"), True),
    **dict.fromkeys(("bank", "other_hands", "payouts", "adjustments", "showing", "voided", "recent"), True),
    **dict.fromkeys(("coming_limits", "placard", "undo", "to_move", "accounts"), True),
    "shoe": {"burn_card"},
    "seats": {"__all__": {"seat", "stacks", "hands", "wins", "dead"}},
    "prompt": {"code", "call", "seat", "hand"},
}


class Gateway:
    def __init__(
        self, app: web.Application, access: Access, table: str, *, loopback: bool, home: str | None = None
    ) -> None:
        """Adds itself to `app`, and connects when that starts. `loopback` says that the server listens nowhere else."""
        self._access, self._table, self._loopback = access, table, loopback
        self._dealers, self._players = Peers(app, max_peers=16), Peers(app)
        add_static(app, "/display/", _STATIC)
        add_page(app, "/dealer", _STATIC / "dealer.html")
        add_page(app, "/players", _STATIC / "players.html")
        if home:
            add_redirect(app, "/", home)
        app.router.add_get("/ws/dealer", self._dealer_socket)
        app.router.add_get("/ws/players", self._players_socket)
        app.cleanup_ctx.append(self._connected)

    async def _connected(self, _app: web.Application) -> AsyncIterator[None]:
        self._feed = TableFeed(
            self._access, self._table, self._state_changed, self._link_changed, self._rights_changed, self._event_came
        )
        self._requests = DealerRequests(self._access, self._table, self._feed)
        watch = asyncio.create_task(self._feed.watch(self._is_watched, self._requests.signed_on))
        yield
        watch.cancel()
        await self._requests.close()
        await self._feed.link.close()

    def _is_watched(self) -> bool:
        return bool(self._dealers.all or self._players.all)

    async def _dealer_socket(self, request: web.Request) -> web.WebSocketResponse:
        trusted = self._loopback and is_local(request)

        async def answer(_peer: Peer, message: dict[str, Any]) -> dict[str, Any]:
            answered = await self._requests.answer(message, request.remote, trusted=trusted)
            if "token" in answered:
                self._rights_changed()  # The machine's other pages now send under this dealer's name too.
            return answered

        return await self._dealers.serve(request, partial(self._greet, None), answer)

    async def _players_socket(self, request: web.Request) -> web.WebSocketResponse:
        return await self._players.serve(request, partial(self._greet, _FOR_PLAYERS))

    def _greet(self, fields: dict[str, Any] | None, peer: Peer) -> None:
        if self._feed.state:
            peer.send(self._state_message(fields))
        peer.send({"type": "link", "lost": self._feed.lost})

    def _state_message(self, fields: dict[str, Any] | None) -> str:
        assert self._feed.state
        scoreboard = f',"scoreboard":{scoreboard_json(self._feed.state)}' if fields is _FOR_PLAYERS else ""
        return f'{{"type":"state","state":{self._feed.state.model_dump_json(include=fields)}{scoreboard}}}'

    def _state_changed(self) -> None:
        assert self._feed.state
        self._requests.follow(self._feed.state.dealer)
        for peers, fields in ((self._dealers, None), (self._players, _FOR_PLAYERS)):
            if peers.all:
                peers.send(self._state_message(fields))

    def _event_came(self, payload: bytes) -> None:
        """No state shows a dropped amount. Other events hold players' numbers, so none of them is passed on."""
        if b'"amount_dropped"' in payload:
            with suppress(ValidationError):
                self._dealers.send(AmountDropped.model_validate_json(payload).model_dump_json())

    def _rights_changed(self) -> None:
        self._dealers.send({"type": "rights"})

    def _link_changed(self) -> None:
        for peers in (self._dealers, self._players):
            peers.send({"type": "link", "lost": self._feed.lost})
