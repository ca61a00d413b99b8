"""The deal ends on a sign, and a wrong count shows no face-down card, whatever is pressed by reflex."""

import pytest

from tests.support.virtual import play


@pytest.fixture
def dealt(make_table):
    def make(script, seats=1, game="blackjack", **rules):
        table = make_table(game, table={"deal_guard_ms": 700}, rules=rules)
        for seat in range(1, seats + 1):
            table.bet(seat, 10)
        return play(table, script)

    return make


def test_next_shows_the_deal_and_stands_nobody(dealt):
    table = dealt("TS 9H 3D KC next")
    assert (table.hand(1), table.view.prompt.code, table.of_type("decision_made")) == ("TS 3D", "decide", [])


def test_another_key_shows_the_deal_and_then_acts(dealt):
    table = dealt("6S 9H 5D KC 9000 double")
    assert [each["type"] for each in table.events[-2:]] == ["cards_shown", "decision_made"]


@pytest.mark.parametrize(
    ("seats", "game", "script", "secret"),
    [
        pytest.param(1, "blackjack", "TS 9H 2C 9D 2500 3H KC resume next", "KC", id="a missed bet"),
        pytest.param(1, "stud", "3H 4H AD 3D 5H KD 8S 6H 4C QS 2500 7H resume next", "QS", id="in stud"),
        pytest.param(2, "blackjack", "2S 9H 3D KH next resume 2C 4C next", "KH", id="a phantom bet"),
        pytest.param(2, "blackjack", "2S 9H 3D KH next 2C 4C resume next", "KH", id="and hits under its hold"),
    ],
)
def test_a_wrong_count_shows_no_face_down_card_after_resume(dealt, seats, game, script, secret):
    table = dealt(script, seats, game)
    assert (table.alarms, table.view.hold.code, table.has_published(secret)) == (["deal_doubtful"], "card_asked", False)


def test_a_dealer_who_forgets_next_goes_on_alone(dealt):
    table = dealt("TS 9H 3D KC 700 7S resume")
    table.do("key_card", n=5, card="7S")
    assert play(table, "next reveal").nets == {1: 10}


def test_next_in_mid_deal_holds_and_the_deal_goes_on(dealt):
    table = dealt("TS")
    assert "next" not in table.view.actions
    assert play(table, "next").view.hold.code == "deal_doubtful"
    assert play(table, "resume 9H TD KC next next reveal").nets == {1: 10}


def test_a_deal_with_no_face_down_card_needs_no_sign(dealt):
    assert dealt("TS 9H 3D 700", hole_card=False).hand(1) == "TS 3D"


def test_a_second_press_of_next_does_not_close_insurance(dealt):
    table = dealt("TS AH 9D KC next 400 next 3000 +1.insurance next next reveal")
    assert (table.nets, table.alarms) == ({1: 0}, [])


def test_what_a_correction_does_to_a_withheld_deal_does_not_depend_on_its_cards(dealt):
    tables = [dealt(f"{cards} 5S 6S 7S", seats=2) for cards in ("AS 9H KD KC", "2S AH 3D 4C", "TS 2H TD TC")]
    for table in tables:
        table.refuses("correct", change="insert", decision="split", seat=1)
        table.do("correct", change="strike", seat=2, spot="main")
    assert tables[0].view == tables[1].view == tables[2].view
    assert [card.n for card in tables[0].view.aside] == [5, 6, 7]


def test_a_card_that_a_correction_pushes_out_of_the_deal_is_set_aside(dealt):
    table = dealt("TS 9H 3D KC")
    table.do("correct", change="insert", n=4, card="2C")
    assert [card.n for card in table.view.aside] == [4]


@pytest.mark.parametrize("hole_comes_first", [True, False])
def test_the_card_after_a_resumed_one_is_not_shown_either(dealt, hole_comes_first):
    table = dealt("TS 2H 3C 9D 4H 5C 2500 2D resume" + " QH" * hole_comes_first, seats=2)
    table.do("key_card", n=7, card="2D")
    assert not play(table, "QH" * (not hole_comes_first)).has_published("QH")


def test_a_blackjack_is_still_to_pay_after_the_key_that_ended_the_deal(dealt):
    table = dealt("AS TH 9C KD TD 8C stand", seats=2)
    assert [(order.seat, order.amount) for order in table.view.to_move] == [(1, 1500)]
