"""Pits on one database, which hear the same tables a little apart, or have a share each."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from croupier.pit.archive.engines.postgres import Postgres
from croupier.pit.archive.writer import Archive
from croupier.pit.oversight.house_policy import HousePolicy
from croupier.pit.reports import queries
from tests.pit.floors import NOON_MS, Floor, journal_of, play, win


@pytest.fixture
def first(tmp_path, database):
    with Floor(tmp_path, database) as made:
        yield made


@pytest.fixture
def second(first):
    return first.beside()


def deliver(table, *floors):
    unsent = table.unsent
    for floor in floors:
        table.unsent = unsent
        floor.deliver(table)


def test_pits_that_write_at_once_store_each_event_once_in_one_chain(first, second):
    tables = [first.table(number) for number in (1, 2, 3)]
    for table in tables:
        play(table, 4)

    journals = {table.id: journal_of(table) for table in tables}  # A journal's connection belongs to one thread.

    def hear_all(floor, order):
        for events in zip(*(journals[table.id] for table in order), strict=False):
            for table, body in zip(order, events, strict=True):
                floor.hear(table, "event", body.encode())
            floor.recorder.step(0)

    for floor in (first, second):
        floor.recorder.disconnected("so that nothing is asked", refused=False)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(hear_all, (first, second), (tables, tables[::-1])))
    heard = min(table.journal.last_seq for table in tables)
    for table in tables:
        assert first.archived(table) == journal_of(table)[:heard]
    assert [first.count(kind) for kind in ("journal", "variant", "alarm")] == [3, 0, 0]
    assert "intact" in second.verify()


def test_a_pit_that_hears_late_doubles_no_status_and_takes_over_when_the_other_stops(first, second):
    table = first.table()
    deliver(table, first, second)
    for floor in (first, second):
        for online in (True, False, True):
            floor.hear(table, "status", {"online": online})
            floor.run(1)
    second.run(10)
    assert first.count("status") == 3
    first.hear(table, "status", {"online": False})
    first.run(1)
    second.hear(table, "status", {"online": True})
    win(table)
    second.deliver(table, lose=lambda seq: seq % 2)
    second.run(5)
    assert (second.count("status"), second.archived(table), second.alarms(table)) == (5, journal_of(table), [])


def test_what_both_pits_see_is_one_alarm_which_either_acknowledges(first, second):
    table = first.table()
    win(table)
    deliver(table, first, second)
    for floor in (first, second):
        floor.hear(table, "event", first.changed(table, "TS", "AS"))
        floor.run(1)
    stale = table.engine.state().encode()
    first.stop(table).unlink()
    fresh = first.table()
    first.hear(fresh, "state", fresh.engine.state().encode())
    first.run()
    second.answer = lambda reply: None
    second.hear(fresh, "state", stale)
    second.run(1)
    assert first.alarms(fresh) == second.alarms(fresh) == ["event_differs", "journal_changed"]
    second.acknowledge_all(fresh)
    second.answer = lambda reply: reply
    deliver(fresh, second, first)
    assert (first.alarms(fresh), second.alarms(fresh)) == ([], [])
    assert [first.count(kind) for kind in ("journal", "variant", "alarm", "acknowledged")] == [2, 1, 2, 2]


def test_an_alarm_that_is_acknowledged_while_another_pit_reads_it_stops_neither(first, second, monkeypatch):
    first.rules = HousePolicy(500_00)
    first.start_pit()
    table = first.table()
    win(table)
    assert table.send("adjust", "supervisor", round=1, seat=1, amount=600_00, reason="Misread").ok
    first.deliver(table)
    (alarm,), read = first.tile(table).alarms, second.recorder.archive.open_alarms

    def acknowledged_just_after(name):
        found = read(name)
        first.recorder.acknowledge(name, alarm.alarm, "supervisor/another", "Seen")
        first.run(1)
        return found

    monkeypatch.setattr(second.recorder.archive, "open_alarms", acknowledged_just_after)
    second.run(1)
    assert (first.count("acknowledged"), first.alarms(table), second.alarms(table)) == (1, [], [])


def test_a_clock_that_jumps_is_one_alarm_whichever_pit_stores_the_later_events(first, second, monkeypatch):
    monkeypatch.setattr(Archive, "is_simulated", lambda *_: False)
    table = first.table()
    deliver(table, first, second)
    for lead_ms, order in ((0, (first, second)), (3_600_000, (first, second)), (3_600_000, (second, first))):
        table.time_ms = NOON_MS + round(first.now_s * 1000) + lead_ms
        play(table)
        deliver(table, *order)
        first.acknowledge_all(table)
    assert (first.count("alarm"), first.count("acknowledged")) == (1, 1)


def test_a_pit_archives_its_share_and_serves_the_whole_floor(first):
    ours, theirs = first.table(1), first.table(2)
    first.start_pit(share=[ours.id])
    second = first.beside(share=[f"{theirs.id[:-1]}*2"])
    for table in (ours, theirs):
        win(table)
        deliver(table, first)
    first.run(10)
    assert (first.archived(theirs), first.tile(theirs).round) == ([], 2)
    assert [gap["table"] for gap in first.report(NOON_MS, NOON_MS + 1)["gaps"]] == [theirs.id]
    assert {ask["journal"] for ask in first.asks} == {ours.journal.header.journal}
    second.deliver(theirs)
    first.run(10)
    for floor in (first, second):
        report = floor.report(NOON_MS, NOON_MS + 1)
        assert ([each.rounds for each in report["tables"]], report["gaps"]) == ([1, 1], [])
    assert second.read(queries.one_round, table=ours.id, round=1)["events"][-1] == json.loads(journal_of(ours)[-1])
    first.hear(ours, "event", first.changed(ours, "TS", "AS"))
    for floor in (first, second):
        floor.run(1)
    assert second.alarms(ours) == ["event_differs"]  # of a table that it does not even hear
    second.acknowledge_all(ours)
    first.run(1)
    assert (first.alarms(ours), list(second.recorder.watches)) == ([], [theirs.id])


def test_round_trips_do_not_grow_with_the_events_whether_new_or_repeated_or_late(first, second, monkeypatch):
    table, trips, talking = first.table(), [], Postgres._talking
    deliver(table, first, second)
    play(table, 8)
    monkeypatch.setattr(Postgres, "_talking", lambda db: trips.append(db) or talking(db))
    for floor, bodies in ((first, table.unsent[-50:]), (first, table.unsent[:-50]), (second, table.unsent)):
        floor.recorder.disconnected("so that nothing is asked", refused=False)
        trips.clear()
        for body in bodies:
            floor.hear(table, "event", body.encode())
        steps = 0
        while floor.recorder.inbox.size:
            floor.recorder.step(0)
            steps += 1
        assert len(trips) <= 12 * steps < len(bodies)
    assert first.archived(table) == journal_of(table)


def test_a_pit_that_freezes_while_writing_is_put_out_and_comes_back(first, monkeypatch):
    monkeypatch.setattr("croupier.pit.archive.engines.postgres.TURN_MS", 300)
    second, frozen = first.beside(), first.recorder.archive
    frozen.note_status("never-committed", True, 0)
    assert "never-committed" in frozen.tables()
    win(table := first.table())
    second.deliver(table)
    second.run_until_archiving()
    assert second.archived(table) == journal_of(table)
    monkeypatch.undo()
    first.run_until_archiving()
    assert (first.recorder.archive.tables(), "intact" in first.verify()) == ([table.id], True)
