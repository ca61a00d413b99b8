"""The simulated dealer at a table with card sensors and chip readers."""

import random
import re
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from croupier.config.table import TableConfig
from croupier.daemon.wiring import setup_of
from croupier.simulator.trial import Trial
from tests.support.configs import sections
from tests.support.programs import CROUPIER


def places(game, **rules):
    config = TableConfig.model_validate(sections(game, rules=rules))
    signs = list(config.game().spec.sign_names(7))
    return [f"{seat}.{spot}" for spot in config.game().spec.spot for seat in range(1, 8)], signs


def play(game, rounds, sensed=(), read=(), **rules):
    """The tally, and a count of the table's checks and alarms."""
    config = TableConfig.model_validate(sections(game, rules={"burn": 1} | rules, table={"deal_guard_ms": 700}))
    setup = replace(setup_of(config, simulated=True), modules={"m": list(sensed)}, readers={"r": list(read)})
    trial, told = Trial(setup, 7, random.Random(1)), Counter()
    handle = trial._table.handle

    def watched(*given):
        outcome = handle(*given)
        for _, event, _ in outcome.events:
            if event.type in ("payment_checked", "alarm_raised", "payout_reversed", "win_keyed"):
                told[getattr(event, "result", None) or getattr(event, "code", event.type)] += 1
        return outcome

    trial._table.handle = watched
    return trial.play(rounds), told


def test_a_fully_wired_table_needs_almost_no_key_and_finds_every_payment_right():
    spots, signs = places("blackjack")
    (seeing, told), (keyed, _) = play("blackjack", 100, spots + signs, spots), play("blackjack", 100)
    assert (seeing.bets, seeing.hands) == (keyed.bets, keyed.hands)
    assert 0 < seeing.keys + seeing.stake_keys <= 0.3 * 100
    assert keyed.stake_keys >= 100 * 7 * 3
    assert set(told) == {"right"}
    assert told["right"] >= 99 * 7


@pytest.mark.parametrize("seed", range(12))
def test_any_subset_of_sensors_and_readers_gives_the_keyed_tables_results_with_no_alarm(seed):
    rng, game = random.Random(seed), {3: "stud", 7: "stud", 11: "baccarat"}.get(seed, "blackjack")
    spots, signs = places(game)
    choices = [{}, {"assume_stand": True}, {"peek": "ace_and_ten"}, {"hole_card": False}, {"resplit_aces": True}]
    rules = choices[seed % 5] if signs else {}
    sensed = [name for name in spots + signs if rng.random() < 0.6]
    seeing, told = play(game, 25, sensed, [name for name in spots if rng.random() < 0.6], **rules)
    keyed, _ = play(game, 25, **rules)
    assert (seeing.bets, seeing.hands) == (keyed.bets, keyed.hands)
    assert seeing.keys + seeing.stake_keys < keyed.keys + keyed.stake_keys
    assert set(told) == {"right"}


TWENTY = {"keyed_bets": {"twenty": {"any": 1, "suited": 3, "royal": "jackpot"}}}


@pytest.mark.parametrize(
    ("game", "share"),
    [("blackjack", 0.5), ("blackjack", 0.7), ("blackjack", 1), ("stud", 0.6), ("baccarat", 1), ("three_card", 0.6)],
)
def test_other_bettors_and_keyed_bets_are_paid_the_same_however_the_table_sees_them(game, share):
    rng, rules = random.Random(share), TWENTY | ({"behind": 2, "dealer_bets": True} if game == "blackjack" else {})
    spots, signs = places(game, **rules)
    sensed, read = ([name for name in names if rng.random() < share] for names in (spots + signs, spots))
    (seeing, told), (keyed, keyed_told) = play(game, 10, sensed, read, **rules), play(game, 10, **rules)
    assert (seeing.bets, seeing.hands) == (keyed.bets, keyed.hands)
    assert "twenty" not in keyed.bets
    assert set(told) == {"right", "win_keyed"}
    assert told["win_keyed"] == keyed_told["win_keyed"] > 3


def test_it_plays_the_example_on_devices_with_no_key_and_no_alarm():
    config = Path(__file__).parents[2] / "config" / "blackjack-sight.toml"
    args = [CROUPIER, "run", config, "--simulate", "--rounds", "2", "--pace", "0", "--seed", "1"]
    told = subprocess.run(args, capture_output=True, text=True, timeout=120, check=True).stdout
    assert "  Seat 1 doubles\n  Card 7 moves to seat 1\n" in told
    assert "Settled: seat 1 -10.00, seat 4 0.00" in told
    assert "Seat 3, main: rightly paid or collected" in told
    assert not re.search("ALARM|Refused", told)
