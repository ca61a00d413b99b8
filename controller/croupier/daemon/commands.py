"""The daemon's ear at the broker. It runs on the connection's thread, and only parses and queues."""

import logging
from typing import Final

from croupier.config.broker import Access
from croupier.daemon.engine import refused
from croupier.daemon.id_clash import IdClash
from croupier.daemon.inbox import Inbox, Request
from croupier.games.terms import Refusal
from croupier.messages.commands import Resend
from croupier.messages.parsing import Malformed, parse_command
from croupier.messages.topics import MAX_NAME, Topics, is_name
from croupier.mqtt.connection import Session
from croupier.words import Language, _

log = logging.getLogger(__name__)

_BUSY: Final = Refusal("busy", _("Too many commands at once. Wait for each reply, and send this one again."))


class CommandListener:
    def __init__(self, inbox: Inbox, topics: Topics, access: Access, language: Language, id_clash: IdClash) -> None:
        self._inbox, self._topics, self._language, self._id_clash = inbox, topics, language, id_clash
        self._broker = f"{access.host}:{access.port}"
        self._session: Session | None = None
        self._logged: set[bool] = set()  # An outage is logged once, and again if the account is then refused.

    @property
    def subscriptions(self) -> list[str]:
        """In this order, what the broker has retained of a duplicate comes before any command."""
        return [self._topics.status, self._topics.state, self._topics.command("+", "+")]

    def connected(self, session: Session) -> None:
        log.info("Connected to the broker at %s.", self._broker)
        self._session, self._logged = session, set()
        self._inbox.wake()

    def disconnected(self, cause: str, *, refused: bool) -> None:
        if refused not in self._logged:
            log.warning("No broker at %s: %s. Play goes on, and the table keeps trying.", self._broker, cause)
        self._logged.add(refused)

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        if topic in (self._topics.status, self._topics.state):
            hear = self._id_clash.heard_status if topic == self._topics.status else self._id_clash.heard_state
            if hear(payload, retained=retained):
                self._inbox.wake()
            return
        role, who = ["", *topic.split("/")][-2:]
        # A retained command is an old one. No reply could go to a topic that a lax broker let hold a wildcard.
        if retained or topic != self._topics.command(role, who) or set(topic) & set("+#"):
            return
        command = parse_command(payload)
        if not is_name(who) or len(role) > MAX_NAME:
            command = Malformed(command.id, f"a name in a topic is 1 to {MAX_NAME} printable characters")
        if role == "pit" and isinstance(command, Resend):
            self._id_clash.heard_pit(command)
        refusal = None
        if not isinstance(command, Malformed):
            if self._id_clash.is_for_the_duplicate(command):
                return
            refusal = self._id_clash.refusal(role, command)
        if (refusal or not self._inbox.put_request(Request(role, who, command))) and self._session:
            reply = refused(command.id, refusal or _BUSY, self._language)
            self._session.publish(self._topics.reply(role, who), reply.encode())
