"""The routes under /pit. The page itself holds no facts: each of them needs a sign-in."""

import asyncio
import logging
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, TypeVar

from aiohttp import web
from pydantic_core import from_json, to_json

from croupier.config.broker import Access
from croupier.config.gaming_day import GamingDayKeys
from croupier.games import GAMES
from croupier.journal.times import now_ms
from croupier.pit.alarms.names import NAMES
from croupier.pit.archive.engines.database import Database
from croupier.pit.day.answers import SHEETS, DayAnswers
from croupier.pit.day.calendar import Calendar
from croupier.pit.dispute.request import dispute_file
from croupier.pit.recording.recorder import Recorder
from croupier.pit.reports import queries, versions
from croupier.pit.reports.gaps import gaps_on
from croupier.pit.site.actions import Actions
from croupier.pit.site.floor_limits import limits_on
from croupier.pit.site.query_threads import DeclinedError, QueryThreads
from croupier.pit.site.sign_ins import SignIn, SignIns
from croupier.web.peers import Peer, Peers
from croupier.web.server import add_page, add_redirect, add_static, is_local
from croupier.web.signin import refusal
from croupier.words import _

log = logging.getLogger(__name__)

COOKIE: Final = "croupier_pit"
_STATIC: Final = Path(__file__).parent.with_name("static")
_PUSH_S: Final = 0.1

T = TypeVar("T")


@dataclass(slots=True)
class _Shown:
    """What one page has been sent."""

    signed_in: SignIn
    version: int = 0
    about: dict[str, Any] | None = None  # This is what it was last told of the floor as a whole.
    table: str | None = None
    state: bytes | None = b""


