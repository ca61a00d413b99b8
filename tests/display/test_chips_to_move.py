"""The dealer's screen says which chips must move now, and whether they did."""

import re
from itertools import islice

import pytest
from playwright.sync_api import expect

from tests.display.moments import lay, many_spots, seeing
from tests.support.virtual import play

pytestmark = pytest.mark.needs("chromium")

DUE = ".line[data-order]"


def dealt(table, script, *amounts):
    for seat, amount in enumerate(amounts, 1):
        table.bet(seat, amount)
    play(table, script)
    return table


def test_a_line_that_was_paid_early_is_not_numbered_again(table, open_stage):
    dealer = open_stage(dealt(table, "AS TH 9H KD 9D 8C", 10, 20))
    expect(dealer(DUE)).to_have_text(["1Bet 3:2▲ 15"])
    dealer.play("next reveal")
    expect(dealer(DUE)).to_have_text(["1Bet 1:1▲ 20"])
    expect(dealer(".line.has-moved")).to_have_text(["Betpaid 15"])


def test_a_void_says_what_to_give_and_take_back(table, open_stage):
    dealer = open_stage(dealt(table, "AS TH TD 9H KD 6D 9D 8C KS", 10, 20, 5))
    table.do("void", moved=[2])
    expect(dealer.sync()(DUE)).to_have_text(["1Bet▼ 15Take back", "2Bet▲ 20Give back"])
    expect(dealer("#prompt")).to_contain_text("▲ to the player, ▼ to the house")
    refunds = ["Taken back▼ −15", "Refund▲ +20", "Stakes returned"]
    expect(open_stage(table, "/players")(".line")).to_have_text(refunds)
    dealer.keys("↵")
    expect(dealer(DUE)).to_have_count(0)


@pytest.mark.parametrize(
    ("amount", "orders", "nets"),
    [
        (10, ["1Bet▲ 20Pay", "2Bet 1:1▲ 10"], ["Revised, in all▲ +10"] * 2),
        (None, ["1Bet◆ ?Undo, then settle", "2Bet▲ 1:1"], ["Revised, in all◆ ?"] * 2),
    ],
)
def test_a_revision_orders_what_is_left_to_move_and_shows_the_players_one_net(table, open_stage, amount, orders, nets):
    dealer = open_stage(dealt(table, "TS TH TC 8S 8C 9H next next reveal", amount, amount))
    table.do("revise", change="replace", n=6, card="7D", moved=[1])
    expect(dealer.sync()(DUE)).to_have_text(orders)
    expect(open_stage(table, "/players")(".line")).to_have_text(nets)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_form_asks_which_chips_have_moved_and_fits_at_a_full_table(make_table, open_stage, language):
    *_, (_name, table, _keys) = islice(many_spots(make_table), 2)
    dealer = open_stage(table, f"/dealer?lang={language}")
    dealer.keys("05")
    dealer.tap("[data-remedy=revise]")
    dealer("[name=n]").select_option("1")
    dealer("[name=card]").select_option("5S")
    dealer("[name=reason]").fill("Misread")
    dealer("[name=reason]").press("Enter")
    dealer.tap(".moved [data-seat='2'] [data-moved=true]")
    expect(dealer("[data-review=confirm]")).to_be_disabled()
    assert dealer.overflows() == []
    dealer.tap(".moved [data-seat=all] [data-moved=false]")
    dealer.tap(".moved [data-seat='3'] [data-moved=true]")
    dealer.tap("[data-review=confirm]")
    dealer("[name=name]").fill("ann")
    dealer.tap(".sign-in [type=submit]")
    assert (dealer.sent[-1]["moved"], dealer.sent[-1]["ok"]) == ([3], True)


def test_a_dead_hand_takes_one_ruling_which_is_never_chosen_for_the_supervisor(table, open_stage):
    dealer = open_stage(dealt(table, "TS TH TC 8S 9C 7H", 10, 20))
    dealer.keys("05")
    expect(dealer("[data-remedy=correct]")).to_have_attribute("aria-pressed", "true")
    dealer.tap("[data-remedy=ruling]")
    expect(dealer("[name=remedy]")).to_have_value("")
    dealer("[name=remedy]").select_option("dead_hand")
    dealer("[name=seat]").select_option("1")
    dealer("[name=reason]").fill("Three cards")
    dealer("[name=reason]").press("Enter")
    dealer("[name=name]").fill("ann")
    dealer.tap(".sign-in [type=submit]")
    expect(dealer("[data-seat='1']")).to_contain_text("Dead hand: stakes returned")
    dealer.play("next reveal")
    expect(dealer(DUE)).to_have_text(["1Bet 1:1▲ 20"])


