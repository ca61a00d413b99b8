"""The tracker: a line waits until the likely hypotheses agree on it, and the table asks when they pay differently."""

import pytest

from croupier.table.felt import weighing
from croupier.table.inputs import CardRead
from tests.support.virtual import TIME
from tests.support.virtual import play as play_on
from tests.table.test_sight import SIGNS, SPOTS, TURN
from tests.table.test_suggestions import pictured, play

ELEVEN = "6S 6H 5D TC KD reveal 2S"
ONE_HAND = {"1": [[1, 3, 5]], "dealer": [[2, 4, 6]]}
MISSED_STAND = "TS 5H 6C 4D 3H TC KD next reveal 9S"


def answers(table):
    return [(each["changed"], each["adds_stake"]) for each in table.of_type("question_answered")]


def test_one_card_on_eleven_is_asked_about_with_no_alarm_and_no_line(table):
    view = play(table, 1, ELEVEN).view
    assert (view.phase, view.prompt.text.en, view.alarms, table.paid) == (
        "asking",
        "Seat 1: a double, or only a hit?",
        [],
        {},
    )
    assert [(each.doubled, bool(each.keys), each.differs, each.role) for each in view.suggestions] == [
        ([], False, [], "dealer"),
        ([1], True, [1], "dealer"),
    ]
    assert {"mend", "resume"} <= set(view.actions)
    for key in ("next", "back", "stand", "suggest"):
        table.refuses(key)


@pytest.mark.parametrize(
    ("answer", "net", "event"),
    [
        ({"do": "resume"}, 10, (False, False)),
        ({"do": "mend", "suggestion": 1}, 10, (False, False)),
        ({"do": "mend", "suggestion": 2}, 20, (True, True)),
    ],
)
def test_the_dealer_answers_alone_and_once(table, answer, net, event):
    play(table, 1, ELEVEN).do(answer["do"], **{name: answer[name] for name in answer.keys() - {"do"}})
    assert (table.nets, table.paid, answers(table)) == ({1: net}, {1: net}, [event])
    assert table.of_type("round_settled")[0]["layout"] == ONE_HAND
    assert table.of_type("round_settled")[0]["doubled"] == [1] * (net == 20)
    table.refuses("resume")
    table.refuses("mend", suggestion=2)


def test_a_double_that_would_push_either_way_is_not_asked_about(table):
    assert play(table, 1, "6S 6H 5D TC KD reveal 5S").nets == {1: 0}


def test_a_missed_stand_that_leaves_no_key_over_is_found_by_how_people_play(table):
    play(table, 2, MISSED_STAND)
    assert (table.view.prompt.text.en, table.paid) == ("The K: to seat 1, or to seat 2?", {2: 10})
    found = pictured(table, {"1": [[1, 4]], "2": [[2, 5, 7]], "dealer": [[3, 6, 8]]})
    assert (found.suggestion, found.text.en, found.differs) == (1, "Seat 2 takes the K.", [1, 2])
    table.do("mend", suggestion=1)
    assert (table.nets, table.of_type("payout_reversed")) == ({1: 10, 2: 10}, [])


def test_seats_that_are_not_in_doubt_are_paid_while_the_table_asks(table):
    play(table, 2, "TS 6H 7C 9D 5H TC next KD reveal")
    assert (table.phase, table.paid, table.of_type("table_asked")[0]["seats"]) == ("asking", {1: 10}, [2])


@pytest.mark.parametrize("then", ["-1.main", "KS next"])
def test_a_doubtful_bust_is_published_once_its_chips_or_the_next_cards_settle_it(table, then):
    play(table, 2, "TS 4H 4C 2D 3H TC KD")
    assert table.paid == {}
    assert (play_on(table, then).paid, table.alarms) == ({1: -10}, [])


def test_chips_that_are_collected_as_a_likely_hypothesis_has_them_raise_nothing(table):
    play(table, 2, "TS TH 9C 2D 6H TC 5S KD")  # Seat 1 may have stood on 17, and the king may have bust seat 2.
    table.lift("2.main")
    assert (table.alarms, table.paid) == ([], {})


def test_a_key_that_comes_on_the_heels_of_a_card_may_be_late(make_table):
    def phase(after_ms):
        return play_on(play(make_table(), 2, "TS TH 6C 3D 2H TC 7S"), f"{after_ms} next 2000 next reveal 2D").phase

    assert (phase(400), phase(2000)) == ("asking", "paying")


def test_a_platforms_decisions_are_certain(table):
    play(table, 2, "TS 9H 7C 9D 2H TC")
    for _seat in (1, 2):
        table.do("stand", role="platform")
    table.press("reveal")
    assert table.nets == {1: 10, 2: -10}


