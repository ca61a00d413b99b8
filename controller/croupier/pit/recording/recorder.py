"""The thread that owns the archive: it takes what the tables sent, asks for what they did not, and keeps the board."""

import fnmatch
import logging
import queue
import re
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import islice, zip_longest
from pathlib import Path
from typing import Final, NamedTuple

from croupier.config.table import check_table_id
from croupier.messages.topics import Topics
from croupier.pit.alarms.announcer import EVERY_ALARM, Announcer, Publisher
from croupier.pit.alarms.notifying_duty import NotifyingDuty
from croupier.pit.archive.engines.database import UnavailableError
from croupier.pit.archive.writer import Archive
from croupier.pit.board import FloorBoard
from croupier.pit.oversight.dealer_at_two_tables import DealersAtTwoTables
from croupier.pit.oversight.house_policy import HousePolicy
from croupier.pit.recording.archive_outage import ArchiveOutage
from croupier.pit.recording.floor_duties import FloorDuties
from croupier.pit.recording.inbox import MAX_TABLES, BrokerMessage, FloorInbox
from croupier.pit.recording.vetting import MAX_BYTES
from croupier.pit.recording.watch import Watch

log = logging.getLogger(__name__)

# Only this many tables are asked at once, so that a floor catching up does not bury the live events.
MAX_ASKING: Final = 8

_OWN_ALARMS: Final = EVERY_ALARM.removesuffix("+")
_SWEEP_S: Final = 0.1
# This many tables are looked at for a wait that has run out. One that speaks is looked at anyway.
_SWEPT_A_SECOND: Final = 2000
_TURN_S: Final = 0.5  # After this long, a table that has not answered gives up its place.
# A step asks for no longer, so that looking through a large archive for gaps keeps no alarm waiting.
_ASKING_S: Final = 0.1
_RECALLED_AT_ONCE: Final = 50
_HEAD_LOGGED_S: Final = 3600.0


class _Action(NamedTuple):
    table: str | None
    act: Callable[[Archive], bool]
    done: Future[bool]


def _is_an_id(table: str) -> bool:
    try:
        return bool(check_table_id(table))
    except ValueError:
        return False


