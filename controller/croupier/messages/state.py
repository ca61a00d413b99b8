"""All that a display needs, in one form for every game."""

from typing import Literal, Self

from pydantic import Field

from croupier.games.game import AnyGame
from croupier.games.placards import money_rules
from croupier.games.spec import Bettor, GameSpec
from croupier.messages.commands import Remedy
from croupier.messages.events import Adjustment, AlarmCode, CheckResult, DeckReport, Line
from croupier.messages.fields import (
    AlarmId,
    BetName,
    ExpectedOnSpot,
    GameName,
    GameRules,
    HandNumber,
    SeatNumber,
    Simulated,
    SpotName,
    StakeAmount,
    StakeSource,
    TableId,
    Version,
    WhoseChips,
)
from croupier.messages.payload import VERSION, Payload
from croupier.money import Limits
from croupier.words import Language, Words

Sensor = Literal["on", "off", "unknown"]
EntryKind = Literal["open_table", "count_table", "close_table", "fill", "credit", "buy_in"]


class Status(Payload):
    online: bool = Field(description="True once the table has tried its ports, and for as long as it takes commands.")


class CardView(Payload):
    n: int | None = Field(description="Its number in the round. Null if it has none yet.")
    card: str | None = Field(description="Null while it is face down, withheld or unread.")
    counts: bool = Field(True, description="False for a card that its hand has given up.")


class HandView(Payload):
    hand: int | None = Field(description="Which of its seat's hands, from 1. Null for a shared hand.")
    cards: list[CardView] = Field(description="The cards that lie in it.")
    total: int | None = Field(None, description="Null in a game that has none, or while it could give a card away.")
    soft: bool = Field(False, description="Whether the total counts an ace as eleven.")
    status: str | None = Field(
        None, description="The game's code for what has become of it. `spec.statuses` marks some."
    )
    label: Words | None = Field(None, description="What to call it, such as its poker rank.")


class StackView(Payload):
    """Chips on the felt: on a spot, or beside it like a double."""

    bet: BetName
    hand: HandNumber
    amount: StakeAmount
    stake_from: StakeSource
    bettor: WhoseChips = "seat"
    spot: str = Field("", description="The spot with which it is paid and collected.")


class MatchView(Payload):
    """A stack that a bet behind or for the dealer has by following, or could have had."""

    spot: SpotName
    bet: BetName
    hand: HandNumber
    amount: StakeAmount
    made: bool = Field(description="Whether the bettor followed.")
    open: bool = Field(description="Whether it is the one that `follow` on its spot would make now.")


class SeatView(Payload):
    seat: SeatNumber
    stacks: list[StackView] = Field(description="Its bets in play, or between rounds those that stand for the next.")
    hands: list[HandView] = Field(description="Its hands in the round on show.")
    can_bet: list[str] = Field(description="Spots on which `bet` can succeed.")
    can_clear: list[str] = Field(description="Spots on which `clear_bet` can succeed.")
    actions: list[str] = Field(description="Commands that need a `seat`, and can succeed with this one.")
    can_bet_next: list[str] = Field([], description="While paying: spots on which `bet` can succeed with `next_round`.")
    next_stacks: list[StackView] = Field([], description="The bets that have been keyed with `next_round`.")
    rated: bool = Field(False, description="A player is seated by number. The state never gives the number.")
    rated_behind: list[Bettor] = Field([], description="The bettors behind it who are seated by number.")
    can_follow: list[str] = Field([], description="Spots on which `follow` can succeed.")
    matches: list[MatchView] = Field(
        [], description="What its other bettors followed or could have, in the round that can be corrected or revised."
    )
    can_win: list[str] = Field([], description="Spots on which `win` can succeed.")
    wins: dict[str, str] = Field({}, description="By spot, the row that each keyed bet has won in the round on show.")
    dead: bool = Field(False, description="Its hand in the round on show was ruled dead.")


class LineView(Line):
    due: bool = Field(False, description="False once the dealer has been told to move its chips and play has gone on.")


class PayCheckView(Payload):
    """What a reader makes of the payment of a spot's lines."""

    seat: SeatNumber
    spot: SpotName
    lines: list[str] = Field(description="The `id` of each line that is paid on this spot.")
    expected: ExpectedOnSpot
    seen: int | None = Field(description="The reading now.")
    status: CheckResult | Literal["open"] = Field(description="`open` until the payment has been judged.")
    note: Words | None = Field(description="By how much it is off, while that can be put right.")


class OrderView(Payload):
    """Chips that must move now."""

    seat: SeatNumber
    spot: SpotName
    amount: int | None = Field(description="To the player, or if negative from them. Null if it is unknown.")
    lines: list[str] = Field(description="The `id` of each line that now stands on this spot.")
    seen: bool = Field(description="Whether a reader is watching for it. If not, it counts as done when play goes on.")


