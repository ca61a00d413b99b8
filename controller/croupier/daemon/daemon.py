"""The table's own thread: take the next arrival, commit what it causes, and only then publish."""

import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Final

from croupier.config.table import TableConfig
from croupier.daemon.commands import CommandListener
from croupier.daemon.deferring import Deferring
from croupier.daemon.engine import Engine
from croupier.daemon.id_clash import IdClash
from croupier.daemon.inbox import Arrival, Inbox, Request
from croupier.daemon.installed import Installed
from croupier.daemon.outbox import OFFLINE, Outbox
from croupier.daemon.readings import Translator
from croupier.daemon.replay import describe
from croupier.daemon.sealer import Sealer
from croupier.daemon.stalls import Stalls
from croupier.daemon.wiring import drivers_of, setup_of
from croupier.journal.times import now_ms, rfc3339
from croupier.journal.writer import Journal
from croupier.messages.reply import Reply
from croupier.messages.topics import Topics
from croupier.mqtt.connection import Connection
from croupier.systemd import Notifier
from croupier.table import inputs
from croupier.table.inputs import AnyInput
from croupier.table.setup import SHOE
from croupier.table.table import Table
from croupier_drivers.chips.chip_readers import ChipReaders
from croupier_drivers.ports.pulse import BEAT_S
from croupier_drivers.readings import LinkDown, LinkUp, Reading

log = logging.getLogger(__name__)

_IDLE_S: Final = 1.0
_READ_BYTES: Final = 32 * 1024  # Larger reads from the broker leave over a MiB of holes in the heap.
_PORTS_TRIED_S: Final = 8.0  # A serial server that does not answer takes five seconds to give up on.


