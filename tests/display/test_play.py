"""Whole rounds in Chromium on the real daemon, by touch and by keypad."""

import pytest
from playwright.sync_api import expect

from tests.support.programs import wait_for

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]

STUD_DEAL = "AS 2C 9H KS 3D 9D QS 7H 4C JS 8C 5D 2D JD KC"  # two seats and the bank, in five passes


def lines(screen, seat):
    return screen(f"[data-seat='{seat}'] .line")


def nets(table):
    settled = wait_for(lambda: table.of_type("round_settled"), "settlement")
    return [(line["seat"], line["bet"], line["net"]) for line in settled[-1]["payouts"]]


def await_stakes(table, count):
    wait_for(lambda: len(table.of_type("bet_keyed")) == count, f"{count} keyed bets")
    wait_for(lambda: table.state["seq"] >= max(table.events), "the state")


def test_blackjack_by_touch(open_table, open_page):
    table = open_table(sensors=False)
    dealer, players = open_page(table), open_page(table, "/players")
    next_key = dealer("[data-do=next]").bounding_box()
    expect(dealer("#bar button:enabled")).to_have_count(1)
    for seat, amount in ((1, 2500), (2, 1000)):
        dealer.tap(f"[data-seat='{seat}']")
        dealer.tap(f"[data-amount='{amount}']")
    await_stakes(table, 2)
    table.deal("8S 6D 9H 8D 5C 7C")
    expect(dealer("#prompt")).to_contain_text("Seat 1: card or stand?")
    expect(dealer(".seat.in-turn .total")).to_have_text("16")
    assert dealer("[data-do=next]").bounding_box() == next_key
    dealer.do("split")
    expect(dealer("#prompt")).to_contain_text("draw one card")
    for card in ("KH", "QD"):
        table.deal(card)
        dealer.shows(table)
        dealer.do("next")
        wait_for(lambda: table.state["prompt"]["code"] != "decide" or table.state["prompt"]["seat"] == 2, "the stand")
    dealer.shows(table)
    expect(dealer("[data-do=split]")).to_have_count(0)
    dealer.do("double")
    expect(dealer("#prompt")).to_contain_text("draw one card")
    table.deal("TS")
    for screen in (dealer, players):
        screen.shows(table)
        assert "TS" in screen.cards_drawn() & screen.cards_received()
        assert "7C" not in screen.cards_drawn() | screen.cards_received()
    dealer.do("reveal")
    expect(dealer("#prompt")).to_contain_text("Draw a card for yourself")
    table.deal("2H")
    assert nets(table) == [(1, "main", 0), (1, "split", 0), (2, "main", 1000), (2, "double", 1000)]
    expect(lines(dealer, 2)).to_have_text(["1Bet + Double 1:1▲ 20"])
    expect(lines(players, 2)).to_have_text(["Bet + Double 1:1▲ +20"])
    assert dealer("[data-do=next]").bounding_box() == next_key
    dealer.do("next")
    expect(players("#call")).to_have_text("Place your bets")
    expect(players("#recent tr").nth(1)).to_have_text("18▲=")
    expect(players("button, input")).to_have_count(0)
    assert all(url.startswith(table.display.url) for url in dealer.requests + players.requests)


def test_blackjack_by_keypad_in_french(open_table, open_page):
    table = open_table(sensors=False, table={"language": "fr"})
    dealer = open_page(table)
    expect(dealer("#prompt")).to_contain_text("Faites vos jeux")
    dealer.keys("Numpad3", "Numpad2", "NumpadEnter")
    expect(dealer("#toast")).to_have_text("Place 3, Mise : 2 n’a pas été enregistré. Cette mise va de 5,00 à 500,00.")
    dealer.keys("Numpad3", "Numpad1", "Numpad2", "NumpadDecimal", "Numpad5", "NumpadEnter", "Numpad5", "NumpadEnter")
    await_stakes(table, 2)
    table.deal("6S KH AD 5H QC 9C")
    expect(dealer("#prompt")).to_contain_text("Assurance ouverte")
    dealer.keys("Numpad3", "NumpadEnter")
    await_stakes(table, 3)
    dealer.shows(table)
    dealer.keys("NumpadEnter")
    expect(dealer("[data-do=double]")).to_be_visible()
    dealer.keys("NumpadEnter")
    expect(dealer("#prompt")).to_contain_text("Place 5")
    dealer.keys("NumpadSubtract")
    expect(dealer("#prompt")).to_contain_text("Place 3")
    dealer.keys("Numpad3", "NumpadMultiply", "Numpad5", "NumpadEnter")
    expect(dealer("#prompt")).to_contain_text("tirez une carte")
    table.deal("TD")
    dealer.shows(table)
    dealer.keys("NumpadEnter")
    expect(dealer("[data-do=reveal]")).to_be_visible()
    dealer.keys("NumpadAdd")
    assert nets(table) == [(3, "main", 1250), (3, "double", 500), (3, "insurance", -625), (5, "main", 0)]
    expect(lines(dealer, 3).first).to_contain_text("17,50")
    expect(lines(dealer, 5)).to_contain_text("Rendue")


