"""From a card on the shoe's wire to the changed page: `python -m tools.bench.page`.

The real daemon, Mosquitto, `croupier display` and headless Chromium, with both pages open and seven seats in play.
"""

import random
import statistics
import tempfile
import time
from pathlib import Path

from croupier.cards import DECK
from tests.support.browser import LARGE, SMALL, Screen, chromium, display_of
from tests.support.live import LiveTable
from tests.support.mosquitto import Mosquitto
from tests.support.programs import wait_for

ROUNDS, SEATS, PAUSE_S = 12, 7, 0.1
AIM_MS = 50

# A task that is queued from an animation frame runs once that frame has been painted.
WATCH = """() => {
  window.seen = [];
  let cards = 0;
  new MutationObserver(() => {
    const before = cards;
    cards = document.querySelectorAll("#seats .hands:not(.past) .card, #bank:not(.past) .card").length;
    if (cards <= before) return;
    const changed = Date.now();
    requestAnimationFrame(() => setTimeout(() => seen.push([changed, Date.now()])));
  }).observe(document.body, { attributeFilter: ["data-seq"] });
}"""


def play(table):
    """When each card went on the wire, in milliseconds by the clock that the page reads too."""
    sent, rng = [], random.Random(1)
    for _ in range(ROUNDS):
        for seat in range(1, SEATS + 1):
            table.bet(seat, 10)
        for card in rng.sample(DECK, 2 * SEATS + 2):
            time.sleep(PAUSE_S + rng.random() / 60)  # out of step with the frames
            sent.append(time.time() * 1000)
            table.shoe.draw(card)
        wait_for(lambda: len(table.of_type("card_drawn")) == len(sent), "the deal")
        time.sleep(PAUSE_S)
        table.do("void", "supervisor", reason="Next round of the benchmark")
    return sent


def report(name, sent, screen):
    wait_for(lambda: screen.page.evaluate("seen.length") == len(sent), f"every card on the {name} page")
    seen = screen.page.evaluate("seen")
    for column, stage in enumerate(("changed", "painted")):
        delays = sorted(times[column] - at for at, times in zip(sent, seen, strict=True))
        median, high = statistics.median(delays), delays[len(delays) * 95 // 100]
        print(f"  {name:20} {stage}: median {median:5.1f} ms, 95% {high:5.1f} ms, worst {delays[-1]:5.1f} ms")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Mosquitto(Path(folder)) as broker,
        LiveTable(Path(folder), broker.port, rules={"shuffle": "each_round"}) as table,
        display_of(table) as display,
        chromium() as browser,
        Screen(browser, f"{display.url}/dealer", SMALL, record=False) as dealer,
        Screen(browser, f"{display.url}/players", LARGE, record=False) as players,
    ):
        for screen in (dealer, players):
            screen.live().page.evaluate(WATCH)
        sent = play(table)
        print(f"Card on the wire to the page, {len(sent)} cards, no deal guard (aim: a median under {AIM_MS} ms)")
        report("/dealer 800x480", sent, dealer)
        report("/players 1920x1080", sent, players)


if __name__ == "__main__":
    main()
