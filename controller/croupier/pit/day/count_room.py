"""The count room's drop, which is entered once the boxes have been counted."""

from typing import Final

from pydantic import Field

from croupier.money import MAX_AMOUNT
from croupier.pit.archive.projections.fields import Fields, Whole
from croupier.pit.archive.reads import lookup, trays
from croupier.pit.archive.writer import Archive
from croupier.words import _

BAD_DROP: Final = _("A drop is an amount from 0 up, in the table’s currency. Check it and its decimal point.")
NO_SUCH_COUNTS: Final = _("The archive has no such counts of this table. Show the day again, and choose its shift.")


class CountedDrop(Fields):
    """The cash that a table took between two of its counts, which are given by their `entry`.

    The last may be in a later journal. A restored journal uses numbers again, and then the records tell them apart.
    """

    table: str
    stream: Whole
    first_count: Whole
    last_count: Whole
    amount: int = Field(ge=0, le=MAX_AMOUNT)
    last_stream: Whole | None = None
    first_record: Whole | None = None
    last_record: Whole | None = None

    def enter(self, archive: Archive, by: str) -> bool:
        db, last_stream = archive.db, self.last_stream or self.stream
        first = trays.find_count(db, self.stream, self.first_count, self.first_record)
        last = trays.find_count(db, last_stream, self.last_count, self.last_record)
        of_table = {each.stream for each in lookup.journals(db, self.table)}
        if not (first and last and {first.stream, last.stream} <= of_table):
            return False
        if (first.stream, first.entry) >= (last.stream, last.entry) and first.at_ms >= last.at_ms:
            return False
        counts = {"first_record": first.record, "last_stream": last_stream, "last_record": last.record}
        archive.note("drop", self.model_dump(exclude={"stream"}) | counts | {"by": by}, self.stream)
        return True
