"""One round's play: where each card goes, what may be decided, and what becomes of each stack.

Holds, corrections, secrecy and pricing belong to the table, which works a round out again by giving its cards and moves
to a new `Round`. So a round never undoes anything, and nothing in it is public until the table makes it so.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import cached_property
from itertools import product
from typing import Any, ClassVar, Self

from croupier.cards import Card
from croupier.games.flow import Flow
from croupier.games.spec import GameSpec
from croupier.games.terms import (
    NOT_NOW,
    ChipsInPlay,
    Matchable,
    Move,
    Place,
    Refusal,
    Result,
    Spot,
    Stake,
    TableCard,
    not_allowed,
)
from croupier.words import _

_CARDS_STAY = not_allowed(_("Cards do not move between hands in this game. Ask the supervisor to correct the round."))


class Round(ABC):
    spec: ClassVar[GameSpec]
    flow: ClassVar[Flow[Any]]

    def __init__(self, chips: ChipsInPlay) -> None:
        self.state, self.dealing, self.finished = self.flow.initial, True, False  # Only `Flow.fire` changes these.
        self.chips, self.bets = chips, chips.bets
        self.seats = sorted({spot.seat for spot in chips.bets})

    # What every game says

    @abstractmethod
    def due(self) -> Place | None:
        """Where the next card goes, or None if no card may be drawn."""

    @abstractmethod
    def take(self, card: TableCard) -> None:
        """Play a card that is due. The table has put it in its place."""

    @abstractmethod
    def results(self) -> list[Result]:
        """Each stack whose fate the cards already show, in paying order. All of them, once finished."""

    # What a game with decisions adds

    def check(self, move: Move) -> Move | Refusal:
        """The move as it will be recorded, or why the rules do not allow it."""
        return move if self.flow.allows(self.state, move.do) else NOT_NOW

    def make(self, move: Move) -> bool:
        """Play a checked move, and say whether `back` may undo it."""
        self.flow.fire(self, move.do)
        return not self.spec.decision[move.do].turns

    def replay(self, move: Move) -> bool:
        """Play a recorded move in a round that a correction may have changed. False if it no longer fits."""
        checked = self.check(move)
        if isinstance(checked, Refusal):
            return False
        self.make(checked)
        return True

    def needs(self) -> list[TableCard]:
        """Unread cards whose values settlement is waiting for."""
        return []

    def stacks(self, seat: int) -> Iterable[tuple[int, str, Stake]]:
        """The hand, name and stake of each stack that a seat's own player has beside the spots."""
        return ()

    def matches(self) -> Iterable[Matchable]:
        """Each further stake of a seat that another bettor on its hand has matched, or could have."""
        return ()

    def check_match(self, matchable: Matchable, amount: int) -> Refusal | None:
        """Whether a bettor may follow for this amount."""
        return None

    def moves_chips(self, spot: Spot) -> bool:
        """Whether play itself moves the chips of this bet."""
        return any(self.stacks(spot.seat))

    def forfeits(self) -> list[Result]:
        """Stakes that a decision has lost, and that are collected before they have a result."""
        return []

    def ended_by_choice(self) -> list[tuple[int, int]]:
        """The seat and hand of each that has taken a fixed result in place of playing on."""
        return []

    def check_amount(self, spot: Spot, amount: int) -> Refusal | None:
        """Whether an amount agrees with the seat's other stakes."""
        return None

    def reopening(self) -> Move | None:
        """The move that takes back a decision which the rules made for a player, if the last one was such."""
        return None

    def passing_on(self) -> Move | Refusal:
        """The move that, made before the last card, sends that card to the next hand."""
        return _CARDS_STAY

    # What the tracker asks

    def fork(self) -> Self:
        """A round that goes on from here by itself. The two share their cards, so no rule may read a card's place."""
        shared: dict[int, object] = {id(self.chips): self.chips, id(self.bets): self.bets}
        return deepcopy(self, shared)

    def _shallow_copy(self) -> Self:
        """It does what `copy.copy` does, in a third of the time."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def stand_ins(self) -> Sequence[Card]:
        """A value for the face-down cards for each way in which they could steer play before they are turned."""
        return ("2S",)

    # What a game adds whose hands are shared, once it has finished

    def winner(self) -> str | None:
        return None

    def pairs(self) -> set[str]:
        """The hands whose first two cards are one."""
        return set()

    def score(self) -> str | None:
        """A short token for the shoe's scoreboard."""
        return None

    # What a game with card sensors or chip readers adds

    def step_towards(self, seat: int | None) -> Move | None:
        """The next move that must have been made, if a card now lands at this seat or, with None, all have played."""
        return None

    def may_add_a_stack(self, seat: int) -> bool:
        return False

    # What follows from the state table

    @property
    def phase(self) -> str:
        return self.flow.phases[self.state]

    def open_spots(self) -> list[Spot]:
        return list(self._spots_by_phase[self.phase]) if self.state in self.flow.taking_bets else []

    @cached_property
    def _spots_by_phase(self) -> defaultdict[str, list[Spot]]:
        spots = defaultdict[str, list[Spot]](list)
        for seat, spot in product(self.seats, self.spec.spots):
            spots[spot.opens].append(Spot(seat, spot.name))
        return spots
