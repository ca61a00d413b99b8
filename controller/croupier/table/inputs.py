"""Everything that can happen to a table.

The journal stores each input as it is declared here, under its `kind`. So these names are on disks in casinos.
A release may add a kind, or a field with a default, and may never rename or remove one, as tests/journal checks.
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter

from croupier.cards import Card
from croupier.games.terms import Move, Source, Stake
from croupier.messages.base_command import BaseCommand
from croupier.messages.commands import vocabulary
from croupier.messages.events import Line
from croupier.table.setup import Setup
from croupier.table.shoe.reports import ShoeReport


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
    published: Annotated[Published | None, Field(alias="doubt")] = None
    installation: Installation | None = None
    restored: bool = False  # The journal is a backup's copy, so it may lack some play and entries.
    kind: Literal["started"] = "started"


@dataclass(frozen=True, slots=True)
class StaffChanged:
    staff: str | None
    kind: Literal["staff"] = "staff"


@dataclass(frozen=True, slots=True)
class CardRead:
    card: Card | None  # It is None if the shoe gives the value later.
    waits: bool = False  # It waits for spots that are still settling, and `SpotsSettled` follows.
    said: str | None = None  # Its place, as a shoe that plays the game itself names it.
    index: int | None = None  # Its number among the cards of that place.
    kind: Literal["card"] = "card"


@dataclass(frozen=True, slots=True)
class ShoeResult:
    winner: str | None  # It is None if the shoe abandoned the round.
    pairs: tuple[str, ...]
    kind: Literal["shoe_result"] = "shoe_result"


@dataclass(frozen=True, slots=True)
class SpotsSettled:
    """The spots that a card was waiting for have settled."""

    kind: Literal["spots_settled"] = "spots_settled"


@dataclass(frozen=True, slots=True)
class NoRead:
    code: str
    kind: Literal["no_read"] = "no_read"


@dataclass(frozen=True, slots=True)
class CutCardRead:
    kind: Literal["cut_card"] = "cut_card"


@dataclass(frozen=True, slots=True)
class Noted:
    """Something from the shoe that is recorded and changes nothing."""

    what: Literal["repeat", "unknown"]
    text: str
    kind: Literal["noted"] = "noted"


@dataclass(frozen=True, slots=True)
class SpotChanged:
    spot: str
    on: bool
    kind: Literal["spot"] = "spot"


@dataclass(frozen=True, slots=True)
class StackRead:
    spot: str
    amount: int | None  # A bare spot reads 0.
    unknown_chip: bool = False
    age_ms: int = 0  # The time since the reader was sent the request that first saw these chips.
    kind: Literal["stack"] = "stack"


@dataclass(frozen=True, slots=True)
class KeyPressed:
    key: str
    kind: Literal["key"] = "key"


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


class StoredMove(NamedTuple):
    """A move as the journal has it, which is a list of these."""

    do: str
    seat: int | None
    hand: int | None
    stake: tuple[int | None, Source]
    card: Card | None
    addressed: bool

    @classmethod
    def of(cls, move: Move) -> "StoredMove":
        return cls(move.do, move.seat, move.hand, move.stake, move.card, move.addressed)

    def move(self) -> Move:
        return Move(self.do, self.seat, self.hand, Stake(*self.stake), self.card, addressed=self.addressed)


_STORED_ROUTE = TypeAdapter(list[Placing | StoredMove])


def _read_route(stored: object) -> tuple[Move | Placing, ...]:
    return tuple(
        step.move() if isinstance(step, StoredMove) else step for step in _STORED_ROUTE.validate_python(stored)
    )


def _write_route(route: tuple[Move | Placing, ...]) -> list[tuple[Any, ...]]:
    return [StoredMove.of(step) if isinstance(step, Move) else step for step in route]


# The steps of a hypothesis, from the last that is certain.
Route = Annotated[
    tuple[Move | Placing, ...], PlainValidator(_read_route), PlainSerializer(_write_route, return_type=Any)
]

# The games that are installed say which commands there are.
SentCommand = Annotated[
    BaseCommand,
    PlainValidator(lambda stored: vocabulary().adapter.validate_python(stored)),
    PlainSerializer(lambda command: command.model_dump(mode="json")),
]


@dataclass(frozen=True, slots=True)
class Choice:
    """What a suggestion stood for when it was taken. It is journalled, since another release may suggest otherwise."""

    kind: Literal["record", "route", "new_shoe"]
    role: str
    route: Route = ()


@dataclass(frozen=True, slots=True)
class Weighed:
    """The tracker's verdict on the evidence so far."""

    doubted: tuple[int, ...] = ()  # The seats whose results are not sure.
    vouched: Route | None = None  # A hypothesis that a second device bears out. It becomes the record.
    kind: Literal["weighed"] = "weighed"


@dataclass(frozen=True, slots=True)
class Commanded:
    role: str
    who: str
    command: SentCommand
    then: RoundMoney | None = None  # It is given with a command about a past round.
    chosen: Choice | None = None  # It is given with `mend`.
    kind: Literal["command"] = "command"


@dataclass(frozen=True, slots=True)
class TimePassed:
    """The table's deadline has come."""

    kind: Literal["timer"] = "timer"


@dataclass(frozen=True, slots=True)
class WaitEnded:
    """A key of play has come, so the deal is over and no card waits for a sign. The key itself follows."""

    kind: Literal["wait_ended"] = "wait_ended"


@dataclass(frozen=True, slots=True)
class Stalled:
    """The daemon or a driver stood still."""

    kind: Literal["stalled"] = "stalled"


@dataclass(frozen=True, slots=True)
class Chattering:
    sensor: str
    kind: Literal["chattering"] = "chattering"


@dataclass(frozen=True, slots=True)
class LinkUp:
    device: str
    spots: dict[str, bool]
    kind: Literal["link_up"] = "link_up"


@dataclass(frozen=True, slots=True)
class LinkDown:
    device: str
    kind: Literal["link_down"] = "link_down"


@dataclass(frozen=True, slots=True)
class Faulted:
    """The input before this one made the table raise, and the table was rebuilt without it."""

    card: Card | None
    kind: Literal["faulted"] = "faulted"


AnyInput = (
    Started
    | CardRead
    | ShoeResult
    | ShoeReport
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
