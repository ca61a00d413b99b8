"""The roads on the players' page."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.needs("chromium", "mosquitto", "mosquitto_passwd")


def test_the_roads_follow_a_void_a_revision_and_a_restart(open_table, open_page):
    table = open_table("baccarat", sensors=False, rules={"burn": 0})
    players = open_page(table, "/players")
    beads = players("[data-board=bead_plate] text")
    table.deal("TS 9H 6D KC")
    table.do("next")
    table.deal("9D 2H")
    table.do("void", "supervisor", reason="Misdeal")
    table.deal("9S 8H KD KH")
    table.do("next")
    expect(beads).to_have_text(["B", "P"])
    expect(players("[data-board=big_road] [data-at='1,0']")).to_have_attribute("data-colour", "blue")
    table.kill()
    players.covered("table")
    table.start()
    expect(players.live()("[data-board=bead_plate] text")).to_have_text(["B", "P"])
    table.do("revise", "supervisor", change="replace", n=4, card="AC", reason="Misread")
    expect(beads).to_have_text(["B", "T"])
    expect(players("[data-board=big_road] g")).to_have_count(1)
    expect(players("[data-board=big_road] .stroke")).to_have_count(1)
    assert players.overflows() == []
    french = open_page(table, "/players?lang=fr")
    expect(french("[data-board=bead_plate] text")).to_have_text(["B", "É"])
    assert french.overflows() == []
