"""All that a display needs, in one form for every game."""

from typing import Any, Literal, Self

from pydantic import Field

from croupier.games.game import AnyGame
from croupier.games.placards import money_rules
from croupier.games.spec import GameSpec
from croupier.games.terms import Source
from croupier.messages.commands import Remedy
from croupier.messages.events import Adjustment, AlarmCode, CheckResult, DeckReport, Line
from croupier.messages.payload import VERSION, Payload
from croupier.money import Limits
from croupier.words import Language, Words

Sensor = Literal["on", "off", "unknown"]
EntryKind = Literal["open_table", "count_table", "close_table", "fill", "credit", "buy_in"]


class Status(Payload):
    online: bool


class CardView(Payload):
    n: int | None
    card: str | None = Field(description="Null while it is face down, withheld or unread.")
    counts: bool = Field(True, description="False for a card that its hand has given up.")


class HandView(Payload):
    hand: int | None
    cards: list[CardView]
    total: int | None = None
    soft: bool = False
    status: str | None = None
    label: Words | None = None


class StackView(Payload):
    """Chips on the felt: on a spot, or beside it like a double."""

    bet: str
    hand: int
    amount: int | None
    stake_from: Source


class SeatView(Payload):
    seat: int
    stacks: list[StackView]
    hands: list[HandView]
    can_bet: list[str] = Field(description="Spots on which `bet` can succeed.")
    can_clear: list[str] = Field(description="Spots on which `clear_bet` can succeed.")
    actions: list[str] = Field(description="Commands that need a `seat`, and can succeed with this one.")
    can_bet_next: list[str] = Field([], description="While paying: spots on which `bet` can succeed with `next_round`.")
    next_stacks: list[StackView] = Field([], description="What has been keyed in that way.")
    rated: bool = Field(False, description="A player is seated by number. The state never gives the number.")


class LineView(Line):
    due: bool = Field(False, description="False once the dealer has been told to move its chips and play has gone on.")


class PayCheckView(Payload):
    """What a reader makes of the payment of a spot's lines."""

    seat: int
    spot: str
    lines: list[str]
    expected: int | None
    seen: int | None = Field(description="The reading now.")
    status: CheckResult | Literal["open"]
    note: Words | None = Field(description="By how much it is off, while that can be put right.")


class Layout(Payload):
    """The cards and payouts of a round."""

    round: int
    hands: dict[int, list[HandView]]
    bank: HandView
    other_hands: dict[str, HandView] = Field(default_factory=dict)
    payouts: list[LineView]
    undo: list[LineView] = Field(default_factory=list)
    voided: bool
    adjustments: list[Adjustment] = Field(default_factory=list)


class PromptView(Payload):
    code: str
    text: Words = Field(description="What the dealer should do.")
    call: Words | None = Field(description="What the dealer should call out. Players may be shown it.")
    seat: int | None
    hand: int | None


class HoldView(Payload):
    """The hold to answer first."""

    code: AlarmCode | Literal["card_asked"]
    alarm: int | None
    cause: Words
    remedy: Words
    n: int | None = Field(description="The card concerned. For `card_asked`, send it with `key_card`.")


class AlarmView(Payload):
    alarm: int
    code: AlarmCode
    round: int
    seat: int | None
    holds: bool
    can_acknowledge: bool
    text: Words


class DeviceView(Payload):
    device: str
    up: bool | None = Field(description="Null until its port has been tried.")


class ShoeView(Payload):
    drawn: int = Field(description="Cards read since the shuffle.")
    size: int
    cut_card: bool


class DecisionView(Payload):
    """A recorded decision, as `correct` names it."""

    decision: str
    seat: int | None
    before: int | None = Field(description="The `n` of the card after it.")


class SuggestedKey(DecisionView):
    """A key that was missed, or that was refused and now fits."""


class SuggestedStack(Payload):
    seat: int
    hand: int
    bet: str


class SuggestionView(Payload):
    """One way in which the felt may differ from the record. `mend` takes it."""

    suggestion: int
    role: Literal["dealer", "supervisor"] = Field(description="Who may take it.")
    text: Words
    keys: list[SuggestedKey]
    layout: dict[str, list[list[int]]] = Field(description="By seat or shared hand, each hand's cards by `n`.")
    doubled: list[int] = Field(description="The seats with a double.")
    stacks: list[SuggestedStack] = Field(description="Every stack that lies beside a seat's spots.")


