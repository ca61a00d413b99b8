"""The record of play. Each event is published inside an `Envelope`, as one flat object."""

from typing import Any, Final, Literal, NamedTuple

from pydantic import Field

from croupier.games.terms import Outcome, RefusalCode, Source
from croupier.messages.commands import Change, Head, Remedy
from croupier.messages.payload import VERSION, Payload
from croupier.money import Limits

AlarmCode = Literal[
    "unexpected_card",
    "unreadable_card",
    "surplus_card",
    "interrupted",
    "round_inconsistent",
    "deal_doubtful",
    "out_of_step",
    "late_bet",
    "bet_removed",
    "device_lost",
    "shuffle_suspect",
    "deck_faulty",
    "sensor_suspect",
    "outside_limits",
    "unknown_chip",
    "bet_changed",
    "wrong_pay",
    "shoe_disagrees",
    "large_payout",
    "tray_differs",
]

CheckResult = Literal["right", "wrong", "unchecked"]

ROUND_ENDS: Final = ("round_settled", "round_voided")


class Envelope(Payload):
    v: int = VERSION
    table: str
    journal: str = Field(description="The random id of the journal that holds the event.")
    seq: int = Field(description="From 1, with no gaps.")
    time: str = Field(description="RFC 3339 in UTC, from a clock that may jump. Order by `seq`.")
    round: int = Field(description="From 1. Between rounds, the coming one.")


class PlacedCard(Payload):
    n: int | None = Field(description="Its number in the round. Null before the round has begun.")
    to: str = Field(description="The name of a hand in the game's `spec`, `burn` or `aside`.")
    seat: int | None
    hand: int | None
    card: str | None = Field(description="Null unless it may be shown.")


class Line(Payload):
    """The payout line of one stack of chips. Amounts are in minor units, and `net` is the player's."""

    id: str
    seat: int
    hand: int
    bet: str
    outcome: Outcome
    odds: str | None = Field(description="Of a win. For a loss, the share of the stake that is lost, if not all.")
    stake: int | None
    net: int | None
    stake_from: Source
    rounding: int = Field(0, description="What rounding to the smallest chip added to the win; negative if less.")
    capped: int = Field(0, description="What the maximum payout took from the win.")


class PlacedBet(Payload):
    seat: int
    spot: str
    amount: int | None
    stake_from: Source


class _OfDealer(Payload):
    dealer: str | None = Field(description="Who was signed on.")


class _ByCommand(_OfDealer):
    by: str = Field(description='The sender as "role/name". A wired key is "dealer/(key)".')


class TableStarted(Payload):
    """The daemon started."""

    type: Literal["table_started"] = "table_started"
    game: str
    simulated: bool


class RoundStarted(_OfDealer):
    """The first card closed the bets."""

    type: Literal["round_started"] = "round_started"
    game: str
    bets: list[PlacedBet]
    limits: Limits
    rules: dict[str, Any]


class CardDrawn(PlacedCard):
    """A card was read or keyed."""

    type: Literal["card_drawn"] = "card_drawn"


class CardsShown(Payload):
    """Cards became public, or a public card's value was corrected."""

    type: Literal["cards_shown"] = "cards_shown"
    cards: list[PlacedCard]


class CardsMoved(Payload):
    """Cards changed place: by a split, by a remedy, or out of those set aside."""

    type: Literal["cards_moved"] = "cards_moved"
    cards: list[PlacedCard]


class BetKeyed(_ByCommand):
    """A bet or its amount was given while its spot was open, or was taken back."""

    type: Literal["bet_keyed"] = "bet_keyed"
    do: Literal["bet", "clear_bet"]
    seat: int
    spot: str
    amount: int | None = None


class DecisionMade(_ByCommand):
    """A key moved the round on."""

    type: Literal["decision_made"] = "decision_made"
    do: str
    seat: int | None
    hand: int | None
    amount: int | None


class Payout(Line):
    """A stack's chips should move now."""

    type: Literal["payout"] = "payout"
    player: str | None = Field(None, description="The number of the player who is seated there.")


class PayoutReversed(Payload):
    """An early payout was undone."""

    type: Literal["payout_reversed"] = "payout_reversed"
    id: str


class StackRead(Payload):
    """The chips on a spot changed, in a round or while it was being paid."""

    type: Literal["stack_read"] = "stack_read"
    seat: int
    spot: str
    amount: int | None


class PaymentChecked(_OfDealer):
    """A spot came to hold what its lines say, or did not, or could not be checked."""

    type: Literal["payment_checked"] = "payment_checked"
    seat: int
    spot: str
    result: CheckResult
    expected: int | None
    seen: int | None


