"""The pages follow the state's `spec`. Each game here is only a state, shown in place of a table's own."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import pytest
from playwright.sync_api import expect

import croupier
from croupier.games import GAMES
from croupier.games.spec import DEALING, SEAT_HAND, DecisionSpec, GameSpec, HandSpec, PhaseSpec, SpotSpec
from croupier.messages.reply import Reply
from croupier.words import verbatim

needs_chromium = pytest.mark.needs("chromium")

HIGH_CARD = GameSpec(
    "high",
    verbatim("High card"),
    (SpotSpec("wager", verbatim("Wager")), SpotSpec("pair", verbatim("Pair"), requires="wager")),
    (SEAT_HAND, HandSpec("dealer", verbatim("House"))),
    (
        DecisionSpec("swap", verbatim("Swap"), verbatim("{who} swaps"), "*", "required"),
        DecisionSpec("keep", verbatim("Keep"), verbatim("{who} keeps"), seat="optional"),
    ),
    (DEALING, PhaseSpec("choosing", verbatim("Choosing"), asks=verbatim("Swap or keep?"))),
)
SIDES = ("Player", "Banker", "Tie", "Player pair", "Banker pair")
TWO_HANDS = GameSpec(
    "two",
    verbatim("Two hands"),
    tuple(SpotSpec(side.lower(), verbatim(side)) for side in SIDES),
    (HandSpec("player", verbatim("Player")), HandSpec("banker", verbatim("Banker"))),
    (),
    (DEALING,),
    bank="banker",
)


def hand(cards, total=None, number=None):
    return {"hand": number, "cards": [{"n": None, "card": card} for card in cards.split()], "total": total}


def seats(spots, **fields):
    stacks = [{"bet": spot.name, "hand": 1, "amount": 2500, "stake_from": "keyed"} for spot in spots]
    empty = {"stacks": stacks, "hands": [], "can_bet": [], "can_clear": [], "actions": []}
    return [{"seat": seat} | empty | fields for seat in range(1, 8)]


class Pictured:
    """A table that is only a state, and takes every command."""

    def __init__(self, real):
        self.engine, self._real = self, json.loads(real.engine.state())
        self.shown = self._real

    def show(self, spec, **fields):
        self.shown = self._real | {"game": spec.name, "spec": asdict(spec), "showing": self._real["round"]} | fields

    def state(self):
        return json.dumps(self.shown)

    def obey(self, _role, _who, _command):
        return Reply(ok=True)


@needs_chromium
def test_a_new_games_decisions_have_buttons(make_table, open_stage):
    table = Pictured(make_table(sensors=False))
    prompt = table.shown["prompt"] | {"code": "decide", "call": None, "seat": 2, "hand": 1}
    playing = seats(HIGH_CARD.spots, hands=[hand("7H", 7, 1)], actions=["swap"])
    table.show(HIGH_CARD, phase="choosing", prompt=prompt, seats=playing, actions=["swap", "keep"])
    dealer, players = open_stage(table), open_stage(table, "/players")
    expect(players("#call")).to_have_text("Swap or keep?")
    expect(dealer("[data-seat='1'] .stack")).to_have_text(["Wager25", "Pair25"])
    dealer.do("swap")
    dealer.keys("5* 0/")
    assert [(each["do"], each.get("seat")) for each in dealer.sent] == [("swap", 2), ("swap", 5), ("keep", None)]


@needs_chromium
def test_two_shared_hands_and_five_spots_fit(make_table, open_stage):
    table = Pictured(make_table(sensors=False))
    screens = open_stage(table), open_stage(table, "/players")
    line = {"hand": 1, "outcome": "win", "odds": "1:1", "stake": 2500, "net": 2500, "stake_from": "keyed"}
    payouts = [line | {"id": "", "seat": seat, "bet": bet} for seat in range(1, 8) for bet in TWO_HANDS.spot]
    cards = {"bank": hand("2S 3H 2D", 7), "other_hands": {"player": hand("AS 4H 3C", 8)}}
    next_round = {"payouts": payouts, "round": table.shown["round"] + 1, "showing": table.shown["round"]}
    due = {"payouts": [each | {"due": True} for each in payouts]}
    for fields, lines in (({"payouts": []}, 0), (due, 5), ({"payouts": payouts}, 5), (next_round, 1)):
        table.show(TWO_HANDS, seats=seats(TWO_HANDS.spots), **cards, **fields)
        for screen in screens:
            expect(screen.sync()(".shared .about")).to_have_text(["Player8", "Banker7"])
            expect(screen("[data-seat='7'] .line")).to_have_count(lines)
            assert screen.overflows() == []


def test_no_page_quotes_a_game():
    specs = [game.spec for game in GAMES.values()]
    declared = [each for spec in specs for each in (spec, *spec.spots, *spec.stacks, *spec.decisions, *spec.phases)]
    names = "|".join({each.name for each in declared} - {"next", "dealing"})  # those two are the table's own
    root = Path(croupier.__file__).parent
    files = [*root.glob("web/**/*.*"), *root.glob("display/**/*.*"), *root.glob("demo/static/*")]
    quotes = re.compile(rf"""["'`]({names})["'`]|\.({names})[ ,].*{{$|^\s*({names}):""", re.MULTILINE)
    texts = {file.name: file.read_text() for file in files if file.suffix in (".py", ".js", ".css")}
    assert len(texts) > 30
    assert {name: found[0] for name, text in texts.items() if (found := quotes.search(text))} == {}
