"""What shows the pit that two tables have one id."""

import pytest

from croupier.pit.recording.duplicate_id import LASTS_S, DuplicateId


@pytest.mark.parametrize(
    ("heard", "clash"),
    [
        ("a1 b1 a2", True),
        ("a9 a1 a9 a2 a9 a3", True),
        ("a1 stop b1 stop a1 stop b1 stop a1", True),
        ("a1 stop a2", False),
        ("a9 b1 b2", False),
        ("a9 a3 a10", False),
        ("a9 stop b1 stop a10", False),
    ],
)
def test_a_clash_is_told_from_a_restart_a_new_journal_and_a_restored_one(heard, clash):
    duplicate_id = DuplicateId()
    for now_s, word in enumerate(heard.split()):
        duplicate_id.stopped() if word == "stop" else duplicate_id.spoke(word[0], now_s, int(word[1:]))
    assert (duplicate_id.clashing(now_s), bool(duplicate_id.notice(now_s))) == (clash, clash)
    assert not duplicate_id.clashing(now_s + LASTS_S)


def test_no_command_goes_to_a_journal_that_has_only_just_taken_over(floor):
    table = floor.table()
    floor.deliver(table)
    assert (floor.tile(table).journal, floor.tile(table).doubt) == (table.journal.header.journal, None)
    floor.stop(table).unlink()
    floor.deliver(floor.table())
    assert "just changed its journal" in floor.tile(table).doubt.en
    floor.run(6)
    assert (floor.tile(table).doubt, floor.alarms(table)) == (None, ["journal_changed"])
