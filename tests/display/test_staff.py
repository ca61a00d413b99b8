"""The supervisor's remedies and the dealer's relief, signed in through a broker with accounts."""

import pytest
from playwright.sync_api import expect

from croupier.cards import DECK
from tests.support.browser import Screen
from tests.support.programs import wait_for

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]

MARKUP = "<img src=x onerror=alert(1)>"


def submit(screen, reason="Checked on camera", **fields):
    for name, value in fields.items():
        field = screen(f".remedies [name={name}]")
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(**({"index": value} if isinstance(value, int) else {"value": value}))
        else:
            field.fill(value)
    if reason:
        screen("[name=reason]").fill(reason)
    screen(".remedies [type=submit]").press("Enter")


def as_supervisor(screen, remedy, reason="Checked on camera", **fields):
    screen.keys("0", "5")
    screen(f"[data-remedy={remedy}]").press("Space")
    submit(screen, reason, **fields)
    if remedy in ("adjust", "void", "revise"):
        screen("[data-review=confirm]").press("Enter")
    screen("[name=name]").fill("supervisor-1")
    screen("[name=password]").fill("supervisor-1-pw")
    screen("[name=password]").press("Enter")
    expect(screen("#sheet")).to_be_hidden()


def last(table, kind):
    return wait_for(lambda: table.of_type(kind), kind)[-1]


def test_a_supervisor_answers_a_hold_by_touch_alone(open_table, open_page):
    table = open_table()
    dealer, players = open_page(table), open_page(table, "/players")
    table.bet(1, 10)
    table.deal("TS 9H KD 8C")
    table.do("stand")
    table.deal("4D")
    expect(dealer("#hold")).to_contain_text("A card was drawn when none was due.")
    expect(dealer("#hold")).to_contain_text("call the supervisor")
    expect(players("#call")).to_have_text("One moment, please")
    dealer.do("supervisor")
    dealer.tap(".remedies [type=submit]")
    expect(dealer(".problem")).to_contain_text("needs a reason")
    dealer.tap("[name=reason]")
    for letter in "ok":
        dealer(f"[data-letter={letter}]").tap()
    dealer.tap(".sign-in [type=submit]")
    dealer.tap(".remedies [type=submit]")
    dealer.sign_in("supervisor-1", "guess")
    expect(dealer(".problem")).to_contain_text("name or password is wrong")
    for letter in "supervisor-1-pw":
        dealer(f"[data-letter='{letter}']").tap()
    dealer.tap(".sign-in [type=submit]")
    expect(dealer("#hold")).to_be_hidden()
    ruling = last(table, "ruling_made")
    assert (ruling["by"], ruling["remedy"], ruling["reason"]) == ("supervisor/supervisor-1", "burn", "ok")
    assert not {"4D", "8C"} & (dealer.cards_received() | players.cards_received() | dealer.cards_drawn())
    assert "supervisor-1-pw" not in table.display.log + "".join(dealer.frames)
    dealer.do("reveal")
    assert last(table, "round_settled")["payouts"][0]["net"] == 1000


def test_every_other_remedy(open_table, open_page):
    table = open_table("blackjack")
    dealer = open_page(table)
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("TS 5H 9H 7D 6C 8C")
    table.do("stand")
    table.chips("5.main")
    expect(dealer("#top")).to_contain_text("Seat 5: late chips")
    as_supervisor(dealer, "acknowledge", reason=None)
    expect(dealer("#top .alarm")).to_have_count(0)

    as_supervisor(dealer, "correct", MARKUP, n="4", card="9D")
    expect(dealer("[data-seat='1'] .total")).to_have_text("19")
    assert last(table, "round_corrected")["reason"] == MARKUP
    as_supervisor(dealer, "correct", what="bet", seat="2", amount="12,50")
    expect(dealer("[data-seat='2'] .stack")).to_have_text("Bet12.50")
    as_supervisor(dealer, "correct", change="strike", what="decision", recorded=1)
    expect(dealer("#prompt")).to_contain_text("Seat 1: card or stand?")
    as_supervisor(dealer, "void")
    expect(dealer("#bank")).to_contain_text("Round void")

    dealer.keys("0", "5")
    submit(dealer, seat="2", amount="1,000")
    expect(dealer(".problem")).to_contain_text("Type thousands with no comma")
    dealer.keys("Escape")
    as_supervisor(dealer, "adjust", seat="2", sign="-1", amount="7.5")
    adjusted = last(table, "round_adjusted")
    assert (adjusted["round"], adjusted["seat"], adjusted["amount"]) == (1, 2, -750)


