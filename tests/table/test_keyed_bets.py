"""The house's own side bets, whose wins the dealer keys."""

import pytest
from pydantic import ValidationError

from croupier.config.table import TableConfig
from tests.support.configs import sections
from tests.table.test_more_bets import orders

RULES = {"keyed_bets": {"twenty": {"any": 4, "suited": 10, "royal": "jackpot"}}}
TWENTY = {"seat": 1, "spot": "twenty"}
PUSH = "QH TH KH TC"


@pytest.fixture
def keyed(make_table):
    def make(cards=PUSH, game="blackjack", *, sensors=False, table=None):
        made = make_table(game, sensors=sensors, rules=RULES, table=table or {})
        made.do("open_table", amount=1000)
        made.bet(1, 10)
        made.bet(1, 5, "twenty")
        made.deal(cards)
        return made

    return make


def variance(table, tray):
    table.send("next")
    table.do("close_table", amount=tray)
    return table.of_type("table_closed")[0]["variance"]


def test_a_win_is_ordered_at_once_and_any_other_such_bet_loses_at_the_end(keyed):
    won, lost = keyed(), keyed()
    won.do("win", **TWENTY, row="suited")
    assert (orders(won), orders(lost), won.view.seats[0].wins) == ({"twenty": 50}, {}, {"twenty": "suited"})
    for table in (won, lost):
        table.do("stand", "reveal")
    assert (won.nets, lost.nets, variance(won, 950), variance(lost, 1005)) == ({1: 50}, {1: -5}, 0, 0)


def test_it_is_on_the_placard(keyed):
    posted = keyed("").view.placard.pay_tables[-1]
    assert (posted.title.fr, [row.odds for row in posted.rows]) == ("Twenty", ["4:1", "10:1", "Jackpot"])


def test_a_wrong_win_is_refused_by_name(keyed):
    table = keyed("")
    assert "from the deal" in table.refuses("win", **TWENTY, row="any")
    table.deal(PUSH)
    assert "no row pair. Its rows are any, suited, royal" in table.refuses("win", **TWENTY, row="pair")
    assert "Seat 2 has no bet in play on Twenty" in table.refuses("win", seat=2, spot="twenty", row="any")
    assert "thirty is not one" in table.refuses("win", seat=1, spot="thirty", row="any")
    assert "Bet is not one" in table.refuses("win", seat=1, spot="main", row="any")
    table.refuses("win", "bad_amount", **TWENTY, row="any", amount=20)
    table.refuses("win", "forbidden", role="platform", **TWENTY, row="any")
    table.refuses("clear_win", **TWENTY)
    table.do("win", **TWENTY, row="any")
    assert "paid once" in table.refuses("win", **TWENTY, row="any")


def test_a_mistaken_win_is_replaced_or_taken_back(keyed):
    table = keyed("QH TH 2H TC")
    table.do("win", **TWENTY, row="suited")
    table.do("back")
    assert (orders(table), table.view.seats[0].wins) == ({}, {})
    table.do("win", **TWENTY, row="suited")
    table.deal("8S")
    table.do("win", **TWENTY, row="any")
    assert orders(table) == {"twenty": -30}
    table.do("clear_win", **TWENTY)
    table.do("stand", "reveal")
    assert table.nets == {1: -5}


@pytest.mark.parametrize(("then", "order"), [("", 50), ("next", 55), ("next restart", 55)])
def test_after_settlement_a_win_is_an_adjustment_and_orders_what_is_still_owed(keyed, then, order):
    table = keyed()
    table.do("stand", "reveal")
    for step in then.split():
        table.restart() if step == "restart" else table.do(step)
    assert table.view.seats[0].can_win == ["twenty"]
    table.do("win", **TWENTY, row="suited")
    table.restart()
    table.refuses("win", **TWENTY, row="suited")
    (adjusted,) = table.of_type("round_adjusted")
    assert (adjusted["round"], adjusted["amount"], adjusted["keyed_win"]) == (1, 5500, True)
    assert (orders(table), variance(table, 950)) == ({"twenty": order}, 0)


def test_a_late_win_leaves_the_next_rounds_bets_alone_and_ends_with_its_first_card(keyed):
    table = keyed()
    table.do("stand", "reveal", "next")
    table.bet(1, 25)
    table.do("win", **TWENTY, row="any")
    table.deal("2S")
    table.refuses("win", **TWENTY, row="suited")
    assert [(bet["spot"], bet["amount"]) for bet in table.of_type("round_started")[1]["bets"]] == [("main", 2500)]


def test_a_revision_of_the_cards_keeps_a_keyed_win(keyed):
    table = keyed()
    table.do("win", **TWENTY, row="any")
    table.do("stand", "reveal", "next")
    table.restart()
    table.do("revise", change="replace", n=2, card="9H")
    assert [each["amount"] for each in table.of_type("round_adjusted")] == [1000]


