"""The misdeal assistant."""

import pytest


def play(table, seats, script):
    """Cards are in capitals, and any other word is a wired key."""
    for seat in range(1, seats + 1):
        table.bet(seat, 10)
    for word in script.split():
        (table.deal if word.isupper() else table.press)(word)
    return table


def pictured(table, layout, doubled=()):
    (found,) = [each for each in table.view.suggestions if (each.layout, each.doubled) == (layout, list(doubled))]
    return found


def test_a_forgotten_stand_and_the_reveal_that_it_made_fail_are_mended_in_one_tap(table):
    play(table, 1, "TS 6C 8D TC reveal KS")
    first = table.view.suggestions[0]
    assert (first.role, first.layout, first.text.en) == (
        "dealer",
        {"1": [[1, 3]], "dealer": [[2, 4, 5]]},
        "Seat 1 stands. The dealer reveals.",
    )
    assert [dict(key) for key in first.keys] == [
        {"decision": "stand", "seat": 1, "before": 5},
        {"decision": "reveal", "seat": None, "before": 5},
    ]
    table.do("mend", suggestion=1)
    assert (table.nets, table.of_type("payout_reversed"), table.view.alarms) == ({1: 10}, [], [])
    assert [each["do"] for each in table.of_type("dealer_intervened")] == ["mend"]


@pytest.mark.parametrize("unseen", ["KS next", "KS next next", "KS reveal", "2S next KS double"])
def test_keys_pressed_without_seeing_the_hold_lose_no_picture(table, unseen):
    play(table, 1, f"TS 6C 8D 8C reveal {unseen}")
    bank = [2, 4, 5, 6] if "2S" in unseen else [2, 4, 5]
    table.do("mend", suggestion=pictured(table, {"1": [[1, 3]], "dealer": [bank]}).suggestion)
    assert (table.nets, table.view.alarms) == ({1: 10}, [])


def test_a_forgotten_reveal_needs_no_supervisor_however_many_cards_followed(table):
    play(table, 1, "TS 2H 9D 3C next 2S 4S 9S")
    assert "mend" in table.view.actions
    table.do("mend", suggestion=pictured(table, {"1": [[1, 3]], "dealer": [[2, 4, 5, 6, 7]]}).suggestion)
    assert table.nets == {1: -10}


@pytest.mark.parametrize("then", ["next reveal", "move_card"])
def test_a_stand_that_is_found_two_hits_later_even_after_move_card(table, then):
    play(table, 2, f"TS 5H 9C 3D 4H TC 2S 5D {then}")
    table.do("mend", suggestion=pictured(table, {"1": [[1, 4]], "2": [[2, 5, 7, 8]], "dealer": [[3, 6]]}).suggestion)
    assert (table.hand(1), table.hand(2)) == ("TS 3D", "5H 4H 2S 5D")


def test_the_dealer_can_ask_when_the_table_has_seen_nothing(table):
    play(table, 2, "TS 5H 9C 3D 4H TC 2S 5D")
    assert table.view.suggestions == []
    table.do("suggest")
    assert pictured(table, {"1": [[1, 4]], "2": [[2, 5, 7, 8]], "dealer": [[3, 6]]}).role == "dealer"


def test_a_hit_on_hard_17_brings_suggestions_and_its_bust_waits(table):
    play(table, 2, "TS 5H 9C 9D 4H TC KD")
    assert (table.phase, table.paid) == ("playing", {})
    assert table.view.suggestions[0].layout == {"1": [[1, 4]], "2": [[2, 5, 7]], "dealer": [[3, 6]]}
    table.do("mend", suggestion=1)
    assert (table.paid, table.view.suggestions) == ({}, [])
    table.refuses("back")


def test_a_forgotten_close_of_insurance(table):
    play(table, 1, "TS AH 2D 9C 5S")
    table.do("mend", suggestion=pictured(table, {"1": [[1, 3, 5]], "dealer": [[2, 4]]}).suggestion)
    assert (table.phase, table.hand(1)) == ("playing", "TS 2D 5S")


@pytest.mark.parametrize(
    ("seats", "script", "layout", "doubled", "nets"),
    [
        pytest.param(1, "6S 9C 5D TC 9S reveal", {"1": [[1, 3, 5]], "dealer": [[2, 4]]}, [1], {1: 20}, id="added"),
        pytest.param(
            2,
            "TS 6H 9C 3D 5H TC double 4S reveal",
            {"1": [[1, 4]], "2": [[2, 5, 7]], "dealer": [[3, 6]]},
            [2],
            {1: -10, 2: -20},
            id="moved",
        ),
    ],
)
def test_a_double_is_the_supervisors_to_add_or_move(table, seats, script, layout, doubled, nets):
    found = pictured(play(table, seats, script), layout, doubled)
    table.refuses("mend", "forbidden", suggestion=found.suggestion)
    table.do("mend", role="supervisor", suggestion=found.suggestion)
    assert table.nets == nets


