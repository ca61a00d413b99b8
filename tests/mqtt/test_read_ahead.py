"""The client overrides a private method of paho's, so this shows that paho still reads through it."""

import select
import socket

from paho.mqtt.enums import CallbackAPIVersion

from croupier.mqtt.read_ahead import ReadAheadClient

ACCEPTED = bytes((0x20, 2, 0, 0))


def published(payload):
    return bytes((0x30, 3 + len(payload), 0, 1)) + b"t" + payload


def test_packets_are_read_together_and_one_that_is_cut_short_is_finished_later():
    client, heard = ReadAheadClient(CallbackAPIVersion.VERSION2), []
    client.on_message = lambda _client, _data, message: heard.append(message.payload)
    with socket.create_server(("127.0.0.1", 0)) as server:
        client.connect(*server.getsockname())
        with server.accept()[0] as broker, client.socket() as own:
            sent = ACCEPTED + published(b"one") + published(b"two") + published(b"three")
            for part, due in ((sent[:-2], [b"one", b"two"]), (sent[-2:], [b"one", b"two", b"three"])):
                broker.sendall(part)
                assert select.select([own], [], [], 10)[0]
                assert not client.loop_read()
                while client.has_read_ahead:
                    assert not client.loop_read()
                assert heard == due
