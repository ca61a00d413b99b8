"""The dealer's screen says which chips must move now, and whether they did."""

import pytest
from playwright.sync_api import expect

from tests.display.moments import lay, seeing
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
    expect(dealer(".line.done")).to_have_text(["Betpaid 15"])


def test_a_void_says_what_to_give_and_take_back(table, open_stage):
    dealer = open_stage(dealt(table, "AS TH TD 9H KD 6D 9D 8C KS", 10, 20, 5))
    table.do("void")
    expect(dealer.sync()(DUE)).to_have_text(["1Take back▼ 15", "2Give back▲ 20"])
    expect(dealer("#prompt")).to_contain_text("▲ give back, ▼ take back")


def test_stacks_that_are_added_up_leave_no_gap_in_the_numbers(table, open_stage):
    dealer = open_stage(dealt(table, "8S TH 9H 8D KH 8C split 3S double TS KC next next reveal", 10, 20))
    expect(dealer(f"{DUE} i")).to_have_text(["1", "2", "3"])
    expect(dealer(f"{DUE} b")).to_have_text(["▲ 20", "▲ 10", "▲ 20"])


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
    expect(dealer.sync()(f"{DUE} b")).to_have_text(["✓ 10", "▲ 25"])
    expect(dealer("#prompt")).to_contain_text("short on seat 3")
    dealer.play("next")
    expect(dealer("[data-seat='3'] [data-check=off] b")).to_have_text("▲ 25")
    lay(table, 3, 50)
    expect(dealer.sync()("[data-check=right]")).to_have_count(2)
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
