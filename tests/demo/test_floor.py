"""`croupier demo --tables N`."""

import json
import os
import random

import pytest
from playwright.sync_api import expect

from croupier.demo.simulated_day import SimulatedDay
from croupier.demo.simulated_table import SimulatedTable
from croupier.games import GAMES
from tests.support.browser import LARGE, Screen, Served, chromium


@pytest.mark.parametrize("number", [1, 3], ids=["blackjack", "stud"])
def test_a_simulated_dealer_makes_mistakes_and_gets_out_of_each(tmp_path, number):
    table = SimulatedTable(tmp_path, number, random.Random(1), mistakes=0.3)
    with table.journal:
        table.open()
        for _ in range(1200):
            table.step()
    events = "".join(table.unsent)
    assert table.engine.table.round > 25
    assert "unexpected_card" in events
    assert "unreadable_card" in events


@pytest.mark.needs("chromium")
def test_the_floor_plays_takes_a_ruling_and_leaves_nothing(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    arguments = ("demo", "--tables", "3", "--port", "0", "--no-browser")
    demo = Served(tmp_path / "demo.log", *arguments, env=os.environ | {"TMPDIR": str(scratch)})
    with chromium() as browser, demo, Screen(browser, demo.url, LARGE, record=False) as screen:
        expect(screen.live()(".tile")).to_have_count(3)
        expect(screen("#top")).to_contain_text("Simulated floor")
        expect(screen("[data-table=stud-02]")).to_contain_text("Casino stud poker")
        expect(screen("[data-table=bacc-03]")).to_contain_text("Tray differs")
        screen("[data-table=bj-01][data-need=held]").click()
        screen("[data-remedy=ruling]").click()
        screen(".reasons button").first.click()
        screen(".remedies [type=submit]").click()
        expect(screen("#panel .done")).to_contain_text("Done")
        expect(screen("[data-table=bj-01] .phase")).not_to_have_text("Held")
        screen("[data-remedy=count_table]").click()
        submit = screen(".remedies [type=submit]")
        # The dealer's mistakes are random, and each that holds the table waits 45 s for a visitor before it is mended.
        expect(submit).to_be_enabled(timeout=300_000)
        screen.page.wait_for_timeout(4000)  # The players are still betting.
        assert submit.is_enabled()
        screen("#sign-out").click()
        expect(screen(".sign-in")).to_be_visible()
        screen.sign_in("Anyone", "anything")
        expect(screen("#sign-out")).to_be_visible()
    assert (demo.process.returncode, list(scratch.iterdir())) == (0, [])
    assert "SIMULATED" in demo.log
    assert "Traceback" not in demo.log


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("loses", [False, True])
def test_a_simulated_tray_is_right_unless_it_loses_chips(tmp_path, game, loses):
    rng, hour_ms = random.Random(1), 3_600_000
    table = SimulatedTable(tmp_path, 1, rng, mistakes=0.1, game=game)
    table.unkeyed = 0
    with table.journal:
        SimulatedDay(table, [9 * hour_ms], rng, loses=loses).play_the_past(hour_ms, 11 * hour_ms, 30)
        events = [json.loads(body) for body in table.journal.events(1, 10**6)]
    (count,) = (event for event in events if event["type"] == "table_counted")
    assert count["drop"] > 0
    assert count["variance"] < 0 if loses else count["variance"] == 0


def test_a_dealer_at_a_table_that_sees_now_and_then_overpays(tmp_path):
    table = SimulatedTable(tmp_path, 2, random.Random(1), mistakes=0.3, sees=True)
    with table.journal:
        table.open()
        for _ in range(300):
            table.step()
    events = "".join(table.unsent)
    assert table.engine.table.round > 10
    assert 0 < events.count('"result":"wrong"') < events.count('"result":"right"')


@pytest.mark.parametrize("sees", [False, True])
@pytest.mark.parametrize("game", GAMES)
def test_the_players_follow_new_limits(tmp_path, game, sees):
    table = SimulatedTable(tmp_path, 1, random.Random(1), game=game, sees=sees)
    table.unkeyed = 0
    with table.journal:
        table.open()
        assert table.send("set_limits", "supervisor", min_bet=10_000, max_bet=50_000).ok
        for _ in range(150):
            table.step()
    events = [json.loads(body) for body in table.unsent]
    first = GAMES[game].spec.spots[0].name
    stakes = [
        bet["amount"] for e in events if e["type"] == "round_started" for bet in e["bets"] if bet["spot"] == first
    ]
    assert len(stakes) > 3
    assert min(stakes) >= 10_000
    assert {event["code"] for event in events if event["type"] in ("action_refused", "alarm_raised")} <= {
        "large_payout"
    }
