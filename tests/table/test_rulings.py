"""One ruling for a dead hand or an empty shoe, and holds that take what they lack."""

import pytest

from tests.support.virtual import play

PAIR, RAGS, BANK = "9C 9D 4S 5C 3S", "KH JH 8H 5D 2H", "AD KD 4C 6S 7C"


@pytest.fixture
def poker(make_table):
    def make(seats, script, deal="packets"):
        table = make_table("stud", table={"deal_guard_ms": 700}, rules={"deal": deal})
        for seat in range(1, seats + 1):
            table.bet(seat, 10)
        return play(table, script)

    return make


def key_what_is_asked(table, on_the_felt):
    """By seat, with None for the bank."""
    while (view := table.view).hold and view.hold.code == "card_asked":
        hands = {seat.seat: seat.hands[0] for seat in view.seats if seat.hands} | {None: view.bank}
        for seat, hand in hands.items():
            for card, value in zip(hand.cards, on_the_felt[seat].split(), strict=False):
                if card.n == view.hold.n:
                    table.do("key_card", n=card.n, card=value)


def one_by_one(*hands):
    return " ".join(card for cards in zip(*map(str.split, hands), strict=True) for card in cards)


@pytest.mark.parametrize(
    ("deal", "script"),
    [
        pytest.param("packets", f"{RAGS} {PAIR} {BANK} next", id="a card was exposed"),
        pytest.param("packets", f"{RAGS} QS {PAIR} {BANK}", id="six cards"),
        pytest.param("packets", f"{RAGS[3:]} {PAIR} {BANK} next", id="four cards"),
        pytest.param("one_by_one", one_by_one(RAGS, PAIR, BANK).replace("8H", "8H QS"), id="six, one by one"),
        pytest.param("one_by_one", one_by_one(RAGS, PAIR, BANK).replace("JH ", "") + " next", id="four, one by one"),
    ],
)
def test_a_dead_hand_takes_one_ruling_and_the_rest_play_on(poker, deal, script):
    table, felt = poker(2, script, deal), {2: PAIR, None: BANK}
    table.do("ruling", remedy="dead_hand", seat=1)
    key_what_is_asked(table, felt)
    table.do(*["next"] * (table.phase == "dealing"))
    key_what_is_asked(table, felt)
    assert table.hand() == "- - - - 7C"
    play(table, "-1.ante +2.raise reveal")
    key_what_is_asked(table, felt)
    assert (table.nets, table.hand(2), table.view.alarms) == ({2: 30}, PAIR, [])
    assert not any(map(table.has_published, [*RAGS.split(), "QS"]))


def test_a_dead_hand_gets_back_what_was_collected(table):
    table.bet(1, 10)
    table.bet(2, 10)
    play(table, "TS TH 9C 6D KH TC KD next")
    table.refuses("ruling", remedy="dead_hand", seat=3)
    table.do("ruling", remedy="dead_hand", seat=1)
    assert [(order.seat, order.amount) for order in table.view.to_move] == [(1, 1000)]
    table.refuses("ruling", remedy="dead_hand", seat=2)
    assert play(table, "reveal").nets == {2: 10}


def test_one_ruling_covers_every_card_that_comes_from_the_discards(make_table):
    table = make_table(rules={"decks": 1})
    table.bet(1, 10)
    play(table, "2S 9H 3D KC 4H 5C 6D next reveal next")
    table.bet(1, 10)
    play(table, "TS 8H 2D QC 2S")
    table.do("ruling", remedy="reshuffled")
    play(table, "3D 4H reveal")
    assert (table.nets, table.alarms) == ({1: 10}, ["surplus_card"])
    assert play(table, "next").phase == "shuffling"


def test_the_next_stud_round_dealt_during_paying_is_no_surplus(stud):
    stud.bet(1, 10)
    play(stud, f"{PAIR} {BANK} +1.raise reveal -1.raise AD 9D 2C")
    stud.do("ruling", remedy="next_round")
    assert (stud.alarms, stud.view.shoe.drawn, stud.phase) == (["unexpected_card"], 3, "dealing")
    assert play(stud, "AD").alarms[-1] == "surplus_card"


@pytest.mark.parametrize("paying_is_over", [False, True])
@pytest.mark.parametrize("how", ["drawn", "keyed"])
def test_a_revised_natural_takes_the_third_card_that_it_now_needs(make_table, how, paying_is_over):
    table = make_table("baccarat")
    table.bet(1, 10)
    play(table, "4S 7H 4D KC" + " next" * paying_is_over)
    table.do("revise", change="replace", n=3, card="AD")
    assert "player" in table.view.hold.remedy.en.lower()
    assert ("key_card" in table.view.actions, table.view.to_move) == (True, [])
    table.deal("KS") if how == "drawn" else table.do("key_card", card="KS")
    assert ([each["amount"] for each in table.of_type("round_adjusted")], table.view.hold) == ([-2000], None)
    assert [order.amount for order in table.view.to_move] == [-2000 if paying_is_over else -1000]
    assert table.view.prompt.code == ("put_right" if paying_is_over else "pay")


def test_a_revised_bank_that_now_qualifies_takes_the_discard(stud):
    stud.bet(1, 10)
    play(stud, f"{PAIR} AD QD 4C 6S 7C +1.raise")
    stud.do("buy", seat=1)
    play(stud, "9H reveal")
    stud.do("revise", change="replace", n=7, card="KD")
    assert "discard" in stud.view.seats[0].actions
    stud.do("discard", seat=1, card="3S")
    assert ([each["amount"] for each in stud.of_type("round_adjusted")], stud.view.hold) == ([6000], None)


@pytest.mark.parametrize("order", ["key -1.main +1.main next", "key next -1.main +1.main", "next key -1.main +1.main"])
def test_a_stake_for_the_next_round_outlasts_the_clearing_of_this_ones(table, order):
    table.bet(1, 50)
    play(table, "TS 9H 8D KC next reveal")
    for word in order.split():
        table.do("bet", seat=1, spot="main", amount=100, next_round=True) if word == "key" else play(table, word)
        table.restart()
    assert (play(table, "QS 9D QD KH next reveal").nets, table.of_type("amount_dropped")) == ({1: 100}, [])


def test_so_does_one_that_is_keyed_after_a_void(table):
    table.bet(1, 50)
    play(table, "TS 9H").do("void")
    table.do("bet", seat=1, spot="main", amount=100, next_round=True)
    assert play(table, "-1.main +1.main QS 9D QD KH next reveal").nets == {1: 100}


def test_an_amount_that_leaves_with_its_chips_is_announced_and_a_carried_one_can_be_keyed(table):
    table.bet(1, 50)
    play(table, "TS 9H TD KC next reveal next")
    table.bet(2, 25)
    play(table, "-2.main QS 9D QD KH")
    table.do("bet", seat=1, spot="main", amount=100)
    assert [each["amount"] for each in table.of_type("amount_dropped")] == [2500]
    assert play(table, "next reveal").nets == {1: 100}
