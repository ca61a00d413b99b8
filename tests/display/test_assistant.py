"""The misdeal assistant, the holds of doubt and revisions, as the dealer sees and works them."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.virtual import play

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture
def dealt(make_table, open_stage):
    def deal(seats, script, game="blackjack", amount=10, **changes):
        table = make_table(game, sensors=False, **changes)
        for seat in range(1, seats + 1):
            table.do("bet", seat=seat, spot=table.view.spec.spots[0].name, amount=amount)
        play(table, script)
        return open_stage(table), table

    return deal


def test_a_key_that_is_not_offered_reaches_the_table_and_one_tap_mends_the_round(dealt):
    dealer, table = dealt(1, "TS 6C 8D TC")
    dealer.keys("+")
    assert [(each["do"], each["key"], each["ok"]) for each in dealer.sent] == [("press", "reveal", False)]
    assert dealer.heard()
    dealer.play("KS")
    assert dealer.heard()
    first = dealer("#suggestions [data-suggestion='1']")
    expect(first.locator("[data-owner=dealer] .small-card")).to_have_text(["6", "4", "5"])
    expect(first.locator(".back[data-new]")).to_have_text("5")
    expect(first.locator("[data-differs]")).to_have_attribute("data-owner", "dealer")
    assert dealer.cards_drawn() == {"TS", "6C", "8D"}
    turn = table.view.turn
    dealer.tap("#suggestions [data-suggestion='1']")
    assert (dealer.sent[-1]["turn"], table.nets) == (turn, {1: 10})


def test_a_dealer_who_is_not_looking_neither_mends_nor_resumes(dealt):
    dealer, table = dealt(1, "TS 6C 8D TC reveal KS")
    dealer.keys("1↵ 125↵ +↵")
    assert (dealer.sent, table.view.hold.code) == ([], "out_of_step")
    dealer.keys("1*")
    assert (dealer.sent[-1]["do"], dealer.sent[-1]["ok"]) == ("mend", True)


def test_with_no_hold_the_pictures_wait_and_the_seats_keep_their_keys(dealt):
    dealer, table = dealt(2, "TS 5H 9C 9D 4H TC KD", amount=None)
    expect(dealer("#doubt")).to_be_visible()
    expect(dealer(".picture")).to_have_count(0)
    dealer.keys("2 25↵")
    assert table.view.seats[1].stacks[0].amount == 2500
    dealer.keys("8 1 *")
    assert table.hand(2) == "5H 4H KD"
    expect(dealer("#doubt")).to_be_hidden()


def test_a_picture_that_changes_before_it_is_confirmed_is_not_taken(dealt):
    dealer, _table = dealt(2, "TS 5H 9C 9D 4H TC KD")
    dealer.keys("8 1")
    dealer.play("reveal")
    dealer.keys("*")
    assert dealer.sent == []
    expect(dealer("#toast")).to_contain_text("Nothing was sent. The table has moved on.")


def test_a_double_is_drawn_as_a_chip_and_needs_the_supervisor(dealt):
    dealer, table = dealt(1, "6S 9C 5D TC 9S reveal")
    dealer.do("pictures")
    dealer.tap("button.picture:has(.small-chip[data-new])")
    assert dealer.sent == []
    dealer.sign_in("ann", "secret")
    expect(dealer("#sheet")).to_be_hidden()
    assert (table.nets, table.of_type("dealer_intervened")[-1]["by"]) == ({1: 20}, "supervisor/ann")


def test_the_dealer_can_ask_and_is_told_when_there_is_nothing(dealt):
    dealer, _table = dealt(1, "TS 9C 2D TC 2S 2H")
    dealer.keys("0/")
    dealer.wait(1000)
    expect(dealer("#toast")).to_contain_text("No missed key would change the layout.")
    dealer, _table = dealt(2, "TS 5H 9C 3D 4H TC 2S 5D")
    dealer.do("more")
    dealer.do("suggest")
    expect(dealer("#sheet [data-suggestion='1']")).to_be_visible()


def test_a_doubtful_deal_gives_each_hands_count_and_takes_a_confirmed_resume(dealt):
    dealer, table = dealt(2, "TS 400 9S 400 6C 400 TD 400 9D 5000 KC", table={"deal_guard_ms": 500})
    expect(dealer(".card-count")).to_have_text(["2 cards"] * 3)
    dealer.keys("+")
    assert table.view.hold.code == "deal_doubtful"
    dealer.keys("*")
    assert table.view.hold is None


# The second seat takes one card on 11 against a 6. The table asks when the dealer draws a last card, the 2.
UNKEYED_DOUBLE = "TS 6D 6C 9S 5D TD next KC reveal"


@pytest.mark.parametrize("by_touch", [False, True])
@pytest.mark.parametrize(("answer", "net"), [(":has(.small-chip)", 20), (":not(:has(.small-chip))", 10)])
def test_a_question_sounds_and_takes_one_key_or_touch(dealt, open_stage, answer, net, by_touch):
    dealer, table = dealt(2, UNKEYED_DOUBLE)
    dealer.play("2S")
    assert dealer.heard()
    expect(dealer("#hold h1")).to_have_text(table.view.prompt.text.en)
    expect(open_stage(table, "/players")("#call")).to_have_text("One moment, please")
    row = dealer(f"button.picture{answer}").first
    expect(row.locator("[data-differs]")).to_have_attribute("data-owner", "2")
    number = row.get_attribute("data-key")
    dealer.wait(1000)
    dealer.tap(f"[data-suggestion='{number}']") if by_touch else dealer.keys(number)
    assert (len(dealer.sent), table.nets[2]) == (1, net)
    dealer.wait(1000)
    # The first seat's order lay behind the question, so no answer says that it has been carried out.
    expect(dealer(".line[data-order] b")).to_have_text(["▲ 10", f"▲ {net}"])


def test_no_key_that_was_on_its_way_answers_a_question(dealt):
    dealer, table = dealt(2, UNKEYED_DOUBLE)
    dealer.play("2S")
    dealer.keys("1 25↵ +↵ ↵")
    assert table.phase == "asking"
    dealer.keys("1 1")
    assert table.phase == "paying"
    expect(dealer("#sheet")).to_be_hidden()


def test_a_questions_rows_keep_their_numbers_if_the_table_reorders_them(dealt):
    dealer, table = dealt(2, UNKEYED_DOUBLE)
    dealer.play("2S")
    before, state = dealer("button.picture").all_text_contents(), json.loads(table.engine.state())
    first = state["suggestions"][0]
    state["suggestions"] = [each | {"suggestion": at} for at, each in enumerate(reversed(state["suggestions"]), 1)]
    dealer.sync({"type": "state", "state": state})
    assert len(before) > 1
    assert dealer("button.picture").all_text_contents() == before
    assert dealer("button.picture[data-key='1']").get_attribute("data-suggestion") == str(
        first["suggestion"] + len(before) - 1
    )


def test_next_says_that_it_shows_a_deal_which_is_complete(dealt):
    dealer, table = dealt(1, "TS 400 6C 400 9D 400 TD 60000", table={"deal_guard_ms": 500})
    expect(dealer("[data-do=next]")).to_contain_text("show the deal")
    assert (table.view.prompt.code, dealer.cards_drawn()) == ("dealt", set())
    dealer.keys("↵ ↵")
    assert dealer.cards_drawn() == {"TS", "6C", "9D"}
    assert (len(dealer.sent), table.view.prompt.code, dealer.heard()) == (1, "decide", True)


def test_a_baccarat_shoes_first_card_is_on_both_screens(make_table, open_stage):
    table = make_table("baccarat", sensors=False, rules={"burn": "first_card"})
    table.deal("2H 9S")
    assert [open_stage(table, page).cards_drawn() for page in ("/dealer", "/players")] == [{"2H"}] * 2