class PastRound(Payload):
    round: int
    voided: bool
    bank: HandView
    seats: dict[int, Literal["win", "lose", "push", "mixed"]]


class PayRowView(Payload):
    name: Words
    odds: str


class PayTableView(Payload):
    title: Words
    rows: list[PayRowView]


class PlacardView(Payload):
    """The rules in force, in a player's words."""

    rules: list[Words]
    pay_tables: list[PayTableView]

    @classmethod
    def of(cls, game: AnyGame) -> Self:
        placard = game.placard()
        tables = [
            PayTableView(title=title, rows=[PayRowView(name=name, odds=odds) for name, odds in rows])
            for title, rows in placard.pay_tables
        ]
        return cls(rules=placard.rules + money_rules(game.limits, game.spec), pay_tables=tables)


class EntryView(Payload):
    entry: int = Field(description="Its number, for `amend_entry`.")
    kind: EntryKind = Field(description="The command that made it.")
    amount: int = Field(description="As last amended.")
    slip: str | None = Field(description="Of a fill or a credit.")
    seat: int | None = Field(description="Of a buy-in, if it was given.")


class LedgerView(Payload):
    """It never says what the tray should hold, so that a count is made blind."""

    open: bool = Field(description="False once the table has closed.")
    entries: list[EntryView] = Field(description="The last eight since the table opened, the newest first.")
    denominations: list[int] = Field([], description="The chips' values in the last count that gave them.")


class View(Payload):
    """The state, as the table itself knows it."""

    game: str
    simulated: bool
    language: Language
    round: int
    turn: int
    phase: str
    dealer: str | None = Field(description="Who is signed on.")
    prompt: PromptView
    hold: HoldView | None
    actions: list[str] = Field(description="The dealer's commands that can succeed now.")
    supervisor_actions: list[str] = Field(description="The further commands that can succeed for a supervisor.")
    rulings: list[Remedy]
    alarms: list[AlarmView]
    spots: dict[str, Sensor] = Field(description="Every wired bet spot and card sensor.")
    amounts: dict[str, int | None] = Field({}, description="The steady reading of each spot that has had one.")
    seats: list[SeatView]
    bank: HandView = Field(description="The dealer's hand.")
    other_hands: dict[str, HandView] = Field({}, description="Any further hands that the table shares, by name.")
    aside: list[CardView]
    landing: bool = Field(False, description="The card in `aside` is only waiting for a sensor to say where it lies.")
    decisions: list[DecisionView]
    payouts: list[LineView] = Field(description="In paying order.")
    undo: list[LineView] = Field([], description="Lines that have been reversed, until the next round's first card.")
    pay_checks: list[PayCheckView] = Field([], description="Of the round on show, where a reader sees its spots.")
    adjustments: list[Adjustment] = Field([], description="What revisions of the round on show have found, in order.")
    suggestions: list[SuggestionView] = Field([], description="The likeliest first, and at most eight.")
    showing: int | None = Field(
        description="The round whose cards and payouts these are: the last, until the next card."
    )
    voided: bool = Field(description="Whether that round was voided.")
    recent: list[PastRound] = Field(description="The newest first.")
    shoe: ShoeView
    scores: list[str] = Field([], description="For a scoreboard: the game's token for each round of this shoe.")
    deck_check: DeckReport | None = Field(description="The read-through under way, or the last until a round begins.")
    devices: list[DeviceView]
    limits: Limits
    coming_limits: Limits | None = Field(None, description="Those that a supervisor has set for after this round.")
    ledger: LedgerView | None = Field(None, description="Null at a table that has never been opened.")
    rules: dict[str, Any]
    spec: GameSpec | None = Field(None, description="What the game is made of. The first release did not give it.")
    placard: PlacardView | None = Field(None, description="The first release did not give it.")


Clash = Literal["broker", "floor"]


class StateHeader(Payload):
    v: int = VERSION
    table: str
    journal: str
    seq: int = Field(description="That of the last event, which a backlog may not have delivered yet.")
    clash: Clash | None = Field(
        None, description="Where another table has this id. A table that gives this field takes a command's `journal`."
    )


class State(View, StateHeader):
    """What the `state` topic holds."""
