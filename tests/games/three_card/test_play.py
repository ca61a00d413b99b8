import pytest

from tests.table.test_stacks import read  # noqa: F401

STRAIGHT, FLUSH, JUNK, ACE_HIGH, JACK_HIGH = "JS QD KH", "AC 9C 2C", "7S 5D 3H", "AS 8D 4S", "JC 8H 3D"
PACKETS = {"deal": "packets"}


@pytest.fixture
def table(make_table):
    return make_table("three_card", rules=PACKETS, table={"deal_guard_ms": 700})


def dealt(table, cards, *seats):
    """Each seat is given as its ante and its pair plus."""
    for seat, stakes in enumerate(seats, 1):
        for spot, amount in zip(("ante", "pair_plus"), stakes, strict=True):
            if amount:
                table.bet(seat, amount, spot)
    table.deal(cards)
    return table


def lines(table):
    return {line["bet"]: line["net"] / 100 for line in table.lines}


@pytest.mark.parametrize(
    ("hand", "bank", "expected"),
    [
        (STRAIGHT, FLUSH, {"ante": 10, "play": 10, "ante_bonus": 10, "pair_plus": 30}),
        (FLUSH, STRAIGHT, {"ante": -10, "play": -10, "pair_plus": 20}),
        ("AH 2D 3S", "2H 3D 4S", {"ante": -10, "play": -10, "ante_bonus": 10, "pair_plus": 30}),
        ("QH KH AH", JACK_HIGH, {"ante": 10, "play": 0, "ante_bonus": 50, "pair_plus": 200}),
        ("2H 2D 2S", "AH KD QS", {"ante": 10, "play": 10, "ante_bonus": 40, "pair_plus": 150}),
        (JUNK, JACK_HIGH, {"ante": 10, "play": 0, "pair_plus": -5}),
        (JUNK, "QS 3C 2D", {"ante": -10, "play": -10, "pair_plus": -5}),
        ("KH AD 2S", "KD AH 2C", {"ante": 0, "play": 0, "pair_plus": -5}),
    ],
)
def test_a_hand_that_plays(table, hand, bank, expected):
    dealt(table, f"{hand} {bank}", (10, 5)).chips("1.play")
    table.do("reveal")
    assert lines(table) == expected


def test_a_fold_loses_pair_plus_too_and_is_never_shown(table):
    dealt(table, f"{STRAIGHT} {ACE_HIGH}", (10, 5)).lift("1.ante", "1.pair_plus")
    table.do("reveal")
    assert lines(table) == {"ante": -10, "pair_plus": -5}
    assert not any(map(table.has_published, STRAIGHT.split()))
    assert not table.alarms


def test_pair_plus_alone_is_dealt_to_and_has_nothing_to_decide(table):
    dealt(table, f"{FLUSH} {ACE_HIGH}", (None, 5))
    assert "no ante" in table.refuses("fold", seat=1)
    table.refuses("bet", seat=1, spot="play")
    table.do("reveal")
    assert lines(table) == {"pair_plus": 20}


def test_a_play_bet_shows_that_an_ante_was_missed_and_a_correction_puts_both_in(table):
    dealt(table, f"{FLUSH} {ACE_HIGH}", (None, 5)).chips("1.play")
    assert table.alarms == ["late_bet"]
    table.do("correct", change="insert", seat=1, spot="ante", amount=10)
    table.do("reveal")
    assert lines(table) == {"ante": 10, "play": 10, "pair_plus": 20}


def test_the_reveal_waits_for_every_seat(table):
    dealt(table, f"{FLUSH} {JUNK} {ACE_HIGH}", (10, None), (10, None)).chips("1.play")
    assert "Seat 2" in table.refuses("reveal")


def test_the_play_bet_is_exactly_the_ante(table):
    dealt(table, f"{FLUSH} {ACE_HIGH}", (10, None))
    assert "exactly 10.00" in table.refuses("bet", "bad_amount", seat=1, spot="play", amount=20)


def test_an_unread_card_is_asked_for_only_in_a_hand_that_is_turned(table):
    dealt(table, "", (10, None), (10, None))
    for cards in ("7S 5D", "JS QD"):
        table.deal(f"{cards} ?")
        table.do("key_card")
    table.deal(ACE_HIGH)
    table.do("fold", seat=1)
    table.chips("2.play")
    table.do("reveal")
    assert (table.view.hold.code, table.view.hold.n) == ("card_asked", 6)
    table.do("key_card", n=6, card="KH")
    assert table.nets == {1: -10, 2: 30}


def test_a_hand_too_many_holds_the_table_and_shows_nothing(table):
    dealt(table, f"{FLUSH} {JUNK} {ACE_HIGH}", (10, None))
    assert table.view.hold.code == "unexpected_card"
    assert not any(map(table.has_published, f"{FLUSH} {JUNK} {ACE_HIGH}".split()))


def orders(table):
    return {order.spot: order.amount / 100 for order in table.view.to_move}


def test_the_bonus_is_ordered_with_the_ante(table):
    dealt(table, f"{STRAIGHT} {ACE_HIGH}", (10, 5)).chips("1.play")
    table.do("reveal")
    assert orders(table) == {"ante": 20, "pair_plus": 30, "play": 10}


@pytest.mark.parametrize(("paid", "result"), [(30, "right"), (40, "wrong")])
def test_a_reader_expects_the_bonus_on_the_ante(read, paid, result):  # noqa: F811
    table = read(f"1.ante=10 {STRAIGHT} {JACK_HIGH} 1.play=10 reveal 1.ante={paid} 5000", "three_card", rules=PACKETS)
    assert [each["result"] for each in table.of_type("payment_checked") if each["spot"] == "ante"] == [result]


def test_an_ante_that_is_given_after_the_bonus_was_paid_orders_nothing_again(table):
    table.chips("1.ante")
    dealt(table, f"{STRAIGHT} {ACE_HIGH}").chips("1.play")
    table.do("reveal")
    table.do("revise", change="replace", seat=1, spot="ante", amount=10, moved=[1])
    assert table.view.to_move == []


def test_the_call_says_that_the_bank_qualifies_and_nothing_of_a_bonus(make_table):
    table = make_table("three_card", sensors=False, rules={"deal": "packets"})
    table.bet(1, 10, "ante")
    table.deal("JS QD KH  QC 9C 2D")
    table.bet(1, 10, "play")
    table.do("reveal")
    assert (table.nets, table.view.prompt.call.en) == ({1: 30}, "The bank qualifies")
