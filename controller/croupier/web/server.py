"""An aiohttp application that is safe by default, and its life as a service.

    app = make_app(allowed_hosts)                  # serves this package's static/ under /web/
    add_static(app, "/pit/", folder)
    add_page(app, "/pit", folder / "pit.html")
    asyncio.run(serve(app, host, port, print))     # until SIGTERM, SIGINT or SIGHUP

The policy forbids inline scripts, `style` attributes and `innerHTML`. Set a style with `el`'s `vars` (static/dom.js).
"""

import asyncio
import errno
import json
import signal
import ssl
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Final
from urllib.parse import urlsplit

import polib
from aiohttp import web
from aiohttp.typedefs import Handler

from croupier.config.broker import is_loopback
from croupier.systemd import Notifier
from croupier.words import CATALOGUE

_HEADERS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; form-action 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Server": "croupier",
}
# By suffix and not from the machine's own list, where a wrong type for .js would stop every page.
_TYPES: Final = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_MAX_BODY_BYTES: Final = 16 * 1024


class ListenError(Exception):
    """The message names the address and the remedy."""


def make_app(allowed_hosts: Iterable[str] = ()) -> web.Application:
    """Answers to loopback names, to the address that was dialled, and to `allowed_hosts`."""
    allowed = {host.lower().rstrip(".") for host in allowed_hosts}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        name = _host_name(request)
        dialled = request.get_extra_info("sockname") or ("",)
        # Any other name may be a stranger's, pointed at this machine so that their page counts as ours.
        if not name or not (is_loopback(name) or name in allowed or name == dialled[0]):
            raise web.HTTPMisdirectedRequest(text="This server does not go by that name. Add it to allowed_hosts.")
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in (f"{s}://{request.host.lower()}" for s in ("http", "https")):
            raise web.HTTPForbidden(text="Pages from another origin are refused. Open this server's own page.")
        return await handler(request)

    async def add_headers(_request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")

    app = web.Application(middlewares=[guard], client_max_size=_MAX_BODY_BYTES)
    app.on_response_prepare.append(add_headers)
    add_static(app, "/web/", Path(__file__).with_name("static"))
    _add_file(app, "/web/french.js", _french_module(), _TYPES[".js"])
    return app


def _french_module() -> bytes:
    """The catalogue's entries that the pages use, keyed as gettext keys them."""
    entries = (e for e in polib.pofile(str(CATALOGUE)) if any(file.endswith(".js") for file, _line in e.occurrences))
    french = {e.msgid_with_context: list(e.msgstr_plural.values()) or [e.msgstr] for e in entries if e.translated()}
    return f"export default {json.dumps(french)};".encode()


def _host_name(request: web.Request) -> str:
    try:
        return (urlsplit(f"//{request.headers.get('Host', '')}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def is_local(request: web.Request) -> bool:
    """Whether a request was made on this machine, to a loopback name, and not passed on by a proxy."""
    proxied = any(header in request.headers for header in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    return not proxied and is_loopback(request.remote or "") and is_loopback(_host_name(request))


def add_page(app: web.Application, route: str, file: Path) -> None:
    """The file is read now, so no request ever names a path."""
    _add_file(app, route, file.read_bytes(), _TYPES[file.suffix])


def _add_file(app: web.Application, route: str, body: bytes, kind: str) -> None:
    async def page(_request: web.Request) -> web.Response:
        return web.Response(body=body, content_type=kind, charset="utf-8")

    app.router.add_get(route, page)


def add_static(app: web.Application, prefix: str, folder: Path) -> None:
    """Serves a folder's scripts, styles and SVG images under `prefix`, which ends in a slash."""
    for file in folder.iterdir():
        if file.suffix in _TYPES.keys() - {".html"}:
            add_page(app, prefix + file.name, file)


def add_redirect(app: web.Application, route: str, to: str) -> None:
    async def redirect(request: web.Request) -> web.Response:
        raise web.HTTPFound(request.rel_url.with_path(to).with_query(request.query))

    app.router.add_get(route, redirect)


@asynccontextmanager
async def listening(
    app: web.Application, host: str = "127.0.0.1", port: int = 0, tls: ssl.SSLContext | None = None
) -> AsyncIterator[str]:
    """Gives the server's URL, with no slash at its end. Port 0 is any that is free. Raises ListenError."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, ssl_context=tls).start()
        except OSError as error:
            raise ListenError(_explain(error, host, port)) from None
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        yield f"{'https' if tls else 'http'}://{f'[{name}]' if ':' in name else name}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


def _explain(error: OSError, host: str, port: int) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} of {host} is in use. Stop what is using it, or choose another with --port."
    if error.errno == errno.EACCES:
        return f"This user may not listen on port {port}. Choose one above 1023 with --port."
    return f"Cannot listen on {host}: it is no address of this machine. Use one that is, or 127.0.0.1."


async def serve(
    app: web.Application,
    host: str,
    port: int,
    started: Callable[[str], object],
    *,
    tls: ssl.SSLContext | None = None,
    stop: asyncio.Event | None = None,
) -> None:
    """Serves until a signal or `stop`, and keeps systemd informed. `started` gets the URL. For the main thread."""
    stop, notifier, loop = stop or asyncio.Event(), Notifier(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        loop.add_signal_handler(number, stop.set)
    async with listening(app, host, port, tls) as url:
        notifier.ready()
        started(url)
        while not stop.is_set():
            notifier.feed_watchdog()
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), notifier.feed_every_s)
        notifier.stopping()
