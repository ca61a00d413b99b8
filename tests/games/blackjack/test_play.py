import pytest


def test_win_lose_and_push(table):
    for seat, amount in ((1, 10), (3, 20), (7, 5)):
        table.bet(seat, amount)
    table.deal("TS 9H KD 8C QH 8D 8S JC")
    table.do("stand")
    assert "Seat 3" in table.refuses("stand", seat=7)
    table.do("stand", "next", "reveal")
    assert table.nets == {1: 10, 3: -20, 7: 0}
    assert table.phase == "paying"


def test_a_line_has_the_published_form(table):
    table.bet(1, 10)
    table.deal("AS 5H KD 9C")
    table.do("reveal")
    line = {"id": "1-1", "seat": 1, "hand": 1, "bet": "main", "outcome": "win", "odds": "3:2", "stake": 1000}
    line |= {"net": 1500, "stake_from": "keyed", "rounding": 0, "capped": 0}
    assert table.lines == [line | {"bettor": "seat", "row": None, "cage": 0}]


def test_an_unknown_stake_gives_odds_and_no_amount_but_a_push_nets_nothing(table):
    table.chips("1.main", "2.main")
    table.deal("TS 9H 9C TD TH TC")
    table.do("stand", "stand", "reveal")
    assert [(line["odds"], line["stake"], line["net"]) for line in table.lines] == [
        ("1:1", None, None),
        (None, None, 0),
    ]


@pytest.mark.parametrize(
    ("cards", "total", "soft"),
    [("AS AD", 12, True), ("AS AD TS", 12, False), ("AS AD AH 7S", 20, True), ("AS 5D TS", 16, False)],
)
def test_one_ace_counts_eleven_where_it_can(table, cards, total, soft):
    first, second, *hits = cards.split()
    table.bet(1, 10)
    table.deal(" ".join([first, "7H", second, "TC", *hits]))
    hand = table.view.seats[0].hands[0]
    assert (hand.total, hand.soft) == (total, soft)


def test_a_blackjack_is_paid_at_once_under_a_nine_and_takes_no_card(table):
    table.bet(1, 10)
    table.deal("AS 9H KD 2C")
    assert table.paid == {1: 15}
    table.do("reveal")
    assert table.nets == {1: 15}  # the dealer does not draw to 11


def test_a_blackjack_under_a_ten_is_paid_when_the_hole_card_is_turned(table):
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("AS 9H TH KD 9D 2C")
    table.do("stand")
    assert table.paid == {}
    table.do("reveal")
    assert table.paid == {1: 15}


def test_a_blackjack_beats_a_drawn_21(table):
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("AS 7H TH KD 4D 2C TS")
    table.do("reveal")
    table.deal("9S")
    assert table.nets == {1: 15, 2: 0}


def test_split_aces_take_one_card_each(table):
    table.bet(1, 10)
    table.deal("AS 9H AD TC")
    table.do("split")
    table.deal("KD 9C")
    table.do("reveal")
    assert table.nets == {1: 20}  # 21 after a split is no blackjack
    assert [(line["hand"], line["bet"]) for line in table.lines] == [(1, "main"), (2, "split")]


def test_a_split_ace_that_draws_an_ace_waits_for_split_or_stand(make_table):
    table = make_table(rules={"resplit_aces": True, "max_hands": 3})
    table.bet(1, 10)
    table.deal("AS 9H AD TC")
    table.do("split")
    table.deal("AH")
    assert "aces do not double" in table.refuses("double")
    table.deal("5S")
    assert table.alarms == ["unexpected_card"]
    table.do("ruling", remedy="burn")
    table.do("split")
    table.deal("AC 9S 9D")  # there is no room to split the fourth ace
    assert table.view.prompt.code == "reveal"


def test_the_new_hand_sits_directly_after_the_one_that_was_split(table):
    table.bet(1, 10)
    table.deal("KS 9H TD TC")
    table.do("split")
    table.deal("QS")
    table.do("split")
    assert [table.hand(1, hand) for hand in (1, 2, 3)] == ["KS", "QS", "TD"]
    assert "draw one card" in table.refuses("stand")


def test_no_more_hands_than_the_table_allows(make_table):
    table = make_table(rules={"max_hands": 1})
    table.bet(1, 10)
    table.deal("8S 9H 8D TC")
    assert "as many hands" in table.refuses("split")


def test_a_double_is_from_the_minimum_to_the_bet_on_two_cards(table):
    table.bet(1, 20)
    table.bet(2, 20)
    table.deal("6S 2H 9C 5D 3H TC")
    assert table.refuses("double", "bad_amount", amount=20.01) == "A double is from 5.00 to 20.00."
    table.refuses("double", "bad_amount", amount=4.99)
    table.refuses("split")
    table.do("double", amount=5)
    table.deal("TS 2S")
    assert "first two cards" in table.refuses("double")
    table.do("stand", "reveal")
    assert table.nets == {1: 25, 2: -20}


def test_no_double_after_a_split_where_the_house_says_so(make_table):
    table = make_table(rules={"double_after_split": False})
    table.bet(1, 10)
    table.deal("8S 6H 8D TC")
    table.do("split")
    table.deal("3S")
    assert "no double after a split" in table.refuses("double")


def test_split_and_double_stakes_wait_on_the_felt_for_a_dealer_blackjack(table):
    table.bet(1, 10)
    table.deal("8S KH 8D AC")
    table.do("split")
    table.deal("4S")
    table.do("double", seat=1)
    table.deal("TS 7S QS")
    assert table.paid == {1: -10}
    assert "Leave split and double stakes on seat 1" in table.view.prompt.text.en
    table.do("reveal")
    assert [line["outcome"] for line in table.lines] == ["lose", "push", "push"]


