"""The commands that a table takes. Those of the gaming day have a file of their own."""

from collections.abc import Callable, Collection
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, Final, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, TypeAdapter, create_model, model_validator

from croupier.games import GAMES, house_rules
from croupier.games.spec import Bettor, DecisionSpec
from croupier.messages.base_command import MAX_SEATS, Amount, BaseCommand, PositiveCount, Reason, Seat
from croupier.messages.day_commands import DAY_COMMANDS
from croupier.messages.topics import MAX_NAME, is_name


def _one_of(names: Callable[[], Collection[str]]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names():
            raise ValueError(f"should be one of {', '.join(names())}")
        return name

    return AfterValidator(check)


def _check_name(name: str) -> str:
    if not is_name(name):
        raise ValueError(f"should be an account's name, of 1 to {MAX_NAME} printable characters")
    return name


def _check_plain_name(name: str) -> str:
    """A house names its own bets, so only the table can say whether it has this one."""
    if not house_rules.is_plain_name(name):
        raise ValueError("should be a name from the state's `spec`, in small letters")
    return name


CardName = Annotated[str, Field(pattern="^[2-9TJQKA][SHDC]$", description="Rank then suit.")]
SpotName = Annotated[
    str, AfterValidator(_check_plain_name), Field(description="The name of one of the game's `spots`.")
]
Remedy = Literal["burn", "use_next", "play_on", "next_round", "dead_hand", "reshuffled"]
Moved = Annotated[
    list[Seat],
    Field(
        default_factory=list,
        max_length=MAX_SEATS,
        description="The seats that have done as they were last told.",
    ),
]
PersonName = Annotated[
    str, AfterValidator(_check_name), Field(max_length=MAX_NAME, description="The name of their account.")
]
CorrectionKind = Literal["replace", "insert", "strike", "move"]
DecisionName = Annotated[str, _one_of(lambda: vocabulary().decision_names)]


class Decide(BaseCommand):
    """The base of the commands that games declare."""

    def details(self) -> tuple[int | None, int | None, str | None]:
        """Its seat, amount and card, as far as it has them."""
        given = self.__dict__
        return given.get("seat"), given.get("amount"), given.get("card")


class WirableCommand(BaseCommand):
    """The base of the table's own commands that a wired key can send too."""


class Next(WirableCommand):
    """Moves the round on as its phase says, or ends paying."""

    do: Literal["next"]


class Back(WirableCommand):
    """Takes back the last key."""

    do: Literal["back"]


class MoveCard(WirableCommand):
    """Sends the last card to the next hand."""

    do: Literal["move_card"]


class Resume(WirableCommand):
    """Ends a hold that the dealer may answer."""

    do: Literal["resume"]


class CutCard(WirableCommand):
    """The cut card is out."""

    do: Literal["cut_card"]


class NewShoe(WirableCommand):
    """The cards have been shuffled."""

    do: Literal["new_shoe"]


class Bet(BaseCommand):
    """Places a bet, or gives its amount."""

    do: Literal["bet"]
    seat: Seat
    spot: SpotName
    amount: Amount | None = Field(None, description="The stake in minor units. With none, the bet has no known amount.")
    round: PositiveCount | None = Field(None, description="Refuse the command in any other round.")
    next_round: bool = Field(False, description="While the last round is being paid, it is for the coming one.")


class ClearBet(BaseCommand):
    """Takes back a keyed bet while its spot is open."""

    do: Literal["clear_bet"]
    seat: Seat
    spot: SpotName
    next_round: bool = Field(False, description="While the last round is being paid, it is the coming one's bet.")


class Follow(BaseCommand):
    """A bet behind or for the dealer matches the open insurance, or the double or split that awaits its card."""

    do: Literal["follow"]
    seat: Seat
    spot: SpotName
    amount: Amount | None = Field(None, description="In minor units, for insurance or a double that is not in full.")


class Win(BaseCommand):
    """One of the house's keyed bets wins. It is taken until the next round's first card."""

    do: Literal["win"]
    seat: Seat
    spot: SpotName
    row: Annotated[str, AfterValidator(_check_plain_name)] = Field(description="The name of one of the spot's `pays`.")
    amount: Amount | None = Field(None, description="For a jackpot, which needs a supervisor: what the cage pays.")


class ClearWin(BaseCommand):
    """Takes back a `win`, so that the bet loses."""

    do: Literal["clear_win"]
    seat: Seat
    spot: SpotName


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
    n: PositiveCount | None = Field(None, description="The `n` of the state's `card_asked` hold.")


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
    suggestion: PositiveCount = Field(description="Its number in the state.")


class SignOn(BaseCommand):
    """The sender takes over the table as its dealer."""

    do: Literal["sign_on"]


class SignOff(BaseCommand):
    """The dealer leaves the table."""

    do: Literal["sign_off"]


class Ruling(BaseCommand):
    """A supervisor's answer to an unexpected or surplus card, a dead hand, or a shoe that has run out."""

    do: Literal["ruling"]
    remedy: Remedy = Field(description="One of the state's `rulings`.")
    reason: Reason
    seat: Seat | None = Field(None, description="For `dead_hand`: whose it is.")

    @model_validator(mode="after")
    def _names_the_dead_hand(self) -> Self:
        if (self.remedy == "dead_hand") != (self.seat is not None):
            raise ValueError("dead_hand takes a seat, and no other remedy does")
        return self


class Edit(BaseCommand):
    """Changes a decision if `decision` is given, a bet if `spot` is, and otherwise a card."""

    change: CorrectionKind = Field(description="What to do to the card, bet or decision. Only a card can `move`.")
    reason: Reason
    n: PositiveCount | None = Field(
        None, description="The card to change; for `insert`, the card that the new step came before, if any."
    )
    card: CardName | None = None
    seat: Seat | None = None
    spot: SpotName | None = Field(
        None, description="One of the game's `spots`, or the `bet` of one of a seat's `matches`."
    )
    hand: int | None = Field(None, ge=1, le=MAX_SEATS, description="For one of the `matches`: its hand. By default, 1.")
    amount: Amount | None = Field(None, description="The stake of the bet or decision in minor units, if it is known.")
    decision: DecisionName | None = Field(None, description="The name of one of the `decisions` in the game's `spec`.")
    before: PositiveCount | None = Field(None, description="For `move`: the card that it should have preceded, if any.")
    face_down: bool = Field(False, description="Says that a card inserted at the end has no value.")
    outside_limits: bool = Field(False, description="Lets a bet's amount lie outside the limits.")
    moved: Moved

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if self.change == "move" and (self.n is None or self.card or self.spot or self.decision):
            raise ValueError("only a card moves: give its n, and the n of the card that it goes before")
        if (self.before and self.change != "move") or (self.outside_limits and not (self.spot and self.amount)):
            raise ValueError("before is for a move, and outside_limits for a bet's amount")
        if self.hand and not self.spot:
            raise ValueError("hand is for a stack that follows, which is named by seat and spot")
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
    moved: Moved


class Adjust(BaseCommand):
    """Records money that moved after a round's end. A positive amount goes to the player."""

    do: Literal["adjust"]
    round: PositiveCount = Field(description="The number of a round that has ended.")
    seat: Seat
    amount: Amount = Field(
        description="To the player, in the minor units of that round. Negative if it is taken from them."
    )
    reason: Reason
    currency: str | None = Field(None, max_length=3, description="Refuse the command if the round was in another.")
    bettor: Bettor = Field("seat", description="Which of those who bet at that seat.")
    cage: Amount = Field(0, description="The part of `amount` that is a jackpot, which the cage pays and not the tray.")


class Acknowledge(BaseCommand):
    """Closes an alarm that does not hold the table."""

    do: Literal["acknowledge"]
    alarm: PositiveCount = Field(description="Its number, from the state's `alarms`.")
    reason: Reason | None = None


class CheckDeck(BaseCommand):
    """Starts a read-through of the cards."""

    do: Literal["check_deck"]


class EndCheck(BaseCommand):
    """Ends a read-through."""

    do: Literal["end_check"]


class Suspend(BaseCommand):
    """Signs a person off, and refuses their commands until they are reinstated."""

    do: Literal["suspend"]
    person: PersonName
    reason: Reason


class Reinstate(BaseCommand):
    """Lifts a suspension."""

    do: Literal["reinstate"]
    person: PersonName
    reason: Reason


class Resend(BaseCommand):
    """Asks for a page of published events."""

    do: Literal["resend"]
    journal: str = Field(
        max_length=64, description="The journal whose events are wanted. If the table keeps another, it refuses."
    )
    from_seq: PositiveCount = Field(description="The `seq` of the first event wanted.")
    twin: str | None = Field(None, max_length=64, description="From the pit: another journal heard under this id.")


class Vocabulary(NamedTuple):
    """All that can be said to a table of any game."""

    union: Any  # The union of every command's model.
    adapter: TypeAdapter[BaseCommand]
    decisions: dict[type[Decide], DecisionSpec]
    decision_names: dict[str, DecisionSpec]
    wired_keys: dict[str, BaseCommand]


_KEYS: Final = WirableCommand.__subclasses__()
_OWN: Final = [
    *_KEYS,
    Correct,
    Revise,
    *(m for m in BaseCommand.__subclasses__() if m.__module__ == __name__ and m not in (WirableCommand, Decide, Edit)),
    *DAY_COMMANDS,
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
    return Vocabulary(union, TypeAdapter(_told_apart(union)), decisions, names, keys)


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
