"""A restored journal uses its numbers again, so the events that the archive already has must hide no gap."""

import pytest

from croupier.pit.archive.engines import reading
from tests.pit.floors import NOON_MS, journal_of, send, win, win_and_pay


def kept(floor):
    with reading(floor.place) as db:
        return {body for (body,) in db.rows("SELECT body FROM records WHERE kind IN ('event', 'variant')")}


@pytest.fixture
def restore(floor):
    """Gives what starts the table again from a backup, which lacks four rounds that the archive has."""
    table = floor.table()
    win(table)
    floor.deliver(table)
    backup = floor.stop(table).read_bytes()
    later = floor.table(seed=2)
    for _ in range(4):
        win(later)
    floor.deliver(later)

    def from_the_backup():
        floor.run(1)
        floor.stop(table).write_bytes(backup)
        return floor.table(seed=floor.now_ms, at_ms=floor.now_ms)

    return from_the_backup


@pytest.mark.parametrize("rounds", [1, 5])
@pytest.mark.parametrize("pit_is_away", [False, True])
def test_events_that_are_lost_under_numbers_that_were_taken_are_fetched(floor, restore, rounds, pit_is_away):
    table = restore()
    floor.deliver(table)
    floor.acknowledge_all(table)
    for _ in range(rounds):
        win(table)
    if pit_is_away:
        floor.start_pit()
    floor.deliver(table, lose=lambda seq: pit_is_away or seq % 3 == 0)
    assert set(journal_of(table)) <= kept(floor)
    assert floor.tile(table).behind == 0
    assert "rolled_back" not in floor.alarms(table)


@pytest.mark.parametrize("rounds", [(1, 1, 1, 1, 1), (2, 1), (1, 2)])
@pytest.mark.parametrize("pit_is_away", [False, True])
def test_each_restore_has_an_alarm_and_all_its_play_is_kept(floor, restore, rounds, pit_is_away):
    for count in rounds:
        table = restore()
        for _ in range(count):
            win(table)
        if pit_is_away:
            floor.start_pit()
        floor.deliver(table, lose=lambda _seq: pit_is_away)
        assert set(journal_of(table)) <= kept(floor)
        assert "rolled_back" in floor.alarms(table)
        floor.acknowledge_all(table)


def test_a_plain_restart_after_a_restore_is_no_alarm_and_little_is_fetched_again(floor, restore):
    table = restore()
    win(table)
    floor.deliver(table)
    floor.acknowledge_all(table)
    floor.stop(table)
    table = floor.table(seed=3, at_ms=floor.now_ms)
    floor.deliver(table)
    floor.asks.clear()
    floor.start_pit()
    floor.deliver(table)
    assert floor.alarms(table) == []
    assert [ask["from_seq"] for ask in floor.asks] == [table.journal.last_seq]


def test_a_wrong_payment_keeps_its_currency_in_a_round_that_only_a_restored_journal_played(floor):
    table = floor.table()
    floor.deliver(table)
    backup = floor.stop(table).read_bytes()
    later = floor.table(seed=2)
    for number in range(40):
        assert send(later, "dealer", f"Relief {number}", "sign_on").ok
    floor.deliver(later)
    floor.stop(table).write_bytes(backup)
    restored = floor.table(seed=3, at_ms=floor.now_ms)
    win_and_pay(restored, 2500)
    floor.deliver(restored)
    (paid,) = floor.report(NOON_MS, floor.now_ms)["payments"]
    assert (paid.currency, paid.decimals, paid.over) == ("CAD", 2, 500)
