"""Signs in at the broker under a client id of its own, with no will, and publishes nothing."""

import secrets
import threading
from collections.abc import Iterator
from typing import Final

from croupier.config.broker import Access, is_loopback
from croupier.config.credentials import credential
from croupier.config.table import TableConfig
from croupier.doctor.findings import Finding
from croupier.doctor.host import is_open_to_all
from croupier.messages.topics import Topics
from croupier.mqtt.connection import Connection, Session
from croupier.mqtt.embedded import free_port

_ANSWER_S: Final = 10
_RETAINED_S: Final = 0.3


class _Visit:
    def __init__(self, access: Access, topic: str) -> None:
        self.failure: str | None = "it does not answer as an MQTT broker"
        self.refused = False
        self.retained: bytes | None = None
        self._answered, self._heard = threading.Event(), threading.Event()
        connection = Connection(access, [topic], self, client_id=f"croupier-doctor-{secrets.token_hex(3)}")
        connection.start()
        try:
            if self._answered.wait(_ANSWER_S) and not self.failure:
                self._heard.wait(_RETAINED_S)
        finally:
            connection.stop()

    def connected(self, session: Session) -> None:
        self.failure = None
        self._answered.set()

    def disconnected(self, cause: str, *, refused: bool) -> None:
        self.failure, self.refused = cause, refused
        self._answered.set()

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        self.retained = payload
        self._heard.set()


def check_broker(config: TableConfig, access: Access, display: Access, *, running: bool) -> Iterator[Finding]:
    mqtt, topic, where = config.mqtt, Topics(config.table.id).link, f"{access.host}:{access.port}"
    if mqtt.embedded and not running:
        if free_port(mqtt.port) == mqtt.port:
            yield Finding("ok", "broker", f"Port {mqtt.port} is free for the embedded broker, which has no accounts.")
        else:
            remedy = "Stop what is using it, change mqtt.port, or remove `embedded` to use that broker."
            yield Finding("FAIL", "broker", f"The embedded broker cannot listen on port {mqtt.port}. {remedy}")
        return
    visit = _Visit(access, topic)
    yield _finding("broker", "[mqtt]", access, visit)
    if config.display.username and not visit.failure:
        yield _finding("display", "[display]", display, _Visit(display, topic))
    if visit.retained == b"1":
        yield Finding("ok", "floor", "The bridge to the floor's broker is up.")
    elif visit.retained == b"0":
        remedy = "Check the network and the floor's broker; /var/log/mosquitto/mosquitto.log has the cause."
        yield Finding("FAIL", "floor", f"The bridge is down. The table can play, but the pit cannot see it. {remedy}")
    if access.password and not access.tls and not is_loopback(access.host):
        yield Finding("warn", "broker", f"The password goes to {where} in the clear. Set mqtt.ca_file to use TLS.")
    for secret in filter(None, (mqtt.password_file, mqtt.key_file, config.display.password_file)):
        if is_open_to_all(credential(secret)):
            yield Finding("warn", "secrets", f"Every user can read {secret}. Run: sudo chmod 600 '{secret}'")


def _finding(subject: str, section: str, access: Access, visit: _Visit) -> Finding:
    where = f"{access.host}:{access.port}"
    if not visit.failure:
        return Finding("ok", subject, f"{where} admits {access.username or 'a client with no account'}.")
    remedy = (
        f"They are in {section}. If the broker's accounts are new: sudo systemctl reload mosquitto"
        if visit.refused
        else "Check `host`, `port` and `ca_file` in [mqtt], and that it runs: systemctl status mosquitto"
    )
    return Finding("FAIL", subject, f"No broker at {where}: {visit.failure}. {remedy}")
