"""Bets behind a seat and for the dealer."""

import pytest

RULES = {"behind": 2, "dealer_bets": True}
ELEVEN, EIGHTS = "6S 7H 5D KC", "8S 7H 8D KC"


@pytest.fixture
def crowded(make_table):
    """Seat 1 has 10, with 20 behind it and 2 for the dealer."""

    def make(cards="", *, sensors=False, table=None, **rules):
        made = make_table(sensors=sensors, rules=RULES | rules, table=table or {})
        for spot, amount in (("main", 10), ("behind", 20), ("tip", 2)):
            made.bet(1, amount, spot)
        made.deal(cards)
        return made

    return make


def nets(lines):
    return {(line["hand"], line["bet"]): line["net"] / 100 for line in lines}


def orders(table):
    return {order.spot: order.amount / 100 for order in table.view.to_move}


def follow(table, spot="behind", **fields):
    table.do("follow", seat=1, spot=spot, **fields)


def test_each_bettor_has_their_own_lines_and_order(crowded):
    table = crowded(ELEVEN)
    table.do("double")
    assert (table.view.seats[0].can_follow, "follow" in table.view.actions) == (["behind", "tip"], True)
    follow(table)
    table.deal("9S")
    table.do("reveal")
    assert [(line["bet"], line["bettor"]) for line in table.lines] == [
        *(("main", "seat"), ("double", "seat")),
        *(("behind", "behind"), ("behind_double", "behind"), ("tip", "dealer")),
    ]
    assert orders(table) == {"main": 20, "behind": 40, "tip": 2}


def test_with_the_settings_off_nothing_of_them_is_in_the_state(table):
    table.bet(1, 10)
    table.deal(ELEVEN)
    table.do("double")
    shown = table.view.model_dump_json(include={"spec", "placard", "prompt", "actions"}).lower()
    assert not [word for word in ("behind", "tip", "follow", '"win"', "jackpot") if word in shown]
    assert "1.behind" in table.refuses("follow", seat=1, spot="behind")
    assert "behind" in table.refuses("seat_player", seat=1, player="7", bettor="behind")


def test_a_bet_behind_needs_a_main_bet(crowded):
    table = crowded()
    table.bet(2, 10, "behind")
    table.deal(ELEVEN)
    assert {bet["seat"] for bet in table.of_type("round_started")[0]["bets"]} == {1}


def test_the_limits_hold_for_each_bettor_and_a_tip_has_no_minimum(crowded):
    table = crowded()
    table.do("set_limits", min_bet=10, max_bet=100, keep_seats=[1])
    table.do("bet", seat=1, spot="main", amount=5)
    table.do("bet", seat=1, spot="behind_2", amount=100)
    table.do("bet", seat=1, spot="tip", amount=0.01)
    for spot, amount in (("behind", 5), ("behind", 101), ("tip", 101)):
        table.refuses("bet", "bad_amount", seat=1, spot=spot, amount=amount)


def test_a_bettor_who_left_a_split_has_no_part_in_the_new_hand(crowded):
    table = crowded(EIGHTS)
    table.do("split")
    follow(table, "tip")
    table.deal("8H")
    table.do("split")
    follow(table)
    table.deal("TS")
    table.do("stand")
    table.deal("TD")
    table.do("stand")
    table.deal("3D")
    table.do("double")
    assert table.view.seats[0].can_follow == ["tip"]
    follow(table, "tip")
    table.deal("2C")
    table.do("reveal")
    assert {key: net for key, net in nets(table.lines).items() if key[1].startswith(("behind", "tip"))} == {
        (1, "behind"): 20,
        (2, "behind_split"): 20,
        (1, "tip"): 2,
        (3, "tip_split"): -2,
        (3, "tip_double"): -2,
    }


def test_a_dealer_blackjack_gives_back_what_followed_a_double_and_pays_what_followed_insurance(crowded):
    table = crowded("6S AH 5D KC")
    follow(table)
    follow(table, "tip", amount=0.5)
    table.do("next", "double")
    follow(table, amount=5)
    table.deal("9S")
    table.do("reveal")
    assert nets(table.lines) == {
        (1, "main"): -10,
        (1, "double"): 0,
        (1, "tip"): -2,
        (1, "tip_insurance"): 1,
        (1, "behind"): -20,
        (1, "behind_double"): 0,
        (1, "behind_insurance"): 20,
    }


def test_with_no_hole_card_the_dealer_draws_for_a_followers_insurance_alone(crowded):
    table = crowded("TS AH 6D", hole_card=False)
    follow(table)
    table.do("next")
    table.deal("KD")
    table.do("reveal")
    table.deal("KC")
    assert nets(table.lines)[1, "behind_insurance"] == 20


