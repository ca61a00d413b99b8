"""`croupier journal show` tells no card that is in play, and no edited record without a warning."""

import signal

import pytest
from typer.testing import CliRunner

from croupier.cli.journal import app
from tests.support.forging import edit
from tests.support.virtual import play


@pytest.fixture(autouse=True)
def _pipe_signal_left_alone(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)


@pytest.fixture
def settled(make_table):
    table = make_table(sensors=False)
    table.bet(1, 10)
    return play(table, "TS 9H TD KC next reveal")


def show(table, number):
    return CliRunner().invoke(app, ["show", str(table.path), "--round", str(number)])


def test_cards_that_open_the_next_round_are_told_only_when_that_has_ended(settled):
    settled.do("bet", seat=1, spot="main", amount=10, next_round=True)
    settled.deal("5S 6H 7D 8C")
    assert "8C" not in show(settled, 1).output
    settled.do("ruling", remedy="next_round")
    assert (settled.view.round, settled.hand()) == (2, "6H -")
    assert "8C" not in show(settled, 1).output + show(settled, 2).output
    assert "KC (not shown)" in show(settled, 1).output
    settled.do("void")
    assert "8C (not shown)" in show(settled, 1).output


def test_a_card_that_was_set_aside_is_told_once_it_is_burnt(settled):
    settled.deal("5S")
    assert "5S" not in show(settled, 1).output
    settled.do("ruling", remedy="burn")
    assert "5S (not shown)" in show(settled, 1).output


def test_a_card_that_was_drawn_before_the_bets_is_told_with_its_round(make_table):
    table = make_table(sensors=False)
    table.deal("5S")
    assert "5S" not in show(table, 1).output
    table.do("ruling", remedy="burn")
    table.bet(1, 10)
    assert "5S (not shown)" in show(play(table, "TS 9H TD KC next reveal"), 1).output


def test_no_face_down_card_is_told_during_a_revision(settled):
    settled.do("revise", change="replace", n=4, card="2C")
    assert settled.phase == "held"
    assert "KC (not shown)" not in show(settled, 1).output


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE records SET body = replace(body, 'TD', 'AD') WHERE kind = 'event'",
        "UPDATE records SET secret = 'AC' WHERE secret = 'KC'",
        "UPDATE records SET round = 7 WHERE secret = 'KC'",
        "UPDATE records SET body = '{}' WHERE secret = 'KC'",
        "UPDATE records SET body = '[' WHERE secret = 'KC'",
        "DELETE FROM records WHERE secret = 'KC'",
        "DELETE FROM records WHERE id >= (SELECT id FROM records WHERE secret = 'KC')",
    ],
)
def test_an_edited_record_is_warned_of(settled, change):
    settled.close()
    assert show(settled, 1).exit_code == 0
    edit(settled.path, change)
    for result in (show(settled, 1), CliRunner().invoke(app, ["show", str(settled.path)])):
        assert (result.exit_code, "WARNING" in result.stderr, "is damaged" in result.stderr) == (1, True, True)
