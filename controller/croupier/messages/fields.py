"""The fields that many published payloads have, each described once."""

from typing import Annotated, Any

from pydantic import Field

from croupier.games.spec import Bettor
from croupier.games.terms import Source

Version = Annotated[int, Field(description="Of the interface. It changes only on a break.")]
TableId = Annotated[str, Field(description="The table's id, as in its topics.")]
GameName = Annotated[str, Field(description="The game's name, as in the table's config.")]
Simulated = Annotated[bool, Field(description="True if the cards and chips are not real.")]
GameRules = Annotated[dict[str, Any], Field(description="The game's rules in force, by their keys in the config.")]
SeatNumber = Annotated[int, Field(description="The seat's number, from 1.")]
HandNumber = Annotated[int, Field(description="Which of the seat's hands, from 1. Only a split makes another.")]
SpotName = Annotated[str, Field(description="The name of one of the `spots` in the game's `spec`.")]
BetName = Annotated[str, Field(description="The name of one of the `spots` or `stacks` in the game's `spec`.")]
WhoseChips = Annotated[Bettor, Field(description="Which bettor at that seat. `seat` is the player who has the hand.")]
FromTheCage = Annotated[
    int, Field(description="The part of it that is a jackpot, which the cage pays and not the tray.")
]
StakeAmount = Annotated[int | None, Field(description="The stake in minor units. Null while it is unknown.")]
StakeSource = Annotated[
    Source, Field(description="Where the amount came from. `rule` is for one that follows from another.")
]
CurrencyCode = Annotated[str, Field(description="The three-letter code of the amounts' currency.")]
Decimals = Annotated[int, Field(description="The currency's decimal places: with 2, an amount of 750 is 7.50.")]
GivenReason = Annotated[str, Field(description="Why, in the sender's own words.")]
AlarmId = Annotated[int, Field(description="The alarm's number in this journal, as `acknowledge` takes it.")]
ExpectedOnSpot = Annotated[
    int | None, Field(description="What the spot should hold once paid, in minor units. Null if that is unknown.")
]
