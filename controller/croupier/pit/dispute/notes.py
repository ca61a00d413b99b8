"""A supervisor's note of a dispute and its outcome. It moves no money, so the table never hears of it."""

from typing import Annotated, Final, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from croupier.pit.archive.reads import lookup, of_round
from croupier.pit.archive.writer import Archive
from croupier.pit.recording.vetting import JournalId, ShortText, WholeNumber
from croupier.words import _

MAX_NOTES: Final = 100  # One round may have this many.

BAD_NOTE: Final = _("A note needs the dispute, its outcome or both, each in up to 500 characters.")
NOT_NOTED: Final = _("The archive has no such round, or it has 100 notes already. Look the round up again.")

_Text = Annotated[str, Field(max_length=500)]


class DisputeNote(BaseModel):
    """A note, as the page sends it."""

    model_config = ConfigDict(frozen=True, strict=True, str_strip_whitespace=True)

    table: ShortText
    journal: JournalId
    round: WholeNumber
    dispute: _Text = ""
    outcome: _Text = ""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.dispute or self.outcome):
            raise ValueError("it is blank")
        return self

    def add_to(self, archive: Archive, by: str) -> bool:
        """One that is sent again, as after a lost answer, is kept once."""
        journals = lookup.journals(archive.db, self.table, self.journal)
        if not journals or not lookup.replay(archive.db, journals[0], self.round).events:
            return False
        body = {"by": by, "dispute": self.dispute, "outcome": self.outcome}
        earlier = of_round.notes(archive.db, journals[0].stream, self.round)
        if earlier and body.items() <= earlier[-1].items():
            return True
        if len(earlier) >= MAX_NOTES:
            return False
        archive.note("note", body, journals[0].stream, self.round)
        return True
