"""An archive that has been restored from a backup."""

import pytest

from croupier.pit.archive import mark
from croupier.pit.archive.engines import reading
from croupier.pit.day.count_room import CountedDrop
from croupier.pit.dispute.notes import DisputeNote
from croupier.pit.reports.gaps import Gap, gaps_last_known, gaps_on
from tests.pit.floors import journal_of, win

on_a_file = pytest.mark.parametrize("place", ["sqlite"], indirect=True)


@pytest.fixture
def table(floor):
    table = floor.table()
    assert table.send("open_table", "supervisor", amount=1000_00).ok
    win(table)
    assert table.send("close_table", "supervisor", amount=990_00).ok
    floor.deliver(table)
    floor.deliver(floor.table(2))
    return table


@pytest.fixture
def restore(table, back_up):
    return back_up()


def enter_a_drop_and_a_note(floor, table):
    stream = floor.recorder.watches[table.id].follower.stream
    drop = CountedDrop(table=table.id, stream=stream.id, first_count=1, last_count=2, amount=1900_00)
    assert floor.perform(drop.enter, "accountant/Ann")
    assert floor.perform(DisputeNote(table=table.id, journal=stream.journal, round=1, dispute="Short").add_to)


def restores(floor):
    return [each for each in floor.recorder.board.floor_alarms if each.code == "archive_restored"]


def test_a_restore_is_an_alarm_that_lists_what_was_entered_since_the_backup(floor, table, restore):
    enter_a_drop_and_a_note(floor, table)
    restore()
    for _ in range(2):
        floor.start_pit()
        for each in floor.tables.values():
            floor.deliver(each)
        (alarm,) = restores(floor)
    assert [(each["kind"], each["table"], each["round"], each["by"]) for each in alarm.about["entered"]] == [
        ("drop", "bj-01", None, "accountant/Ann"),
        ("note", "bj-01", 1, "supervisor/supervisor-1"),
    ]
    with reading(floor.place) as db:
        assert gaps_on(floor.recorder.board) == gaps_last_known(db) == [Gap("bj-01", "restored")]
    assert floor.archived(table) == journal_of(table)
    assert floor.announced[0][0] == "croupier-pit/alarm/(floor)"
    done = floor.recorder.acknowledge(None, alarm.alarm, "supervisor/Ana", "Entered again")
    floor.run(1)
    assert (done.result(0), restores(floor), gaps_on(floor.recorder.board)) == (True, [], [])
    assert (floor.announced[-1][1]["type"], floor.announced[-1][1]["by"]) == ("alarm_cleared", "supervisor/Ana")
    told = floor.verify()
    assert "intact" not in told
    assert "drop, bj-01, by accountant/Ann" in told


def test_a_second_restore_of_the_same_backup_is_noticed_too(floor, table, restore):
    for _ in range(2):
        enter_a_drop_and_a_note(floor, table)
        restore()
        floor.start_pit()
        floor.deliver(table)
        assert [len(each.about["entered"]) for each in restores(floor)] == [2]


def test_a_restart_is_no_restore_and_a_restore_that_lost_no_entry_says_so(floor, table, restore):
    floor.start_pit()
    assert table.send("open_table", "supervisor", amount=990_00).ok
    floor.deliver(table)
    floor.run(11)
    assert restores(floor) == []
    restore()
    floor.start_pit()
    assert "nothing that was entered at this pit is lost" in restores(floor)[0].text.en


@on_a_file
def test_verify_notices_before_any_pit_has(floor, table, restore, journal):
    enter_a_drop_and_a_note(floor, table)
    assert journal("verify", floor.place).exit_code == 0
    restore()
    result = journal("verify", floor.place)
    assert result.exit_code == 1
    assert "has gone back" in result.output
    assert "note, bj-01, round 1, by supervisor/supervisor-1" in result.output


@on_a_file
@pytest.mark.parametrize("its_mark", ["gone", "spoilt", "from the backup"])
def test_on_a_new_computer_it_says_from_when_entries_may_be_lost(floor, table, restore, its_mark):
    backed_up = mark.Mark.read(floor.mark_file)
    enter_a_drop_and_a_note(floor, table)
    restore()
    floor.mark_file.unlink()
    if its_mark != "gone":
        of_yesterday = backed_up.model_copy(update={"written_ms": backed_up.written_ms - 86_400_000})
        floor.mark_file.write_text("{" if its_mark == "spoilt" else of_yesterday.model_dump_json())
    for _ in range(2):
        floor.start_pit()
        (alarm,) = restores(floor)
    assert "may be lost" in alarm.text.en
    assert 0 < floor.now_ms - alarm.about["after_ms"] < 10_000
    floor.run(1)
    assert {gap.table for gap in gaps_on(floor.recorder.board) if gap.why == "restored"} == {"bj-01", "bj-02"}


def test_a_mark_that_cannot_be_written_is_logged_once_and_stops_nothing(floor, table, caplog):
    floor.mark_file.with_name(f"{floor.mark_file.name}.new").mkdir()
    enter_a_drop_and_a_note(floor, table)
    assert caplog.text.count("may go unnoticed") == 1
