"""A shoe that plays the game itself, where its reports meet outages, rulings and corrections."""

import pytest

from croupier.table.inputs import LinkDown, LinkUp
from tests.games.baccarat.test_second_opinion import AT_ONCE, DRAWS, LATER, VALUES, player, winners


def replug(table):
    table.feed(LinkDown("shoe"))
    table.feed(LinkUp("shoe", {}))


@pytest.mark.parametrize("heard_again", ["b1 p2 b2", "p2 b2", "b2"])
def test_the_next_rounds_values_do_not_go_to_a_round_whose_end_an_outage_swallowed(open_table, heard_again):
    table, shoe = open_table(sensors=True)
    shoe.say(DRAWS)
    replug(table)
    shoe.say(f"{heard_again} I:p1=AS I:b1=8H I:p2=6D I:b2=KC G:banker")
    table.do("resume")
    assert (player(table), table.hand(), table.view.hold.code) == ("- -", "- -", "shoe_disagrees")
    for card in ("9S", "2H", "KD", "5C"):
        table.do("key_card", card=card)
    assert table.nets == {1: 100}


def test_a_round_whose_first_card_an_outage_swallowed_with_the_last_result_keeps_its_places(open_table):
    table, shoe = open_table(sensors=True)
    shoe.say(AT_ONCE)
    replug(table)
    shoe.say("b1=8H p2=6D b2=KC G:banker")
    table.do("ruling", remedy="next_round")
    table.do("key_card", card="AS")
    assert (player(table), table.hand(), winners(table)) == ("AS 6D", "8H KC", ["player", "banker"])


@pytest.mark.parametrize("is_used", [True, False])
def test_chips_put_down_after_the_next_round_was_dealt_are_late_however_late_the_ruling(open_table, is_used):
    table, shoe = open_table(sensors=True)
    shoe.say(f"{DRAWS} d:burn0 i:p1=9S {VALUES} G:player")
    table.lift("1.player")
    table.chips("2.player")
    shoe.say(f"{'R:' * is_used}{LATER} G:player")
    table.chips("3.player")
    table.do("ruling", remedy="next_round")
    if not is_used:
        table.do("correct", change="strike", n=1)
    assert set(table.nets) == {2}


def test_two_overdrawn_cards_that_are_kept_are_each_dealt_once(open_table):
    table, shoe = open_table(sensors=True)
    shoe.say(f"{AT_ONCE} d:burn0=8S d:burn0=3H G:player")
    table.do("ruling", remedy="next_round")
    shoe.say("R:p1=8S R:b1=3H p2=QD b2=4C G:player")
    assert (winners(table), table.alarms, table.view.shoe.drawn) == (["player"] * 2, ["unexpected_card"], 8)


def test_burning_a_card_that_only_the_shoe_wanted_leaves_the_next_rounds_cards(open_table):
    table, shoe = open_table(sensors=True)
    shoe.say(f"{AT_ONCE} p3=7S G:banker {LATER} G:player")
    table.do("ruling", remedy="burn")
    table.do("ruling", remedy="next_round")
    assert winners(table) == ["player"] * 2


def test_a_correction_supplies_a_value_that_never_came(open_table):
    table, shoe = open_table(sensors=True)
    shoe.say(f"{DRAWS} I:p1=9S I:p2=KD I:b2=5C G:player")
    table.do("correct", change="replace", n=2, card="2H")
    assert (table.phase, winners(table), table.view.shoe.drawn) == ("paying", ["player"], 4)


def test_a_late_value_does_not_overwrite_one_that_a_person_gave(open_table):
    table, shoe = open_table(sensors=True)
    shoe.say(DRAWS)
    table.do("correct", change="move", n=2, before=1)
    table.do("key_card", n=2, card="9S")
    shoe.say("I:b1=3H")
    assert (player(table).split()[0], table.has_published("3H")) == ("9S", False)
    assert "shoe_disagrees" in table.alarms


def test_a_value_that_is_keyed_for_a_face_down_card_stays_secret(open_table):
    table, shoe = open_table(sensors=True, deal="face_down")
    shoe.say(DRAWS)
    table.do("key_card", n=3, card="KD")
    table.do("correct", change="replace", n=4, card="5C")
    assert not any(map(table.has_published, ("KD", "5C")))


def test_a_late_burn_takes_only_its_own_overdraw_though_the_shoe_has_since_reused_another(open_table):
    table, shoe = open_table(sensors=True)
    shoe.say(f"{DRAWS} d:burn0 i:p1=4H {VALUES} G:player")
    shoe.say(f"{DRAWS} d:burn0 i:p1=9S {VALUES} G:player")
    shoe.say(f"R:{LATER} G:player")
    table.do("ruling", remedy="burn")
    for _round in range(2):
        table.do("ruling", remedy="next_round")
    assert (winners(table), player(table)) == (["player"] * 3, "9S KD")


def test_a_kept_overdraw_that_the_shoe_does_not_use_is_the_card_that_is_burnt(open_table):
    table, shoe = open_table(sensors=True)
    shoe.say(f"{DRAWS} d:burn0 i:p1=4H {VALUES} G:player")
    table.do("ruling", remedy="next_round")
    shoe.say(f"{LATER} G:player")
    table.do("ruling", remedy="burn")
    assert (winners(table), player(table), table.view.alarms) == (["player"] * 2, "9S KD", [])
