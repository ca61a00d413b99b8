import pytest


@pytest.fixture
def guarded(make_table):
    return make_table(table={"deal_guard_ms": 700})


def test_a_replaced_card_reverses_the_payout_that_it_made(table):
    table.bet(1, 10)
    table.deal("AS 9H KD TC")
    table.do("correct", change="replace", n=3, card="8D")
    assert (table.paid, table.hand(1)) == ({}, "AS 8D")
    table.refuses("back")
    table.do("stand", "reveal")
    assert table.nets == {1: 0}


def test_a_replaced_hole_card_stays_secret(table):
    table.bet(1, 10)
    table.deal("TS 9H TD 7C")
    table.do("correct", change="replace", n=4, card="AC")
    assert not table.has_published("AC")
    table.do("stand", "reveal")
    assert table.nets == {1: 0}


def test_a_stand_that_a_correction_makes_needless_does_not_stand_the_next_seat(table):
    table.chips("1.main", "2.main")
    table.deal("AS 5H 9C 8D 6H KC")
    table.do("stand")
    table.do("correct", change="replace", n=4, card="KD")
    assert (table.view.prompt.code, table.view.prompt.seat) == ("decide", 2)


def test_a_round_that_no_longer_fits_holds_until_it_is_corrected_again(table):
    table.bet(1, 10)
    table.deal("8S 9H 8D TC")
    table.do("split")
    table.deal("3S")
    table.do("correct", change="replace", n=3, card="9D")
    assert table.view.hold.code == "round_inconsistent"
    table.refuses("resume")
    table.do("correct", change="strike", decision="split")
    table.do("stand", "reveal")
    assert table.nets == {1: 10}


def test_a_missed_bet_never_publishes_the_card_that_was_counted_as_the_hole_card(guarded):
    guarded.bet(1, 10)
    guarded.deal("TS 5H 9H TD 6H KC")
    guarded.do("correct", change="insert", seat=2, spot="main", amount=10)
    assert (guarded.view.hold.code, guarded.view.hold.n, guarded.has_published("TD")) == ("card_asked", 4, False)
    guarded.do("key_card", n=4, card="QD")
    guarded.do("stand", "stand")
    assert not guarded.of_type("read_differed")
    guarded.do("reveal")
    assert guarded.nets == {1: 10, 2: -10}
    assert ([event["n"] for event in guarded.of_type("read_differed")], guarded.has_published("TD")) == ([4], False)


def test_a_phantom_bet_never_publishes_the_hole_card(guarded):
    guarded.chips("1.main", "2.main")
    guarded.deal("TS 9H TD KC")
    guarded.wait(5000)
    guarded.refuses("stand")
    guarded.do("correct", change="strike", seat=2, spot="main")
    guarded.do("next")
    assert (guarded.hand(1), guarded.hand(), guarded.has_published("KC")) == ("TS TD", "9H -", False)
    guarded.refuses("correct", change="strike", seat=1, spot="main")


def test_the_only_bet_can_be_put_in_after_its_cards(table):
    table.deal("TS 9H TD KC")
    table.refuses("correct", change="insert", seat=1, spot="insurance")
    table.do("correct", change="insert", seat=3, spot="main", amount=10)
    table.do("stand", "reveal")
    assert table.nets == {3: 10}
    assert table.lines[0]["stake_from"] == "corrected"


def test_a_corrected_amount_pays_again_at_the_right_amount(table):
    table.bet(1, 100)
    table.deal("AS 9H KD TC")
    table.refuses("correct", "bad_amount", change="replace", seat=1, spot="main", amount=501)
    table.do("correct", change="replace", seat=1, spot="main", amount=10)
    assert table.paid == {1: 15}


def test_insurance_keyed_against_a_wrong_bet_falls_to_half_the_right_one(table):
    table.bet(1, 100)
    table.deal("TS AH 9D KC")
    table.bet(1, 50, "insurance")
    table.do("next")
    table.do("correct", change="replace", seat=1, spot="main", amount=10)
    table.do("stand", "reveal")
    assert table.nets == {1: 0}


def test_insurance_is_given_back_if_the_ace_was_a_misread(table):
    table.bet(1, 10)
    table.deal("TS AH TD KC")
    table.bet(1, 5, "insurance")
    table.do("next")
    table.do("correct", change="replace", n=2, card="9H")
    table.do("stand", "reveal")
    assert [(line["bet"], line["outcome"]) for line in table.lines] == [("main", "win"), ("insurance", "push")]


