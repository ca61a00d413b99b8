"""A page says when it has lost the gateway, the broker or the table, and catches up by itself."""

import json
import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.browser import display_of
from tests.support.programs import wait_for

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]


@contextmanager
def hung(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def test_each_link_dies_and_comes_back(open_table, open_page, broker, stack):
    table = open_table(sensors=False)
    dealer, players = open_page(table), open_page(table, "/players?lang=fr")
    table.bet(1, 10)
    table.deal("TS 9H 2D 8C")
    dealer.shows(table)

    broker.stop()
    dealer.covered("broker")
    expect(dealer("#cover")).to_contain_text("wired keys")
    expect(players("#cover")).to_contain_text("Pas de liaison avec le serveur MQTT")
    expect(players("#cover")).not_to_contain_text("touches")
    assert dealer("#cover").bounding_box() == {"x": 0, "y": 0, "width": 800, "height": 480}
    assert dealer("#page").evaluate("page => page.inert")
    assert not dealer.overflows() + players.overflows()
    dealer.page.keyboard.press("Enter")
    table.shoe.draw("5S")
    broker.start()
    for screen in (dealer, players):
        expect(screen.live()("[data-seat='1'] .total")).to_have_text("17")

    table.kill()
    dealer.covered("table")
    expect(dealer("#cover")).to_contain_text("Draw no card")
    expect(dealer("#cover")).not_to_contain_text("wired keys")
    table.start()
    expect(dealer.live()("#hold")).to_contain_text("The table restarted.")

    table.display.kill()
    dealer.covered("gateway")
    expect(dealer("#cover")).to_contain_text("wired keys")
    stack.enter_context(display_of(table, port=table.display.url.rpartition(":")[2]))
    dealer.live().do("resume")
    expect(dealer("#prompt")).to_contain_text("Seat 1: card or stand?")
    assert not table.of_type("decision_made")


def test_each_link_hangs_and_comes_back(open_table, open_page, broker):
    table = open_table(sensors=False)
    dealer = open_page(table)
    for process, cause in ((broker.process, "broker"), (table.process, "table"), (table.display.process, "gateway")):
        with hung(process):
            dealer.covered(cause)
        dealer.live()
    assert not table.of_type("action_refused")  # the asking leaves nothing in the record


def test_a_screen_that_only_reads_asks_for_a_dealer_and_then_notices_a_hung_table(open_table, open_page):
    table = open_table(sensors=False, account="wall")
    dealer = open_page(table)
    dealer.do("sign_on")
    dealer.sign_in("dealer-1", "dealer-1-pw")
    expect(dealer(".seat:enabled")).to_have_count(7)
    wait_for(lambda: "probe" in table.replies, "an answer to the dealer's probe")
    with hung(table.process):
        dealer.covered("table")
        assert table.online  # the broker has not given it up yet
    dealer.live().keys("0", "8")
    expect(dealer("#bar [data-do=sign_on]")).to_be_visible()
    expect(dealer(".seat:enabled")).to_have_count(0)


def test_the_screens_name_a_twin(open_table, open_page):
    table = open_table(sensors=False)
    dealer, players = open_page(table), open_page(table, "/players?lang=fr")
    table.send("resend", "pit", journal=table.state["journal"], twin="other", from_seq=1)
    expect(dealer("#top")).to_contain_text("Two tables have this id")
    assert not dealer.overflows()

    table.connection.session.publish(table.topics.state, json.dumps(table.state | {"journal": "other"}))
    dealer.covered("twin")
    expect(dealer("#cover")).to_contain_text("wired keys")
    expect(players("#cover")).to_contain_text("Deux tables ont cet identifiant")
    table.connection.session.publish(table.topics.status, '{"online": false}')
    dealer.live()
