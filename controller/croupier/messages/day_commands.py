"""The commands of the gaming day: the ledger, limits and rated players."""

from typing import Annotated, Final, Literal

from pydantic import AfterValidator, BaseModel, Field

from croupier.messages.base_command import MAX_SEATS, Amount, BaseCommand, Player, PositiveCount, Reason, Seat


def _as_printed(reference: str) -> str:
    if not (reference.strip() and reference.strip().isprintable()):
        raise ValueError("should be the number as it is printed, on one line")
    return reference.strip()


Reference = Annotated[str, Field(max_length=32), AfterValidator(_as_printed)]


class Denomination(BaseModel):
    model_config = BaseCommand.model_config

    value: PositiveCount = Field(description="Of one chip, in minor units.")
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
    slip: Reference = Field(
        description="The number of the cage's slip. A fill uses it once a year, and so may a credit."
    )
    year: int | None = Field(
        None, ge=1970, le=9999, description="The slip's. By default, that of the table's UTC clock."
    )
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
    bettor: Player = "seat"


class AmendEntry(TrayCommand):
    """Gives an entry of the ledger its right amount. 0 strikes a fill, a credit or a buy-in, and frees its slip."""

    do: Literal["amend_entry"]
    entry: PositiveCount = Field(description="Its number, from the state's `ledger` or from its event.")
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
    bettor: Player = "seat"


class UnseatPlayer(BaseCommand):
    """The player has left. That ends their rating, and any old minimum that the seat had kept."""

    do: Literal["unseat_player"]
    seat: Seat
    player: Reference | None = Field(None, description="Refuse the command if another is seated there.")
    bettor: Player = "seat"


DAY_COMMANDS: Final = (
    OpenTable,
    CountTable,
    CloseTable,
    Fill,
    Credit,
    BuyIn,
    AmendEntry,
    SetLimits,
    SeatPlayer,
    UnseatPlayer,
)
