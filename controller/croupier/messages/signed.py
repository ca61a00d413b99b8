"""The names that an event is recorded under."""

from pydantic import Field

from croupier.messages.payload import Payload


class OfDealer(Payload):
    dealer: str | None = Field(description="Who was signed on.")


class ByCommand(OfDealer):
    by: str = Field(description='The sender as "role/name". A wired key is "dealer/(key)".')
