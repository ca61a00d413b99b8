"""The dealer's final total from a full six-deck shoe, by enumeration through the game's own round."""

from collections import Counter
from fractions import Fraction

import pytest

from croupier.games.blackjack import Blackjack
from croupier.games.blackjack.rules import Rules
from croupier.games.terms import ChipsInPlay, Move, Place, Spot, Stake, TableCard
from croupier.money import Limits

SHOE = {rank + "S": 24 for rank in "A23456789"} | {"TS": 96}
PUBLISHED = {
    False: (0.145245, 0.139258, 0.133685, 0.179527, 0.072874, 0.047489, 0.281921),
    True: (0.133459, 0.141205, 0.135682, 0.181531, 0.074874, 0.047489, 0.285760),
}


def final_total(game, dealer):
    """None while the game asks for another card. The player's cards are not counted against the shoe."""
    round_ = game.start(ChipsInPlay({Spot(1, "main"): Stake()}))
    for card in ("TH", dealer[0], "9H", dealer[1]):
        round_.take(TableCard(card, place=round_.due()))
    for do in ["next"] * (round_.phase == "insurance") + ["stand", "reveal"]:
        round_.make(round_.check(Move(do)))
    for card in dealer[2:]:
        round_.take(TableCard(card, place=round_.due()))
    summary = game.summary(round_, Place("dealer"))
    return (summary.status or summary.total) if round_.finished else None


@pytest.mark.parametrize("hit_soft_17", [False, True])
def test_the_drawing_rule_gives_the_exact_table(hit_soft_17):
    game = Blackjack(Rules(hit_soft_17=hit_soft_17), Limits("CAD", 2, 500, 50_000))
    totals = Counter()
    # Orders of the same cards that are still drawing have the same future, so one stands for them all.
    drawing = {(): ((), Fraction(1))}
    while drawing:
        following = {}
        for cards, chance in drawing.values():
            for card, copies in SHOE.items():
                hand, odds = (*cards, card), chance * Fraction(copies - cards.count(card), 312 - len(cards))
                if len(hand) > 1 and (total := final_total(game, hand)):
                    totals[total] += odds
                else:
                    key = tuple(sorted(hand))
                    following[key] = (hand, following.get(key, (hand, 0))[1] + odds)
        drawing = following
    assert sum(totals.values()) == 1
    found = tuple(round(float(totals[total]), 6) for total in (17, 18, 19, 20, 21, "blackjack", "bust"))
    assert found == PUBLISHED[hit_soft_17]
