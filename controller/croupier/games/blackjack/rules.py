"""Blackjack's settings, and its rules for a single hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Final, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from croupier.cards import DECK, Card
from croupier.games.blackjack.side_bets import PairsPays, PlusThreePays, SideBet
from croupier.games.house_rules import HouseRules
from croupier.games.terms import Stake, TableCard
from croupier.section import Ratio

ACE: Final = 1
TEN: Final = 10
POINTS: Final[dict[Card | None, int]] = {card: min("A23456789TJQK".index(card[0]) + 1, TEN) for card in DECK}


class Rules(HouseRules):
    decks: int = Field(6, ge=1, le=8)
    burn: int = Field(1, ge=0, le=10)
    shuffle: Literal["cut_card", "each_round"] = "cut_card"
    hole_card: bool = True
    peek: Literal["none", "ace", "ace_and_ten"] = "none"
    dealer_blackjack_takes: Literal["original", "all"] = "original"
    hit_soft_17: bool = False
    blackjack_pays: Ratio = Fraction(3, 2)
    max_hands: int = Field(4, ge=1, le=4)
    resplit_aces: bool = False
    double_after_split: bool = True
    assume_stand: bool = False
    surrender: Literal["none", "late", "early", "not_against_ace"] = "none"
    even_money: bool = False
    double_on: Literal["any", "9-11", "10-11"] = "any"
    side_bets: list[Annotated[SideBet, BeforeValidator(lambda name: str(name).strip().lower())]] = Field(
        default_factory=list
    )
    pairs_pays: PairsPays = PairsPays.model_validate({"mixed": 6, "coloured": 12, "perfect": 25})
    plus_three_pays: PlusThreePays = PlusThreePays.model_validate(
        {"flush": 5, "straight": 10, "three_of_a_kind": 30, "straight_flush": 40, "suited_three": 100}
    )
    burn_on_relief: bool = False
    cut_card_first: Literal["shuffle", "deal"] = "shuffle"
    behind: int = Field(0, ge=0, le=2)
    dealer_bets: bool = False

    def side_pays(self) -> dict[str, PairsPays | PlusThreePays]:
        tables: dict[str, PairsPays | PlusThreePays] = {"pairs": self.pairs_pays, "plus_three": self.plus_three_pays}
        return {name: pays for name, pays in tables.items() if name in self.side_bets}

    @model_validator(mode="after")
    def _peek_needs_a_hole_card(self) -> Self:
        if self.peek != "none" and not self.hole_card:
            raise ValueError('peek needs a hole card. Set hole_card = true, or peek = "none"')
        return self


class Total(NamedTuple):
    points: int
    soft: bool


def total(cards: Iterable[TableCard]) -> Total:
    """One ace counts 11 where that does not bust the hand."""
    points = [POINTS[card.value] for card in cards]
    hard = sum(points)
    return Total(hard + 10, True) if ACE in points and hard <= 11 else Total(hard, False)


def is_natural(cards: list[TableCard]) -> bool:
    return len(cards) == 2 and total(cards).points == 21


def dealer_must_draw(hand: Total, rules: Rules) -> bool:
    return hand.points < 17 or (hand.points == 17 and hand.soft and rules.hit_soft_17)


def peeks_under(up: int, rules: Rules) -> bool:
    return (up == ACE and rules.peek != "none") or (up == TEN and rules.peek == "ace_and_ten")


def surrenders_against(up: int, rules: Rules) -> bool:
    return rules.surrender != "none" and not (up == ACE and rules.surrender == "not_against_ace")


def surrender_beats_a_blackjack(rules: Rules) -> bool:
    """Whether a hand that surrenders keeps its half whatever the dealer then has."""
    return rules.surrender in ("early", "not_against_ace")


def may_double_on(hand: Total, rules: Rules) -> bool:
    least = {"9-11": 9, "10-11": 10}.get(rules.double_on)
    return least is None or (not hand.soft and least <= hand.points <= 11)


def stand_is_assumed(hand: Total, rules: Rules) -> bool:
    return rules.assume_stand and hand.points >= (19 if hand.soft else 17)


@dataclass(slots=True, eq=False)
class Hand:
    seat: int
    number: int = 1
    cards: list[TableCard] = field(default_factory=list)
    total: Total = Total(0, False)  # noqa: RUF009 (a tuple)
    split: bool = False
    double: Stake | None = None  # An unknown amount here means the main bet's.
    stood: bool = False
    surrendered: bool = False
    took_even_money: bool = False
    splits: tuple[int, ...] = ()  # The splits that led to it, each by the `head` of the hand that it made.

    def copy(self) -> "Hand":
        choices = self.split, self.double, self.stood, self.surrendered, self.took_even_money, self.splits
        return Hand(self.seat, self.number, self.cards[:], self.total, *choices)

    def add(self, card: TableCard) -> None:
        self.cards.append(card)
        self.total = total(self.cards)

    @property
    def head(self) -> int:
        """Which of its seat's cards is its first. Unlike its number, this stays if a correction adds a split."""
        return self.splits[-1] if self.splits else 1

    @property
    def bust(self) -> bool:
        return self.total.points > 21

    @property
    def blackjack(self) -> bool:
        return self.total.points == 21 and len(self.cards) == 2 and not self.split

    @property
    def pair(self) -> bool:
        return len(self.cards) == 2 and POINTS[self.cards[0].value] == POINTS[self.cards[1].value]

    @property
    def split_ace(self) -> bool:
        return self.split and POINTS[self.cards[0].value] == ACE

    @property
    def owed_a_card(self) -> bool:
        """After a split or a double, the next card is not the player's choice."""
        return len(self.cards) < (2 if self.double is None else 3)
