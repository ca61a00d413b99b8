"""Blackjack's state table. The guards are properties of `BlackjackRound`."""

from enum import Enum, auto
from typing import Final

from croupier.games.flow import Flow, Row


class State(Enum):
    DEALING = auto()
    INSURANCE = auto()
    SURRENDER = auto()  # This comes before a peek under a ten.
    PLAYING = auto()
    REVEAL = auto()
    UNREAD = auto()  # Once the dealer has keyed the card, the round is worked out again.
    DRAWING = auto()
    SETTLED = auto()


FLOW: Final = Flow(
    State,
    [
        Row(State.DEALING, "dealt", State.INSURANCE, when="ace_up"),
        Row(State.DEALING, "dealt", State.SURRENDER, when="surrender_comes_first"),
        Row(State.DEALING, "dealt", State.PLAYING, when="hand_to_play"),
        Row(State.DEALING, "dealt", State.REVEAL),
        Row(State.INSURANCE, "next", State.PLAYING, when="hand_to_play"),
        Row(State.INSURANCE, "next", State.REVEAL),
        Row(State.INSURANCE, "even_money", State.INSURANCE),
        Row(State.INSURANCE, "surrender", State.INSURANCE),
        Row(State.SURRENDER, "surrender", State.SURRENDER),
        Row(State.SURRENDER, "next", State.PLAYING, when="hand_to_play"),
        Row(State.SURRENDER, "next", State.REVEAL),
        Row(State.PLAYING, "card", State.PLAYING, when="hand_to_play"),
        Row(State.PLAYING, "card", State.REVEAL),
        Row(State.PLAYING, "stand", State.PLAYING, when="hand_to_play"),
        Row(State.PLAYING, "stand", State.REVEAL),
        Row(State.PLAYING, "surrender", State.PLAYING, when="hand_to_play"),
        Row(State.PLAYING, "surrender", State.REVEAL),
        Row(State.PLAYING, "double", State.PLAYING),
        Row(State.PLAYING, "split", State.PLAYING),
        Row(State.PLAYING, "reopen", State.PLAYING),
        Row(State.REVEAL, "reopen", State.PLAYING),
        Row(State.REVEAL, "reveal", State.UNREAD, when="unread_hole_card_matters"),
        Row(State.REVEAL, "reveal", State.DRAWING, when="dealer_draws"),
        Row(State.REVEAL, "reveal", State.SETTLED),
        Row(State.DRAWING, "card", State.DRAWING, when="dealer_draws"),
        Row(State.DRAWING, "card", State.SETTLED),
    ],
    phases={State.INSURANCE: "insurance", State.SURRENDER: "surrender"},
    taking_bets=[State.INSURANCE],
)
