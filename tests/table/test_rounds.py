"""Phases, timers, keys and roles."""

import pytest

from croupier.table import inputs


@pytest.fixture
def guarded(make_table):
    table = make_table(table={"deal_guard_ms": 700, "deal_pause_ms": 0})
    table.bet(1, 10)
    return table


def test_the_deal_is_shown_by_next_and_by_no_length_of_time(guarded):
    guarded.deal("AS 6C")
    guarded.wait(5000)
    guarded.deal("KD TC")
    guarded.wait(699)
    assert guarded.view.prompt.code == "wait"
    guarded.wait(1)
    assert (guarded.view.prompt.code, "next" in guarded.view.actions) == ("dealt", True)
    guarded.wait(3_600_000)
    assert (guarded.phase, guarded.paid) == ("dealing", {})
    assert not any(map(guarded.has_published, ("AS", "6C", "KD")))
    guarded.do("next")
    assert [card["card"] for card in guarded.of_type("cards_shown")[0]["cards"]] == ["AS", "6C", "KD"]
    assert (guarded.phase, guarded.paid) == ("playing", {1: 15})


def test_a_key_ends_the_wait_and_then_acts(guarded):
    guarded.deal("TS 6C 9D")
    guarded.refuses("stand")
    guarded.deal("TC")
    guarded.do("stand", turn=guarded.view.turn)
    assert guarded.view.prompt.code == "reveal"


def test_a_card_inside_the_wait_is_unexpected_and_the_deal_stays_hidden(guarded):
    guarded.deal("TS 6C 9D TC 5H")
    guarded.wait(60_000)
    assert (guarded.alarms, guarded.hand(1)) == (["unexpected_card"], "- -")
    guarded.do("ruling", remedy="burn")
    assert guarded.hand(1) == "TS 9D"


def test_the_result_stays_until_the_next_rounds_first_card(make_table):
    table = make_table(table={"pay_seconds": 4})
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal")
    table.wait(3999)
    assert table.phase == "paying"
    table.wait(1)
    view = table.view
    assert (view.phase, view.round, view.showing, table.hand()) == ("betting", 2, 1, "9H KC")
    assert (view.payouts[0].net, view.recent[0].seats) == (1000, {1: "win"})
    table.deal("2S")
    assert (table.view.showing, table.view.payouts) == (2, [])


def test_burn_cut_card_and_a_new_shoe(make_table):
    table = make_table(rules={"burn": 2})
    table.bet(1, 10)
    table.deal("2C")
    assert table.phase == "burning"
    table.deal("3C TS 9H")
    table.feed(inputs.CutCardRead())
    table.refuses("new_shoe")
    table.deal("TD KC")
    table.do("stand", "reveal", "next")
    assert table.phase == "shuffling"
    table.do("new_shoe")
    assert (table.phase, table.view.shoe.drawn) == ("burning", 0)
    drawn = [(event["n"], event["to"], event["card"]) for event in table.of_type("card_drawn")]
    assert drawn[:3] == [(None, "burn", None), (None, "burn", None), (1, "seat", "TS")]


def test_a_shuffle_for_each_round_restarts_the_count_and_the_burn(make_table):
    table = make_table(rules={"decks": 1, "burn": 1, "shuffle": "each_round"})
    table.chips("1.main")
    for _ in range(2):
        assert table.phase == "burning"
        table.refuses("cut_card")
        table.deal("2C TS 9H TD KC")
        table.do("stand", "reveal", "next")
    assert table.alarms == []


def test_a_wired_key_pressed_twice_within_its_guard_acts_once(make_table):
    table = make_table(table={"key_guard_ms": 300})
    table.chips("1.main", "2.main")
    table.deal("TS 5H 9C TD 6H KC")
    table.press("next")
    table.wait(299)
    table.press("next")
    assert table.view.prompt.seat == 2
    table.wait(1)
    table.press("next")
    table.press("reveal")
    assert table.phase == "paying"


def test_a_refused_wired_key_is_an_event(table):
    table.press("reveal")
    assert [(e["do"], e["code"], e["by"]) for e in table.of_type("action_refused")] == [
        ("reveal", "not_allowed", "dealer/(key)")
    ]


@pytest.mark.parametrize(
    ("role", "do", "fields"),
    [
        ("platform", "reveal", {}),
        ("platform", "next", {}),
        ("platform", "key_card", {"card": "AS"}),
        ("dealer", "void", {}),
        ("dealer", "check_deck", {}),
        ("pit", "stand", {}),
        ("supervisor", "resend", {"journal": "x", "from_seq": 1}),
        ("player", "stand", {}),
    ],
)
def test_a_role_sends_only_its_own_commands(table, role, do, fields):
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.refuses(do, "forbidden", role=role, **fields)


def test_a_refusal_is_in_the_tables_language(make_table):
    table = make_table(table={"language": "fr"})
    assert table.refuses("bet", "bad_amount", seat=1, spot="main", amount=1) == "Cette mise va de 5,00 à 500,00."


def test_rounds_carry_the_name_of_the_dealer_who_is_signed_on(table):
    table.refuses("sign_off")
    table.do("sign_on")
    table.restart()
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal", "sign_off")
    assert [table.of_type(kind)[0]["dealer"] for kind in ("round_started", "round_settled")] == ["test", "test"]
    assert table.view.dealer is None


def test_a_currency_with_no_minor_unit_is_paid_in_whole_units(make_table):
    table = make_table(table={"currency": "JPY"})
    assert table.refuses("bet", "bad_amount", seat=1, spot="main", amount=0.04) == "This bet is from 5 to 500."
    table.bet(1, 0.05)  # five minor units
    table.deal("AS 9H KD KC")
    assert table.of_type("payout")[0]["net"] == 7


def test_only_a_win_is_rounded_or_capped(make_table):
    table = make_table(table={"smallest_chip": 1, "max_payout": 5})
    table.bet(1, 7.5)
    table.deal("TS 9H 7D KC")
    table.do("stand", "reveal")
    assert [(line["net"], line["rounding"], line["capped"]) for line in table.lines] == [(-750, 0, 0)]
