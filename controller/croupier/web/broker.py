"""A broker connection for an event loop, and commands sent over it."""

import asyncio
import json
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, Final

from pydantic import ValidationError

from croupier.config.broker import Access, Address
from croupier.messages.reply import Reply
from croupier.messages.topics import Topics
from croupier.mqtt.connection import Connection, Session

_MAX_WAITING: Final = 10_000
_SEND_AGAIN_S: Final = 1.5


class BrokerLink:
    """Make it inside the running loop. Its callbacks run there, in order. It reconnects until `close`.

    If the loop falls 10,000 messages behind, further ones are lost.
    """

    def __init__(
        self,
        access: Access,
        subscriptions: Sequence[str],
        on_message: Callable[[str, bytes], object] = lambda _topic, _payload: None,
        on_change: Callable[[], object] = lambda: None,
        *,
        optional: Collection[str] = (),
    ) -> None:
        self.cause: str | None = None  # This says why the last attempt or session ended.
        self.refused = False  # Says whether the broker turned the account down.
        self.address: Address | None = None  # This is the address of its latest session.
        self.losses = 0  # This many sessions have ended.
        self.tried = asyncio.Event()  # It is set once the first attempt has succeeded or failed.
        self.on_message, self._on_change = on_message, on_change
        self._loop = asyncio.get_running_loop()
        self._up = asyncio.Event()
        self._room = threading.Semaphore(_MAX_WAITING)
        self._awaited: dict[tuple[str, str], asyncio.Future[Reply]] = {}
        self._connection = Connection(access, subscriptions, self, optional=optional)
        self._connection.start()

    @property
    def up(self) -> bool:
        return self._up.is_set()

    async def until_up(self) -> None:
        await self._up.wait()

    async def close(self) -> None:
        self._up.clear()
        await asyncio.to_thread(self._connection.stop)

    def publish(self, topic: str, payload: str) -> bool:
        session = self._connection.session
        return session is not None and session.publish(topic, payload)

    def hears(self, topic: str) -> bool:
        session = self._connection.session
        return session is not None and session.hears(topic)

    def ping(self, answered: Callable[[], object]) -> None:
        """A round trip to the broker that any account may make: leaving a topic that it never joined."""
        if session := self._connection.session:
            with session.lock:
                session.client.on_unsubscribe = lambda *_: self._call(answered)
                session.client.unsubscribe("croupier/ping")

    async def command(
        self, table: str, role: str, who: str, command: Mapping[str, Any], wait_s: float = 4.5
    ) -> Reply | None:
        """Sends a command, which has its `id`, until it is answered.

        None says that no answer came. Under MQTT 3.1.1 that is also all that is seen of a denial by the broker's ACL.
        Some brokers hang up on a denied publish, so nothing is sent to a table whose replies the account may not read.
        """
        topics = Topics(table)
        key = topics.reply(role, who), command["id"]
        reply = self._awaited.setdefault(key, self._loop.create_future())
        try:
            for _ in range(max(1, round(wait_s / _SEND_AGAIN_S))):
                heard = await self._listen(key[0], wait_s)
                if not heard or not self.publish(topics.command(role, who), json.dumps(command)):
                    return None
                if (await asyncio.wait([reply], timeout=min(wait_s, _SEND_AGAIN_S)))[0]:
                    return reply.result()
            return None
        finally:
            self._awaited.pop(key, None)

    async def _listen(self, topic: str, wait_s: float) -> bool:
        session, answered = self._connection.session, asyncio.Event()
        # At QoS 0, of which a cluster keeps no record. A reply that is lost is asked for again.
        if session and not session.hears(topic) and session.subscribe([topic], 0, lambda: self._call(answered.set)):
            with suppress(TimeoutError):
                await asyncio.wait_for(answered.wait(), wait_s)
        return self.hears(topic)

    def connected(self, session: Session) -> None:
        self.address = session.address
        self._call(self._change, True, None, False)

    def disconnected(self, cause: str, *, refused: bool) -> None:
        self._call(self._change, False, cause, refused)

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        if self._room.acquire(blocking=False):
            self._call(self._deliver, topic, payload)

    def _call(self, function: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(function, *arguments)

    def _change(self, up: bool, cause: str | None, refused: bool) -> None:
        changed = (up, cause) != (self.up, self.cause)
        self.losses += self.up and not up
        self.cause, self.refused = cause, refused
        if up:
            self._up.set()
        else:
            self._up.clear()
        self.tried.set()
        if changed:
            self._on_change()

    def _deliver(self, topic: str, payload: bytes) -> None:
        self._room.release()
        if any(topic == awaited for awaited, _ in self._awaited):
            with suppress(ValidationError):
                reply = Reply.model_validate_json(payload)
                waiter = self._awaited.get((topic, reply.id or ""))
                if waiter and not waiter.done():
                    waiter.set_result(reply)
        self.on_message(topic, payload)
