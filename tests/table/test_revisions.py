"""After settlement: `revise`, the ruling `next_round`, and `adjust`."""

from functools import partial

import pytest


def adjusted(table):
    return [(each["round"], each["seat"], each["amount"] / 100) for each in table.of_type("round_adjusted")]


@pytest.fixture
def settled(table):
    table.bet(1, 10)
    table.deal("6S 7C 5D TC 9S")
    table.do("stand", "reveal")
    return table


@pytest.mark.parametrize("then", [(), ("next",), ("next", "restart"), ("restart",)])
def test_a_revision_publishes_the_difference_until_the_next_rounds_first_card(settled, caplog, then):
    for step in then:
        (settled.restart if step == "restart" else partial(settled.do, step))()
    before, count = settled.view, len(settled.events)
    settled.do("revise", change="insert", decision="double", n=5)
    assert [each["type"] for each in settled.events[count:]] == ["round_corrected", "round_revised", "round_adjusted"]
    view = settled.view
    assert (adjusted(settled), [dict(each) for each in view.adjustments]) == (
        [(1, 1, 10)],
        [{"seat": 1, "amount": 1000, "bettor": "seat", "cage": 0}],
    )
    assert (view.phase, view.round, len(view.recent), len(view.payouts)) == (
        before.phase,
        before.round,
        len(before.recent),
        2,
    )
    settled.restart()
    settled.do("revise", change="strike", decision="double")
    assert adjusted(settled) == [(1, 1, 10), (1, 1, -10)]
    assert (len(settled.of_type("round_settled")), caplog.records) == (1, [])  # so no replay has differed


def test_the_next_rounds_first_card_ends_that_and_its_keyed_bets_are_untouched(settled):
    settled.do("next")
    settled.bet(1, 50)
    settled.do("revise", change="replace", seat=1, spot="main", amount=25)
    settled.deal("AS 9H KD")
    settled.refuses("revise", change="replace", n=1, card="2S")
    settled.deal("KC")
    assert (adjusted(settled), settled.paid, settled.view.adjustments) == ([(1, 1, 15)], {1: 75}, [])


def test_a_revision_plays_the_cards_set_aside(table):
    table.bet(1, 10)
    table.deal("TS 2C 9D TC")
    table.do("stand", "reveal")
    table.deal("9S KD")
    table.do("revise", change="replace", n=5, card="3S")
    assert (adjusted(table), table.phase, table.hand()) == ([(1, 1, 20)], "paying", "2C TC 3S KD")


@pytest.mark.parametrize("closed", [False, True])
def test_nothing_is_adjusted_until_the_round_is_complete_again(settled, closed):
    if closed:
        settled.do("next")
    settled.do("revise", change="replace", n=4, card="5C")
    settled.wait(10**7)
    settled.restart()
    assert (adjusted(settled), settled.view.hold.code) == ([], "round_inconsistent")
    settled.do("revise", change="insert", card="9D")
    assert (adjusted(settled), settled.phase) == ([(1, 1, -20)], "betting" if closed else "paying")


def test_a_revision_can_be_given_up(settled):
    settled.do("revise", change="strike", n=1)
    settled.do("ruling", remedy="play_on")
    settled.refuses("revise", change="strike", n=2)
    assert (adjusted(settled), settled.phase, settled.view.round, settled.hand(1)) == ([], "betting", 2, "6S 5D 9S")


def test_a_misread_face_down_stud_card_is_adjusted_and_folded_hands_stay_secret(stud):
    stud.bet(1, 10)
    stud.bet(2, 10)
    stud.deal("3H 3D 8S 8C 2H  QS QH JS 7D 5S  AD QD 4C 6S 9C")
    stud.chips("1.raise")
    stud.do("fold", seat=2)
    stud.do("reveal", "next")
    stud.restart()
    stud.do("revise", change="replace", n=12, card="KD")  # the bank qualifies after all
    assert (adjusted(stud), stud.hand(1), stud.hand(2)) == ([(1, 1, 40)], "3H 3D 8S 8C 2H", "- - - - -")
    assert not stud.has_published("QS")


def test_an_unknown_stake_gives_an_unknown_adjustment_until_its_amount_is_given(table):
    table.chips("1.main")
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal")
    table.do("revise", change="replace", n=3, card="8D")
    assert (adjusted(table), [each.amount for each in table.view.adjustments]) == ([], [None])
    table.do("revise", change="replace", seat=1, spot="main", amount=10)
    assert adjusted(table) == []
    table.do("revise", change="replace", n=3, card="9D")
    assert adjusted(table) == [(1, 1, 10)]


def test_a_round_dealt_during_paying_is_saved_on_the_chips_that_lay_there(settled):
    settled.chips("2.main")
    settled.deal("2S 3S 9H 4D 5D KH")
    settled.lift("2.main")
    settled.do("ruling", remedy="next_round")
    assert [(bet["seat"], bet["amount"]) for bet in settled.of_type("round_started")[-1]["bets"]] == [
        (1, None),
        (2, None),
    ]
    assert (settled.view.round, settled.hand(2), settled.hand()) == (2, "3S 5D", "9H -")


def test_a_key_pressed_in_that_round_is_not_lost(settled):
    settled.chips("2.main")
    settled.deal("TS 3S 9H 9D 5D KH")
    settled.press("next")
    settled.deal("4C")
    settled.do("ruling", remedy="next_round")
    settled.do("mend", suggestion=1)
    assert (settled.hand(1), settled.hand(2)) == ("TS 9D", "3S 5D 4C")


def test_an_adjustment_is_in_the_currency_and_seats_of_its_own_round(make_table):
    table = make_table(table={"currency": "JPY", "min_bet": 100, "max_bet": 50_000}, sensors=False)
    table.do("bet", seat=7, spot="main", amount=20)
    table.deal("AS 9H KD KC")
    table.do("reveal", "next")
    table.restart(table={"seats": 3}, sensors=False)
    assert "JPY" in table.refuses("adjust", "bad_amount", round=1, seat=7, amount=20, currency="CAD")
    table.do("adjust", round=1, seat=7, amount=20)
    table.restart()
    (event,) = table.of_type("round_adjusted")
    assert (event["amount"], event["currency"], event["decimals"], table.alarms) == (2000, "JPY", 0, [])
