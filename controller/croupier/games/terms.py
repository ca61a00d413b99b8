"""The values that pass between a table and its game."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Final, Literal, NamedTuple

from croupier.cards import Card
from croupier.money import Limits
from croupier.words import Words

Outcome = Literal["win", "lose", "push"]
Source = Literal["keyed", "platform", "carried", "corrected", "rule", "unknown"]
Destination = Literal["seat", "dealer", "burn", "aside"]
RefusalCode = Literal["bad_request", "forbidden", "stale", "not_allowed", "bad_amount", "busy"]

EVENS: Final = Fraction(1)


class Spot(NamedTuple):
    seat: int
    name: str

    def __str__(self) -> str:
        return f"{self.seat}.{self.name}"

    @classmethod
    def parse(cls, text: str) -> "Spot":
        seat, _, name = text.partition(".")
        return cls(int(seat), name)


class Stake(NamedTuple):
    """A stack of chips. Its amount, in minor units, is None until someone gives it."""

    amount: int | None = None
    source: Source = "unknown"

    def times(self, numerator: int, denominator: int = 1) -> "Stake":
        """The stake that the rules derive from this one."""
        return self if self.amount is None else Stake(self.amount * numerator // denominator, "rule")


@dataclass(slots=True)
class Chips:
    """The table keeps this up to date, and the game only reads it."""

    bets: dict[Spot, Stake]  # in play, or standing on a spot that is still open
    lifted: set[Spot] = field(default_factory=set)  # seen covered in this round, and now seen bare


class Place(NamedTuple):
    to: Destination
    seat: int | None = None
    hand: int | None = None
    face_up: bool = False

    def turned(self) -> "Place":
        return _turned(self)


@cache
def _turned(place: Place) -> Place:
    return place._replace(face_up=True)


ASIDE: Final = Place("aside")
BURN: Final = Place("burn")


@dataclass(slots=True, eq=False)
class Dealt:
    """A card out of the shoe. The game sets its place, and turns it by setting that again."""

    value: Card | None  # None until an unread card is keyed
    n: int | None = None
    place: Place = ASIDE
    blind: bool = False  # it was dealt with no value, so nothing could peek at it


class Move(NamedTuple):
    """A decision. The game fills in the seat and hand that it applies to."""

    do: str
    seat: int | None = None
    hand: int | None = None
    stake: Stake = Stake()
    card: Card | None = None
    spot: str | None = None  # that a strategy bets on
    addressed: bool = False  # it means just this, and not whichever hand is in turn


class Result(NamedTuple):
    """What becomes of one stack of chips."""

    seat: int
    hand: int
    bet: str
    stake: Stake
    outcome: Outcome
    odds: Fraction | None = None


class Refusal(NamedTuple):
    code: RefusalCode
    words: Words


def not_allowed(en: str, fr: str) -> Refusal:
    return Refusal("not_allowed", Words(en, fr))


def check_range(what: Words, amount: int, least: int, most: int, limits: Limits) -> Refusal | None:
    if least <= amount <= most:
        return None
    if least == most:
        text = Words("{what} is exactly {most}.", "{what} est exactement de {most}.")
    else:
        text = Words("{what} is from {least} to {most}.", "{what} va de {least} à {most}.")
    return Refusal("bad_amount", text.fill(what=what, least=limits.say(least), most=limits.say(most)))


class Prompt(NamedTuple):
    """What the dealer should do now, and what to call out."""

    code: str
    text: Words
    call: Words | None = None
    seat: int | None = None
    hand: int | None = None


PAY: Final = Prompt("pay", Words("Collect and pay.", "Ramassez et payez."))


def not_now(prompt: Prompt) -> Refusal:
    return Refusal("not_allowed", Words("Not now.", "Pas maintenant.") + prompt.text)


class Summary(NamedTuple):
    """What may be said of a hand, from its face-up cards and its player's decisions alone."""

    total: int | None = None
    soft: bool = False
    status: str | None = None
    label: Words | None = None


class PayRow(NamedTuple):
    name: Words
    odds: str


class PayTable(NamedTuple):
    title: Words
    rows: list[PayRow]


class Placard(NamedTuple):
    """The rules in force, for players."""

    rules: list[Words]
    pay_tables: list[PayTable]


class Review(NamedTuple):
    """What the operator should know of the rules in force."""

    notes: list[Words]
    warnings: list[Words]
