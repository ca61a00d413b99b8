"""A real standby, TLS, a full server, and a server that ends idle sessions."""

from dataclasses import replace

import pytest

from croupier.config.archive import Server
from croupier.pit.archive.engines.database import RefusedError
from croupier.pit.archive.writer import Archive
from croupier.pit.dispute.notes import DisputeNote
from tests.pit.floors import Floor, journal_of, win
from tests.support.certificates import certify
from tests.support.postgres import PASSWORD, Postgres
from tests.support.programs import wait_for

pytestmark = pytest.mark.needs("initdb")


def test_over_tls_a_pit_starts_in_mid_failover_and_names_what_the_standby_never_had(tmp_path, caplog):
    tls, stranger = certify(tmp_path / "tls"), certify(tmp_path / "stranger")
    with Postgres(tls=tls) as primary, Postgres(tls=tls, standby_of=primary) as standby:
        hosts = f"postgresql://pit@127.0.0.1:{primary.port},127.0.0.1:{standby.port}/casino"
        server = Server(f"{hosts}?sslmode=verify-full&sslrootcert={tls['ca_file']}", PASSWORD)
        for url, said in (
            (f"{hosts}?sslmode=verify-full&sslrootcert={stranger['ca_file']}", "certificate.*sslrootcert"),
            (f"{hosts}?sslmode=disable", "pg_hba.conf.*sslmode"),
        ):
            with pytest.raises(RefusedError, match=said):
                Archive(replace(server, url=url))
        with Floor(tmp_path, server) as floor:
            win(table := floor.table())
            floor.deliver(table)
            assert floor.recorder.archive.db.value("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
            ((written,),) = primary.admin("SELECT pg_current_wal_lsn()")
            wait_for(lambda: standby.admin(f"SELECT pg_last_wal_replay_lsn() >= '{written}'")[0][0], "the standby")
            standby.stop()
            journal = floor.recorder.watches[table.id].follower.stream.journal
            assert floor.perform(DisputeNote(table=table.id, journal=journal, round=1, dispute="Short").add_to)
            primary.stop()
            standby.start()
            floor.start_pit()
            win(table)
            floor.deliver(table)
            assert (floor.recorder.board.archiving, floor.tile(table).round) == (False, 3)
            standby.admin("SELECT pg_promote()")
            floor.run_until_archiving()
            assert floor.archived(table) == journal_of(table)
            (alarm,) = floor.recorder.board.floor_alarms
            assert [each["kind"] for each in alarm.about["entered"]] == ["note"]
    assert "password" not in caplog.text


def test_a_pit_starts_while_the_server_has_no_room_for_it(tmp_path, database, postgres, caplog):
    postgres.admin("ALTER ROLE pit CONNECTION LIMIT 0")
    try:
        floor = Floor(tmp_path, database)
    finally:
        postgres.admin("ALTER ROLE pit CONNECTION LIMIT -1")
    with floor:
        assert ("too many connections" in caplog.text, "password" in caplog.text) == (True, False)
        floor.run_until_archiving()


def test_a_limit_on_idle_sessions_does_not_drop_the_pit(database, postgres):
    postgres.admin("ALTER ROLE pit SET idle_session_timeout = '5min'")
    try:
        with Archive(database) as archive:
            assert archive.db.value("SELECT current_setting('idle_session_timeout')") == "0"
    finally:
        postgres.admin("ALTER ROLE pit RESET idle_session_timeout")
