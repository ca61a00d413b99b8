"""The seam between a table and a game.

A game describes only its play. Holds, corrections, secrecy, pricing and the shoe's count belong to the table, which
works a round out again by feeding its cards and moves to a new `Round`.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType
from typing import Any, ClassVar, Generic, TypeVar

from croupier.games.flow import Flow
from croupier.games.spec import GameSpec
from croupier.games.terms import (
    Chips,
    Dealt,
    Move,
    Placard,
    Place,
    Prompt,
    Refusal,
    Result,
    Review,
    Spot,
    Stake,
    Summary,
    check_range,
    not_allowed,
)
from croupier.money import Limits
from croupier.section import Section
from croupier.words import Words

R = TypeVar("R", bound=Section)


class Round(ABC):
    """One round's play. Nothing here is public until the table makes it so."""

    @property
    @abstractmethod
    def phase(self) -> str:
        """The game's own phase, which is "dealing" until the deal's count is complete."""

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def due(self) -> Place | None:
        """Where the next card goes, or None if no card may be drawn."""

    @abstractmethod
    def take(self, card: Dealt) -> None:
        """Play a card that is due. The table has put it in its place."""

    @abstractmethod
    def check(self, move: Move) -> Move | Refusal:
        """The move as it will be recorded, or why the rules do not allow it."""

    @abstractmethod
    def make(self, move: Move) -> bool:
        """Play a checked move, and say whether `back` may undo it."""

    @abstractmethod
    def replay(self, move: Move) -> bool:
        """Play a recorded move in a round that a correction may have changed. False if it no longer fits."""

    @abstractmethod
    def offers(self) -> Iterable[Move]:
        """Every move that might be allowed now."""

    @abstractmethod
    def needs(self) -> list[Dealt]:
        """Unread cards whose values settlement is waiting for."""

    @abstractmethod
    def keyed(self) -> None:
        """Go on, now that a needed card has its value."""

    @abstractmethod
    def results(self) -> list[Result]:
        """Each stack whose fate the felt already shows, in paying order. All of them, once finished."""

    @abstractmethod
    def open_spots(self) -> Collection[Spot]:
        """The spots that take bets now."""

    @abstractmethod
    def closed(self, spot: Spot) -> bool:
        """Whether it is too late for chips on a spot that opens after the deal."""

    @abstractmethod
    def may_lift(self, spot: Spot) -> bool:
        """Whether play itself moves the chips of this bet."""

    @abstractmethod
    def stake(self, spot: Spot) -> Stake:
        """A bet's stake, as given or as the rules derive it."""

    @abstractmethod
    def check_amount(self, spot: Spot, amount: int) -> Refusal | None:
        """Whether an amount agrees with the seat's other stakes."""

    @abstractmethod
    def prompt(self) -> Prompt: ...

    @abstractmethod
    def summary(self, seat: int | None, hand: int | None) -> Summary:
        """A seat's hand, or with no seat the dealer's."""

    @abstractmethod
    def advise(self) -> Move:
        """What sound play does next: a move, a "bet" on an open spot, or a "card". For simulations."""

    @abstractmethod
    def tally(self) -> Iterable[str]:
        """The kinds of hand in a finished round. For simulations."""

    def stacks(self, seat: int) -> Iterable[tuple[int, str, Stake]]:
        """The hand, name and stake of each stack that a seat has beside its spots."""
        return ()

    def left_out(self) -> Iterable[Dealt]:
        """Cards that were dealt to a hand and no longer count in it."""
        return ()

    def reopening(self) -> Move | None:
        """The move that takes back a decision which the rules made for a player, if the last one was such."""
        return None

    def passing_on(self) -> Move | Refusal:
        """The move that, made before the last card, sends that card to the next hand."""
        return not_allowed(
            "Cards do not move between hands in this game. Ask the supervisor to correct the round.",
            "Les cartes ne changent pas de main à ce jeu. Demandez une correction au superviseur.",
        )


class Game(ABC, Generic[R]):
    """A game under one set of rules and limits."""

    spec: ClassVar[GameSpec]
    title: ClassVar[Words]
    strategy: ClassVar[str]  # how `Round.advise` plays
    rules_model: ClassVar[type[Section]]
    flow: ClassVar[Flow[Any]]
    moves: ClassVar[tuple[str, ...]]  # the commands that go to `Round.check`
    names: ClassVar[Mapping[str, Words]]  # of spots and payout lines
    main_spot: ClassVar[str]  # puts a seat in play
    opening_spots: ClassVar[tuple[str, ...]]  # closed by the first card
    later_spots: ClassVar[tuple[str, ...]]  # opened by the round
    # Spots whose bet is a decision, by the move that declines it. There a key overrules even a working sensor.
    decision_spots: ClassVar[Mapping[str, str]] = MappingProxyType({})

    def __init__(self, rules: R, limits: Limits) -> None:
        self.rules = rules
        self.limits = limits

    @classmethod
    def spots(cls) -> tuple[str, ...]:
        return cls.opening_spots + cls.later_spots

    @property
    @abstractmethod
    def decks(self) -> int: ...

    @property
    @abstractmethod
    def burn(self) -> int:
        """Cards burnt after each shuffle."""

    @property
    @abstractmethod
    def shuffles_each_round(self) -> bool: ...

    @abstractmethod
    def start(self, chips: Chips) -> Round: ...

    @abstractmethod
    def placard(self) -> Placard: ...

    def review(self) -> Review:
        return Review([], [])

    def admit(self, bets: Mapping[Spot, Stake]) -> dict[Spot, Stake]:
        """The bets that can be in play: a side bet needs its seat's main bet."""
        return {spot: stake for spot, stake in sorted(bets.items()) if (spot.seat, self.main_spot) in bets}

    def check_opening(self, spot: str, amount: int) -> Refusal | None:
        least = self.limits.min_bet if spot == self.main_spot else 1
        return check_range(Words("This bet", "Cette mise"), amount, least, self.limits.max_bet, self.limits)
