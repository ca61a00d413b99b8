"""The base of what a table publishes."""

from typing import Final

from pydantic import BaseModel, ConfigDict

VERSION: Final = 1


class Payload(BaseModel):
    """A reader ignores the fields that it does not know."""

    model_config = ConfigDict(frozen=True, extra="ignore", json_schema_serialization_defaults_required=True)
