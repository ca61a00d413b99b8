"""A table whose journal no longer agrees with what it published."""

import json
import sqlite3
from contextlib import closing

import pytest

from croupier.pit.recording.follower import AUDIT_S
from croupier.pit.reports import queries
from tests.pit.floors import journal_of, play, win
from tests.support import forging


def forge(path, old, new, *, rehash):
    first = f"SELECT min(id) FROM records WHERE instr(body, '{old}') AND kind != 'header'"
    forging.edit(path, f"UPDATE records SET body = replace(body, '{old}', '{new}') WHERE id = ({first})")
    if rehash:
        forging.rehash(path)


@pytest.fixture
def table(floor):
    made = floor.table()
    win(made)
    play(made, 2)
    floor.deliver(made)
    return made


def test_a_repeat_is_no_alarm_in_any_layout(floor, table):
    for body in journal_of(table):
        floor.hear(table, "event", json.dumps(json.loads(body), indent=2, sort_keys=True).encode())
    floor.run()
    assert (floor.alarms(table), floor.archived(table)) == ([], journal_of(table))


def test_a_repeat_that_differs_is_kept_beside_the_first_and_its_alarm_outlasts_the_pit(floor, table):
    card = next(event for event in map(json.loads, journal_of(table)) if event.get("card") == "TS")
    floor.hear(table, "event", card | {"card": "AS"})
    floor.run()
    floor.start_pit()
    floor.run()
    assert (floor.alarms(table), floor.archived(table)) == (["event_differs"], journal_of(table))
    assert floor.read(queries.one_round, table=table.id, round=1)["variants"] == [card | {"card": "AS"}]
    floor.acknowledge_all(table)
    floor.start_pit()
    floor.hear(table, "event", card | {"card": "AS"})
    floor.run()
    assert floor.alarms(table) == []
    assert "acknowledged by supervisor/supervisor-1" in floor.verify()


def test_a_secret_rewritten_while_the_pit_was_down_shows_in_the_last_head_once(floor, table):
    forge(table.journal.path, '"card":"2C"', '"card":"3C"', rehash=True)  # the burn, which was never published
    floor.start_pit()
    floor.run()
    assert floor.alarms(table) == ["chain_differs"]
    floor.acknowledge_all(table)
    floor.start_pit()
    floor.run()
    assert floor.alarms(table) == []


def test_an_event_edited_with_the_hashes_left_alone_is_found_by_a_spot_check(floor, table):
    forge(table.journal.path, '"hand":1,"card":"TS"', '"hand":1,"card":"AS"', rehash=False)
    floor.run(round(1.6 * AUDIT_S))
    assert floor.alarms(table) == ["event_differs"]


@pytest.mark.parametrize("plays_past", [False, True])
def test_a_journal_restored_from_a_backup_is_found_and_both_histories_are_kept(floor, table, plays_past):
    with closing(sqlite3.connect(table.journal.path)) as db:
        backup = db.serialize()
    play(table, 3)
    floor.deliver(table)
    first_history = journal_of(table)
    floor.stop(table).write_bytes(backup)
    restored = floor.table(seed=2)
    play(restored, 8 if plays_past else 0)
    floor.start_pit()
    floor.hear(restored, "state", restored.engine.state().encode(), retained=True)
    floor.run()
    assert set(floor.alarms(restored)) == {"event_differs", "chain_differs" if plays_past else "rolled_back"}
    assert floor.archived(restored)[: len(first_history)] == first_history
    assert "REPEATED DIFFERENTLY" in floor.verify()


def test_a_stale_state_is_checked_and_is_no_alarm(floor, table):
    floor.asks.clear()
    floor.hear(table, "state", json.loads(table.engine.state()) | {"seq": 3})
    floor.run()
    assert (len(floor.asks), floor.alarms(table)) == (1, [])


def test_a_new_journal_is_followed_and_reported_and_late_events_of_the_old_are_kept(floor, table):
    win(table)
    old, late = journal_of(table), table.unsent
    floor.stop(table).unlink()
    fresh = floor.table()
    win(fresh)
    floor.deliver(fresh, lose=lambda seq: True)
    for body in late:
        floor.hear(table, "event", body.encode())
    floor.run()
    assert (floor.alarms(fresh), floor.archived(fresh)) == (["journal_changed"], old + journal_of(fresh))
    floor.hear(fresh, "status", b"")
    floor.run(1)
    assert floor.alarms(fresh) == ["journal_changed"]
