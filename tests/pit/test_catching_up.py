"""Whatever is lost on the way, the archive ends equal to the journals."""

import json
import random

import pytest

from croupier.pit.recording.follower import MAX_TRIES
from croupier.pit.recording.inbox import MAX_QUEUED
from tests.pit.floors import NOON_MS, journal_of, play, win


@pytest.mark.parametrize("seed", range(3))
def test_losses_repeats_disorder_and_kills_leave_each_event_once_and_no_alarm(floor, seed):
    rng = random.Random(seed)
    tables = [floor.table(number, seed, mistakes=0.2) for number in (1, 3)]
    floor.answer = lambda reply: reply if rng.random() < 0.7 else None
    for _ in range(12):
        table = rng.choice(tables)
        play(table, 2)
        table.unsent = rng.choices(table.unsent, k=len(table.unsent))
        floor.deliver(table)
        if rng.random() < 0.3:
            floor.start_pit()
    floor.answer = lambda reply: reply
    floor.run(60)
    for table in tables:
        assert floor.archived(table) == journal_of(table)
        assert (floor.alarms(table), floor.tile(table).behind) == ([], 0)
    assert "MISSING" not in floor.verify()


def test_a_late_pit_fetches_many_pages_from_a_retained_state_alone(floor):
    table = floor.table()
    play(table, 30)
    floor.hear(table, "state", table.engine.state().encode(), retained=True)
    floor.run()
    assert table.journal.last_seq > 400
    assert floor.archived(table) == journal_of(table)


def test_a_tail_lost_with_its_state_is_found_when_the_table_has_gone_quiet(floor):
    table = floor.table()
    floor.deliver(table)
    win(table)
    floor.run(25)
    assert floor.archived(table) == journal_of(table)


def test_a_table_that_loses_nothing_is_not_asked(floor):
    table = floor.table()
    floor.deliver(table)
    floor.asks.clear()
    for _ in range(10):
        play(table)
        floor.deliver(table)
    assert floor.asks == []


def test_a_status_alone_leads_to_the_journal(floor):
    table = floor.table()
    floor.hear(table, "status", {"online": True}, retained=True)
    floor.run()
    assert floor.archived(table) == journal_of(table)


BAD = {
    "not JSON": (lambda e: b"\xff{", "malformed"),
    "a list": (lambda e: [e], "malformed"),
    "deep": (lambda e: b"[" * 5000, "malformed"),
    "oversized": (lambda e: e | {"pad": "x" * 300_000}, "oversized"),
    "newer": (lambda e: {"v": 2, "shape": "unknown"}, "newer_version"),
    "another table's": (lambda e: e | {"table": "bj-02"}, "wrong_table"),
    "seq as text": (lambda e: e | {"seq": "9"}, "malformed"),
    "huge seq": (lambda e: e | {"seq": 2**70}, "malformed"),
    "no zone": (lambda e: e | {"time": "2027-01-15T12:00:00"}, "malformed"),
    "no payouts": (lambda e: e | {"payouts": None}, "malformed"),
    "huge net": (lambda e: e | {"payouts": [e["payouts"][0] | {"net": 2**64}]}, "malformed"),
    "odd currency": (lambda e: e | {"currency": "<b>"}, "malformed"),
}


@pytest.mark.parametrize(("spoil", "why"), BAD.values(), ids=BAD)
def test_a_bad_event_is_counted_and_skipped_and_disturbs_nothing(floor, spoil, why):
    bad, good = floor.table(1), floor.table(2)
    win(bad)
    win(good)
    floor.hear(bad, "event", spoil(json.loads(bad.unsent[-1])))
    floor.deliver(good)
    floor.deliver(bad, lose=lambda seq: seq == bad.journal.last_seq)
    assert (floor.skipped(bad), floor.skipped(good)) == ({why: 1}, {})
    for table in (bad, good):
        assert (floor.archived(table), floor.alarms(table)) == (journal_of(table), [])


def test_an_event_that_is_unreadable_in_the_journal_too_is_passed_over_once(floor):
    table = floor.table()
    win(table)
    floor.answer = lambda r: r | {"events": [e | {"v": 2} if e["seq"] == 4 else e for e in r.get("events", [])]}
    floor.deliver(table, lose=lambda seq: seq >= 4)
    floor.start_pit()
    floor.asks.clear()
    floor.run(60)
    assert floor.archived(table) == journal_of(table)[:3] + journal_of(table)[4:]
    assert all(ask["from_seq"] > 4 for ask in floor.asks)
    assert "1 UNREADABLE" in floor.verify()


