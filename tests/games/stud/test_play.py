import pytest

QUALIFIED = "9C 9D 7S 4C 3D"
NOT_QUALIFIED = "AS QD JC TC 9S"
FLUSH = "KH JH 8H 5H 2H"
FOUR_HEARTS = "KH JH 8H 5H 2C"


def deal(stud, *hands, bonus=None):
    for seat in range(1, len(hands)):
        stud.bet(seat, 10)
        if bonus:
            stud.bet(seat, bonus, "bonus")
    stud.deal(" ".join(hands))


@pytest.mark.parametrize(
    ("hand", "net"),
    [
        ("AH KH 5C 4D 2D", 29),
        ("6H 6S 5H 4S 3C", 29),
        ("6H 6S 5H 5S 3C", 49),
        ("7C 7D 7H 4S 3C", 69),
        ("AH 2D 3D 4H 5C", 89),
        (FLUSH, 210),
        ("7C 7D 7H 6S 6C", 300),
        ("9C 9D 9H 9S 2C", 1410),
        ("AD 2D 3D 4D 5D", 3010),
        ("TH JH QH KH AH", 7010),
    ],
)
def test_each_row_of_both_pay_tables(stud, hand, net):
    deal(stud, hand, "AS KD 4C 3S 2S", bonus=1)
    stud.chips("1.raise")
    stud.do("reveal")
    assert stud.nets == {1: net}


def test_one_by_one_the_bank_is_last_and_only_its_fifth_card_is_up(make_table):
    stud = make_table("stud")
    stud.bet(2, 10)
    stud.deal("9C AS 9D QD 7S JC 5H TH 2C 9S")
    assert (stud.hand(2), stud.hand()) == ("- - - - -", "- - - - 9S")
    stud.chips("2.raise")
    stud.do("reveal")
    assert stud.hand() == "AS QD JC TH 9S"


def test_against_a_bank_that_does_not_qualify_only_a_bonus_winner_is_turned(stud):
    deal(stud, FLUSH, "3S 4D 5C 6D 7S", "2C 4C 6C 8C QC", NOT_QUALIFIED, bonus=1)
    stud.chips("1.raise", "2.raise")
    stud.lift("3.ante", "3.bonus")
    stud.do("reveal")
    assert stud.nets == {1: 110, 2: 9, 3: -11}
    assert [stud.hand(seat) for seat in (1, 2, 3)] == [FLUSH, "- - - - -", "- - - - -"]
    assert stud.view.prompt.call.fr == "La banque n'est pas qualifiée. Bonus payé"
    assert stud.alarms == []


@pytest.mark.parametrize(("bank", "net"), [("KS JS 8S 5S 2S", 100), ("KS JS 8S 5S 3S", -31)])
def test_the_bonus_is_paid_on_a_tie_and_lost_to_a_better_bank(stud, bank, net):
    deal(stud, FLUSH, bank, bonus=1)
    stud.chips("1.raise")
    stud.do("reveal")
    assert stud.nets == {1: net}


def test_a_bonus_with_no_ante_is_not_in_play(stud):
    stud.bet(2, 1, "bonus")
    deal(stud, FLUSH, QUALIFIED)
    stud.do("fold", seat=1)
    stud.do("reveal")
    assert stud.nets == {1: -10}
    assert stud.view.prompt.call.fr == "Banque gagne"


def test_a_dead_sensor_never_folds_a_hand(stud):
    deal(stud, FLUSH, QUALIFIED)
    stud.lift("1.ante")
    stud.sensors_down()
    assert "Seat 1" in stud.refuses("reveal")
    stud.do("bet", seat=1, spot="raise")
    stud.do("reveal")
    assert stud.nets == {1: 110}


def test_an_ante_that_no_sensor_saw_is_not_a_fold(stud):
    stud.sensors_down()
    stud.do("bet", seat=1, spot="ante", amount=10)
    stud.deal(f"{FLUSH} {QUALIFIED}")
    stud.sensors_up()
    stud.refuses("reveal")


