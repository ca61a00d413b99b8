"""The buy-in and the ledger's forms, worked by someone who slips and is interrupted."""

import pytest
from playwright.sync_api import expect

from tests.display.test_keypad import stakes
from tests.display.test_scans import SUPERVISOR, scan

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture
def table(make_table):
    table = make_table(sensors=False)
    table.do("open_table", amount=1000, chips=[{"value": 500, "count": 100}, {"value": 2500, "count": 20}])
    table.restart()
    return table


def buy_ins(table):
    return [(each["amount"], each["seat"]) for each in table.of_type("bought_in")]


def open_form(dealer, section, action):
    scan(dealer, SUPERVISOR)
    dealer.tap(f"[data-section={section}]")
    dealer.tap(f"[data-remedy={action}]")


def record(dealer):
    dealer.tap(".remedies [type=submit]")
    dealer.tap("[data-review=confirm]")


def test_a_buy_in_is_keyed_while_cards_are_dealt(table, open_stage):
    dealer = open_stage(table)
    dealer.keys(".200* 1 25↵ .5")
    dealer.play("TS 9H")
    dealer.keys("0+3*")
    assert (buy_ins(table), stakes(table)) == ([(20_000, None), (5000, 3)], {(1, "main"): 2500})
    expect(dealer(".receipt")).to_contain_text("Buy-in, seat 3: 50")


@pytest.mark.parametrize("keys", ["250*", "100+3*", ".250↵", ".325↵", ".1*5↵", ".*", ".50+9*", "..5.5*"])
def test_a_slip_makes_neither_a_stake_nor_a_buy_in(table, open_stage, keys):
    dealer = open_stage(table)
    dealer.keys(keys)
    assert (dealer.sent, dealer.heard()) == ([], True)


def test_a_buy_in_outlasts_a_hold_and_a_double_tap_enters_it_once(table, open_stage):
    table.bet(1, 10)
    dealer = open_stage(table)
    dealer.tap("[data-do=buy_in]")
    dealer.tap("[data-amount='10000']")
    dealer.tap("[data-for-seat='2']")
    assert dealer.overflows() == []
    dealer.play("?")
    expect(dealer(".lasting")).to_contain_text("The buy-in of 100 was not recorded.")
    table.do("resume")
    dealer.sync().tap("[data-do=buy_in]")
    dealer("[data-do=record]").dblclick()
    assert (buy_ins(dealer.sync().table), len(dealer.sent)) == ([(10_000, 2)], 1)


def test_a_count_outlasts_a_round_another_form_and_its_sheet(table, open_stage):
    dealer = open_stage(table)
    open_form(dealer, "tray", "count_table")
    expect(dealer(".counts span")).to_have_text(["5 ×", "25 ×", "Other chip"])
    for key in "↵98↵20":
        dealer.tap(f"[data-pad='{key}']")
    dealer("[name=another]").fill("2.5")
    dealer("[name=another]").press("Enter")
    dealer.page.keyboard.type("4")
    expect(dealer("output")).to_have_text("1,000")
    assert dealer.overflows() == []
    dealer.tap("[data-remedy=fill]")
    dealer.keys("- 1 10↵")
    dealer.play("TS 9H KD 8C")
    open_form(dealer, "tray", "count_table")
    expect(dealer(".problem")).to_contain_text("between rounds")
    dealer.play("next reveal next")
    dealer.tap(".remedies [type=submit]")
    expect(dealer(".doubt")).to_contain_text("Chips may have moved")
    dealer.tap("[data-review=confirm]")
    (counted,) = table.of_type("table_counted")
    assert [(each["value"], each["count"]) for each in counted["chips"]] == [(250, 4), (500, 98), (2500, 20)]


def test_a_refused_slip_is_kept_and_can_be_entered_late_and_struck(table, open_stage):
    table.do("fill", amount=100, slip="007")
    table.do("close_table", amount=1600)
    dealer = open_stage(table)
    open_form(dealer, "tray", "fill")
    dealer("[name=slip]").fill("007")
    dealer("[name='chips-2500']").fill("2o")
    dealer("[name=late]").select_option("true")
    dealer.tap(".remedies [type=submit]")
    expect(dealer(".problem")).to_contain_text("Chips of 25: type how many")
    dealer("[name='chips-2500']").fill("20")
    record(dealer)
    expect(dealer(".problem")).to_contain_text("entered already")
    dealer.tap("[data-review=back]")
    dealer("[name=slip]").fill("<b>008")
    record(dealer)
    late = table.of_type("tray_filled")[-1]
    assert (late["slip"], late["reckoning"]["variance"]) == ("<b>008", 0)
    open_form(dealer, "tray", "amend_entry")
    dealer("[name=entry]").select_option("4")
    expect(dealer("[name=entry] :checked")).to_contain_text("<b>008")
    dealer("[name=amount]").fill("0")
    dealer.tap(".reasons :first-child")
    assert dealer.overflows() == []
    record(dealer)
    assert [(each["amends"], each["amount"]) for each in table.of_type("entry_amended")] == [(4, 0)]
