"""Chips that tell their value, from a reader or a platform."""

from dataclasses import replace

import pytest

from croupier.table import inputs
from tests.support.virtual import minor
from tests.table.test_sight import SIGNS, SPOTS, TURN
from tests.table.test_sight import play as play_word


@pytest.fixture
def read(make_table):
    def make(script, game="blackjack", sensors=False, **changes):
        table = make_table(game, sensors=sensors, **changes)
        spots = [f"{seat}.{spot}" for seat in (1, 2) for spot in table.engine.table.rounds.game.spec.spot]
        table.setup = replace(table.setup, readers={"readers-1": spots})
        table.restart()
        table.feed(inputs.LinkUp("readers-1", {}))
        return play(table, " ".join(f"{spot}=0" for spot in spots) + f" {script}")

    return make


def play(table, script):
    """As for card sensors, and "1.main=25" is a reading. "?" is a stack with a chip that the house does not know.

    "1.main=25@400" is one that was first seen 400 ms before.
    """
    for word in script.split():
        spot, is_reading, amount = word.partition("=")
        if is_reading:
            amount, _at, age_ms = amount.partition("@")
            table.feed(
                inputs.StackRead(spot, None if amount == "?" else minor(amount), amount == "?", int(age_ms or 0))
            )
        else:
            play_word(table, word)
    return table


def alarms(table):
    return [(each["code"], each["expected"], each["seen"]) for each in table.of_type("alarm_raised")]


def checked(table):
    return [each["result"] for each in table.of_type("payment_checked")]


WIN = "1.main=25 TS 9H TD KC next reveal"


@pytest.mark.parametrize(
    ("script", "result", "raised"),
    [
        pytest.param(f"{WIN} 1.main=35 1.main=50 1.main=55 1.main=0", "right", None, id="paid in two moves"),
        pytest.param(f"{WIN} 1.main=125 3000", "wrong", (5000, 12500), id="overpaid"),
        pytest.param(f"{WIN} 1.main=125 1.main=0", "wrong", (5000, 12500), id="overpaid, and taken away"),
        pytest.param(f"{WIN} 1.main=125 2999 1.main=50 9000", "right", None, id="change is made"),
        pytest.param(f"{WIN} 1.main=35 1.main=0", "wrong", (5000, 3500), id="short, and taken away"),
        pytest.param(f"{WIN} next 2S", "wrong", (5000, 2500), id="never paid"),
        pytest.param(f"{WIN} next 1.main=50 2S", "right", None, id="paid after the paying time"),
        pytest.param(f"{WIN} 1.main=0", "unchecked", None, id="paid beside the antenna"),
        pytest.param("1.main=25 TS 9H 8D KC next reveal 1.main=0", "right", None, id="collected"),
        pytest.param("1.main=25 TS 9H 8D KC next reveal 1.main=50 3000", "wrong", (0, 5000), id="a loser paid"),
        pytest.param("1.main=10 AS 9H KD 8C 1.main=20 1.main=0", "wrong", (2500, 2000), id="blackjack at even money"),
        pytest.param(
            "1.main=10 6S 9H 5D KC 1.main=15 double 9S reveal 1.main=30", "right", None, id="a double for less"
        ),
        pytest.param(
            "1.main=10 6S 9H 5D KC double 1.main=20 9S reveal 1.main=40", "right", None, id="its chips after the key"
        ),
        pytest.param(
            "1.main=10 6S 9H 5D KC double 9S reveal 1.main=20", "right", None, id="a double beside the antenna"
        ),
        pytest.param(
            "1.main=10 9S 7H 9D KC 1.main=20 split TS next TD next reveal 1.main=40", "right", None, id="a split"
        ),
    ],
)
def test_each_payment_is_checked(read, script, result, raised):
    table = read(script)
    assert (checked(table), alarms(table)) == ([result], [("wrong_pay", *raised)] if raised else [])
    assert {each["round"] for each in table.of_type("payment_checked") + table.of_type("alarm_raised")} == {1}


def test_the_dealer_is_told_how_much_is_missing_while_it_can_be_put_right(read):
    (check,) = read(f"{WIN} 1.main=35").view.pay_checks
    assert (check.status, check.note.en) == ("open", "15.00 short on seat 1")


