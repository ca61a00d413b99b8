"""What the broker says of one table, and whether that can still be believed.

A process that dies closes its sockets, and is missed at once. One that hangs is noticed by MQTT's keep-alive only after
several seconds, so while a page is open the broker and the table are each asked for a sign of life twice a second.
"""

import asyncio
import logging
from collections.abc import Callable
from typing import Final, Literal

from pydantic import ValidationError

from croupier.config.broker import Access
from croupier.display.placard import Placards
from croupier.messages.payload import VERSION
from croupier.messages.state import State, Status
from croupier.messages.topics import Topics
from croupier.web.broker import BrokerLink

log = logging.getLogger(__name__)

Lost = Literal["connecting", "broker", "account", "table", "format"]

_TICK_S: Final = 0.5
_PATIENCE_TICKS: Final = 4
_ASK_AGAIN_TICKS: Final = 20
# No table knows this command. Its own thread refuses it, and neither the journal nor the log records that.
_PROBE: Final = '{"id":"probe","do":"probe"}'


class _Pulse:
    """Counts ticks and not seconds, so that a pause of this process is never blamed on another."""

    def __init__(self) -> None:
        self._unanswered = 0

    @property
    def silent(self) -> bool:
        return self._unanswered > _PATIENCE_TICKS

    def tick(self) -> bool:
        """Whether to ask now. One who is silent is asked seldom, so that no backlog awaits its return."""
        self._unanswered += 1
        return not self.silent or self._unanswered % _ASK_AGAIN_TICKS == 0

    def heard(self) -> None:
        self._unanswered = 0


class Feed:
    def __init__(self, access: Access, table: str, on_state: Callable[[], None], on_link: Callable[[], None]) -> None:
        self.name = access.username or "display"
        self.state: State | None = None
        self.placards = Placards()
        self.lost: Lost | None = "connecting"
        self._topics, self._on_state, self._on_link = Topics(table), on_state, on_link
        self._replies = self._topics.reply("dealer", self.name)
        self._address = f"{access.host}:{access.port}"
        self._online = self._unreadable = False
        self._broker, self._table = _Pulse(), _Pulse()
        # The broker drops a read-only account's probes without a word, so silence counts only after a first answer.
        self._table_answers = False
        topics = [self._topics.state, self._topics.status, self._replies]
        self.link = BrokerLink(access, topics, self._receive, self._link_changed)

    async def watch(self, wanted: Callable[[], bool]) -> None:
        while True:
            await asyncio.sleep(_TICK_S)
            if self.link.up and wanted():
                if self._broker.tick():
                    self.link.ping(self._broker_answered)
                if self._online and self._table.tick():
                    self.link.publish(self._topics.command("dealer", self.name), _PROBE)
            self._judge()

    def _broker_answered(self) -> None:
        self._broker.heard()
        self._judge()

    def _link_changed(self) -> None:
        self.state, self._online, self._unreadable = None, False, False
        self._broker.heard()
        if self.link.up:
            log.info("Connected to the broker at %s.", self._address)
        else:
            log.warning("No broker at %s: %s. The display keeps trying.", self._address, self.link.cause)
            self._judge()

    def _receive(self, topic: str, payload: bytes) -> None:
        self._broker.heard()
        if topic == self._topics.state:
            self._read_state(payload)
        elif topic == self._topics.status:
            self._online = _says_online(payload)
            self._table.heard()
        elif topic == self._replies:
            self._table_answers = True
            self._table.heard()
        # On joining, the retained status and state come one after the other, and the first alone is no outage.
        if self.state or self._unreadable or self.lost is None:
            self._judge()

    def _read_state(self, payload: bytes) -> None:
        try:
            state = State.model_validate_json(payload)
            self._unreadable = state.v != VERSION or not self.placards.follow(state)
        except ValidationError:
            self._unreadable = bool(payload)  # an empty message only clears the retained one
            self.state = None
            return
        self.state = None if self._unreadable else state
        if self.state:
            self._on_state()

    def _judge(self) -> None:
        lost = self._cause()
        if lost != self.lost:
            self.lost = lost
            self._on_link()

    def _cause(self) -> Lost | None:
        if not self.link.tried.is_set():
            return "connecting"
        if not self.link.up or self._broker.silent:
            return "account" if self.link.refused else "broker"
        if self._unreadable:
            return "format"
        if not self._online or self.state is None or (self._table_answers and self._table.silent):
            return "table"
        return None


def _says_online(payload: bytes) -> bool:
    try:
        return Status.model_validate_json(payload).online
    except ValidationError:
        return False
