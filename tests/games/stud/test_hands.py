from collections import Counter
from itertools import combinations

from treys import Card, Evaluator

from croupier.cards import DECK
from croupier.games.poker.hands import HandKind, strength
from croupier.games.stud import edge
from croupier.games.stud.rules import Rules, qualifies


def test_all_hands_are_ordered_exactly_as_an_outside_evaluator_orders_them():
    evaluate = Evaluator()._five
    theirs = [Card.new(card[0] + card[1].lower()) for card in DECK]
    pairs = Counter(zip(map(strength, combinations(DECK, 5)), map(evaluate, combinations(theirs, 5)), strict=True))
    # One of their ranks for each of our strengths, in the same order. Their best is 1.
    assert [rank for _, rank in sorted(pairs, reverse=True)] == list(range(1, 7463))
    assert len({ours for ours, _ in pairs}) == 7462
    kinds = Counter()
    for (ours, _), hands in pairs.items():
        kinds[ours.kind] += hands
    assert [kinds[kind] for kind in reversed(HandKind)] == [
        4,
        36,
        624,
        3744,
        5108,
        10200,
        54912,
        123552,
        1098240,
        1302540,
    ]
    assert kinds == edge.COUNTS
    assert sum(hands for (ours, _), hands in pairs.items() if qualifies(ours)) == 1_463_700 == edge.QUALIFYING


def test_the_ace_is_low_only_in_the_lowest_straight():
    wheel, six_high = strength(["AS", "2D", "3D", "4H", "5C"]), strength(["6S", "2D", "3D", "4H", "5C"])
    assert wheel.kind is HandKind.STRAIGHT
    assert wheel < six_high
    assert strength(["QS", "KD", "AD", "2H", "3C"]).kind is HandKind.HIGH_CARD


def test_the_bonus_keeps_the_enumerated_edge():
    assert round(float(edge.bonus_edge(Rules().bonus_pays)) * 100, 2) == 30.91
