"""The pit as a program: a thread for the broker, one for the archive, and an event loop for the pages."""

import asyncio
import gc
import logging
import sys
import threading
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Final
from urllib.parse import quote

from cryptography import x509

from croupier.config.archive import Server
from croupier.config.credentials import credential
from croupier.config.pit import PitConfig
from croupier.journal.records import JournalError
from croupier.mqtt.connection import Connection
from croupier.pit.alarms.notifications import Notifications, read_services
from croupier.pit.archive import mark
from croupier.pit.archive.writer import Archive
from croupier.pit.day.table_days_view import publish_for_ever
from croupier.pit.oversight.house_policy import HousePolicy
from croupier.pit.recording.recorder import Recorder
from croupier.pit.site.metrics import add_metrics
from croupier.pit.site.routes import Site
from croupier.web.server import make_app, serve

log = logging.getLogger(__name__)

_STUCK_S: Final = 120.0
_GATHER_S: Final = 0.02  # This passes between commits, so that a busy floor does not cost a disk flush for each event.


def run_pit(config: PitConfig, started: Callable[[str], object], *, demo: bool = False) -> None:
    """Runs until a signal, or until the archive fails. `started` gets the URL. A demo's page signs itself in."""
    access, tls = config.mqtt.access(), config.pit.tls()
    rules = HousePolicy(config.pit.alert_adjustment, config.pit.roster, config.pit.alert_cash)
    services = read_services(config.pit.notify_file) if config.pit.notify_file else []
    if config.mqtt.username and not (rules.roster and rules.roster.people):
        log.warning(
            "The pit has no roster of people, so its page records nothing: no acknowledgement, note, drop or "
            "suspension. Run `croupier floor`, install its roster.json, and name that in pit.roster."
        )
    with Archive(config.pit.place(), durable=not demo) as archive:
        recorder = Recorder(
            archive,
            config.who,
            share=config.pit.share,
            rules=rules,
            mark_file=_mark_file(config),
            certificate_ends_ms=_certificate_ends_ms(config.pit.cert_file),
        )
        optional = recorder.optional_subscriptions
        # QoS 1 would cost much and save nothing. With a clean session a broker keeps nothing for a pit that is away,
        # and it holds no more for a slow one than at QoS 0. The pit asks the tables for whatever it misses.
        connection = Connection(access, recorder.subscriptions, recorder, optional=optional, keepalive_s=10, qos=0)
        if services:
            Notifications(recorder.board, services, config.pit.notify_seconds, config.pit.notify_language).start()
        app = make_app(config.pit.allowed_hosts)
        Site(app, recorder, access, config.pit, demo=demo)
        add_metrics(app, recorder)
        if isinstance(archive.place, Server):
            threading.Thread(target=publish_for_ever, args=(archive.place, config.pit), daemon=True).start()
        spare_the_collector()
        sys.setswitchinterval(0.001)  # An alarm does not wait for a thread that is catching up.
        serving = partial(serve, app, config.pit.host, config.pit.port, started, tls=tls)
        asyncio.run(_run(recorder, connection, serving))
        recorder.log_head()


def spare_the_collector() -> None:
    """A long report makes millions of small objects and hardly a cycle, so looking for cycles so often is wasted."""
    gc.freeze()
    gc.set_threshold(50_000)


def _mark_file(config: PitConfig) -> Path:
    if isinstance(config.pit.archive, Path):
        return mark.beside(config.pit.archive)
    return mark.beside(config.pit.state_folder / f"archive-{quote(config.who)}")


def _certificate_ends_ms(file: Path | None) -> int | None:
    """When the first of its chain expires."""
    chain = x509.load_pem_x509_certificates(credential(file).read_bytes()) if file else []
    return min((1000 * int(each.not_valid_after_utc.timestamp()) for each in chain), default=None)


async def _run(recorder: Recorder, connection: Connection, serving: Callable[..., Awaitable[None]]) -> None:
    stop, stopping = asyncio.Event(), threading.Event()
    recording = asyncio.ensure_future(asyncio.to_thread(_record, recorder, connection, stopping))
    recording.add_done_callback(lambda _: stop.set())
    watching = asyncio.create_task(_stop_if_stuck(recorder, stop))
    try:
        await serving(stop=stop)
    finally:
        stuck = not watching.cancel()
        stopping.set()
        await recording
    if stuck:
        raise JournalError(
            f"{recorder.archive.place} took minutes over one write. Check its disk, and start the pit again."
        )


def _record(recorder: Recorder, connection: Connection, stopping: threading.Event) -> None:
    recorder.log_head()
    connection.start()
    try:
        while not stopping.wait(0 if recorder.inbox.backlogged else _GATHER_S) and recorder.archive.in_place():
            recorder.step()
    finally:
        connection.stop()
    while recorder.inbox.size:
        recorder.step(0)


async def _stop_if_stuck(recorder: Recorder, stop: asyncio.Event) -> None:
    """Serving is what feeds systemd's watchdog, so it must not outlast an archive that has hung."""
    while time.monotonic() < recorder.stepped_s + _STUCK_S:
        await asyncio.sleep(1)
    stop.set()
