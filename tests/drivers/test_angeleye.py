import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier_drivers.readings import (
    CardKeptBack,
    CardRead,
    CardReused,
    CutCardRead,
    Garbled,
    NoRead,
    Repeat,
    ShoeResult,
    ShoeStarted,
    Unknown,
    ValueGiven,
)
from croupier_drivers.shoes.angeleye import AngelEyeCodec, report, whole_reports
from croupier_drivers.shoes.reread_window import RereadWindow
from croupier_drivers.simulated.angeleye import AngelEyeReports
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
    assert (card.card, card.place, result) == ("8S", ("player", 1), ShoeResult("player", ("player",)))
    assert report("1", "D", 0x81, 0xB8) == EIGHT


@pytest.mark.parametrize(
    ("letter", "data", "kind"),
    [
        ("d", (0x81, 0xB8), CardRead),
        ("D", (0xC1, 0xB8), CardRead),
        ("D", (0xD3, 0x80), Unknown),
        ("D", (0x81, 0xBE), NoRead),
        ("D", (0x81, 0x88), NoRead),
        ("D", (0xF1, 0xB8), NoRead),
        ("D", (0x81,), NoRead),
        ("R", (0x81, 0xB8), CardReused),
        ("I", (0x81, 0x80), Unknown),
        ("I", (0x81, 0xBE), Unknown),
        ("C", (), CutCardRead),
        ("E", (0x81,), NoRead),
        ("E", (0x82,), Unknown),
        ("e", (0x81,), Unknown),
        ("S", (), ShoeStarted),
        ("P", (), Unknown),
    ],
)
def test_what_each_letter_means(letter, data, kind):
    assert [type(reading) for reading in AngelEyeCodec().feed(report("1", letter, *data))] == [kind]


@pytest.mark.parametrize(
    ("written", "kind", "card", "place"),
    [
        ("D 93 80", CardKeptBack, None, ("banker", 3)),
        ("I 93 BC", ValueGiven, "QS", ("banker", 3)),
        ("d A0 80", CardKeptBack, None, ("aside", 0)),
        ("d 81 B8", CardRead, "8S", ("aside", 0)),
        ("i 81 B7", ValueGiven, "7S", ("aside", 0)),
        ("R 81 80", CardReused, None, ("player", 1)),
        ("D C0 A3", CardRead, "3C", ("first", 0)),
        ("D D2 9B", CardRead, "JD", ("burn", 2)),
    ],
)
def test_each_report_of_a_card_has_its_place(written, kind, card, place):
    (reading,) = AngelEyeCodec().feed(report("1", written[0], *bytes.fromhex(written[1:])))
    assert (type(reading), getattr(reading, "card", None), reading.place) == (kind, card, place)


def test_banker_with_six_is_the_bankers_win():
    assert AngelEyeCodec().feed(report("1", "G", 0xD2)) == [ShoeResult("banker", ("banker",))]


def test_a_repeat_is_known_by_its_bytes_even_across_a_reconnection():
    codec = AngelEyeCodec()
    feed(codec, EIGHT, None)
    codec.reset()
    assert [type(each) for each in codec.feed(EIGHT + report("1", "D", 0x91, 0xA5))] == [Repeat, CardRead]


def meant(*pieces):
    return [each for each in feed(AngelEyeCodec(), *pieces, None) if not isinstance(each, Repeat | Unknown | Garbled)]


def test_where_each_report_comes_three_times_one_good_copy_is_enough_and_none_is_one_no_read():
    rng, shoe = random.Random(3), AngelEyeReports(values_later=True)
    stream = shoe.start() + b"".join(map(shoe.draw, ["2S", "7H", "3D", "KC", "QS"]))
    copies = whole_reports(stream)
    for _ in range(600):
        first, damaged = 3 * rng.randrange(1, len(copies) // 3), list(copies)
        spoilt = rng.sample(range(first, first + 3), rng.randint(1, 3))
        for copy in spoilt:
            at = rng.randrange(len(whole := copies[copy]))
            damaged[copy] = whole[:at] + rng.choice([b"", bytes([whole[at] ^ rng.randrange(1, 256)])]) + whole[at + 1 :]
        wanted, found = meant(stream), meant(*damaged)
        if len(spoilt) == 3:
            del wanted[first // 3]
            assert isinstance(found.pop(first // 3), NoRead), damaged[first : first + 3]
        assert found == wanted, damaged[first : first + 3]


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
    report,
    st.sampled_from("123"),
    st.sampled_from("DdRIiGS"),
    st.sampled_from([1, 0x11, 0x40, 0x51]),
    st.just(0) | st.integers(0, 127),
)
scraps = (
    reports
    | reports.map(lambda whole: whole * 3)
    | st.builds(lambda whole, cut: whole[:cut], reports, st.integers(0, 7))
    | st.binary(max_size=9)
)


@settings(max_examples=200)
@given(st.lists(scraps, max_size=12))
def test_only_whole_reports_are_cards_however_the_bytes_arrive(pieces):
    stream, codec = b"".join(pieces), AngelEyeCodec()
    readings = feed(codec, stream, None)
    assert readings == feed(AngelEyeCodec(), *bytewise(stream), None)
    for card in (each for each in readings if isinstance(each, CardRead | CardKeptBack | ValueGiven | CardReused)):
        whole = bytes.fromhex(card.code)
        assert whole in stream
        assert whole == report(chr(whole[1]), chr(whole[2]), *whole[3:5])
    assert codec.feed(report("9", "D", 0x81, 0xB8))[-1].card == "8S"


def test_a_wrong_baud_rate_takes_bounded_memory_and_few_readings():
    codec = AngelEyeCodec()
    empty, readings = footprint(codec), codec.feed(random.Random(1).randbytes(20_000))
    assert (footprint(codec) < empty + 500, len(readings) < 8) == (True, True)
