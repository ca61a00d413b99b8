"""The client overrides a private method of paho's, and must lose nothing however the bytes arrive."""

import random
import select
import socket

import pytest
from paho.mqtt.enums import CallbackAPIVersion

from croupier.mqtt.read_ahead import ReadAheadClient

ACCEPTED = bytes((0x20, 2, 0, 0))
PLAIN, RETAINED, AT_QOS_1 = 0x30, 0x31, 0x32


def published(payload, kind=PLAIN):
    body = b"\0\1t" + b"\0\1" * (kind == AT_QOS_1) + payload
    length = [len(body) >> shift & 127 | 128 for shift in range(0, len(body).bit_length(), 7)]
    return bytes((kind, *length[:-1], length[-1] & 127)) + body


class Wire:
    """A client, and the broker's end of its connection."""

    def __init__(self, server):
        self.client, self.heard, self.by_paho = ReadAheadClient(CallbackAPIVersion.VERSION2), [], 0
        self.client.on_message = self._on_message
        self.client.on_plain_message = lambda topic, payload: self.heard.append((topic, payload))
        self.client.connect(*server.getsockname())
        self.broker, self.own = server.accept()[0], self.client.socket()
        self.broker.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _on_message(self, _client, _data, message):
        self.heard.append((message.topic, message.payload))
        self.by_paho += 1

    def send(self, data):
        self.broker.sendall(data)
        assert select.select([self.own], [], [], 10)[0]
        while self.client.has_read_ahead or select.select([self.own], [], [], 0)[0]:
            assert not self.client.loop_read()


@pytest.fixture
def wire():
    with socket.create_server(("127.0.0.1", 0)) as server:
        made = Wire(server)
        with made.broker, made.own:
            made.send(ACCEPTED)
            yield made


@pytest.mark.parametrize("longest_piece", [3, 200, 30_000])
def test_every_message_is_heard_once_and_in_order_wherever_the_bytes_are_cut(wire, longest_piece):
    rng = random.Random(longest_piece)
    sizes = [size for size in (0, 1, 124, 125, 9000, 16_380, 16_381) if size < 100 * longest_piece]
    payloads = [rng.randbytes(rng.choice(sizes)) for _ in range(60)]
    sent = b"".join(published(each, rng.choice((PLAIN, PLAIN, RETAINED, AT_QOS_1))) for each in payloads)
    while sent:
        cut = rng.randint(1, longest_piece)
        wire.send(sent[:cut])
        sent = sent[cut:]
    assert wire.heard == [("t", each) for each in payloads]


def test_paho_still_reads_through_the_override_and_sees_enough_to_know_that_the_connection_is_alive(wire):
    wire.send(published(b"one") * 250)
    assert (len(wire.heard), wire.by_paho) == (250, 2)


def test_a_connection_that_ends_within_a_header_is_reported(wire):
    wire.send(published(b"one") + published(bytes(200))[:2])
    wire.broker.shutdown(socket.SHUT_WR)
    assert select.select([wire.own], [], [], 10)[0]
    assert wire.client.loop_read()
    assert wire.heard == [("t", b"one")]
