from croupier.table import inputs


def win(table):
    table.deal("TS 9H TD KC")
    table.do("stand", "reveal")


def test_a_sensor_decides_presence_and_a_key_gives_the_amount_before_or_after(table):
    table.do("bet", seat=1, spot="main", amount=10)
    table.do("bet", seat=2, spot="main", amount=20)
    table.chips("1.main")
    win(table)
    assert table.nets == {1: 10}


def test_with_no_sensor_a_key_places_and_clears_the_bet(make_table):
    table = make_table(sensors=False)
    for amount in (4.99, 500.01, 0, -5):
        table.refuses("bet", "bad_amount", seat=1, spot="main", amount=amount)
    table.do("bet", seat=1, spot="main", amount=500, role="platform")
    table.do("bet", seat=1, spot="main")
    table.do("bet", seat=2, spot="main", amount=5)
    table.do("clear_bet", seat=2, spot="main")
    table.refuses("clear_bet", seat=2, spot="main")
    win(table)
    assert [(line["net"], line["stake_from"]) for line in table.lines] == [(50_000, "platform")]


def test_only_this_tables_seats_and_spots_take_bets(make_table):
    table = make_table(sensors=False, table={"seats": 5})
    table.refuses("bet", seat=6, spot="main")
    table.refuses("bet", seat=1, spot="ante")
    table.refuses("bet", seat=1, spot="insurance")


def test_a_late_amount_is_given_once_and_counted(table):
    table.chips("1.main")
    table.deal("AS 9H KD KC")
    table.refuses("bet", seat=1, spot="main")
    table.do("bet", seat=1, spot="main", amount=10)
    table.refuses("bet", seat=1, spot="main", amount=20)
    table.refuses("clear_bet", seat=1, spot="main")
    table.do("reveal")
    assert table.nets == {1: 15}
    assert [event["do"] for event in table.of_type("dealer_intervened")] == ["bet"]
    assert [event["id"] for event in table.of_type("payout")] == [line["id"] for line in table.lines]  # paid once


def test_an_amount_lasts_one_round(table):
    table.bet(1, 10)
    win(table)
    table.refuses("bet", seat=1, spot="main", amount=10)
    table.do("next")
    win(table)
    assert table.nets == {1: None}


def test_a_carried_amount_is_marked_and_never_places_a_bet(make_table):
    table = make_table(table={"carry_stakes": True})
    table.bet(1, 10)
    win(table)
    table.do("next")
    win(table)
    assert [(line["net"], line["stake_from"]) for line in table.lines] == [(1000, "carried")]
    table.do("next")
    table.sensors_down()
    table.deal("TS")
    assert table.alarms == ["device_lost", "unexpected_card"]


def test_a_late_bet_is_not_in_play_and_a_lifted_one_is(table):
    table.bet(1, 10)
    table.deal("TS 9H 8D KC")
    table.do("stand")
    for _ in range(3):
        table.chips("2.main")
        table.lift("2.main", "1.main")
        table.chips("1.main")
    assert [(e["code"], e["seat"]) for e in table.of_type("alarm_raised")] == [("late_bet", 2), ("bet_removed", 1)]
    table.do("reveal")
    assert table.nets == {1: -10}
    table.refuses("acknowledge", "forbidden", alarm=1, role="dealer")
    table.do("acknowledge", alarm=1)
    table.refuses("acknowledge", alarm=1)
    assert [alarm.alarm for alarm in table.view.alarms] == [2]


def test_chips_that_play_moves_raise_no_alarm(table):
    for seat in (1, 2, 3, 4):
        table.bet(seat, 10)
    table.deal("AS TH 8S 6D 6C KD 6H 8D 5D TC")
    table.deal("KS")
    table.do("split")
    table.deal("TD")
    table.do("stand")
    table.deal("9D")
    table.do("stand", "double")
    table.lift("1.main", "2.main", "3.main", "4.main")
    assert table.alarms == []


def test_a_flicker_does_not_change_the_turn_and_a_decision_does(table):
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("TS 5H 9C TD 6H KC")
    turn = table.view.turn
    table.chips("5.main")
    table.do("stand", turn=turn)
    table.refuses("stand", "stale", turn=turn)


def test_a_lost_module_reads_unknown_and_its_alarm_clears_by_itself(table):
    table.chips("2.main")
    table.sensors_down()
    assert set(table.view.spots.values()) == {"unknown"}
    table.refuses("acknowledge", alarm=1)
    table.do("bet", seat=1, spot="main", amount=10)
    table.deal("TS 9H TD KC")
    table.sensors_up()
    assert [alarm.code for alarm in table.view.alarms] == ["late_bet"]  # seat 2's chips were never keyed


def test_open_alarms_are_bounded(table):
    table.bet(1, 10)
    table.feed(inputs.LinkDown("shoe"))
    for _ in range(10):
        table.deal("2S")
        table.chips(*(f"{seat}.main" for seat in range(2, 8)))
        table.do("void")
        table.lift(*(f"{seat}.main" for seat in range(2, 8)))
        table.do("new_shoe")
    assert len(table.view.alarms) == 50
    assert table.view.alarms[0].code == "device_lost"


def test_only_the_known_amount_of_a_sensed_opening_bet_is_carried(make_table):
    table = make_table(table={"carry_stakes": True})
    table.bet(1, 20)
    table.chips("2.main")
    table.deal("TS 9S AH TD 9D 6C")
    table.bet(1, 2, "insurance")
    for round_ in range(2):
        table.do("next", "stand", "stand", "reveal")
        found = [(line["stake"], line["stake_from"]) for line in table.lines]
        table.do("next")
        if not round_:
            table.deal("TS 9S AH TD 9D 6C")
    assert found == [(2000, "carried"), (1000, "rule"), (None, "unknown")]


def test_insurance_for_less_can_be_given_its_amount_after_it_has_closed(table):
    table.bet(1, 20)
    table.deal("TS AH 9D KC")
    table.chips("1.insurance")
    table.do("next")
    table.do("bet", seat=1, spot="insurance", amount=4)
    table.do("stand", "reveal")
    assert table.nets == {1: -12}


def test_a_buyers_raise_keeps_its_amount_when_its_sensor_flickers(stud):
    stud.bet(1, 10)
    stud.deal("3H 3D 8S 8C 2H AD KD 4C 6S 9C")
    stud.bet(1, 20, "raise")
    stud.do("buy", seat=1)
    stud.lift("1.raise")
    stud.chips("1.raise")
    assert (stud.alarms, {event["do"] for event in stud.of_type("bet_keyed")}) == (["bet_removed"], {"bet"})