class Daemon:
    def __init__(self, config: TableConfig, *, simulated: bool = False, folder: Path | None = None) -> None:
        """`folder` is the config's. Raises ConfigError or JournalError before anything has started."""
        table, access = config.table, config.mqtt.access()
        self._setup = setup_of(config, simulated=simulated)
        self._installed = Installed(config, folder)
        self._topics = Topics(table.id)
        self._inbox = Inbox(self._clock_ms)
        self._drivers = drivers_of(config, self._inbox.put_reading)
        self._translator = Translator(self._setup.modules)
        self._settle_s = 3 * max((module.debounce_ms for module in config.sensors), default=0) / 1000 + 0.5
        self._journal = Journal(table.journal, table.id, table.game, simulated=simulated)
        try:
            self._engine = Engine(self._journal, self._setup)
        except BaseException:
            self._journal.close()
            raise
        self._id_clash = IdClash(table.id, self._journal.header.journal)
        listener = CommandListener(self._inbox, self._topics, access, table.language, self._id_clash)
        self._connection = Connection(
            access,
            listener.subscriptions,
            listener,
            # These two serve only to notice another table with this id.
            optional=(self._topics.status, self._topics.state),
            # Two tables that share an id must not throw each other off the broker.
            client_id=f"croupier-table-{table.id}-{secrets.token_hex(4)}",
            will=(self._topics.status, OFFLINE),
            read_bytes=_READ_BYTES,
        )
        self._outbox = Outbox(self._journal, self._state, self._inbox.wake)
        self._deferring = Deferring(self._engine, self._apply_after_settling, self._reply)
        # Chip readers give no key and no time, so a bus of them that stands still is no reason to hold a round.
        self._stalls = Stalls([driver.pulse for driver in self._drivers if not isinstance(driver, ChipReaders)])
        self._sealer = Sealer(self._engine, table.seal_mib)
        self._notifier = Notifier()
        self._table_lock = threading.Lock()
        self._offset_ms = self._engine.start_ms - time.monotonic_ns() // 1_000_000
        self._ready = self._stopping = self._view_failed = self._state_put_off = False

    def run(self) -> None:
        """Runs until `stop`, or until the journal fails or is taken away."""
        with self._journal:
            self._outbox.committed(self._engine.start(rfc3339(now_ms()), self._installed.at_start).events)
            log.info("Table %s is in round %d.", self._topics.table, self._engine.table.round)
            self._connection.start()
            for driver in self._drivers:
                driver.start()
            try:
                self._await_ports()
                while not self._stopping and self._journal.file.in_place():
                    self._step()
                self._notifier.stopping()
                self._stop_drivers()
                self._keep_last_readings()
            finally:
                self._stop_drivers()
                self._outbox.sign_off(self._connection.session, wait_s=2)
                self._connection.stop()
            self._journal.note_published()
        log.info("Stopped.")

    def stop(self) -> None:
        """It may be called from a signal handler and from any thread."""
        self._stopping = True
        self._inbox.wake()

    @contextmanager
    def paused(self) -> Iterator[Table]:
        """Lets another thread read the table, between two inputs. Simulated players see their cards this way."""
        with self._table_lock:
            yield self._engine.table

    def _clock_ms(self) -> int:
        return time.monotonic_ns() // 1_000_000 + self._offset_ms

    def _await_ports(self) -> None:
        """Before any card is played, learn what stands on the spots."""
        untried, until_s = {SHOE, *self._setup.modules}, time.monotonic() + _PORTS_TRIED_S

        def is_first_word(reading: Reading) -> bool:
            return isinstance(reading, LinkUp | LinkDown) and reading.device in untried

        while untried and not self._stopping and time.monotonic() < until_s:
            reading = self._inbox.take(is_first_word, 0.1)
            if isinstance(reading, LinkUp | LinkDown):
                untried.remove(reading.device)
                self._read(reading, self._engine.start_ms)
        self._ready = True
        self._notifier.ready()

    def _step(self) -> None:
        if self._state_put_off:
            self._outbox.committed([])
        if self._id_clash.must_speak():
            self._outbox.announce()
        self._outbox.send(self._connection.session)
        self._notifier.feed_watchdog()
        deadline_ms, live = self._engine.table.deadline_ms, self._engine.table.rounds.live
        wait_s = min(BEAT_S if live or self._sealer.due else _IDLE_S, self._notifier.feed_every_s or _IDLE_S)
        if deadline_ms is not None:
            wait_s = min(wait_s, max(0, deadline_ms - self._clock_ms()) / 1000)
        if not live:
            self._stalls.own.rest()
        arrival = self._inbox.get(wait_s)
        at_ms = arrival.at_ms if arrival else self._clock_ms()
        if self._stalls.has_stalled() and live:
            log.warning(
                "The table or a driver stood still for over a second, so the round is held. Check the machine's load."
            )
            self._deferring.apply(inputs.Stalled(), at_ms)
        elif deadline_ms is not None and deadline_ms <= at_ms:
            self._deferring.apply(inputs.TimePassed(), deadline_ms)
        for steady in self._translator.steadied(at_ms):
            self._apply(steady, at_ms)
        if changed := self._installed.staff_change(at_ms):
            self._apply(changed, at_ms)
        if arrival:
            self._receive(arrival)
        else:
            self._sealer.seal_if_due(partial(self._apply, inputs.TimePassed(), at_ms))

    def _receive(self, arrival: Arrival) -> None:
        item = arrival.item
        if isinstance(item, Request):
            apply = partial(self._deferring.apply, at_ms=arrival.at_ms)
            if reply := self._engine.answer(item.role, item.who, item.command, apply):
                self._reply(item, reply)
        else:
            self._read(item, arrival.at_ms)

    def _reply(self, to: Request | inputs.Commanded, reply: Reply) -> None:
        self._outbox.reply(self._topics.reply(to.role, to.who), reply.encode())

    def _read(self, reading: Reading, at_ms: int) -> None:
        if happened := self._translator.translate(reading, at_ms):
            self._deferring.apply(happened, at_ms)

    def _apply_after_settling(self, happened: AnyInput, at_ms: int) -> Reply | None:
        """A chip counts from its first edge, as does a sign, so whatever they bear on waits for them to settle."""
        awaits = partial(self._engine.table.awaits_sensors, happened)
        if not awaits(self._translator.settling):
            return self._apply(happened, at_ms)
        if isinstance(happened, inputs.CardRead):  # The card is made durable before the wait.
            self._apply(replace(happened, waits=True), at_ms)
            happened = inputs.SpotsSettled()
        until_s = time.monotonic() + self._settle_s
        while awaits(self._translator.settling) and time.monotonic() < until_s:
            self._notifier.feed_watchdog()
            self._stalls.own.beat()
            reading = self._inbox.take(self._translator.ends_settling, BEAT_S)
            if reading and (change := self._translator.translate(reading, max(at_ms, self._clock_ms()))):
                self._apply(change, at_ms)
        return self._apply(happened, at_ms)

    def _apply(self, happened: AnyInput, at_ms: int) -> Reply | None:
        with self._table_lock:
            committed = self._engine.apply(happened, at_ms, rfc3339(now_ms()), self._publish_at_once)
        self._outbox.committed(committed.events)
        match happened:
            case inputs.CardRead() | inputs.KeyPressed() | inputs.Commanded(role="dealer"):
                self._translator.play_went_on()
        if self._ready and not isinstance(happened, inputs.Commanded):
            self._outbox.send(self._connection.session)
        return committed.reply

    def _publish_at_once(self, events: list[str]) -> None:
        """A card does not wait for the tracker. The state does, since it would show a result with no lines."""
        self._outbox.committed(events)
        if self._ready:
            self._outbox.send_events(self._connection.session)

    def _state(self) -> str | None:
        """A fault in drawing the state must not take the table down: its round can still be voided."""
        try:
            # Suggestions take some milliseconds, which no card waits for.
            self._state_put_off = not self._engine.table.suggestions.think(self._inbox.has_reading)
            state, self._view_failed = None if self._state_put_off else self._engine.state(self._id_clash.clash), False
            if state:
                self._id_clash.publishing(state)
        except Exception as error:
            if not self._view_failed:
                log.error("The state cannot be drawn, so displays are out of date. %s", describe(error))
            # What failed may have been the suggestions, which are left out at the second try.
            state, self._state_put_off, self._view_failed = None, not self._view_failed, True
        return state

    def _stop_drivers(self) -> None:
        while self._drivers:
            self._drivers.pop().stop()

    def _keep_last_readings(self) -> None:
        """A card that was read is recorded, even now. A waiting command is not: its sender will send it again."""
        self._settle_s = 0
        while reading := self._inbox.take(lambda _: True, 0):
            self._read(reading, self._engine.table.now_ms)
        self._outbox.send(self._connection.session)
