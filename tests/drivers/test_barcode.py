import random

import pytest

from croupier_drivers.readings import CardRead, Garbled, NoRead, Unknown
from croupier_drivers.shoes.barcode import BarcodeCodec
from croupier_drivers.shoes.code_table import CARDS, CUT_CARD, NO_READ, CodeTable
from tests.drivers.bench import bytewise, feed, play


def in_play(*codes):
    codec = BarcodeCodec(*codes)
    codec.quiet()
    return codec


@pytest.mark.parametrize(("code", "card"), [("1010", "AS"), ("2100", "TH"), ("3110", "JC"), ("4130", "KD")])
@pytest.mark.parametrize("framing", [b"%s\r", b"%s\n", b"%s\r\n", b"\x02%s\x03", b"\x02%s\r\n\x03", b" %s \r"])
def test_a_code_is_read_in_every_framing(code, card, framing):
    message, expected = framing % code.encode(), [CardRead(card, code)]
    assert BarcodeCodec().feed(message) == expected
    assert feed(BarcodeCodec(), *bytewise(message)) == expected
    assert BarcodeCodec().feed(message + b"20") == expected


def test_codes_come_in_pieces_and_run_together():
    assert play(feed(BarcodeCodec(), b"11", b"00", b"\r", b"\n", b"2090\r4100\n", b"\x023130\x03")) == "TS 9H TD KC"


def test_two_equal_cards_in_a_row_are_two_cards():
    assert play(BarcodeCodec().feed(b"1010\r\n1010\r\n")) == "AS AS"


@pytest.mark.parametrize("code", ["NR", "9999", "1140", "101", "91010", "10100", "10102100", "1010 2100", "hello"])
def test_a_code_matches_whole_or_is_a_no_read(code):
    assert BarcodeCodec().feed(code.encode() + b"\r\n") == [NoRead(code)]


def test_a_table_may_hold_many_codes_for_a_card_the_cut_card_and_its_own_no_read():
    codes = CodeTable({"E2-01": "AS", "E2-02": "AS", "E2-FF": CUT_CARD, "FAIL": NO_READ})
    assert play(BarcodeCodec(codes).feed(b"E2-01\rE2-02\rE2-FF\rFAIL\rNR\r1010\r")) == "AS AS cut ? ? ?"


@pytest.mark.parametrize("noise", [b"\x00", b"\xff\xfe\x00", b"\xffx\x80\xf8", b"\xff\xff\r\n", b"\xfe7\xff\x00"])
@pytest.mark.parametrize("codec", [BarcodeCodec, in_play])
def test_line_noise_is_dropped_and_the_next_card_is_read(noise, codec):
    assert [type(reading) for reading in codec().feed(noise + b"1100\r\n")] == [Unknown, CardRead]
    assert [type(reading) for reading in feed(codec(), noise, None, b"1100\r\n")] == [Unknown, CardRead]


@pytest.mark.parametrize(
    "pieces", [(b"00\r\n", b"1100\r\n"), (b"\x0221", b"\x021100\x03"), (b"21", None, b"1100\r\n"), (b"\n1100\r",)]
)
def test_half_a_frame_left_from_before_is_dropped(pieces):
    assert play(feed(BarcodeCodec(), *pieces)) == "TS"


@pytest.mark.parametrize(
    "pieces",
    [
        (b"00\r\n", b"1100\r\n"),
        (b"\x0221", b"\x021100\x03"),
        (b"21", None, b"1100\r\n"),
        (b"21\xff0\r\n1100\r\n",),
        (b"\xff100\r\n1100\r\n",),
        (b"2100\xff\r\n1100\r\n",),
        (b"2100\x8d1100\r",),
        (b"N\xff\r\n1100\r\n",),
    ],
)
def test_a_damaged_read_is_a_no_read_and_the_next_card_is_read(pieces):
    assert play(feed(in_play(), *pieces)) == "? TS"


def test_the_late_rest_of_a_cut_off_read_is_neither_a_card_nor_a_second_no_read():
    assert play(feed(in_play(), b"11", None, b"00\r\n2090\r\n")) == "? 9H"


def test_the_late_rest_of_a_long_code_is_not_taken_for_a_short_one():
    assert play(feed(in_play(CodeTable({"123": "AS", "23": "KD"})), b"1", None, b"23\r")) == "? ?"


def test_a_long_code_with_a_damaged_start_is_not_taken_for_a_short_one():
    assert play(in_play(CodeTable({"123": "AS", "23": "KD"})).feed(b"\xff23\r")) == "?"


def test_a_reader_with_no_line_end_is_named_once():
    readings = feed(BarcodeCodec(), b"1010", None, b"2100", None)
    assert play(readings) == "? ?"
    assert ["line end" in reading.cause for reading in readings if isinstance(reading, Garbled)] == [True]


def test_opening_the_port_again_forgets_half_a_code():
    codec = in_play()
    codec.feed(b"10")
    codec.reset()
    assert play(codec.feed(b"10\r\n")) == ""


@pytest.mark.parametrize(
    "stream", [b"\xf8\x80\x00" * 9000, b"U" * 9000 + b"\r", random.Random(1).randbytes(99000)], ids=len
)
def test_a_wrong_baud_rate_is_named_once_and_the_next_card_is_read(stream):
    readings = feed(in_play(), stream, b"\xff1100\r\n")
    assert len(readings) < 10
    assert ["baud" in reading.cause for reading in readings if isinstance(reading, Garbled)] == [True]
    assert [reading.card for reading in readings if isinstance(reading, CardRead)] == ["TS"]


def test_a_wrong_baud_rate_is_named_when_each_card_is_only_a_byte_or_two():
    readings = feed(in_play(), *[b"\xf8\xfe", None] * 50)
    assert [type(reading) for reading in readings] == [Unknown, Unknown, Unknown, Garbled]


@pytest.mark.parametrize("before", [0, 150, 189, 190, 191, 252, 254, 1000])
def test_a_code_buried_in_endless_bytes_is_one_no_read(before):
    assert play(in_play().feed(b"U" * before + b"1100" + b"U" * 600 + b"\r2090\r")) == "? 9H"


@pytest.mark.parametrize("line", [b"9" + b" " * 252 + b"1010\r", b"1010" + b" " * 300 + b"9\r"], ids=["end", "start"])
def test_one_end_of_an_overlong_line_is_no_card(line):
    assert play(in_play().feed(line)) == "?"


def test_endless_noise_spells_no_card_even_with_short_codes():
    codec = in_play(CodeTable({card: card for card in CARDS}))
    assert "AS" not in play(codec.feed(b"\xff" * 600 + b"\rAS\r"))
    assert play(feed(codec, None, b"AS\r")) == "AS"
