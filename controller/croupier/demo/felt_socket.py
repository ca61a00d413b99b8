"""The socket of the demo's felt. It shows only what the table has published, so it knows no face-down card."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Callable
from typing import Any, Literal

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from croupier.config.broker import Access
from croupier.demo.visitor import Visitor
from croupier.display.table_feed import TableFeed
from croupier.messages.base_command import Seat
from croupier.money import MAX_AMOUNT
from croupier.web.peers import Peer, Peers
from croupier.web.signin import refusal

log = logging.getLogger(__name__)

_OfCards = Literal["draw", "misread", "scan_again", "deal", "turn", "choose", "read_through"]


class _Gesture(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    type: Literal["chips", "pay", "clear", "cable", "play_alone"] | _OfCards
    on: bool = True
    seat: Seat = 1
    spot: str = ""
    do: str = ""
    amount: int | None = Field(None, ge=1, le=MAX_AMOUNT)
    device: Literal["shoe", "sensors"] = "shoe"
    short_by: int = Field(0, ge=0, le=51)


class FeltSocket:
    def __init__(self, app: web.Application, access: Access, table: str, visitor: Visitor) -> None:
        self._access, self._table, self._visitor = access, table, visitor
        self._peers = Peers(app, max_peers=16)
        self._one_at_a_time = asyncio.Lock()
        self._stop = threading.Event()
        self._errand: asyncio.Task[None] | None = None
        self._telling: asyncio.Task[None] | None = None
        self._doing: str | None = None
        self._round = 0
        app.router.add_get("/ws/felt", self._socket)
        app.cleanup_ctx.append(self._connected)

    async def _connected(self, _app: web.Application) -> AsyncIterator[None]:
        self._feed = TableFeed(self._access, self._table, self._state_changed, self._tell)
        yield
        await self._end_errand()
        if self._telling:
            await self._telling
        await self._feed.link.close()

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        return await self._peers.serve(request, lambda _: self._tell(), self._answer)

    def _state_changed(self) -> None:
        if (state := self._feed.state) and state.round != self._round:
            self._round = state.round
            self._visitor.clear_side_bets()
            self._telling = asyncio.create_task(self._tell_amounts())
        self._tell()

    async def _tell_amounts(self) -> None:
        async with self._one_at_a_time:
            await asyncio.to_thread(self._visitor.tell_amounts)

    def _tell(self) -> None:
        if state := self._feed.state:
            felt = {
                "doing": self._doing,
                "plugged": self._visitor.plugged,
                "missed": self._visitor.missed(state),
                "can_scan_again": self._visitor.can_scan_again(state),
                "offer": self._visitor.offer().model_dump(mode="json"),
            }
            self._peers.send({"type": "state", "state": state.model_dump(mode="json"), "felt": felt})
        self._peers.send({"type": "link", "lost": self._feed.lost})

    async def _answer(self, _peer: Peer, message: dict[str, Any]) -> dict[str, Any]:
        try:
            gesture = _Gesture.model_validate(message)
        except ValidationError:
            return refusal("bad_request")
        if gesture.type == "chips" and not self._visitor.has_spot(gesture.seat, gesture.spot):
            return refusal("bad_request")
        async with self._one_at_a_time:
            await self._end_errand()  # Whoever touches the table takes it over.
            await self._make(gesture)
        self._tell()
        return {"ok": True}

    async def _make(self, gesture: _Gesture) -> None:
        visitor = self._visitor
        match gesture.type:
            case "chips":
                await asyncio.to_thread(visitor.move_chips, gesture.seat, gesture.spot, gesture.on, gesture.amount)
            case "draw" | "misread":
                await asyncio.to_thread(visitor.draw, misread=gesture.type == "misread")
            case "scan_again":
                await asyncio.to_thread(visitor.scan_again)
            case "pay":
                await asyncio.to_thread(visitor.pay)
            case "clear":
                await asyncio.to_thread(visitor.clear)
            case "turn":
                self._start_errand("turn", visitor.turn)
            case "choose":
                self._start_errand("choose", lambda stop: visitor.choose(stop, gesture.seat, gesture.do))
            case "cable":
                await asyncio.to_thread(visitor.set_cable, gesture.device, gesture.on)
            case "deal":
                self._start_errand("deal", visitor.deal)
            case "read_through":
                self._start_errand("read_through", lambda stop: visitor.read_through(stop, gesture.short_by))
            case "play_alone" if gesture.on:
                self._start_errand("play_alone", visitor.play_alone)

    def _start_errand(self, name: str, work: Callable[[threading.Event], None]) -> None:
        async def run() -> None:
            try:
                await asyncio.to_thread(work, self._stop)
            except Exception:
                log.exception("The simulated dealer has stopped. The table can still be played by hand.")
            self._doing = None
            self._tell()

        self._stop.clear()
        self._doing, self._errand = name, asyncio.create_task(run())

    async def _end_errand(self) -> None:
        self._stop.set()
        if self._errand:
            await asyncio.shield(self._errand)