def test_a_missed_reveal_is_put_in_with_no_seat(open_table, open_page):
    table = open_table(sensors=False)
    dealer = open_page(table)
    table.bet(1, 10)
    table.deal("TS 6H 9D TC")
    table.do("stand")
    table.deal("5S")
    dealer.shows(table)
    as_supervisor(dealer, "correct", change="insert", what="decision", decision="reveal", n="5")
    table.do("key_card", n=4, card="TC")
    assert last(table, "round_settled")["payouts"][0]["net"] == -1000


def test_a_missed_reveal_is_put_in_at_stud(open_table, open_page):
    table = open_table("stud", sensors=False)
    dealer = open_page(table)
    table.bet(1, 10, "ante")
    table.deal("AS KH AD JH 6S 8H 6D 5H 2S 2C")
    table.do("bet", seat=1, spot="raise")
    dealer.shows(table)
    as_supervisor(dealer, "correct", change="insert", what="decision", decision="reveal")
    assert last(table, "round_corrected")["decision"] == "reveal"


def test_a_read_through_names_what_is_missing(open_table, open_page):
    table = open_table("stud", sensors=False)
    dealer = open_page(table)
    as_supervisor(dealer, "check_deck", reason=None)
    for card in (*DECK[2:], "AC"):
        table.shoe.draw(card)
    expect(dealer("#prompt")).to_contain_text("51 / 52")
    as_supervisor(dealer, "end_check", reason=None)
    dealer.do("alarms")
    expect(dealer(".report p")).to_have_text(["Missing: 2♠\ufe0e 3♠\ufe0e", "Surplus: A♣\ufe0e"])


def test_a_dealer_signs_on_and_off_and_names_stay_text(open_table, open_page):
    table = open_table(sensors=False)
    dealer = open_page(table)
    dealer.keys("0", "7")
    dealer.sign_in("dealer-1", "dealer-1-pw")
    expect(dealer("#sheet")).to_be_hidden()
    dealer.page.reload()
    expect(dealer.live()("#dealer")).to_have_text("dealer-1")
    dealer.keys("1", "Enter")
    assert last(table, "bet_keyed")["by"] == "dealer/dealer-1"
    dealer.keys("0", "8")
    expect(dealer("#dealer")).to_have_text("No dealer signed on")
    dealer.keys("2", "Enter")
    wait_for(lambda: last(table, "bet_keyed")["by"] == "dealer/screen", "a bet under the display's own account")
    table.do("sign_on", who=MARKUP)
    expect(dealer("#dealer")).to_have_text(MARKUP)
    expect(dealer("img")).to_have_count(0)


def test_a_screen_on_the_network_offers_nothing_until_a_dealer_signs_on(open_table, browser):
    table = open_table(sensors=False, display={"allowed_hosts": ["table.localhost"]})
    # Chromium sends this name to loopback, and the server takes it for a name on the network.
    with Screen(browser, table.display.url.replace("127.0.0.1", "table.localhost")) as dealer:
        expect(dealer.live()("#bar [data-do=sign_on]")).to_be_visible()
        expect(dealer(".seat:enabled")).to_have_count(0)
        dealer.do("sign_on")
        dealer.sign_in("dealer-1", "dealer-1-pw")
        expect(dealer(".seat:enabled")).to_have_count(7)
