"""A visitor's choices, through the simulated devices of a table that sees."""

import random
import threading
from contextlib import contextmanager

import pytest

from croupier.config.broker import Access
from croupier.demo.felt_offers import Offer
from croupier.demo.table_demo import demo_config
from croupier.demo.visitor import Visitor
from croupier.mqtt.embedded import embedded_broker
from croupier.simulator.client import TableClient
from croupier.simulator.rig import Rig
from tests.support.programs import reserved_port, wait_for

NEVER = threading.Event()


@contextmanager
def rigged(game, cards, *, keyed=False, more_bets=False):
    config, port, events = demo_config(game, keyed=keyed, more_bets=more_bets), reserved_port(), []
    rig = Rig(config, port, random.Random(1))
    rig.pile.draw = iter(cards.split()).__next__
    client = TableClient(Access("127.0.0.1", port), config.table.id, "Visitor", events.append)
    with embedded_broker(port), client, rig:
        assert client.wait(lambda now: None not in now.amounts.values() and all(d.up for d in now.devices), 30)
        yield Visitor(rig, client, random.Random(1)), client, events


@contextmanager
def table(game, cards, **options):
    """Its round is paid and cleared afterwards, which must raise no alarm."""
    with rigged(game, cards, **options) as (hands, client, events):
        yield hands, client, events
        hands.pay()
        hands.clear()
        wait_for(lambda: client.state.phase == "betting", "the next round")
        assert {check.status for check in client.state.pay_checks} == {"right"}
        assert not [event for event in events if event["type"] in ("alarm_raised", "action_refused")]


def nets(state):
    return sorted((line.seat, line.bet, line.net) for line in state.payouts)


def test_every_choice_at_blackjack_is_seen_and_only_a_stand_within_a_split_is_keyed():
    deal = "2C  TS 6S 8S 5S AH  9S 5H 8H 4S 6D"
    with table("blackjack", f"{deal}  TD  TH TC  3C 4C  7C") as (hands, client, events):
        for seat in (1, 2, 3, 4):
            hands.move_chips(seat, "main", True, 1000)
        hands.deal(NEVER)
        hands.move_chips(1, "insurance", True, 2500)
        hands.choose(NEVER, 1, "stand")
        hands.choose(NEVER, 1, "stand")  # a second click on the same button
        assert [choice.do for choice in hands.offer().choices] == ["card", "stand", "double"]
        for seat, do in [(2, "double"), (3, "split"), (3, "stand"), (3, "stand"), (4, "card"), (4, "card")]:
            assert hands.offer().seat == seat
            hands.choose(NEVER, seat, do)
        hands.choose(NEVER, 4, "stand")
        hands.turn(NEVER)
        assert nets(client.state) == [
            (1, "insurance", -500),
            (1, "main", 1000),
            (2, "double", 1000),
            (2, "main", 1000),
            (3, "main", 1000),
            (3, "split", 1000),
            (4, "main", -1000),
        ]
    keyed = [e for e in events if e["type"] == "decision_made" and e["by"] != "dealer/(sensor)"]
    assert [(each["seat"], each["hand"]) for each in keyed] == [(3, 1)]


def test_a_raise_and_a_fold_at_stud_are_made_with_chips():
    with table("stud", "AS 2C KD AH 3D QD 4C 5H 9D 7S 9C 8C TH JS 2S") as (hands, client, _):
        for seat in (1, 2):
            hands.move_chips(seat, "ante", True, 1000)
        hands.deal(NEVER)
        assert client.wait(lambda now: now.prompt.code == "dealt", 30)
        assert client.send("next").ok
        assert client.wait(lambda now: now.prompt.code == "decide", 30)
        hands.choose(NEVER, 1, "bet")
        hands.choose(NEVER, 2, "fold")
        assert client.send("reveal").ok
        assert client.wait(lambda now: now.phase == "paying", 30)
        assert nets(client.state) == [(1, "ante", 1000), (1, "raise", 0), (2, "ante", -1000)]


def stakes(events):
    started = [event for event in events if event["type"] == "round_started"]
    return [[bet["amount"] for bet in event["bets"]] for event in started]


@pytest.mark.parametrize("keyed", [False, True])
def test_chips_that_are_put_on_a_keyed_stake_are_that_stake(keyed):
    with rigged("blackjack", "2C TS", keyed=keyed) as (hands, client, events):
        assert client.send("bet", seat=1, spot="main", amount=750).ok
        hands.move_chips(1, "main", True, 2500)
        hands.draw()
        hands.draw()
        assert wait_for(lambda: stakes(events), "the round") == [[750]]


@pytest.mark.parametrize("chip", [10_000, None])
def test_a_chip_that_is_put_down_during_paying_does_not_play_as_the_last_stake(chip):
    with rigged("baccarat", "AC 2C 9S 2H KD 3H 5S", keyed=True) as (hands, client, events):
        hands.move_chips(1, "player", True, 2500)
        hands.deal(NEVER)
        assert client.wait(lambda now: now.phase == "paying", 30)
        hands.move_chips(1, "player", False, None)
        hands.move_chips(1, "player", True, chip)
        assert client.send("next").ok
        hands.draw()
        assert wait_for(lambda: stakes(events)[1:], "the next round") == [[chip]]


def test_the_felt_counts_the_cards_that_the_table_has_missed():
    with rigged("baccarat", "AC 2C 9S 2H KD", keyed=True) as (hands, client, _):
        hands.draw()
        hands.draw()
        hands.draw(misread=True)
        assert (hands.missed(client.state), hands.can_scan_again(client.state)) == (1, True)
        hands.draw(misread=True)
        assert (hands.missed(client.state), hands.can_scan_again(client.state)) == (2, False)
        assert client.send("key_card", card="9S").ok
        assert client.wait(lambda now: hands.missed(now) == 1, 30)


def test_a_question_stops_the_felt_and_the_table_answers_it_when_it_plays_alone():
    with rigged("blackjack", "2C  6S 6H 5D TC  KD  2S" + " 9D" * 20, keyed=True) as (hands, client, events):
        hands.move_chips(1, "main", True, 1000)
        hands.deal(NEVER)
        assert client.wait(lambda now: now.prompt.code == "dealt", 30)
        assert hands.offer().step is None
        assert client.send("next").ok
        hands.draw()
        assert client.send("reveal").ok
        hands.deal(NEVER)
        assert client.wait(lambda now: now.phase == "asking", 30)
        assert hands.offer() == Offer()
        stop = threading.Event()
        alone = threading.Thread(target=hands.play_alone, args=(stop,))
        alone.start()
        try:
            wait_for(lambda: any(event["type"] == "round_settled" for event in events), "the answer")
        finally:
            stop.set()
            alone.join()


def test_a_bettor_behind_follows_a_double_and_a_split_with_no_key():
    with table("blackjack", "2C  6S 8S 7H  5H 8H TD  9S  TH TC", more_bets=True) as (hands, client, _):
        for seat, spot in ((1, "main"), (1, "behind"), (2, "main"), (2, "tip")):
            hands.move_chips(seat, spot, True, 1000)
        hands.deal(NEVER)
        for seat, do in [(1, "double"), (2, "split"), (2, "stand"), (2, "stand")]:
            hands.choose(NEVER, seat, do)
        hands.turn(NEVER)
        assert {(1, "behind_double", 1000), (2, "tip_split", 1000)} < set(nets(client.state))
