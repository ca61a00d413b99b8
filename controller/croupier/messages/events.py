"""The record of play. Each event is published inside an `Envelope`, as one flat object."""

from typing import Annotated, Final, Literal, NamedTuple

from pydantic import Field, JsonValue

from croupier.games.terms import Outcome, RefusalCode
from croupier.messages.commands import CorrectionKind, Remedy
from croupier.messages.day_events import DayEvent
from croupier.messages.fields import (
    AlarmId,
    BetName,
    CurrencyCode,
    Decimals,
    ExpectedOnSpot,
    FromTheCage,
    GameName,
    GameRules,
    GivenReason,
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
from croupier.messages.reply import Head
from croupier.messages.signed import ByCommand, OfDealer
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
    "stake_differs",
    "tray_unchecked",
]
TRAY_ALARMS: Final = ("tray_differs", "tray_unchecked")

Cause = Annotated[
    AlarmCode, Field(description="What the alarm is about. docs/supervisors.md gives each code's remedy.")
]

CheckResult = Literal["right", "wrong", "unchecked"]

ROUND_ENDS: Final = ("round_settled", "round_voided")


class Envelope(Payload):
    v: Version = VERSION
    table: TableId
    journal: str = Field(description="The random id of the journal that holds the event.")
    seq: int = Field(description="From 1, with no gaps.")
    time: str = Field(description="RFC 3339 in UTC, from a clock that may jump. Order by `seq`.")
    round: int = Field(description="From 1. Between rounds, the coming one.")


class PlacedCard(Payload):
    n: int | None = Field(description="Its number in the round. Null before the round has begun.")
    to: str = Field(description="The name of a hand in the game's `spec`, `burn` or `aside`.")
    seat: int | None = Field(description="Null unless the card goes to a seat.")
    hand: int | None = Field(description="Which of that seat's hands, from 1. Null with no seat.")
    card: str | None = Field(description="Null unless it may be shown.")


class Line(Payload):
    """The payout line of one stack of chips. Amounts are in minor units, and `net` is the player's."""

    id: str = Field(description="Unique in the journal. `payout_reversed` names it.")
    seat: SeatNumber
    hand: HandNumber
    bet: BetName
    outcome: Outcome = Field(description="For the player. A surrender is a `lose`.")
    odds: str | None = Field(description="Of a win. For a loss, the share of the stake that is lost, if not all.")
    stake: StakeAmount
    net: int | None = Field(
        description="The player's gain, the stake apart. Null with an unknown stake, except that a push nets 0."
    )
    stake_from: StakeSource
    rounding: int = Field(0, description="What rounding to the smallest chip added to the win; negative if less.")
    capped: int = Field(0, description="What the maximum payout took from the win.")
    bettor: WhoseChips = "seat"
    row: str | None = Field(None, description="For a keyed bet that wins: the row of its pay table.")
    cage: int = Field(0, description="The part of `net` that is a jackpot, which the cage pays and not the tray.")

    @property
    def tray_net(self) -> int | None:
        """What goes from the tray to the player."""
        return None if self.net is None else self.net - self.cage


class PlacedBet(Payload):
    seat: SeatNumber
    spot: SpotName
    amount: StakeAmount
    stake_from: StakeSource


class TableStarted(Payload):
    """The daemon started."""

    type: Literal["table_started"] = "table_started"
    game: GameName
    simulated: Simulated
    version: str | None = Field(None, description="The release that is running.")
    software: str | None = Field(None, description="The SHA-256 of the installed program's files.")
    settings: str | None = Field(None, description="The SHA-256 of the parsed config, less its secrets.")
    staff: str | None = Field(None, description="The SHA-256 of the table's list of staff, if it has one.")


class StaffChanged(Payload):
    """The table's list of staff was replaced while it ran."""

    type: Literal["staff_changed"] = "staff_changed"
    staff: str | None = Field(description="As in `table_started`.")


class ChangedSetting(Payload):
    key: str = Field(description="With its section, as `rules.blackjack_pays`.")
    old: JsonValue = Field(description="Null if it was not there.")
    new: JsonValue = Field(description="Null if it has gone.")


