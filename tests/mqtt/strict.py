"""Brokers that say no in other ways than Mosquitto's ACL file, which grants every subscription."""

import base64
import hashlib
import json
import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.mosquitto import Mosquitto

PASSWORD = "secret"
CONNECT, PUBLISH = 1, 3


def dynamic_security(folder, accounts):
    """Mosquitto's own plugin. Each account has the filters that it may read, and those that it may write."""
    salt = bytes(12)
    hashed = {"password": hashlib.pbkdf2_hmac("sha512", PASSWORD.encode(), salt, 101), "salt": salt}
    secret = {key: base64.b64encode(value).decode() for key, value in hashed.items()} | {"iterations": 101}
    roles = [
        {
            "rolename": name,
            "acls": [
                {"acltype": kind, "topic": topic, "allow": True}
                for kind, topics in zip(("subscribePattern", "publishClientSend"), rights, strict=True)
                for topic in topics
            ],
        }
        for name, rights in accounts.items()
    ]
    clients = [{"username": name, "roles": [{"rolename": name}]} | secret for name in accounts]
    default = {"publishClientSend": False, "publishClientReceive": True, "subscribe": False, "unsubscribe": True}
    settings = folder / "dynamic-security.json"
    settings.write_text(json.dumps({"defaultACLAccess": default, "clients": clients, "roles": roles}))
    plugin = next(Path("/usr/lib").glob("*/mosquitto_dynamic_security.so"))
    return Mosquitto(folder, f"plugin {plugin}\nplugin_opt_config_file {settings}\n")


class Gate(socketserver.ThreadingTCPServer):
    """Before a broker. It hangs up on a forbidden publish, as HiveMQ does under MQTT 3.1.1."""

    daemon_threads = True

    def __init__(self, broker_port, forbids):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self._broker_port, self._forbids = self.server_address[1], broker_port, forbids
        self.hung_up_on = []
        self.connack = lambda packet: 0  # any other code is given in the broker's place

    def finish_request(self, client, _address):
        with suppress(OSError, IndexError), socket.create_connection(("127.0.0.1", self._broker_port)) as broker:
            while True:
                if broker in select.select([client, broker], [], [])[0]:
                    client.sendall(_packet(broker)[0])
                    continue
                packet, body = _packet(client)
                if packet[0] >> 4 == CONNECT and (code := self.connack(body)):
                    client.sendall(bytes([0x20, 2, 0, code]))
                    return
                topic = body[2 : 2 + int.from_bytes(body[:2])].decode() if packet[0] >> 4 == PUBLISH else ""
                if topic and self._forbids(topic):
                    self.hung_up_on.append(topic)
                    return
                broker.sendall(packet)


def _packet(sock):
    """The whole of one, and its body. Raises IndexError once the socket has closed."""
    head = bytes([sock.recv(1)[0], sock.recv(1)[0]])
    while head[-1] & 0x80:
        head += bytes([sock.recv(1)[0]])
    size = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(head[1:]))
    body = sock.recv(size, socket.MSG_WAITALL) if size else b""
    return head + body, body


@contextmanager
def gate(broker, forbids=lambda topic: False):
    with Gate(broker.port, forbids) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
