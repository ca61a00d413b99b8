"""`croupier journal`, and what a table does with a journal that is not sound."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from croupier.journal.records import COLUMNS, JournalError
from croupier.journal.spreadsheet import write_csv
from croupier.journal.writer import Journal
from tests.support import warm_start
from tests.support.forging import edit, rehash
from tests.support.programs import CROUPIER
from tests.support.sealed import verify
from tests.support.virtual import VirtualTable

FORMATS = Path(__file__).parent / "formats"
REASON = '=HYPERLINK("x"), é\n\x1b[2J'


@pytest.fixture
def played(make_table):
    """One round settled, one voided, and one still open."""
    table = make_table(rules={"burn": 1})
    table.deal("2C")
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal", "next")
    table.deal("5S 6H 7D 8C")
    table.do("void", reason=REASON)
    table.deal("5H 6D 7C QD")
    table.close()
    return table


def journal(*args):
    return warm_start.run([CROUPIER, "journal", *args])


def test_verify_exits_0_only_for_an_intact_journal(played, tmp_path):
    assert journal("verify", played.path).returncode == 0
    edit(played.path, "UPDATE records SET body = replace(body, '\"net\":1000', '\"net\":9000') WHERE id > 1")
    (tmp_path / "text").write_text("not a journal" * 100)
    (tmp_path / "empty").touch()
    for path in (played.path, tmp_path / "text", tmp_path / "empty", tmp_path / "missing", tmp_path):
        result = journal("verify", path)
        assert result.returncode == 1
        assert str(path) in result.stderr.decode()
        assert b"Traceback" not in result.stderr


@pytest.mark.parametrize(
    "change",
    [
        *(f"UPDATE records SET {column} = 9999 WHERE id = 9" for column in COLUMNS.split(", ")),
        "UPDATE records SET body = CAST(x'ff' AS TEXT) WHERE id = 9",
        "UPDATE records SET body = x'ff' WHERE id = 9",
        "DELETE FROM records WHERE id = 9",
        "DELETE FROM records WHERE id >= 9",
        "UPDATE records SET id = -id WHERE id IN (9, 10); UPDATE records SET id = 19 + id WHERE id < 0",
    ],
)
def test_verify_names_the_first_record_edited_removed_or_reordered(played, change):
    edit(played.path, *change.split("; "))
    with pytest.raises(JournalError, match=r"record 9\b"):
        verify(played.path)


@pytest.mark.parametrize(
    "change",
    ["DELETE FROM tail", "UPDATE tail SET published_seq = 3", "DELETE FROM records WHERE id = 1", "DROP TABLE records"],
)
def test_verify_checks_both_ends(played, change):
    edit(played.path, change)
    with pytest.raises(JournalError, match="damaged"):
        verify(played.path)


def test_a_chain_worked_out_again_no_longer_matches_the_heads_that_were_published(played):
    edit(played.path, "UPDATE records SET secret = 'AC' WHERE secret = 'KC'")
    rehash(played.path)
    with pytest.raises(JournalError, match="that was published"):
        verify(played.path)


def test_show_tells_face_down_cards_only_of_a_round_that_has_ended(played):
    first, voided = (journal("show", played.path, "--round", number).stdout.decode() for number in (1, 2))
    assert "A card to the burn: 2C (not shown)" in first
    assert "Seat 1, main: wins 10.00 at 1:1" in first
    assert "Card 4 to the dealer: 8C (not shown)" in voided
    assert r'é\n\x1b[2J"' in voided
    latest = journal("show", played.path).stdout.decode()
    assert "Card 3 to seat 1: 7C" in latest
    assert "QD" not in latest
    assert b"no round 9" in journal("show", played.path, "--round", 9).stderr


def test_export_prints_what_was_published(played):
    assert list(map(json.loads, journal("export", played.path).stdout.splitlines())) == played.events
    text = journal("export", played.path, "--format", "csv").stdout.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text, newline="")))
    assert [row["type"] for row in rows] == [event["type"] for event in played.events]
    assert [row["reason"] for row in rows if row["reason"]] == ["'" + REASON]
    assert "QD" not in text


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@x", " =1", "\tx", "3:2", "37-1", "007", "1e5", "TRUE", "'x"])
def test_csv_keeps_text_as_text_and_numbers_as_numbers(text):
    out = io.StringIO()
    write_csv(out, ["a", "b", "c"], [[text, -500, "plain"]])
    assert list(csv.reader(io.StringIO(out.getvalue())))[1] == ["'" + text, "-500", "plain"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("UPDATE records SET body = replace(body, 'QD', 'AD')", "has been changed"),
        ("DELETE FROM records WHERE id = (SELECT max(id) FROM records)", "removed"),
        ("PRAGMA user_version = 3", "Upgrade Croupier"),
        ("PRAGMA application_id = 1", "not a table's journal"),
    ],
)
def test_a_table_refuses_a_damaged_or_newer_journal_and_leaves_it_alone(played, change, said):
    edit(played.path, change)
    before = played.path.read_bytes()
    with pytest.raises(JournalError, match=said) as refusal:
        played.restart()
    played.close()
    assert "QD" not in str(refusal.value)
    assert played.path.read_bytes() == before


def test_a_table_refuses_a_journal_that_is_cut_short(played):
    played.path.write_bytes(played.path.read_bytes()[:9000])
    with pytest.raises(JournalError, match="damaged"):
        played.restart()


def test_a_journal_opens_only_for_its_own_table_and_never_changes_from_simulated_to_live(tmp_path):
    path = tmp_path / "journal"
    Journal(path, "t-1", "stud", simulated=True).close()
    with pytest.raises(JournalError, match="simulated"):
        Journal(path, "t-1", "stud", simulated=False)
    with pytest.raises(JournalError, match="journal of table t-1"):
        Journal(path, "t-2", "stud", simulated=True)
    with pytest.raises(JournalError, match="Make its folder"):
        Journal(tmp_path / "missing" / "journal", "t-1", "stud", simulated=True)


@pytest.mark.parametrize(("game", "events", "nets"), [("blackjack", 33, {1: 10}), ("stud", 26, {1: 110})])
def test_a_journal_of_format_1_opens_whole_and_plays_on(tmp_path, caplog, game, events, nets):
    path = Path(shutil.copy(FORMATS / f"1-{game}.sqlite3", tmp_path))
    assert f" {events} events" in verify(path)
    table = VirtualTable(path, game)
    table.chips(*{"stud": ("1.ante", "1.raise"), "blackjack": ("1.main",)}[game])
    table.do("resume", id="new-1")
    table.do("reveal", id="new-2")
    lines = table.of_type("round_settled")[0]["payouts"]
    table.close()
    assert {1: sum(line["net"] for line in lines) / 100} == nets
    assert not caplog.records, "the replay differed"
    assert "intact" in verify(path)
