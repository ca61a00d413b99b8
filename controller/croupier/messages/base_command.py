"""What every command has, and the fields that many share."""

from functools import cache
from typing import Annotated, Final, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

MAX_SEATS: Final = 7
MAX_ID: Final = 128


Seat = Annotated[int, Field(ge=1, le=MAX_SEATS, description="The seat's number, from 1.")]
PositiveCount = Annotated[int, Field(ge=1, lt=2**53)]
Amount = Annotated[int, Field(gt=-(2**53), lt=2**53, description="In minor units.")]
Player = Annotated[
    Literal["seat", "behind", "behind_2"],
    Field(description="Which of those who bet at that seat: by default, its own."),
]
Reason = Annotated[
    str, Field(max_length=500, pattern=r"\S", description="Why, in the sender's own words. It goes on the record.")
]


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