@pytest.mark.parametrize(
    ("script", "seen", "net"),
    [
        pytest.param("TS 9H TD KC 1.main=110 next", 11000, 10, id="capped"),
        pytest.param("TS 9H 6D KC 1.main=5 next 3000", 500, -10, id="pinched"),
        pytest.param("TS 9H 6D KC 1.main=0 next 3000", 0, -10, id="removed"),
        pytest.param("6S 9H 5D KC 1.main=15 double 9S 1.main=20", 2000, 15, id="a double topped up after its card"),
    ],
)
def test_a_live_stack_that_changes_is_reported_and_its_stake_stays(read, script, seen, net):
    table = read(f"1.main=10 {script}")
    assert alarms(table) == [("bet_changed", 1000, seen)]
    assert play(table, "reveal").nets == {1: net}


def test_what_is_over_the_maximum_goes_back_with_no_further_alarm(read):
    table = read("1.main=600 TS 9H TD KC 1.main=500 next reveal 1.main=1000")
    assert (table.nets, table.alarms, checked(table)) == ({1: 500}, ["outside_limits"], ["right"])


def test_insurance_is_read_as_it_stands_when_it_closes_and_for_at_most_half(read):
    table = read("1.main=10 TS AH 9D KC 1.insurance=2 1.insurance=8 next next reveal")
    assert (table.nets, table.alarms) == ({1: 0}, ["outside_limits"])


def test_a_chip_that_the_house_does_not_know_leaves_the_amount_unknown(read):
    table = read("1.main=? TS 9H TD KC next reveal")
    assert (table.nets, table.alarms, checked(table)) == ({1: None}, ["unknown_chip"], ["unchecked"])


def test_a_lost_reader_leaves_no_stale_amount(read):
    table = read("1.main=25 +1.main", sensors=True)
    table.feed(inputs.LinkDown("readers-1"))
    assert (play(table, "AS 9H KD KC").paid, table.view.amounts["1.main"], table.alarms) == (
        {1: None},
        None,
        ["device_lost"],
    )


def test_chips_that_move_while_the_sensors_make_sure_are_a_payment(read):
    deal = "+1.main 1.main=10 +2.main 2.main=10 TS 9H 7C 3D TH TC +dealer.hole"
    table = read(f"{deal} 2S +1.hit KD 1.main=0 1200 {TURN} 2.main=20 1000", sensors={"wiring": SPOTS + SIGNS})
    assert (checked(table), table.alarms) == (["right", "right"], [])


def test_stud_is_played_by_its_stacks_alone(read):
    deal = "3H 3D 8S 8C 2H QS QH JS 7D 5S AD KD 4C 6S 9C"
    table = read(
        f"1.ante=10 2.ante=10 {deal} 1.raise=20 2.ante=0 reveal 1.ante=20 1.raise=60", "stud", rules={"deal": "packets"}
    )
    assert (table.nets, checked(table), table.alarms) == ({1: 50, 2: -10}, ["right"] * 3, [])


def test_a_platforms_stack_is_the_same_fact_in_any_phase(make_table):
    table = make_table(sensors=False)
    table.refuses("stack", "forbidden", seat=1, spot="main", amount=10)
    table.refuses("stack", "bad_amount", role="platform", seat=1, spot="main", amount=-1)
    table.do("stack", role="platform", seat=1, spot="main", amount=10)
    table.deal("AS 9H KD KC ?")
    table.do("stack", role="platform", seat=1, spot="main", amount=25)
    assert (table.of_type("payout")[0]["stake_from"], checked(table), table.view.spots) == ("platform", ["right"], {})


def test_an_open_check_is_in_the_checkpoint_and_a_restart_gives_it_up(read, caplog):
    table = read(f"{WIN} next 1.main=35")
    table.restart()
    assert (checked(table), table.alarms, caplog.records) == (["unchecked"], [], [])


