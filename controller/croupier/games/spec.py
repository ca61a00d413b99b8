"""What a game declares. The table publishes it, and commands, the story, the simulator and the pages follow it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Literal

from croupier.words import Words, _

BETTING: Final = "betting"

SignKind = Literal["face_down", "turned", "card", "chips"]
KeypadKey = Literal["/", "*", "+", "Enter"]


@dataclass(frozen=True)
class SpotSpec:
    """A place for chips at each seat.

    It takes bets in the phase `opens`. With `requires`, it is in play only beside that bet of the same seat. With
    `share`, a numerator and a denominator, its stake is at most that share of that bet, and is just that when no amount
    is given, which `blank` then names. With `declined_by`, betting on it is a decision: `key` makes the bet, that
    decision leaves the spot empty, and either overrules even a working sensor.
    """

    name: str
    label: Words
    opens: str = BETTING
    requires: str | None = None
    share: tuple[int, int] | None = None
    blank: Words | None = None
    declined_by: str | None = None
    key: KeypadKey | None = None
    side: bool = False  # the table's minimum is not for it, as it is not for a spot that requires another


@dataclass(frozen=True)
class StackSpec:
    """Chips that a decision puts beside a seat's spots, with a payout line of their own."""

    name: str
    label: Words


@dataclass(frozen=True)
class HandSpec:
    """A card's `to` is its hand's name. A hand that is not `per_seat` is shared by the table."""

    name: str
    label: Words
    per_seat: bool = False


@dataclass(frozen=True)
class DecisionSpec:
    """A command of play, with its button's `label` and `key`. In `told`, the story's sentence, `{who}` is the hand.

    `seat` says whether the command may or must name one. With `amount` it takes a stake of up to the seat's first bet,
    and the label names that stake when none is given. With `card` it takes one of the cards dealt to the seat, and the
    label asks for it, of `{seat}`; only the hand's first `among` cards can be meant. `wired` lets a push button send
    it, and `platform` another system. One that `turns` shows face-down cards. `noun` names it in a supervisor's forms,
    where `label` will not do. With no `key`, its button is behind More.
    """

    name: str
    label: Words
    told: Words
    key: KeypadKey | None = None
    seat: Literal["none", "optional", "required"] = "none"
    amount: Words | None = None
    card: Words | None = None
    wired: bool = False
    platform: bool = False
    turns: bool = False
    among: int | None = None
    noun: Words | None = None
    stakes: bool = False  # it changes what a seat stands to win or lose, so only a supervisor may add it afterwards
    out_of_turn: bool = False  # it may be taken by a seat that is not in turn


@dataclass(frozen=True)
class PhaseSpec:
    """A phase between the first card and settlement. `next` says what that key does, and `asks` what players decide.

    `hint` tells a visitor to the demo how to decide, while the prompt's code is `decide` or the phase's name.
    """

    name: str
    label: Words
    next: Words | None = None
    asks: Words | None = None
    hint: Words | None = None


@dataclass(frozen=True)
class StatusSpec:
    """A hand's `status` that the pages mark: its total in gold or struck out, or its cards dimmed."""

    name: str
    look: Literal["gold", "struck", "dimmed"]


@dataclass(frozen=True)
class SignSpec:
    """A card sensor that a table may wire, named after its seat or after the bank's hand, as "2.hit" or "dealer.hole".

    By its `kind`, it is covered by the bank's face-down card in its place, by that card once it is turned, by a seat's
    first card beyond the deal, or by the chips for the decision of the same name.
    """

    name: str
    label: Words
    kind: SignKind
    per_seat: bool = False


@dataclass(frozen=True)
class GameSpec:
    """`bank` names the shared hand that the state gives as `bank`."""

    name: str
    title: Words
    spots: tuple[SpotSpec, ...]
    hands: tuple[HandSpec, ...]
    decisions: tuple[DecisionSpec, ...]
    phases: tuple[PhaseSpec, ...]
    stacks: tuple[StackSpec, ...] = ()
    bank: str = "dealer"
    statuses: tuple[StatusSpec, ...] = ()
    signs: tuple[SignSpec, ...] = ()
    needs_a_bet: bool = True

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
