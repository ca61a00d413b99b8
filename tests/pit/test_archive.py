"""The archive as a file, and `croupier journal` on it."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from croupier.cli import app
from croupier.journal.records import JournalError
from croupier.pit import queries
from croupier.pit.archive.writer import Archive
from tests.pit.floors import NOON_MS, Floor, deal, journal_of, win

FORMAT_1 = Path(__file__).with_name("formats") / "archive-1.sqlite3.gz"


@pytest.fixture
def kept(tmp_path):
    path = tmp_path / "archive.sqlite3"
    path.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    return path


def edit(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.fixture
def journal(monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)  # the command's choice for SIGPIPE is not the suite's
    return lambda *arguments: CliRunner().invoke(app, ["journal", *map(str, arguments)])


def test_an_archive_of_format_1_opens_whole_and_grows(kept):
    with closing(sqlite3.connect(kept)) as db:
        kinds = {kind for (kind,) in db.execute("SELECT kind FROM records")}
    assert kinds == {"header", "journal", "event", "variant", "skipped", "status", "alarm", "acknowledged"}
    with Floor(kept.parent) as floor:
        table = floor.table(2)
        floor.deliver(table)
        assert floor.alarms("bj-01") == ["event_differs"]
        assert floor.archived(table) == journal_of(table)
        assert "The archive is intact" in floor.verify()
        report = floor.read(queries.report, from_=NOON_MS, to=NOON_MS + 1, table="bj-01")
        assert [(each.rounds, each.house, each.adjusted) for each in report["tables"]] == [(1, -1000, -250)]
    assert kept.stat().st_mode & 0o777 == 0o600


def test_what_the_first_release_adds_to_an_archive_is_entered_at_the_next_start(floor):
    table = floor.table()
    for _ in range(3):
        win(table)
    floor.deliver(table)
    edit(
        floor.place,
        "DELETE FROM entries WHERE round > 1; UPDATE ledgers SET record = (SELECT max(record) FROM entries)",
    )
    assert "intact" in floor.verify()
    floor.start_pit()
    assert floor.read(queries.report, from_=NOON_MS, to=NOON_MS + 1)["tables"][0].rounds == 3
    edit(floor.place, "UPDATE entries SET amount = 0")
    with pytest.raises(JournalError, match="ledger `entries`"):
        floor.verify()


def test_show_says_who_gave_each_stake(floor, journal):
    table = floor.table()
    deal(table, "2C")
    table.send("bet", "platform", seat=1, spot="main", amount=5000)
    win(table, 1000)
    floor.deliver(table)
    for path in (floor.place, table.journal.path):
        told = journal("show", path, "--round", 1).output
        assert "Bet keyed, seat 1, spot main, 50.00, by platform/Simulated" in told
        assert "Bet keyed, seat 1, spot main, 10.00, by dealer/Dealer 1" in told


TAMPERING = {
    "UPDATE records SET body = replace(body, 'TS', 'AS')": "(event 6 of table bj-01) has been changed",
    "UPDATE records SET seq = 99 WHERE id = 6": "record 6 (",
    "UPDATE records SET body = CAST(body AS BLOB) WHERE id = 6": "record 6 (",
    "DELETE FROM records WHERE id = 6": "record 6, after",
    "UPDATE records SET id = -id WHERE id IN (6, 7); UPDATE records SET id = 13 + id WHERE id < 0": "record 6 (",
    "DELETE FROM records WHERE id = (SELECT max(id) FROM records)": "any after it have been removed",
    "UPDATE hours SET house = 0": "ledger `hours`",
    "UPDATE alarms SET acknowledged_by = 'me'": "ledger `alarms`",
    "DROP TABLE rounds": "no such table",
    "PRAGMA user_version = 2": "Upgrade Croupier",
}


@pytest.mark.parametrize(("script", "named"), TAMPERING.items())
def test_verify_names_what_was_tampered_with(kept, journal, script, named):
    assert journal("verify", kept).exit_code == 0
    edit(kept, script)
    result = journal("verify", kept)
    assert result.exit_code == 1
    assert named in result.output


def test_verify_refuses_a_head_that_the_archive_never_had(kept, journal):
    assert "never had that head" in journal("verify", kept, "--head", "00" * 32).output


def test_show_needs_a_table_and_tells_the_round_with_its_adjustment_and_its_variant(kept, journal):
    assert "Name one, as in --table bj-01" in journal("show", kept).output
    assert "no such table" in journal("show", kept, "--table", "x").output
    assert "no round 9" in journal("show", kept, "--table", "bj-01", "--round", 9).output
    told = journal("show", kept, "--table", "bj-01", "--round", 1).output
    for line in ("Card 1 to seat 1: TS", "Adjusted: seat 1 +2.50", "SIMULATED", "differently", "to seat 1: AS"):
        assert line in told


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("PRAGMA user_version = 2", "Upgrade Croupier"),
        ("PRAGMA application_id = 7", "not a pit's archive"),
        ("DELETE FROM records WHERE id > 9", "have been removed"),
    ],
)
def test_the_pit_will_not_write_to_what_it_cannot_vouch_for(kept, script, said):
    edit(kept, script)
    with pytest.raises(JournalError, match=said):
        Archive(kept)


def test_a_missing_folder_and_a_full_disk_name_their_remedies(floor):
    with pytest.raises(JournalError, match="Make its folder"):
        Archive(floor.folder / "absent" / "archive.sqlite3")
    table = floor.table()
    floor.deliver(table)
    floor.recorder.archive.db.write("PRAGMA max_page_count = 1")
    for _ in range(3):
        win(table)
    with pytest.raises(JournalError, match=r"disk is full.*start the pit again"):
        floor.deliver(table)
    floor.start_pit()
    floor.run()
    assert floor.archived(table) == journal_of(table)
    assert f"{json.loads(journal_of(table)[-1])['seq']} events." in floor.verify()
