"""Everything that can happen to a table. These are journalled, so a field once released keeps its meaning."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from croupier.cards import Card
from croupier.messages.commands import Command
from croupier.messages.events import Line
from croupier.table.setup import Setup


@dataclass(frozen=True, slots=True)
class Recorded:
    """What the journal says of the latest round. It is given when a replay has come out differently."""

    round: int
    ended: bool
    paid: list[Line]
    last_alarm: int


@dataclass(frozen=True, slots=True)
class Started:
    setup: Setup
    doubt: Recorded | None = None
    kind: Literal["started"] = "started"


@dataclass(frozen=True, slots=True)
class CardRead:
    card: Card
    waits: bool = False  # for spots that are still settling; `SpotsSettled` follows
    kind: Literal["card"] = "card"


@dataclass(frozen=True, slots=True)
class SpotsSettled:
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
class KeyPressed:
    key: str
    kind: Literal["key"] = "key"


@dataclass(frozen=True, slots=True)
class Commanded:
    role: str
    who: str
    command: Command
    kind: Literal["command"] = "command"


@dataclass(frozen=True, slots=True)
class TimePassed:
    kind: Literal["timer"] = "timer"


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
    | SpotsSettled
    | NoRead
    | CutCardRead
    | Noted
    | SpotChanged
    | KeyPressed
    | Commanded
    | TimePassed
    | LinkUp
    | LinkDown
    | Faulted
)
Input = Annotated[AnyInput, Field(discriminator="kind")]
