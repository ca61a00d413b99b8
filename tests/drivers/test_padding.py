"""What real readers put around a message."""

import pytest

from croupier_drivers.readings import CardRead, Garbled
from croupier_drivers.shoes.angeleye import AngelEyeCodec, report
from croupier_drivers.shoes.barcode import BarcodeCodec
from croupier_drivers.shoes.beetek import BeetekCodec
from croupier_drivers.shoes.code_table import CodeTable
from tests.drivers.bench import bytewise, feed, play

CODECS = [BarcodeCodec, BeetekCodec, AngelEyeCodec]


def causes(readings):
    return [reading.cause for reading in readings if isinstance(reading, Garbled)]


@pytest.mark.parametrize("pad", [b"\0", b"\0" * 40, b"\x7f", b" \0\t", b"\0\r\n\0"], ids=repr)
@pytest.mark.parametrize(
    ("codec", "message"),
    [
        (BarcodeCodec, b"1080~\r\n"),
        (BarcodeCodec, b"1080\r~"),
        (BarcodeCodec, b"1080\r~\n~"),
        (BarcodeCodec, b"\x021080~\x03~"),
        (BeetekCodec, b"[Game]<Card:8S>~\r\n"),
        (BeetekCodec, b"[Game]~<Card:8S~>"),
        (AngelEyeCodec, None),
    ],
)
def test_a_padded_message_is_its_card_and_nothing_more(codec, message, pad):
    cards = [(message or report(sequence, "D", 0x81, 0xB8) + b"~").replace(b"~", pad) for sequence in "1234"]
    readings = feed(codec(), cards[0], None, cards[1] + cards[2], None, *bytewise(cards[3]), None)
    assert ([type(reading) for reading in readings], play(readings)) == ([CardRead] * 4, "8S 8S 8S 8S")


@pytest.mark.parametrize("codec", CODECS)
def test_nuls_with_no_message_are_still_a_wrong_baud_rate(codec):
    assert "baud" in causes(feed(codec(), *[b"\0" * 20, None] * 3))[0]


@pytest.mark.parametrize("codec", CODECS)
def test_endless_nuls_after_a_card_are_no_padding(codec):
    assert causes(feed(codec(), b"1080\r<Card:8S>" + report("1", "D", 0x81, 0xB8), b"\0" * 2000))


def test_a_nul_within_a_code_or_in_place_of_its_end_makes_no_card():
    codes = CodeTable({"123": "AS", "12": "KD", "13": "QH", "45": "2C"})
    assert play(feed(BarcodeCodec(codes), None, b"12\0\r1\x003\r45\0\r123\0\r")) == "? ? 2C AS"


def test_a_tab_ends_a_code_only_if_it_is_set_to():
    stream = b"1100\t2090\0\t4100\t\r\n3130\r"
    assert play(feed(BarcodeCodec(suffix="tab"), stream)) == "TS 9H TD KC"
    assert play(feed(BarcodeCodec(), b"1100\t2090\t\r\n3130\r")) == "? KC"


@pytest.mark.parametrize(("unended", "remedy"), [(b"1100\t", "tab"), (b"1100\t2090\0\t", "tab"), (b"1100\0", "CR LF")])
def test_the_missing_line_end_is_named_for_what_it_is(unended, remedy):
    readings = feed(BarcodeCodec(), unended, None)
    assert (play(readings), remedy in causes(readings)[0]) == ("?", True)