def test_once_the_dealers_cards_are_shown_only_a_supervisor_mends(table):
    play(table, 2, "TS 5H 2C 9D 4H TC KD next reveal")
    assert {each.role for each in table.view.suggestions} == {"supervisor"}
    assert ("mend" in table.view.actions, "mend" in table.view.supervisor_actions) == (False, True)


@pytest.mark.parametrize(
    "script", ["TS 5H 9C 9D 5D {0} split {1} next {2} next reveal {3}", "TS 5H 6C 9D 4H {0} next reveal {1} {2}"]
)
def test_suggestions_do_not_depend_on_any_card_that_is_not_public(make_table, script):
    views = [
        play(make_table(), 2, script.format(*cards.split())).view
        for cards in ("TC KD KH QS", "2C 2D AH 3S", "AC 7D 5S 6S")
    ]
    assert views[0].suggestions
    assert views[0] == views[1] == views[2]


def test_a_picture_that_the_real_cards_contradict_is_played_only_as_far_as_it_is_true(table):
    play(table, 2, "TS 5H AH 3D 4H 9C KD 2D")
    table.do("mend", suggestion=pictured(table, {"1": [[1, 4, 7, 8]], "2": [[2, 5]], "dealer": [[3, 6]]}).suggestion)
    assert (table.hand(1), table.view.hold.code, table.has_published("2D")) == ("TS 3D KD", "out_of_step", False)


def test_a_tap_on_a_picture_that_has_since_changed_is_stale(table):
    turn = play(table, 2, "TS 5H 9C 9D 4H TC KD").view.turn
    table.press("reveal")
    table.refuses("mend", "stale", suggestion=1, turn=turn)
    table.refuses("mend", suggestion=9)


def test_working_them_out_gives_way_and_goes_on(table):
    play(table, 7, "2S 2H 2D 2C 3S 3H 3D 9C 4S 4H 4D 4C 5S 5H 5D TC next next next next next next reveal")
    suggestions = table.engine.table.suggestions
    tries = 1
    while not suggestions.think(lambda: True):
        tries += 1
    at_once = table.view.suggestions
    table.restart()
    table.do("resume")
    table.press("reveal")
    assert tries > 5
    assert at_once == table.view.suggestions != []


def test_a_forgotten_buy_in_stud(stud):
    stud.bet(1, 10)
    stud.deal("3H 3D 8S 8C 2H AD KD 4C 6S 9C")
    stud.chips("1.raise")
    stud.deal("8D")
    (only,) = stud.view.suggestions
    stud.do("mend", role=only.role, suggestion=1)
    assert (only.role, stud.hand(1)) == ("supervisor", "- - - - - 8D")


def test_when_surplus_cards_keep_coming_one_mend_starts_the_count_afresh(make_table):
    table = make_table(rules={"decks": 1})
    play(table, 1, "TS 9H TD KC next reveal next")
    play(table, 1, "TS")
    assert table.view.suggestions == []
    table.do("ruling", remedy="play_on")
    table.deal("9H")
    assert "New shoe" in table.view.hold.cause.en
    table.refuses("mend", "forbidden", suggestion=1)
    table.do("mend", role="supervisor", suggestion=1)
    play(table, 0, "TD KC next reveal")
    assert (table.nets, table.alarms, table.view.shoe.drawn) == ({1: 10}, ["surplus_card"] * 2, 4)


@pytest.mark.parametrize("hole", ["KC", "5C"])
def test_a_missed_close_of_insurance_is_suggested_where_the_peek_may_have_ended_play(make_table, hole):
    table = play(make_table(rules={"peek": "ace"}), 1, f"TS AH 8D {hole} reveal")
    assert [key.decision for key in table.view.suggestions[0].keys] == ["next", "reveal"]
    table.do("mend", suggestion=1)
    assert (table.phase, table.has_published(hole)) == (("paying", True) if hole == "KC" else ("playing", False))


def test_suggestions_follow_the_chips_so_that_a_restart_finds_the_same(stud, caplog):
    stud.bet(1, 10)
    stud.deal("3H 3D 8S 8C 2H AD KD 4C 6S 9C")
    stud.do("suggest")
    before = stud.view
    stud.chips("1.raise")
    after = stud.view
    assert before.suggestions != after.suggestions
    assert before.turn != after.turn
    stud.do("mend", role="supervisor", suggestion=1)
    stud.restart()
    assert not caplog.records
