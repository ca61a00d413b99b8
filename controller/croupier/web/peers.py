"""The browsers on one WebSocket route. The other end is static/link.js.

    peers = Peers(app)

    async def socket(request):
        return await peers.serve(request, greet=lambda peer: peer.send({"type": "state", ...}), answer=answer)

Messages are JSON objects with a `type`. What `answer` returns goes back to the page's `link.ask(...)`.
"""

import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Final

from aiohttp import WSCloseCode, WSMsgType, web
from pydantic_core import from_json

MAX_MESSAGE_BYTES: Final = 8192
BEAT_S: Final = 0.5  # A page that hears nothing for four beats covers itself.
_BEAT: Final = '{"type":"beat"}'
_PING_S: Final = 20.0

PageMessage = Mapping[str, Any] | str  # A string is JSON already.


class Peer:
    """One page. Sending never waits: a page that falls too far behind is dropped, and reconnects by itself."""

    def __init__(self, request: web.Request, socket: web.WebSocketResponse, max_backlog: int) -> None:
        self.request, self._socket, self._max_backlog = request, socket, max_backlog
        self._queue: deque[str] = deque()
        self._backlog = 0
        self._waiting = asyncio.Event()

    def send(self, message: PageMessage) -> None:
        text = message if isinstance(message, str) else json.dumps(message)
        if self._backlog > self._max_backlog:
            self.drop()
            return
        self._queue.append(text)
        self._backlog += len(text)
        self._waiting.set()

    def drop(self) -> None:
        # A polite close would wait behind all that the page has not read.
        if transport := self.request.transport:
            transport.abort()

    async def write(self) -> None:
        try:
            while True:
                try:
                    async with asyncio.timeout(BEAT_S):
                        await self._waiting.wait()
                except TimeoutError:
                    self.send(_BEAT)
                self._waiting.clear()
                while self._queue:
                    text = self._queue.popleft()
                    await self._socket.send_str(text)
                    self._backlog -= len(text)
        except ConnectionError:
            self.drop()


Responder = Callable[[Peer, dict[str, Any]], Awaitable[Mapping[str, Any]]]


class Peers:
    def __init__(self, app: web.Application, *, max_peers: int = 64, max_backlog: int = 1024 * 1024) -> None:
        """`max_backlog` is the number of characters that may wait for one page."""
        self.all: set[Peer] = set()
        self._max_peers, self._max_backlog = max_peers, max_backlog
        app.on_shutdown.append(self._drop_all)

    def send(self, message: PageMessage) -> None:
        """Sends it to every page."""
        text = message if isinstance(message, str) else json.dumps(message)
        for peer in self.all:
            peer.send(text)

    async def serve(
        self, request: web.Request, greet: Callable[[Peer], object], answer: Responder | None = None
    ) -> web.WebSocketResponse:
        """Serves a page until it leaves.

        Its messages are answered one at a time. With no `answer`, it may send nothing.
        """
        if len(self.all) >= self._max_peers:
            raise web.HTTPServiceUnavailable(text=f"{self._max_peers} pages are open already. Close one.")
        socket = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, heartbeat=_PING_S, compress=False, timeout=1)
        await socket.prepare(request)
        peer = Peer(request, socket, self._max_backlog)
        writer = asyncio.create_task(peer.write())
        self.all.add(peer)
        try:
            greet(peer)
            async for frame in socket:
                message = _parse(frame.data) if frame.type is WSMsgType.TEXT else None
                if answer is None or message is None:
                    why = b"Send one JSON object with a whole number as ask." if answer else b"This page only listens."
                    await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=why)
                    break
                ask = message.pop("ask")
                peer.send({"type": "answer", "ask": ask, "answer": await answer(peer, message)})
        finally:
            self.all.discard(peer)
            writer.cancel()
        return socket

    async def _drop_all(self, _app: web.Application) -> None:
        for peer in self.all:
            peer.drop()


def _parse(text: str) -> dict[str, Any] | None:
    try:
        message = from_json(text, allow_inf_nan=False)
    except ValueError:
        return None
    return message if isinstance(message, dict) and type(message.get("ask")) is int else None
