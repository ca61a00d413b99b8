"""The floor that the daemon is measured against: read a line, commit it, publish it."""

import socket
import sqlite3
import sys

import paho.mqtt.client as paho
import serial
from paho.mqtt.enums import CallbackAPIVersion


def main(port, database, broker_port):
    db = sqlite3.connect(database, isolation_level=None)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE cards (code BLOB)")
    shoe = serial.Serial(port, 115200)
    client = paho.Client(CallbackAPIVersion.VERSION2)
    client.on_socket_open = lambda _c, _d, sock: sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    client.connect("127.0.0.1", int(broker_port))
    client.loop_start()
    print("ready", flush=True)
    pending = b""
    while True:
        *codes, pending = (pending + shoe.read(shoe.in_waiting or 1)).split(b"\n")
        for code in codes:
            db.execute("INSERT INTO cards VALUES (?)", (code,))
            client.publish("croupier/bare/event", b'{"type":"card_drawn"}', 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