class SettingsChanged(Payload):
    """The config is not as it was at the last start."""

    type: Literal["settings_changed"] = "settings_changed"
    changes: list[ChangedSetting] = Field(description="Each key that differs. None is a secret.")


class PersonSuspended(ByCommand):
    """The table refuses this name's commands from now on."""

    type: Literal["person_suspended"] = "person_suspended"
    person: str = Field(description="Their account's name.")
    reason: GivenReason


class PersonReinstated(ByCommand):
    """A suspension was lifted."""

    type: Literal["person_reinstated"] = "person_reinstated"
    person: str = Field(description="Their account's name.")
    reason: GivenReason


class RoundStarted(OfDealer):
    """The first card closed the bets."""

    type: Literal["round_started"] = "round_started"
    game: GameName
    bets: list[PlacedBet] = Field(description="Those that the first card closed.")
    limits: Limits = Field(description="The money rules of this round.")
    rules: GameRules


class CardDrawn(PlacedCard):
    """A card was read or keyed."""

    type: Literal["card_drawn"] = "card_drawn"


class CardsShown(Payload):
    """Cards became public, or a public card's value was corrected."""

    type: Literal["cards_shown"] = "cards_shown"
    cards: list[PlacedCard] = Field(description="Each with its value, and where it lies now.")


class CardsMoved(Payload):
    """Cards changed place: by a split, by a remedy, or out of those set aside."""

    type: Literal["cards_moved"] = "cards_moved"
    cards: list[PlacedCard] = Field(description="Each with its new place.")


class BetKeyed(ByCommand):
    """A bet or its amount was given while its spot was open, or was taken back."""

    type: Literal["bet_keyed"] = "bet_keyed"
    do: Literal["bet", "clear_bet"] = Field(description="The command: `clear_bet` took the bet back.")
    seat: SeatNumber
    spot: SpotName
    amount: int | None = Field(None, description="The stake in minor units. Null if it is unknown, or was taken back.")


class BetFollowed(ByCommand):
    """A bet behind or for the dealer matched insurance, a double or a split."""

    type: Literal["bet_followed"] = "bet_followed"
    seat: SeatNumber
    spot: SpotName
    bet: BetName
    hand: HandNumber
    amount: StakeAmount
    made: bool = Field(True, description="False if only a reader had said so, and now says that the chips have gone.")


class WinKeyed(ByCommand):
    """One of the house's keyed bets was said to win, or that was taken back."""

    type: Literal["win_keyed"] = "win_keyed"
    seat: SeatNumber
    spot: SpotName
    row: str | None = Field(description="The row of its pay table. Null if the win was taken back.")
    amount: int | None = Field(description="Of a jackpot, in minor units.")
    late: bool = Field(description="Whether the round was settled, so that `round_revised` follows.")


class DecisionMade(ByCommand):
    """A key moved the round on."""

    type: Literal["decision_made"] = "decision_made"
    do: str = Field(description="The name of one of the `decisions` in the game's `spec`.")
    seat: int | None = Field(description="The seat that it applied to, if any.")
    hand: int | None = Field(description="Which of that seat's hands, if it applied to one.")
    amount: int | None = Field(description="What it staked in minor units, if it stakes and the amount was given.")


class Payout(Line):
    """A stack's chips should move now."""

    type: Literal["payout"] = "payout"
    player: str | None = Field(None, description="The number of the player whose chips they are, if rated.")


class PayoutReversed(Payload):
    """An early payout was undone."""

    type: Literal["payout_reversed"] = "payout_reversed"
    id: str = Field(description="The `id` of the line that no longer stands.")


class StackRead(Payload):
    """The chips on a spot changed, in a round or while it was being paid."""

    type: Literal["stack_read"] = "stack_read"
    seat: SeatNumber
    spot: SpotName
    amount: int | None = Field(description="What lies there now, in minor units. 0 is bare, and null unreadable.")


class PaymentChecked(OfDealer):
    """A spot came to hold what its lines say, or did not, or could not be checked."""

    type: Literal["payment_checked"] = "payment_checked"
    seat: SeatNumber
    spot: SpotName
    result: CheckResult = Field(description="Whether the spot came to hold `expected`.")
    expected: ExpectedOnSpot
    seen: int | None = Field(description="The right reading, or else the highest, in minor units.")


