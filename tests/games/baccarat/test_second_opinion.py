"""A shoe that plays the game itself, in both of its modes."""

import random

import pytest
from pydantic import ValidationError

from croupier.cards import DECK
from croupier.config.table import TableConfig
from croupier.games.baccarat.rules import POINTS
from croupier.table.inputs import NoRead
from croupier_drivers.shoes.angeleye import whole_reports
from croupier_drivers.simulated.angeleye import AngelEyeReports
from tests.faults.posted import baccarat_round
from tests.games.baccarat.angel_eye import AngelEye
from tests.support.configs import sections

# The player wins, 9 to 7.
AT_ONCE = "p1=9S b1=2H p2=KD b2=5C"
DRAWS, VALUES = "p1 b1 p2 b2", "I:p1=9S I:b1=2H I:p2=KD I:b2=5C"
LATER = f"{DRAWS} {VALUES}"
PLAIN_RULES = {"commission": "five_percent", "tie_pays": 8, "pair_pays": 11}
both_deals = pytest.mark.parametrize("deal", ["face_up", "face_down"])


def player(table):
    return " ".join(card.card or "-" for card in table.view.other_hands["player"].cards)


def winners(table):
    return [event["winner"] for event in table.of_type("round_settled")]


@pytest.mark.parametrize("round_", [AT_ONCE, LATER])
@pytest.mark.parametrize(("result", "alarms"), [("player", []), ("banker", ["shoe_disagrees"])])
@pytest.mark.parametrize("keys", [[], ["next"]])
def test_the_shoes_result_is_compared_with_ours_and_decides_nothing(open_table, round_, result, alarms, keys):
    table, shoe = open_table()
    shoe.say(round_)
    table.do(*keys)
    shoe.say(f"G:{result}")
    assert (table.nets, table.alarms) == ({1: 100}, alarms)


@both_deals
def test_the_first_draw_closes_the_bets_and_each_card_lies_in_its_hand_until_its_value_comes(open_table, deal):
    table, shoe = open_table(deal=deal)
    shoe.say("p1")
    assert [(e["type"], e.get("to")) for e in table.events[-2:]] == [("round_started", None), ("card_drawn", "player")]
    table.refuses("bet", seat=2, spot="banker", amount=20)
    shoe.say("b1 p2 b2 p3 b3")
    assert (player(table), table.hand(), table.view.aside, table.phase) == ("- - -", "- - -", [], "dealing")
    shoe.say("I:p1=2S I:b1=3H I:p2=3D I:b2=KC I:p3=QS I:b3=4D G:banker")
    assert (player(table), table.hand(), table.nets, table.alarms) == ("2S 3D QS", "3H KC 4D", {1: -100}, [])
    assert table.view.shoe.drawn == 6


def test_a_restart_between_the_draws_and_the_values_loses_nothing(open_table):
    table, shoe = open_table()
    shoe.say(DRAWS)
    table.restart()
    shoe.say(f"{VALUES} G:player")
    table.do("resume")
    assert (table.nets, table.alarms) == ({1: 100}, ["interrupted"])


def test_values_can_be_keyed_when_the_shoe_has_died(open_table):
    table, shoe = open_table()
    shoe.say(DRAWS)
    table.refuses("key_card")
    for card in ("9S", "2H", "KD", "5C"):
        table.do("key_card", card=card)
    assert (table.nets, table.alarms) == ({1: 100}, [])


@pytest.mark.parametrize("stray", ["I:p3=AS", "I:p1=AS"])
def test_a_value_for_no_card_or_another_value_for_a_card_raises_the_alarm_and_is_no_card(open_table, stray):
    table, shoe = open_table()
    shoe.say(f"{DRAWS} I:p1=9S {stray} I:b1=2H I:p2=KD I:b2=5C G:player")
    assert (table.nets, table.alarms, table.has_published("AS")) == ({1: 100}, ["shoe_disagrees"], False)


@pytest.mark.parametrize("then", ["G:player", "p1=AH"])
def test_a_lost_last_card_holds_the_table_and_the_next_rounds_card_does_not_complete_it(open_table, then):
    table, shoe = open_table()
    shoe.say(f"p1=9S b1=2H p2=KD {then}")
    assert (table.view.hold.code, winners(table), table.has_published("AH")) == ("shoe_disagrees", [], False)
    table.refuses("resume")
    table.do("key_card", card="5C")
    assert table.nets == {1: 100}


def test_a_correction_that_removes_the_need_for_a_card_ends_the_hold(open_table):
    table, shoe = open_table()
    shoe.say("p1=9S b1=2H p2=KD")
    table.feed(NoRead("damaged"))
    table.do("key_card", card="5C")
    table.do("next")
    shoe.say("p1=4S b1=2H p2=KD b2=5C G:player")
    table.do("correct", change="replace", n=1, card="9S")
    assert (winners(table), table.phase) == (["player", "player"], "paying")