class Recorder:
    """It is a connection's listener. `step` belongs to one thread, and the rest is safe from any."""

    def __init__(
        self,
        archive: Archive,
        who: str,
        clock_s: Callable[[], float] = time.monotonic,
        share: Sequence[str] = ("*",),
        rules: HousePolicy | None = None,
        *,
        mark_file: Path | None = None,
        certificate_ends_ms: int | None = None,
    ) -> None:
        """`share` has patterns for the tables whose events this pit archives. The certificate is the page's."""
        self._rules, self._at_two_tables = rules or HousePolicy(), DealersAtTwoTables()
        self.archive, self.who, self._clock_s = archive, who, clock_s
        self._share = re.compile("|".join(map(fnmatch.translate, share)))
        self.board, self.inbox = FloorBoard(), FloorInbox()
        self._announcer, self._notifying = Announcer(archive), NotifyingDuty(archive, self.board, share)
        self._floor_duties = FloorDuties(
            archive, self.board, self._rules, self._announcer, mark_file, certificate_ends_ms
        )
        self.watches: dict[str, Watch] = {}
        self.strays = 0  # This counts messages from no table that can be followed.
        self.stepped_s = self._head_logged_s = clock_s()
        self._actions: queue.Queue[_Action] = queue.Queue(64)
        self._sender: Publisher | None = None
        self._last_sender: Publisher | None = None
        self._logged: set[bool] = set()  # An outage is logged once, and again if the account is then refused.
        self._swept_s = -_SWEEP_S
        self._asking: dict[str, float] = {}
        self._wanting: dict[str, None] = {}  # These tables are waiting for their turn to be asked, in order.
        self._changed: set[str] = set()
        self._to_recall: dict[str, None] = {}  # These tables have not been looked up since the archive was opened.
        self._outage = ArchiveOutage(archive, archive.fault, clock_s()) if archive.fault else None
        with self._while_available(clock_s()):
            self._take_up_archive(clock_s())
            for table in list(self._to_recall):
                self._recall(table, clock_s())
            archive.commit()

    @property
    def subscriptions(self) -> list[str]:
        floor = Topics("+")
        return [floor.event, floor.reply("pit", self.who), floor.status, floor.state, *self.optional_subscriptions]

    @property
    def optional_subscriptions(self) -> list[str]:
        """Only bridges publish links, and the pit can do without publishing its alarms."""
        return [Topics("+").link, EVERY_ALARM]

    def connected(self, session: Publisher) -> None:
        log.info("Connected to the floor's broker.")
        self._sender, self.board.connected, self._logged = session, True, set()

    def disconnected(self, cause: str, *, refused: bool) -> None:
        if refused not in self._logged:
            log.warning("No broker: %s. The pit keeps trying, and will fetch what it misses.", cause)
        self._logged.add(refused)
        self._sender, self.board.connected = None, False

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        if topic.startswith(_OWN_ALARMS):
            return
        _, _, rest = topic.partition("/")
        table, _, kind = rest.partition("/")
        kind = kind.partition("/")[0]
        if kind in ("event", "reply") and not self._share.match(table):
            return
        is_a_table = table in self.watches or _is_an_id(table)
        known = kind in MAX_BYTES and is_a_table and self.inbox.put(table, BrokerMessage(kind, payload, retained))
        self.strays += not known

    def perform(self, table: str | None, act: Callable[[Archive], bool]) -> Future[bool]:
        """Has `act` add records about a table, or with None about the floor, on the archive's thread.

        Its answer comes once they are durable, and is an UnavailableError if they may not be. Raises queue.Full.
        """
        done: Future[bool] = Future()
        self._actions.put_nowait(_Action(table, act, done))
        self.inbox.wake()
        return done

    def acknowledge(self, table: str | None, alarm: int, by: str, reason: str) -> Future[bool]:
        """Its answer is False if no such alarm is open."""
        if table is None:
            return self.perform(None, lambda _: self._floor_duties.alarms.acknowledge(alarm, by, reason))
        return self.perform(
            table,
            lambda _: table in self.watches and self.watches[table].follower.alarms.acknowledge(alarm, by, reason),
        )

    def step(self, wait_s: float = _SWEEP_S) -> None:
        batch = self.inbox.take(wait_s)
        now_s = self.stepped_s = self._clock_s()
        self._rules.refresh(now_s)
        self.board.roster = self._rules.roster
        with self._while_available(now_s):
            self._begin([table for table, _ in batch], now_s)
        for table, post in batch:
            if watch := self._watch(table, now_s):
                watch.read(post, now_s)
                self._changed.add(table)
                self._wanting[table] = None
        if now_s >= self._swept_s + max(_SWEEP_S, len(self.watches) / _SWEPT_A_SECOND):
            self._swept_s = now_s
            self._wanting |= dict.fromkeys(self.watches)
            self._changed.update(table for table, watch in self.watches.items() if watch.doubted)
        actions, answers = self._take_actions(), []
        with self._while_available(now_s):
            found = [self._act(action) for action in actions]
            self.archive.commit()
            answers = found
            self._floor_duties.tend(now_s, entered=bool(actions))
            self._changed.update(self._at_two_tables.raise_due(self.archive, self.watches, now_s))
            self._ask(now_s)
            self.archive.commit()
            self._notifying.tend(now_s)
        self._send_suspensions(now_s)
        self._show(now_s)
        if sender := self._sender:
            self._announcer.send(sender)
        for action, answer in zip_longest(actions, answers):
            if answer is None:
                action.done.set_exception(UnavailableError(self.archive.fault))
            else:
                action.done.set_result(answer)
        if now_s >= self._head_logged_s + _HEAD_LOGGED_S:
            self._head_logged_s = now_s
            self.log_head()

    def log_head(self) -> None:
        """A log kept elsewhere is what shows an archive to have been rewritten whole."""
        last_id, last_hash = self.archive.head
        if last_id:
            log.info("The archive's head is %s, at record %d.", last_hash.hex(), last_id)

    @contextmanager
    def _while_available(self, now_s: float) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            if self._outage is None:
                self.archive.give_up(str(error))
                self._outage = ArchiveOutage(self.archive, str(error), now_s)
                self.log_head()
        self.board.archiving = self._outage is None

    def _begin(self, tables: list[str], now_s: float) -> None:
        if self._outage and self._outage.is_over(now_s):
            self._outage = None
            self._take_up_archive(now_s)
        alarmed = self.archive.begin(list(filter(self._share.match, tables)))
        for table in (*tables, *alarmed, *islice(self._to_recall, _RECALLED_AT_ONCE)):
            if table in self._to_recall or table not in self.watches:
                self._recall(table, now_s)
        for table in alarmed & self.watches.keys():
            self.watches[table].follower.alarms.recall()
            self._changed.add(table)

    def _take_up_archive(self, now_s: float) -> None:
        self._floor_duties.open(now_s)
        ours = filter(self._share.match, self.archive.tables())
        self._to_recall = dict.fromkeys((*self.watches, *ours, *self.archive.alarmed_tables()))

    def _recall(self, table: str, now_s: float) -> None:
        self._to_recall.pop(table, None)
        if (table in self.watches or len(self.watches) < MAX_TABLES) and (watch := self._watch(table, now_s)):
            watch.recall()
            self._changed.add(table)

    def _watch(self, table: str, now_s: float) -> Watch | None:
        if table not in self.watches:
            if len(self.watches) >= MAX_TABLES:
                self.strays += 1
                return None
            self.watches[table] = Watch(
                self.archive, table, now_s, self._rules, in_share=bool(self._share.match(table))
            )
        return self.watches[table]

    def _take_actions(self) -> list[_Action]:
        taken = [self._actions.get() for _ in range(self._actions.qsize())]
        return [action for action in taken if action.done.set_running_or_notify_cancel()]

    def _act(self, action: _Action) -> bool:
        self.archive.chain.lock()  # What it reads must still hold when it writes.
        if action.table:
            self._changed.add(action.table)
        return action.act(self.archive)

    def _ask(self, now_s: float) -> None:
        sender, until_s = self._sender, self._clock_s() + _ASKING_S
        if sender is None:
            return
        if sender is not self._last_sender:
            self._last_sender = sender
            for watch in self.watches.values():
                watch.follower.doubt()
        self._asking = {
            table: since_s
            for table, since_s in self._asking.items()
            if now_s < since_s + _TURN_S and table in self.watches and self.watches[table].follower.ask
        }
        for table in list(self._wanting):
            if len(self._asking) >= MAX_ASKING or self._clock_s() > until_s:
                break
            del self._wanting[table]
            each = self.watches.get(table)
            if each is None or table in self._to_recall:
                continue
            if each.status_unnoted:
                each.note_status()
            if notice := each.duplicate_id.notice(now_s):
                sender.publish(Topics(table).command("pit", self.who), notice)
            behind = each.follower.behind
            ask = each.follower.due(now_s) if each.worth_asking else None
            if each.follower.review() or each.follower.behind != behind:
                self._changed.add(table)
            if each.tray_alarms and not each.doubted:
                answers = each.follower.answers(each.tray_alarms, now_s)
                self.archive.commit()  # Any alarm of the pit's own must be safe before the table's is answered.
                for answer in answers:
                    sender.publish(Topics(table).command("pit", self.who), answer)
                    self._changed.add(table)
            if ask and sender.publish(Topics(table).command("pit", self.who), ask.encode()):
                ask.sent, ask.sent_s, self._asking[table] = ask.sent + 1, now_s, now_s
                self._changed.add(table)

    def _send_suspensions(self, now_s: float) -> None:
        suspensions, sender = self._floor_duties.suspensions, self._sender
        for table, command in suspensions.due(self.watches, self._changed, now_s):
            if sender:
                sender.publish(Topics(table).command("pit", self.who), command)
        self.board.barred = suspensions.barred

    def _show(self, now_s: float) -> None:
        for watch in filter(None, map(self.watches.get, self._changed)):
            if watch.retired or not (self._share.match(watch.table) or watch.heard or watch.follower.alarms.open):
                del self.watches[watch.table]
                self.board.remove(watch.table)
                self._at_two_tables.note(watch.table, None, now_s)
            else:
                self.board.show(tile := watch.tile(now_s), watch.state)
                self._at_two_tables.note(watch.table, tile, now_s)
                if watch.in_share:
                    self._announcer.of_table(watch.table, watch.follower.alarms.open)
        self._changed.clear()
