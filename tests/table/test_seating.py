"""Limits that a supervisor sets, rated players, and large payouts."""

import pytest


@pytest.fixture
def table(make_table):
    return make_table(sensors=False)


def limits(table):
    return table.view.limits.min_bet / 100, table.view.limits.max_bet / 100


def test_new_limits_wait_for_the_rounds_end_even_across_a_restart(table):
    table.bet(1, 10)
    table.deal("6S 9H 5D KC")
    table.do("set_limits", min_bet=25, max_bet=1000)
    table.restart()
    table.do("resume")
    assert (limits(table), table.view.coming_limits.min_bet) == ((5, 500), 2500)
    table.do("double", amount=5)
    table.deal("TC")
    table.do("reveal")
    assert (table.nets, table.of_type("limits_changed")) == ({1: 15}, [])
    table.do("next")
    assert [(e["by"], e["round"]) for e in table.of_type("limits_changed")] == [("supervisor/test", 2)]
    assert (limits(table), table.view.coming_limits) == ((25, 1000), None)


def test_they_outlast_a_restart_until_the_configs_own_change(table):
    table.do("set_limits", min_bet=25, max_bet=1000)
    table.do("set_limits", min_bet=50, max_bet=1000)
    table.restart(sensors=False, table={"language": "fr"})
    table.restart()
    assert limits(table) == (50, 1000)
    table.restart(sensors=False, table={"min_bet": 10})
    assert (limits(table), table.of_type("limits_changed")[-1]["by"]) == ((10, 500), None)
    table.restart(sensors=False, table={"min_bet": 5})
    assert limits(table) == (5, 500)


def test_limits_set_after_a_new_config_in_the_same_round_stand(table):
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.restart(sensors=False, table={"min_bet": 10})
    table.do("set_limits", min_bet=25, max_bet=1000)
    table.restart()
    table.do("void")
    table.restart()
    assert limits(table) == (25, 1000)


def test_an_amount_that_no_longer_fits_is_dropped_and_its_seat_is_still_dealt_to(table):
    table.bet(1, 10)
    table.bet(2, 30)
    table.do("set_limits", min_bet=25, max_bet=1000)
    assert [(e["seat"], e["amount"]) for e in table.of_type("amount_dropped")] == [(1, 1000)]
    table.deal("TS TH 9H TD TC KC")
    table.do("stand", "stand", "reveal")
    assert table.nets == {1: None, 2: 30}


def test_so_is_one_that_was_carried_or_keyed_early(make_table):
    table = make_table(table={"carry_stakes": True})
    table.bet(1, 10)
    table.deal("TS 9H TD KC")
    table.do("set_limits", min_bet=25, max_bet=1000)
    table.do("stand", "reveal")
    table.do("bet", seat=2, spot="main", amount=15, next_round=True)
    table.do("next")
    assert [(e["seat"], e["amount"]) for e in table.of_type("amount_dropped")] == [(1, 1000), (2, 1500)]


def test_a_new_config_tells_of_the_amounts_that_it_drops(table):
    table.bet(1, 10)
    table.restart(sensors=False, table={"min_bet": 25})
    assert [(e["seat"], e["amount"]) for e in table.of_type("amount_dropped")] == [(1, 1000)]


def test_a_named_seat_keeps_its_minimum_until_its_player_leaves(table):
    table.bet(1, 10)
    table.do("set_limits", min_bet=25, max_bet=1000, keep_seats=[1])
    table.do("set_limits", min_bet=50, max_bet=1000, keep_seats=[2])
    table.restart()
    assert (table.view.limits.seat_minimums, table.of_type("amount_dropped")) == ({1: 500, 2: 2500}, [])
    assert "Seat 1 keeps its minimum of 5.00 CAD." in [rule.en for rule in table.view.placard.rules]
    table.refuses("bet", "bad_amount", seat=3, spot="main", amount=25)
    table.deal("6S 9H 5D KC")
    table.do("unseat_player", seat=1)
    table.do("double", amount=5)
    table.deal("TC")
    table.do("reveal", "next")
    table.refuses("bet", "bad_amount", seat=1, spot="main", amount=10)
    table.bet(2, 25)


