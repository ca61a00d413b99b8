"""What a game declares. The table publishes it, and commands, the story, the simulator and the pages follow it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Final, Literal

from pydantic import Field

from croupier.words import Words, _

BETTING: Final = "betting"

SignKind = Literal["face_down", "turned", "card", "chips"]
Name = Annotated[str, Field(description="As commands, events and the state name it.")]
Label = Annotated[Words, Field(description="As people read it.")]
KeypadKey = Literal["/", "*", "+", "Enter"]


@dataclass(frozen=True)
class SpotSpec:
    """A place for chips at each seat. Where betting on it is a decision, either choice overrules a working sensor."""

    name: Name
    label: Label
    opens: str = BETTING
    """The phase in which it takes bets."""
    requires: str | None = None
    """It is in play only beside this bet of the same seat."""
    share: tuple[int, int] | None = None
    """Its most as a fraction of that bet, and its stake if none is given."""
    blank: Words | None = None
    """The name of that stake."""
    declined_by: str | None = None
    """The decision that leaves it empty, if betting on it is one."""
    key: KeypadKey | None = None
    """The keypad's key that then makes the bet."""
    side: bool = False
    """The table's minimum is not for it, nor for one that `requires`."""


@dataclass(frozen=True)
class StackSpec:
    """Chips that a decision puts beside a seat's spots, with a payout line of their own."""

    name: Name
    label: Label


@dataclass(frozen=True)
class HandSpec:
    """A card's `to` is its hand's name."""

    name: Name
    label: Label
    per_seat: bool = False
    """False for a hand that the table shares."""


@dataclass(frozen=True)
class DecisionSpec:
    """A command of play, and its button."""

    name: Name
    label: Label
    told: Words
    """The story's sentence for it, in which `{who}` is the hand."""
    key: KeypadKey | None = None
    """Its key on the keypad. With none, its button is behind More."""
    seat: Literal["none", "optional", "required"] = "none"
    """Whether the command may or must name a seat."""
    amount: Words | None = None
    """If it takes a stake, of up to the seat's first bet: its name when none is given."""
    card: Words | None = None
    """If it takes one of the seat's cards: the question, asked of `{seat}`."""
    wired: bool = False
    """Whether a push button may send it."""
    platform: bool = False
    """Whether a platform may send it."""
    turns: bool = False
    """Whether it shows face-down cards."""
    among: int | None = None
    """Only this many of the hand's first cards can be meant."""
    noun: Words | None = None
    """Its name in a supervisor's forms, where `label` will not do."""
    stakes: bool = False
    """It changes what a seat can win or lose, so only a supervisor adds it late."""
    out_of_turn: bool = False
    """Whether a seat that is not in turn may take it."""


@dataclass(frozen=True)
class PhaseSpec:
    """A phase between the first card and settlement."""

    name: Name
    label: Label
    next: Words | None = None
    """What the Next key does in it."""
    asks: Words | None = None
    """What players decide in it."""
    hint: Words | None = None
    """Advice for the demo, while the prompt's code is `decide` or this name."""


@dataclass(frozen=True)
class StatusSpec:
    """A hand's `status` that the pages mark."""

    name: Name
    look: Literal["gold", "struck", "dimmed"]
    """Its total in gold or struck out, or its cards dimmed."""


@dataclass(frozen=True)
class SignSpec:
    """A card sensor that a table may wire, named after its seat or after the bank's hand, as "2.hit" or "dealer.hole".

    By its `kind`, it is covered by the bank's face-down card in its place, by that card once it is turned, by a seat's
    first card beyond the deal, or by the chips for the decision of the same name.
    """

    name: Name
    label: Label
    kind: SignKind
    """What covers it."""
    per_seat: bool = False
    """Whether each seat has one, and not the bank."""


@dataclass(frozen=True)
class GameSpec:
    """What a game is made of, as this house offers it."""

    name: Name
    title: Words
    """The game's name, for people."""
    spots: tuple[SpotSpec, ...]
    """Where each seat can bet."""
    hands: tuple[HandSpec, ...]
    """Where cards go."""
    decisions: tuple[DecisionSpec, ...]
    """The commands of play."""
    phases: tuple[PhaseSpec, ...]
    """Those between the first card and settlement."""
    stacks: tuple[StackSpec, ...] = ()
    """The further stakes that decisions make."""
    bank: str = "dealer"
    """The shared hand that the state gives as `bank`."""
    statuses: tuple[StatusSpec, ...] = ()
    """Those that the pages mark."""
    signs: tuple[SignSpec, ...] = ()
    """The card sensors that a table may wire."""
    needs_a_bet: bool = True
    """False if a round can be dealt with no bet."""

    def without(self, *names: str) -> "GameSpec":
        """Less the spots and decisions that a house does not offer."""
        spots = tuple(spot for spot in self.spots if spot.name not in names)
        return replace(self, spots=spots, decisions=tuple(each for each in self.decisions if each.name not in names))

    def sign_names(self, seats: int) -> dict[str, tuple[SignSpec, int | None]]:
        """As they are wired, each with its seat."""
        owners: dict[bool, list[int | None]] = {True: [*range(1, seats + 1)], False: [None]}
        return {f"{seat or self.bank}.{s.name}": (s, seat) for s in self.signs for seat in owners[s.per_seat]}

    @cached_property
    def spot(self) -> dict[str, SpotSpec]:
        return {spot.name: spot for spot in self.spots}

    @cached_property
    def decision(self) -> dict[str, DecisionSpec]:
        return {decision.name: decision for decision in self.decisions}

    @cached_property
    def opening_spots(self) -> tuple[str, ...]:
        """Those that the first card closes."""
        return tuple(spot.name for spot in self.spots if spot.opens == BETTING)

    @cached_property
    def largest_share(self) -> Fraction:
        """The most that one spot can hold, as a multiple of the first bet."""
        return max([Fraction(1), *(Fraction(*spot.share) for spot in self.spots if spot.share)])

    @cached_property
    def declines(self) -> dict[str, str]:
        """Each decision that leaves a spot empty, and that spot."""
        return {spot.declined_by: spot.name for spot in self.spots if spot.declined_by}

    @cached_property
    def bet_labels(self) -> dict[str, Words]:
        """For every `bet` that a payout line can name."""
        return {spot.name: spot.label for spot in self.spots} | {stack.name: stack.label for stack in self.stacks}


# What most games declare.
SEAT_HAND: Final = HandSpec("seat", _("Seat"), per_seat=True)
DEALING: Final = PhaseSpec("dealing", _("Dealing"))
REVEAL: Final = DecisionSpec("reveal", _("Reveal"), _("The dealer reveals"), key="+", wired=True, turns=True)