def test_a_folded_ante_is_shown_once_and_is_no_refund(stud, open_stage):
    dealt(stud, "3H 3D 8S 8C 2H 2S 5S 7D 9H JC QD JD 4C 6S 9C", 10, 20).do("fold", seat=1)
    for page in ("/dealer", "/players"):
        expect(open_stage(stud, page)("[data-seat='1'] :is(.line, .stack)")).to_have_text([re.compile(r"^1?Ante.*10$")])


def test_a_revised_natural_offers_its_third_card(make_table, open_stage):
    table = make_table("baccarat", sensors=False)
    dealt(table, "4S 7H 4D KC", 10).do("revise", change="replace", n=1, card="KS")
    dealer = open_stage(table)
    dealer.keys("* 5 1 ↵")
    expect(dealer(DUE)).to_have_text(["1Player 1:1▲ 10"])


def test_a_revised_bank_that_qualifies_offers_the_discard(make_table, open_stage):
    table = make_table("stud", sensors=False, rules={"deal": "packets"})
    dealt(table, "3H 3D 8S 8C 2H QD JD 4C 6S 9C", 10).do("bet", seat=1, spot="raise")
    table.do("buy", seat=1)
    play(table, "5D reveal").do("revise", change="replace", n=6, card="JS")
    dealer = open_stage(table)
    expect(dealer("#bar [data-do=discard]")).to_be_visible()
    dealer.keys("+ 5 ↵")
    assert (table.view.hold, len(table.of_type("round_revised"))) == (None, 1)


def test_a_seats_hands_and_doubles_make_one_order(table, open_stage):
    dealer = open_stage(dealt(table, "8S TH 9H 8D KH 8C split 3S double TS KC next next reveal", 10, 20))
    expect(dealer(f"{DUE} i")).to_have_text(["1", "2"])
    expect(dealer(f"{DUE} b")).to_have_text(["▲ 30", "▲ 20"])
    expect(dealer(".beside .line")).to_have_text(["+20", "+10"])


def test_rounding_and_a_cap_are_shown_on_both_screens(make_table, open_stage):
    table = make_table(table={"smallest_chip": 1, "max_payout": 600})
    dealt(table, "AS AH 9H KD KH 8C", 5, 500)
    for page in ("/dealer", "/players"):
        expect(open_stage(table, page)(".line small")).to_have_text(["rounded −0.50", "capped −150"])


def test_with_no_key_each_line_is_ticked_off_and_a_short_payment_is_named(make_table, open_stage):
    table = seeing(make_table)
    lay(table, 2, 10)
    lay(table, 3, 25)
    dealer = open_stage(dealt(table, "TS TH 9H KD KH 8C +dealer.hole"))
    expect(dealer("#bar")).to_have_class("sensed")
    dealer.play("-dealer.hole +dealer.turned 1000")
    lay(table, 2, 20)
    lay(table, 3, 35)
    expect(dealer.sync()(".line b")).to_have_text(["✓ 10", "+25", "▲ 15"])
    expect(dealer("#prompt")).to_contain_text("short on seat 3")
    dealer.play("next")
    expect(dealer(f"[data-seat='3'] {DUE} b")).to_have_text("▲ 15")
    lay(table, 3, 50)
    expect(dealer.sync()("[data-status=checked]")).to_have_count(2)
    expect(dealer("#prompt")).not_to_contain_text("short")


def test_only_a_lost_spot_sensor_has_its_seat_keyed(make_table, open_stage):
    table = make_table(sensors={"wiring": ["1.main", "2.hit", "dealer.hole"]})
    table.sensors_down()
    dealer = open_stage(table)
    expect(dealer(".seat:has(em) .name")).to_have_text(["1by key"])
    expect(dealer("#bar")).not_to_have_class("sensed")


def test_reveal_keeps_its_key_under_the_hold_that_asks_for_it(make_table, open_stage):
    table = seeing(make_table)
    lay(table, 1, 10)
    dealer = open_stage(dealt(table, "TS 6C 9D TC +dealer.hole -dealer.hole 2S"))
    expect(dealer("[data-do=resume]")).to_be_visible()
    dealer.keys("+")
    assert table.nets == {1: 10}