class AccountView(Payload):
    """What a spot's lines come to, against the chips that have moved. Amounts go to the player."""

    seat: SeatNumber
    spot: SpotName
    owed: int | None = Field(description="What is owed by the lines as they now stand. Null with an unknown stake.")
    moved: int | None = Field(description="What has moved so far. Null with an unknown stake.")
    status: Literal["due", "moved", "checked", "unchecked"] = Field(
        description="`due` while it has an order. Then `checked` if a reader saw it right, `unchecked` if a reader "
        "could not tell, and `moved` where there is none."
    )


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
    dead: list[int] = Field(default_factory=list)


class PromptView(Payload):
    code: str = Field(description="Names the prompt. The table's own include `wait`, `dealt`, `asking` and `held`.")
    text: Words = Field(description="What the dealer should do.")
    call: Words | None = Field(description="What the dealer should call out. Players may be shown it.")
    seat: int | None = Field(description="The seat that it is about, if any.")
    hand: int | None = Field(description="Which of that seat's hands, if it is about one.")


class HoldView(Payload):
    """The hold to answer first."""

    code: AlarmCode | Literal["card_asked"] = Field(
        description="Its alarm's code, or `card_asked` when the table needs a card's value."
    )
    alarm: int | None = Field(description="Its alarm's number, if it has one.")
    cause: Words = Field(description="What went wrong.")
    remedy: Words = Field(description="What to do about it.")
    n: int | None = Field(description="The card concerned. For `card_asked`, send it with `key_card`.")


class AlarmView(Payload):
    alarm: AlarmId
    code: AlarmCode = Field(description="What the alarm is about. docs/supervisors.md gives each code's remedy.")
    round: int = Field(description="The round that it belongs to.")
    seat: int | None = Field(description="The seat concerned, if any.")
    holds: bool = Field(description="Whether play waits for it to be answered.")
    can_acknowledge: bool = Field(description="Whether `acknowledge` can close it.")
    text: Words = Field(description="What happened, for people.")


class DeviceView(Payload):
    device: str = Field(description="`shoe`, a module or reader such as `sensors-1`, or a replaced `inventory`.")
    up: bool | None = Field(description="Null until its port has been tried.")


class ShoeView(Payload):
    drawn: int = Field(description="Cards read since the shuffle.")
    size: int = Field(description="How many cards a full shoe holds.")
    cut_card: bool = Field(description="Whether a shuffle is coming, as after the cut card.")
    burn_card: str | None = Field(None, description="The shoe's first card, where the rules show it, until a round.")


class DecisionView(Payload):
    """A recorded decision, as `correct` names it."""

    decision: str = Field(description="The name of one of the `decisions` in the game's `spec`.")
    seat: int | None = Field(description="The seat that it applies to, if any.")
    before: int | None = Field(description="The `n` of the card after it.")


class SuggestedKey(DecisionView):
    """A key that was missed, or that was refused and now fits."""


class SuggestedStack(Payload):
    seat: SeatNumber
    hand: HandNumber
    bet: BetName


class SuggestionView(Payload):
    """One way in which the felt may differ from the record. `mend` takes it."""

    suggestion: int = Field(description="Its number, for `mend`.")
    role: Literal["dealer", "supervisor"] = Field(description="Who may take it.")
    text: Words = Field(description="What is supposed to have happened.")
    keys: list[SuggestedKey] = Field(description="The decisions that taking it would record.")
    layout: dict[str, list[list[int]]] = Field(description="By seat or shared hand, each hand's cards by `n`.")
    doubled: list[int] = Field(description="The seats with a double.")
    stacks: list[SuggestedStack] = Field(description="Every stack that lies beside a seat's spots.")
    differs: list[int] = Field([], description="The seats whose cards or stakes are not as in the record.")


class PastRound(Payload):
    round: int = Field(description="Its number.")
    voided: bool = Field(description="Whether it was voided.")
    bank: HandView = Field(description="The bank's hand at its end.")
    seats: dict[int, Literal["win", "lose", "push", "mixed"]] = Field(
        description="By seat, the result of its own player's lines. `mixed` is wins and losses whose sum is unknown."
    )


class PayRowView(Payload):
    name: Words = Field(description="The hand or result that is paid.")
    odds: str = Field(description='What it wins against the stake, as "3:2", or "Jackpot".')


class PayTableView(Payload):
    title: Words = Field(description="The bet that it is for.")
    rows: list[PayRowView] = Field(description="In the order in which they are posted.")


class PlacardView(Payload):
    """The rules in force, in a player's words."""

    rules: list[Words] = Field(description="One or two sentences for each rule.")
    pay_tables: list[PayTableView] = Field(description="The odds of the game's bets.")

    @classmethod
    def of(cls, game: AnyGame) -> Self:
        placard = game.whole_placard()
        tables = [
            PayTableView(title=title, rows=[PayRowView(name=name, odds=odds) for name, odds in rows])
            for title, rows in placard.pay_tables
        ]
        return cls(rules=placard.rules + money_rules(game.limits, game.spec), pay_tables=tables)


