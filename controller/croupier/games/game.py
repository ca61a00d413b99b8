"""A game under one set of rules and limits: all that the table, the simulator and `croupier check` ask of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from croupier.cards import Card
from croupier.games.boards import Scoreboard
from croupier.games.flow import Flow
from croupier.games.house_rules import HouseRules, with_keyed_bets
from croupier.games.placards import keyed_pay_tables, keyed_rules
from croupier.games.rating import Edge, SeatPlay
from croupier.games.round import Round
from croupier.games.spec import GameSpec
from croupier.games.terms import (
    ChipsInPlay,
    Move,
    Placard,
    Place,
    Prompt,
    Refusal,
    Review,
    ShoeRules,
    Spot,
    Stake,
    Summary,
    check_range,
)
from croupier.money import Limits
from croupier.words import _

RulesT = TypeVar("RulesT", bound=HouseRules)
RoundT = TypeVar("RoundT", bound=Round)


class Game(ABC, Generic[RulesT, RoundT]):
    spec: GameSpec  # On the class, it is for the default rules. An instance has its own.
    has_deal_guard: ClassVar[bool] = True
    flow: ClassVar[Flow[Any]]
    rules_model: ClassVar[type[HouseRules]]
    strategy: ClassVar[str]  # It says in words how `advise` plays.
    count_tags: ClassVar[Mapping[Card, int] | None] = None  # What each card adds to a card counter's running count.

    def __init__(self, rules: RulesT, limits: Limits) -> None:
        self.rules, self.limits = rules, limits
        self.shoe = self.shoe_rules()
        self.spec = with_keyed_bets(self.offered_spec(), rules.keyed_bets)

    def offered_spec(self) -> GameSpec:
        """The spec with just the spots and decisions that these rules offer."""
        return type(self).spec

    @classmethod
    def widest_spec(cls) -> GameSpec:
        """The spec with every spot and decision that the game's own settings can add."""
        return cls.spec

    @abstractmethod
    def shoe_rules(self) -> ShoeRules: ...

    @abstractmethod
    def start(self, chips: ChipsInPlay) -> RoundT: ...

    @property
    def deals_face_down(self) -> bool:
        return True

    @property
    def deal_needs_a_sign(self) -> bool:
        """Whether its deal has both face-up and face-down cards, so that a wrong count would show the wrong ones."""
        return self.has_deal_guard and self.deals_face_down

    @property
    def peeks(self) -> bool:
        """Whether the dealer may lift a face-down card without turning it."""
        return False

    def admit(self, bets: Mapping[Spot, Stake]) -> dict[Spot, Stake]:
        """The bets that can be in play."""
        spots = self.spec.spot
        admitted = {
            spot: stake
            for spot, stake in sorted(bets.items())
            if (spot.seat, spots[spot.name].requires or spot.name) in bets
        }
        if not (self.spec.keyed_spots and self.spec.needs_a_bet):
            return admitted
        dealt_to = {spot.seat for spot in admitted if spot.name not in self.spec.keyed_spots}
        return {spot: stake for spot, stake in admitted.items() if spot.seat in dealt_to}

    def limits_of(self, spot: Spot) -> tuple[int, int]:
        """The least and the most for a spot that the first card closes. The table's minimum is not for side bets."""
        return self.spec.spot[spot.name].limits_at(spot.seat, self.limits)

    def check_opening(self, spot: Spot, amount: int) -> Refusal | None:
        return check_range(_("This bet"), amount, *self.limits_of(spot), self.limits)

    # Words. These read a round, and are no part of it.

    @abstractmethod
    def prompt(self, round_: RoundT) -> Prompt: ...

    @abstractmethod
    def summary(self, round_: RoundT, hand: Place) -> Summary: ...

    @staticmethod
    def worth(shown: Sequence[Card], *, bank: bool) -> Summary:
        """The total or the name of a hand with these cards face up, for a replay, which has no round."""
        return Summary()

    @staticmethod
    def scoreboard(scores: Sequence[str]) -> Scoreboard | None:
        """What the players' screen makes of the `score` of each round of a shoe."""
        return None

    @abstractmethod
    def placard(self) -> Placard: ...

    def whole_placard(self) -> Placard:
        """The game's own, and then the house's keyed bets."""
        rules, pay_tables = self.placard()
        return Placard(rules + keyed_rules(self.spec), pay_tables + keyed_pay_tables(self.spec))

    def review(self) -> Review:
        return Review([], [])

    # How people play

    def edges(self) -> Mapping[str, Edge]:
        """Gives each spot's edge. A stake that only follows another is left out, since the other's edge includes it."""
        return {}

    def judge(self, play: SeatPlay) -> list[bool] | None:
        """Says of each of the seat's decisions whether it followed basic strategy, or gives None if it cannot."""
        return None

    @abstractmethod
    def advise(self, round_: RoundT) -> Move:
        """What comes next: a decision, a "bet" on an open spot, or a "card"."""

    def likelihood(self, round_: RoundT, do: str) -> float:
        """The chance that a real player takes this decision now, or a "card". The tracker weighs by it."""
        return 0.5

    @abstractmethod
    def tally(self, round_: RoundT) -> Iterable[str]:
        """The kinds of hand in a finished round."""


AnyGame = Game[Any, Any]
