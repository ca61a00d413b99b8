"""A game that lives wholly in the tests needs only its entry in `GAMES`."""

import random
import sys
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from croupier.cards import DECK
from croupier.cli import app
from croupier.config.broker import Access
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.games import GAMES
from croupier.mqtt.embedded import embedded_broker
from croupier.simulator.rig import Rig
from tests.games import high_card
from tests.support.browser import Screen, Served, chromium
from tests.support.configs import sections, toml
from tests.support.live import Watcher
from tests.support.programs import reserved_port, wait_for


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setitem(GAMES, "high_card", high_card.HighCard)
    monkeypatch.setattr("signal.signal", lambda *_: None)  # the commands run in pytest's own process
    path = tmp_path / "table.toml"
    path.write_text(toml(sections("high_card", port=reserved_port()) | {"rules": {"ace_pays": 10}}))
    return path


def croupier(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_simulate_takes_what_the_same_cards_take_by_hand(config):
    rng, deck, count = random.Random("1/0"), list(DECK), Counter()

    def ranks():
        for left in range(52, 0, -1):
            pick = rng.randrange(left)
            deck[pick], deck[left - 1] = deck[left - 1], deck[pick]
            yield "23456789TJQKA".index(deck[left - 1][0]) + 2

    for _ in range(500):
        cards = ranks()
        first, house = next(cards), next(cards)
        last = next(cards) if first < 8 else first
        count.update(wager=(last < house) - (last > house), ace=-10 if first == 14 else 1, swaps=first < 8)
    report = " ".join(croupier("simulate", config, "--rounds", 500, "--seats", 1, "--seed", 1).split())
    assert report.startswith("High card, table t-1: 500 rounds, 1 seat, seed 1 Swaps anything under an eight.")
    assert f"wager {count['wager'] / 500:.3%} ±" in report
    assert f"ace {count['ace'] / 500:.3%} ±" in report
    assert f"swapped {count['swaps'] / 500:.4%} {count['swaps']} " in report
    assert f"keys per round: {1 + count['swaps'] / 500:.2f}," in report


def test_the_simulated_dealer_plays_it_on_devices(config):
    told = croupier("run", config, "--simulate", "--rounds", 3, "--seed", 1, "--pace", 0)
    assert told.count("Settled: ") == 3
    assert "  Seat 6, ace: wins 10.00 at 10:1 [3-1]\n  Seat 6, wager: wins 20.00 at 1:1 [3-2]\n" in told


@pytest.mark.needs("chromium")
@pytest.mark.usefixtures("patient_daemon")
def test_a_round_is_played_by_its_buttons_shown_on_every_page_and_told(config, tmp_path, monkeypatch, request):
    monkeypatch.setattr("tests.support.browser.CROUPIER", sys.executable)

    def served(command, path):
        arguments = "-m", high_card.__name__, command, path, "--port", "0"
        return Served(tmp_path / f"{command}.log", *arguments, cwd=Path(__file__).parents[2])

    def archived():
        return pit.page.request.get(f"{site.url}/pit/data/round?table=t-1&round=1").text()

    settings, journal = load(config, TableConfig), tmp_path / "kept.sqlite3"
    port = settings.mqtt.port
    (tmp_path / "pit.toml").write_text(toml({"pit": {"archive": "archive.sqlite3"}, "mqtt": {"port": port}}))
    with (
        embedded_broker(port),
        Rig(settings, port, random.Random(1), journal) as rig,
        served("display", config) as display,
        served("pit", tmp_path / "pit.toml") as site,
        chromium() as browser,
        Screen(browser, f"{display.url}/dealer") as dealer,
        Screen(browser, f"{display.url}/players", (1280, 720)) as players,
        Screen(browser, f"{site.url}/pit", (1440, 900)) as pit,
    ):
        table = Watcher(Access("127.0.0.1", port), "t-1")
        request.addfinalizer(table.connection.stop)
        wait_for(lambda: table.online)
        pit.sign_in("supervisor-1", "any")
        pit.live()("[data-table=t-1]").click()
        for seat, spot, amount in ((1, "wager", 1000), (2, "wager", 2500), (2, "ace", 200)):
            rig.set_chips(f"{seat}.{spot}", True)
            table.do("bet", "platform", seat=seat, spot=spot, amount=amount)
        wait_for(lambda: list(table.state["spots"].values()).count("on") == 3, "the sensors")
        for card in ("4H", "AS", "9C"):
            rig.shoe.draw(card)
        expect(players("#call")).to_have_text("Swap or keep?")
        expect(dealer("#prompt")).to_contain_text("Any swaps?")
        expect(dealer("[data-seat='2'] .stack")).to_have_text(["Wager25", "Lucky ace2"])
        expect(players("#pays")).to_contain_text("An ace first10:1")
        expect(players("#rules")).to_contain_text("The higher card wins.")
        expect(pit("#panel .phase")).to_have_text("Choosing")
        expect(pit("#panel")).to_contain_text("High card · Round 1")

        dealer.do("swap")
        expect(dealer("#prompt")).to_contain_text("One card to seat 1.")
        rig.shoe.draw("7D")
        for screen in (dealer, players, pit):
            expect(screen("[data-card='7D']")).to_be_visible()
            assert screen.cards_drawn() == {"4H", "AS", "7D"}
        assert dealer.cards_received() == players.cards_received() == {"4H", "AS", "7D"}
        wait_for(lambda: '"7D"' in archived(), "the pit's archive")
        assert '"9C"' not in archived()

        dealer.do("reveal")
        expect(dealer("[data-seat='1'] .line")).to_have_text(["1Wager▼ 10"])
        expect(players("[data-seat='2'] .line")).to_have_text(["Lucky ace 10:1▲ +20", "Wager 1:1▲ +25"])
        expect(pit("#panel")).to_contain_text("Lucky ace 10:1▲ 20")
        assert dealer.overflows() == players.overflows() == []

        dealer.do("next")
        table.await_phase("betting")
        wait_for(lambda: "round_settled" in archived(), "the pit's archive")
        pit("#panel a:has-text('Past rounds')").click()
        expect(pit("#replay h2")).to_have_text("t-1 · Round 1")
        expect(pit(".cloth")).to_contain_text("Wager▼ −10")
        for sentence in ("Card 3 to the house: not shown", "Seat 1 swaps", "Seat 2, Lucky ace: wins 20.00 at 10:1"):
            expect(pit(".log")).to_contain_text(sentence)

    told = croupier("journal", "show", journal, "--round", 1)
    assert [line.split(maxsplit=3)[3] for line in told.splitlines()[1:]] == [
        "Bet keyed, seat 1, spot wager, 10.00, by platform/test",
        "Bet keyed, seat 2, spot wager, 25.00, by platform/test",
        "Bet keyed, seat 2, spot ace, 2.00, by platform/test",
        "Round 1",
        "Seat 1 has 10.00 on wager",
        "Seat 2 has 2.00 on ace",
        "Seat 2 has 25.00 on wager",
        "Card 1 to seat 1: 4H",
        "Card 2 to seat 2: AS",
        "Card 3 to the house: 9C (not shown)",
        "Seat 1 swaps",
        "Card 4 to seat 1: 7D",
        "The dealer reveals",
        "The house shows 9C",
        "Seat 1, wager: loses 10.00 [1-1]",
        "Seat 2, ace: wins 20.00 at 10:1 [1-2]",
        "Seat 2, wager: wins 25.00 at 1:1 [1-3]",
        "Settled: seat 1 -10.00, seat 2 +45.00 (CAD)",
    ]
