import pytest

from croupier.table import inputs


@pytest.fixture
def one(table):
    table.bet(1, 10)
    return table


@pytest.fixture
def two(one):
    one.bet(2, 10)
    return one


def test_an_overdraw_is_burnt_unseen_and_the_result_stands(one):
    one.deal("TS 9H TD KC")
    one.do("stand", "reveal")
    one.deal("8S")
    one.wait(10**7)
    assert one.phase == "held"
    one.refuses("next")
    one.refuses("void")
    one.refuses("ruling", remedy="use_next")
    one.refuses("correct", change="strike", n=5)
    one.do("ruling", remedy="burn")
    assert (one.phase, one.nets, one.has_published("8S")) == ("paying", {1: 10}, False)


def test_a_card_used_next_waits_unseen_until_one_is_due(one):
    one.deal("TS 6H 9D TC")
    one.do("stand")
    one.deal("5S")
    one.do("ruling", remedy="use_next")
    assert not one.has_published("5S")
    one.refuses("back")
    one.do("reveal")
    assert one.nets == {1: -10}
    assert [event["to"] for event in one.of_type("card_drawn")] == ["seat", "dealer", "seat", "dealer", "aside"]


def test_a_card_used_next_that_never_falls_due_is_not_lost(one):
    one.deal("TS 9H TD KC")
    one.do("stand")
    one.deal("5S")
    one.do("ruling", remedy="use_next")
    one.do("reveal")
    assert (one.nets, one.alarms, one.view.rulings) == ({1: 10}, ["unexpected_card"] * 2, ["burn", "next_round"])


def test_a_card_with_no_bet_leaves_the_next_rounds_numbers_alone(table):
    table.deal("4S")
    table.refuses("ruling", remedy="use_next")
    table.do("ruling", remedy="burn")
    table.bet(1, 10)
    table.deal("TS")
    assert [event["n"] for event in table.of_type("card_drawn")] == [None, 1]


def test_cards_set_aside_are_bounded_and_each_is_still_recorded(make_table):
    table = make_table(rules={"decks": 8})
    table.deal(" ".join(rank + suit for _ in range(2) for rank in "23456789TJQKA" for suit in "SHDC"))
    assert (len(table.view.aside), len(table.of_type("card_drawn"))) == (64, 104)


def test_a_no_read_keeps_its_place_and_its_number(one):
    one.deal("TS ? TD KC")
    one.refuses("resume")
    one.refuses("key_card")  # it lies face up
    one.do("key_card", card="9H")
    assert (one.hand(1), one.hand()) == ("TS TD", "9H -")
    assert [event["n"] for event in one.of_type("card_drawn")] == [1, 3, 4, 2]


@pytest.mark.parametrize("tries", ["?", "? ?"])
def test_a_no_read_scanned_again_is_one_card(one, tries):
    one.deal(f"TS 9H {tries} TD")
    one.do("resume")
    one.deal("KC")
    assert (one.hand(1), one.phase) == ("TS TD", "playing")


def test_a_no_read_that_was_no_card_does_not_close_the_bets(one):
    one.deal("?")
    one.do("resume")
    assert one.phase == "betting"
    one.bet(2, 10)
    one.deal("TS")
    assert one.of_type("card_drawn")[0]["n"] == 1


def test_a_first_card_that_is_not_read_closes_the_bets(one):
    one.deal("?")
    one.chips("2.main")
    one.do("key_card", card="TS")
    one.deal("9H")
    assert (one.hand(), one.alarms) == ("9H", ["unreadable_card", "late_bet"])


def test_an_unread_hole_card_is_not_peeked_at_and_is_asked_for_at_the_reveal(make_table):
    table = make_table(rules={"peek": "ace_and_ten"})
    table.bet(1, 10)
    table.deal("6S KH 5D ?")
    table.do("key_card", "double")
    table.deal("TS")
    table.do("reveal")
    table.refuses("key_card", n=3, card="AC")
    table.refuses("key_card", n=4)
    table.do("key_card", n=4, card="AC")
    assert table.nets == {1: -10}
    assert len(table.of_type("card_drawn")) == 5


