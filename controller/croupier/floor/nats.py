"""The floor's accounts and rights, as nats-server reads them."""

from collections.abc import Iterable, Iterator
from typing import Final

from croupier.floor.brokers import MAX_PACKET_BYTES
from croupier.floor.passwords import Passwords
from croupier.floor.rights import COMMANDS, RELAYED, Rights

ACCOUNTS: Final = "accounts.conf"

_DELIVERIES: Final = "$MQTT.sub.>"  # nats-server subscribes a client here for QoS 1, and lets no client do so itself.


def account_lines(accounts: dict[str, Rights], passwords: Passwords) -> Iterator[str]:
    yield f"max_payload: {MAX_PACKET_BYTES}"
    yield "accounts { FLOOR {"
    yield "  jetstream: enabled"
    yield "  # A bridge is handed every retained message each time it connects, and its table would take a retained"
    yield "  # command for a new one. So the tables listen to a copy of each command, which is never retained."
    copies = _subject(RELAYED + COMMANDS)
    yield f"  exports: [{{service: {copies}}}]"
    yield f"  imports: [{{service: {{account: FLOOR, subject: {copies}}}, to: {_subject(COMMANDS)}}}]"
    yield "  users: ["
    for name, rights in accounts.items():
        yield f"    {{user: {_quoted(name)}, password: {_quoted(passwords.plain(name))}"
        yield '     allowed_connection_types: ["MQTT"]'
        yield f"     permissions: {{publish: {_subjects(rights.write)}"
        yield f"                   subscribe: {_subjects([*rights.read, _DELIVERIES])}}}}}"
    yield "  ]"
    yield "} }"


def _subjects(topics: Iterable[str]) -> str:
    return f"[{', '.join(map(_subject, topics))}]"


def _subject(topic: str) -> str:
    return _quoted(topic.replace("/", ".").replace("+", "*"))


def _quoted(text: str) -> str:
    """nats-server's parser is not JSON's, and knows no \\u."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
