"""Blackjack's state table. The guards are properties of `BlackjackRound`."""

from enum import Enum, auto
from typing import Final

from croupier.games.flow import Flow, FlowRow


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
        FlowRow(State.DEALING, "dealt", State.INSURANCE, when="ace_up"),
        FlowRow(State.DEALING, "dealt", State.SURRENDER, when="surrender_comes_first"),
        FlowRow(State.DEALING, "dealt", State.PLAYING, when="hand_to_play"),
        FlowRow(State.DEALING, "dealt", State.REVEAL),
        FlowRow(State.INSURANCE, "next", State.PLAYING, when="hand_to_play"),
        FlowRow(State.INSURANCE, "next", State.REVEAL),
        FlowRow(State.INSURANCE, "even_money", State.INSURANCE),
        FlowRow(State.INSURANCE, "surrender", State.INSURANCE),
        FlowRow(State.SURRENDER, "surrender", State.SURRENDER),
        FlowRow(State.SURRENDER, "next", State.PLAYING, when="hand_to_play"),
        FlowRow(State.SURRENDER, "next", State.REVEAL),
        FlowRow(State.PLAYING, "card", State.PLAYING, when="hand_to_play"),
        FlowRow(State.PLAYING, "card", State.REVEAL),
        FlowRow(State.PLAYING, "stand", State.PLAYING, when="hand_to_play"),
        FlowRow(State.PLAYING, "stand", State.REVEAL),
        FlowRow(State.PLAYING, "surrender", State.PLAYING, when="hand_to_play"),
        FlowRow(State.PLAYING, "surrender", State.REVEAL),
        FlowRow(State.PLAYING, "double", State.PLAYING),
        FlowRow(State.PLAYING, "split", State.PLAYING),
        FlowRow(State.PLAYING, "reopen", State.PLAYING),
        FlowRow(State.REVEAL, "reopen", State.PLAYING),
        FlowRow(State.REVEAL, "reveal", State.UNREAD, when="unread_hole_card_matters"),
        FlowRow(State.REVEAL, "reveal", State.DRAWING, when="dealer_draws"),
        FlowRow(State.REVEAL, "reveal", State.SETTLED),
        FlowRow(State.DRAWING, "card", State.DRAWING, when="dealer_draws"),
        FlowRow(State.DRAWING, "card", State.SETTLED),
    ],
    phases={State.INSURANCE: "insurance", State.SURRENDER: "surrender"},
    taking_bets=[State.INSURANCE],
)
