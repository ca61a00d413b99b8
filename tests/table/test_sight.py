"""A blackjack table whose card sensors see where cards land."""

import pytest

from croupier.games import GAMES
from croupier.table import inputs
from tests.support.virtual import play

SPOTS = [f"{seat}.{spot}" for spot in ("main", "insurance") for seat in range(1, 8)]
SIGNS = list(GAMES["blackjack"].spec.sign_names(7))
TURN = "-dealer.hole +dealer.turned"


@pytest.fixture
def seeing(make_table):
    def make(seats, script, signs=SIGNS, guard_ms=0, **rules):
        table = make_table(sensors={"wiring": SPOTS + signs}, rules=rules, table={"deal_guard_ms": guard_ms})
        for seat in range(1, seats + 1):
            table.bet(seat, 10)
        return play(table, script)

    return make


@pytest.mark.parametrize(
    ("seats", "script", "rules", "nets"),
    [
        pytest.param(
            3, f"TS 5H 9D 8C 9S 3H 3D 8S +dealer.hole KD +2.hit {TURN} 2S", {}, {1: 10, 2: 0, 3: -10}, id="stands"
        ),
        pytest.param(
            2,
            f"TS 9H 7C 3D TH TC +dealer.hole 2S +1.hit KD 1200 -1.hit {TURN} 1000",
            {},
            {1: -10, 2: 10},
            id="a second hit",
        ),
        pytest.param(
            2,
            f"TS 6H 7C 3D 5H TC +dealer.hole +2.double 5S +1.hit 9D +2.hit {TURN} 1000",
            {},
            {1: 10, 2: 20},
            id="an early double",
        ),
        pytest.param(
            2,
            f"8S TH 7C 8D 2H TC +dealer.hole +1.split KS +1.hit next 9D 8H +2.hit {TURN} 1000",
            {},
            {1: 10, 2: 10},
            id="a split",
        ),
        pytest.param(
            2, f"AS TH 7C AD 9H TC +dealer.hole +1.split KS +1.hit 9D {TURN} 1000", {}, {1: 20, 2: 10}, id="split aces"
        ),
        pytest.param(
            1, f"TS AH 2D KC +dealer.hole +1.insurance 7S +1.hit {TURN} 1000", {}, {1: 0}, id="a hit closes insurance"
        ),
        pytest.param(1, f"TS AH 9D KC +dealer.hole +1.insurance {TURN} 1000", {}, {1: 0}, id="so does the reveal"),
        pytest.param(
            2,
            f"TS AH 9C 9D 7H TC +dealer.hole 2S +2.hit {TURN} 1000",
            {"assume_stand": True},
            {1: 0, 2: 10},
            id="assumed stands",
        ),
        pytest.param(
            2,
            f"TS 9H 7C 7D TH TC +dealer.hole 3S +1.hit {TURN} 1000",
            {"assume_stand": True},
            {1: 10, 2: 10},
            id="a hit on 17",
        ),
        pytest.param(
            1,
            "TS AH 9D 7C +dealer.hole -dealer.hole 2000 +dealer.hole next -dealer.hole reveal",
            {"peek": "ace"},
            {1: 10},
            id="a peek",
        ),
        pytest.param(
            2,
            "TS 9H 7C 3D TH +dealer.hole 5S +1.hit next next reveal TC",
            {"hole_card": False},
            {1: 10, 2: 10},
            id="no hole card",
        ),
        pytest.param(1, f"TS 6H 9D TC +dealer.hole {TURN} 1000 reveal 2S", {}, {1: 10}, id="a key from habit"),
    ],
)
def test_the_dealer_just_deals(seeing, seats, script, rules, nets):
    table = seeing(seats, script, **rules)
    assert (table.nets, table.alarms, table.of_type("payout_reversed")) == (nets, [], [])


def test_a_card_is_shown_at_once_and_paid_once_it_has_landed(seeing):
    table = seeing(2, "TS 9H 7C 3D TH TC +dealer.hole 2S +1.hit KD 1199")
    assert (table.of_type("card_drawn")[-1]["card"], table.view.landing, table.paid) == ("KD", True, {})
    assert play(table, "1").paid == {1: -10}