def test_a_fold_by_sensor_is_still_one_after_a_restart(stud):
    deal(stud, FLUSH, QUALIFIED)
    stud.lift("1.ante")
    stud.restart()
    stud.do("resume", "reveal")
    assert stud.nets == {1: -10}


@pytest.mark.parametrize(
    ("actions", "net"),
    [("key", 110), ("chips fold", -10), ("fold chips", 110), ("fold key", 110), ("chips key lift fold", -10)],
)
def test_of_a_raise_and_a_fold_the_later_counts(stud, actions, net):
    deal(stud, FLUSH, QUALIFIED)
    for action in actions.split():
        {
            "key": lambda: stud.do("bet", seat=1, spot="raise"),
            "chips": lambda: stud.chips("1.raise"),
            "lift": lambda: stud.lift("1.raise"),
            "fold": lambda: stud.do("fold", seat=1),
        }[action]()
    stud.do("reveal")
    assert stud.nets == {1: net}


def test_a_raise_is_exactly_twice_the_ante(stud):
    stud.chips("2.ante")
    deal(stud, FLUSH, "2S 3S 4D 8D JD " + QUALIFIED)
    for seat, amount in ((1, 19.98), (1, 20.02), (2, 9.98), (2, 1000.02), (2, 20.01)):
        stud.refuses("bet", "bad_amount", seat=seat, spot="raise", amount=amount)
    stud.bet(1, 20, "raise")
    stud.bet(2, 30, "raise")
    assert "exactly 15.00" in stud.refuses("bet", "bad_amount", seat=2, spot="ante", amount=10)
    stud.do("bet", seat=2, spot="ante", amount=15)
    stud.do("reveal")
    assert stud.nets == {1: 110, 2: -45}


def test_a_bought_card_costs_an_ante_and_the_bonus(stud):
    deal(stud, FOUR_HEARTS, QUALIFIED, bonus=1)
    stud.refuses("buy", seat=1)
    stud.chips("1.raise")
    stud.refuses("buy", seat=2)
    stud.do("buy", seat=1)
    stud.refuses("reveal")
    stud.refuses("fold", seat=1)
    stud.deal("2H")
    assert stud.paid == {1: -11}
    stud.refuses("buy", seat=1)
    assert stud.refuses("discard", seat=1, card="2C") == stud.refuses("discard", seat=1, card="QS")
    stud.lift("1.raise")
    stud.do("reveal")
    stud.refuses("discard", seat=1, card="2H")
    stud.do("discard", seat=1, card="2C")
    assert stud.nets == {1: 99}
    assert stud.alarms == ["bet_removed"]


def test_a_buyer_keeps_a_flush_hidden_when_the_bank_does_not_qualify(stud):
    deal(stud, FLUSH, NOT_QUALIFIED, bonus=1)
    stud.chips("1.raise")
    stud.do("buy", seat=1)
    stud.deal("2S")
    stud.do("reveal")
    assert (stud.nets, stud.hand(1)) == ({1: -1}, "- - - - - 2S")


def test_only_a_buyer_discards_and_only_once(stud):
    deal(stud, FOUR_HEARTS, "2S 3S 4D 8D JD", "KS KD QS QD 6C", QUALIFIED)
    stud.chips("1.raise", "2.raise", "3.raise")
    for seat, card in ((1, "2H"), (2, "JS")):
        stud.do("buy", seat=seat)
        stud.deal(card)
    stud.do("reveal")
    stud.refuses("discard", seat=3, card="6C")
    stud.do("discard", seat=1, card="KH")
    stud.refuses("discard", seat=1, card="2C")
    stud.do("back")
    stud.do("discard", seat=1, card="2C")
    stud.do("discard", seat=2, card="2S")
    assert stud.nets == {1: 100, 2: 20, 3: 50}