class RoundEnded(_OfDealer):
    head: Head | None = Field(None, description="The journal's chain up to this event.")


class RoundSettled(RoundEnded):
    """Every line of the round. This is the authority."""

    type: Literal["round_settled"] = "round_settled"
    payouts: list[Line]
    currency: str
    decimals: int
    winner: str | None = Field(None, description="In a game of shared hands: the name of one, or a tie.")
    players: dict[int, str] = Field({}, description="By seat, the numbers of those who are seated.")


class RoundVoided(RoundEnded, _ByCommand):
    """Every stake goes back."""

    type: Literal["round_voided"] = "round_voided"
    reason: str


class RoundCorrected(_ByCommand):
    """A supervisor corrected the open round, or revised the settled one. `card` is null unless it is public."""

    type: Literal["round_corrected"] = "round_corrected"
    change: Change
    reason: str
    n: int | None
    card: str | None
    seat: int | None
    spot: str | None
    amount: int | None
    decision: str | None
    before: int | None = None


class Adjustment(Payload):
    seat: int
    amount: int | None = Field(description="To the player. Null where a stake is unknown, so compare the lines.")


class RoundRevised(_ByCommand):
    """A revision is complete: the lines as they should have been. A `round_adjusted` follows for each amount."""

    type: Literal["round_revised"] = "round_revised"
    payouts: list[Line]
    adjustments: list[Adjustment]
    winner: str | None = None


class RoundAdjusted(_ByCommand):
    """Money moved after a round's end. The envelope's `round` is the round adjusted."""

    type: Literal["round_adjusted"] = "round_adjusted"
    seat: int
    amount: int
    reason: str
    currency: str
    decimals: int


class RulingMade(_ByCommand):
    """A supervisor answered a hold."""

    type: Literal["ruling_made"] = "ruling_made"
    remedy: Remedy
    reason: str


class DealerIntervened(_ByCommand):
    """A remedy that a dealer has alone."""

    type: Literal["dealer_intervened"] = "dealer_intervened"
    do: str
    n: int | None = None
    seat: int | None = None
    spot: str | None = None
    amount: int | None = None
    card: str | None = Field(None, description="For a decision that names one.")


class PlayResumed(_ByCommand):
    """The dealer answered a hold with `resume`."""

    type: Literal["play_resumed"] = "play_resumed"
    code: AlarmCode


class ReadDiffered(_OfDealer):
    """A card keyed from the felt after a correction was not the card that the shoe read. The journal has both."""

    type: Literal["read_differed"] = "read_differed"
    n: int | None


class AlarmRaised(_OfDealer):
    """Something needs a person."""

    type: Literal["alarm_raised"] = "alarm_raised"
    alarm: int
    code: AlarmCode
    seat: int | None = None
    spot: str | None = None
    device: str | None = None
    expected: int | None = Field(None, description="For `wrong_pay` and `bet_changed`: what the spot should hold.")
    seen: int | None = Field(None, description="What it was found to hold: for `wrong_pay`, at most.")
    amount: int | None = Field(None, description="The win for `large_payout`, and the variance for `tray_differs`.")


class AlarmCleared(Payload):
    """An alarm was answered, or with no `by` ended by itself."""

    type: Literal["alarm_cleared"] = "alarm_cleared"
    alarm: int
    code: AlarmCode
    by: str | None = None
    reason: str | None = None


class ActionRefused(_ByCommand):
    """A well-formed command was not allowed."""

    type: Literal["action_refused"] = "action_refused"
    do: str
    code: RefusalCode


class ShoeChanged(_ByCommand):
    """The cut card came out, a new shoe went in, or a read-through began."""

    type: Literal["shoe_changed"] = "shoe_changed"
    do: str


class DealerChanged(_ByCommand):
    """A dealer signed on, or with a null `dealer` off."""

    type: Literal["dealer_changed"] = "dealer_changed"


class DeckReport(Payload):
    read: int
    expected: int
    no_reads: int
    missing: list[str] = Field(description="One entry for each copy.")
    surplus: list[str]


class DeckChecked(DeckReport, _ByCommand):
    """A read-through ended."""

    type: Literal["deck_checked"] = "deck_checked"


class Chips(Payload):
    value: int = Field(description="Of one chip, in minor units.")
    count: int = Field(description="How many there are.")


class LedgerEntry(_ByCommand):
    entry: int = Field(description="Its number in the table's ledger, from 1.")
    amount: int = Field(description="In minor units.")
    chips: list[Chips] = Field(description="By denomination, if it was given so.")
    currency: str
    decimals: int