@both_deals
@pytest.mark.parametrize("values_later", [False, True])
def test_whichever_report_is_lost_the_round_holds_and_then_ends_rightly(open_table, deal, values_later):
    (table, shoe), rng, said = open_table(deal=deal), random.Random(1), AngelEyeReports(values_later=values_later)
    for _ in range(40):
        table.do("new_shoe")
        cards, winner, _odds = baccarat_round(rng.sample(DECK, 6).pop, PLAIN_RULES)
        reports = whole_reports(b"".join(map(said.draw, cards)))[:: 3 if values_later else 1]
        del reports[lost := rng.randrange(len(reports) - 1)]
        settled = len(winners(table))
        shoe.send(b"".join(reports))
        while "reveal" in table.view.actions:
            table.do("reveal")
        assert (table.view.hold.code, len(winners(table))) == ("shoe_disagrees", settled)
        at = lost % len(cards)
        to_the_player = at in (0, 2) or (at == 4 and sum(POINTS[card] for card in cards[:3:2]) % 10 < 6)
        assert (
            f"card {at // 2 + 1} of the hand “{'Player' if to_the_player else 'Banker'}”" in table.view.hold.remedy.en
        )
        table.do("key_card", card=cards[at])
        while "reveal" in table.view.actions:
            table.do("reveal")
        assert winners(table)[settled:] == [winner]
        assert sorted(f"{player(table)} {table.hand()}".split()) == sorted(cards)
        table.do("next")


OVERDRAWN = f"{DRAWS} d:burn0 i:p1=7S {VALUES} G:player"


@both_deals
@pytest.mark.parametrize("rules_in_time", [True, False])
def test_an_overdraw_is_burnt_by_a_ruling_and_the_cards_that_follow_it_are_not(open_table, deal, rules_in_time):
    table, shoe = open_table(deal=deal)
    shoe.say(OVERDRAWN)
    assert (table.nets, table.view.hold.code) == ({1: 100}, "unexpected_card")
    shoe.say("" if rules_in_time else f"{LATER} G:player")
    table.do("ruling", remedy="burn")
    table.do("next") if rules_in_time else table.do("ruling", remedy="next_round")
    shoe.say(f"{LATER} G:player" if rules_in_time else "")
    assert (winners(table), table.has_published("7S"), table.view.shoe.drawn) == (["player"] * 2, False, 9)
    assert "shoe_disagrees" not in table.alarms


@both_deals
@pytest.mark.parametrize("value", ["", "i:p1=9S"])
@pytest.mark.parametrize("reports_before_the_ruling", [0, 1, 4, 9])
def test_an_overdraw_that_is_kept_opens_the_next_round_once(open_table, deal, value, reports_before_the_ruling):
    table, shoe = open_table(deal=deal)
    shoe.say(f"{DRAWS} d:burn0 {value} {VALUES} G:player")
    following = f"R:{LATER} G:player".split()
    shoe.say(" ".join(following[:reports_before_the_ruling]))
    table.wait(60_000)
    assert (table.phase, table.view.round) == ("held", 1)
    table.do("ruling", remedy="next_round")
    shoe.say(" ".join(following[reports_before_the_ruling:]))
    assert (winners(table), table.alarms, table.view.shoe.drawn) == (["player"] * 2, ["unexpected_card"], 8)


def test_an_overdraw_that_was_burnt_and_is_used_all_the_same_raises_the_alarm(open_table):
    table, shoe = open_table()
    shoe.say(OVERDRAWN)
    table.do("ruling", remedy="burn")
    table.do("next")
    shoe.say(f"R:{LATER} G:player")
    assert (winners(table), table.alarms) == (["player"] * 2, ["unexpected_card", "shoe_disagrees"])


def test_an_overdraw_that_was_kept_and_that_the_shoe_does_not_use_holds_the_table(open_table):
    table, shoe = open_table()
    shoe.say(OVERDRAWN)
    table.do("ruling", remedy="next_round")
    shoe.say(f"{LATER} G:player")
    assert (winners(table), table.view.hold.code) == (["player"], "unexpected_card")
    table.do("correct", change="strike", n=1)
    assert (winners(table), player(table)) == (["player"] * 2, "9S KD")


