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
    guarded.wait(700)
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