def test_a_missed_hit_goes_before_its_seats_stand_and_gets_a_new_number(table):
    table.bet(1, 10)
    table.deal("TS 6H 5D TC")
    table.do("stand", "reveal")
    table.do("correct", change="insert", seat=1, card="5S")
    table.deal("3C")
    assert table.nets == {1: 10}
    assert [(event["n"], event["card"]) for event in table.of_type("card_drawn")[4:]] == [(5, "5S"), (6, "3C")]


def test_a_missed_double_is_put_in_and_a_wrong_one_replaced(table):
    table.bet(1, 10)
    table.deal("6S 9H 5D TC 9S")
    table.do("correct", change="insert", decision="double", n=5)
    table.do("correct", change="replace", decision="double", n=5, amount=5)
    table.do("reveal")
    assert table.nets == {1: 15}


def test_a_card_read_twice_is_struck_from_the_round_and_the_count(make_table):
    table = make_table(rules={"decks": 1})
    table.bet(1, 10)
    table.deal("TS TS 9H")
    table.do("correct", change="strike", n=2)
    assert (table.phase, table.hand(), table.view.shoe.drawn) == ("dealing", "9H", 2)


def test_a_correction_does_not_answer_an_interruption(table):
    table.bet(1, 10)
    table.deal("TS 9H")
    table.restart()
    table.do("correct", change="insert", card="TD")
    assert table.view.hold.code == "interrupted"


def test_a_raise_put_in_after_the_reveal_does_not_turn_a_folded_hand(stud):
    stud.bet(1, 10)
    stud.bet(2, 10)
    stud.deal("KH JH 8H 5H 2C  AS AD 6S 6D 2S  9C 9D 7S 4C 3D")
    stud.chips("1.raise")
    stud.do("buy", seat=1)
    stud.deal("2H")
    stud.do("fold", seat=2)
    stud.do("reveal")
    stud.do("correct", change="insert", seat=2, spot="raise")
    assert (stud.has_published("AS"), stud.view.seats[1].hands[0].label) == (False, None)
    for n, card in enumerate(["AS", "AD", "6S", "6D", "2S"], 6):
        stud.do("key_card", n=n, card=card)
    stud.do("discard", seat=1, card="2C")
    assert stud.nets == {1: 100, 2: 50}


@pytest.mark.parametrize(
    "fields",
    [
        {"change": "strike", "n": 9},
        {"change": "insert", "seat": 1, "spot": "main"},
        {"change": "strike", "seat": 2, "spot": "main"},
        {"change": "insert", "seat": 2, "spot": "insurance"},
        {"change": "insert", "seat": 1, "spot": "ante"},
        {"change": "strike", "decision": "stand"},
        {"change": "insert", "decision": "fold", "seat": 1},
    ],
)
def test_a_correction_that_names_nothing_real_is_refused(table, fields):
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.refuses("correct", **fields)


def test_the_guard_waits_again_when_a_correction_reopens_the_deal(guarded):
    guarded.bet(1, 10)
    guarded.deal("TS 5H 9H 2D")
    guarded.wait(800)
    guarded.do("correct", change="insert", seat=2, spot="main")
    guarded.do("key_card", n=4, card="2D")
    guarded.deal("3H 4C 2S KC")  # there was a third bet too
    assert (guarded.alarms, guarded.has_published("KC")) == (["unexpected_card"], False)


@pytest.mark.parametrize("key", ["stand", "next"])
def test_a_missed_stand_is_put_in_under_either_name(table, key):
    table.chips("1.main", "2.main")
    table.deal("TS 6H 6C 4D 4H TC KS")
    table.do("correct", change="insert", decision=key, n=7)
    assert table.hand(2) == "6H 4H KS"


def test_a_dealer_who_drew_without_stand_or_reveal_is_put_right(table):
    table.bet(1, 10)
    table.deal("TS 6H 9D TC 5S")
    for decision in ("stand", "reveal"):
        table.do("correct", change="insert", decision=decision, n=5)
    assert not table.has_published("TC")
    table.do("key_card", n=4, card="TC")
    assert table.nets == {1: -10}


def test_a_fold_that_is_put_in_or_struck_changes_the_result(stud):
    stud.bet(1, 10)
    stud.bet(2, 10)
    stud.deal("KH JH 8H 5H 2H  AS AD 6S 6D 2S  9C 9D 7S 4C 3D")
    stud.chips("1.raise", "2.raise")
    stud.do("fold", seat=1)
    stud.do("correct", change="strike", decision="fold", seat=1)
    stud.refuses("correct", change="insert", decision="fold")
    stud.do("correct", change="insert", decision="fold", seat=2)
    stud.do("reveal")
    assert stud.nets == {1: 110, 2: -10}