def test_stud_by_touch(open_table, open_page):
    table = open_table("stud", sensors=False)
    dealer, players = open_page(table), open_page(table, "/players")
    expect(players("#pays tr").nth(1)).to_have_text("Royal flush100:15000:1")
    for seat in (1, 2):
        dealer.tap(f"[data-seat='{seat}']")
        dealer.tap("[data-amount='1000']")
    await_stakes(table, 2)
    table.deal(STUD_DEAL)
    dealer.do("raise")
    expect(dealer("#prompt")).to_contain_text("Seat 2: raise or fold?")
    dealer.do("fold")
    expect(dealer("[data-do=reveal]")).to_be_visible()
    dealer.tap("[data-seat='1']")
    dealer.do("buy")
    expect(dealer("#prompt")).to_contain_text("Seat 1 buys")
    table.deal("TS")
    for screen in (dealer, players):
        screen.shows(table)
        assert screen.cards_drawn() == screen.cards_received() == {"KC", "TS"}
    dealer.do("reveal")
    dealer.do("discard")
    dealer.tap("[data-pick='2D']")
    dealer.do("confirm")
    assert (1, "raise", 200_000) in nets(table)
    expect(players("[data-seat='1']")).to_contain_text("Royal flush")
    expect(lines(dealer, 1).filter(has_text="100:1")).to_contain_text("2,000")
    for screen in (dealer, players):
        assert not {"2C", "3D", "7H", "8C", "JD"} & (screen.cards_drawn() | screen.cards_received())


def test_stud_by_keypad_with_an_unread_card(open_table, open_page):
    table = open_table("stud", sensors=False)
    dealer = open_page(table)
    dealer.keys("1", "5", "Enter", "2", "Enter")
    await_stakes(table, 2)
    dealer.shows(table)
    dealer.keys("1", "2", "NumpadAdd", "Enter")
    await_stakes(table, 3)
    table.deal(STUD_DEAL.removesuffix(" KC"))
    table.shoe.misread()
    expect(dealer("#hold")).to_contain_text("The shoe could not read a card.")
    dealer.keys("NumpadMultiply", "NumpadAdd", "Numpad4", "NumpadEnter")
    expect(dealer("#bank [data-card=KC]")).to_be_visible()
    expect(dealer("#sheet")).to_be_hidden()
    dealer.keys("NumpadDivide")
    expect(dealer("#prompt")).to_contain_text("Seat 2: raise or fold?")
    dealer.keys("NumpadMultiply")
    expect(dealer("[data-do=reveal]")).to_be_visible()
    dealer.keys("NumpadAdd")
    assert sorted(nets(table)) == [(1, "ante", -500), (1, "bonus", -200), (2, "ante", None), (2, "raise", None)]
    expect(dealer("#prompt")).to_contain_text("Bank wins")
    dealer.keys("NumpadEnter")
    table.await_phase("betting")


def test_a_double_tap_acts_once_and_a_reload_loses_nothing(open_table, open_page):
    table = open_table(sensors=False)
    for seat in (1, 2, 3, 4):
        table.bet(seat, 10)
    table.deal("TS TH TD TC 9S 8S 8H 8D 8C 9H")
    dealer = open_page(table)
    # The second press comes after the table has moved on, and is stamped 100 ms after the first.
    press = """([type, at]) => {
      const key = document.querySelector("[data-do=next]");
      const init = { bubbles: true, cancelable: true, detail: 1, clientX: 700, clientY: 440, key: "Enter" };
      const event = type === "click" ? new MouseEvent(type, init) : new KeyboardEvent(type, init);
      key.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: at }));
    }"""
    for kind, at, seat in (("click", 1000, 2), ("keydown", 2000, 3)):
        dealer.page.evaluate(press, [kind, at])
        expect(dealer("#prompt")).to_contain_text(f"Seat {seat}")
        dealer.page.evaluate(press, [kind, at + 100])
    before = dealer("#seats").inner_text()
    dealer.page.reload()
    expect(dealer.live()("#seats")).to_have_text(before, use_inner_text=True)
    dealer.do("double")
    expect(dealer("#prompt")).to_contain_text("Seat 3: draw one card")
    assert [(made["do"], made["seat"]) for made in table.of_type("decision_made")] == [
        ("stand", 1),
        ("stand", 2),
        ("double", 3),
    ]
