"""The count room's drop, which a supervisor enters once the boxes have been counted."""

from typing import Final

from pydantic import Field

from croupier.money import MAX_AMOUNT
from croupier.pit.archive import lookup, trays
from croupier.pit.archive.ledgers.fields import Fields, Whole
from croupier.pit.archive.writer import Archive
from croupier.words import _

BAD_DROP: Final = _("A drop is an amount from 0 up, in the table’s currency. Check it and its decimal point.")
NO_SUCH_COUNTS: Final = _("The archive has no such counts of this table. Show the day again, and choose its shift.")


class CountedDrop(Fields):
    """The cash that a table took between two of its counts, which are given by their `entry`."""

    table: str
    stream: Whole
    first_count: Whole
    last_count: Whole
    amount: int = Field(ge=0, le=MAX_AMOUNT)

    def enter(self, archive: Archive, by: str) -> bool:
        of_table = any(each.stream == self.stream for each in lookup.journals(archive.db, self.table))
        if found := of_table and trays.has_counts(archive.db, self.stream, self.first_count, self.last_count):
            archive.note("drop", self.model_dump(exclude={"stream"}) | {"by": by}, self.stream)
        return found
