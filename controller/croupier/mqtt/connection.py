"""A connection to a broker that comes back by itself, at the next node if the broker is a cluster.

Each attempt uses a new paho client with a clean session, so paho never queues or repeats anything on its own. Every
call into paho is made under one lock, which lets a publish write to the socket at once from the caller's thread.
"""

import itertools
import secrets
import select
import socket
import ssl
import threading
import time
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, Final, Protocol

import paho.mqtt.client as paho
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.reasoncodes import ReasonCode

from croupier.config.broker import Access, Address
from croupier.mqtt.read_ahead import MOST_AT_ONCE, ReadAheadClient

RETRY_S: Final = 0.5
MAX_UNACKNOWLEDGED: Final = 5000
_POLL_S: Final = 0.25
_SUBSCRIBED_S: Final = 10  # A node that has lost its cluster may answer pings, and nothing else.
# These are paho's names for CONNACK 4 and 5.
_ACCOUNT_REFUSALS: Final = ("Bad user name or password", "Not authorized")


class Listener(Protocol):
    """These are called on the connection's thread, and must neither block nor raise."""

    def connected(self, session: "Session") -> None:
        """The subscriptions are in place."""

    def disconnected(self, cause: str, *, refused: bool) -> None:
        """A session ended, or none could begin. `refused` says that the broker turned the account down."""

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None: ...


class Session:
    """One stay at the broker. Once it has ended it publishes nothing, so nothing can arrive out of turn."""

    def __init__(self, client: ReadAheadClient, address: Address) -> None:
        self.client, self.address = client, address
        self.lock = threading.RLock()
        self.open = False
        self.awaited: dict[int, Callable[[], None] | None] = {}
        self.granted: frozenset[str] = frozenset()
        # This says why the broker would not have the session, and whether the account was the cause.
        self.failure: tuple[str, bool] | None = None
        self._subscribing: dict[int, tuple[Sequence[str], Callable[[], object]]] = {}

    def hears(self, topic: str) -> bool:
        """Whether the broker granted a subscription that covers it. Some grant everything, and deliver less."""
        return topic in self.granted or any(
            "+" in each and paho.topic_matches_sub(each, topic) for each in self.granted
        )

    def subscribe(self, topics: Sequence[str], qos: int, then: Callable[[], object]) -> bool:
        """`then` is called on the connection's thread once the broker has granted or refused each."""
        with self.lock:
            if len(self._subscribing) >= MAX_UNACKNOWLEDGED:
                return False
            _, mid = self.client.subscribe([(topic, qos) for topic in topics])
            if mid is not None:
                self._subscribing[mid] = topics, then
            return mid is not None

    def subscribed(self, mid: int, reasons: Sequence[ReasonCode]) -> None:
        if asked := self._subscribing.pop(mid, None):
            topics, then = asked
            self.granted |= {topic for topic, reason in zip(topics, reasons, strict=False) if not reason.is_failure}
            then()

    def publish(
        self, topic: str, payload: str | bytes, *, retain: bool = False, then: Callable[[], None] | None = None
    ) -> bool:
        """Publishes at QoS 1. `then` is called on the connection's thread once the broker has it."""
        with self.lock:
            if not self.open or len(self.awaited) >= MAX_UNACKNOWLEDGED:
                return False
            sent = self.client.publish(topic, payload, 1, retain)
            self.awaited[sent.mid] = then
            self.open = sent.rc == MQTTErrorCode.MQTT_ERR_SUCCESS
            return self.open


