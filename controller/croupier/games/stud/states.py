"""Stud poker's state table. The guards are properties of `StudRound`."""

from enum import Enum, auto
from typing import Final

from croupier.games.flow import Flow, FlowRow


class State(Enum):
    DEALING = auto()
    DECIDING = auto()
    BUYING = auto()
    UNREAD = auto()  # Once the dealer has keyed the card, the round is worked out again.
    DISCARDING = auto()
    SETTLED = auto()


FLOW: Final = Flow(
    State,
    [
        FlowRow(State.DEALING, "dealt", State.DECIDING),
        FlowRow(State.DECIDING, "fold", State.DECIDING),
        FlowRow(State.DECIDING, "buy", State.BUYING),
        FlowRow(State.BUYING, "fold", State.BUYING),
        FlowRow(State.BUYING, "card", State.DECIDING),
        FlowRow(State.DECIDING, "reveal", State.UNREAD, when="unread_card_matters"),
        FlowRow(State.DECIDING, "reveal", State.DISCARDING, when="discard_awaited"),
        FlowRow(State.DECIDING, "reveal", State.SETTLED),
        FlowRow(State.DISCARDING, "discard", State.DISCARDING, when="discard_awaited"),
        FlowRow(State.DISCARDING, "discard", State.SETTLED),
    ],
    taking_bets=[State.DECIDING, State.BUYING],
)
