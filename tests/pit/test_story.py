"""The one narrator, as the pit's replay and the command line use it."""

from types import SimpleNamespace
from typing import get_args

import pytest

from croupier.games import GAMES
from croupier.games.spec import DecisionSpec, GameSpec, HandSpec, PhaseSpec, SpotSpec
from croupier.messages import story
from croupier.messages.events import Event
from croupier.pit.reports import queries
from croupier.words import Words, verbatim
from tests.pit.floors import win

DUEL = GameSpec(
    name="duel",
    title=verbatim("Duel"),
    spots=(SpotSpec("tie", Words("Tie", "Égalité")),),
    hands=(HandSpec("left", Words("Left", "Gauche")), HandSpec("right", Words("Right", "Droite"))),
    decisions=(DecisionSpec("peek", verbatim("Peek"), Words("{who} peeks", "{who} regarde")),),
    phases=(PhaseSpec("squeeze", verbatim("Squeeze")),),
    bank="right",
)
STARTED = {"type": "round_started", "game": "duel", "round": 7, "dealer": "{seat}"}
ROUND = [
    STARTED | {"bets": [{"seat": 1, "spot": "tie", "amount": 750}]},
    {"type": "card_drawn", "n": 1, "to": "left", "seat": None, "hand": None, "card": "9D"},
    {"type": "decision_made", "do": "peek", "seat": 1, "hand": 1, "amount": None},
]


def told(events):
    narrator = story.Story(labelled=True)
    return [sentence for event in events for sentence in narrator.sentences(event)]


def test_every_type_of_event_has_its_row():
    assert story._TELLERS.keys() == {model.model_fields["type"].default for model in get_args(Event)}


def test_a_game_is_told_from_its_spec_in_both_languages(monkeypatch):
    monkeypatch.setitem(GAMES, "duel", SimpleNamespace(widest_spec=lambda: DUEL))
    assert told(ROUND) == [
        Words("Round 7, dealt by {seat}", "Coup 7, donné par {seat}"),
        Words("Seat 1 has 7.50 on Tie", "Place 1, Égalité : 7,50"),
        Words("Card 1 to the left: 9♦\ufe0e", "Carte 1 → Gauche : 9♦\ufe0e"),
        Words("Seat 1 peeks", "Place 1 regarde"),
    ]


def test_an_unknown_game_is_told_with_its_codes():
    sentences = [sentence.en for sentence in told(ROUND)]
    assert sentences[1:] == ["Seat 1 has 7.50 on tie", "Card 1 to the left: 9♦\ufe0e", "Seat 1 peek"]


@pytest.mark.parametrize(
    ("event", "said"),
    [
        ({"type": "chips_counted", "limits": None}, "chips_counted"),
        ({"type": "payout"}, "payout"),
        ({"type": "shoe_changed", "do": "washed"}, "washed"),
        ({"type": "alarm_raised", "alarm": 1, "code": "fire", "seat": None, "device": None}, "ALARM 1: fire"),
        (ROUND[0] | {"limits": {"currency": "CAD", "decimals": 2**53}}, "Seat 1 has 7.50 on tie"),
    ],
)
def test_what_another_release_sends_is_still_told(event, said):
    assert told([event])[-1].en == said


def test_a_replay_has_a_sentence_for_each_event(floor):
    table = floor.table()
    win(table)
    floor.deliver(table)
    replay = floor.read(queries.one_round, table=table.id, round=1)
    sentences = {event["type"]: words for event, words in zip(replay["events"], replay["told"], strict=True)}
    assert sentences["bet_keyed"].fr == "Mise saisie, place 1, case Mise, 10,00, par dealer/Dealer 1"
    assert sentences["payout"].en.startswith("Seat 1, Bet: wins 10.00 at 1:1")