def test_a_kept_minimum_holds_for_a_stud_raise(make_table):
    stud = make_table("stud", sensors=False, rules={"deal": "packets"})
    stud.do("set_limits", min_bet=25, max_bet=1000, keep_seats=[1])
    stud.bet(1, None)
    stud.deal("KH TH AH JH 2H 9C 9D 4S 4C 3S")
    stud.bet(1, 10, "raise")


@pytest.mark.parametrize(
    ("least", "most", "said"),
    [
        (0, 100, "under 1.00"),
        (-5, 100, "under 1.00"),
        (50, 25, "50.00 is above a maximum of 25.00"),
        (0.5, 100, "under 1.00"),
        (5, 2001, "over 2000.00"),
    ],
)
def test_limits_that_make_no_sense_are_refused(make_table, least, most, said):
    table = make_table(table={"smallest_chip": 1, "max_payout": 2000})
    assert said in table.refuses("set_limits", "bad_amount", min_bet=least, max_bet=most)


def test_a_maximum_is_refused_whose_raise_the_cap_would_pay_under_even_money(make_table):
    stud = make_table("stud", table={"max_payout": 2000})
    assert "over 1000.00" in stud.refuses("set_limits", "bad_amount", min_bet=5, max_bet=1001)
    stud.do("set_limits", min_bet=5, max_bet=1000)


def test_limits_meant_for_another_currency_are_refused(table):
    assert "CAD" in table.refuses("set_limits", "bad_amount", min_bet=5, max_bet=100, currency="USD")


def test_a_players_number_is_in_their_lines_and_never_in_the_state(table):
    table.do("seat_player", seat=1, player="0017")
    table.restart()
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("TS TH 9H TD TC KC")
    table.do("stand", "stand", "reveal")
    assert {e["seat"]: e["player"] for e in table.of_type("payout")} == {1: "0017", 2: None}
    assert table.of_type("round_settled")[0]["players"] == {"1": "0017"}
    assert [seat.rated for seat in table.view.seats[:2]] == [True, False]
    assert '"0017"' not in table.engine.state()


def test_a_visit_ends_when_the_player_leaves_or_is_replaced_or_the_table_closes(table):
    table.do("open_table", amount=100)
    for seat, player in ((1, "A1"), (1, "B2"), (2, "C3")):
        table.do("seat_player", seat=seat, player=player)
    table.refuses("seat_player", seat=2, player="C3")
    table.refuses("unseat_player", seat=2, player="A1")
    table.do("unseat_player", seat=2, player="C3")
    table.refuses("unseat_player", seat=2)
    table.do("set_limits", min_bet=25, max_bet=100, keep_seats=[1, 4])
    table.do("close_table", amount=100)
    assert [event["player"] for event in table.of_type("player_unseated")] == ["A1", "C3", "B2"]
    assert table.view.limits.seat_minimums == {}


@pytest.mark.parametrize(("stake", "raised"), [(99, []), (100, [15_000]), (None, [])])
def test_a_line_that_wins_the_alert_amount_is_raised_once_and_holds_nothing(make_table, stake, raised):
    table = make_table(sensors=False, table={"alert_payout": 150})
    table.bet(1, stake)
    table.bet(2, 5)
    table.deal("AS 9S 9H KD 9D KC")
    table.do("stand")
    table.restart()
    table.do("resume", "reveal")
    assert [e["amount"] for e in table.of_type("alarm_raised") if e["code"] == "large_payout"] == raised
    assert table.phase == "paying"


def test_a_royal_flush_is_raised_even_with_no_amounts(make_table):
    stud = make_table("stud", sensors=False, rules={"deal": "packets"}, table={"alert_payout": 5000})
    stud.bet(1, None)
    stud.bet(1, None, "bonus")
    stud.deal("KH TH AH JH QH 9C 9D 4S 4C 3S")
    stud.bet(1, None, "raise")
    stud.do("reveal")
    assert [alarm.text.en for alarm in stud.view.alarms] == [
        "Seat 1 wins an unknown amount (Bonus). Call the supervisor."
    ]
