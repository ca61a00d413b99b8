"""The FEIG codec against the frames of the maker's manuals, and a pass over a scripted wire."""

import contextlib
import random

import pytest

from croupier_drivers.chips import feig
from croupier_drivers.chips.chip_readers import is_reader_lost
from croupier_drivers.chips.feig import Damaged, ReaderReply, frame, reply_to, uids_in
from croupier_drivers.chips.feig_host import FeigHost, PassFailed
from croupier_drivers.inventory.chip_index import ChipIndex
from croupier_drivers.ports.link import Framing, Port
from croupier_drivers.ports.poll_schedule import PollSchedule
from tests.doctor import wire as timed

RESET = bytes.fromhex("02 00 07 01 69 1A 4D")
RESET_DONE = bytes.fromhex("02 00 08 01 69 00 6F 0D")
INVENTORY = bytes.fromhex("02 00 09 01 B0 01 00 71 9A")
MORE = bytes.fromhex("02 00 09 01 B0 01 80 79 1E")
ONE_TAG = bytes.fromhex("02 00 13 01 B0 00 01 03 00 E0 04 01 00 12 34 56 78 E9 0F")
NO_TAG = bytes.fromhex("02 00 08 01 B0 01 C5 94")
ON, OFF = frame(1, b"\x6a\x01"), frame(1, b"\x6a\x00")
UID = 0xE004010012345678


def listing(status, *uids, address=1):
    return frame(address, bytes([0xB0, status, len(uids)]) + b"".join(b"\3\0" + uid.to_bytes(8) for uid in uids))


class Wire:
    """Answers each request with the next reply, in small pieces. A switch of the field gets `switched`."""

    port, byte_s, is_open = "bus", 0.0, True

    def __init__(self, *replies, switched=0):
        self.switched = frame(1, bytes([0x6A, switched]))
        self.replies, self.sent, self.waiting = iter(replies), [], b""

    def await_silence(self, seconds):
        self.waiting = b""

    def write(self, request):
        self.sent.append(request)
        self.waiting = self.switched if request in (ON, OFF) else next(self.replies, b"")

    def read(self, wait_s):
        data, self.waiting = self.waiting[:7], self.waiting[7:]
        return data


def test_requests_are_the_literal_frames():
    assert [frame(1, each) for each in (feig.RF_RESET, feig.INVENTORY, feig.MORE)] == [RESET, INVENTORY, MORE]


def test_the_literal_replies_are_read():
    assert reply_to(RESET, RESET_DONE) == ReaderReply(0, b"")
    assert reply_to(INVENTORY, NO_TAG) == ReaderReply(1, b"")
    assert uids_in(reply_to(INVENTORY, ONE_TAG).data) == [UID]


@pytest.mark.parametrize("before", [b"", b"\0\xff\2\2", INVENTORY, RESET_DONE, listing(0, 5, address=2)])
def test_a_reply_is_found_once_it_is_whole_after_noise_an_echo_or_a_late_reply(before):
    heard = before + ONE_TAG
    assert [reply_to(INVENTORY, heard[:size]) for size in range(len(heard))] == [None] * len(heard)
    assert uids_in(reply_to(INVENTORY, heard).data) == [UID]


def test_a_uid_that_spells_a_frame_is_no_frame():
    heard = listing(0, int.from_bytes(NO_TAG), UID)
    assert [reply_to(INVENTORY, heard[:size]) for size in range(len(heard))] == [None] * len(heard)