@pytest.mark.parametrize(("paying", "result"), [("1.main=20", "right"), ("1.main=19 1.main=0", "wrong")])
def test_a_split_hand_is_checked_from_what_its_bust_twin_left(read, paying, result):
    table = read(f"1.main=10 8S 9H 8D TC 1.main=20 split 7S KD 1.main=10 3D 9C next reveal {paying}")
    assert checked(table) == ["right", result]


@pytest.mark.parametrize(
    ("doubling", "paying", "result"),
    [
        ("1.main=20 double", "1.main=40", "right"),
        ("double 1.main=20", "1.main=40", "right"),
        ("1.main=20 double", "1.main=30 1.main=0", "wrong"),
        ("double", "1.main=20", "right"),  # its chips lie beside the antenna
    ],
)
def test_a_double_after_the_twin_was_collected_is_checked_with_its_hand(read, doubling, paying, result):
    table = read(f"1.main=10 8S 9H 8D TC 1.main=20 split 7S KD 1.main=10 3D {doubling} 9C reveal {paying}")
    assert (table.nets, checked(table)) == ({1: 10}, ["right", result])


@pytest.mark.parametrize(
    ("first_hand", "net"),
    [
        ("TS next 3D 1.main=25", -25),  # it stands, and loses only at the reveal
        ("7S KD 3D 1.main=25", -25),  # it busts, and is left lying
        ("7S KD 1.main=10 3D 1.main=15", -25),  # it busts, and is collected
        ("2S 1.main=25 double 3C 3D 1.main=30", -30),  # it is doubled for less too
    ],
)
def test_a_second_hands_double_for_less_is_its_own_chips_whatever_became_of_the_first(read, first_hand, net):
    table = read(f"1.main=10 8S TH 8D TC 1.main=20 split {first_hand} double 2C reveal")
    assert table.nets == {1: net}


def test_chips_taken_off_a_double_do_not_pass_for_a_double_for_less(read):
    table = read("1.main=10 6S 9H 5D KC 1.main=20 1.main=19 double 9S")
    assert [(e["code"], e["expected"], e["seen"]) for e in table.of_type("alarm_raised")] == [
        ("bet_changed", 2000, 1900)
    ]


def test_a_raise_beside_an_ante_of_unknown_amount_is_cut_only_by_the_antes_own_limit(read):
    limits = {"max_bet": 100, "spot_limits": {"ante": [1, 1000]}}
    stud = read("1.ante=? KH TH AH JH 2H 9C 9D 4S 4C 3S 1.raise=600", "stud", table=limits)
    assert {stack.bet: stack.amount for stack in stud.view.seats[0].stacks} == {"ante": None, "raise": 60_000}


def test_a_double_for_less_goes_down_to_the_spots_own_minimum(read):
    limits = {"min_bet": 25, "spot_limits": {"main": [5, 100]}}
    table = read("1.main=20 6S 9H 5D KC 1.main=30 double 9S reveal", table=limits)
    assert {each["bet"]: each["net"] for each in table.of_type("payout")} == {"main": 2000, "double": 1000}


