"""Stud poker's state table. The guards are properties of `StudRound`."""

from enum import Enum, auto
from typing import Final

from croupier.games.flow import Flow, Row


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
        Row(State.DEALING, "dealt", State.DECIDING),
        Row(State.DECIDING, "fold", State.DECIDING),
        Row(State.DECIDING, "buy", State.BUYING),
        Row(State.BUYING, "fold", State.BUYING),
        Row(State.BUYING, "card", State.DECIDING),
        Row(State.DECIDING, "reveal", State.UNREAD, when="unread_card_matters"),
        Row(State.DECIDING, "reveal", State.DISCARDING, when="discard_awaited"),
        Row(State.DECIDING, "reveal", State.SETTLED),
        Row(State.DISCARDING, "discard", State.DISCARDING, when="discard_awaited"),
        Row(State.DISCARDING, "discard", State.SETTLED),
    ],
    taking_bets=[State.DECIDING, State.BUYING],
)
