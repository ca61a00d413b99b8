"""A table's answer to a command."""

from typing import Any

from pydantic import Field

from croupier.games.terms import RefusalCode
from croupier.messages.payload import Payload
from croupier.words import Words


class Head(Payload):
    """A record of a journal, and the hash that covers it and all before it."""

    record: int = Field(description="The record's number in the journal.")
    hash: str = Field(description="In hexadecimal, as `croupier journal verify` prints a head.")


class Reply(Payload):
    """Fields that do not apply are left out."""

    id: str | None = Field(None, description="The command's. Left out if it had none that could be read.")
    ok: bool = Field(description="Whether the command was accepted.")
    code: RefusalCode | None = Field(None, description="The kind of refusal. After `busy`, send the same `id` again.")
    message: str | None = Field(None, description="Why it was refused and what to do, in the table's language.")
    text: Words | None = Field(None, description="The message in every language.")
    journal: str | None = Field(None, description="For `resend`: the id of the table's journal.")
    last_seq: int | None = Field(None, description="For `resend`: the journal's last event.")
    first_seq: int | None = Field(None, description="For a `resend` of events that have left the table: the next kept.")
    events: list[dict[str, Any]] | None = Field(None, description="For `resend`: the next page, empty at the end.")
    heads: list[Head] | None = Field(
        None, description="For `resend`: the records that the page names, as they are now."
    )

    def encode(self) -> str:
        return self.model_dump_json(exclude={name for name, value in self if value is None})