def test_insurance_is_up_to_half_the_bet_and_only_under_an_ace(table):
    table.bet(1, 20)
    table.bet(2, 5.01)
    table.deal("TS TH AD 9S 9H KC")
    table.chips("1.insurance", "2.insurance", "3.insurance")
    table.refuses("bet", "bad_amount", seat=1, spot="insurance", amount=10.01)
    table.refuses("bet", "bad_amount", seat=1, spot="insurance", amount=0)
    table.refuses("bet", seat=3, spot="insurance")
    table.do("bet", seat=1, spot="insurance", amount=0.01)
    table.refuses("stand")
    table.do("next", "stand", "stand", "reveal")
    assert [(line["stake"], line["net"]) for line in table.lines if line["bet"] == "insurance"] == [(1, 2), (250, 500)]
    assert table.alarms == []


def test_insurance_counts_as_it_stands_when_it_closes(table):
    table.bet(1, 20)
    table.chips("1.insurance")
    table.deal("TS AD 9S KC")
    table.lift("1.insurance")
    table.do("next")
    table.chips("1.insurance")
    table.do("stand", "reveal")
    assert table.nets == {1: -20}
    assert table.alarms == ["late_bet"]


def test_a_peek_that_finds_nothing_takes_insurance_and_pays_blackjacks(make_table):
    table = make_table(rules={"peek": "ace"})
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("AS 9H AC KD 9D 6C")
    table.bet(2, 5, "insurance")
    assert table.paid == {}
    table.do("next")
    assert table.paid == {1: 15, 2: -5}
    table.refuses("back")
    assert not table.has_published("6C")


def test_a_peek_that_finds_a_blackjack_waits_for_the_reveal(make_table):
    table = make_table(rules={"peek": "ace_and_ten"})
    table.bet(1, 10)
    table.deal("6S KH 5D AC")
    table.refuses("double")
    assert (table.paid, table.has_published("AC")) == ({}, False)
    table.do("reveal")
    assert table.nets == {1: -10}


@pytest.mark.parametrize(("up", "draws"), [("9H", False), ("KH", True)])
def test_with_no_hole_card_the_dealer_draws_only_if_a_bet_hangs_on_it(make_table, up, draws):
    table = make_table(rules={"hole_card": False})
    table.bet(1, 10)
    table.deal(f"AS {up} KD")
    table.do("reveal")
    if draws:
        table.deal("2C")
    assert table.nets == {1: 15}


@pytest.mark.parametrize(
    ("limits", "net", "rounding", "capped"),
    [
        ({}, 1126, 0, 0),
        ({"rounding": "up"}, 1127, 1, 0),
        ({"smallest_chip": 0.5}, 1100, -26, 0),
        ({"smallest_chip": 0.5, "rounding": "up"}, 1150, 24, 0),
        ({"smallest_chip": 0.5, "max_payout": 10}, 1000, -26, 100),
    ],
)
def test_a_line_records_what_rounding_and_the_cap_changed(make_table, limits, net, rounding, capped):
    table = make_table(table=limits)
    table.bet(1, 7.51)
    table.deal("AS 5H KD 9C")
    table.do("reveal")
    assert [(line["net"], line["rounding"], line["capped"]) for line in table.lines] == [(net, rounding, capped)]


def test_a_late_main_amount_must_cover_the_double_and_the_insurance(table):
    table.chips("1.main", "2.main")
    table.deal("6S TH AC 5D 9H 9C")
    table.refuses("bet", "bad_amount", seat=2, spot="insurance", amount=250.01)
    table.bet(2, 15, "insurance")
    table.do("next")
    table.do("double", amount=20)
    table.refuses("bet", "bad_amount", seat=1, spot="main", amount=19.99)
    table.refuses("bet", "bad_amount", seat=2, spot="main", amount=29.99)
    table.do("bet", seat=1, spot="main", amount=20)
    table.do("bet", seat=2, spot="main", amount=30)
    table.deal("TS")
    table.do("stand", "reveal")
    assert table.nets == {1: 40, 2: -45}


def test_a_double_must_take_its_card(table):
    table.bet(1, 10)
    table.deal("6S 9H 5D TC")
    table.do("double")
    for key in ("stand", "next", "double", "reveal"):
        table.refuses(key)
    assert [(stack.bet, stack.amount) for stack in table.view.seats[0].stacks] == [("main", 1000), ("double", 1000)]


def test_a_reopened_hand_takes_its_card_and_keeps_it_when_the_round_is_worked_out_again(make_table):
    table = make_table(rules={"assume_stand": True})
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("TS 9H TH 7D 3H TC")
    table.do("back")
    table.deal("4S")
    table.do("correct", change="replace", n=5, card="2H")
    table.do("stand", "reveal", "resume")  # Seat 2 has stood on 11, so the table asks.
    assert (table.hand(1), table.nets) == ("TS 7D 4S", {1: 10, 2: -10})


def test_a_reopening_is_dropped_when_a_correction_leaves_nothing_to_reopen(make_table):
    table = make_table(rules={"assume_stand": True})
    table.bet(1, 10)
    table.deal("TS TH 7D TC")
    table.do("back")
    table.deal("4S")
    table.do("correct", change="replace", n=3, card="6D")
    table.do("reveal")
    assert table.nets == {1: 0}


@pytest.mark.parametrize(("second", "rules"), [("AH KH", {}), ("TH 9H", {"assume_stand": True})])
def test_a_card_does_not_move_to_a_hand_that_takes_none(make_table, second, rules):
    table = make_table(rules=rules)
    table.chips("1.main", "2.main")
    table.deal("TS {} 6C 4D {} TC 2S".format(*second.split()))
    table.refuses("move_card")
