"""Surrender, even money, side bets, a spot's own limits and crowded seats, on both pages."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.needs("chromium")


def test_any_seat_surrenders_early_and_half_of_an_unknown_stake_is_taken(make_table, open_stage):
    table = make_table(sensors=False, rules={"surrender": "early", "peek": "ace_and_ten", "even_money": True})
    table.bet(1, 25)
    table.do("bet", seat=2, spot="main")
    table.deal("AD TH AS KD 6C 5C")
    dealer = open_stage(table)
    dealer.keys("1*")
    expect(dealer("[data-seat='1'] .line")).to_contain_text("1:1")
    dealer.tap("[data-seat='2']")
    dealer.tap("#sheet [data-do=surrender]")
    assert [(each["do"], each["seat"], each["ok"]) for each in dealer.sent] == [
        ("even_money", 1, True),
        ("surrender", 2, True),
    ]
    expect(dealer("[data-seat='2'] .line")).to_contain_text("Take half")
    assert dealer.overflows() == []


def test_the_hand_in_turn_surrenders_from_the_menu(make_table, open_stage):
    table = make_table(sensors=False, rules={"surrender": "late"})
    table.bet(1, 25)
    table.deal("TH 9S 6C 8C")
    dealer = open_stage(table)
    dealer.keys("0")
    dealer.tap("#sheet [data-do=surrender]")
    expect(dealer("[data-seat='1']")).to_contain_text("Surrendered")


def test_side_bets_have_their_own_chips_and_their_pay_tables_take_turns(make_table, open_stage):
    limits = {"spot_limits": {"pairs": [2, 50]}}
    table = make_table(sensors=False, rules={"side_bets": ["pairs", "plus_three"]}, table=limits)
    dealer, players = open_stage(table), open_stage(table, "/players")
    dealer.tap("[data-seat='1']")
    dealer.tap("[data-spot=pairs]")
    chips = dealer(".chip").all_inner_texts()
    assert (chips[0], chips[-1]) == ("2", "50")
    titles = set()
    for _ in range(3):
        players.wait(6000)
        titles.add(players("#pays th").inner_text())
        assert players.overflows() == []
    assert titles == {"Payouts", "Pairs", "21+3"}


def test_five_lines_a_seat_fit_in_a_hold(make_table, open_stage):
    table = make_table("baccarat", sensors=False, rules={"burn": 0})
    for seat in range(1, 8):
        for spot in ("player", "banker", "tie", "player_pair", "banker_pair"):
            table.bet(seat, 25, spot)
    table.deal("2S 2H 2D 3C 9S 5C")
    assert table.phase == "held"
    assert open_stage(table, "/dealer?lang=fr").overflows() == []