class Site:
    def __init__(
        self, app: web.Application, recorder: Recorder, access: Access, keys: GamingDayKeys, *, demo: bool = False
    ) -> None:
        self._board, self._demo = recorder.board, demo
        self._sign_ins = SignIns(access, recorder.board)
        self._peers = Peers(app, max_peers=128, max_backlog=4 * 1024 * 1024)
        self._shown: dict[Peer, _Shown] = {}
        self._query_threads = QueryThreads(recorder)
        self._day = DayAnswers(Calendar(keys))
        self._actions = Actions(recorder, self._query_threads, self._day)
        self._zone = str(keys.timezone)
        self._answers = queries.ANSWERS | versions.ANSWERS | self._day.by_name
        self._sheets = dict.fromkeys(queries.SHEETS, queries.write_sheet) | dict.fromkeys(SHEETS, self._day.write_sheet)
        add_redirect(app, "/", "/pit")
        add_page(app, "/pit", _STATIC / "pit.html")
        add_static(app, "/pit/", _STATIC)
        app.router.add_get("/pit/visit", self._who)
        app.router.add_post("/pit/visit", self._sign_in)
        app.router.add_delete("/pit/visit", self._sign_out)
        app.router.add_get("/pit/data/dispute.html", self._dispute_file)
        app.router.add_get(f"/pit/data/{{name:{'|'.join(self._answers)}}}", self._data)
        app.router.add_get(f"/pit/data/{{name:{'|'.join(self._sheets)}}}.csv", self._sheet)
        app.router.add_get("/pit/socket", self._socket)
        app.cleanup_ctx.append(self._life)

    async def _life(self, _app: web.Application) -> AsyncIterator[None]:
        pushing = asyncio.create_task(self._push_for_ever())
        yield
        pushing.cancel()
        await self._sign_ins.sweep(everyone=True)
        self._query_threads.close()

    def _signed_in(self, request: web.Request) -> SignIn:
        if signed_in := self._sign_ins.find(request.cookies.get(COOKIE, "")):
            return signed_in
        raise _failure(web.HTTPUnauthorized, refusal("sign_in", _("Sign in first.")))

    async def _who(self, request: web.Request) -> web.Response:
        if self._demo and is_local(request) and not self._sign_ins.find(request.cookies.get(COOKIE, "")):
            return await self._enter(request, "Visitor", "demo")
        return _welcome(self._signed_in(request), self._zone)

    async def _sign_in(self, request: web.Request) -> web.Response:
        try:
            given = from_json(await request.read())
        except ValueError:
            given = None
        match given:
            case {"name": str(name), "password": str(password)}:
                return await self._enter(request, name, password)
        raise _failure(web.HTTPBadRequest, refusal("bad_request"))

    async def _enter(self, request: web.Request, name: str, password: str) -> web.Response:
        signed_in = await self._sign_ins.sign_in(name, password, request.remote, remote=not is_local(request))
        if not isinstance(signed_in, SignIn):
            log.info("A sign-in from %s was refused: %s.", request.remote, signed_in["code"])
            raise _failure(web.HTTPUnauthorized, signed_in)
        log.info("%s signed in from %s.", signed_in.person.name, request.remote)
        if relieved := self._sign_ins.find(request.cookies.get(COOKIE, "")):
            await self._sign_ins.sign_out(relieved)
        response = _welcome(signed_in, self._zone)
        secure = request.headers.get("Origin", "").startswith("https:")
        response.set_cookie(
            COOKIE, signed_in.token, path="/pit", httponly=True, samesite="Strict", secure=secure or None
        )
        return response

    async def _sign_out(self, request: web.Request) -> web.Response:
        await self._sign_ins.sign_out(self._signed_in(request))
        self._demo = False  # Otherwise its page would sign itself in again.
        return _json({"ok": True})

    async def _data(self, request: web.Request) -> web.Response:
        self._signed_in(request)
        answer, gaps = self._answers[request.match_info["name"]], gaps_on(self._board)
        return _json(await self._read(lambda db: answer(db, request.query, gaps) | {"ok": True}))

    async def _sheet(self, request: web.Request) -> web.StreamResponse:
        self._signed_in(request)
        name, gaps = request.match_info["name"], gaps_on(self._board)
        # Through a file, so that neither a large report nor a slow download holds memory or the archive.
        with tempfile.TemporaryFile() as file:
            await self._read(lambda db: self._sheets[name](db, name, request.query, file, gaps))
            response = web.StreamResponse(headers={"Content-Disposition": f'attachment; filename="{name}.csv"'})
            response.content_type, response.charset, response.content_length = "text/csv", "utf-8", file.tell()
            file.seek(0)
            await response.prepare(request)
            while request.method == "GET" and (chunk := file.read(256 * 1024)):
                await response.write(chunk)
        return response

    async def _dispute_file(self, request: web.Request) -> web.Response:
        self._signed_in(request)
        body = await self._read(lambda db: dispute_file(db, request.query, self._zone))
        return web.Response(body=body, content_type="text/html", headers={"Content-Disposition": "attachment"})

    async def _read(self, query: Callable[[Database], T]) -> T:
        try:
            return await self._query_threads.read(query)
        except DeclinedError as declined:
            status = web.HTTPBadRequest if declined.code == "bad_request" else web.HTTPServiceUnavailable
            raise _failure(status, declined.answer) from None

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        signed_in, greeted = self._signed_in(request), []

        def greet(peer: Peer) -> None:
            greeted.append(peer)
            signed_in.pages.add(peer)
            self._shown[peer] = _Shown(signed_in)
            self._push(peer)
            peer.send({"type": "link", "lost": None})

        try:
            return await self._peers.serve(request, greet, lambda peer, asked: self._answer(signed_in, peer, asked))
        finally:
            for peer in greeted:
                signed_in.pages.discard(peer)
                del self._shown[peer]

    async def _answer(self, signed_in: SignIn, peer: Peer, asked: dict[str, Any]) -> Mapping[str, Any]:
        match asked:
            case {"type": "watch", "table": str() | None as table}:
                self._shown[peer].table, self._shown[peer].state = table, b""
                self._push(peer)
                return {"ok": True}
            case {"type": "limits"}:
                return await asyncio.to_thread(limits_on, self._board)
        if self._sign_ins.find(signed_in.token) is None:
            return refusal("sign_in", _("Sign in first."))
        return await self._actions.answer(signed_in, asked)

    async def _push_for_ever(self) -> None:
        while True:
            for _push in range(10):
                await asyncio.sleep(_PUSH_S)
                for peer in self._shown:
                    self._push(peer)
            await self._sign_ins.sweep()

    def _push(self, peer: Peer) -> None:
        shown, board = self._shown[peer], self._board
        about = {"connected": board.connected, "archiving": board.archiving, "rights": shown.signed_in.rights}
        about |= {"floor_alarms": board.floor_alarms, "undelivered": board.undelivered, "barred": board.barred}
        changes = board.since(shown.version)
        if changes.version != shown.version or about != shown.about:
            news = about if about != shown.about else {}
            shown.version, shown.about = changes.version, about
            peer.send(to_json({"type": "floor", "now_ms": now_ms()} | news | changes._asdict()).decode())
        if shown.table and (state := self._board.state(shown.table)) != shown.state:
            shown.state = state
            # As text, so that whatever a table sent cannot break the message around it.
            peer.send({"type": "state", "table": shown.table, "text": state and state.decode(errors="replace")})


def _welcome(signed_in: SignIn, zone: str) -> web.Response:
    names = {"codes": NAMES, "specs": [game.widest_spec() for game in GAMES.values()]}
    rights = {"rights": signed_in.rights, "read_only": signed_in.rights.read_only}
    return _json({"ok": True, "name": signed_in.person.name, "zone": zone, **rights, **names})


def _json(body: Mapping[str, Any]) -> web.Response:
    return web.Response(body=to_json(body, inf_nan_mode="null"), content_type="application/json")


def _failure(status: Callable[..., web.HTTPException], answer: Mapping[str, Any]) -> web.HTTPException:
    return status(text=to_json(answer).decode(), content_type="application/json")
