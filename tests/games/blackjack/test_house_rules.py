"""The further rules that casinos post."""

import pytest
from pydantic import ValidationError

from croupier.config.table import TableConfig
from croupier.games.blackjack import side_bets
from croupier.games.blackjack.rules import Rules
from tests.support.configs import sections
from tests.table.test_sight import SIGNS, SPOTS, TURN, play


@pytest.fixture
def house(make_table):
    def make(seats, script, sensors=False, table=None, **rules):
        made = make_table(rules=rules, sensors=sensors, table=table or {})
        for seat in range(1, seats + 1):
            made.bet(seat, 10)
        return play(made, script)

    return make


@pytest.mark.parametrize(
    ("rules", "script", "early", "net"),
    [
        ({"surrender": "late"}, "TS 9H 6D AC surrender", -5, -5),
        ({"surrender": "late"}, "TS KH 6D AC surrender", None, -10),
        ({"surrender": "late"}, "TS KH 6D 2C surrender", None, -5),
        ({"surrender": "late", "peek": "ace_and_ten"}, "TS KH 6D 2C surrender", -5, -5),
        ({"surrender": "early"}, "TS KH 6D AC surrender", -5, -5),
        ({"surrender": "early", "peek": "ace_and_ten"}, "TS KH 6D AC surrender next", -5, -5),
        ({"surrender": "early", "peek": "ace"}, "TS AH 6D KC surrender next", -5, -5),
        ({"even_money": True}, "AS AH KD KC even_money next", 10, 10),
    ],
)
def test_surrender_and_even_money(house, rules, script, early, net):
    table = house(1, script, **rules)
    assert table.paid.get(1) == early
    assert play(table, "reveal").nets == {1: net}


def test_a_surrender_says_half_where_the_stake_is_unknown_and_is_rounded_like_a_win(house):
    table = house(0, "", table={"smallest_chip": 1}, surrender="late")
    table.do("bet", seat=1, spot="main")
    table.bet(2, 7)
    play(table, "TS TD 9H 6S 6D KC surrender surrender reveal")
    assert [(line["odds"], line["net"], line["rounding"]) for line in table.lines] == [
        ("1:2", None, 0),
        ("1:2", -400, -50),
    ]


def test_what_may_not_surrender_or_take_even_money(house):
    house(1, "TS 9H 6D AC").refuses("surrender")
    house(1, "TS 9H 2D AC 2S", surrender="late").refuses("surrender")
    house(1, "8S 9H 8D AC split 7S", surrender="late").refuses("surrender")
    house(1, "TS AH 6D 9C", surrender="late").refuses("surrender")
    table = house(3, "AS AD TS AH KD KS 9S KC", even_money=True)
    assert "More than one" in table.send("press", key="even_money").message
    table.bet(1, 5, "insurance")
    table.refuses("even_money", seat=1)
    table.refuses("even_money", seat=3)
    table.do("even_money", seat=2)
    table.refuses("bet", seat=2, spot="insurance")


def test_early_surrender_is_offered_to_every_seat_before_the_peek_and_tells_nothing_of_it(house):
    views = [house(2, f"TS 9S KH 6D 7D {hole}", surrender="early", peek="ace_and_ten").view for hole in ("AC", "2C")]
    assert views[0] == views[1]
    assert [seat.actions for seat in views[0].seats[:3]] == [["surrender"], ["surrender"], []]


def test_with_card_sensors_a_surrender_that_names_its_seat_stands_the_hands_before_it(house):
    table = house(2, "TS TH 9C TD 6H TC +dealer.hole", {"wiring": SPOTS + SIGNS}, surrender="late")
    assert "surrender" in table.view.seats[1].actions
    table.do("surrender", seat=2)
    assert play(table, f"{TURN} 1000").nets == {1: 10, 2: -5}


def test_a_missed_surrender_is_suggested_to_a_supervisor(house):
    table = house(1, "TS 9H 6D TC reveal", surrender="late")
    roles = {each.keys[0].decision: each.role for each in table.view.suggestions}
    assert roles == {"stand": "dealer", "surrender": "supervisor", "double": "supervisor"}


@pytest.mark.parametrize(
    ("double_on", "allowed"), [("9-11", ["5S 4D", "5S 5D", "5S 6D"]), ("10-11", ["5S 5D", "5S 6D"])]
)
def test_doubles_on_some_hard_totals_only(house, double_on, allowed):
    hands = ["5S 3D", "5S 4D", "5S 5D", "5S 6D", "5S 7D", "AS 8D", "AS 9D"]
    tables = {hand: house(1, f"{hand[:2]} 9H {hand[3:]} KC", double_on=double_on) for hand in hands}
    assert [hand for hand, table in tables.items() if "double" in table.view.actions] == allowed


