"""`croupier demo`, as a visitor meets it."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.browser import DOUBLE_TAP_S, Screen, Served, chromium
from tests.support.programs import CROUPIER

needs_chromium = pytest.mark.needs("chromium")

NOTE_WHAT_IS_SENT = """() => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    noteSent(JSON.parse(text));
    send.call(this, text);
  };
}"""


@pytest.fixture
def elsewhere(tmp_path):
    """An empty folder to run in and to keep temporary files in, which must be empty again afterwards."""
    folder = tmp_path / "empty"
    folder.mkdir()
    yield {"cwd": folder, "env": os.environ | {"TMPDIR": str(folder)}}
    assert not list(folder.iterdir())


@contextmanager
def visit(tmp_path, elsewhere, *arguments):
    demo = Served(tmp_path / "demo.log", "demo", "--no-browser", "--port", "0", *arguments, **elsewhere)
    with demo, chromium() as browser, Screen(browser, demo.url, (1280, 720)) as screen:
        yield screen.live(), screen.page.frame_locator("#dealer").locator
        assert screen.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        demo.process.send_signal(signal.SIGINT)
        assert demo.process.wait(60) == 0
    assert len(demo.log.splitlines()) == 2, demo.log
    assert "SIMULATED" in demo.log


def make(screen, gesture):
    screen(f"[data-gesture={gesture}]").click()


@needs_chromium
def test_a_visitor_plays_stud_and_makes_every_mistake(tmp_path, elsewhere):
    with visit(tmp_path, elsewhere, "--game", "stud", "--keyed") as (screen, dealer):
        expect(screen(".simulated")).to_contain_text("Simulated")
        expect(dealer(".simulated")).to_be_visible()
        screen("[data-spot='2.bonus']").click()
        expect(screen("#guide")).to_contain_text("“Bonus” plays only beside “Ante”")
        expect(screen("[data-gesture=deal]")).to_be_disabled()
        screen("[data-spot='2.bonus']").click()
        screen("[data-spot='2.ante']").click()
        expect(dealer("[data-seat='2'] .stack")).to_have_text("Ante25")

        make(screen, "misread")
        expect(dealer("#hold")).to_contain_text("could not read")
        make(screen, "scan_again")
        expect(dealer("#aside .card")).to_have_count(2)
        expect(screen("#guide")).to_contain_text("Now press Resume")
        expect(screen("[data-gesture=scan_again]")).to_have_count(0)
        dealer("[data-do=resume]").press("+")
        expect(dealer("#hold")).to_be_hidden()
        for _ in range(7):
            make(screen, "draw")
        expect(screen(".cards .card")).to_have_count(4)
        screen.page.keyboard.press("Enter")
        time.sleep(1.5)  # at leisure
        expect(screen("#bank .card")).to_have_count(4)
        expect(screen(".cards .card")).to_have_count(4)
        seq = dealer("body").get_attribute("data-seq")
        screen("#dealer").focus()
        screen.page.keyboard.press("Enter")  # There it says that the deal is over, which it is not.
        expect(dealer("body")).not_to_have_attribute("data-seq", seq)
        expect(screen("#guide")).to_contain_text("The table doubts the deal")
        time.sleep(DOUBLE_TAP_S)
        dealer("[data-do=resume]").click()
        expect(dealer("#hold")).to_be_hidden()
        make(screen, "deal")
        expect(screen("#guide")).to_contain_text("Press Next on the dealer’s screen to show it")
        dealer("[data-do=next]").press("Enter")
        expect(dealer("#prompt")).to_contain_text("raise or fold?")
        assert len(screen.cards_received()) == 1

        make(screen, "late_bet")
        expect(dealer("#top")).to_contain_text("Seat 1: late chips")
        make(screen, "cable-shoe")
        expect(dealer("#hold")).to_contain_text("link to the shoe was lost")
        make(screen, "cable-shoe")
        expect(screen("#guide")).to_contain_text("Now press Resume")
        expect(dealer("#top")).to_contain_text("Seat 1: late chips")
        dealer("[data-do=resume]").press("+")
        expect(dealer("#hold")).to_be_hidden()

        screen("[data-spot='2.raise']").click()
        expect(screen("#guide")).to_contain_text("You chose 25, but the rules make this bet 50.")
        expect(screen("#guide")).to_contain_text("tap seat 2 on the dealer’s screen and choose “Buy a card”")
        make(screen, "overdraw")
        expect(dealer("#hold")).to_contain_text("none was due")
        dealer("[data-do=supervisor]").press("/")
        dealer("[name=reason]").fill("Overdraw")
        dealer("[name=reason]").press("Enter")
        dealer("[name=name]").fill("Visitor")
        dealer(".sign-in [type=submit]").click()
        expect(dealer("#sheet")).to_be_hidden()
        dealer("[data-do=reveal]").press("+")
        expect(dealer("[data-seat='2'] .line")).to_have_count(2)


@needs_chromium
def test_a_visitor_deals_and_pays_on_the_felt_and_is_caught_capping_and_overpaying(tmp_path, elsewhere):
    with visit(tmp_path, elsewhere) as (screen, dealer):
        screen("[data-spot='1.insurance']").click()
        expect(screen("#guide")).to_contain_text("“Insurance” opens only after the deal")
        screen("[data-spot='1.insurance']").click()
        for seat in range(1, 5):
            screen(f"[data-spot='{seat}.main']").click()
            expect(screen(f"[data-spot='{seat}.main']")).to_have_text("25")
        make(screen, "deal")
        ready = screen("#shoe .primary:enabled:is([data-gesture=choose-stand], [data-gesture=turn])")
        ready.wait_for()
        make(screen, "cap")
        if ready.get_attribute("data-gesture") != "turn":
            sent = []
            screen.page.expose_function("noteSent", sent.append)
            screen.page.evaluate(NOTE_WHAT_IS_SENT)
            ready.dblclick(delay=120)
            ready.wait_for()
            assert [each["type"] for each in sent] == ["choose"]
            time.sleep(DOUBLE_TAP_S)
        while (gesture := ready.get_attribute("data-gesture")) != "turn":
            seat = screen("[data-in-turn] b").inner_text()
            make(screen, gesture)
            expect(screen("[data-in-turn] b").filter(has_text=seat)).to_have_count(0)
            time.sleep(DOUBLE_TAP_S)
        make(screen, "turn")
        expect(dealer("#top")).to_contain_text("the stack has changed from 25")
        screen("[data-gesture=pay]").wait_for()
        make(screen, "overpay")
        expect(screen("#guide")).to_contain_text("over on seat")
        expect(dealer("#top")).to_contain_text("too much.")  # It has stood for three seconds.
        make(screen, "pay")
        make(screen, "clear")
        expect(screen("#guide")).to_contain_text("Choose a chip")
        states = [message["state"] for message in map(json.loads, screen.frames) if "felt" in message]
        assert sorted(alarm["code"] for alarm in states[-1]["alarms"]) == ["bet_changed", "wrong_pay"]
        assert not any(state["hold"] for state in states)


@needs_chromium
def test_blackjack_plays_by_itself_and_stops_cleanly_in_the_middle(tmp_path, elsewhere):
    with visit(tmp_path, elsewhere) as (screen, dealer):
        make(screen, "cable-sensors")
        expect(dealer("#top")).to_contain_text("No answer from")
        expect(screen("#guide")).to_contain_text("The sensors are unplugged")
        make(screen, "play_alone")
        expect(dealer("#prompt")).to_contain_text("Deal to seat", timeout=60_000)
        expect(screen("#guide")).to_contain_text("playing by itself")
        expect(dealer("#bank [data-card]").first).to_be_visible(timeout=60_000)


def test_a_busy_port_and_an_unknown_game_are_explained(elsewhere):
    def run(*arguments):
        command = [CROUPIER, "demo", "--no-browser", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, **elsewhere)

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        busy = run("--port", str(port))
    said = f"Port {port} of 127.0.0.1 is in use. Stop what is using it, or choose another with --port.\n"
    assert (busy.returncode, busy.stderr) == (1, said)
    unknown = run("--game", "poker")
    assert (unknown.returncode, "blackjack, stud" in unknown.stderr) == (2, True)
