"""A miscount at baccarat, which shows only in the times between the cards."""

import pytest

from tests.support.virtual import play

NATURAL = "9S 600 KH 600 KD 600 7C"
PLAYER_DRAWS = "2S 600 KH 600 KD 600 7C"


@pytest.fixture
def table(make_table):
    table = make_table("baccarat", sensors=False, table={"deal_guard_ms": 700})
    table.bet(1, 10)
    return table


def test_a_third_card_that_follows_the_call_settles_at_once(table):
    assert play(table, f"{PLAYER_DRAWS} 2500 6H").nets == {1: 10}


def test_a_round_that_ends_with_its_deal_is_shown_at_once_and_paid_when_no_further_card_comes(table):
    play(table, f"{NATURAL} 1000")
    assert table.has_published("7C")
    assert table.paid == {}
    assert play(table, "100").nets == {1: 10}


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(f"{PLAYER_DRAWS} 600 6H", id="a card too many, which looks like a third card"),
        pytest.param("9S 600 KH 600 KD 2500 7C 2000", id="a card too few, so that a third card ends the deal"),
    ],
)
def test_a_pause_in_the_wrong_place_is_asked_about(table, script):
    view = play(table, script).view
    assert (view.phase, view.alarms, table.paid) == ("asking", [], {})
    assert "miscounted" in view.prompt.text.en
    table.do("resume")
    assert table.nets == {1: 10}


def test_a_stray_card_that_makes_a_natural_pays_nothing_and_is_struck(table):
    play(table, f"{NATURAL} 600 8H")
    assert (table.phase, table.paid) == ("held", {})
    table.do("correct", change="strike", n=1)
    assert play(table, "2000").nets == {1: -10}


def test_a_card_too_many_after_a_real_natural_leaves_it_to_be_paid(table):
    play(table, f"{NATURAL} 600 8H").do("resume")
    assert (table.nets, table.view.hold.code) == ({1: 10}, "unexpected_card")


def test_a_dealer_who_never_pauses_is_asked_twice(table):
    for _ in range(5):
        if play(table, f"{PLAYER_DRAWS} 600 6H").phase == "asking":
            table.do("resume")
        assert table.nets == {1: 10}
        table.do("next")
        table.bet(1, 10)
    assert len(table.of_type("table_asked")) == 2


def test_a_restart_keeps_the_question_and_the_wait(table):
    play(table, f"{NATURAL} 500").restart()
    table.do("resume")
    assert play(table, "2000").nets == {1: 10}


def test_a_house_can_turn_it_off(make_table):
    table = make_table("baccarat", sensors=False, table={"deal_guard_ms": 700, "deal_pause_ms": 0})
    table.bet(1, 10)
    assert play(table, NATURAL).nets == {1: 10}


def test_the_dealer_is_not_told_to_pay_during_the_wait(table):
    assert play(table, NATURAL).view.prompt.code == "wait"


def test_a_round_that_is_dealt_over_a_question_has_the_bets_that_lay_at_its_first_card(make_table):
    table = make_table("baccarat", sensors={"wiring": ["1.player", "2.player"]}, table={"deal_guard_ms": 700})
    play(table, "+1.player 9S 600 KH 600 KD 2500 7C 9000 8S 600 2H 600 KD 600 3C -1.player +2.player").do("resume")
    table.do("ruling", remedy="next_round")
    assert [line["seat"] for line in play(table, "2000").lines] == [1]


ONE_TOO_MANY = f"{PLAYER_DRAWS} 600 6H"
BESIDE_THE_POINT = [
    pytest.param({"change": "replace", "seat": 1, "spot": "player", "amount": 20}, {1: 20}, id="a stake"),
    pytest.param({"change": "insert", "seat": 2, "spot": "banker", "amount": 20}, {1: 10, 2: -20}, id="a missed bet"),
    pytest.param({"change": "replace", "n": 1, "card": "2D"}, {1: 10}, id="a card's value"),
]


@pytest.mark.parametrize(("correction", "nets"), BESIDE_THE_POINT)
def test_a_correction_that_moves_no_card_does_not_answer_the_question(table, correction, nets):
    play(table, ONE_TOO_MANY).do("correct", **correction)
    assert (table.phase, table.paid) == ("asking", {})
    table.do("resume")
    assert table.nets == nets


@pytest.mark.parametrize("cards_before", [1, 4])
def test_nor_does_one_that_comes_before_the_question(table, cards_before):
    words = ONE_TOO_MANY.split()
    play(table, " ".join(words[: 2 * cards_before - 1]))
    table.do("correct", change="replace", seat=1, spot="player", amount=20)
    assert (play(table, " ".join(words[2 * cards_before - 1 :])).phase, table.paid) == ("asking", {})


def test_nor_does_striking_a_card_that_was_drawn_over_the_question(table):
    play(table, f"{ONE_TOO_MANY} 3000 9D").do("correct", change="strike", n=6)
    assert (table.phase, table.paid) == ("asking", {})


def test_a_correction_of_where_the_cards_lie_answers_it(table):
    play(table, ONE_TOO_MANY).do("correct", change="move", n=5, before=1)
    assert table.phase != "asking"
    assert len(play(table, "9000").of_type("table_asked")) == 1
    assert table.nets == {1: -10}
