"""The commands that a table takes, and its reply."""

from typing import Annotated, Any, Final, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from croupier.games import GAMES
from croupier.games.terms import RefusalCode
from croupier.messages.payload import Payload
from croupier.words import Words

MAX_SEATS: Final = 7
MAX_ID: Final = 128

_SPOTS: Final = sorted({spot for game in GAMES.values() for spot in game.spots()})


def _a_spot(name: str) -> str:
    if name not in _SPOTS:
        raise ValueError(f"should be one of {', '.join(_SPOTS)}")
    return name


Seat = Annotated[int, Field(ge=1, le=MAX_SEATS)]
Count = Annotated[int, Field(ge=1, lt=2**53)]
Amount = Annotated[int, Field(gt=-(2**53), lt=2**53, description="In minor units.")]
CardName = Annotated[str, Field(pattern="^[2-9TJQKA][SHDC]$", description="Rank then suit.")]
SpotName = Annotated[str, AfterValidator(_a_spot)]
Reason = Annotated[str, Field(max_length=500, pattern=r"\S")]
Remedy = Literal["burn", "use_next", "play_on"]
Change = Literal["replace", "insert", "strike"]
Decision = Literal["next", "stand", "double", "split", "fold", "buy", "reveal", "discard"]


class BaseCommand(BaseModel):
    # An unknown field is refused: a mistyped `amount` would otherwise double for the full bet.
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")

    id: str = Field(min_length=1, max_length=MAX_ID, description="Made by the sender. The same id acts once.")
    turn: int | None = Field(None, ge=0, lt=2**53, description="Refuse the command if the state's turn has moved on.")


class Key(BaseCommand):
    """A command with no fields, which a wired key can send too."""

    do: Literal["next", "reveal", "cut_card", "new_shoe", "back", "move_card", "resume"]


class Bet(BaseCommand):
    """Places a bet, or gives its amount."""

    do: Literal["bet"]
    seat: Seat
    spot: SpotName
    amount: Amount | None = None


class ClearBet(BaseCommand):
    """Takes back a keyed bet while its spot is open."""

    do: Literal["clear_bet"]
    seat: Seat
    spot: SpotName


class HandChoice(BaseCommand):
    """For the blackjack hand in turn."""

    do: Literal["stand", "split"]
    seat: Seat | None = None


class Double(BaseCommand):
    """Doubles the hand in turn, for the main bet unless an amount is given."""

    do: Literal["double"]
    seat: Seat | None = None
    amount: Amount | None = None


class SeatChoice(BaseCommand):
    """For a stud seat."""

    do: Literal["fold", "buy"]
    seat: Seat


class Discard(BaseCommand):
    """The card that a buyer gave up."""

    do: Literal["discard"]
    seat: Seat
    card: CardName


class KeyCard(BaseCommand):
    """A card that the shoe did not read; or, with `n`, the value of a card that the table asks for."""

    do: Literal["key_card"]
    card: CardName | None = None
    n: Count | None = None


class Relief(BaseCommand):
    """The sender takes over the table as its dealer, or the dealer leaves it."""

    do: Literal["sign_on", "sign_off"]


class Ruling(BaseCommand):
    """A supervisor's answer to an unexpected or surplus card."""

    do: Literal["ruling"]
    remedy: Remedy
    reason: Reason


class Correct(BaseCommand):
    """Changes a decision if `decision` is given, a bet if `spot` is, and otherwise a card."""

    do: Literal["correct"]
    change: Change
    reason: Reason
    n: Count | None = None
    card: CardName | None = None
    seat: Seat | None = None
    spot: SpotName | None = None
    amount: Amount | None = None
    decision: Decision | None = None

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if self.spot is not None:
            if self.seat is None or self.n or self.card or self.decision:
                raise ValueError("a bet is named by seat and spot, with no n, card or decision")
        elif self.decision is None:
            if self.amount is not None or (self.n is None and (self.change != "insert" or self.card is None)):
                raise ValueError("name a card (n), a bet (seat and spot) or a decision")
        elif self.card is not None and self.decision != "discard":
            raise ValueError("of the decisions, only a discard has a card")
        return self


class Void(BaseCommand):
    """Gives every stake back."""

    do: Literal["void"]
    reason: Reason


class Adjust(BaseCommand):
    """Records money that moved after a round's end. A positive amount goes to the player."""

    do: Literal["adjust"]
    round: Count
    seat: Seat
    amount: Amount
    reason: Reason


class Acknowledge(BaseCommand):
    """Closes an alarm that does not hold the table."""

    do: Literal["acknowledge"]
    alarm: Count
    reason: Reason | None = None


class DeckCheck(BaseCommand):
    """Starts or ends a read-through of the cards."""

    do: Literal["check_deck", "end_check"]


class Resend(BaseCommand):
    """Asks for a page of published events."""

    do: Literal["resend"]
    journal: str = Field(max_length=64)
    from_seq: Count


Choice = HandChoice | Double | SeatChoice | Discard
AnyCommand = (
    Key
    | Bet
    | ClearBet
    | Choice
    | KeyCard
    | Relief
    | Ruling
    | Correct
    | Void
    | Adjust
    | Acknowledge
    | DeckCheck
    | Resend
)
Command = Annotated[AnyCommand, Field(discriminator="do")]

WIRED_KEYS: Final[dict[str, AnyCommand]] = {
    command.do: command
    for command in (
        Key(id="key", do="next"),
        HandChoice(id="key", do="stand"),
        Double(id="key", do="double"),
        HandChoice(id="key", do="split"),
        Key(id="key", do="reveal"),
        Key(id="key", do="back"),
        Key(id="key", do="move_card"),
        Key(id="key", do="resume"),
        Key(id="key", do="cut_card"),
        Key(id="key", do="new_shoe"),
    )
}


class Head(Payload):
    """A record of a journal, and the hash that covers it and all before it."""

    record: int
    hash: str


class Reply(Payload):
    """Fields that do not apply are left out."""

    id: str | None = None
    ok: bool
    code: RefusalCode | None = None
    message: str | None = Field(None, description="Why it was refused and what to do, in the table's language.")
    text: Words | None = Field(None, description="The message in every language.")
    journal: str | None = Field(None, description="For `resend`: the id of the table's journal.")
    last_seq: int | None = Field(None, description="For `resend`: the journal's last event.")
    events: list[dict[str, Any]] | None = Field(None, description="For `resend`: the next page, empty at the end.")
    heads: list[Head] | None = Field(
        None, description="For `resend`: the records that the page names, as they are now."
    )

    def encode(self) -> str:
        return self.model_dump_json(exclude={name for name, value in self if value is None})
