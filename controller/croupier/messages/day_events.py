"""The events of the gaming day: the ledger, limits and rated players."""

from typing import Literal

from pydantic import Field

from croupier.messages.fields import CurrencyCode, Decimals, GivenReason, SeatNumber, SpotName, WhoseChips
from croupier.messages.payload import Payload
from croupier.messages.signed import ByCommand, OfDealer


class Chips(Payload):
    value: int = Field(description="Of one chip, in minor units.")
    count: int = Field(description="How many there are.")


class LedgerEntry(ByCommand):
    entry: int = Field(description="Its number in the table's ledger, from 1.")
    amount: int = Field(description="In minor units.")
    chips: list[Chips] = Field(description="By denomination, if it was given so.")
    currency: CurrencyCode
    decimals: Decimals


class Reckoning(Payload):
    """A count, set against all that has been entered and settled since the table opened. Amounts are the house's."""

    opening: int = Field(description="The opening count.")
    fills: int = Field(description="The sum of the fills.")
    credits: int = Field(description="The sum of the credits.")
    drop: int = Field(description="The sum of the buy-ins.")
    win: int = Field(description="The count, less the opening count and fills, plus credits and drop.")
    expected: int = Field(description="What the settled lines and adjustments come to, as far as they are known.")
    unknown_stakes: int = Field(description="How many of those had no amount.")
    ranged_stakes: int = Field(0, description="To how many of the unknown ones the limits give a range.")
    least: int = Field(0, description="The least that those can add to `expected`.")
    most: int = Field(0, description="The most that they can add to it.")
    variance: int | None = Field(description="`win` less `expected`. Null after an unknown stake or a restore.")
    shift_variance: int | None = Field(description="The same, since the count before.")
    shift_unexplained: int | None = Field(
        None,
        description="The part of that which no unknown stake can account for. Null if one of them has no range, or "
        "after a restore.",
    )


class TableOpened(LedgerEntry):
    """The table opened, with this in its tray."""

    type: Literal["table_opened"] = "table_opened"
    while_closed: int | None = Field(None, description="This count less the last closing count, where that is known.")


class TableCounted(Reckoning, LedgerEntry):
    """The tray was counted, and the table stays open."""

    type: Literal["table_counted"] = "table_counted"


class TableClosed(Reckoning, LedgerEntry):
    """The table closed, with this in its tray. Nobody is seated any longer."""

    type: Literal["table_closed"] = "table_closed"


class Transferred(LedgerEntry):
    slip: str = Field(description="The number of the cage's slip.")
    year: int | None = Field(None, description="The year in which the slip is numbered.")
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
    seat: int | None = Field(description="The buyer's seat, if it was given.")
    player: str | None = Field(description="The number of the player who is seated there.")
    bettor: WhoseChips = "seat"


class EntryAmended(LedgerEntry):
    """An earlier entry should have had this `amount`. Of several for one entry, the last stands."""

    type: Literal["entry_amended"] = "entry_amended"
    amends: int = Field(description="The number of that entry.")
    was: int = Field(description="Its amount until now.")
    reason: GivenReason
    reckoning: Reckoning | None = Field(description="The last count worked out again, if this bears on it.")


class StakesGiven(LedgerEntry):
    """A revision gave amounts to stakes that were unknown at a count. `amount` is what the house had won of them."""

    type: Literal["stakes_given"] = "stakes_given"
    before: int = Field(description="The `entry` of the first count after their round.")
    stakes: int = Field(description="How many there are.")
    least: int = Field(description="What they had added to that count's `least`.")
    most: int = Field(description="What they had added to its `most`.")


class LimitsChanged(OfDealer):
    """New limits took force, or a seat gave up the minimum that it had kept."""

    type: Literal["limits_changed"] = "limits_changed"
    min_bet: int = Field(description="The table's minimum from now on, in minor units.")
    max_bet: int = Field(description="The table's maximum from now on, in minor units.")
    seat_minimums: dict[int, int] = Field(description="By seat, the old minimums that are kept.")
    currency: CurrencyCode
    decimals: Decimals
    by: str | None = Field(description='The sender as "role/name". Null if the config changed.')


class AmountDropped(Payload):
    """The amount of a bet for the coming round does not fit the new limits, and must be given again."""

    type: Literal["amount_dropped"] = "amount_dropped"
    seat: SeatNumber
    spot: SpotName
    amount: int = Field(description="The amount that was dropped, in minor units.")


class PlayerSeated(ByCommand):
    """A rated player sat down."""

    type: Literal["player_seated"] = "player_seated"
    seat: SeatNumber
    bettor: WhoseChips = "seat"
    player: str = Field(description="Their loyalty number.")


class PlayerUnseated(ByCommand):
    """A rated player left, gave way to another, or was there when the table closed."""

    type: Literal["player_unseated"] = "player_unseated"
    seat: SeatNumber
    bettor: WhoseChips = "seat"
    player: str = Field(description="Their loyalty number.")


DayEvent = (
    TableOpened
    | TableCounted
    | TableClosed
    | TrayFilled
    | TrayCredited
    | BoughtIn
    | EntryAmended
    | StakesGiven
    | LimitsChanged
    | AmountDropped
    | PlayerSeated
    | PlayerUnseated
)