@pytest.mark.parametrize(
    "script", ["2S +1.hit 3D 5000 +2.hit", "next 3D 5000 +2.hit", "3D 5000 +2.hit", "3D +2.hit -2.hit 300 +2.hit"]
)
def test_a_late_or_flickering_sign_still_puts_the_card_where_it_lies(seeing, script):
    table = seeing(2, f"TS 9H 7C 3D 4H TC +dealer.hole {script}")
    assert (table.hand(2), table.phase) == ("9H 4H 3D", "playing")


def test_a_hand_that_passes_over_a_later_seat_moves_no_card(seeing):
    table = seeing(2, "TS 9H 7C 2D 4H TC +dealer.hole 2S +1.hit 3D +2.hit 200 -2.hit 1200")
    assert (table.hand(1), table.hand(2), table.view.prompt.seat) == ("TS 2D 2S 3D", "9H 4H", 1)


def test_a_card_that_lands_nowhere_holds_and_its_picture_mends_it(seeing):
    table = seeing(2, "TS 9H 7C 3D 4H TC +dealer.hole 5D 1200")
    assert (table.view.hold.code, table.view.suggestions[0].layout["2"]) == ("out_of_step", [[2, 5, 7]])
    table.do("mend", suggestion=1)
    assert table.hand(2) == "9H 4H 5D"


def test_signs_outlast_a_no_read_and_a_restart(seeing):
    table = seeing(2, "TS 6H 7C 9D 5H TC +dealer.hole +2.double ? +2.hit")
    table.restart()
    table.do("resume")
    table.do("key_card", card="9C")
    assert play(table, f"{TURN} 1000").nets == {1: 10, 2: 20}


@pytest.mark.parametrize(
    "script",
    [
        "-dealer.hole 9000",
        "+dealer.turned 9000",
        "reveal -dealer.hole 9000",
        f"{TURN} 999 +dealer.hole -dealer.turned 9000",
        "-dealer.hole 5S",
    ],
)
def test_one_sign_never_turns_the_hole_card(seeing, script):
    assert not seeing(1, f"TS 9H 2D KC +dealer.hole {script}").has_published("KC")


def test_a_table_that_peeks_needs_the_key(seeing):
    assert not seeing(1, f"TS 9H 2D KC +dealer.hole {TURN} 9000", peek="ace").has_published("KC")


@pytest.mark.parametrize("answer", ["reveal", "+dealer.turned"])
def test_a_card_drawn_with_the_hole_card_lifted_waits_for_the_second_sign(seeing, answer):
    table = seeing(2, "TS 9H 6C 9D 9S TC +dealer.hole -dealer.hole 2S")
    assert (table.view.hold.code, table.has_published("2S")) == ("out_of_step", False)
    assert play(table, answer).nets == {1: 10, 2: 0}


@pytest.mark.parametrize("guard_ms", [0, 700])
@pytest.mark.parametrize(
    ("seats", "burn", "script"),
    [
        pytest.param(1, 1, "TS 6C 4D KC +dealer.hole 5S", id="a forgotten burn"),
        pytest.param(1, 0, "TS 9H 2C 9D 9000 next 3H KC +dealer.hole", id="a missed bet"),
        pytest.param(2, 0, "TS 6C 4D KC +dealer.hole 2S 3S", id="a phantom bet"),
    ],
)
def test_the_hole_sensor_alone_ends_every_leak_from_a_wrong_count(seeing, guard_ms, seats, burn, script):
    table = seeing(seats, f"{script} 9000", ["dealer.hole"], guard_ms, burn=burn)
    assert (table.alarms, table.of_type("cards_shown"), table.has_published("KC")) == (["deal_doubtful"], [], False)


def test_a_correction_that_agrees_with_the_hole_sensor_shows_the_deal(seeing):
    table = seeing(1, "TS 9H 2C 9D 3H KC +dealer.hole", ["dealer.hole"])
    table.do("correct", change="insert", seat=2, spot="main", amount=10)
    table.do("key_card", n=4, card="9D")
    assert (table.phase, table.hand(2), table.hand()) == ("playing", "9H 3H", "2C -")


