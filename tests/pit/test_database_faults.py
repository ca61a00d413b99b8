"""The pit when its PostgreSQL server is away, is slow, says no, or is newer."""

import logging
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from croupier.journal.records import JournalError
from croupier.pit.archive.engines.database import UnavailableError
from croupier.pit.archive.engines.postgres import Postgres
from croupier.pit.archive.writer import Archive
from tests.pit.floors import Floor, deal, edit, journal_of, play, win

OF_PITS = "FROM pg_stat_activity WHERE application_name = 'croupier pit'"


@pytest.fixture
def floor(tmp_path, database):
    with Floor(tmp_path, database) as made:
        yield made


def test_with_the_database_down_the_floor_stays_live_and_the_archive_then_catches_up(floor, postgres, caplog):
    table = floor.table()
    win(table)
    floor.hear(table, "status", {"online": True})
    floor.deliver(table)
    floor.hear(table, "event", floor.changed(table, "TS", "AS"))
    floor.run(1)
    postgres.stop()
    play(table, 12)
    deal(table, "?")
    newcomer = floor.table(2)
    floor.hear(newcomer, "status", {"online": False})
    for each in (table, newcomer):
        floor.deliver(each)
    assert not floor.recorder.board.archiving
    assert (floor.tile(table).round, floor.tile(newcomer).link) == (table.engine.table.round, "offline")
    assert (floor.alarms(table), floor.recorder.inbox.size) == (["event_differs"], 0)
    refused = floor.recorder.acknowledge(table.id, floor.tile(table).alarms[0].alarm, "supervisor/a", "Seen")
    floor.run(1)
    assert isinstance(refused.exception(0), UnavailableError)
    postgres.start()
    floor.hear(newcomer, "status", {"online": True})
    floor.run_until_archiving()
    for each in (table, newcomer):
        assert floor.archived(each) == journal_of(each)
    assert (floor.alarms(table), floor.alarms(newcomer), floor.count("status")) == (["event_differs"], [], 2)
    assert "intact" in floor.verify()
    assert caplog.text.count("No archive") < 5
    assert floor.place.password not in caplog.text


def test_a_pit_starts_without_its_database_and_keeps_an_alarm_until_it_is_back(floor, postgres):
    table = floor.table()
    floor.deliver(table)
    postgres.stop()
    floor.start_pit()
    win(table)
    floor.deliver(table)
    assert (floor.recorder.board.archiving, floor.tile(table).round) == (False, 2)
    postgres.start()
    floor.run_until_archiving()
    assert floor.archived(table) == journal_of(table)
    postgres.admin(f"SELECT pg_terminate_backend(pid, 5000) {OF_PITS}")
    follower = floor.recorder.watches[table.id].follower
    follower.alarms.raise_(follower.stream, "two_tables", 1)
    floor.run(1)
    floor.run_until_archiving()
    assert (floor.alarms(table), floor.count("alarm")) == (["two_tables"], 1)
    floor.acknowledge_all(table)


@pytest.mark.parametrize("committed", [False, True])
def test_a_connection_dropped_in_mid_commit_doubles_and_loses_nothing(floor, postgres, monkeypatch, caplog, committed):
    table, commit = floor.table(), Postgres.commit

    def dropped(db):
        monkeypatch.undo()
        if committed:
            commit(db)
        postgres.admin(f"SELECT pg_terminate_backend(pid, 5000) {OF_PITS}")
        db.rows("SELECT 1") if committed else commit(db)

    win(table)
    floor.hear(table, "status", {"online": True})
    monkeypatch.setattr(Postgres, "commit", dropped)
    floor.deliver(table)
    floor.run_until_archiving()
    assert (floor.archived(table), floor.alarms(table)) == (journal_of(table), [])
    assert [floor.count(kind) for kind in ("journal", "status", "variant")] == [1, 1, 0]
    assert "has lost records" not in caplog.text
    assert "intact" in floor.verify()


def test_a_database_that_comes_back_with_less_is_named_in_the_log_and_filled_again(floor, postgres, caplog):
    win(table := floor.table())
    floor.deliver(table)
    postgres.admin(f"SELECT pg_terminate_backend(pid, 5000) {OF_PITS}; DROP SCHEMA croupier CASCADE")
    floor.run_until_archiving()
    assert "has lost records that it had committed" in caplog.text
    assert (floor.archived(table), floor.alarms(table)) == (journal_of(table), [])


def test_a_server_that_freezes_is_given_up(floor, postgres, monkeypatch, caplog):
    monkeypatch.setattr("croupier.pit.archive.engines.postgres.PATIENCE_S", 0.4)
    floor.start_pit()
    backend = floor.recorder.archive.db.value("SELECT pg_backend_pid()")
    monkeypatch.undo()
    os.kill(backend, signal.SIGSTOP)
    try:
        floor.deliver(table := floor.table())
    finally:
        os.kill(backend, signal.SIGCONT)
    assert "it has stopped answering" in caplog.text
    floor.run_until_archiving()
    assert floor.archived(table) == journal_of(table)


@pytest.mark.parametrize("newer", ["UPDATE format SET version = 2", "INSERT INTO ledgers VALUES ('tips', 1)"])
def test_a_newer_schema_stops_a_pit_before_its_next_write_and_is_refused_from_then_on(floor, newer):
    edit(floor.place, newer)
    with pytest.raises(JournalError, match="Upgrade Croupier"):
        floor.deliver(floor.table())
    for use in (floor.start_pit, floor.verify):
        with pytest.raises(JournalError, match="Upgrade Croupier"):
            use()
    assert floor.count("event") == 0


def test_pits_that_start_together_make_the_archive_once_and_fill_a_projection_once(tmp_path, database, monkeypatch):
    def start_together():
        with ThreadPoolExecutor(3) as pool:
            for archive in pool.map(Archive, [database] * 3):
                with archive:
                    assert archive.fault is None

    start_together()
    with Floor(tmp_path, database) as floor:
        play(table := floor.table(), 4)
        floor.deliver(table)
        edit(database, "DROP TABLE entries CASCADE", "DELETE FROM ledgers WHERE name = 'entries'")
        monkeypatch.setattr("croupier.pit.archive.schema._AT_ONCE", 20)
        start_together()
        assert (floor.count("header"), "intact" in floor.verify()) == (1, True)


def test_a_server_that_says_no_stops_the_start_and_no_password_is_told(database, postgres, caplog):
    caplog.set_level(logging.DEBUG)
    refusals = {
        replace(database, password="wr0ng"): "password authentication failed.*password file",
        replace(database, url=f"{database.url}x"): "does not exist",
        replace(database, url=f"{database.url}?ssl_mode=1"): "ssl_mode.*Check the URL",
        replace(database, url=database.url.rpartition("/")[0] + "/postgres"): "permission denied.*account's rights",
    }
    for server, said in refusals.items():
        with pytest.raises(JournalError, match=said) as refusal:
            Archive(server)
        assert server.password not in f"{refusal.value} {server} {server!r} {caplog.text}"
