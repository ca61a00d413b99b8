"""The commands that a table takes, and its reply."""

from collections.abc import Callable, Collection
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, Final, Literal, NamedTuple, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, create_model, model_validator

from croupier.games import GAMES
from croupier.games.spec import DecisionSpec
from croupier.games.terms import RefusalCode
from croupier.messages.payload import Payload
from croupier.words import Words

MAX_SEATS: Final = 7
MAX_ID: Final = 128


def _one_of(names: Callable[[], Collection[str]]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names():
            raise ValueError(f"should be one of {', '.join(names())}")
        return name

    return AfterValidator(check)


def _as_printed(reference: str) -> str:
    if not (reference.strip() and reference.strip().isprintable()):
        raise ValueError("should be the number as it is printed, on one line")
    return reference.strip()


Seat = Annotated[int, Field(ge=1, le=MAX_SEATS, description="The seat's number, from 1.")]
Count = Annotated[int, Field(ge=1, lt=2**53)]
Amount = Annotated[int, Field(gt=-(2**53), lt=2**53, description="In minor units.")]
CardName = Annotated[str, Field(pattern="^[2-9TJQKA][SHDC]$", description="Rank then suit.")]
SpotName = Annotated[
    str, _one_of(lambda: vocabulary().spots), Field(description="The name of one of the game's `spots`.")
]
Reason = Annotated[
    str, Field(max_length=500, pattern=r"\S", description="Why, in the sender's own words. It goes on the record.")
]
Remedy = Literal["burn", "use_next", "play_on", "next_round"]
Change = Literal["replace", "insert", "strike", "move"]
Reference = Annotated[str, Field(max_length=32), AfterValidator(_as_printed)]
DecisionName = Annotated[str, _one_of(lambda: vocabulary().decision_names)]


class BaseCommand(BaseModel):
    # An unknown field is refused: a mistyped `amount` would otherwise double for the full bet.
    model_config = ConfigDict(frozen=True, strict=True, extra="forbid")

    id: str = Field(min_length=1, max_length=MAX_ID, description="Made by the sender. The same id acts once.")
    turn: int | None = Field(None, ge=0, lt=2**53, description="Refuse the command if the state's turn has moved on.")
    journal: str | None = Field(
        None, max_length=64, exclude=True, description="Refuse the command unless the table keeps this journal."
    )
    do: str

    @classmethod
    @cache
    def name(cls) -> str:
        return str(get_args(cls.model_fields["do"].annotation)[0])


class Decide(BaseCommand):
    """The base of the commands that games declare."""

    def details(self) -> tuple[int | None, int | None, str | None]:
        """Its seat, amount and card, as far as it has them."""
        given = self.__dict__
        return given.get("seat"), given.get("amount"), given.get("card")


class Key(BaseCommand):
    """The base of the table's own commands that a wired key can send too."""


class Next(Key):
    """Moves the round on as its phase says, or ends paying."""

    do: Literal["next"]


class Back(Key):
    """Takes back the last key."""

    do: Literal["back"]


class MoveCard(Key):
    """Sends the last card to the next hand."""

    do: Literal["move_card"]


class Resume(Key):
    """Ends a hold that the dealer may answer."""

    do: Literal["resume"]


class CutCard(Key):
    """The cut card is out."""

    do: Literal["cut_card"]


class NewShoe(Key):
    """The cards have been shuffled."""

    do: Literal["new_shoe"]


class Bet(BaseCommand):
    """Places a bet, or gives its amount."""

    do: Literal["bet"]
    seat: Seat
    spot: SpotName
    amount: Amount | None = Field(None, description="The stake in minor units. With none, the bet has no known amount.")
    round: Count | None = Field(None, description="Refuse the command in any other round.")
    next_round: bool = Field(False, description="While the last round is being paid, it is for the coming one.")


class ClearBet(BaseCommand):
    """Takes back a keyed bet while its spot is open."""

    do: Literal["clear_bet"]
    seat: Seat
    spot: SpotName
    next_round: bool = Field(False, description="While the last round is being paid, it is the coming one's bet.")


class Stack(BaseCommand):
    """What lies on a spot now, as a reader or a camera finds it. 0 is bare."""

    do: Literal["stack"]
    seat: Seat
    spot: SpotName
    amount: Amount = Field(description="The value of the chips, in minor units.")


class KeyCard(BaseCommand):
    """A card that the shoe did not read; or, with `n`, the value of a card that the table asks for."""

    do: Literal["key_card"]
    card: CardName | None = Field(None, description="Rank then suit. With none, the card's value stays unknown.")
    n: Count | None = Field(None, description="The `n` of the state's `card_asked` hold.")


class Press(BaseCommand):
    """Acts as that wired key."""

    do: Literal["press"]
    key: Annotated[str, _one_of(lambda: vocabulary().wired_keys)] = Field(
        description="The key's name, as in a module's `wiring`, without `key.`."
    )


class Suggest(BaseCommand):
    """Asks for `suggestions`, though the table has seen nothing wrong."""

    do: Literal["suggest"]


class Mend(BaseCommand):
    """Takes one of the state's `suggestions`."""

    do: Literal["mend"]
    suggestion: Count = Field(description="Its number in the state.")


class SignOn(BaseCommand):
    """The sender takes over the table as its dealer."""

    do: Literal["sign_on"]


class SignOff(BaseCommand):
    """The dealer leaves the table."""

    do: Literal["sign_off"]


class Ruling(BaseCommand):
    """A supervisor's answer to an unexpected or surplus card."""

    do: Literal["ruling"]
    remedy: Remedy = Field(description="One of the state's `rulings`.")
    reason: Reason


class Edit(BaseCommand):
    """Changes a decision if `decision` is given, a bet if `spot` is, and otherwise a card."""

    change: Change = Field(description="What to do to the card, bet or decision. Only a card can `move`.")
    reason: Reason
    n: Count | None = Field(
        None, description="The card to change; for `insert`, the card that the new step came before, if any."
    )
    card: CardName | None = None
    seat: Seat | None = None
    spot: SpotName | None = None
    amount: Amount | None = Field(None, description="The stake of the bet or decision in minor units, if it is known.")
    decision: DecisionName | None = Field(None, description="The name of one of the `decisions` in the game's `spec`.")
    before: Count | None = Field(None, description="For `move`: the card that it should have preceded, if any.")
    face_down: bool = Field(False, description="Says that a card inserted at the end has no value.")
    outside_limits: bool = Field(False, description="Lets a bet's amount lie outside the limits.")

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if self.change == "move" and (self.n is None or self.card or self.spot or self.decision):
            raise ValueError("only a card moves: give its n, and the n of the card that it goes before")
        if (self.before and self.change != "move") or (self.outside_limits and not (self.spot and self.amount)):
            raise ValueError("before is for a move, and outside_limits for a bet's amount")
        if self.spot is not None:
            if self.seat is None or self.n or self.card or self.decision:
                raise ValueError("a bet is named by seat and spot, with no n, card or decision")
        elif self.decision is None:
            if self.amount is not None or (
                self.n is None and (self.change != "insert" or not (self.card or self.face_down))
            ):
                raise ValueError("name a card (n), a bet (seat and spot) or a decision")
        elif self.card is not None and not vocabulary().decision_names[self.decision].card:
            raise ValueError("that decision has no card")
        return self


class Correct(Edit):
    """Changes the open round."""

    do: Literal["correct"]


class Revise(Edit):
    """Changes the settled round, until the next one's first card. The table works out the adjustments."""

    do: Literal["revise"]


class Void(BaseCommand):
    """Gives every stake back."""

    do: Literal["void"]
    reason: Reason


class Adjust(BaseCommand):
    """Records money that moved after a round's end. A positive amount goes to the player."""

    do: Literal["adjust"]
    round: Count = Field(description="The number of a round that has ended.")
    seat: Seat
    amount: Amount = Field(
        description="To the player, in the minor units of that round. Negative if it is taken from them."
    )
    reason: Reason
    currency: str | None = Field(None, max_length=3, description="Refuse the command if the round was in another.")


class Acknowledge(BaseCommand):
    """Closes an alarm that does not hold the table."""

    do: Literal["acknowledge"]
    alarm: Count = Field(description="Its number, from the state's `alarms`.")
    reason: Reason | None = None


class CheckDeck(BaseCommand):
    """Starts a read-through of the cards."""

    do: Literal["check_deck"]


class EndCheck(BaseCommand):
    """Ends a read-through."""

    do: Literal["end_check"]


class Denomination(BaseModel):
    model_config = BaseCommand.model_config

    value: Count = Field(description="Of one chip, in minor units.")
    count: int = Field(ge=0, lt=2**53, description="How many there are.")


class TrayCommand(BaseCommand):
    """The base of the commands that say how much is in the tray, or goes into it or out of it."""

    amount: Amount
    chips: list[Denomination] = Field([], max_length=24, description="If given, they must add up to `amount`.")


class OpenTable(TrayCommand):
    """Opens the table with the tray's count."""

    do: Literal["open_table"]


class CountTable(TrayCommand):
    """Counts the tray between rounds, as at a change of shift."""

    do: Literal["count_table"]


class CloseTable(TrayCommand):
    """Closes the table with the tray's count."""

    do: Literal["close_table"]


class Transfer(TrayCommand):
    slip: Reference = Field(description="The number of the cage's slip. It is used once.")
    late: bool = Field(False, description="The chips moved before the last count, and were not entered then.")


class Fill(Transfer):
    """Chips come from the cage."""

    do: Literal["fill"]


class Credit(Transfer):
    """Chips go back to the cage."""

    do: Literal["credit"]


class BuyIn(BaseCommand):
    """A player changes cash for chips."""

    do: Literal["buy_in"]
    amount: Amount
    seat: Seat | None = None


class AmendEntry(TrayCommand):
    """Gives an entry of the ledger its right amount. 0 strikes a fill, a credit or a buy-in, and frees its slip."""

    do: Literal["amend_entry"]
    entry: Count = Field(description="Its number, from the state's `ledger` or from its event.")
    reason: Reason


class SetLimits(BaseCommand):
    """New limits, which take force between rounds."""

    do: Literal["set_limits"]
    min_bet: Amount
    max_bet: Amount
    keep_seats: list[Seat] = Field(
        [], max_length=MAX_SEATS, description="These keep their minimum until `unseat_player`."
    )
    currency: str | None = Field(None, max_length=3, description="Refuse the command at a table of another.")


class SeatPlayer(BaseCommand):
    """Rates the play at a seat under a player's number."""

    do: Literal["seat_player"]
    seat: Seat
    player: Reference = Field(description="A loyalty number, never a name.")


class UnseatPlayer(BaseCommand):
    """The player has left. That ends their rating, and any old minimum that the seat had kept."""

    do: Literal["unseat_player"]
    seat: Seat
    player: Reference | None = Field(None, description="Refuse the command if another is seated there.")


class Resend(BaseCommand):
    """Asks for a page of published events."""

    do: Literal["resend"]
    journal: str = Field(
        max_length=64, description="The journal whose events are wanted. If the table keeps another, it refuses."
    )
    from_seq: Count = Field(description="The `seq` of the first event wanted.")
    twin: str | None = Field(None, max_length=64, description="From the pit: another journal heard under this id.")


class Vocabulary(NamedTuple):
    """All that can be said to a table of any game."""

    union: Any  # of every command's model
    adapter: TypeAdapter[BaseCommand]
    decisions: dict[type[Decide], DecisionSpec]
    decision_names: dict[str, DecisionSpec]
    wired_keys: dict[str, BaseCommand]
    spots: list[str]


_KEYS: Final = Key.__subclasses__()
_OWN: Final = [
    *_KEYS,
    *(Correct, Revise, OpenTable, CountTable, CloseTable, Fill, Credit, AmendEntry),
    *(model for model in BaseCommand.__subclasses__() if model not in (Key, Decide, Edit, TrayCommand)),
]


def vocabulary() -> Vocabulary:
    return _vocabulary(*GAMES)


@cache
def _vocabulary(*games: str) -> Vocabulary:
    """Games that share a decision's name share its fields."""
    specs = [GAMES[game].widest_spec() for game in games]
    names = {decision.name: decision for spec in specs for decision in spec.decisions}
    decisions = {_model(decision): decision for name, decision in names.items() if name != Next.name()}
    union = reduce(or_, [*decisions, *_OWN])
    wired: list[type[BaseCommand]] = [*(model for model, decision in decisions.items() if decision.wired), *_KEYS]
    keys = {model.name(): model.model_construct(id="key", do=model.name()) for model in wired}
    spots = sorted({name for spec in specs for name in spec.spot})
    return Vocabulary(union, TypeAdapter(_told_apart(union)), decisions, names, keys, spots)


@cache
def _model(decision: DecisionSpec) -> type[Decide]:
    fields: dict[str, Any] = {"do": (Literal[decision.name], ...)}
    if decision.seat != "none":
        fields["seat"] = (Seat, ...) if decision.seat == "required" else (Seat | None, None)
    if decision.amount:
        fields["amount"] = (Amount | None, None)
    if decision.card:
        fields["card"] = (CardName, ...)
    told = decision.told.fill(who="A seat").en
    return create_model(decision.name.title().replace("_", ""), __base__=Decide, __doc__=f"{told}.", **fields)


def _told_apart(union: Any) -> Any:
    return Annotated[union, Field(discriminator="do")]


AnyCommand = vocabulary().union
Command = _told_apart(AnyCommand)


class Head(Payload):
    """A record of a journal, and the hash that covers it and all before it."""

    record: int = Field(description="The record's number in the journal.")
    hash: str = Field(description="In hexadecimal, as `croupier journal verify` prints a head.")


class Reply(Payload):
    """Fields that do not apply are left out."""

    id: str | None = Field(None, description="The command's. Left out if it had none that could be read.")
    ok: bool = Field(description="Whether the command was accepted.")
    code: RefusalCode | None = Field(None, description="The kind of refusal. After `busy`, send the same `id` again.")
    message: str | None = Field(None, description="Why it was refused and what to do, in the table's language.")
    text: Words | None = Field(None, description="The message in every language.")
    journal: str | None = Field(None, description="For `resend`: the id of the table's journal.")
    last_seq: int | None = Field(None, description="For `resend`: the journal's last event.")
    first_seq: int | None = Field(None, description="For a `resend` of events that have left the table: the next kept.")
    events: list[dict[str, Any]] | None = Field(None, description="For `resend`: the next page, empty at the end.")
    heads: list[Head] | None = Field(
        None, description="For `resend`: the records that the page names, as they are now."
    )

    def encode(self) -> str:
        return self.model_dump_json(exclude={name for name, value in self if value is None})