def test_a_card_that_is_drawn_meanwhile_holds_the_table_until_the_answer(table):
    play(table, 1, f"{ELEVEN} 9H")
    assert (table.phase, table.has_published("9H"), len(table.view.suggestions)) == ("held", False, 2)
    table.do("mend", suggestion=2)
    assert (table.nets, table.view.hold.code) == ({1: 20}, "unexpected_card")


def test_burning_that_card_does_not_answer_the_question(table):
    play(table, 1, f"{ELEVEN} 9H").do("ruling", remedy="burn")
    assert table.phase == "asking"


def test_a_corrected_value_is_weighed_again_and_a_corrected_decision_is_certain(table):
    play(table, 1, ELEVEN).do("correct", change="replace", n=6, card="3S")
    assert table.phase == "asking"
    table.do("correct", change="insert", decision="double", n=5)
    assert table.nets == {1: 20}


def test_a_sensor_that_may_have_missed_a_double_is_asked_about(make_table):
    table = make_table(sensors={"wiring": SPOTS + SIGNS})
    play_on(play(table, 1, "6S 7H 5D KC"), f"+dealer.hole 9D +1.hit {TURN} 1000")
    assert table.view.prompt.text.en == "Seat 1: a double, or only a hit?"


@pytest.mark.parametrize("script", [ELEVEN, f"{ELEVEN} resume", "6S 6H 5D TC 9D KD"])
def test_a_release_that_weighs_otherwise_changes_no_recorded_round(table, monkeypatch, caplog, script):
    before = play(table, 1, script).view
    monkeypatch.setattr(weighing.Weighing, "verdict", lambda *_: pytest.fail("the round was weighed again"))
    table.restart()
    assert (table.view.payouts, table.engine.table.rounds.stage, caplog.records) == (before.payouts, before.phase, [])


def test_a_picture_that_was_taken_is_replayed_without_the_tracker(table, monkeypatch, caplog):
    play(table, 2, MISSED_STAND).do("mend", suggestion=1)
    monkeypatch.setattr(weighing.Weighing, "hypotheses", lambda *_: pytest.fail("the round was weighed again"))
    table.restart()
    assert (table.hand(2), caplog.records) == ("5H 3H KD", [])


def test_a_card_is_published_before_it_is_weighed(table):
    play(table, 1, "TS 9H 6D TC")
    first = []
    then = table.engine.apply(CardRead("KD"), table.now_ms, TIME, first.extend).events
    assert [['"card_drawn"' in each for each in first], ['"payout"' in each for each in then]] == [[True], [True]]


def test_a_power_cut_before_the_verdict_loses_no_line(table):
    def cut_off(_events):
        raise SystemExit

    with pytest.raises(SystemExit):
        play(table, 1, "TS 9H 6D TC").engine.apply(CardRead("KD"), table.now_ms, TIME, cut_off)
    table.restart()
    table.do("resume")
    assert table.paid == {1: -10}


def test_if_the_tracker_fails_the_table_asks(table, monkeypatch):
    monkeypatch.setattr(weighing.Weighing, "hypotheses", lambda *_: 1 / 0)
    play(table, 1, "TS 9H TD KC next reveal")
    with pytest.raises(ZeroDivisionError):
        table.engine.table.suggestions.think(None)
    assert (table.view.phase, len(table.view.suggestions)) == ("asking", 1)
    table.do("resume")
    assert table.nets == {1: 10}


@pytest.mark.parametrize(
    "script",
    [
        pytest.param("+1.raise -1.raise -1.ante", id="Reveal was missed, and the losing chips collected"),
        pytest.param("reveal -1.ante", id="the raise lay beside its spot"),
    ],
)
def test_stud_chips_that_may_have_lost_in_play_are_no_fold(stud, script):
    stud.bet(1, 10)
    play_on(stud, f"3H 4D 8S 9C 2H AD KD 4C 6S 9S {script}")
    stud.refuses("reveal")
    stud.do("bet", seat=1, spot="raise")
    stud.do("reveal")
    assert stud.nets == {1: -30}


@pytest.mark.parametrize("script", ["next KD reveal", "next KD"])
@pytest.mark.parametrize(
    "remedy",
    [
        {"do": "ruling", "remedy": "dead_hand", "seat": 1},
        {"do": "correct", "change": "replace", "decision": "stand", "seat": 1},
    ],
)
def test_putting_one_seat_right_leaves_the_doubt_about_another(table, script, remedy):
    play(table, 2, f"TS 6H 7C 9D 5H TC {script}").do(remedy["do"], **{k: v for k, v in remedy.items() if k != "do"})
    table.send("reveal")
    assert table.view.prompt.text.en == "Seat 2: a double, or only a hit?"
