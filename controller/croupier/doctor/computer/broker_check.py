"""Signs in at the broker under a client id of its own, with no will. It publishes only an echo for the bridge."""

import secrets
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Final, Self

from croupier.config.broker import Access, is_loopback
from croupier.config.credentials import credential
from croupier.config.table import TableConfig
from croupier.doctor.computer.host import is_open_to_all
from croupier.doctor.findings import Finding
from croupier.floor.rights import LEAVING, RETURNED
from croupier.messages.topics import Topics, echo_topic
from croupier.mqtt.connection import Connection, Session
from croupier.mqtt.embedded import free_port

# Each node gets this long. A connection gives up sooner, so it is the connection that names the cause.
_ANSWER_S: Final = 12
_RETAINED_S: Final = 0.3
_ECHO_S: Final = 1.0
_ECHOES: Final = 4

_ANYONE: Final = "so anyone at the screen can act as a supervisor"
_GIVE_ACCOUNTS: Final = "For a table on its own, run: sudo croupier staff. On a floor, deploy its list."
_SEE_THE_LOG: Final = "Check the network and the floor's broker; /var/log/mosquitto/mosquitto.log has the cause."


class _Visit:
    def __init__(self, access: Access, needed: list[str], optional: list[str]) -> None:
        self.access = access
        self.failure: str | None = "it does not answer as an MQTT broker"
        self.refused = False
        self.heard: dict[str, bytes] = {}
        self._answered, self._changed = threading.Event(), threading.Condition()
        client_id = f"croupier-doctor-{secrets.token_hex(3)}"
        self.connection = Connection(access, needed + optional, self, optional=optional, client_id=client_id)

    def __enter__(self) -> Self:
        self.connection.start()
        self._answered.wait(_ANSWER_S * len(self.access.addresses))
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.stop()

    def until(self, holds: Callable[[], bool], wait_s: float) -> bool:
        with self._changed:
            return self._changed.wait_for(holds, wait_s)

    def connected(self, session: Session) -> None:
        self.failure = None
        self._answered.set()

    def disconnected(self, cause: str, *, refused: bool) -> None:
        self.failure, self.refused = cause, refused
        self._answered.set()

    def received(self, topic: str, payload: bytes, *, retained: bool) -> None:
        with self._changed:
            self.heard[topic] = payload
            self._changed.notify()


def check_broker(config: TableConfig, access: Access, display: Access, *, running: bool) -> Iterator[Finding]:
    mqtt, topics = config.mqtt, Topics(config.table.id)
    if mqtt.embedded:
        if not running and free_port(mqtt.port) != mqtt.port:
            remedy = "Stop what is using it, change mqtt.port, or remove `embedded` to use that broker."
            yield Finding("FAIL", "broker", f"The embedded broker cannot listen on port {mqtt.port}. {remedy}")
        remedy = f"For real play, remove `embedded` and install Mosquitto. {_GIVE_ACCOUNTS}"
        yield Finding("FAIL", "accounts", f"The embedded broker has no accounts, {_ANYONE}. {remedy}")
        return
    leaving, returned = (way + echo_topic(topics.table) for way in (LEAVING, RETURNED))
    with _Visit(access, [topics.command("+", "+")], [topics.link, leaving, returned]) as visit:
        yield _finding("broker", "[mqtt]", visit)
        # A client's certificate stands in for an account.
        if not visit.failure and not mqtt.cert_file and _admits_anyone(access):
            yield Finding(
                "FAIL", "accounts", f"The broker admits a client with no account, {_ANYONE}. {_GIVE_ACCOUNTS}"
            )
        if config.display.username and not visit.failure:
            with _Visit(display, [topics.state, topics.status], []) as screen:
                yield _finding("display", "[display]", screen)
        if not visit.failure and visit.until(lambda: topics.link in visit.heard, _RETAINED_S):
            yield _bridge(visit, topics.link, leaving, returned)
    remote = ", ".join(str(address) for address in access.addresses if not is_loopback(address.host))
    if access.password and not access.tls and remote:
        yield Finding("warn", "broker", f"The password goes to {remote} in the clear. Set mqtt.ca_file to use TLS.")
    for secret in filter(None, (mqtt.password_file, mqtt.key_file, config.display.password_file)):
        if is_open_to_all(credential(secret)):
            yield Finding("warn", "secrets", f"Every user can read {secret}. Run: sudo chmod 600 '{secret}'")


def _admits_anyone(access: Access) -> bool:
    with _Visit(replace(access, username=None, password=None), [], []) as stranger:
        return not stranger.failure


def _bridge(visit: _Visit, link: str, leaving: str, returned: str) -> Finding:
    """Before 2.0.15, Mosquitto leaves "1" on the link when a bridge freezes. Only a round trip proves one."""
    echo = secrets.token_hex(8).encode()
    for _ in range(_ECHOES):
        if (session := visit.connection.session) and session.hears(leaving):
            session.publish(leaving, echo)
        if visit.until(lambda: visit.heard.get(returned) == echo, _ECHO_S):
            return Finding("ok", "floor", "The bridge is up: a message went to the floor's broker and came back.")
        if leaving not in visit.heard:  # This broker's files do not allow the echo.
            break
    if visit.heard[link] != b"1":
        text = f"The bridge is down. The table can play, but the pit cannot see it. {_SEE_THE_LOG}"
        return Finding("FAIL", "floor", text)
    if leaving in visit.heard:
        text = (
            f"The bridge calls itself up, but a message to the floor's broker did not come back. {_SEE_THE_LOG} "
            "If the pit does see this table, the floor's files are older than the table's: install its new folder."
        )
        return Finding("FAIL", "floor", text)
    text = (
        "The bridge calls itself up, as a frozen one may, and this broker's files give no way to prove it. "
        "Run `croupier floor` again, and install the floor's folder and then this table's."
    )
    return Finding("warn", "floor", text)


def _finding(subject: str, section: str, visit: _Visit) -> Finding:
    where = f"{visit.access.host}:{visit.access.port}"
    if session := visit.connection.session:
        account = visit.access.username or "a client with no account"
        return Finding("ok", subject, f"{session.address} admits {account}.")
    if not visit.refused:
        remedy = "Check `host`, `port` and `ca_file` in [mqtt], and that it runs: systemctl status mosquitto"
    elif visit.access.username:
        remedy = f"The account is in {section}. If the broker's accounts are new: sudo systemctl reload mosquitto"
    else:
        remedy = f"The config names no account. {_GIVE_ACCOUNTS}"
    return Finding("FAIL", subject, f"No broker at {where}: {visit.failure}. {remedy}")