@pytest.mark.parametrize(
    ("cards", "pairs", "plus_three"),
    [
        ("8S 8S 8S", 25, 100),
        ("8S 8C 8H", 12, 30),
        ("8S 8H 2D", 6, -1),
        ("QS AS KS", -1, 40),
        ("AS 3D 2H", -1, 10),
        ("KS AS 2S", -1, 5),
        ("KS AD 2S", -1, -1),
    ],
)
def test_a_side_bet_is_paid_when_the_deal_is_shown_and_not_before(house, cards, pairs, plus_three):
    table = house(1, "", table={"deal_guard_ms": 700}, side_bets=["pairs", "plus_three"])
    table.bet(1, 1, "pairs")
    table.bet(1, 1, "plus_three")
    table.bet(2, 1, "pairs")  # with no main bet
    first, second, up = cards.split()
    assert play(table, f"{first} {up} {second} 5C 699").paid == {}
    play(table, "1 next split")
    lines = [(line["bet"], line["net"] / 100) for line in table.of_type("payout") if line["bet"] != "main"]
    assert (lines, table.of_type("payout_reversed")) == ([("pairs", pairs), ("plus_three", plus_three)], [])


@pytest.mark.parametrize(("decks", "pairs", "plus_three"), [(6, 6.109, 4.621), (8, 4.096, 3.704)])
def test_the_side_bets_have_their_published_edges(decks, pairs, plus_three):
    tables = Rules().pairs_pays, Rules().plus_three_pays
    assert [round(float(side_bets.edge(pays, decks)) * 100, 3) for pays in tables] == [pairs, plus_three]


def test_a_side_bet_that_favours_the_player_is_warned_of():
    rules = {"side_bets": ["pairs"], "pairs_pays": {"mixed": 9, "coloured": 12, "perfect": 25}}
    (warning,) = TableConfig.model_validate(sections(rules=rules)).game().review().warnings
    assert warning.en.startswith("pairs favours the player")


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"rules": {"pairs_pays": {"mixed": 6, "coloured": 12}}}, "perfect"),
        ({"rules": {"side_bets": ["lucky_ladies"]}}, "lucky_ladies"),
        ({"sensors": {"wiring": ["1.pairs"]}}, "1.pairs"),
        ({"table": {"spot_limits": {"pairs": [1, 5]}}}, "'pairs'"),
        ({"table": {"spot_limits": {"main": [50, 5]}}}, "above its most"),
    ],
)
def test_what_the_table_lacks_is_refused_by_name(changes, named):
    with pytest.raises(ValidationError, match=named):
        TableConfig.model_validate(sections(**changes))


@pytest.mark.parametrize("shuffle", ["cut_card", "each_round"])
def test_a_relief_burns_a_card_after_the_round_in_play(house, shuffle):
    table = house(1, "TS 9H TD KC", burn_on_relief=True, shuffle=shuffle)
    table.do("sign_on")
    assert play(table, "next reveal next").phase == "burning"
    assert (play(table, "4C").phase, table.has_published("4C")) == ("betting", False)


@pytest.mark.parametrize(
    ("script", "phase"),
    [
        ("cut_card", "betting"),
        ("cut_card AS 9H KD KC reveal next", "shuffling"),
        ("AS 9H cut_card KD KC reveal next", "shuffling"),
    ],
)
def test_a_round_that_the_cut_card_precedes_is_still_dealt(house, script, phase):
    assert house(1, script, cut_card_first="deal").phase == phase


@pytest.mark.parametrize("peek", ["none", "ace_and_ten"])
def test_french_surrender_is_never_offered_against_an_ace(make_table, peek):
    table = make_table(rules={"surrender": "not_against_ace", "peek": peek})
    table.bet(1, 10)
    table.deal("TS AD 6C 5H")
    for _ in ("while insurance is open", "in turn"):
        assert "surrender" not in table.view.actions + table.view.seats[0].actions
        assert "against an ace" in table.refuses("surrender", seat=1)
        table.do("next")


@pytest.mark.parametrize(
    ("cards", "advised"),
    [("TS KD 4C", "surrender"), ("8S KD 8C", "surrender"), ("TS KD 3C", "card"), ("TS 9D 6C", "surrender")],
)
def test_basic_strategy_knows_french_surrender(make_table, cards, advised):
    table = make_table(rules={"surrender": "not_against_ace", "hole_card": False})
    table.bet(1, 10)
    table.deal(cards)
    assert table.engine.table.rounds.game.advise(table.engine.table.game_round).do == advised


def test_french_surrender_is_worth_more_than_late_and_less_than_early(make_table):
    games = [
        make_table(rules={"surrender": kind}).setup.make_game() for kind in ("none", "late", "not_against_ace", "early")
    ]
    none, late, french, early = (game.edges()["main"].share for game in games)
    assert none > late > french > early
    assert none - french == pytest.approx(0.0024, abs=0.0003)  # Early surrender against a ten is known to give 0.24%.
