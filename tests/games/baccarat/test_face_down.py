"""Baccarat dealt face down, from a shoe that gives each value as the card is drawn."""

import random

import pytest

from croupier.cards import DECK
from tests.faults.posted import baccarat_round


@pytest.fixture
def table(make_table):
    table = make_table("baccarat", rules={"deal": "face_down"})
    table.bet(1, 20, "banker")
    return table


def test_each_card_is_secret_until_its_reveal(table):
    for cards in ("2S 3H 3D KC", "QS", "4D"):
        table.deal(cards)
        assert not any(map(table.has_published, cards.split()))
        assert (table.view.prompt.code, table.paid) == ("reveal", {})
        table.do("reveal")
        assert all(map(table.has_published, cards.split()))
        table.refuses("reveal")
    assert (table.nets, table.alarms) == ({1: 19}, [])


def test_a_total_counts_only_the_cards_that_are_turned(table):
    table.deal("2S 7H 3D KC")
    assert table.view.bank.total is None
    table.do("reveal")
    table.deal("4S")
    assert (table.view.other_hands["player"].total, table.view.bank.total) == (5, 7)


def test_a_card_that_was_not_read_is_asked_for_once_it_is_turned(table):
    table.deal("9S ?")
    table.do("key_card")
    table.deal("KD 5C")
    table.do("reveal")
    assert (table.view.hold.code, table.view.hold.n) == ("card_asked", 2)
    table.do("key_card", n=2, card="2H")
    assert table.nets == {1: -20}


def test_a_table_that_deals_face_up_has_no_reveal(make_table):
    table = make_table("baccarat")
    table.deal("2S 7H 3D KC")
    table.refuses("reveal")


def test_random_rounds_end_as_a_plain_model_says(table):
    shoe = random.Random(1).sample(DECK * 8, 416)
    for _ in range(60):
        cards, winner, _ = baccarat_round(shoe.pop, {"commission": "five_percent", "tie_pays": 8, "pair_pays": 11})
        for turned_together in (cards[:4], *([card] for card in cards[4:])):
            table.deal(" ".join(turned_together))
            table.do("reveal")
        assert table.of_type("round_settled")[-1]["winner"] == winner
        table.do("next")


def test_a_third_card_before_the_reveal_shows_nothing_and_the_dealer_can_mend_it(table):
    table.deal("2S 7H 3D KC QS")
    assert table.phase == "held"
    assert not any(map(table.has_published, ("2S", "7H", "3D", "KC", "QS")))
    table.do("mend", suggestion=1)
    assert not table.has_published("QS")
    table.do("reveal")
    assert table.nets == {1: 19}


def test_a_revision_that_calls_for_a_third_card_takes_it_face_down(table):
    table.deal("9S 7H KD KC")
    table.do("reveal")
    table.do("revise", change="replace", n=1, card="2S")
    table.deal("QS")
    assert not table.has_published("QS")
    table.do("reveal")
    assert [event["amount"] for event in table.of_type("round_adjusted")] == [3900]


def test_a_revision_may_take_away_a_third_card_and_so_its_reveal(table):
    table.deal("2S 7H KD KC")
    table.do("reveal")
    table.deal("QS")
    table.do("reveal")
    table.do("revise", change="replace", n=1, card="9S")
    table.do("revise", change="strike", n=5)
    assert [event["amount"] for event in table.of_type("round_adjusted")] == [-3900]
