import random
import statistics
from collections import Counter

import pytest

from croupier.cards import DECK
from croupier.config.table import TableConfig
from croupier.daemon.wiring import setup_of
from croupier.games.stud.strategy import card_to_give_up
from croupier.simulator.batches import simulate
from croupier.simulator.tally import BetSums
from tests.faults import plain_stud
from tests.faults.felt import Script
from tests.games.three_card import plain
from tests.support.configs import sections


def play(game, rounds, seats, **changes):
    setup = setup_of(TableConfig.model_validate(sections(game, **changes)), simulated=True)
    return simulate(setup, rounds=rounds, seats=seats, seed=1, workers=1, progress=lambda _: None)


def test_the_interval_is_that_of_the_mean_where_stakes_are_equal():
    rng, sums = random.Random(1), BetSums()
    takings = [rng.choice([-15, -10, 0, 10, 10]) for _ in range(500)]
    for kept in takings:
        sums.add(10, kept)
    assert sums.edge == pytest.approx(statistics.mean(takings) / 10)
    assert sums.margin == pytest.approx(1.96 * statistics.stdev(takings) / 10 / 500**0.5, rel=1e-4)


def test_blackjack_is_near_its_published_edge_and_a_full_table_needs_few_keys():
    tally = play("blackjack", 2000, 7, rules={"assume_stand": True}, table={"deal_guard_ms": 700})
    main = tally.bets["main"]
    assert abs(main.edge - 0.00403) < main.margin < 0.035
    assert main.staked == 2000 * 7 * 500
    assert 4 < tally.keys / tally.rounds <= 4.5  # One of them ends the deal.


def poker_deals(rounds, seats, size):
    """The hands that seed 1 stands for, the dealer's last. Each card is one step of a Fisher-Yates shuffle."""
    rng, deck = random.Random("1/0"), list(DECK)
    for _ in range(rounds):
        for left in range(52, 52 - size * (seats + 1), -1):
            pick = rng.randrange(left)
            deck[pick], deck[left - 1] = deck[left - 1], deck[pick]
        yield [deck[::-1][hand :: seats + 1][:size] for hand in range(seats + 1)]


def test_stud_takes_exactly_what_the_plain_model_takes_from_the_same_cards():
    """The published edge of 5.316% is for raising on A K J 8 3 or better. Showing it by sampling takes millions."""
    bets, hands = {"ante": BetSums(), "bonus": BetSums()}, Counter()
    worst_raise = plain_stud.rank(["AS", "KH", "JD", "8C", "3S"])
    for *seats, bank in poker_deals(1000, 3, size=5):
        stakes = {f"{seat}.{spot}": stake for seat in (1, 2, 3) for spot, stake in (("ante", 500), ("bonus", 100))}
        script = Script({"smallest_chip": 1, "rounding": "down", "max_payout": None}, stakes)
        for seat, cards in enumerate(seats, 1):
            plain_stud.settle(script, seat, cards, bank, raised=plain_stud.rank(cards) <= worst_raise, bought=False)
        bets["ante"].add(1500, -sum(net for _, _, bet, _, _, net in script.lines if bet != "bonus"))
        bets["bonus"].add(300, -sum(net for _, _, bet, _, _, net in script.lines if bet == "bonus"))
        hands.update(plain_stud.kind(cards).replace("_", " ") for cards in seats)
    tally = play("stud", 1000, 3, rules={"buy_card": False})
    assert (tally.bets, tally.hands) == (bets, hands)


def test_three_card_poker_takes_exactly_what_the_plain_model_takes_from_the_same_cards():
    pays = {"ante_bonus_pays": dict(zip(plain.KINDS[3:], (1, 4, 5), strict=True))}
    pays["pair_plus_pays"] = dict(zip(plain.KINDS[1:], (1, 4, 6, 30, 40), strict=True))
    bets, worst_played = {"ante": BetSums(), "pair_plus": BetSums()}, plain.rank(["QS", "6H", "4D"])
    for *seats, bank in poker_deals(500, 3, size=3):
        odds = [plain.odds_of(cards, bank, pays, played=plain.rank(cards) >= worst_played) for cards in seats]
        bets["pair_plus"].add(300, -100 * sum(each.pop("pair_plus") for each in odds))
        bets["ante"].add(1500, -500 * sum(sum(each.values()) for each in odds))
    assert play("three_card", 500, 3).bets == bets


def test_a_bettor_who_follows_everything_gives_up_what_the_seat_does():
    alone, followed = (play("blackjack", 150, 3, rules=rules) for rules in ({}, {"behind": 1, "dealer_bets": True}))
    assert followed.bets["behind"] == followed.bets["main"] == alone.bets["main"]
    assert followed.bets["tip"].edge == alone.bets["main"].edge
    assert followed.bets["insurance"].staked * 5 == 11 * alone.bets["insurance"].staked > 0
    assert followed.keys > alone.keys


def test_sensors_save_the_keys_at_stud():
    sensed, keyed = (play("stud", 100, 3, rules={"buy_card": False}, sensors=wired) for wired in (True, False))
    assert (sensed.keys, keyed.keys) == (100, 400)


@pytest.mark.parametrize(("game", "rules"), [("blackjack", {"decks": 1, "burn": 10}), ("stud", {"burn": 10})])
def test_a_full_table_plays_on_when_a_single_deck_runs_out(game, rules):
    assert play(game, 300, 7, rules=rules).rounds == 300


@pytest.mark.parametrize(
    ("hand", "given_up"),
    [("KH JH 8H 5H 2C", "2C"), ("9H 8D 7S 6C 2C", "2C"), ("AH KD QS JC 2C", None), ("9H 8D 7S 6C 5C", None)],
)
def test_a_card_is_bought_to_four_of_a_suit_or_an_open_straight(hand, given_up):
    assert card_to_give_up(tuple(hand.split())) == given_up
