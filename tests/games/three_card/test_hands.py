import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

from croupier.cards import DECK
from croupier.games.poker.hands import strength
from croupier.games.three_card import edge
from croupier.games.three_card.placard import review
from croupier.games.three_card.rules import Rules, standing
from tests.games.three_card import plain

HANDS = list(combinations(DECK, 3))


def test_all_hands_give_the_known_counts():
    assert Counter(strength(cards).kind.key for cards in HANDS) == {
        "straight_flush": 48,
        "three_of_a_kind": 52,
        "straight": 720,
        "flush": 1096,
        "pair": 3744,
        "high_card": 16_440,
    }


def test_all_hands_are_ordered_as_the_plain_model_orders_them():
    rng = random.Random(1)
    pairs = sorted({(standing(strength(rng.sample(cards, 3))), plain.rank(cards)) for cards in HANDS})
    assert [theirs for _ours, theirs in pairs] == sorted({theirs for _ours, theirs in pairs})
    assert len({ours for ours, _theirs in pairs}) == len(pairs) == 741


def test_the_edges_are_the_published_ones():
    assert edge.of_pair_plus(Rules()) == Fraction(512, 22_100)
    assert round(float(edge.of_ante(Rules())) * 100, 2) == 3.37


def test_a_pay_table_that_favours_the_player_is_warned_of():
    usual = Rules().model_dump()
    assert not review(Rules()).warnings
    for table, bet in (("pair_plus_pays", "pair_plus"), ("ante_bonus_pays", "ante")):
        (warning,) = review(Rules.model_validate({table: usual[table] | {"straight": 7}})).warnings
        assert warning.en.startswith(f"{bet} favours the player")