def test_a_surrender_gives_up_half_of_every_bet_on_the_hand(crowded):
    table = crowded("TS KH 6D AC", surrender="not_against_ace", peek="ace_and_ten")
    table.do("surrender", "next", "reveal")
    assert nets(table.lines) == {(1, "main"): -5, (1, "behind"): -10, (1, "tip"): -1}


def test_a_follow_that_is_early_late_or_doubled_is_refused_by_name(crowded):
    table = crowded(ELEVEN)
    assert "Behind: there is nothing to follow" in table.refuses("follow", seat=1, spot="behind")
    table.do("double")
    assert "no bet in play on Behind 2" in table.refuses("follow", seat=1, spot="behind_2")
    assert "Bet does not follow" in table.refuses("follow", seat=1, spot="main")
    assert "from 5.00 to 20.00" in table.refuses("follow", "bad_amount", seat=1, spot="behind", amount=21)
    follow(table)
    assert "follows already" in table.refuses("follow", seat=1, spot="behind")
    table.deal("9S")
    assert "Tip: too late" in table.refuses("follow", seat=1, spot="tip")


def test_a_card_that_was_not_read_closes_the_chance_too(crowded):
    table = crowded(ELEVEN)
    table.do("double")
    table.deal("?")
    table.refuses("follow", seat=1, spot="behind")
    table.do("key_card", card="9S")
    table.refuses("follow", seat=1, spot="behind")


def test_back_takes_a_follow_back_and_then_the_decision(crowded):
    table = crowded(ELEVEN)
    table.do("double")
    follow(table)
    table.do("back")
    assert table.view.seats[0].can_follow == ["behind", "tip"]
    table.do("back")
    assert table.view.seats[0].matches == []


def test_a_follow_does_not_come_back_with_a_decision_that_was_struck_and_made_again(crowded):
    table = crowded(ELEVEN)
    table.do("double")
    follow(table)
    table.do("correct", change="strike", decision="double", seat=1)
    table.do("double")
    assert [each.made for each in table.view.seats[0].matches] == [False, False]


def test_a_supervisor_puts_a_follow_right_in_play_and_after_a_restart(crowded):
    table = crowded(ELEVEN)
    table.do("double")
    follow(table, "tip")
    table.deal("9S")
    table.refuses("correct", change="insert", seat=1, spot="behind_split", hand=2)
    table.do("correct", change="insert", seat=1, spot="behind_double", amount=10)
    table.do("reveal", "next")
    table.restart()
    table.do("revise", change="strike", seat=1, spot="tip_double")
    table.do("revise", change="replace", seat=1, spot="behind_double")
    assert [(e["bettor"], e["amount"]) for e in table.of_type("round_adjusted")] == [("dealer", -200), ("behind", 1000)]
    assert orders(table) == {"behind": 10, "tip": -2}


def test_a_dead_hand_takes_its_followers_with_it(crowded):
    table = crowded()
    table.bet(2, 10)
    table.deal("6S TS 7H 5D TD KC")
    table.do("double")
    follow(table)
    table.deal("9S")
    table.do("ruling", remedy="dead_hand", seat=1)
    table.do("stand", "reveal", "next")
    table.restart()
    assert (table.nets, [seat.seat for seat in table.view.seats if seat.dead]) == ({2: 10}, [1])


def test_a_void_gives_every_bettor_back_what_a_bust_had_taken(crowded):
    table = crowded()
    table.bet(2, 10)
    table.deal("TS 9S 7H 6D 9D KC KD")
    table.do("stand", "void")
    assert orders(table) == {"main": 10, "behind": 20, "tip": 2}


def test_each_bettor_is_seated_and_rated_apart(crowded):
    table = crowded()
    table.do("seat_player", seat=1, player="A")
    table.do("seat_player", seat=1, player="B", bettor="behind")
    table.restart()
    table.do("open_table", amount=1000)
    table.do("buy_in", seat=1, bettor="behind", amount=100)
    table.deal("AS 9H KD 8C")
    table.do("reveal")
    (settled,) = table.of_type("round_settled")
    assert [each["player"] for each in (*table.of_type("bought_in"), *table.of_type("payout"))] == ["B", "A", "B", None]
    assert (settled["players"], settled["players_behind"]) == ({"1": "A"}, {"1.behind": "B"})
    table.do("unseat_player", seat=1)
    assert (table.view.seats[0].rated, table.view.seats[0].rated_behind) == (False, ["behind"])


