"""A table's ledger, cut at its counts. Each stretch is worked out from the entries as they now stand.

A count's own sums will not do: an amendment or a late slip would fall in the stretch in which it was entered.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import zip_longest

from croupier.pit.archive.ledgers.hours import HOUR_MS
from croupier.pit.archive.ledgers.trays import COUNTS
from croupier.pit.archive.trays import Book, Drop, Entry


@dataclass(slots=True)
class Stretch:
    """From one count to the next. Its entries have their amounts as last amended."""

    first: Entry
    last: Entry | None  # None until the tray is counted again
    slips: list[Entry] = field(default_factory=list)
    amendments: list[Entry] = field(default_factory=list)  # of its entries and its two counts
    keyed_drop: int = 0
    counted_drop: int | None = None
    drops: list[Drop] = field(default_factory=list)  # all that the count room gave for a time that ends with it
    is_whole: bool = True  # the archive has every entry

    def moved(self, kind: str) -> int:
        return sum(slip.amount for slip in self.slips if slip.kind == kind)


def stretches(book: Book) -> list[Stretch]:
    amendments = [each for each in book.entries if each.kind == "entry_amended"]
    amended = {each.concerns: each.amount for each in amendments}
    entries = {each.entry: each._replace(amount=amended.get(each.entry, each.amount)) for each in book.entries}
    counts = [each for each in entries.values() if each.kind in COUNTS]
    if book.is_the_start and counts and counts[0].kind != "table_opened":
        # This stands for an opening that the archive lacks. Its time only says which shift is marked for that.
        counts.insert(0, counts[0]._replace(entry=0, seq=0, round=0, at_ms=max(0, counts[0].at_ms - 4 * HOUR_MS)))
    numbers = [count.entry for count in counts]
    made = [Stretch(*pair) for pair in zip_longest(counts, counts[1:])]

    def around(number: int) -> Stretch:
        """A count goes with the stretch that it ends."""
        entry = entries.get(number)
        place = entry.concerns if entry and entry.slip and entry.concerns else number
        index = bisect_left(numbers, place) - 1
        return made[index] if index >= 0 else Stretch(counts[0], None)  # an earlier one, which is not wanted

    for entry in entries.values():
        if entry.slip:
            around(entry.entry).slips.append(entry)
    for amendment in amendments:
        about = around(amendment.concerns or 0)
        for each in made:
            if each is about or each.first.entry == amendment.concerns:
                each.amendments.append(amendment)
    for number, amount in book.buy_ins.items():
        around(number).keyed_drop += amended.get(number, amount)
    held = sorted([*entries, *book.buy_ins])
    for each in made:
        if each.last:
            found = bisect_left(held, each.last.entry) - bisect_left(held, each.first.entry)
            each.is_whole = found == each.last.entry - each.first.entry
    _put_in_counted_drops(made, book.drops)
    return [each for each in made if _is_play(each, book)]


def _is_play(stretch: Stretch, book: Book) -> bool:
    """Between a close and the next opening there is none, unless that opening is among what the archive lacks."""
    if stretch.first.kind == "table_closed":
        return bool(stretch.last and stretch.last.kind != "table_opened")
    return bool(stretch.last or book.is_the_end)


def _put_in_counted_drops(made: list[Stretch], drops: list[Drop]) -> None:
    """One that spans several counts goes to the last stretch. A later one replaces any that it overlaps."""
    standing: list[Drop] = []
    for drop in drops:
        standing = [old for old in standing if old.last_count <= drop.first_count or old.first_count >= drop.last_count]
        standing.append(drop)
    for each in made:
        last = each.last.entry if each.last else None
        each.drops = [drop for drop in drops if drop.last_count == last]
        for drop in standing:
            if last and drop.first_count <= each.first.entry and last <= drop.last_count:
                each.counted_drop = drop.amount if last == drop.last_count else 0
