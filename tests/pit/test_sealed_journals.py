"""A table's seal is nothing to the pit."""

from croupier.pit.recording.follower import AUDIT_S
from tests.pit.floors import journal_of, play
from tests.support.forging import edit
from tests.support.sealed import seal


def play_and_seal(table):
    play(table, 2)
    while not table.engine.table.at_rest:
        table.step()
    return seal(table)


def test_a_pit_that_was_away_gets_what_it_missed_from_the_sealed_files(floor):
    table = floor.table()
    floor.deliver(table)
    play_and_seal(table)
    play_and_seal(table)
    play(table)
    floor.deliver(table, lose=lambda seq: True)
    assert (floor.alarms(table), floor.archived(table)) == ([], journal_of(table))
    assert len(floor.archived(table)) == table.journal.last_seq


def test_a_sealed_file_that_is_taken_off_the_table_is_no_alarm(floor):
    table = floor.table()
    sealed = play_and_seal(table)
    floor.deliver(table)
    sealed.unlink()
    floor.start_pit()
    floor.hear(table, "state", table.engine.state().encode())
    floor.run(int(2 * AUDIT_S))
    play(table, 2)
    floor.deliver(table, lose=lambda seq: seq % 5 == 0)
    floor.run(40)
    assert (floor.alarms(table), len(floor.archived(table))) == ([], table.journal.last_seq)


def test_events_that_only_an_absent_file_has_are_missing_until_it_is_back(floor, tmp_path):
    table = floor.table()
    sealed = play_and_seal(table)
    away = sealed.rename(tmp_path / "away")
    floor.deliver(table, lose=lambda seq: seq == 7)
    floor.run(40)
    assert floor.alarms(table) == ["events_missing"]
    away.rename(sealed)
    floor.start_pit()
    floor.run()
    assert floor.archived(table) == journal_of(table)


def test_a_new_pit_goes_straight_on_to_the_events_that_the_table_still_has(floor):
    table = floor.table()
    play(table, 30)
    play_and_seal(table).unlink()
    gone = table.journal.last_seq
    play_and_seal(table)
    floor.deliver(table, lose=lambda seq: True)
    floor.run(30)
    assert gone > 400
    assert (floor.alarms(table), floor.archived(table)) == (["events_missing"], table.journal.events(gone + 1, 1000))


def test_an_event_that_can_no_longer_be_unpacked_is_an_alarm_and_the_table_plays_on(floor):
    table = floor.table()
    play(table, 2)
    floor.deliver(table)
    edit(table.journal.path, "UPDATE records SET body = x'ff' WHERE seq = 5")
    floor.run(int(2 * AUDIT_S))
    assert floor.alarms(table) == ["event_differs"]
