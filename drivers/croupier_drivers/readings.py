"""What a driver reports. A reading may name a face-down card, so none is ever logged."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple


class ShoePlace(NamedTuple):
    """Where a shoe that plays the game itself says that a card goes."""

    to: str  # a hand's name, "burn", "first" for the first card of the shoe, or "aside" for one outside the game
    number: int  # in a hand, from 1


@dataclass(frozen=True, slots=True)
class CardRead:
    card: str  # rank then suit, such as "TD"
    code: str
    place: ShoePlace | None = None


@dataclass(frozen=True, slots=True)
class CardDrawn:
    """A card has left the shoe, which keeps its value back until the hands are turned."""

    code: str
    place: ShoePlace


@dataclass(frozen=True, slots=True)
class ValueGiven:
    """The value of the card that was drawn for this place. For "aside", it is that of the last card set aside."""

    card: str
    code: str
    place: ShoePlace


@dataclass(frozen=True, slots=True)
class CardReused:
    """An overdrawn card is given a place in the next round. No new card has left the shoe."""

    card: str | None
    code: str
    place: ShoePlace


@dataclass(frozen=True, slots=True)
class ShoeStarted:
    """Such a shoe has been started, and has forgotten any round that was under way."""


@dataclass(frozen=True, slots=True)
class ShoeResult:
    """What such a shoe makes of the round."""

    winner: str | None  # None if it was abandoned
    pairs: tuple[str, ...]  # the hands that have one


@dataclass(frozen=True, slots=True)
class Repeat:
    """The last code again, inside the reread window."""

    code: str


@dataclass(frozen=True, slots=True)
class NoRead:
    """A card may have left the shoe unread: the reader said so, or sent a code that is no card."""

    code: str


@dataclass(frozen=True, slots=True)
class CutCard:
    code: str


@dataclass(frozen=True, slots=True)
class Unknown:
    """A message or noise that says nothing of a card."""

    text: str


@dataclass(frozen=True, slots=True)
class Garbled:
    """The line carries bytes that make no message. Said once, until a good message has come."""

    cause: str  # with the remedy; holds no bytes from the wire, so it may be logged


@dataclass(frozen=True, slots=True)
class Settling:
    """A spot's first edge. A `Settled` for it follows, unless the link goes down first."""

    spot: str


@dataclass(frozen=True, slots=True)
class Flickered:
    """A further edge of a spot that is settling."""

    spot: str


@dataclass(frozen=True, slots=True)
class Settled:
    """A spot has been steady for the debounce time, at a new level or back at its old one."""

    spot: str
    on: bool


@dataclass(frozen=True, slots=True)
class Pressed:
    key: str  # "next" for an input wired as "key.next"


@dataclass(frozen=True, slots=True)
class StackRead:
    """What the chips on a spot are worth, in minor units. None if that is not known."""

    spot: str
    amount: int | None
    doubt: Literal["unknown_chip", "shared", "unsteady"] | None = None  # why not, unless its reader is lost
    age_ms: int = field(default=0, compare=False)  # since the first pass that saw these chips began; 0 if unknown


DOUBTS: Final = {
    "unknown_chip": "A chip there is not in the inventory.",
    "shared": "Two antennas see one of its chips. If no chip lies between two spots, lower the readers' power.",
    "unsteady": "Its reader cannot list every chip steadily. Check the stack's height, and for metal near the antenna.",
}


@dataclass(frozen=True, slots=True)
class InventoryReplaced:
    chips: int


@dataclass(frozen=True, slots=True)
class InventoryRefused:
    """The file has changed and cannot be used, so the inventory before it stays in force."""

    cause: str  # with the remedy


@dataclass(frozen=True, slots=True)
class LinkUp:
    device: str
    spots: Mapping[str, bool]  # each of a module's spots as it stands now; empty for any other device


@dataclass(frozen=True, slots=True)
class LinkDown:
    device: str
    cause: str  # with the remedy, for a technician


PlayReading = CardDrawn | ValueGiven | CardReused | ShoeStarted | ShoeResult
ShoeReading = CardRead | PlayReading | Repeat | NoRead | CutCard | Unknown | Garbled
ChipReading = StackRead | InventoryReplaced | InventoryRefused
Reading = ShoeReading | ChipReading | Settling | Flickered | Settled | Pressed | LinkUp | LinkDown
Report = Callable[[Reading], None]
