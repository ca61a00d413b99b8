"""A table that goes on from a backup cannot know what was played after that was made."""

import pytest

from croupier.journal import restored
from croupier.journal.writer import Journal
from croupier.table.ledger import MOST_ENTRIES
from tests.support.sealed import seal
from tests.table import test_ledger
from tests.table.test_ledger import count, figures, house_wins, open_alarms

table = test_ledger.table


def back_up(table):
    """It is made as `croupier-backup` makes it."""
    table.journal.file.db.execute("VACUUM INTO ?", (str(backup := table.path.with_name("backup")),))
    return backup


def restore(table, backup):
    table.close()
    backup.rename(table.path)
    table.restart()


@pytest.fixture
def forgetful(table):
    """It has forgotten a win of 50."""
    backup = back_up(table)
    house_wins(table, 50)
    restore(table, backup)
    return table


@pytest.mark.parametrize("restarts", [0, 2])
def test_the_first_count_cannot_be_checked(forgetful, restarts):
    house_wins(forgetful, 10)
    for _ in range(restarts):
        forgetful.restart()
    counted = count(forgetful, 10_060)
    assert forgetful.alarms == ["tray_unchecked"]
    assert figures(counted, "win", "variance", "shift_variance", "shift_unexplained") == (60, None, None, None)
    assert "cannot be checked" in forgetful.view.alarms[0].text.en


def test_later_counts_are_judged_from_that_one(forgetful):
    count(forgetful, 10_050)
    house_wins(forgetful, 10)
    forgetful.restart()
    assert figures(count(forgetful, 10_060), "variance", "shift_variance") == (None, 0)
    count(forgetful, 10_055)
    assert [(each["code"], each["amount"]) for each in forgetful.of_type("alarm_raised")] == [
        ("tray_unchecked", 5000),
        ("tray_differs", -500),
    ]


def test_forgotten_play_stays_out_of_the_variance_when_its_count_is_no_longer_kept(forgetful):
    for _ in range(MOST_ENTRIES + 2):
        count(forgetful, 10_050)
    forgetful.restart()
    assert figures(count(forgetful, 10_050), "variance", "shift_variance") == (None, 0)


def test_an_amendment_after_a_restart_accuses_nobody_either(forgetful):
    entry = count(forgetful, 10_500)["entry"]
    forgetful.restart()
    forgetful.restart()
    forgetful.do("amend_entry", entry=entry, amount=10_050)
    assert open_alarms(forgetful) == ["tray_unchecked"]


def test_a_count_that_agrees_raises_nothing(table):
    restore(table, back_up(table))
    count(table, 10_000)
    assert table.alarms == []


def test_an_opening_cannot_be_checked_against_a_close_that_may_not_be_the_last(table):
    count(table, 10_000, "close_table")
    backup = back_up(table)
    table.do("open_table", amount=10_000)
    house_wins(table, 50)
    count(table, 10_050, "close_table")
    restore(table, backup)
    table.do("open_table", amount=10_050)
    assert (table.alarms, table.of_type("table_opened")[-1]["while_closed"]) == (["tray_unchecked"], None)
    count(table, 10_000)
    assert open_alarms(table) == ["tray_unchecked", "tray_differs"]


def test_a_start_that_fails_does_not_hide_the_restore(table):
    backup = back_up(table)
    table.close()
    backup.rename(table.path)
    Journal(table.path, table.id, table.game, simulated=False).close()
    table.restart()
    count(table, 10_050)
    assert table.alarms == ["tray_unchecked"]


def test_a_plain_copy_is_marked_by_hand(table):
    restored.mark(table.path).touch()
    table.restart()
    count(table, 10_050)
    assert table.alarms == ["tray_unchecked"]


def test_neither_a_restart_nor_a_seal_is_a_restore(table):
    seal(table)
    table.restart()
    count(table, 10_050)
    assert table.alarms == ["tray_differs"]


def test_the_pit_may_answer_it(forgetful):
    count(forgetful, 10_050)
    assert forgetful.send("acknowledge", role="pit", alarm=forgetful.view.alarms[0].alarm).ok
