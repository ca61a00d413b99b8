"""Watches a table through its own broker, to learn when it may be stopped and whether it has come back."""

import json
import threading
import time
from contextlib import suppress
from typing import Any, Final, Self

from croupier.config.table import TableConfig
from croupier.messages.topics import Topics
from croupier.mqtt.connection import Connection, Session

# A card that is drawn during a restart is never read. So a break is a bare felt that has been still this long.
QUIET_S: Final = 3.0
_BETWEEN_ROUNDS: Final = ("betting", "burning", "shuffling", "closed")


class TableWatch:
    """Reads the table's state as plain JSON, since during an upgrade it comes from the release before this one."""

    def __init__(self, config: TableConfig) -> None:
        self._topics = topics = Topics(config.table.id)
        self._connection = Connection(config.mqtt.access(), [topics.status, topics.state, topics.link], self)
        self._changed = threading.Condition()
        self._moved_s = time.monotonic()
        self.state: dict[str, Any] = {}
        self.online = self.bridge_is_down = False
        self.failure = "it has not said that it is online"

    def __enter__(self) -> Self:
        self._connection.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.stop()

    @property
    def is_between_rounds(self) -> bool:
        return self.state.get("phase") in _BETWEEN_ROUNDS and not self.state.get("aside")

    @property
    def ledger_is_open(self) -> bool:
        return bool((self.state.get("ledger") or {}).get("open"))

    @property
    def _has_bets(self) -> bool:
        return self.state["phase"] != "closed" and any(seat["stacks"] for seat in self.state["seats"])

    def await_online(self, wait_s: float, *, online: bool = True) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.online == online and bool(self.state), wait_s)

    def await_break(self, until_s: float) -> bool:
        with self._changed:
            while True:
                quiet_in_s = self._moved_s + QUIET_S - time.monotonic()
                if self.online and self.is_between_rounds and not self._has_bets and quiet_in_s <= 0:
                    return True
                if (left_s := until_s - time.monotonic()) <= 0:
                    return False
                self._changed.wait(quiet_in_s if quiet_in_s > 0 else left_s)

    def connected(self, session: Session) -> None:
        pass

    def disconnected(self, cause: str, *, refused: bool) -> None:
        with self._changed:
            self.online, self.failure = False, cause
            self._changed.notify_all()

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        with self._changed, suppress(ValueError):
            if topic == self._topics.link:
                self.bridge_is_down = payload != b"1"
            elif topic == self._topics.status:
                self.online = json.loads(payload).get("online") is True
            else:
                self.state, self._moved_s = json.loads(payload), time.monotonic()
            self._changed.notify_all()