def test_an_unread_hole_card_is_not_asked_for_when_all_have_bust(one):
    one.deal("TS 5H 6D ?")
    one.do("key_card")
    one.deal("KS")
    one.do("reveal")
    assert one.nets == {1: -10}


def test_the_dealers_draws_wait_behind_an_unread_hole_card(one):
    one.deal("TS 5H 9D ?")
    one.do("key_card", "stand", "reveal")
    one.deal("5S")
    one.do("key_card", n=4, card="KC")
    assert one.nets == {1: -10}


def test_a_surplus_card_across_rounds_holds_before_it_can_settle(make_table):
    table = make_table(rules={"decks": 1})
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal", "next")
    table.restart()
    table.deal("9S 6H 9D QC")
    table.do("stand", "reveal")
    table.deal("KC")
    assert (table.alarms, len(table.of_type("round_settled"))) == (["surplus_card"], 1)
    table.refuses("ruling", remedy="burn")
    table.do("correct", change="replace", n=5, card="5C")
    assert table.lines[0]["outcome"] == "lose"


def test_a_surplus_alarm_never_names_a_face_down_card(stud):
    stud.bet(1, 10)
    stud.deal("AS 2H 3H AS")
    assert (stud.view.hold.code, stud.view.hold.n, stud.has_published("AS")) == ("surplus_card", None, False)
    stud.do("ruling", remedy="play_on")
    assert stud.phase == "dealing"


def test_back_undoes_keys_in_turn_but_never_a_card_or_the_reveal(two):
    two.deal("6S TH 9C 5D 7H 7C")
    two.refuses("back")
    two.do("stand", "stand", "back", "back", "double")
    two.deal("TS")
    two.refuses("back")
    two.do("stand", "reveal")
    two.refuses("back")
    assert [event["do"] for event in two.of_type("dealer_intervened")] == ["back", "back"]


def test_back_reopens_insurance_and_undoes_a_keyed_bet(make_table):
    table = make_table(sensors=False)
    table.bet(1, 10)
    table.deal("TS AH 9D KC")
    table.bet(1, 5, "insurance")
    table.do("next", "back")
    assert table.phase == "insurance"
    table.do("back", "next", "stand", "reveal")
    assert table.nets == {1: -10}


def test_back_reopens_assumed_stands_one_by_one(make_table):
    table = make_table(rules={"assume_stand": True})
    table.chips("1.main", "2.main", "3.main")
    table.deal("TS AH AD 7C TD 8H 7D TC")
    assert table.view.prompt.seat == 3  # soft 18 is the player's own choice
    table.do("back", "back")
    table.refuses("back")
    table.do("split", seat=1)
    table.deal("9S 7S")
    assert table.view.prompt.seat == 3


def test_move_card_reverses_the_bust_that_a_forgotten_stand_made(two):
    two.deal("TS TH 9C 4D 8H TC KS")  # Nobody expects 18 to take a card, so the bust is not in doubt.
    assert two.paid == {1: -10}
    two.do("move_card")
    assert (two.paid, two.hand(1), two.hand(2)) == ({2: -10}, "TS 4D", "TH 8H KS")


def test_move_card_ends_the_doubt_over_a_bust(two):
    two.deal("TS 6H 6C 4D 4H TC")
    two.refuses("move_card")
    two.deal("KS")
    assert two.paid == {}
    two.do("move_card")
    assert (two.paid, two.hand(1), two.hand(2)) == ({}, "TS 4D", "6H 4H KS")
    two.refuses("move_card")  # no hand follows


