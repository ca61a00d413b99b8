import gc
import random
import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier_drivers.readings import CardRead
from croupier_drivers.shoes.barcode import BarcodeCodec
from croupier_drivers.shoes.beetek import BeetekCodec
from tests.drivers.bench import bytewise, feed, play

RANKS, SUITS = "A23456789TJQK", "SHCD"


def barcode(card):
    return b"%d%02d0\r\n" % (SUITS.index(card[1]) + 1, RANKS.index(card[0]) + 1)


def beetek(card):
    return b"[Game]<Card:%s>" % card.encode()


def whole_barcodes(stream):
    found = re.findall(rb"(?<![ -~\t])[ \t]*([1-4])(0[1-9]|1[0-3])0[ \t\0\x7f]*[\r\n\x03]", stream)
    return [RANKS[int(rank) - 1] + SUITS[int(suit) - 1] for suit, rank in found]


def whole_beeteks(stream):
    found = re.findall(rb"<[\s\0\x02\x03\x7f]*Card: *((?:10|[2-9TJQKA])[SHCD])[\s\0\x02\x03\x7f]*>", stream)
    return [card.decode().replace("10", "T") for card in found]


def footprint(thing):
    parts = [part for part in gc.get_referents(thing) if not isinstance(part, type)]
    return sys.getsizeof(thing) + sum(map(footprint, parts))


quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
cards = st.sampled_from([rank + suit for rank in RANKS for suit in SUITS])
messages = cards.map(barcode) | cards.map(beetek)
scraps = st.one_of(
    messages,
    st.builds(lambda message, start, end: message[start:end], messages, st.integers(0, 9), st.integers(1, 15)),
    st.binary(max_size=8),
    st.sampled_from([b"\r", b"\x02", b"\x03", b"<", b">", b" ", b"\0", b"NR\r", b"\xff" * 250, b"1" * 250]),
)
streams = st.lists(scraps, max_size=15)
both = pytest.mark.parametrize(("codec", "message"), [(BarcodeCodec, barcode), (BeetekCodec, beetek)])


@pytest.mark.parametrize(("codec", "whole"), [(BarcodeCodec, whole_barcodes), (BeetekCodec, whole_beeteks)])
@quick
@given(streams)
def test_exactly_the_whole_messages_are_cards_however_the_bytes_arrive(codec, whole, pieces):
    stream = b"".join(pieces)
    readings = feed(codec(), stream, None)
    assert readings == feed(codec(), *bytewise(stream), None)
    assert [reading.card for reading in readings if isinstance(reading, CardRead)] == whole(stream)


@both
@quick
@given(st.lists(scraps | st.none(), max_size=15), cards)
def test_after_anything_and_a_silence_the_next_card_is_read(codec, message, pieces, card):
    reader = codec()
    feed(reader, *pieces, None)
    assert play(reader.feed(message(card))) == card


@both
def test_no_single_damaged_byte_loses_a_card_in_silence(codec, message):
    good = message("TS").removesuffix(b"\n")
    for at in range(len(good)):
        for byte in [b"", *bytewise(range(256))]:
            damaged = good[:at] + byte + good[at + 1 :]
            assert play(feed(codec(), None, damaged, None)), damaged


@pytest.mark.parametrize("codec", [BarcodeCodec, BeetekCodec])
@pytest.mark.parametrize("alphabet", [range(256), b"\xff", b"0123456789", b" ", b"Card:4S", b"[Game] "])
def test_endless_bytes_take_bounded_memory(codec, alphabet):
    reader, chance = codec(), random.Random(7)
    empty = footprint(reader)
    reader.feed(b"<")
    for _ in range(20):
        reader.feed(bytes(chance.choices(alphabet, k=1000)))
        assert footprint(reader) < empty + 2000


@both
def test_a_byte_that_fails_its_parity_and_so_comes_as_a_nul_never_gives_another_card(codec, message):
    for card in (rank + suit for rank in RANKS for suit in SUITS):
        good = message(card)
        for at in range(len(good)):
            assert play(feed(codec(), None, good[:at] + b"\0" + good[at + 1 :], None)) in (card, "?"), (card, at)
