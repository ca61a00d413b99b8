"""Baccarat, through the table."""

import random
from math import floor

import pytest

from croupier.cards import DECK
from croupier.games.baccarat.edge import edges, final_totals
from croupier.games.baccarat.rules import Rules
from croupier.table import inputs
from tests.faults.posted import BACCARAT_SPOTS as SPOTS
from tests.faults.posted import baccarat_round


@pytest.fixture
def baccarat(make_table):
    return make_table("baccarat")


@pytest.mark.parametrize("seed", range(2))
def test_random_rounds_with_faults_pay_what_a_plain_model_pays(make_table, caplog, seed):
    rng = random.Random(seed)
    rules = {"commission": ("five_percent", "six_pays_half")[seed % 2], "tie_pays": rng.choice([8, 9]), "pair_pays": 11}
    table, shoe = make_table("baccarat", rules=rules, sensors=False), rng.sample(DECK * 8, 416)
    for _ in range(50):
        bets = {(rng.randint(1, 7), rng.choice(SPOTS)): rng.choice([500, 775, 1333]) for _ in range(rng.randint(0, 5))}
        for (seat, spot), stake in bets.items():
            table.do("bet", seat=seat, spot=spot, amount=stake / 100)
        cards, winner, odds = baccarat_round(shoe.pop, rules)
        for n, card in enumerate(cards, 1):
            fault = rng.random()
            if fault < 0.03:
                table.deal("?")
                table.do("key_card", card=card)
            elif fault < 0.06 and n > 1:
                table.restart()
                table.do("key_card", card=card)
                table.do("resume")
            elif fault < 0.09 and n < 4:
                table.deal(shoe[0])
                table.do("correct", change="replace", n=n, card=card)
            else:
                table.deal(card)
        owed = {spot: floor(stake * odds[spot[1]]) for spot, stake in bets.items()}
        assert {(line["seat"], line["bet"]): line["net"] for line in table.lines} == owed
        assert (table.of_type("round_settled")[-1]["winner"], table.view.scores[-1][0]) == (winner, winner[0].upper())
        table.do("next")
    assert not caplog.records


def test_the_drawing_rule_gives_the_published_counts_and_edges():
    ends = final_totals(8)
    counts = [
        sum(orders for (player, banker), orders in ends.items() if (banker > player) - (banker < player) == lead)
        for lead in (1, -1, 0)
    ]
    assert counts == [2_292_252_566_437_888, 2_230_518_282_592_256, 475_627_426_473_216]
    found = {bet: round(float(edge) * 100, 4) for bet, edge in edges(Rules()).items()}
    assert found == dict(zip(SPOTS, (1.2351, 1.0579, 14.3596, 10.3614, 10.3614), strict=True))
    assert round(float(edges(Rules(commission="six_pays_half"))["banker"]) * 100, 4) == 1.4581


def test_the_dealer_is_told_who_draws_and_an_overdraw_is_not_shown(baccarat):
    baccarat.deal("2S AH 2D 2C")
    assert baccarat.view.prompt.call.en == "Card for the player"
    baccarat.deal("8H")
    assert baccarat.view.prompt.text.en == "The bank stands. Collect and pay."
    baccarat.deal("7D")
    assert (baccarat.alarms, baccarat.has_published("7D")) == (["unexpected_card"], False)
    baccarat.do("ruling", remedy="next_round")
    assert baccarat.view.other_hands["player"].total == 7


@pytest.mark.parametrize("sign", ["a key", "chips"])
def test_a_missing_third_card_is_not_taken_from_the_next_round(baccarat, sign):
    baccarat.bet(1, 10)
    baccarat.deal("TS 2H 6D 3C")
    if sign == "a key":
        baccarat.press("next")
    else:
        baccarat.lift("1.player")
        baccarat.wait(9000)
    baccarat.deal("9S")
    assert (baccarat.view.hold.code, baccarat.of_type("round_settled")) == ("out_of_step", [])


@pytest.mark.parametrize(("first", "more"), [("AS", 1), ("7S", 7), ("KS", 10)])
def test_the_first_card_is_shown_and_says_how_many_to_burn(make_table, first, more):
    table = make_table("baccarat", rules={"burn": "first_card"})
    table.deal("?")
    table.refuses("key_card")
    table.do("key_card", card=first)
    table.restart()
    table.deal(" ".join(DECK[13 : 13 + more]))
    assert [each["card"] for each in table.of_type("card_drawn")] == [first, *[None] * more]
    assert table.phase == "betting"


def test_one_more_round_follows_the_cut_card_and_a_new_shoe_clears_the_score(baccarat):
    baccarat.deal("TS 9H")
    baccarat.feed(inputs.CutCardRead())
    baccarat.deal("6D KC")
    baccarat.do("next")
    baccarat.restart()
    baccarat.deal("4S 2H 4D 2C")
    baccarat.do("next")
    assert (baccarat.phase, baccarat.view.scores) == ("shuffling", ["B9n", "P8pbn"])
    baccarat.do("new_shoe")
    assert baccarat.view.scores == []


def test_a_void_scores_nothing_and_a_revision_changes_the_score(baccarat):
    baccarat.deal("TS 9H")
    baccarat.do("void")
    baccarat.bet(1, 10)
    baccarat.deal("9S 8H KD KC")
    baccarat.do("next")
    baccarat.restart()
    baccarat.do("revise", change="replace", n=4, card="AC")
    assert (baccarat.view.scores, baccarat.of_type("round_adjusted")[0]["amount"]) == (["T9n"], -1000)


def test_a_reader_checks_the_commission(make_table):
    table = make_table("baccarat", sensors=False)
    table.do("stack", role="platform", seat=1, spot="banker", amount=20)
    table.deal("TS 9H 6D KC")
    table.do("stack", role="platform", seat=1, spot="banker", amount=40)
    table.wait(3000)
    assert [(each["code"], each["expected"]) for each in table.of_type("alarm_raised")] == [("wrong_pay", 3900)]


def test_a_spot_may_have_limits_of_its_own(make_table):
    table = make_table("baccarat", table={"spot_limits": {"tie": [2, 50]}})
    for amount in (1, 51):
        table.refuses("bet", "bad_amount", seat=1, spot="tie", amount=amount)
    table.do("bet", seat=1, spot="tie", amount=2)
    table.restart()
    assert "Tie: from 2.00 to 50.00 CAD." in [rule.en for rule in table.view.placard.rules]
