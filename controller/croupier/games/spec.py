"""What a game declares. The table publishes it, and commands, the story, the simulator and the pages follow it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Final, Literal

from pydantic import Field

from croupier.money import Limits
from croupier.words import Words, _

BETTING: Final = "betting"

Bettor = Literal["seat", "behind", "behind_2", "dealer"]
SignKind = Literal["face_down", "turned", "card", "chips"]
Name = Annotated[str, Field(description="As commands, events and the state name it.")]
Label = Annotated[Words, Field(description="As people read it.")]
KeypadKey = Literal["/", "*", "+", "Enter"]


@dataclass(frozen=True)
class PayRowSpec:
    """One way in which a keyed bet wins."""

    name: Name
    label: Label
    odds: str | None
    """As "10:1". Null for a jackpot, whose amount a supervisor gives and the cage pays."""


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
    """The table's minimum is not for it. Nor is it for a bet of the seat's own that `requires` another."""
    bettor: Bettor = "seat"
    """Whose chips lie on it. Another bettor's share the fate of the bet that they require."""
    pays: tuple[PayRowSpec, ...] = ()
    """The rows of a keyed bet, which loses unless the dealer keys one with `win`. Empty for any other."""

    def limits_at(self, seat: int, limits: Limits) -> tuple[int, int]:
        """The least and the most, for a spot that the first card closes."""
        if self.bettor == "seat" or self.name in limits.spots:
            return limits.of(seat, self.name, side=self.side or self.requires is not None)
        # An old minimum is kept for the seat's own player alone.
        least, most = limits.spots.get(self.requires or "", (limits.min_bet, limits.max_bet))
        return 1 if self.side else least, most


@dataclass(frozen=True)
class StackSpec:
    """Chips that a decision puts beside a seat's spots, with a payout line of their own."""

    name: Name
    label: Label
    bettor: Bettor = "seat"
    """Whose chips they are."""
    spot: str | None = None
    """The spot with which they are paid and collected. Null for the game's first."""
    matches: str | None = None
    """The seat's spot or stack that another bettor matches with them, by `follow`."""
    has_chips: bool = True
    """False for a line that is a further win on the stake of its spot. It is paid there, and is not itself a wager."""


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
        """Less the spots and decisions that a house does not offer, and the stacks that go with those spots."""
        return replace(
            self,
            spots=tuple(spot for spot in self.spots if spot.name not in names),
            decisions=tuple(each for each in self.decisions if each.name not in names),
            stacks=tuple(stack for stack in self.stacks if stack.spot not in names),
        )

    def spot_of(self, bet: str) -> str:
        """The spot with which a line is paid and collected. A keyed bet that this spec lacks is its own spot."""
        return self.stack[bet].spot or self.spots[0].name if bet in self.stack else bet

    def bettor_of(self, bet: str) -> Bettor:
        declared = self.spot.get(bet) or self.stack.get(bet)
        return declared.bettor if declared else "seat"

    def sign_names(self, seats: int) -> dict[str, tuple[SignSpec, int | None]]:
        """As they are wired, each with its seat."""
        owners: dict[bool, list[int | None]] = {True: [*range(1, seats + 1)], False: [None]}
        return {f"{seat or self.bank}.{s.name}": (s, seat) for s in self.signs for seat in owners[s.per_seat]}

    @cached_property
    def spot(self) -> dict[str, SpotSpec]:
        return {spot.name: spot for spot in self.spots}

    @cached_property
    def stack(self) -> dict[str, StackSpec]:
        return {stack.name: stack for stack in self.stacks}

    @cached_property
    def keyed_spots(self) -> tuple[str, ...]:
        """The house's own side bets."""
        return tuple(spot.name for spot in self.spots if spot.pays)

    @cached_property
    def other_bettors(self) -> dict[Bettor, str]:
        """Each bettor but the seat's own player, and their spot."""
        return {spot.bettor: spot.name for spot in self.spots if spot.bettor != "seat"}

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
