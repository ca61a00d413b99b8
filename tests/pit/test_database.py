"""Naming a PostgreSQL archive, moving a file into one, and reading it from outside."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial

import pytest

from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.pit.archive.writer import Archive
from tests.pit.floors import NOON_MS, Floor, edit, journal_of, win


def config(tmp_path, lines):
    (tmp_path / "pit.toml").write_text(f"[pit]\n{lines}\n")
    return load(tmp_path / "pit.toml", PitConfig).pit


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ('archive = "postgresql://pit:hunter2@db/casino"', "archive holds a password.*archive_password_file"),
        ('archive = "postgresql://pit:hunter2/x@db/casino"', "holds a password"),
        ('archive = "postgres://db/casino?%70assword=hunter2"', "holds a password"),
        ('archive = "host=db password=hunter2"', "holds a password"),
        ('archive = "postgresql:/pit:hunter2@db/casino"', "neither a file nor a PostgreSQL URL"),
        ('archive = "host=db dbname=casino"', "neither a file nor a PostgreSQL URL"),
        ('archive = "mysql://db/casino"', "neither a file nor a PostgreSQL URL"),
        ('archive = "floor.sqlite3"\nshare = ["bj-*"]', "share needs archive"),
        ('archive = "postgresql://db/casino"\nshare = ["bj-01, bj-02"]', "Write each in its own quotes"),
        ('archive = "postgresql://db/casino"\nshare = []', "too short"),
        ('archive = "postgresql://db/casino"\narchive_password_file = "absent"', "pit.archive_password_file"),
    ],
)
def test_a_wrong_config_is_refused_without_quoting_a_password(tmp_path, lines, said):
    with pytest.raises(ConfigError, match=said) as refusal:
        config(tmp_path, lines).place()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "command",
    [
        *("verify *", "verify * --against a", "verify a --against *", "show *", "export *", "export * --round 1"),
        *("seal *", "move a *", "move * a", "move * postgresql://db/casino"),
    ],
)
def test_no_command_quotes_a_password_in_a_url(journal, command):
    result = journal(*command.replace("*", "postgresql://pit:hunter2@db/casino").split())
    assert (result.exit_code, "hunter2" in result.output) == (2, False)


def test_the_password_comes_from_a_file_or_from_systemd(tmp_path, monkeypatch):
    (tmp_path / "credentials").mkdir()
    (tmp_path / "archive.password").write_text("from the file\n")
    (tmp_path / "credentials" / "archive.password").write_text("from systemd\n")
    pit = config(tmp_path, 'archive = " Postgres://pit@db:5433/casino"\narchive_password_file = "archive.password"')
    assert (pit.place().url, pit.place().password) == ("postgresql://pit@db:5433/casino", "from the file")
    (tmp_path / "archive.password").unlink()
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path / "credentials"))
    assert pit.place().password == "from systemd"


def test_a_file_is_moved_whole_and_a_pit_goes_on_from_it(kept, database, journal):
    before = kept.read_bytes()
    assert journal("move", kept, database).exit_code == 0
    assert kept.read_bytes() == before
    for command, *options in (("verify",), ("show", "--table", "bj-01", "--round", 1)):
        assert journal(command, database, *options).output == journal(command, kept, *options).output
    assert "holds an archive already" in journal("move", kept, database).output
    with Floor(kept.parent, database) as floor:
        floor.deliver(table := floor.table(2))
        assert (floor.alarms("bj-01"), floor.archived(table)) == (["event_differs"], journal_of(table))
        assert "intact" in floor.verify()


def test_a_file_that_is_in_use_or_damaged_is_not_moved(kept, database, journal):
    with Archive(kept):
        assert "Stop its pit first" in journal("move", kept, database).output
    assert "Name the file first" in journal("move", database, kept).output
    edit(kept, "UPDATE hours SET house = 0")
    assert "projection `hours`" in journal("move", kept, database).output
    assert "holds no archive yet" in journal("verify", database).output


def test_an_accountant_reads_the_views_and_nothing_else(tmp_path, database, postgres):
    with Floor(tmp_path, database) as floor:
        table = floor.table()
        assert table.send("seat_player", "supervisor", seat=1, player="007").ok
        win(table, 1250)
        table.send("adjust", "supervisor", round=1, seat=1, amount=250, reason="Short")
        table.unsent = [json.dumps(json.loads(body) | {"odd": "\0 \\u0000 \\\0"}) for body in table.unsent]
        floor.answer = lambda reply: None
        floor.deliver(table)
    postgres.admin(
        """CREATE ROLE accounts; GRANT USAGE ON SCHEMA croupier_reports TO accounts;
           GRANT SELECT ON ALL TABLES IN SCHEMA croupier_reports TO accounts"""
    )
    read = partial(postgres.admin, role="accounts")
    noon, won = datetime.fromtimestamp(NOON_MS / 1000, UTC), Decimal("12.50")
    assert read("SELECT table_id, ended, staked, house, adjusted FROM croupier_reports.rounds") == [
        (table.id, noon, won, -won, Decimal("-2.50"))
    ]
    assert read("SELECT round, seat, player, bet, outcome, stake, net FROM croupier_reports.payout_lines") == [
        (1, 1, "007", "main", "win", won, won)
    ]
    with pytest.raises(Exception, match="permission denied"):
        read("SELECT * FROM croupier.records")