@pytest.mark.parametrize("at", range(4))
def test_a_card_from_outside_the_game_is_never_dealt_unasked(open_table, at):
    table, shoe = open_table()
    words = AT_ONCE.split()
    shoe.say(" ".join([*words[:at], "d:p1=7S", *words[at:], "G:player"]))
    assert (table.view.hold.code, winners(table)) == ("unexpected_card", [])
    table.do("ruling", remedy="burn")
    assert (table.nets, table.alarms, table.has_published("7S")) == ({1: 100}, ["unexpected_card"], False)


@pytest.mark.parametrize("begun", ["p1 b1", "p1=AS b1=AH"])
@pytest.mark.parametrize("given_up", ["S", "G:abandoned"])
@pytest.mark.parametrize("reports_before_the_void", [0, 2, 9])
def test_a_round_begun_again_is_voided_and_the_new_ones_cards_are_kept(
    open_table, begun, given_up, reports_before_the_void
):
    table, shoe = open_table()
    following = f"{LATER} G:player".split()
    shoe.say(" ".join([begun, given_up, *following[:reports_before_the_void]]))
    assert "begun it again" in table.view.hold.cause.en
    table.do("void")
    shoe.say(" ".join(following[reports_before_the_void:]))
    assert (winners(table), player(table), table.alarms) == (["player"], "9S KD", ["shoe_disagrees"])


def test_chips_put_down_after_the_new_rounds_first_card_are_late_however_late_the_void(make_table):
    table = make_table("baccarat", rules={"burn": 0})
    shoe = AngelEye(table)
    table.chips("1.player")
    shoe.say(f"p1=AS S {AT_ONCE}")
    table.chips("2.player")
    table.do("void")
    assert set(table.nets) == {1}


def test_a_start_between_rounds_changes_nothing(open_table):
    table, shoe = open_table()
    shoe.say(f"S {LATER} G:player S")
    assert (table.nets, table.alarms) == ({1: 100}, [])


@pytest.mark.parametrize("keys", [[], ["new_shoe"]])
def test_the_shoes_first_card_begins_a_new_shoe_once_and_is_the_only_burn_that_is_shown(open_table, keys):
    table, shoe = open_table(burn="first_card")
    shoe.say(f"first0=AC count0=JD {AT_ONCE} G:player")
    table.do("next", *keys)
    shoe.say("S first0=2C count1=JH count0=3D")
    assert (table.phase, table.view.scores, table.view.shoe.drawn, table.view.shoe.burn_card) == (
        "betting",
        [],
        3,
        "2C",
    )
    assert (len(table.of_type("shoe_changed")), table.alarms) == (1, [])
    assert not any(map(table.has_published, ("JD", "JH", "3D")))


def test_a_burn_is_not_shown_in_place_of_a_first_card_that_was_lost(open_table):
    table, shoe = open_table(burn="first_card")
    shoe.say(f"count1=JH count0=3D {AT_ONCE}")
    assert (table.nets, table.alarms, table.has_published("JH")) == ({1: 100}, ["shoe_disagrees"], False)


def test_a_table_that_starts_in_the_middle_of_a_shoe_burns_no_card_of_a_hand(open_table):
    table, shoe = open_table(burn="first_card")
    shoe.say(f"{LATER} G:player")
    assert (table.nets, table.alarms) == ({1: 100}, ["shoe_disagrees"])


def test_a_third_card_and_the_result_wait_for_a_reveal_that_is_late(open_table):
    table, shoe = open_table(deal="face_down")
    shoe.say("p1=2S b1=7H p2=3D b2=KC p3=QS G:banker")
    assert (table.view.prompt.code, table.has_published("2S")) == ("reveal", False)
    table.do("reveal")
    assert not table.has_published("QS")
    table.do("reveal")
    assert (table.nets, table.alarms) == ({1: -100}, [])


def test_a_read_through_counts_each_value_once(open_table):
    table, shoe = open_table()
    table.do("check_deck")
    shoe.say(f"{LATER} G:player {AT_ONCE}")
    assert (table.view.deck_check.read, table.view.deck_check.no_reads, table.alarms) == (8, 0, [])


def test_it_is_for_baccarat_alone_at_its_own_baud_rate():
    assert TableConfig.model_validate(sections("baccarat", shoe={"protocol": "angeleye"})).shoe.baud == 4800
    with pytest.raises(ValidationError, match=r"angeleye.*baccarat"):
        TableConfig.model_validate(sections("blackjack", shoe={"protocol": "angeleye"}))


def test_a_burn_on_relief_is_not_shown_at_a_table_that_started_in_mid_shoe(open_table):
    table, shoe = open_table(burn="first_card", burn_on_relief=True)
    shoe.say(f"{AT_ONCE} G:player")
    table.do("next")
    table.do("sign_on")
    table.do("key_card", card="7D")
    assert (table.has_published("7D"), table.phase) == (False, "betting")