class Reckoning(Payload):
    """A count, set against all that has been entered and settled since the table opened. Amounts are the house's."""

    opening: int = Field(description="The opening count.")
    fills: int = Field(description="The sum of the fills.")
    credits: int = Field(description="The sum of the credits.")
    drop: int = Field(description="The sum of the buy-ins.")
    win: int = Field(description="The count, less the opening count and fills, plus credits and drop.")
    expected: int = Field(description="What the settled lines and adjustments come to, as far as they are known.")
    unknown_stakes: int = Field(description="How many of those had no amount.")
    variance: int | None = Field(description="`win` less `expected`. Null unless every stake was known.")
    shift_variance: int | None = Field(description="The same, since the count before.")


class TableOpened(LedgerEntry):
    """The table opened, with this in its tray."""

    type: Literal["table_opened"] = "table_opened"


class TableCounted(Reckoning, LedgerEntry):
    """The tray was counted, and the table stays open."""

    type: Literal["table_counted"] = "table_counted"


class TableClosed(Reckoning, LedgerEntry):
    """The table closed, with this in its tray. Nobody is seated any longer."""

    type: Literal["table_closed"] = "table_closed"


class Transferred(LedgerEntry):
    slip: str = Field(description="The number of the cage's slip.")
    before: int | None = Field(description="If it was entered late: the `entry` of the count that it preceded.")
    reckoning: Reckoning | None = Field(description="If it was entered late: that count, worked out again.")


class TrayFilled(Transferred):
    """Chips came from the cage."""

    type: Literal["tray_filled"] = "tray_filled"


class TrayCredited(Transferred):
    """Chips went back to the cage."""

    type: Literal["tray_credited"] = "tray_credited"


class BoughtIn(LedgerEntry):
    """A player changed cash for chips."""

    type: Literal["bought_in"] = "bought_in"
    seat: int | None
    player: str | None = Field(description="The number of the player who is seated there.")


class EntryAmended(LedgerEntry):
    """An earlier entry should have had this `amount`. Of several for one entry, the last stands."""

    type: Literal["entry_amended"] = "entry_amended"
    amends: int = Field(description="The number of that entry.")
    was: int = Field(description="Its amount until now.")
    reason: str
    reckoning: Reckoning | None = Field(description="The last count worked out again, if this bears on it.")


class LimitsChanged(_OfDealer):
    """New limits took force, or a seat gave up the minimum that it had kept."""

    type: Literal["limits_changed"] = "limits_changed"
    min_bet: int
    max_bet: int
    seat_minimums: dict[int, int] = Field(description="By seat, the old minimums that are kept.")
    currency: str
    decimals: int
    by: str | None = Field(description='The sender as "role/name". Null if the config changed.')


class AmountDropped(Payload):
    """The amount of a bet for the coming round does not fit the new limits, and must be given again."""

    type: Literal["amount_dropped"] = "amount_dropped"
    seat: int
    spot: str
    amount: int


class PlayerSeated(_ByCommand):
    """A rated player sat down."""

    type: Literal["player_seated"] = "player_seated"
    seat: int
    player: str = Field(description="Their loyalty number.")


class PlayerUnseated(_ByCommand):
    """A rated player left, gave way to another, or was there when the table closed."""

    type: Literal["player_unseated"] = "player_unseated"
    seat: int
    player: str = Field(description="Their loyalty number.")


Event = (
    TableStarted
    | RoundStarted
    | CardDrawn
    | CardsShown
    | CardsMoved
    | BetKeyed
    | DecisionMade
    | Payout
    | PayoutReversed
    | StackRead
    | PaymentChecked
    | RoundSettled
    | RoundVoided
    | RoundCorrected
    | RoundRevised
    | RoundAdjusted
    | RulingMade
    | DealerIntervened
    | PlayResumed
    | ReadDiffered
    | AlarmRaised
    | AlarmCleared
    | ActionRefused
    | ShoeChanged
    | DealerChanged
    | DeckChecked
    | TableOpened
    | TableCounted
    | TableClosed
    | TrayFilled
    | TrayCredited
    | BoughtIn
    | EntryAmended
    | LimitsChanged
    | AmountDropped
    | PlayerSeated
    | PlayerUnseated
)


class InRound(NamedTuple):
    """An event as the table makes it, before the journal numbers and dates it."""

    round: int
    event: Event
    secret: str | None = None  # the value of a face-down card that the event concerns, for the journal alone