@pytest.mark.parametrize(
    ("script", "sensors", "nets", "raised"),
    [
        pytest.param("+1.main AS 300 1.main=10@301 9H KD KC reveal", True, {1: 15}, [], id="a sensor gave the time"),
        pytest.param("+1.main AS 300 1.main=10@300 9H KD KC reveal", True, {1: None}, [], id="and no later request"),
        pytest.param("1.main=10 500 TS 300 1.main=50@400 9H TD KC next reveal", False, {1: 50}, [], id="a raised bet"),
        pytest.param("1.main=50 500 TS 300 1.main=10@400 9H TD KC next reveal", False, {1: 10}, [], id="a lowered bet"),
        pytest.param(
            "1.main=10 500 TS 300 1.main=50@299 9H TD KC next reveal", False, {1: 10}, ["bet_changed"], id="too late"
        ),
        pytest.param(
            "1.main=10 500 TS 300 2.main=25@400 9S 9H TD 8D KC next next reveal",
            False,
            {1: 10, 2: -25},
            [],
            id="another seat",
        ),
        pytest.param(
            "500 TS 300 1.main=25@400 9H TD KC next reveal", False, {1: 25}, ["unexpected_card"], id="the only bet"
        ),
        pytest.param(
            "1.main=10 TS AH 9D KC 500 next 300 1.insurance=5@400 next reveal 100", False, {1: 0}, [], id="insurance"
        ),
        pytest.param(
            "1.main=10 TS AH 9D KC 500 next 300 1.insurance=5@200 next reveal",
            False,
            {1: -10},
            ["late_bet"],
            id="late insurance",
        ),
        pytest.param(
            "1.main=20 6S 9H 5D KC double 500 9S 300 1.main=25@400 reveal", False, {1: 25}, [], id="a double for less"
        ),
        pytest.param(
            "1.main=25 8S 7C 8D TC 1.main=50 split 3S 1.main=60 double 2H 2D 1.main=85 double TH reveal",
            False,
            {1: 15},
            [],
            id="each hand keeps its own double",
        ),
        pytest.param(
            "1.main=25 TS 9H TD KC 1.main=0 900 1.main=10 900 1.main=25 9000 next reveal",
            False,
            {1: 25},
            [],
            id="a stack is straightened",
        ),
        pytest.param(
            "+1.main 1.main=25 TS 9H TD KC -1.main 1.main=0 900 +1.main 1.main=25 9000 next reveal",
            True,
            {1: 25},
            [],
            id="over a sensor too",
        ),
    ],
)
def test_a_stake_counts_as_it_lay_when_its_spot_closed(read, caplog, script, sensors, nets, raised):
    table = read(script, sensors=sensors)
    assert (table.nets, table.alarms) == (nets, raised)
    table.restart()
    assert not caplog.records


@pytest.mark.parametrize(
    ("then", "net", "raised", "dropped"),
    [
        pytest.param("", 50, ["stake_differs"], [], id="a tag is dead"),
        pytest.param("1.main=50", 50, [], [], id="the reader comes to agree"),
        pytest.param("100 1.main=30@200", 50, ["stake_differs"], [], id="the change came before the key"),
        pytest.param("100 1.main=30", 30, [], [5000], id="the chips change again"),
    ],
)
def test_a_keyed_stake_overrules_a_reading_until_that_changes(read, then, net, raised, dropped):
    table = read("1.main=25 1000")
    table.do("bet", seat=1, spot="main", amount=50)
    play(table, f"{then} TS 9H TD KC next reveal")
    assert (table.nets, table.alarms) == ({1: net}, raised)
    assert [each["amount"] for each in table.of_type("amount_dropped")] == dropped


def test_a_keyed_stake_overrules_a_platform_that_has_stopped(make_table):
    table = make_table(sensors=False)
    table.do("stack", role="platform", seat=1, spot="main", amount=25)
    table.do("stack", role="platform", seat=2, spot="main", amount=0)
    table.bet(1, 50)
    table.bet(2, 10)
    assert play(table, "TS TH 9C TD KH KC next next reveal").nets == {1: 50, 2: 10}


def test_a_round_with_a_platforms_stacks_outlasts_a_restart(make_table, caplog):
    table = make_table(sensors=False)
    table.do("stack", role="platform", seat=1, spot="main", amount=25)
    table.deal("TS 9H TD KC")
    table.restart()
    table.do("resume", "stand", "reveal")
    assert (table.nets, caplog.records) == ({1: 25}, [])


@pytest.mark.parametrize(("then", "net"), [("KD reveal", 50), ("9D next reveal", 25)])
def test_a_reader_vouches_for_a_double_whose_key_was_missed(read, then, net):
    """With a Stand after it, the hand was not doubled, and the chips were added to a live bet."""
    table = read(f"1.main=25 6S 7H 5D KC 1.main=50 {then}")
    if table.phase == "asking":
        table.do("resume")
    assert (table.nets, table.alarms) == ({1: net}, ["bet_changed"] * (net == 25))
    assert bool(table.of_type("table_asked")) == (net == 25)


def test_where_doubles_go_on_the_antenna_a_stack_that_has_not_grown_is_not_asked_about(read):
    one_hit = "1.main=25 6S 7H 5D KC KD reveal"
    table = read(one_hit, rules={"decks": 8})
    assert table.phase == "asking"
    table.do("resume")
    for suit in "SHDCS":
        play(
            table,
            f"1.main=50 next 1.main=25 7{suit} 8{suit} 4{suit} Q{suit} 1.main=50 double 9{suit} reveal 1.main=100",
        )
        play(table, "1.main=0")
    assert play(table, f"next {one_hit}").nets == {1: 25}


