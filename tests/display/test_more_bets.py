"""Bets behind and for the dealer, the house's own side bets, and three-card poker, on both screens."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.display.moments import MORE_BETS, everyone_bets
from tests.support.virtual import play

pytestmark = pytest.mark.needs("chromium")

ORDERS = ".line[data-order]"


@pytest.fixture
def crowded(make_table):
    """Seat 1 has a player, two people behind and a bet for the dealer."""
    table = make_table(sensors=False, rules=MORE_BETS)
    for spot, amount in (("main", 10), ("behind", 20), ("behind_2", 5), ("tip", 2)):
        table.bet(1, amount, spot)
    return table


@pytest.fixture
def side_bet(make_table):
    table = make_table(sensors=False, rules=MORE_BETS)
    table.bet(1, 10)
    table.bet(1, 5, "twenty")
    return play(table, "QH 9S KH KC")


def sign_in(dealer):
    dealer("[name=name]").fill("ann")
    dealer.tap(".sign-in [type=submit]")


def test_each_bettor_is_staked_by_keypad_or_touch_within_their_own_limits(make_table, open_stage):
    dealer = open_stage(make_table(sensors=False, rules=MORE_BETS))
    dealer.keys("1 10↵ 1 20++↵")
    for spot, least in (("behind_2", "5"), ("tip", "1")):
        dealer.tap("[data-seat='1']")
        dealer.tap(f".tabs [data-spot={spot}]")
        expect(dealer(".chip").first).to_have_text(least)
        dealer.tap(".chip >> nth=0")
    expect(dealer("[data-seat='1'] .stack")).to_have_text(["Bet10", "B120", "B25", "Tip1"])


def test_those_who_follow_a_double_are_paid_for_it_each_by_one_order(crowded, open_stage):
    dealer = open_stage(play(crowded, "6S 7H 5D KC"))
    dealer.keys("* +1")
    dealer.tap("#bar [data-do=follow]")
    expect(dealer("[data-follow]")).to_have_count(3)
    dealer.tap("[data-follow=tip]")
    expect(dealer(".others .stack")).to_have_text(["B1+40", "B25", "Tip+4"])
    dealer.play("9S reveal")
    expect(dealer(ORDERS)).to_have_text(["1Bet + Double 1:1▲ 20", "2B1▲40", "3B2▲5", "4Tip▲4"])
    expect(open_stage(crowded, "/players?lang=fr")(".line.brief")).to_have_text(["D1+40", "D2+5", "Pb+4"])


def test_insurance_is_followed_from_the_seat_in_full_or_for_less(crowded, open_stage):
    dealer = open_stage(play(crowded, "TS AH 9D KC"))
    dealer.keys("1↵ 1 4*1 1*0")
    expect(dealer(".others .stack")).to_have_text(["B1+24", "B2+7.50", "Tip+3"])


def test_a_card_closes_the_following_aloud_and_the_supervisor_puts_it_in(crowded, open_stage):
    dealer = open_stage(play(crowded, "6S 7H 5D KC"))
    dealer.keys("* +")
    dealer.play("9S")
    expect(dealer("#toast")).to_contain_text("Seat 1: no follow was recorded")
    dealer.keys("1 - 05")
    assert ([each["do"] for each in dealer.sent], dealer.heard()) == (["double"], True)
    dealer("[name=change]").select_option("insert")
    dealer("[name=what]").select_option("follow")
    dealer("[name=recorded]").select_option(label="Seat 1 · Double · Behind")
    dealer("[name=reason]").fill("Missed")
    dealer("[name=reason]").press("Enter")
    sign_in(dealer)
    expect(dealer(".others .stack").first).to_have_text("B1+40")


@pytest.mark.parametrize("script", ["8S 7H 8D KC split 3S", "6S AH 5D 9C next"])
@pytest.mark.parametrize("keys", ["1*1↵", "1 5*1↵", "1*1 1*2↵"])
def test_a_follow_that_is_keyed_too_late_is_never_a_double_for_less(crowded, open_stage, script, keys):
    dealer = open_stage(play(crowded, script))
    assert "double" in crowded.view.actions
    dealer.keys(keys)
    expect(dealer("#toast")).to_contain_text("Seat 1: no follow was recorded")
    assert (dealer.sent, dealer.heard()) == ([], True)


def test_where_bets_can_follow_a_double_for_less_takes_a_second_star(crowded, open_stage):
    dealer = open_stage(play(crowded, "6S 7H 5D KC"))
    dealer.keys("1**5↵")
    assert [(each["do"], each["amount"]) for each in dealer.sent] == [("double", 500)]


def test_following_insurance_at_a_blackjack_does_not_take_even_money(make_table, open_stage):
    table = make_table(sensors=False, rules=MORE_BETS | {"even_money": True})
    table.bet(1, 10)
    table.bet(1, 20, "behind")
    dealer = open_stage(play(table, "AS AH KD 9C"))
    dealer.keys("1*1")
    assert [(each["do"], each.get("spot")) for each in dealer.sent] == [("follow", "behind")]
    dealer.keys("1**")
    assert dealer.sent[-1]["do"] == "even_money"


def test_after_a_split_each_bettor_is_shown_on_their_own_hands(crowded, open_stage):
    dealer = open_stage(play(crowded, "8S 7H 8D KC"))
    dealer.keys("/ +1")
    dealer.play("8H")
    dealer.keys("/ +2")
    dealer.play("3S")
    dealer.keys("* +1")
    for screen in (dealer, open_stage(crowded, "/players")):
        expect(screen(".others .on-hands")).to_have_text(["hands 1+, 3", "hands 1, 2", "hand 1"])


def test_a_question_of_who_followed_is_answered_from_the_seat(crowded, open_stage):
    dealer = open_stage(play(crowded, "6S 6H 5D KC KD reveal TS"))
    dealer.wait(1000)
    dealer.keys(str(next(each.suggestion for each in crowded.view.suggestions if each.doubled)))
    expect(dealer("#hold")).to_contain_text("For each bet that followed")
    assert dealer.overflows() == []
    dealer.wait(1000)
    dealer.keys("12 +*")
    assert (crowded.phase, [each["spot"] for each in crowded.of_type("bet_followed")]) == ("paying", ["behind_2"])


def test_the_players_page_never_adds_one_bettors_result_to_anothers(crowded, open_stage):
    play(crowded, "TS 7H KD KC next reveal")
    crowded.do("revise", change="replace", n=2, card="QH")
    crowded.do("revise", change="replace", n=3, card="2D")
    players = open_stage(crowded, "/players")
    expect(players(".line")).to_have_text(["Revised, in all▼ −10", "B1−20", "B2−5", "Tip−2"])


def test_someone_behind_is_seated_and_buys_in(crowded, open_stage):
    crowded.do("open_table", amount=1000)
    dealer = open_stage(crowded)
    dealer.keys("05")
    dealer.tap("[data-section=table]")
    dealer.tap("[data-remedy=seat_player]")
    dealer("[name=seat]").select_option(label="Seat 1 · Behind 2")
    dealer("[name=loyalty]").fill("77")
    dealer("[name=loyalty]").press("Enter")
    dealer.tap("[data-review=confirm]")
    sign_in(dealer)
    dealer.keys(". 200 +1 // *")
    (bought,) = crowded.of_type("bought_in")
    assert (bought["bettor"], bought["player"], bought["amount"]) == ("behind_2", "77", 20_000)


def test_a_win_is_keyed_changed_and_taken_back(side_bet, open_stage):
    dealer = open_stage(side_bet)
    for keys, wins in (("1.1", {"twenty": "any"}), ("1./", {}), ("1.2", {"twenty": "suited"})):
        dealer.keys(keys)
        assert side_bet.view.seats[0].wins == wins
    dealer.play("next reveal")
    assert side_bet.nets == {1: 60}


def test_a_win_is_taken_until_the_next_first_card(side_bet, open_stage):
    dealer = open_stage(play(side_bet, "next reveal next"))
    dealer.tap("[data-seat='1']")
    dealer.tap("[data-do=win]")
    dealer.tap("[data-row=any]")
    expect(dealer(ORDERS)).to_contain_text(["▲ 25"])  # The stake had been collected.
    for screen in (dealer, open_stage(side_bet, "/players")):
        expect(screen("#page")).not_to_contain_text("Revised")
    side_bet.bet(1, 10)
    dealer.sync().keys("1.")
    dealer.play("2S")
    expect(dealer("#toast")).to_contain_text("Seat 1: no win was recorded")
    assert len(side_bet.of_type("win_keyed")) == 1


def test_a_win_at_a_seat_with_no_side_bet_is_never_a_stake(crowded, open_stage):
    dealer = open_stage(crowded)
    dealer.keys("1.2↵")
    expect(dealer("#toast")).to_contain_text("No side bet can win there now")
    assert dealer.sent == []


def confirm_a_jackpot(dealer):
    dealer("[name=amount]").fill("12500")
    dealer("[name=amount]").press("Enter")
    dealer.tap("[data-review=confirm]")


def test_a_jackpot_does_not_pass_to_a_round_that_begins_during_the_sign_in(side_bet, open_stage):
    dealer = open_stage(play(side_bet, "next reveal next"))
    dealer.keys("1.3")
    confirm_a_jackpot(dealer)
    side_bet.bet(1, 10)
    side_bet.bet(1, 5, "twenty")
    dealer.play("2S 9S 3H KC")
    sign_in(dealer)
    expect(dealer(".problem")).to_contain_text("Use Adjust")
    assert side_bet.of_type("win_keyed") == []


def test_a_jackpot_that_is_confirmed_late_is_an_adjustment_through_the_cage(side_bet, open_stage):
    play(side_bet, "next reveal next")
    side_bet.bet(1, 10)
    dealer = open_stage(play(side_bet, "2S 9S 3H KC"))
    dealer.keys("05")
    dealer.tap("[data-remedy=adjust]")
    dealer("[name=seat]").select_option("1")
    dealer("[name=cage]").select_option("true")
    dealer("[name=reason]").fill("Confirmed by surveillance")
    assert dealer.overflows() == []
    confirm_a_jackpot(dealer)
    sign_in(dealer)
    expect(dealer("#toast")).to_contain_text("the cage pays a jackpot of 12,500")
    (adjusted,) = side_bet.of_type("round_adjusted")
    assert (adjusted["round"], adjusted["amount"], adjusted["cage"]) == (1, 1_250_000, 1_250_000)


def test_a_jackpot_takes_a_supervisor_and_is_no_order(side_bet, open_stage):
    dealer = open_stage(side_bet)
    dealer.keys("1.3")
    dealer("[name=amount]").fill("12500")
    dealer("[name=amount]").press("Enter")
    expect(dealer(".review")).to_contain_text("Seat 1 · Twenty · Royal")
    dealer.tap("[data-review=confirm]")
    sign_in(dealer)
    dealer.play("next reveal")
    expect(dealer(ORDERS)).to_have_text(["1Bet 1:1▲ 10"])
    expect(dealer(".line[data-spot=twenty]")).to_have_text("Twenty+12,500from the cage")


def test_the_question_of_what_has_moved_fits_with_four_orders_at_every_seat(make_table, open_stage):
    table = make_table(sensors=False, rules=MORE_BETS)
    everyone_bets(table, 125)
    play(table, "TS TH TD TC JS JH JD 9C KS KH KD KC QS QH QD 9H" + " next" * 7 + " reveal")
    dealer = open_stage(table, "/dealer?lang=fr")
    dealer.keys("05")
    dealer.tap("[data-remedy=revise]")
    dealer("[name=n]").select_option("16")
    dealer("[name=card]").select_option("8H")
    dealer("[name=reason]").fill("Misread")
    dealer("[name=reason]").press("Enter")
    expect(dealer(".moved [data-seat='7']")).to_contain_text("D2")
    assert dealer.overflows() == []


def test_the_numbers_of_many_orders_stand_clear_of_each_other_and_of_their_names(make_table, open_stage):
    table = make_table(sensors=False, rules=MORE_BETS)
    everyone_bets(table, 125)
    play(table, "TS TH TD TC JS JH JD 9C KS KH KD KC QS QH QD 9H" + " next" * 7 + " reveal")
    dealer = open_stage(table)
    numbers, names = (
        [each.bounding_box() for each in dealer(f"[data-seat='7'] {ORDERS} {part}").all()] for part in ("i", "span")
    )
    assert len(numbers) == 4
    assert min(below["y"] - above["y"] - above["height"] for above, below in pairwise(numbers)) >= 3
    assert min(name["x"] - number["x"] - number["width"] for number, name in zip(numbers, names, strict=True)) >= 2


def test_the_placard_has_french_surrender_and_the_keyed_bets_pay_table(side_bet, open_stage):
    players, shown = open_stage(side_bet, "/players?lang=fr"), ""
    for _rule in side_bet.view.placard.rules:
        players.wait(6000)
        shown += players("#rules").inner_text() + players("#pays").text_content()
    assert "sauf contre un as" in shown
    assert "Suited10:1RoyalJackpot" in shown


def test_with_the_settings_off_nothing_of_them_shows(make_table, open_stage):
    table = make_table(sensors=False)
    table.do("open_table", amount=1000)
    table.bet(1, 10)
    dealer, shown = open_stage(play(table, "6S 7H 5D KC")), ""
    for keys in ("*", "1", "- .", "- 05"):
        dealer.keys(keys)
        shown += dealer("body").text_content()
    dealer.play("9S reveal")
    dealer.tap("[data-remedy=adjust]")
    shown += dealer("body").text_content() + open_stage(table, "/players")("body").text_content()
    assert "A decision" in shown
    assert [word for word in ("ollow", "ehind", "Tip", "ackpot", "Bettor", "Seated", "Side bet") if word in shown] == []


def test_three_card_poker_is_played_by_keypad_and_shows_no_card_early(make_table, open_stage):
    table = make_table("three_card", sensors=False, rules={"deal": "packets"})
    dealer, players = open_stage(table), open_stage(table, "/players")
    dealer.keys("1 10↵ 1 5+↵ 2 10↵")
    dealer.play("JS QD KH AC 9C 2C AS 2D 3S")
    dealer.keys("* /")
    assert dealer.cards_drawn() == players.sync().cards_drawn() == set()
    dealer.keys("+")
    assert players.sync().cards_drawn() == {"JS", "QD", "KH", "AS", "2D", "3S"}
    assert table.nets == {1: 60, 2: -10}
    expect(dealer(f"[data-seat='1'] {ORDERS} b")).to_have_text(["▲ 20", "▲ 30", "▲ 10"])
