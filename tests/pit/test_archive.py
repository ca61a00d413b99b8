"""The archive, and `croupier journal` on it."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from croupier.config.gaming_day import GamingDayKeys
from croupier.journal.records import JournalError
from croupier.pit.archive.writer import Archive
from croupier.pit.day.answers import DayAnswers
from croupier.pit.day.calendar import Calendar
from croupier.pit.reports import queries
from tests.pit.floors import NOON_MS, Floor, deal, edit, journal_of, win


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


def test_an_archive_of_the_second_release_opens_whole_on_each_engine(tmp_path, place, request, journal):
    """The figures are those that the release itself gave."""
    formats = Path(__file__).with_name("formats")
    if isinstance(place, Path):
        place.write_bytes(gzip.decompress((formats / "archive-1-second-release.sqlite3.gz").read_bytes()))
    else:
        dump = gzip.decompress((formats / "archive-1-second-release.sql.gz").read_bytes())
        request.getfixturevalue("postgres").restore(dump)
    found, *_, head = journal("verify", place).output.splitlines()
    assert found == "The archive is intact: 40 records."
    with Floor(tmp_path, place) as floor:
        floor.deliver(table := floor.table(2))
        assert (floor.alarms("bj-01"), floor.recorder.board.floor_alarms) == (["event_differs"], [])
        assert floor.archived(table) == journal_of(table)
        period = {"from_": NOON_MS, "to": NOON_MS + 10**6, "table": "bj-01"}
        report = floor.read(queries.report, **period)
        assert [(each.rounds, each.house, each.adjusted) for each in report["tables"]] == [(1, -1000, -250)]
        assert [(each.held_device, each.device_ms) for each in report["pilot"]] == [(1, 90_000)]
        assert len(floor.read(queries.alarms, **period)["alarms"]) == 5
        assert floor.read(queries.one_round, table="bj-01", round=1)["notes"][0]["outcome"] == "Not upheld"
        lines = floor.read(DayAnswers(Calendar(GamingDayKeys())).report, day="2027-01-15")["lines"]
        day = next(line for line in lines if line["table"] == "bj-01")
        assert [day[name] for name in ("fills", "drop", "win", "variance")] == [500_00, 190_00, 2_50, 15_00]
    assert "intact" in journal("verify", place, "--head", head.split()[1]).output


def test_a_projection_that_is_behind_is_filled_in_at_the_next_start(floor):
    table = floor.table()
    for _ in range(3):
        win(table)
    floor.deliver(table)
    edit(
        floor.place,
        "DELETE FROM entries WHERE round > 1; "
        "UPDATE ledgers SET record = (SELECT max(record) FROM entries) WHERE name = 'entries'",
    )
    assert "intact" in floor.verify()
    floor.start_pit()
    assert floor.read(queries.report, from_=NOON_MS, to=NOON_MS + 1)["tables"][0].rounds == 3
    edit(floor.place, "UPDATE entries SET amount = 0")
    with pytest.raises(JournalError, match="projection `entries`"):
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
    "DELETE FROM records WHERE id = 6": "record 6, after",
    "UPDATE records SET id = -id WHERE id IN (6, 7); UPDATE records SET id = 13 + id WHERE id < 0": "record 6 (",
    "DELETE FROM records WHERE id = (SELECT max(id) FROM records)": "any after it have been removed",
    "UPDATE hours SET house = 0": "projection `hours`",
    "UPDATE alarms SET acknowledged_by = 'me'": "projection `alarms`",
    "ALTER TABLE rounds RENAME TO gone": "rounds",
    "INSERT INTO ledgers VALUES ('tips', 1)": "Upgrade Croupier",
}
OF_A_FILE = {
    "UPDATE records SET body = CAST(body AS BLOB) WHERE id = 6": "record 6 (",
    "PRAGMA user_version = 2": "Upgrade Croupier",
}


@pytest.fixture
def either(kept, place, journal):
    """The sample of format 1, brought up to date on each engine."""
    if place != kept:
        assert journal("move", kept, place).exit_code == 0
    with Archive(place):
        return place


@pytest.mark.parametrize(("script", "named"), TAMPERING.items())
def test_verify_names_what_was_tampered_with(either, journal, script, named):
    edit(either, script)
    result = journal("verify", either)
    assert (result.exit_code, named in result.output) == (1, True)


@pytest.mark.parametrize(("script", "named"), OF_A_FILE.items())
def test_verify_names_what_was_done_to_a_file(kept, journal, script, named):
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


@pytest.mark.parametrize("place", ["sqlite"], indirect=True)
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


def test_odd_text_and_absurd_amounts_are_kept_added_up_and_verified(floor):
    table = floor.table()
    win(table)
    floor.answer = lambda reply: None
    floor.deliver(table)
    settled = next(event for event in map(json.loads, journal_of(table)) if event["type"] == "round_settled")
    dealers = ["\0", "\1", "\1\1", "\1\2", "a\0b", "B", "é", "\\u0000", "'?:x%s$1\t\n", "\U0001f600", "\uffff"]
    huge = [settled["payouts"][0] | {"stake": 2**53 - 1, "net": 1 - 2**53}] * 320
    for number, changes in enumerate([{"dealer": each} for each in dealers] + [{"payouts": huge}] * 4, 100):
        floor.hear(table, "event", settled | {"seq": number, "round": number} | changes)
    floor.hear(table, "event", settled | {"seq": 200, "dealer": "\ud800"})
    floor.run()
    assert (floor.recorder.board.archiving, floor.skipped(table)) == (True, {"malformed": 1})
    assert [each.dealer for each in floor.report(NOON_MS, NOON_MS + 1)["dealers"]] == sorted([*dealers, "Dealer 1"])
    with pytest.raises(queries.QueryError):
        floor.read(queries.rounds, table="\0")
    assert "intact" in floor.verify()
