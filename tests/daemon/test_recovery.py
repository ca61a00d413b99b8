"""Restarts and faults, on virtual time."""

import pytest

from croupier.games.blackjack import settlement
from croupier.games.blackjack.round import BlackjackRound
from croupier.table import inputs


def test_a_restart_in_mid_round_holds_and_pays_nothing_twice(table):
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("AS 8H 6C KD 8D TC")
    table.do("split", id="once")
    table.deal("TS")
    table.restart()
    assert (table.phase, table.alarms, table.view.shoe.drawn) == ("held", ["interrupted"], 7)
    table.do("split", id="once")
    table.do("resume", "stand")
    table.deal("9S")
    table.do("stand", "reveal")
    table.deal("AH")
    assert table.nets == table.paid == {1: 15, 2: 10}
    assert [event["seq"] for event in table.events] == list(range(1, len(table.events) + 1))


def test_a_restart_keeps_paying_and_its_time_starts_afresh(make_table):
    table = make_table(table={"pay_seconds": 4})
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal")
    table.restart()
    table.wait(3999)
    assert (table.phase, table.alarms) == ("paying", [])
    table.wait(1)
    before = table.view
    table.restart()
    assert table.view == before
    assert before.phase == "betting"


def test_a_restart_keeps_the_bets_keyed_for_the_coming_round(make_table):
    table = make_table(sensors=False)
    table.bet(1, 10)
    table.restart()
    table.restart()
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal")
    assert table.nets == {1: 10}


def test_a_repeated_id_gets_the_first_answer_even_a_refusal_and_only_for_its_sender(table):
    first = table.send("stand", id="x")
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    assert table.send("stand", id="x") == first
    assert table.send("stand", id="x", role="platform").ok


def test_a_round_ends_under_the_rules_that_it_began_with(make_table):
    table = make_table()
    table.bet(1, 10)
    table.deal("AS TH KD 9C")
    table.restart(rules={"blackjack_pays": "6:5"})
    table.do("resume", "reveal")
    assert table.nets == {1: 15}
    table.do("next")
    table.bet(1, 10)
    table.deal("AS 5H KD 9C")
    assert table.paid == {1: 12}


def test_a_card_that_was_waiting_for_chips_to_settle_survives_a_power_cut(table):
    table.bet(1, 10)
    table.feed(inputs.CardRead("TS", waits=True))
    table.restart()
    assert (table.hand(1), table.alarms) == ("TS", ["interrupted"])


def test_replay_is_bounded_however_long_the_sensors_flicker(table):
    for _ in range(400):
        table.chips("1.main")
        table.lift("1.main")
    assert len(table.journal.since_checkpoint()) <= 202


def test_a_replay_that_differs_holds_the_round_and_keeps_what_was_paid(table, monkeypatch):
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("AS 8H 6C KD 8D TC")
    monkeypatch.setattr(settlement, "fate", lambda *_: None)  # as if an upgrade had changed a rule
    table.restart()
    assert (table.view.hold.code, table.paid) == ("round_inconsistent", {1: 15})
    table.restart()
    assert table.alarms.count("round_inconsistent") == 1
    table.do("void")
    assert table.paid == {}


def test_a_replay_that_differs_does_not_settle_a_settled_round_again(table, monkeypatch):
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal")
    monkeypatch.setattr(BlackjackRound, "dealer_draws", True)
    table.restart()
    table.do("resume")
    assert (table.phase, table.view.round, len(table.of_type("round_settled"))) == ("betting", 2, 1)


@pytest.fixture
def break_once(monkeypatch):
    def break_(method):
        real = getattr(BlackjackRound, method)

        def broken(*args):
            monkeypatch.setattr(BlackjackRound, method, real)
            real(*args)
            raise KeyError("KC")

        monkeypatch.setattr(BlackjackRound, method, broken)

    return break_


def test_a_card_that_makes_the_table_raise_is_kept_and_is_not_logged(table, break_once, caplog):
    table.bet(1, 10)
    table.deal("TS 9H TD")
    break_once("take")
    table.deal("KC")
    assert (table.view.hold.code, len(table.view.aside)) == ("interrupted", 1)
    assert "KeyError" in caplog.text
    assert "KC" not in caplog.text
    table.restart()
    table.do("resume", "stand", "reveal")
    assert table.nets == {1: 10}


def test_a_command_that_makes_the_table_raise_has_no_effect(table, break_once):
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    break_once("make")
    assert not table.send("stand").ok
    table.do("resume")
    assert table.view.prompt.code == "decide"


def test_a_restart_does_not_ask_again_for_a_burn_that_was_not_read(make_table):
    table = make_table(rules={"burn": 1})
    table.deal("?")
    table.do("key_card")
    table.restart()
    assert table.phase == "betting"


def test_bets_keyed_under_other_limits_are_dropped_and_a_shoe_in_play_is_not_burnt_again(make_table):
    table = make_table(sensors=False)
    table.bet(1, 10)
    table.deal("AS 9H KD KC")
    table.do("reveal", "next")
    table.bet(1, 10)
    table.restart(sensors=False, table={"min_bet": 25}, rules={"burn": 1})
    assert (table.phase, table.view.seats[0].stacks) == ("betting", [])


def test_a_change_to_a_continuous_shuffler_restarts_the_count(table):
    table.bet(1, 10)
    table.deal("AS 9H KD KC")
    table.do("reveal", "next")
    table.restart(rules={"shuffle": "each_round", "burn": 1})
    assert (table.phase, table.view.shoe.drawn) == ("burning", 0)
