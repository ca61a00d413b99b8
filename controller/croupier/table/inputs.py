"""Everything that can happen to a table."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from croupier.cards import Card
from croupier.games.terms import Move
from croupier.messages.base_command import BaseCommand
from croupier.messages.events import Line
from croupier.table.setup import Setup
from croupier.table.shoe.reports import Report


@dataclass(frozen=True, slots=True)
class Published:
    """What the journal says of the latest round. It is given when a replay has come out differently."""

    round: int
    ended: bool
    paid: list[Line]
    last_alarm: int


@dataclass(frozen=True, slots=True)
class Installation:
    """What is running, by its fingerprints, and each setting by its dotted key."""

    version: str
    software: str
    settings: str
    staff: str | None
    values: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Started:
    setup: Setup
    published: Published | None = None
    installation: Installation | None = None


@dataclass(frozen=True, slots=True)
class StaffChanged:
    staff: str | None


@dataclass(frozen=True, slots=True)
class CardRead:
    card: Card | None  # None if the shoe gives the value later
    waits: bool = False  # for spots that are still settling; `SpotsSettled` follows
    said: str | None = None  # its place, by a shoe that plays the game itself
    index: int | None = None  # among the cards of that place


@dataclass(frozen=True, slots=True)
class ShoeResult:
    winner: str | None  # None if the shoe abandoned the round
    pairs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SpotsSettled:
    """The spots that a card was waiting for."""


@dataclass(frozen=True, slots=True)
class NoRead:
    code: str


@dataclass(frozen=True, slots=True)
class CutCardRead:
    pass


@dataclass(frozen=True, slots=True)
class Noted:
    """Something from the shoe that is recorded and changes nothing."""

    what: Literal["repeat", "unknown"]
    text: str


@dataclass(frozen=True, slots=True)
class SpotChanged:
    spot: str
    on: bool


@dataclass(frozen=True, slots=True)
class StackRead:
    spot: str
    amount: int | None  # 0 is bare
    unknown_chip: bool = False
    age_ms: int = 0  # since the reader was sent the request that first saw these chips


@dataclass(frozen=True, slots=True)
class KeyPressed:
    key: str


@dataclass(frozen=True, slots=True)
class RoundMoney:
    """What the journal says of the table as it was in a past round."""

    currency: str
    decimals: int
    seats: int


class Placing(NamedTuple):
    """A card, by its number, and the hand that it is dealt to."""

    n: int
    to: str
    seat: int | None
    hand: int | None


Route = tuple[Move | Placing, ...]  # the steps of a hypothesis, from the last that is certain


@dataclass(frozen=True, slots=True)
class Choice:
    """What a suggestion stood for when it was taken. It is journalled, since another release may suggest otherwise."""

    kind: Literal["record", "route", "new_shoe"]
    role: str
    route: Route = ()


@dataclass(frozen=True, slots=True)
class Weighed:
    """The tracker's verdict on the evidence so far."""

    doubted: tuple[int, ...] = ()  # the seats whose results are not sure
    vouched: Route | None = None  # a hypothesis that a second device bears out, which becomes the record


@dataclass(frozen=True, slots=True)
class Commanded:
    role: str
    who: str
    command: BaseCommand
    then: RoundMoney | None = None  # for a command about a past round
    chosen: Choice | None = None  # for `mend`


@dataclass(frozen=True, slots=True)
class TimePassed:
    """Up to the table's deadline."""


@dataclass(frozen=True, slots=True)
class WaitEnded:
    """A key of play has come, so the deal is over and no card waits for a sign. The key itself follows."""


@dataclass(frozen=True, slots=True)
class Stalled:
    """The daemon or a driver stood still."""


@dataclass(frozen=True, slots=True)
class Chattering:
    sensor: str


@dataclass(frozen=True, slots=True)
class LinkUp:
    device: str
    spots: dict[str, bool]


@dataclass(frozen=True, slots=True)
class LinkDown:
    device: str


@dataclass(frozen=True, slots=True)
class Faulted:
    """The input before this one made the table raise, and the table was rebuilt without it."""

    card: Card | None


AnyInput = (
    Started
    | CardRead
    | ShoeResult
    | Report
    | SpotsSettled
    | NoRead
    | CutCardRead
    | Noted
    | SpotChanged
    | StackRead
    | KeyPressed
    | Commanded
    | TimePassed
    | WaitEnded
    | Weighed
    | StaffChanged
    | Stalled
    | Chattering
    | LinkUp
    | LinkDown
    | Faulted
)