@pytest.mark.parametrize("bank", ["9C 9D 7S 4C 3D", "AS QD JC TC 9S"])
def test_a_discard_put_in_before_the_reveal_says_nothing_of_the_bank(stud, bank):
    stud.bet(1, 10)
    stud.deal(f"KH JH 8H 5H 2C {bank}")
    stud.chips("1.raise")
    stud.do("buy", seat=1)
    stud.deal("2H")
    stud.do("correct", change="insert", decision="discard", seat=1, card="JD")
    assert stud.alarms == ["round_inconsistent"]


def test_the_stands_after_a_missed_one_pass_along_to_the_hands_that_they_were_for(table):
    for seat in (1, 2, 3):
        table.bet(seat, 10)
    table.deal("TS 5H 4C 7C 4D 4H 3C TC 2S")
    table.do("stand")
    table.deal("9S")
    table.do("correct", change="insert", decision="stand", n=9)
    assert [table.hand(seat) for seat in (1, 2, 3)] == ["TS 4D", "5H 4H 2S", "4C 3C 9S"]


def test_a_stand_that_named_its_seat_passes_to_no_other(table):
    table.chips("1.main", "2.main")
    table.deal("AS 5H 9C KD 6H TC")
    table.do("stand", seat=2)
    table.do("correct", change="replace", n=4, card="2D")
    assert table.view.hold.code == "round_inconsistent"


def test_a_moved_card_stays_with_its_seat_or_the_round_holds(table):
    table.chips("1.main", "2.main", "3.main")
    table.deal("AS TH 5C 6C KD 4H 5D TC 2S")
    table.do("move_card")
    assert table.of_type("dealer_intervened")[0]["seat"] == 2
    table.do("correct", change="replace", n=5, card="2D")
    assert table.view.hold.code == "round_inconsistent"


@pytest.fixture
def buyers(stud):
    """Seats 1 and 2 have bought a card, seat 3 has folded by sensor, and seat 1 has discarded."""
    for seat in (1, 2, 3):
        stud.bet(seat, 10)
    stud.deal("KH JH 8H 5H 2C  2S 3S 4D 8D JD  KS KD QS QD 6C  9C 9D 7S 4C 3D")
    stud.chips("1.raise", "2.raise")
    stud.lift("3.ante")
    for seat, card in ((1, "2H"), (2, "JS")):
        stud.do("buy", seat=seat)
        stud.deal(card)
    assert stud.paid == {1: -10, 2: -10}
    stud.do("reveal")
    stud.do("discard", seat=1, card="2C")
    return stud


def test_a_fold_by_sensor_stands_when_the_round_is_worked_out_after_the_reveal(buyers):
    buyers.chips("3.ante")
    buyers.do("correct", change="replace", seat=2, spot="ante", amount=5)
    buyers.do("discard", seat=2, card="2S")
    assert buyers.nets == {1: 100, 2: 10, 3: -10}


def test_a_discard_is_dropped_when_the_corrected_bank_does_not_qualify(buyers):
    buyers.do("correct", change="replace", n=16, card="QC")
    assert buyers.nets == {1: 0, 2: 0, 3: -10}


@pytest.mark.parametrize(
    "change", [{"change": "replace", "n": 5, "card": "6D"}, {"change": "strike", "seat": 2, "spot": "raise"}]
)
def test_a_discard_or_a_purchase_that_no_longer_fits_holds(buyers, change):
    buyers.do("correct", **change)
    assert buyers.view.hold.code == "round_inconsistent"


def test_the_fold_of_a_seat_that_is_struck_is_dropped(make_table):
    stud = make_table("stud", rules={"deal": "packets"})
    stud.chips("1.ante", "2.ante")
    stud.deal("KH JH 8H 5H 2C  2S 3S 4D 8D JD  9C 9D 7S 4C 3D")
    stud.do("fold", seat=2)
    stud.do("correct", change="insert", seat=3, spot="ante")
    stud.do("correct", change="strike", seat=2, spot="ante")
    assert (stud.phase, stud.view.prompt.text.en) == ("playing", "Seats 1, 3: raise or fold?")


def test_a_double_put_in_for_a_hand_whose_stand_was_assumed_is_played(make_table):
    table = make_table(rules={"assume_stand": True})
    table.bet(1, 10)
    table.deal("AS 7H 8D TC")
    table.do("correct", change="insert", decision="double", seat=1)
    table.deal("2S")
    table.do("reveal")
    assert table.nets == {1: 20}
