"""The order of a table's events, over all of its journals.

A journal that is restored from a backup uses its numbers again. So each restore begins a new *run*, as each journal
does, and an event's place is its run and its `seq`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from croupier.pit.archive.reads.trays import Book, TrayEntry


class Run(NamedTuple):
    stream: int
    from_seq: int = 1
    from_ms: int = 0
    from_round: int = 0


Place = tuple[int, int]


class Line:
    def __init__(self, books: Sequence[Book]) -> None:
        """They are one table's, in the order in which it kept their journals."""
        self.books, self.runs = books, list[Run]()
        self.without_gaps = {book.stream for book in books if not book.has_gaps}
        self._runs_of: dict[int, range] = {}
        for book in books:
            first = len(self.runs)
            self.runs.append(Run(book.stream))
            self.runs += [Run(book.stream, each.seq, each.at_ms, each.round) for each in book.restores]
            self._runs_of[book.stream] = range(first, len(self.runs))

    def runs_of(self, stream: int) -> range:
        return self._runs_of[stream]

    def run_at(self, stream: int, seq: int, at_ms: int) -> int:
        among = self._runs_of[stream]
        if len(among) > 1:
            for run in reversed(among):
                if seq >= self.runs[run].from_seq and at_ms >= self.runs[run].from_ms:
                    return run
        return among[0]

    def run_of_round(self, stream: int, round_: int, as_of_run: int) -> int:
        """The run that dealt the round which a table knew by this number in `as_of_run`."""
        return max(run for run in self._runs_of[stream] if run <= as_of_run and self.runs[run].from_round <= round_)

    def place(self, entry: TrayEntry) -> Place:
        return self.run_at(entry.stream, entry.seq, entry.at_ms), entry.seq

    def counts_as_made(self, stream: int, run: int, *, is_variant: bool) -> bool:
        """Unless a restore explains it, an event that came again with other contents is evidence, and not money."""
        return not is_variant or run != self._runs_of[stream][0]

    def in_order(self, book: Book) -> list[tuple[Place, TrayEntry]]:
        if not book.restores:
            run = self._runs_of[book.stream][0]
            return sorted(((run, each.seq), each) for each in book.entries if not each.is_variant)
        found: dict[Place, TrayEntry] = {}
        for each in sorted(book.entries, key=lambda each: each.record):
            place = self.place(each)
            if self.counts_as_made(book.stream, place[0], is_variant=bool(each.is_variant)):
                found.setdefault(place, each)
        return sorted(found.items())

    def was_forgotten(self, place: Place, by_run: int) -> bool:
        """Whether a restore, up to that run, took the table back to before this place."""
        run, seq = place
        return any(seq >= later.from_seq for later in self.runs[run + 1 : by_run + 1])
