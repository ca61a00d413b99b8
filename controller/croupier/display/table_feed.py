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
from croupier.messages.payload import VERSION
from croupier.messages.state import Status, TableState
from croupier.messages.topics import Topics
from croupier.web.broker import BrokerLink
from croupier.web.signin import CommandSender

log = logging.getLogger(__name__)

Lost = Literal["connecting", "broker", "account", "table", "format", "twin"]
_Call = Callable[[], None]

_TICK_S: Final = 0.5
_PATIENCE_TICKS: Final = 4
_ASK_AGAIN_TICKS: Final = 20
# No table knows this command. Its own thread refuses it, and neither the journal nor the log records that.
_PROBE: Final = '{"id":"probe","do":"probe"}'


class _Pulse:
    """Counts ticks and not seconds, so that a pause of this process is never blamed on another."""

    def __init__(self) -> None:
        self._unanswered = 0
        self.has_answered = False

    @property
    def silent(self) -> bool:
        return self._unanswered > _PATIENCE_TICKS

    @property
    def stopped(self) -> bool:
        """The broker drops a forbidden probe without a word, so silence counts only after a first answer."""
        return self.has_answered and self.silent

    def tick(self) -> bool:
        """Whether to ask now. One who is silent is asked seldom, so that no backlog awaits its return."""
        self._unanswered += 1
        return not self.silent or self._unanswered % _ASK_AGAIN_TICKS == 0

    def heard(self, *, answer: bool = False) -> None:
        self._unanswered = 0
        self.has_answered |= answer


class TableFeed:
    def __init__(
        self,
        access: Access,
        table: str,
        on_state: _Call,
        on_link: _Call,
        on_rights: _Call = lambda: None,
        on_event: Callable[[bytes], None] | None = None,
    ) -> None:
        name = access.username or "display"
        self.state: TableState | None = None
        self.lost: Lost | None = "connecting"
        self.read_only = False  # The table is online, and has never answered the display's own account.
        self._topics, self._on_state, self._on_link, self._on_rights = Topics(table), on_state, on_link, on_rights
        self._replies = self._topics.reply("dealer", name)
        self._address = f"{access.host}:{access.port}"
        self._online = self._unreadable = False
        self._broker, self._table, self._table_to_dealer = _Pulse(), _Pulse(), _Pulse()
        self._dealer: CommandSender | None = None
        self._on_event = on_event
        optional = [self._replies, *([self._topics.event] if on_event else [])]
        topics = [self._topics.state, self._topics.status, *optional]
        self.link = BrokerLink(access, topics, self._receive, self._link_changed, optional=optional)
        self.account = CommandSender(name, "dealer", self.link)

    async def watch(self, wanted: Callable[[], bool], signed_on: Callable[[], CommandSender | None]) -> None:
        """If the display's own account only reads, the table is asked under that of the dealer who is signed on."""
        while True:
            await asyncio.sleep(_TICK_S)
            self._borrow(signed_on() if self.read_only else None)
            if self.link.up and wanted() and self._broker.tick():
                self.link.ping(self._broker_answered)
            if self.link.up and self._online:
                if wanted() or not self._table.has_answered:
                    self._probe(self.account, self._table)
                if wanted() and self._dealer:
                    self._probe(self._dealer, self._table_to_dealer)
            self._judge()

    def _probe(self, person: CommandSender, pulse: _Pulse) -> None:
        if pulse.tick() and person.link.hears(self._topics.reply("dealer", person.name)):
            person.link.publish(self._topics.command("dealer", person.name), _PROBE)

    def _borrow(self, dealer: CommandSender | None) -> None:
        if dealer is not self._dealer:
            self._dealer, self._table_to_dealer = dealer, _Pulse()
            if dealer:
                dealer.link.on_message = lambda _topic, _payload: self._table_to_dealer.heard(answer=True)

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
        if self._on_event and topic == self._topics.event:
            self._on_event(payload)
        elif topic == self._topics.state:
            if self._table_to_dealer.silent:  # The table lives, so the dealer may have lost their rights.
                self._table_to_dealer = _Pulse()
            self._read_state(payload)
        elif topic == self._topics.status:
            self._online = _says_online(payload)
            self._table.heard()
            self._table_to_dealer.heard()
        elif topic == self._replies:
            self._table.heard(answer=True)
        # On joining, the retained status and state come one after the other, and the first alone is no outage.
        if self.state or self._unreadable or self.lost is None:
            self._judge()

    def _read_state(self, payload: bytes) -> None:
        try:
            state = TableState.model_validate_json(payload)
        except ValidationError:
            self._unreadable = bool(payload)  # An empty message only clears the retained one.
            self.state = None
            return
        self.state = state if state.v == VERSION else None
        self._unreadable = self.state is None
        if self.state:
            self._on_state()

    def _judge(self) -> None:
        lost = self._cause()
        if lost != self.lost:
            self.lost = lost
            self._on_link()
        read_only = not self._table.has_answered and (self.read_only or self._table.silent)
        if read_only != self.read_only:
            self.read_only = read_only
            self._on_rights()

    def _cause(self) -> Lost | None:
        if not self.link.tried.is_set():
            return "connecting"
        if not self.link.up or self._broker.silent:
            return "account" if self.link.refused else "broker"
        if self._unreadable:
            return "format"
        if self.state and self.state.clash == "broker":  # Any state may be the other table's.
            return "twin"
        if not self._online or self.state is None or self._table.stopped or self._table_to_dealer.stopped:
            return "table"
        return None


def _says_online(payload: bytes) -> bool:
    try:
        return Status.model_validate_json(payload).online
    except ValidationError:
        return False
