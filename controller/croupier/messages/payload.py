"""The base of what a table publishes."""

from collections.abc import Mapping
from typing import Any, Final

from pydantic import BaseModel, ConfigDict

VERSION: Final = 1

EventFields = Mapping[str, Any]  # An event as it is read back from JSON, whichever release published it.


class Payload(BaseModel):
    """A reader ignores the fields that it does not know."""

    model_config = ConfigDict(frozen=True, extra="ignore", json_schema_serialization_defaults_required=True)