def test_no_damage_gives_other_tags():
    rng = random.Random(1)
    for _ in range(3000):
        uids = [rng.getrandbits(64) for _ in range(rng.randrange(1, 6))]
        heard = bytearray(listing(0, *uids))
        at = rng.randrange(len(heard))
        heard[at : at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        with contextlib.suppress(Damaged):
            if reply := reply_to(INVENTORY, bytes(heard) + rng.randbytes(rng.randrange(9))):
                assert (reply.status, uids_in(reply.data)) == (0, uids)


def test_any_bytes_in_a_good_frame_give_tags_or_a_named_failure():
    rng = random.Random(2)
    for _ in range(2000):
        body = bytes(rng.choices(b"\0\1\2\3\x83\x94\xb0\xff", k=rng.choice([0, 1, 2, 11, 12, 13, 22])))
        with contextlib.suppress(PassFailed):
            tags = FeigHost(Wire(RESET_DONE, frame(1, b"\xb0" + body), NO_TAG)).tags(1)
            assert tags is None or (body[0] in (0, 1) and len(tags - {feig.OTHER_TYPE}) <= len(body) // 10)


def test_a_pass_wakes_the_tags_and_asks_for_the_rest():
    wire = Wire(RESET_DONE, listing(0x94, 1, 2), ONE_TAG)
    assert FeigHost(wire).tags(1) == {1, 2, UID}
    assert wire.sent == [ON, RESET, INVENTORY, MORE, OFF]


def test_a_pass_looks_again_for_a_tag_that_was_there():
    wire = Wire(RESET_DONE, listing(0, 1), ONE_TAG)
    assert FeigHost(wire).tags(1, frozenset({1, UID})) == {1, UID}
    assert wire.sent == [ON, RESET, INVENTORY, INVENTORY, OFF]


@pytest.mark.parametrize(
    "replies",
    [
        [listing(0x83, 1)],
        [listing(0x93, 1)],
        [listing(0x84, 1)],
        [frame(1, b"\xb0\x84")],
        [frame(1, b"\xb0\x02")],
        [frame(1, b"\xb0\x83")],
        [listing(0x94, 1), listing(0x83, 2)],
        [listing(0x94, 1), NO_TAG],
        [listing(0x94, 1)] * 1000,
    ],
)
def test_an_incomplete_inventory_is_no_smaller_stack(replies):
    assert FeigHost(Wire(RESET_DONE, *replies)).tags(1) is None


@pytest.mark.parametrize(
    ("replies", "words"),
    [
        ([], "is silent"),
        ([RESET], "is silent"),
        ([RESET_DONE, listing(0x94, 1)], "is silent"),
        ([RESET_DONE, ONE_TAG[:-1] + b"\0"], "bad CRC"),
        ([RESET_DONE, ONE_TAG[:-1]], "broken frame"),
        ([b"\x55" * 100_000], "broken frame"),
        ([frame(1, b"\x69\x80")], "status 80"),
        ([RESET_DONE, frame(1, b"\xb0\x81")], "status 81"),
        ([RESET_DONE, frame(1, b"\xb0\x00\x02\x03\x00" + bytes(8))], "makes no sense"),
    ],
)
def test_a_failed_pass_names_its_cause(replies, words):
    with pytest.raises(PassFailed, match=f"address 1 on bus .*{words}"):
        FeigHost(Wire(*replies)).tags(1)


def test_the_field_is_switched_off_after_a_failed_pass_too():
    wire = Wire(RESET_DONE, ONE_TAG[:-1] + b"\0")
    with pytest.raises(PassFailed):
        FeigHost(wire).tags(1)
    assert wire.sent[-1] == OFF


def test_a_reader_that_cannot_switch_its_field_is_read_and_not_asked_again():
    wire = Wire(*[RESET_DONE, ONE_TAG] * 2, switched=0x80)
    host = FeigHost(wire)
    assert [host.tags(1), host.tags(1)] == [{UID}, {UID}]
    assert (wire.sent, host.always_on) == ([ON, RESET, INVENTORY, RESET, INVENTORY], {1})


def test_an_rf_warning_at_the_reset_is_a_bad_pass():
    assert FeigHost(Wire(frame(1, b"\x69\x84"))).tags(1) is None


@pytest.mark.parametrize("record", [b"\x00\x00" + bytes(8), b"\x06" + bytes(12), b"\x07" + bytes(19)])
def test_a_tag_of_another_type_is_a_foreign_chip(record):
    reply = frame(1, b"\xb0\x00\x02\x03\x00" + UID.to_bytes(8) + record)
    assert FeigHost(Wire(RESET_DONE, reply)).tags(1) == {UID, feig.OTHER_TYPE}
    assert ChipIndex().value_of(feig.OTHER_TYPE) is None


@pytest.mark.parametrize(("slow_commands", "failures"), [(b"\xb0", 0), (b"\xb0\x69\x6a", 1)])
def test_a_reader_that_takes_just_over_a_second_is_not_lost(monkeypatch, slow_commands, failures):
    clock = timed.Wire(monkeypatch, timed.Reader(tags=[UID], delays_s=dict.fromkeys(slow_commands, 1.05)))
    schedule, read = PollSchedule([1], is_reader_lost), []
    with Port("antennas", 38400, Framing("even")) as port:
        host = FeigHost(port)
        for _ in range(5):
            try:
                read.append(host.tags(1))
                schedule.answered(1)
            except PassFailed:
                assert not schedule.failed(1, clock.now)
    assert read == [{UID}] * (5 - failures)


@pytest.mark.parametrize("echo", [[], [timed.Echo()]])
def test_the_reply_to_switching_off_is_awaited_and_no_longer_though_it_equals_its_request(monkeypatch, echo):
    clock = timed.Wire(monkeypatch, timed.Reader(delays_s={0x6A: 0.02}), *echo)
    with Port("antennas", 38400, Framing("even")) as port:
        FeigHost(port).tags(1)
    assert clock.sent.count(OFF) == 2 + len(echo)  # the reply to switching on has those bytes too
    assert clock.now < 0.1
