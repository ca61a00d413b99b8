"""A connection to a broker that comes back by itself.

Each attempt uses a new paho client with a clean session, so paho never queues or repeats anything on its own. Every
call into paho is made under one lock, which lets a publish write to the socket at once from the caller's thread.
"""

import select
import socket
import ssl
import threading
from collections.abc import Callable, Sequence
from typing import Any, Final, Protocol

import paho.mqtt.client as paho
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.reasoncodes import ReasonCode

from croupier.config.broker import Access

RETRY_S: Final = 0.5
MAX_UNACKNOWLEDGED: Final = 5000
_POLL_S: Final = 0.25


class Listener(Protocol):
    """Called on the connection's thread. These must neither block nor raise."""

    def connected(self, session: "Session") -> None:
        """The subscriptions are in place."""

    def disconnected(self, cause: str, *, refused: bool) -> None:
        """An attempt failed or a session ended. `refused` says that the broker turned the account down."""

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None: ...


class Session:
    """One stay at the broker. Once it has ended it publishes nothing, so nothing can arrive out of turn."""

    def __init__(self, client: paho.Client) -> None:
        self.client = client
        self.lock = threading.RLock()
        self.open = False
        self.awaited: dict[int, Callable[[], None] | None] = {}

    def publish(
        self, topic: str, payload: str | bytes, *, retain: bool = False, then: Callable[[], None] | None = None
    ) -> bool:
        """At QoS 1. `then` is called on the connection's thread once the broker has it."""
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
        client_id: str = "",
        will: tuple[str, str] | None = None,
        keepalive_s: int = 5,
    ) -> None:
        """`will` is a topic and a payload, which the broker retains if this end goes silent."""
        self._access, self._subscriptions, self._listener = access, subscriptions, listener
        self._client_id, self._will, self._keepalive_s = client_id, will, keepalive_s
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="mqtt", daemon=True)
        self._refusal: ReasonCode | None = None
        self.session: Session | None = None  # while connected and subscribed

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
        while not self._stopping.is_set():
            session = self._new_session()
            self._refusal = None
            try:
                session.client.connect(self._access.host, self._access.port, self._keepalive_s)
                self._serve(session)
                cause = "the connection was closed"
            except ssl.SSLError as error:
                cause = f"TLS failed ({error.reason or error}); check ca_file, cert_file and the broker's name"
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", None) or str(error)
            with session.lock:
                session.open, self.session = False, None
                if sock := session.client.socket():
                    sock.close()
            if self._refusal is not None:
                cause = f"it refused the connection ({self._refusal}); check the username and password"
            if not self._stopping.is_set():
                self._listener.disconnected(cause, refused=self._refusal is not None)
            self._stopping.wait(RETRY_S)

    def _serve(self, session: Session) -> None:
        client = session.client
        while (sock := client.socket()) and not self._stopping.is_set():
            pending = isinstance(sock, ssl.SSLSocket) and sock.pending()
            readable, _, _ = select.select([sock], [sock] if client.want_write() else [], [], 0 if pending else _POLL_S)
            with session.lock:
                if self.session is session and not session.open:
                    return  # a publish failed
                if (readable or pending) and client.loop_read():
                    return
                if (client.want_write() and client.loop_write()) or client.loop_misc():
                    return

    def _new_session(self) -> Session:
        access = self._access
        client = paho.Client(CallbackAPIVersion.VERSION2, self._client_id, reconnect_on_failure=False)
        session = Session(client)
        client.max_inflight_messages = 0
        if access.username:
            client.username_pw_set(access.username, access.password)
        if access.tls:
            client.tls_set_context(access.tls)
        if self._will:
            client.will_set(*self._will, qos=1, retain=True)

        def on_socket_open(_client: paho.Client, _data: Any, sock: Any) -> None:
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def on_connect(_client: paho.Client, _data: Any, _flags: Any, reason: ReasonCode, _properties: Any) -> None:
            if reason.is_failure:
                self._refusal = reason
            elif self._subscriptions:
                client.subscribe([(topic, 1) for topic in self._subscriptions])
            else:
                on_subscribe()

        def on_subscribe(*_: Any) -> None:
            session.open, self.session = True, session
            self._listener.connected(session)

        def on_message(_client: paho.Client, _data: Any, message: paho.MQTTMessage) -> None:
            # The embedded broker hands over retained messages that nobody asked for.
            if not message.retain or any(paho.topic_matches_sub(sub, message.topic) for sub in self._subscriptions):
                self._listener.received(message.topic, bytes(message.payload), retained=bool(message.retain))

        def on_publish(_client: paho.Client, _data: Any, mid: int, *_: Any) -> None:
            if then := session.awaited.pop(mid, None):
                then()

        client.on_socket_open, client.on_connect, client.on_subscribe = on_socket_open, on_connect, on_subscribe
        client.on_message, client.on_publish = on_message, on_publish
        return session
