"""What games tell a pit that rates players."""

import pytest

from croupier.games import GAMES
from croupier.games.rating import SeatPlay
from croupier.money import Limits


def game(name="blackjack", **rules):
    return GAMES[name](GAMES[name].rules_model.model_validate(rules), Limits("CAD", 2, 500, 50_000))


def percent(edge):
    return 100 * float(edge.share)


def test_only_an_edge_that_is_enumerated_is_called_exact():
    games = [game(side_bets=["pairs", "plus_three"]), game("stud"), game("baccarat")]
    edges = {bet: edge for each in games for bet, edge in each.edges().items()}
    assert {bet for bet, edge in edges.items() if edge.assumes} == {"main", "ante"}
    due = {"pairs": 6.109, "plus_three": 4.621, "insurance": 7.395, "ante": 5.224, "banker": 1.058, "tie": 14.360}
    assert {bet: round(percent(edges[bet]), 3) for bet in due} == due


def test_blackjacks_edge_follows_its_rules():
    usual = percent(game().edges()["main"])

    def gain(**rules):
        return percent(game(**rules).edges()["main"]) - usual

    # An endless shoe keeps about a tenth more than the 0.403% of six decks, where hitting soft 17 adds 0.212.
    assert usual == pytest.approx(0.403 + 0.1, abs=0.02)
    assert gain(hit_soft_17=True) == pytest.approx(0.212, abs=0.01)
    blackjack = 2 * 4 / 13**2
    assert gain(blackjack_pays="6:5") == pytest.approx(100 * 0.3 * blackjack * (1 - blackjack))
    assert gain(peek="ace_and_ten", dealer_blackjack_takes="all") == 0
    assert gain(surrender="early") < gain(surrender="late") < 0 > gain(resplit_aces=True)
    harsher = (
        {"dealer_blackjack_takes": "all"},
        {"double_after_split": False},
        {"double_on": "9-11"},
        {"max_hands": 2},
    )
    assert all(gain(**rules) > 0 for rules in harsher)


@pytest.mark.parametrize(
    ("hands", "dealer", "extra", "rules", "followed"),
    [
        ("TS 6H", "TD ?", "", {}, [False]),
        ("TS 2H 2C 5D", "TD 9C", "", {}, [True, True, True]),
        ("TS 3H TC", "6D ?", "", {}, [False]),
        ("TS 8H 2C", "9D TC", "", {"assume_stand": True}, [False, True]),
        ("6S 5H 2C", "6D TC TH", "double", {}, [True]),
        ("6S 3H TC", "6D TC TH", "", {"double_on": "10-11"}, [True, True]),
        ("8S 3H 9C|8D TH|8C 7H", "7D TC", "double", {}, [True, True, True, True, False]),
        ("TS 9H|TD 8H", "6D TC TH", "", {}, [False, True, True]),
        ("AS 2H|AD 3H", "6D TC TH", "", {}, [True]),
        ("AS KH", "9D", "", {"hole_card": False}, []),
        ("TS KH", "AD 5C 2C", "insurance", {}, [False, True]),
        ("AS KH", "AD ?", "even_money", {"even_money": True}, [False]),
        ("TS 2H", "TD AC", "", {"peek": "ace_and_ten"}, []),
        ("TS 6H", "TD 9C", "surrender", {"surrender": "late"}, [True]),
        ("TS 4H", "TD AC", "", {"surrender": "early", "peek": "ace_and_ten"}, [False]),
        ("TS 9H", "TD ?", "surrender", {"surrender": "early", "peek": "ace_and_ten"}, [False]),
        ("TS ?", "TD 9C", "", {}, None),
        ("TS 9H|5D 9C", "TD 9C", "", {}, None),
    ],
)
def test_each_blackjack_decision_is_set_against_basic_strategy(hands, dealer, extra, rules, followed):
    def cards(text):
        return [None if card == "?" else card for card in text.split()]

    play = SeatPlay([cards(hand) for hand in hands.split("|")], {"dealer": cards(dealer)}, {(1, extra)}, {extra})
    assert game(**rules).judge(play) == followed
