"""What a driver reports. A reading may name a face-down card, so none is ever logged."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Final, Literal, NamedTuple


class ShoePlace(NamedTuple):
    """Where a shoe that plays the game itself says that a card goes."""

    to: str  # This is a hand's name, "burn", "first" for the shoe's first card, or "aside" for a card outside the game.
    number: int  # This is the card's position in its hand, from 1.


@dataclass(frozen=True, slots=True)
class CardRead:
    card: str  # A card is written as its rank and then its suit, such as "TD".
    code: str
    place: ShoePlace | None = None


@dataclass(frozen=True, slots=True)
class CardKeptBack:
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
    """A shoe that plays the game itself has been started, and has forgotten any round that was under way."""


@dataclass(frozen=True, slots=True)
class ShoeResult:
    """A shoe that plays the game itself gives its own result for the round."""

    winner: str | None  # This is None if the round was abandoned.
    pairs: tuple[str, ...]  # These are the hands that have a pair.


@dataclass(frozen=True, slots=True)
class Repeat:
    """The last code has come again, within the reread window."""

    code: str


@dataclass(frozen=True, slots=True)
class NoRead:
    """A card may have left the shoe unread: the reader said so, or sent a code that is no card."""

    code: str


@dataclass(frozen=True, slots=True)
class CutCardRead:
    code: str


@dataclass(frozen=True, slots=True)
class Unknown:
    """A message or noise that says nothing of a card."""

    text: str


@dataclass(frozen=True, slots=True)
class Garbled:
    """The line carries bytes that make no message. It is said once, until a good message has come."""

    cause: str  # It names the remedy too. It holds no bytes from the wire, so it may be logged.


@dataclass(frozen=True, slots=True)
class Settling:
    """A spot's sensor has just changed. A `Settled` for it follows, unless the link goes down first."""

    spot: str


@dataclass(frozen=True, slots=True)
class Flickered:
    """A spot's sensor has changed again while it was settling."""

    spot: str


@dataclass(frozen=True, slots=True)
class Settled:
    """A spot has been steady for the debounce time, at a new level or back at its old one."""

    spot: str
    on: bool


@dataclass(frozen=True, slots=True)
class Pressed:
    key: str  # This is "next" for an input that is wired as "key.next".


@dataclass(frozen=True, slots=True)
class StackRead:
    """The chips on a spot are worth this amount, in minor units. It is None if their worth is not known."""

    spot: str
    amount: int | None
    # This says why the amount is unknown. It is None if the reason is that the reader is lost.
    doubt: Literal["unknown_chip", "shared", "unsteady"] | None = None
    # This is the time since the first pass that saw these chips began, or 0 if that is not known.
    age_ms: int = field(default=0, compare=False)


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

    cause: str  # It names the remedy too.


@dataclass(frozen=True, slots=True)
class LinkUp:
    device: str
    # For a module, this has each of its spots as it stands now. For any other device it is empty.
    spots: Mapping[str, bool]


@dataclass(frozen=True, slots=True)
class LinkDown:
    device: str
    cause: str  # It is written for a technician, and names the remedy too.


PlayReading = CardKeptBack | ValueGiven | CardReused | ShoeStarted | ShoeResult
ShoeReading = CardRead | PlayReading | Repeat | NoRead | CutCardRead | Unknown | Garbled
ChipReading = StackRead | InventoryReplaced | InventoryRefused
Reading = ShoeReading | ChipReading | Settling | Flickered | Settled | Pressed | LinkUp | LinkDown
Report = Callable[[Reading], None]