class LaidOut(Payload):
    """How a round lay in the end. Both are null in an event that a release without them stored."""

    layout: dict[str, list[list[int]]] | None = Field(
        None, description="By seat or shared hand, each hand's cards by `n`, as in a suggestion."
    )
    doubled: list[int] | None = Field(None, description="The seats with a double.")


class RoundEnded(LaidOut, OfDealer):
    head: Head | None = Field(None, description="The journal's chain up to this event.")


class RoundSettled(RoundEnded):
    """Every line of the round. This is the authority."""

    type: Literal["round_settled"] = "round_settled"
    payouts: list[Line] = Field(description="One line for each stack that was in play.")
    currency: CurrencyCode
    decimals: Decimals
    winner: str | None = Field(None, description="In a game of shared hands: the name of one, or a tie.")
    players: dict[int, str] = Field({}, description="By seat, the numbers of those who are seated.")
    players_behind: dict[str, str] = Field({}, description='The same for bettors behind, by a key such as "1.behind".')


class RoundVoided(RoundEnded, ByCommand):
    """Every stake goes back."""

    type: Literal["round_voided"] = "round_voided"
    reason: GivenReason


class RoundCorrected(ByCommand):
    """A supervisor corrected the open round, or revised the settled one. `card` is null unless it is public."""

    type: Literal["round_corrected"] = "round_corrected"
    change: CorrectionKind = Field(description="What was done to the card, bet or decision.")
    reason: GivenReason
    n: int | None = Field(description="The card that was changed, or before which something was inserted.")
    card: str | None = Field(description="The value that was given, if it is public.")
    seat: int | None = Field(description="The seat that the supervisor named, if any.")
    spot: str | None = Field(description="Given if a bet was changed.")
    amount: int | None = Field(description="The stake given for that bet or decision, in minor units.")
    decision: str | None = Field(description="Given if a decision was changed.")
    before: int | None = Field(None, description="For `move`: the card that it now precedes. Null for the end.")
    hand: int | None = Field(None, description="If `spot` names a stack that follows: its hand.")


class Adjustment(Payload):
    seat: SeatNumber
    amount: int | None = Field(description="To the player. Null where a stake is unknown, so compare the lines.")
    bettor: WhoseChips = "seat"
    cage: FromTheCage = 0


class RoundRevised(LaidOut, ByCommand):
    """A revision is complete: the lines as they should have been. A `round_adjusted` follows for each amount."""

    type: Literal["round_revised"] = "round_revised"
    payouts: list[Line] = Field(description="Every line of the round, as it should have been.")
    adjustments: list[Adjustment] = Field(description="How each bettor's result differs from what had been recorded.")
    winner: str | None = Field(None, description="As in `round_settled`, after the revision.")
    keyed_win: bool = Field(False, description="True if it is only a `win` or `clear_win` that came after settlement.")


class RoundAdjusted(ByCommand):
    """Money moved after a round's end. The envelope's `round` is the round adjusted."""

    type: Literal["round_adjusted"] = "round_adjusted"
    seat: SeatNumber
    amount: int = Field(description="To the player, in minor units. Negative if it was taken from them.")
    bettor: WhoseChips = "seat"
    cage: FromTheCage = 0
    keyed_win: bool = Field(False, description="As in the `round_revised` that it follows.")
    reason: GivenReason
    currency: CurrencyCode
    decimals: Decimals


class RulingMade(ByCommand):
    """A supervisor answered a hold."""

    type: Literal["ruling_made"] = "ruling_made"
    remedy: Remedy = Field(description="What became of the cards that were set aside, or of the round.")
    seat: int | None = Field(None, description="For `dead_hand`: the seat whose stakes go back.")
    reason: GivenReason


class DealerIntervened(ByCommand):
    """A remedy that a dealer has alone."""

    type: Literal["dealer_intervened"] = "dealer_intervened"
    do: str = Field(description="The command that the dealer sent.")
    n: int | None = Field(None, description="The card concerned, by its number in the round.")
    seat: int | None = Field(None, description="The seat concerned, if any.")
    spot: str | None = Field(None, description="For `bet`: the spot whose amount was given late, or overruled.")
    amount: int | None = Field(None, description="For `bet`: that amount, in minor units.")
    card: str | None = Field(None, description="For a decision that names one.")