def test_unknown_types_fields_and_codes_are_kept(floor):
    table = floor.table()
    floor.deliver(table)
    last = json.loads(journal_of(table)[-1])
    floor.hear(table, "event", last | {"seq": last["seq"] + 1, "type": "tip_given", "head": "?"})
    floor.hear(table, "event", last | {"seq": last["seq"] + 2, "type": "alarm_raised", "alarm": 1, "code": "fire"})
    floor.run(1)
    assert [json.loads(body)["type"] for body in floor.archived(table)[-2:]] == ["tip_given", "alarm_raised"]


@pytest.mark.parametrize("spoil", [lambda reply: b"{", lambda reply: reply | {"events": []}], ids=["broken", "empty"])
def test_events_that_cannot_be_had_raise_an_alarm_and_are_tried_again_when_the_table_restarts(floor, spoil):
    table = floor.table()
    floor.deliver(table)
    win(table)
    floor.answer = spoil
    floor.deliver(table, lose=lambda seq: seq == 5)
    floor.run(200)
    assert floor.alarms(table) == ["events_missing"]
    assert sum(ask["from_seq"] == 5 for ask in floor.asks) == MAX_TRIES
    floor.answer = lambda reply: reply
    floor.hear(table, "status", {"online": True})
    floor.run()
    assert floor.archived(table) == journal_of(table)


def test_a_flood_from_one_table_neither_delays_another_nor_grows_without_bound(floor):
    loud, quiet = floor.table(1), floor.table(2)
    for _ in range(10 * MAX_QUEUED):
        floor.hear(loud, "event", b"x" * 1000)
    for body in quiet.unsent:
        floor.hear(quiet, "event", body.encode())
    floor.recorder.step(0)
    assert floor.archived(quiet) == journal_of(quiet)
    assert floor.skipped(loud)["overflow"] == 9 * MAX_QUEUED


def test_a_topic_that_names_no_table_makes_no_tile(floor):
    for table in ("<img>", "", "x" * 65):
        floor.hear(table, "status", {"online": True})
    floor.run(1)
    assert (floor.recorder.strays, floor.recorder.board.since().tiles) == (3, [])


def test_a_state_that_cannot_be_read_does_not_leave_the_old_one_showing(floor):
    table = floor.table()
    floor.deliver(table)
    floor.hear(table, "state", json.loads(table.engine.state()) | {"v": 2})
    floor.run(1)
    assert (floor.tile(table).phase, floor.skipped(table)) == (None, {"newer_version": 1})


def test_offline_since_when_outlasts_the_pit(floor):
    table = floor.table()
    floor.deliver(table)
    floor.hear(table, "status", {"online": False})
    floor.run(100)
    floor.start_pit()
    floor.hear(table, "status", {"online": False}, retained=True)
    floor.run()
    assert (floor.tile(table).link, floor.tile(table).link_since_ms) == ("offline", NOON_MS + 5250)
    floor.hear(table, "status", b"")
    floor.run(1)
    floor.start_pit()
    floor.run(1)
    assert floor.recorder.board.since().tiles == []


def test_a_table_is_out_of_touch_when_its_bridge_is_down_or_it_stops_answering(floor):
    table = floor.table()
    floor.deliver(table)
    floor.answer = lambda reply: None
    floor.run(40)
    assert floor.tile(table).link == "silent"
    floor.answer = lambda reply: reply
    floor.hear(table, "link", b"1")
    floor.run(1)
    assert floor.tile(table).link == "online"
    floor.answer = lambda reply: None
    floor.hear(table, "link", b"0")
    floor.run(1)
    assert floor.tile(table).link == "silent"


def test_a_link_that_says_1_proves_no_table_and_one_that_says_0_hides_none(floor):
    table = floor.table()
    floor.deliver(table)
    floor.answer = lambda reply: None
    for _ in range(4):  # a bridge that keeps reconnecting, with nothing behind it
        floor.run(10)
        floor.hear(table, "link", b"1")
    floor.run(1)
    assert floor.tile(table).link == "silent"
    floor.answer = lambda reply: reply
    floor.hear(table, "link", b"0")  # the will of a connection that a new one has already replaced
    floor.run(1)
    assert floor.tile(table).link == "online"


def test_a_table_that_plays_on_under_a_stale_last_will_is_still_caught_up(floor):
    table = floor.table()
    floor.hear(table, "status", {"online": False})
    floor.run(1)
    win(table)
    floor.deliver(table, lose=lambda seq: seq == 5)
    assert floor.archived(table) == journal_of(table)
