import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier_drivers.angeleye import AngelEyeCodec, report
from croupier_drivers.readings import CardRead, CutCard, NoRead, Repeat, ShoeResult, Unknown
from croupier_drivers.reread import RereadWindow
from tests.drivers.bench import bytewise, feed
from tests.drivers.test_codec_fuzz import footprint

EIGHT = bytes.fromhex("05 31 44 81 B8 03 34 46")
FIVE = report("2", "D", 0x91, 0xA5)


def told(*pieces):
    """Cards, and "?" for a no-read."""
    readings = feed(AngelEyeCodec(), None, *pieces, None)
    return [getattr(each, "card", "?") for each in readings if isinstance(each, CardRead | NoRead)]


def test_the_literal_reports():
    card, result = AngelEyeCodec().feed(EIGHT + bytes.fromhex("05 33 47 91 03 45 36"))
    assert (card.card, card.place, result) == ("8S", "player", ShoeResult("player", ("player",)))
    assert report("1", "D", 0x81, 0xB8) == EIGHT


@pytest.mark.parametrize(
    ("letter", "data", "kind"),
    [
        ("d", (0x81, 0xB8), CardRead),
        ("D", (0xC1, 0xB8), CardRead),
        ("D", (0xD3, 0x80), Unknown),
        ("D", (0x81, 0xBE), NoRead),
        ("D", (0x81, 0x88), NoRead),
        ("R", (0x81, 0xB8), Repeat),
        ("C", (), CutCard),
        ("E", (0x81,), NoRead),
        ("E", (0x82,), Unknown),
        ("e", (0x81,), Unknown),
        ("S", (), Unknown),
    ],
)
def test_what_each_letter_means(letter, data, kind):
    assert [type(reading) for reading in AngelEyeCodec().feed(report("1", letter, *data))] == [kind]


def test_a_repeat_is_one_card_and_two_equal_cards_are_two_whatever_the_reread_window():
    window, readings = RereadWindow(250), AngelEyeCodec().feed(EIGHT * 2 + report("2", "D", 0x81, 0xB8))
    assert [type(window.sift(reading, 0)) for reading in readings] == [CardRead, Repeat, CardRead]


def test_no_single_damaged_byte_makes_a_card_or_loses_one_in_silence():
    for at in range(len(FIVE)):
        for byte in [b"", *bytewise(range(256))]:
            damaged = FIVE[:at] + byte + FIVE[at + 1 :]
            assert told(EIGHT, damaged) == ["8S", "5C" if damaged == FIVE else "?"], damaged


def test_a_damaged_copy_beside_a_good_one_is_no_second_card():
    damaged = FIVE[:4] + b"\xa6" + FIVE[5:]
    assert told(damaged, FIVE) == told(FIVE, damaged) == ["5C"]
    assert told(damaged, EIGHT) == ["?", "8S"]


reports = st.builds(
    report, st.sampled_from("123"), st.sampled_from("DdG"), st.sampled_from([1, 0x11]), st.integers(0, 127)
)
scraps = reports | st.builds(lambda whole, cut: whole[:cut], reports, st.integers(0, 7)) | st.binary(max_size=9)


@settings(max_examples=200)
@given(st.lists(scraps, max_size=12))
def test_only_whole_reports_are_cards_however_the_bytes_arrive(pieces):
    stream, codec = b"".join(pieces), AngelEyeCodec()
    readings = feed(codec, stream, None)
    assert readings == feed(AngelEyeCodec(), *bytewise(stream), None)
    for card in (each for each in readings if isinstance(each, CardRead)):
        whole = bytes.fromhex(card.code)
        assert whole in stream
        assert whole == report(chr(whole[1]), chr(whole[2]), *whole[3:5])
    assert codec.feed(report("9", "D", 0x81, 0xB8))[-1].card == "8S"


def test_a_wrong_baud_rate_takes_bounded_memory_and_few_readings():
    codec = AngelEyeCodec()
    empty, readings = footprint(codec), codec.feed(random.Random(1).randbytes(20_000))
    assert (footprint(codec) < empty + 500, len(readings) < 8) == (True, True)