class PlayResumed(ByCommand):
    """The dealer answered a hold with `resume`."""

    type: Literal["play_resumed"] = "play_resumed"
    code: AlarmCode = Field(description="The code of the hold that was answered.")


class TableAsked(OfDealer):
    """The round could have gone more than one way, so it is not settled until the dealer says which."""

    type: Literal["table_asked"] = "table_asked"
    seats: list[int] = Field(description="Those whose results are in doubt.")


class QuestionAnswered(ByCommand):
    """The dealer said which way the round went."""

    type: Literal["question_answered"] = "question_answered"
    changed: bool = Field(description="False if the record was right.")
    adds_stake: bool = Field(description="Whether the answer put in a stake, such as a double, that was not recorded.")


class ReadDiffered(OfDealer):
    """A card keyed from the felt after a correction was not the card that the shoe read. The journal has both."""

    type: Literal["read_differed"] = "read_differed"
    n: int | None = Field(description="That card's number in the round.")


class AlarmRaised(OfDealer):
    """Something needs a person."""

    type: Literal["alarm_raised"] = "alarm_raised"
    alarm: AlarmId
    code: Cause
    holds: bool | None = Field(None, description="Whether play waits for it. Null in an event stored without this.")
    seat: int | None = Field(None, description="The seat concerned, if any.")
    spot: str | None = Field(None, description="The name of the spot or sensor concerned, if any.")
    device: str | None = Field(None, description="The device concerned, as the state's `devices` name it.")
    expected: int | None = Field(None, description="For `wrong_pay` and `bet_changed`: what the spot should hold.")
    seen: int | None = Field(None, description="What it was found to hold: for `wrong_pay`, at most.")
    amount: int | None = Field(None, description="The win for `large_payout`, and the difference for a `tray_` alarm.")


class AlarmCleared(Payload):
    """An alarm was answered, or with no `by` ended by itself."""

    type: Literal["alarm_cleared"] = "alarm_cleared"
    alarm: AlarmId
    code: Cause
    by: str | None = Field(None, description='Who answered it, as "role/name". Null if it ended by itself.')
    reason: str | None = Field(None, description="What they said of it, if anything.")


class ActionRefused(ByCommand):
    """A well-formed command was not allowed."""

    type: Literal["action_refused"] = "action_refused"
    do: str = Field(description="The command, or the wired key, that was refused.")
    code: RefusalCode = Field(description="The kind of refusal, as in its reply.")


class ShoeChanged(ByCommand):
    """The cut card came out, a new shoe went in, or a read-through began."""

    type: Literal["shoe_changed"] = "shoe_changed"
    do: str = Field(description="`cut_card`, `new_shoe` or `check_deck`.")


class DealerChanged(ByCommand):
    """A dealer signed on, or with a null `dealer` off."""

    type: Literal["dealer_changed"] = "dealer_changed"


class DeckReport(Payload):
    read: int = Field(description="How many cards were read.")
    expected: int = Field(description="How many the shoe should hold.")
    no_reads: int = Field(description="How many left the shoe unread.")
    missing: list[str] = Field(description="One entry for each copy.")
    surplus: list[str] = Field(description="One entry for each copy too many.")


class DeckChecked(DeckReport, ByCommand):
    """A read-through ended."""

    type: Literal["deck_checked"] = "deck_checked"


Event = (
    TableStarted
    | RoundStarted
    | CardDrawn
    | CardsShown
    | CardsMoved
    | BetKeyed
    | BetFollowed
    | WinKeyed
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
    | TableAsked
    | QuestionAnswered
    | PersonSuspended
    | PersonReinstated
    | SettingsChanged
    | StaffChanged
    | ReadDiffered
    | AlarmRaised
    | AlarmCleared
    | ActionRefused
    | ShoeChanged
    | DealerChanged
    | DeckChecked
    | DayEvent
)


class InRound(NamedTuple):
    """An event as the table makes it, before the journal numbers and dates it."""

    round: int
    event: Event
    secret: str | None = None  # The value of a face-down card that the event concerns, for the journal alone.