def test_an_unknown_stake_behind_gives_the_tray_a_range(crowded):
    table = crowded()
    table.do("open_table", amount=1000)
    table.do("bet", seat=1, spot="behind_2")
    table.deal("TS 9H TD 8C")
    table.do("stand", "reveal", "next")
    table.do("close_table", amount=900)
    (closed,) = table.of_type("table_closed")
    assert (closed["expected"], closed["least"], closed["most"], table.alarms) == (-3200, -50000, -500, [])


@pytest.mark.parametrize("following", [(), ("behind",), ("behind", "tip")])
def test_a_double_that_a_correction_adds_is_not_settled_until_the_dealer_says_who_followed(crowded, following):
    table = crowded("6S 6H 5D KC 9S")
    table.do("correct", change="insert", decision="double", seat=1, n=5)
    table.do("reveal")
    table.deal("TS")
    table.restart()
    table.do("resume")
    assert (table.phase, table.paid, table.view.seats[0].can_follow) == ("asking", {}, ["behind", "tip"])
    assert "did any other bet follow" in table.view.prompt.text.en
    for spot in following:
        follow(table, spot)
    table.do(*["resume"] * (len(following) < 2))
    assert table.nets == {1: 42 + 20 * ("behind" in following) + 2 * ("tip" in following)}


def test_the_answer_that_it_was_a_double_leads_to_the_question_of_who_followed(crowded):
    table = crowded("6S 6H 5D KC KD")
    table.do("reveal")
    table.deal("TS")
    table.do("mend", suggestion=next(each.suggestion for each in table.view.suggestions if each.doubled))
    assert (table.phase, table.paid, [each.open for each in table.view.seats[0].matches]) == ("asking", {}, [True] * 2)
    follow(table)
    table.do("resume")
    assert table.nets == {1: 62}


def test_a_bettor_who_did_not_follow_may_not_lift_their_stake(crowded):
    table = crowded(ELEVEN, sensors={"wiring": ["1.main", "1.behind", "1.tip"]})
    table.do("double")
    table.deal("2S")
    table.lift("1.behind")
    assert table.alarms == ["bet_removed"]


def test_a_bet_behind_an_empty_seat_is_dropped_aloud(crowded):
    table = crowded()
    table.bet(2, 10, "behind")
    table.deal("2S")
    assert [(each["seat"], each["spot"]) for each in table.of_type("amount_dropped")] == [(2, "behind")]


def test_a_bettor_with_no_part_in_a_hand_is_told_so(crowded):
    table = crowded(EIGHTS)
    table.do("split")
    table.deal("TS")
    table.do("stand")
    table.deal("3D")
    table.do("double")
    assert "no part in this hand" in table.refuses("follow", seat=1, spot="behind")


def test_a_followed_split_equals_the_bet_even_after_a_correction(crowded):
    table = crowded(EIGHTS)
    table.do("split")
    follow(table, amount=20)
    table.do("correct", change="replace", seat=1, spot="behind", amount=100)
    assert [each.amount for each in table.view.seats[0].stacks if each.bet == "behind_split"] == [10000]


def test_a_followed_double_stays_with_its_hand_when_a_correction_adds_an_earlier_split(crowded):
    table = crowded(EIGHTS)
    table.do("split")
    follow(table)
    table.deal("8H 2S 2D")
    table.do("stand")
    table.deal("3D")
    table.do("double")
    follow(table)
    table.deal("9S")
    table.do("correct", change="insert", decision="split", seat=1, n=6)
    table.do("correct", change="insert", decision="stand", seat=1, n=7)
    table.do("correct", change="strike", decision="stand", seat=1, n=8)
    table.do("correct", change="insert", decision="stand", seat=1, n=8)
    made = [(each.hand, each.bet) for each in table.view.seats[0].matches if each.made]
    assert made == [(3, "behind_split"), (3, "behind_double")]


def test_a_bet_behind_that_is_insured_takes_no_even_money(crowded):
    table = crowded("AS AH KD KC", even_money=True)
    follow(table)
    table.do("even_money", seat=1)
    table.do("next", "reveal")
    assert nets(table.lines) == {(1, "main"): 10, (1, "behind"): 0, (1, "behind_insurance"): 20, (1, "tip"): 2}


def test_nobody_is_rated_behind_once_that_is_turned_off(crowded):
    table = crowded()
    table.do("seat_player", seat=1, player="B", bettor="behind")
    table.restart(sensors=False)
    table.deal("AS 9H KD 8C")
    table.do("reveal")
    assert table.of_type("round_settled")[0]["players_behind"] == {}
