"""The thread that owns the archive: it takes what the tables sent, asks for what they did not, and keeps the board."""

import logging
import queue
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Final, NamedTuple, Protocol

from croupier.config.table import check_table_id
from croupier.messages.topics import Topics
from croupier.pit.archive.writer import Archive
from croupier.pit.board import Board
from croupier.pit.inbox import MAX_TABLES, Inbox, Message
from croupier.pit.vetting import MAX_BYTES
from croupier.pit.watch import Watch

log = logging.getLogger(__name__)

MAX_ASKING: Final = 8  # tables at once, so that a floor catching up does not bury the live events

_SWEEP_S: Final = 0.1
_TURN_S: Final = 0.5  # after which a table that has not answered gives up its place
_HEAD_LOGGED_S: Final = 3600.0


class Sender(Protocol):
    def publish(self, topic: str, payload: bytes) -> bool: ...


class _Action(NamedTuple):
    table: str
    act: Callable[[Archive], bool]
    done: Future[bool]


class Recorder:
    """It is a connection's listener. `step` belongs to one thread, and the rest is safe from any."""

    def __init__(self, archive: Archive, who: str, clock_s: Callable[[], float] = time.monotonic) -> None:
        self.archive, self._who, self._clock_s = archive, who, clock_s
        self.board, self.inbox = Board(), Inbox()
        self.watches = {table: Watch(archive, table, clock_s()) for table in archive.tables()[:MAX_TABLES]}
        self.strays = 0  # messages from no table that can be followed
        self.stepped_s = self._head_logged_s = clock_s()
        self._actions: queue.Queue[_Action] = queue.Queue(64)
        self._sender: Sender | None = None
        self._last_sender: Sender | None = None
        self._logged: set[bool] = set()  # an outage is logged once, and again if the account is then refused
        self._swept_s = -_SWEEP_S
        self._asking: dict[str, float] = {}
        self._wanting: dict[str, None] = {}  # tables waiting for their turn to be asked, in order
        self._changed = set(self.watches)

    @property
    def subscriptions(self) -> list[str]:
        floor = Topics("+")
        return [floor.event, floor.reply("pit", self._who), floor.status, floor.link, floor.state]

    def connected(self, session: Sender) -> None:
        log.info("Connected to the floor's broker.")
        self._sender, self.board.connected, self._logged = session, True, set()

    def disconnected(self, cause: str, *, refused: bool) -> None:
        if refused not in self._logged:
            log.warning("No broker: %s. The pit keeps trying, and will fetch what it misses.", cause)
        self._logged.add(refused)
        self._sender, self.board.connected = None, False

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        try:
            _, table, kind, *_ = topic.split("/")
            known = kind in MAX_BYTES and self.inbox.put(check_table_id(table), Message(kind, payload, retained))
        except ValueError:
            known = False
        self.strays += not known

    def perform(self, table: str, act: Callable[[Archive], bool]) -> Future[bool]:
        """Has `act` add records about a table, on the archive's thread. Its answer comes once they are durable.

        Raises queue.Full.
        """
        done: Future[bool] = Future()
        self._actions.put_nowait(_Action(table, act, done))
        self.inbox.wake()
        return done

    def acknowledge(self, table: str, alarm: int, by: str, reason: str) -> Future[bool]:
        """False if no such alarm is open."""
        return self.perform(
            table,
            lambda _: table in self.watches and self.watches[table].follower.alarms.acknowledge(alarm, by, reason),
        )

    def step(self, wait_s: float = _SWEEP_S) -> None:
        batch = self.inbox.take(wait_s)
        now_s = self.stepped_s = self._clock_s()
        for table, post in batch:
            if watch := self._watch(table, now_s):
                watch.read(post, now_s)
                self._changed.add(table)
                self._wanting[table] = None
        answers = self._take_actions()
        self.archive.commit()
        self._ask(now_s)
        self._show(now_s)
        for done, found in answers:
            done.set_result(found)
        if now_s >= self._head_logged_s + _HEAD_LOGGED_S:
            self._head_logged_s = now_s
            self.log_head()

    def log_head(self) -> None:
        """A log kept elsewhere is what shows an archive to have been rewritten whole."""
        chain = self.archive.chain
        log.info("The archive's head is %s, at record %d.", chain.last_hash.hex(), chain.last_id)

    def _watch(self, table: str, now_s: float) -> Watch | None:
        if table not in self.watches:
            if len(self.watches) >= MAX_TABLES:
                self.strays += 1
                return None
            self.watches[table] = Watch(self.archive, table, now_s)
        return self.watches[table]

    def _take_actions(self) -> list[tuple[Future[bool], bool]]:
        answers = []
        while not self._actions.empty():
            table, act, done = self._actions.get()
            if done.set_running_or_notify_cancel():
                answers.append((done, act(self.archive)))
                self._changed.add(table)
        return answers

    def _ask(self, now_s: float) -> None:
        sender = self._sender
        if sender is None:
            return
        if sender is not self._last_sender:
            self._last_sender = sender
            for watch in self.watches.values():
                watch.follower.doubt()
        if now_s >= self._swept_s + _SWEEP_S:
            self._swept_s = now_s
            self._wanting |= dict.fromkeys(self.watches)
            self._changed.update(table for table, watch in self.watches.items() if watch.doubted)
        self._asking = {
            table: since_s
            for table, since_s in self._asking.items()
            if now_s < since_s + _TURN_S and table in self.watches and self.watches[table].follower.ask
        }
        for table in list(self._wanting):
            if len(self._asking) >= MAX_ASKING:
                break
            del self._wanting[table]
            each = self.watches.get(table)
            if each and (notice := each.twins.notice(now_s)):
                sender.publish(Topics(table).command("pit", self._who), notice)
            if each is None or not each.worth_asking or not (ask := each.follower.due(now_s)):
                continue
            if sender.publish(Topics(table).command("pit", self._who), ask.encode()):
                ask.sent, ask.sent_s, self._asking[table] = ask.sent + 1, now_s, now_s
                self._changed.add(table)

    def _show(self, now_s: float) -> None:
        for watch in filter(None, map(self.watches.get, self._changed)):
            if watch.retired:
                del self.watches[watch.table]
                self.board.remove(watch.table)
            else:
                self.board.show(watch.tile(now_s), watch.state)
        self._changed.clear()
