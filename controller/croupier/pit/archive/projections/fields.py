"""Reading the fields that a projection needs from a body that nothing has checked."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from croupier.pit.archive.projections.projection import Body

Whole = Annotated[int, Field(gt=-(2**53), lt=2**53)]
Text = Annotated[str, Field(max_length=500)]
Reference = Annotated[str, Field(max_length=64)]  # This is short enough for any index.
Decimals = Annotated[int, Field(ge=0, le=8)]


class Fields(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, extra="ignore")


F = TypeVar("F", bound=Fields)


def read(model: type[F], body: Body) -> F | None:
    """Gives None if they are not as a table writes them. The record is kept, and the projection goes without it."""
    try:
        return model.model_validate(body)
    except ValidationError:
        return None