class EntryView(Payload):
    entry: int = Field(description="Its number, for `amend_entry`.")
    kind: EntryKind = Field(description="The command that made it.")
    amount: int = Field(description="Its amount, as last amended.")
    slip: str | None = Field(description="The slip's number, for a fill or a credit.")
    seat: int | None = Field(description="The seat of a buy-in, if one was given.")


class LedgerView(Payload):
    """The tray's recent entries. It never says what the tray should hold, so that a count is made blind."""

    open: bool = Field(description="False once the table has closed.")
    entries: list[EntryView] = Field(description="The last eight since the table opened, the newest first.")
    denominations: list[int] = Field([], description="The chips' values in the last count that gave them.")


class View(Payload):
    """The state, as the table itself knows it."""

    game: GameName
    simulated: Simulated
    language: Language = Field(description="The table's own, in which a reply's `message` is written.")
    round: int = Field(description="From 1. Between rounds, the coming one.")
    turn: int = Field(description="Rises whenever the decision awaited changes. Copy it into a command.")
    phase: str = Field(
        description="One of `spec.phases`, or one of the table's own, such as `betting`, `paying` or `held`."
    )
    dealer: str | None = Field(description="Who is signed on.")
    prompt: PromptView = Field(description="What comes next.")
    hold: HoldView | None = Field(description="Null unless the table is held.")
    actions: list[str] = Field(description="The dealer's commands that can succeed now.")
    supervisor_actions: list[str] = Field(description="The further commands that can succeed for a supervisor.")
    rulings: list[Remedy] = Field(description="The remedies with which `ruling` can succeed now.")
    alarms: list[AlarmView] = Field(description="The alarms that are open.")
    spots: dict[str, Sensor] = Field(description="Every wired bet spot and card sensor.")
    amounts: dict[str, int | None] = Field({}, description="The steady reading of each spot that has had one.")
    seats: list[SeatView] = Field(description="Every seat of the table, in order.")
    bank: HandView = Field(description="The dealer's hand.")
    other_hands: dict[str, HandView] = Field({}, description="Any further hands that the table shares, by name.")
    aside: list[CardView] = Field(description="Cards that have left the shoe, and have no place yet.")
    landing: bool = Field(False, description="The card in `aside` is only waiting for a sensor to say where it lies.")
    decisions: list[DecisionView] = Field(
        description="The open round's decisions that a correction can name, in order."
    )
    payouts: list[LineView] = Field(description="The lines of the round on show, in paying order.")
    undo: list[LineView] = Field([], description="Lines that have been reversed, until the next round's first card.")
    pay_checks: list[PayCheckView] = Field(
        [], description="The checks of payments in the round on show, at spots that have a reader."
    )
    to_move: list[OrderView] = Field([], description="The orders that stand, in paying order.")
    accounts: list[AccountView] = Field([], description="One for each spot that has had a line in the round on show.")
    adjustments: list[Adjustment] = Field([], description="What revisions of the round on show have found, in order.")
    suggestions: list[SuggestionView] = Field([], description="The likeliest first, and at most eight.")
    suspended: list[str] = Field([], description="The names whose commands the table refuses.")
    showing: int | None = Field(
        description="The round whose cards and payouts these are: the last, until the next card."
    )
    voided: bool = Field(description="Whether that round was voided.")
    recent: list[PastRound] = Field(description="The last few rounds, the newest first.")
    shoe: ShoeView = Field(description="The count since the last shuffle.")
    scores: list[str] = Field([], description="For a scoreboard: the game's token for each round of this shoe.")
    deck_check: DeckReport | None = Field(description="The read-through under way, or the last until a round begins.")
    devices: list[DeviceView] = Field(description="The shoe, and each module and reader, with the state of its link.")
    limits: Limits = Field(description="The money rules in force.")
    coming_limits: Limits | None = Field(None, description="The limits that a supervisor has set for after this round.")
    ledger: LedgerView | None = Field(None, description="Null at a table that has never been opened.")
    rules: GameRules
    spec: GameSpec = Field(description="What the game is made of.")
    placard: PlacardView = Field(description="The rules in force, for players.")


Clash = Literal["broker", "floor"]


class StateHeader(Payload):
    v: Version = VERSION
    table: TableId
    journal: str = Field(description="The random id of the table's journal, within which `seq` counts.")
    seq: int = Field(description="The `seq` of the last event, which a backlog may not have delivered yet.")
    clash: Clash | None = Field(None, description="Where another table has this id.")


class TableState(View, StateHeader):
    """What the `state` topic holds."""