def test_an_interruption_takes_missed_cards_ahead_of_those_set_aside(one):
    one.deal("TS 9H")
    one.feed(inputs.LinkDown("shoe"))
    one.feed(inputs.LinkUp("shoe", {}))
    one.deal("KC")
    one.do("key_card", card="TD")
    assert (one.phase, one.hand(1)) == ("held", "TS TD")
    one.refuses("stand")
    one.do("resume", "stand", "reveal")
    assert (one.nets, one.alarms) == ({1: 10}, ["device_lost", "interrupted"])


def test_resume_after_a_restart_does_not_drop_an_unread_card(one):
    one.deal("TS ?")
    one.restart()
    one.do("resume")
    assert one.view.hold.code == "unreadable_card"


def test_a_shoe_lost_between_rounds_holds_nothing_and_cards_can_be_keyed(one):
    one.feed(inputs.LinkDown("shoe"))
    one.refuses("key_card")
    for card in ("TS", "9H", "TD", None):
        one.do("key_card", card=card)
    assert (one.phase, one.alarms) == ("playing", ["device_lost"])


def test_void_reverses_early_payouts_and_shows_nothing(two):
    two.deal("AS 8H 6C KD 8D TC")
    two.do("void", reason="dropped deck")
    assert (two.paid, two.phase, two.view.round, two.has_published("TC")) == ({}, "betting", 2, False)
    two.refuses("void")


def test_adjust_is_a_new_record_for_a_round_that_has_ended(one):
    one.deal("TS 9H TD KC")
    one.refuses("adjust", round=1, seat=1, amount=5)
    one.do("stand", "reveal", "next")
    one.refuses("adjust", "bad_amount", round=1, seat=1, amount=0)
    one.do("adjust", round=1, seat=1, amount=-5, reason="overpaid")
    event = one.events[-1]
    assert (event["type"], event["round"], event["amount"], event["by"]) == (
        "round_adjusted",
        1,
        -500,
        "supervisor/test",
    )


def test_a_card_missed_in_an_interruption_follows_those_set_aside_before_it(one):
    one.deal("TS ?")
    one.restart()
    one.do("key_card", card="9H")
    one.do("key_card", card="TD")
    one.deal("KC")
    one.do("resume")
    assert (one.hand(1), one.hand()) == ("TS TD", "9H -")


def test_a_hole_card_set_aside_keeps_its_place_through_a_second_interruption(one):
    one.deal("TS 9H 5D")
    one.restart()
    one.deal("KC")
    one.restart()
    one.do("key_card", card="6C")
    one.do("resume")
    assert (one.hand(1), one.has_published("KC")) == ("TS 5D 6C", False)


def test_the_first_card_closes_the_bets_even_behind_a_hold(make_table):
    table = make_table(rules={"burn": 1})
    table.bet(1, 10)
    table.deal("? TS 9H TD KC")
    table.chips("2.main")
    table.lift("1.main")
    table.do("key_card", "stand", "reveal")
    assert (table.nets, table.alarms) == ({1: 10}, ["unreadable_card", "late_bet", "bet_removed"])


def test_back_does_not_reopen_a_stand_that_was_assumed_before_a_supervisor_acted(make_table):
    table = make_table(rules={"assume_stand": True})
    table.bet(1, 10)
    table.deal("TS 6H TD TC 8S")
    table.do("ruling", remedy="burn")
    table.refuses("back")
    table.do("correct", change="insert", decision="split", seat=1)
    table.refuses("back")
    table.deal("9S")
    table.do("back")
    assert (table.view.prompt.code, table.view.prompt.hand) == ("decide", 1)


def test_a_config_changed_during_a_no_read_that_was_no_card_is_in_force_for_the_round(one):
    one.deal("?")
    one.restart(rules={"blackjack_pays": "6:5"})
    one.do("resume", "resume")
    one.deal("AS 9H KD 7C")
    assert one.paid == {1: 12}


def test_the_card_of_a_double_does_not_move(two):
    two.deal("6S 6H 6C 5D 4H TC")
    two.do("double")
    two.deal("2S")
    two.refuses("move_card")