@pytest.mark.parametrize("is_late", [False, True])
def test_a_supervisor_gives_a_jackpot_and_the_cage_pays_it(keyed, is_late):
    table = keyed(table={"max_payout": 1000, "alert_payout": 500})
    table.do(*["stand", "reveal"] * is_late)
    table.refuses("win", "forbidden", **TWENTY, row="royal", amount=25_000)
    table.refuses("win", "bad_amount", role="supervisor", **TWENTY, row="royal")
    table.do("win", role="supervisor", **TWENTY, row="royal", amount=25_000)
    table.refuses("back")
    table.refuses("clear_win", "forbidden", **TWENTY)
    table.refuses("win", "forbidden", **TWENTY, row="any")
    table.do(*["stand", "reveal"] * (not is_late))
    line = table.view.payouts[-1]
    assert (line.net, line.cage, line.odds, orders(table)) == (2_500_000, 2_500_000, None, {})
    table.do("next")
    table.restart()
    table.do("revise", change="replace", n=2, card="TD")
    assert (table.view.payouts[-1].cage, variance(table, 1000), table.alarms) == (2_500_000, 0, ["large_payout"])


def test_the_dealer_may_collect_it_after_the_deal_and_a_void_gives_it_back(keyed):
    table = keyed(sensors={"wiring": ["1.main", "1.twenty"]})
    table.lift("1.twenty")
    table.do("stand", "void")
    assert (orders(table), table.alarms) == ({"twenty": 5}, [])


def test_one_that_was_collected_early_is_not_ordered_again(keyed):
    table = keyed(sensors={"wiring": ["1.main", "1.twenty"]})
    table.lift("1.twenty")
    table.do("stand", "reveal")
    assert (table.nets, orders(table), table.alarms) == ({1: -5}, {}, [])


def test_at_baccarat_it_needs_no_other_bet(keyed):
    table = keyed("", "baccarat")
    table.bet(2, 1, "twenty")
    table.deal("9S 8H KD KC")
    table.do("win", seat=2, spot="twenty", row="any")
    assert (orders(table), variance(table, 991)) == ({"player": 10, "twenty": 4}, 0)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"insurance": {"any": 4}}, "'insurance' is already a spot"),
        ({"Behind": {"any": 4}}, "'behind' is already a spot"),
        ({"hit": {"any": 4}}, "'hit' is already a spot"),
        ({"twenty": {}}, "'twenty' has an empty pay table"),
        ({"twenty": {"any": 0}}, "the row 'any' of 'twenty' is not a ratio"),
        ({"twenty": {"any": 4, "Any": 5}}, "have 'any' twice"),
        ({"twenty": 4}, "the rows of 'twenty' must be given by name"),
        ({"1.2": {"any": 4}}, "'1.2' is not a name"),
        ({name: {"any": 4} for name in "abcde"}, "at most 4"),
    ],
)
def test_a_bad_setting_is_refused_by_name(given, cause):
    with pytest.raises(ValidationError, match=cause):
        TableConfig.model_validate(sections(rules={"keyed_bets": given}))


def test_a_restart_may_add_a_bet_or_take_one_away(keyed, caplog):
    table = keyed(sensors={"wiring": ["1.main", "1.twenty"]})
    table.restart(rules={"keyed_bets": {"lucky": {"seven": 7}}}, sensors={"wiring": ["1.main", "1.lucky"]})
    table.chips("1.lucky")
    table.do("resume", "stand", "reveal", "next")
    table.do("win", **TWENTY, row="any")
    table.bet(1, 5, "lucky")
    table.restart(sensors=False)
    table.do("set_limits", min_bet=10, max_bet=100)
    assert (table.view.seats[0].stacks, table.view.adjustments[0].amount, caplog.records) == ([], 2500, [])


def test_a_late_jackpot_on_an_unknown_stake_is_published_and_so_is_its_undoing(keyed):
    table = keyed("")
    table.do("clear_bet", "bet", **TWENTY)
    table.deal(PUSH)
    table.do("stand", "reveal")
    table.do("win", role="supervisor", **TWENTY, row="royal", amount=500)
    table.do("clear_win", role="supervisor", **TWENTY)
    assert [(e["amount"], e["cage"]) for e in table.of_type("round_adjusted")] == [(50000, 50000), (-50000, -50000)]


def test_a_jackpot_that_is_entered_as_an_adjustment_is_not_charged_to_the_tray(keyed):
    table = keyed()
    table.do("stand", "reveal", "next")
    table.refuses("adjust", "bad_amount", round=1, seat=1, amount=505, cage=60000)
    table.do("adjust", round=1, seat=1, amount=505, cage=50000)
    assert variance(table, 1000) == 0


def test_no_win_is_paid_from_the_next_days_tray(keyed):
    table = keyed()
    table.do("stand", "reveal")
    variance(table, 1005)
    table.restart()
    table.do("open_table", amount=1005)
    table.refuses("win", **TWENTY, row="any")
    assert table.view.seats[0].can_win == []


def test_back_takes_a_win_back_before_it_reopens_a_hand(make_table):
    table = make_table(sensors=False, rules=RULES | {"assume_stand": True})
    table.bet(1, 10)
    table.bet(1, 5, "twenty")
    table.deal(PUSH)
    table.do("win", **TWENTY, row="any")
    table.do("back")
    assert (table.view.seats[0].wins, table.view.prompt.code) == ({}, "reveal")


def test_it_needs_any_bet_that_is_dealt_cards(make_table):
    table = make_table("three_card", sensors=False, rules=RULES)
    for seat, spot in ((1, "pair_plus"), (1, "twenty"), (2, "twenty")):
        table.bet(seat, 5, spot)
    table.deal("2S")
    assert [(bet["seat"], bet["spot"]) for bet in table.of_type("round_started")[0]["bets"]] == [
        (1, "pair_plus"),
        (1, "twenty"),
    ]