class Connection:
    def __init__(
        self,
        access: Access,
        subscriptions: Sequence[str],
        listener: Listener,
        *,
        optional: Collection[str] = (),
        client_id: str = "",
        will: tuple[str, str] | None = None,
        keepalive_s: int = 5,
        qos: int = 1,
        read_bytes: int = MOST_AT_ONCE,
    ) -> None:
        """The broker must grant each subscription that is not also in `optional`.

        `will` is a topic and a payload, which the broker retains if this end goes silent.
        """
        self._access, self._subscriptions, self._listener = access, subscriptions, listener
        self._needed = [topic for topic in subscriptions if topic not in optional]
        self._client_id, self._will, self._keepalive_s = client_id, will, keepalive_s
        self._qos, self._read_bytes = qos, read_bytes
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="mqtt", daemon=True)
        self.session: Session | None = None  # There is one only while connected and subscribed.

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Says goodbye to the broker, so that the will is not sent."""
        self._stopping.set()
        if session := self.session:
            with session.lock:
                session.open = False
                session.client.disconnect()
        self._thread.join(1)

    def _run(self) -> None:
        addresses, failed = self._access.addresses, 0
        for address in itertools.cycle(addresses):
            session = self._new_session(address)
            cause, refused = self._stay(session)
            was_up, self.session, failed = self.session is session, None, failed + 1
            if self._stopping.is_set():
                return
            if was_up or refused or failed == len(addresses):
                failed = 0
                self._listener.disconnected(f"{address}: {cause}" if self._access.others else cause, refused=refused)
                if self._stopping.wait(RETRY_S):
                    return

    def _stay(self, session: Session) -> tuple[str, bool]:
        """Gives why it ended, and whether the broker turned the account down."""
        try:
            session.client.connect(*session.address, self._keepalive_s)
            self._serve(session)
            cause = "the connection was closed"
        except ssl.SSLError as error:
            cause = f"TLS failed ({error.reason or error}); check ca_file, cert_file and the broker's name"
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or str(error)
        with session.lock:
            session.open = False
            if sock := session.client.socket():
                sock.close()
        return session.failure or (cause, False)

    def _serve(self, session: Session) -> None:
        client, patience_s = session.client, time.monotonic() + _SUBSCRIBED_S
        while (sock := client.socket()) and not self._stopping.is_set():
            if session.failure:
                client.disconnect()  # A clean disconnection keeps the broker from sending the will.
                return
            if self.session is not session and time.monotonic() > patience_s:
                raise TimeoutError("it does not answer")
            pending = isinstance(sock, ssl.SSLSocket) and sock.pending()
            readable, _, _ = select.select([sock], [sock] if client.want_write() else [], [], 0 if pending else _POLL_S)
            with session.lock:
                if self.session is session and not session.open:
                    return  # A publish failed.
                if (readable or pending) and client.loop_read():
                    return
                while client.has_read_ahead:
                    if client.loop_read():
                        return
                if (client.want_write() and client.loop_write()) or client.loop_misc():
                    return

    def _new_session(self, address: Address) -> Session:
        # A broker may refuse to make up an id, and need not take one of over 23 characters.
        access, client_id = self._access, self._client_id or f"croupier{secrets.token_hex(7)}"
        client = ReadAheadClient(CallbackAPIVersion.VERSION2, client_id, reconnect_on_failure=False)
        session = Session(client, address)
        client.max_inflight_messages, client.bytes_at_once = 0, self._read_bytes
        if access.username:
            client.username_pw_set(access.username, access.password)
        if access.tls:
            client.tls_set_context(access.tls)
        if self._will:
            client.will_set(*self._will, qos=1, retain=True)

        def on_socket_open(_client: paho.Client, _data: Any, sock: Any) -> None:
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def on_connect(_client: paho.Client, _data: Any, _flags: Any, reason: ReasonCode, _properties: Any) -> None:
            if str(reason) in _ACCOUNT_REFUSALS:
                session.failure = f"it refused the connection ({reason}); check the username and password", True
            elif reason.is_failure:
                session.failure = f"it cannot take the connection ({reason}); see the broker's log", False
            elif self._subscriptions:
                # A cluster replicates a subscription of QoS 1, which can take it many tries while a node is down.
                session.subscribe(self._subscriptions, 0 if access.others else self._qos, begin)
            else:
                begin()

        def begin() -> None:
            if lacking := ", ".join(topic for topic in self._needed if topic not in session.granted):
                session.failure = f"it refused the subscription to {lacking}; let this account read that", True
            else:
                session.open, self.session = True, session
                self._listener.connected(session)

        def on_subscribe(_client: paho.Client, _data: Any, mid: int, reasons: list[ReasonCode], *_: Any) -> None:
            session.subscribed(mid, reasons)

        def on_message(_client: paho.Client, _data: Any, message: paho.MQTTMessage) -> None:
            # The embedded broker hands over retained messages that nobody asked for.
            if not message.retain or any(paho.topic_matches_sub(sub, message.topic) for sub in self._subscriptions):
                self._listener.received(message.topic, bytes(message.payload), retained=bool(message.retain))

        def on_publish(_client: paho.Client, _data: Any, mid: int, *_: Any) -> None:
            if then := session.awaited.pop(mid, None):
                then()

        client.on_socket_open, client.on_connect, client.on_subscribe = on_socket_open, on_connect, on_subscribe
        client.on_message, client.on_publish = on_message, on_publish
        client.on_plain_message = partial(self._listener.received, retained=False)
        return session