def orders(table):
    return [order.amount / 100 for order in table.view.to_move]


def test_a_dead_hand_leaves_no_stack_behind(read):
    table = read("1.ante=10 2.ante=10 5H KH TD JD 3S AC 4H KS QH 6C 6D 4C 2S 6S 7S", "stud")
    table.do("ruling", remedy="dead_hand", seat=2)
    assert play(table, "1.raise=20 reveal next").phase == "betting"


def test_a_stake_keyed_beside_a_push_is_dropped_when_its_own_chips_change(read):
    table = read("1.main=25 TS TH TD KC next reveal")
    table.do("bet", seat=1, spot="main", amount=100, next_round=True)
    assert play(table, "1.main=100 next 5000 1.main=5 TS 9H TD KC next reveal").nets == {1: 5}


@pytest.mark.parametrize(
    ("script", "changes"),
    [
        pytest.param(f"{WIN} 1.main=125 1.main=? 4000", {}, id="an overpayment becomes unreadable"),
        pytest.param(
            f"+1.main 6S 6H 5D TC +dealer.hole double {TURN}",
            {"sensors": {"wiring": SPOTS + SIGNS}, "table": {"reveal_ms": 0}},
            id="the hole card is turned too soon",
        ),
    ],
)
def test_a_deadline_is_never_left_in_the_past(read, script, changes):
    table = read(script, **changes)
    assert (table.engine.table.deadline_ms or float("inf")) > table.now_ms


@pytest.mark.parametrize(
    ("script", "sensors", "left"),
    [
        pytest.param("1.main=25 TS 9H 6D KC 1.main=0 5000 next reveal", False, [-25], id="a loser is snatched"),
        pytest.param("+1.main 1.main=25 TS 9H 6D KC 1.main=? -1.main next reveal", True, [-25], id="from its sensor"),
        pytest.param(f"{WIN} 1.main=125 1.main=0 next 1.main=50", False, [-75], id="a bet after an overpayment"),
        pytest.param(
            "1.main=10 6S 6H 5D TC KD reveal 2S 1.main=20 1.main=0 4000 1.main=10 resume",
            False,
            [],
            id="paid while asking",
        ),
    ],
)
def test_only_what_the_dealer_moved_counts_as_moved(read, script, sensors, left):
    assert orders(read(script, sensors=sensors)) == left


def test_a_round_waits_for_insurance_that_a_reader_may_still_find(read):
    table = read("1.main=20@500 2000 AS AH KD KC 2000 next 200 reveal 100 1.insurance=10@400 200")
    assert table.nets == {1: 20}


def test_an_unpaid_stack_that_comes_back_is_owed_after_a_restart_too(read):
    table = read(f"{WIN} 1.main=0 next 500 1.main=25")
    table.restart()
    assert orders(table) == [25]


def test_a_payment_proposes_a_revision_and_changes_nothing(read):
    """Few players double on 12, so the table did not ask. But the dealer pays as for a double."""
    table = read("1.main=10 TS 7H 2D KC 9S reveal 1.main=30 3000")
    assert (table.nets, table.of_type("table_asked")) == ({1: 10}, [])
    assert table.view.alarms[0].text.en.endswith(
        "10.00 too much. It would be right if: Seat 1 doubles. If so, revise the round."
    )
    assert "revise" not in read("1.main=10 TS 7H 2D KC 9S reveal 1.main=35 3000").view.alarms[0].text.en


def test_a_chip_that_is_added_before_the_turn_is_no_payment_where_stands_take_no_key(read):
    script = f"+1.main 1.main=25 TS 9C 9S 9H +dealer.hole 1.main=30 3000 {TURN} 1000 4000"
    table = read(script, sensors={"wiring": SPOTS + SIGNS})
    assert (alarms(table), orders(table)) == ([("bet_changed", 2500, 3000)], [25])
