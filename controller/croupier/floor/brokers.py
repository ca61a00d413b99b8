"""The settings of a table's Mosquitto and of the floor's, as lines of their config files."""

import hashlib
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from croupier.config.floor import RELAY, FloorSection, FloorTable
from croupier.floor import rights
from croupier.messages.topics import Topics, echo_topic

CONFIG: Final = "croupier.conf"
ACL: Final = "acl"
ACCOUNTS: Final = "accounts"
CA: Final = "ca.pem"
CERTIFICATE: Final = "floor.pem"
KEY: Final = "floor.key"

MAX_PACKET_BYTES: Final = 2 * 1024 * 1024  # A page of resent events is several hundred KB.
_MAX_COMMAND_PACKET_BYTES: Final = 16 * 1024  # This is twice what a table accepts.
_OPEN_FILES: Final = 16384  # This is twice the most tables and people that a list can hold.
_MIB: Final = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Home:
    """Where a broker will find its files, and whom it runs as if that is not Mosquitto's own user."""

    folder: Path
    user: str | None = None


def table_settings(floor: FloorSection, table: FloorTable, bridge_password: str, home: Home) -> list[str]:
    relay, echo = rights.command_prefix(floor), echo_topic(table.id)
    # nats-server would store a command of QoS 1, and might deliver it again long afterwards.
    inward = f"in {0 if floor.external == 'nats' else 1}" + (f' "" {relay}' if relay else "")
    # Each table starts at a node of its own, so that they share the load.
    first = zlib.crc32(table.id.encode()) % len(floor.addresses)
    addresses = floor.addresses[first:] + floor.addresses[:first]
    return [
        *_common(home, queued_messages=1000, queued_bytes=16 * _MIB),
        "",
        *_on_loopback(table.port),
        "",
        *_bridge(" ".join(map(str, addresses)), table.bridge, bridge_password),
        *(["round_robin true"] if floor.other_hosts else []),
        "keepalive_interval 5",
        f"bridge_max_packet_size {MAX_PACKET_BYTES}",
        f"notification_topic {Topics(table.id).link}",
        *(["try_private false"] if floor.external else []),
        *([f"bridge_cafile {home.folder / CA}"] if floor.tls else []),
        *(f"topic {topic} out 1" for topic in rights.outbound(table.id)),
        *(f"topic {topic} {inward}" for topic in rights.inbound(table.id)),
        f"topic {echo} out 0 {rights.LEAVING}",
        f"topic {echo} in 0 {rights.RETURNED} {rights.echo_prefix(floor)}".strip(),
    ]


def lone_settings(port: int, home: Home) -> list[str]:
    return [*_common(home, queued_messages=1000, queued_bytes=16 * _MIB), "", *_on_loopback(port)]


def _on_loopback(port: int) -> list[str]:
    return [f"listener {port} 127.0.0.1", "max_connections 256"]


def floor_settings(floor: FloorSection, relay_password: str, home: Home) -> list[str]:
    tls = [f"certfile {home.folder / CERTIFICATE}", f"keyfile {home.folder / KEY}", "tls_version tlsv1.2"]
    return [
        *_common(home, queued_messages=20_000, queued_bytes=64 * _MIB),
        "",
        f"listener {floor.local_port} 127.0.0.1",
        "",
        f"listener {floor.port} {floor.listen or ''}".strip(),
        *(tls if floor.tls else []),
        "",
        "# A bridge is handed every retained message each time it connects, and its table would take a retained",
        "# command for a new one. So the tables listen to a copy of each command, which is never retained.",
        *_bridge(f"127.0.0.1:{floor.local_port}", RELAY, relay_password),
        "keepalive_interval 3600",
        f"bridge_max_packet_size {_MAX_COMMAND_PACKET_BYTES}",
        "bridge_outgoing_retain false",
        "notifications false",
        # At QoS 1, Mosquitto 2.0.11 stalls a bridge once it has dropped a few oversized messages.
        *(f'topic {topic} out 0 "" {rights.RELAYED}' for topic in (rights.COMMANDS, rights.ECHOES)),
    ]


def floor_unit(floor: FloorSection) -> list[str]:
    """Gives a drop-in for mosquitto.service. A table gets none: its broker must not wait for the network."""
    waits = ["# It cannot listen on one address until the computer has that address.", "[Unit]"]
    waits += ["Wants=network-online.target", "After=network-online.target", ""]
    return [
        *(waits if floor.listen else []),
        "# Each table and each person is an open file, and systemd allows only 1,024.",
        "[Service]",
        f"LimitNOFILE={_OPEN_FILES}",
    ]


def _common(home: Home, queued_messages: int, queued_bytes: int) -> list[str]:
    return [
        *([f"user {home.user}"] if home.user else []),
        "allow_anonymous false",
        # Where Mosquitto is 2.1 or later, install.sh hands these two files to its plugins.
        f"password_file {home.folder / ACCOUNTS}",
        f"acl_file {home.folder / ACL}",
        "set_tcp_nodelay true",
        f"max_packet_size {MAX_PACKET_BYTES}",
        f"max_queued_messages {queued_messages}",
        f"max_queued_bytes {queued_bytes}",
        "# The journals are the record. A broker's own store would only bring old messages back after a restart.",
        "persistence false",
        "persistent_client_expiration 1h",
    ]


def _bridge(address: str, account: str, password: str) -> list[str]:
    # Any account may throw a client off by connecting under its id, so the id cannot be guessed.
    client_id = f"{account}-{hashlib.sha256(password.encode()).hexdigest()[:12]}"
    return [
        f"connection {account}",
        f"address {address}",
        f"remote_clientid {client_id}",
        *(f"{end}_{line}" for end in ("remote", "local") for line in (f"username {account}", f"password {password}")),
        "# Nothing waits for a bridge that is down: a command must not act late, and the pit asks for what it missed.",
        "cleansession true",
        "restart_timeout 1 5",
    ]