def test_a_dead_or_stuck_hole_sensor_costs_one_resume(seeing):
    for script, alarms in (("TS 9H 2D KC 9000", []), ("+dealer.hole TS 9H 2D KC", ["deal_doubtful"])):
        table = seeing(1, script, ["dealer.hole"])
        assert not table.has_published("TS")
        table.do("resume")
        assert (table.phase, table.alarms) == ("playing", alarms)


def test_a_stuck_sensor_is_not_believed(seeing):
    table = seeing(1, "+1.double +dealer.turned 7S 9H 5D KC +dealer.hole 8S +1.hit -dealer.hole 9000")
    assert (table.alarms, table.has_published("KC")) == (["sensor_suspect"] * 2, False)
    assert play(table, "reveal").nets == {1: 10}


def test_chips_for_a_double_that_follow_the_card_are_late(seeing):
    assert seeing(1, "6S 9H 5D KC +dealer.hole 9S +1.hit +1.double").alarms == ["late_bet"]


def test_a_lost_module_leaves_a_keyed_table(seeing):
    table = seeing(2, "TS 9H 7C 9D 4H TC", guard_ms=700)
    table.feed(inputs.LinkDown("sensors-1"))
    assert (play(table, "700 next next 5S next reveal").nets, table.alarms) == ({1: 10, 2: 10}, ["device_lost"])


def test_a_table_that_sees_replays_as_it_was_recorded(seeing, caplog):
    table = seeing(1, f"TS 9H 9D KC +dealer.hole {TURN} 1000 next")
    play(table, "-dealer.turned TS 9H 2D KC +dealer.hole 5S +1.hit").restart()
    assert (table.alarms, table.hand(1), caplog.records) == (["interrupted"], "TS 2D 5S", [])


@pytest.mark.parametrize("second_sign", ["-dealer.hole 1000", "1200 -dealer.hole", "reveal", "1200 reveal"])
def test_the_dealers_card_is_no_hit_for_want_of_the_second_sign(seeing, second_sign):
    table = seeing(1, f"TS 6H 2D KC +dealer.hole 6S +1.hit +dealer.turned 3S {second_sign}")
    assert (table.hand(1), table.hand(), table.nets) == ("TS 2D 6S", "6H KC 3S", {1: -10})


def test_a_hit_that_is_seen_to_land_is_played_though_a_hand_shades_the_turned_sensor(seeing):
    table = seeing(1, "TS 6H 2D KC +dealer.hole +dealer.turned 6S +1.hit")
    assert (table.hand(1), table.alarms) == ("TS 2D 6S", [])


@pytest.mark.parametrize("then", [f"{TURN} 9000", "-dealer.hole reveal"])
def test_the_real_turn_does_not_answer_a_hold_for_a_flicker(seeing, then):
    table = seeing(1, f"TS 6H 2D KC +dealer.hole -dealer.hole 5S +dealer.hole {then}")
    assert (table.view.hold.code, table.paid) == ("out_of_step", {})


@pytest.mark.parametrize(
    ("script", "alarms"),
    [
        pytest.param(f"{TURN} 500 -1.main -2.main 500", [], id="losers, within reveal_ms"),
        pytest.param("2S +1.hit KD 900 -1.main -1.hit 300", [], id="a bust, within landing_ms"),
        pytest.param("2S +1.hit 2D 900 -1.main 300", ["bet_removed"], id="a hand that is still live"),
    ],
)
def test_chips_and_cards_may_be_collected_while_the_table_makes_sure(seeing, script, alarms):
    assert seeing(2, f"TS 9H TH 3D 8H KC +dealer.hole {script}").alarms == alarms


@pytest.mark.parametrize(("then", "alarms"), [("1200", []), ("600 +1.hit", ["deal_doubtful"])])
def test_with_no_hole_card_a_pause_is_doubted_only_if_a_hit_is_seen(seeing, then, alarms):
    assert seeing(1, f"TS 500 9H 3000 2D {then}", guard_ms=700, hole_card=False).alarms == alarms
