import random

import pytest

from croupier_drivers.readings import CardRead, Garbled, NoRead, Unknown
from croupier_drivers.shoes.beetek import BeetekCodec
from tests.drivers.bench import bytewise, feed, play

NEXT = b"[Game]<Card:9H>"


def in_play():
    codec = BeetekCodec()
    codec.quiet()
    return codec


@pytest.mark.parametrize(
    ("message", "reading"),
    [
        (b"[Manual Burn Cards]<Card:4S>", CardRead("4S", "4S")),
        (b"[Game]<Card:TD>", CardRead("TD", "TD")),
        (b" [Game]<Card:10D> \r\n", CardRead("TD", "TD")),
        (b"[Game]<Game>", NoRead("Game")),
        (b"[Manual Burn Cards]<Game>", NoRead("Game")),
        (b"[Game]<Alarm:E3 Card Not Read>", NoRead("Alarm:E3 Card Not Read")),
        (b"[GameAlarm]<Alarm:E3 Card Not Read>", NoRead("Alarm:E3 Card Not Read")),
        (b"<W0x01>", Unknown("<W0x01>")),
        (b"[Game]<Result:AS>", Unknown("<Result:AS>")),
    ],
)
def test_each_message_is_read_however_it_arrives(message, reading):
    assert feed(BeetekCodec(), message, None) == [reading]
    assert feed(BeetekCodec(), *bytewise(message)) == [reading]
    assert BeetekCodec().feed(message + b"[Game]<Ca") == [reading]


def test_messages_come_in_pieces_among_noise():
    readings = feed(BeetekCodec(), b"\xff\xff[Game]<Card:10S>[Game]<Ca", b"rd:9H>\r\n<W0x01>")
    assert readings == [Unknown(r"\xff\xff"), CardRead("TS", "TS"), CardRead("9H", "9H"), Unknown("<W0x01>")]


@pytest.mark.parametrize("half", [b"rd:4S>", b"[Game]<Card:4", b"[Game]<Ca", b"ot Read>"])
def test_half_a_message_is_dropped_at_power_up_and_is_a_no_read_in_play(half):
    assert play(feed(BeetekCodec(), half, NEXT)) == "9H"
    assert play(feed(in_play(), half, NEXT)) == "? 9H"


@pytest.mark.parametrize(
    "damaged",
    [
        b"<Card:1S>",
        b"<Card:4X>",
        b"<Card:>",
        b"<Card:4S5>",
        b"<Card:\xffS>",
        b"<C\xe1rd:4S>",
        b"<Card;4S>",
        b"<Card:4S",
    ],
)
def test_a_damaged_card_is_a_no_read(damaged):
    assert play(feed(BeetekCodec(), b"[Game]" + damaged, NEXT)) == "? 9H"


@pytest.mark.parametrize("noise", [b"\xff<\x00", b"<", b">", b"<\xfe\xff>", b"[Game]"])
def test_line_noise_is_no_no_read(noise):
    assert play(feed(in_play(), noise, NEXT)) == "9H"


def test_the_late_rest_of_a_cut_off_read_is_neither_a_card_nor_a_second_no_read():
    assert play(feed(in_play(), b"[Game]<Card", None, b":4S>", NEXT)) == "? 9H"


@pytest.mark.parametrize(
    "stream", [b"\xf8\x80\x00" * 9000, b"<" + b"U" * 9000, random.Random(1).randbytes(99000)], ids=len
)
def test_a_wrong_baud_rate_is_named_once_and_the_next_card_is_read(stream):
    readings = feed(in_play(), stream, NEXT)
    assert len(readings) < 10
    assert ["baud" in reading.cause for reading in readings if isinstance(reading, Garbled)] == [True]
    assert play(readings) == "9H"
