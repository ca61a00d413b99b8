"""A scanner types among the dealer's keys, and neither is taken for the other."""

import pytest
from playwright.sync_api import expect

from croupier.floor.badges import badge_text
from tests.display.test_keypad import stakes

pytestmark = pytest.mark.needs("chromium")

DEALER, SUPERVISOR = badge_text("dealer", "Zoé d'Été 2", "a/b"), badge_text("supervisor", "sup-1", "pw")


@pytest.fixture
def table(make_table):
    table = make_table(sensors=False)
    table.do("open_table", amount=10_000)
    return table


def scan(screen, text):
    screen.page.clock.run_for(2000)
    screen.scan(text)
    screen.sync()


def commands(screen):
    return [each["do"] for each in screen.sent]


@pytest.mark.parametrize("text", [DEALER, DEALER.lower(), DEALER + "\n"], ids=["as printed", "Caps Lock", "CR and LF"])
def test_a_badge_signs_on_and_its_enter_stands_no_hand(table, open_stage, text):
    table.bet(1, 10)
    table.deal("TS 9H 2D 8C")
    dealer = open_stage(table)
    scan(dealer, text)
    assert (commands(dealer), table.view.dealer) == (["sign_on"], "Zoé d'Été 2")
    dealer.press("↵")
    assert commands(dealer.sync()) == ["sign_on", "next"]


def test_stakes_are_keyed_before_within_and_across_a_scan_with_no_delay(table, open_stage):
    dealer = open_stage(table)
    dealer.keys("1 2")
    dealer.page.keyboard.type(DEALER[:9])
    for key in "5↵31":
        dealer.press(key)
    assert commands(dealer.sync()) == ["bet"]
    dealer.scan(DEALER[9:])
    dealer.sync().keys("0↵")
    dealer.page.clock.run_for(2000)
    dealer.page.keyboard.type("4100\n")
    dealer.sync()
    assert (stakes(table), table.view.dealer) == (
        {(1, "main"): 2500, (3, "main"): 1000, (4, "main"): 10_000},
        "Zoé d'Été 2",
    )


def test_a_badge_is_read_by_its_keys_places_whatever_they_are_called(table, open_stage):
    dealer = open_stage(table)
    codes = [code for letter in DEALER for code in ("ShiftLeft", f"Key{letter}")]
    send = "code => document.body.dispatchEvent(new KeyboardEvent('keydown', {code, key: 'é', bubbles: true}))"
    dealer.page.evaluate(f"codes => codes.forEach({send})", [*codes, "NumpadEnter"])
    assert commands(dealer.sync()) == ["sign_on"]


@pytest.mark.parametrize("text", [DEALER[2:], DEALER[:-2] + "V", DEALER[:20], "3000250", "30025", "3110"])
def test_a_spoilt_scan_or_a_loyalty_card_sends_nothing(table, open_stage, text):
    dealer = open_stage(table)
    scan(dealer, text)
    expect(dealer("#toast")).to_contain_text("not read as a badge")
    expect(dealer("#sheet")).to_be_hidden()
    assert (dealer.sent, dealer.heard()) == ([], True)


@pytest.mark.parametrize("number", ["012345678905", "0800001", "0500001", "0700001", "0900001"])
def test_a_barcode_chooses_nothing_from_a_menu(table, open_stage, number):
    table.do("sign_on")
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("2S 3H 9H 2D 4C 8C 5D")
    assert "move_card" in table.view.actions
    dealer = open_stage(table)
    scan(dealer, number)
    expect(dealer("#sheet")).to_be_hidden()
    expect(dealer("html")).to_have_attribute("lang", "en")
    assert (dealer.sent, dealer.heard()) == ([], True)


def begin_a_fill(dealer, slip):
    dealer.tap("[data-section=tray]")
    dealer.tap("[data-remedy=fill]")
    dealer("[name=amount]").fill("500")
    dealer("[name=slip]").fill(slip)


def test_a_scan_leaves_a_field_as_it_was_and_serves_for_one_action(table, open_stage):
    dealer = open_stage(table)
    dealer.keys("05")
    begin_a_fill(dealer, "FX")
    scan(dealer, SUPERVISOR)
    expect(dealer("[name=slip]")).to_have_value("FX")
    dealer.tap(".remedies [type=submit]")
    dealer.tap("[data-review=confirm]")
    assert [(each["by"], each["slip"]) for each in table.of_type("tray_filled")] == [("supervisor/sup-1", "FX")]
    dealer.keys("05")
    expect(dealer(".who")).to_be_empty()


def test_a_badge_that_was_left_on_the_screen_is_forgotten(table, open_stage):
    dealer = open_stage(table)
    scan(dealer, SUPERVISOR)
    begin_a_fill(dealer, "F-2")
    dealer.wait(60_000)
    dealer.tap(".remedies [type=submit]")
    dealer.tap("[data-review=confirm]")
    assert dealer.sent == []
    scan(dealer, SUPERVISOR)
    assert commands(dealer) == ["fill"]
