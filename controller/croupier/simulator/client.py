"""A simulated person's seat at the broker: sees the state and the events, and sends commands."""

import json
import secrets
import threading
from collections.abc import Callable
from typing import Any, Self

from croupier.config.broker import Access
from croupier.messages.reply import Reply
from croupier.messages.state import Status, TableState
from croupier.messages.topics import Topics
from croupier.mqtt.connection import Connection, Session


class TableClient:
    def __init__(
        self, access: Access, table: str, who: str, on_event: Callable[[dict[str, Any]], None] | None = None
    ) -> None:
        """`on_event` is called on the connection's thread."""
        self.state: TableState | None = None
        self.online = False
        self._topics, self._who, self._on_event = Topics(table), who, on_event
        self._reply: Reply | None = None
        self._changed = threading.Condition()
        topics = [self._topics.status, self._topics.state, self._topics.reply("+", who)]
        self._connection = Connection(access, topics + [self._topics.event] * bool(on_event), self)

    def __enter__(self) -> Self:
        self._connection.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.stop()

    def wait(self, holds: Callable[[TableState], object], timeout_s: float) -> TableState | None:
        """The state, once the table is online and this holds of it; None if the time runs out."""
        with self._changed:
            found = self._changed.wait_for(lambda: self.online and self.state and holds(self.state), timeout_s)
            return self.state if found else None

    def send(self, do: str, role: str = "dealer", timeout_s: float = 5, **fields: object) -> Reply | None:
        command_id, session = secrets.token_hex(8), self._connection.session
        payload = json.dumps({"id": command_id, "do": do} | fields)
        if not session or not session.publish(self._topics.command(role, self._who), payload):
            return None
        with self._changed:
            answered = self._changed.wait_for(lambda: self._reply and self._reply.id == command_id, timeout_s)
            return self._reply if answered else None

    def connected(self, session: Session) -> None:
        pass

    def disconnected(self, cause: str, *, refused: bool) -> None:
        self.online = False

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        if topic == self._topics.event and self._on_event:
            self._on_event(json.loads(payload))
            return
        with self._changed:
            if topic == self._topics.status:
                self.online = Status.model_validate_json(payload).online
            elif topic == self._topics.state:
                self.state = TableState.model_validate_json(payload)
            else:
                self._reply = Reply.model_validate_json(payload)
            self._changed.notify_all()
