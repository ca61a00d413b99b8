"""The values that pass between a table and its game."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import ClassVar, Final, Literal, NamedTuple

from croupier.cards import Card
from croupier.games.spec import Bettor, GameSpec
from croupier.money import Limits
from croupier.words import Words, _

Outcome = Literal["win", "lose", "push"]
Source = Literal["keyed", "platform", "chips", "carried", "corrected", "rule", "unknown"]
RefusalCode = Literal["bad_request", "forbidden", "stale", "not_allowed", "bad_amount", "busy"]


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


class Match(NamedTuple):
    """Names one chance for another bettor to follow the seat's player. The name outlasts the renumbering of hands."""

    seat: int
    spot: str  # The other bettor's spot.
    what: str  # The seat's spot or stack that is matched.
    number: int = 1  # The game's way to tell apart several of that kind at one seat.


@dataclass(slots=True)
class ChipsInPlay:
    """The table keeps this up to date, and the game only reads it."""

    bets: dict[Spot, Stake]  # These are in play, or stand on a spot that is still open.
    lifted: set[Spot] = field(default_factory=set)  # These were seen covered in this round, and are now seen bare.
    follows: dict[Match, Stake] = field(default_factory=dict)  # A stake with no amount follows in full.


def stake_on(spot: Spot, bets: Mapping[Spot, Stake], spec: GameSpec) -> Stake:
    """A bet's stake as it was given, or else as it follows from the bet that it requires."""
    stake, declared = bets[spot], spec.spot[spot.name]
    if stake.amount is None and declared.share and declared.requires:
        return bets[Spot(spot.seat, declared.requires)].times(*declared.share)
    return stake


class Place(NamedTuple):
    to: str  # The name of a hand, "burn" or "aside".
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
class TableCard:
    """A card out of the shoe, as a game sees it. The game moves it or turns it by setting its place."""

    value: Card | None  # None until an unread card is keyed
    place: Place = ASIDE
    blind: bool = False  # It was dealt with no value, so nothing could peek at it.

    def __deepcopy__(self, _memo: object) -> "TableCard":
        """The forks of a round share its cards."""
        return self


class Matchable(NamedTuple):
    """The stack that a bettor has by following, or would have."""

    match: Match
    hand: int
    bet: str
    stake: Stake
    is_made: bool
    is_open: bool  # Whether the bettor may still follow.
    card: TableCard | None = None  # The card that closed it, where a decision has one of its own.


class Move(NamedTuple):
    """A decision. The game fills in the seat and hand that it applies to."""

    do: str
    seat: int | None = None
    hand: int | None = None
    stake: Stake = Stake()
    card: Card | None = None
    spot: str | None = None  # The spot that a strategy bets on.
    addressed: bool = False  # It means just this, and not whichever hand is in turn.


@dataclass(frozen=True, slots=True)
class Winning:
    outcome: ClassVar[Outcome] = "win"
    odds: Fraction = Fraction(1)
    row: str | None = None  # The row that was keyed, if it is a keyed bet.
    jackpot: int = 0  # The amount that the cage pays, in place of any odds.


@dataclass(frozen=True, slots=True)
class Lose:
    outcome: ClassVar[Outcome] = "lose"
    share: Fraction = Fraction(1)


@dataclass(frozen=True, slots=True)
class Push:
    outcome: ClassVar[Outcome] = "push"


Fate = Winning | Lose | Push
EVENS: Final = Winning()
LOSE: Final = Lose()
PUSH: Final = Push()


def house_edge(fates: Iterable[tuple[Fate, int]]) -> Fraction:
    """Works it out from each fate, with the number of ways in which that comes about."""
    ways: Counter[Fate] = Counter()
    for fate, count in fates:
        ways[fate] += count
    kept = {
        fate: -fate.odds if isinstance(fate, Winning) else fate.share if isinstance(fate, Lose) else 0 for fate in ways
    }
    return Fraction(sum(kept[fate] * count for fate, count in ways.items())) / ways.total()


class Result(NamedTuple):
    """What becomes of one stack of chips."""

    seat: int
    hand: int
    bet: str
    stake: Stake
    fate: Fate
    bettor: Bettor = "seat"


class ShoeRules(NamedTuple):
    decks: int
    burn: int  # This many cards are burnt after each shuffle.
    each_round: bool  # The cards are shuffled for every round.
    burns_after: Callable[[Card], int] | None = None  # The first card is shown, and says how many more are burnt.
    burn_on_relief: bool = False
    # Whether a round is still begun after the cut card: never, if none was in play, or always.
    after_the_cut: Literal["none", "unless_in_play", "one_more"] = "none"


class Refusal(NamedTuple):
    code: RefusalCode
    words: Words


def not_allowed(words: Words) -> Refusal:
    return Refusal("not_allowed", words)


NOT_NOW: Final = not_allowed(_("Not now."))  # The table adds its prompt, which says what to do instead.


def check_range(what: Words, amount: int, least: int, most: int, limits: Limits) -> Refusal | None:
    if least <= amount <= most:
        return None
    text = _("{what} is exactly {most}.") if least == most else _("{what} is from {least} to {most}.")
    return Refusal("bad_amount", text.fill(what=what, least=limits.say(least), most=limits.say(most)))


class Prompt(NamedTuple):
    """What the dealer should do now, and what to call out."""

    code: str
    text: Words
    call: Words | None = None
    seat: int | None = None
    hand: int | None = None


PAY: Final = Prompt("pay", _("Collect and pay."))


class Summary(NamedTuple):
    """What may be said of a hand, from its face-up cards and its player's decisions alone."""

    total: int | None = None
    soft: bool = False
    status: str | None = None
    label: Words | None = None
    given_up: TableCard | None = None  # A card that was dealt to the hand, and no longer counts in it.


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