def test_no_purchase_where_the_house_sells_none(make_table):
    stud = make_table("stud", rules={"deal": "packets", "buy_card": False})
    deal(stud, FOUR_HEARTS, QUALIFIED)
    stud.chips("1.raise")
    assert "does not sell" in stud.refuses("buy", seat=1)
    assert "not part of this game" in stud.refuses("stand")


@pytest.mark.parametrize(
    ("bank", "bonus", "raises", "asked"),
    [
        (QUALIFIED, None, True, True),
        (NOT_QUALIFIED, None, True, False),
        (NOT_QUALIFIED, 1, True, True),
        (QUALIFIED, 1, False, False),
    ],
)
def test_an_unread_card_is_asked_for_only_if_settlement_needs_it(stud, bank, bonus, raises, asked):
    deal(stud, "KH JH 8H 5H ?", bank, bonus=bonus)
    stud.do("key_card")
    stud.do(*["bet" if raises else "fold"], seat=1, **({"spot": "raise"} if raises else {}))
    stud.do("reveal")
    assert stud.phase == ("held" if asked else "paying")
    if asked:
        stud.do("key_card", n=5, card="2H")
        assert (stud.nets, stud.hand(1)) == ({1: 110}, FLUSH)


def test_the_banks_unread_card_is_asked_for_before_any_hand_is_turned(stud):
    deal(stud, FLUSH, "? 9D 7S 4C 3D")
    stud.do("key_card")
    stud.chips("1.raise")
    stud.do("reveal")
    assert (stud.view.hold.n, stud.hand(1)) == (6, "- - - - -")
    stud.do("key_card", n=6, card="9C")
    assert (stud.nets, stud.hand(1)) == ({1: 110}, FLUSH)


def test_when_all_fold_the_banks_unread_card_is_not_needed(stud):
    deal(stud, FLUSH, "? 9D 7S 4C 3D")
    stud.do("key_card")
    stud.do("fold", seat=1)
    stud.do("reveal")
    assert stud.nets == {1: -10}


def test_a_dead_sensor_does_not_bring_back_a_fold_that_a_raise_cancelled(stud):
    deal(stud, FLUSH, QUALIFIED)
    stud.do("fold", seat=1)
    stud.chips("1.raise")
    stud.sensors_down()
    stud.refuses("reveal")


def test_no_card_is_due_and_nothing_is_paid_while_players_decide(stud):
    deal(stud, FLUSH, QUALIFIED, bonus=1)
    stud.do("fold", seat=1)
    assert "Seat 1 has folded" in stud.refuses("fold", seat=1)
    assert [stack.bet for stack in stud.view.seats[0].stacks] == ["ante", "bonus"]
    stud.deal("2S")
    assert (stud.paid, stud.alarms) == ({}, ["unexpected_card"])


def test_others_may_raise_while_a_seat_waits_for_its_card(stud):
    deal(stud, FOUR_HEARTS, "KS KD QS QC 6C", NOT_QUALIFIED, bonus=1)
    stud.chips("1.raise")
    stud.do("buy", seat=1)
    stud.lift("1.bonus")
    stud.do("bet", seat=2, spot="raise", amount=20)
    assert [(stack.bet, stack.amount) for stack in stud.view.seats[0].stacks][-1] == ("purchase", 1000)
    stud.deal("2H")
    stud.do("reveal")
    assert (stud.nets, stud.alarms) == ({1: -1, 2: 9}, [])


def test_an_unknown_bonus_and_ante_take_their_own_amounts_and_the_raise_keeps_its_own(stud):
    stud.chips("1.ante", "1.bonus", "2.ante", "2.bonus")
    stud.deal(f"{FLUSH} KS KD QS QD 6C {QUALIFIED}")
    stud.do("bet", seat=2, spot="ante", amount=10)
    stud.bet(1, 20, "raise")
    stud.do("bet", seat=1, spot="bonus", amount=1)
    stud.do("fold", seat=2)
    stud.do("reveal")
    assert [line["net"] for line in stud.lines] == [None, 10_000, 10_000, -1000, None]
