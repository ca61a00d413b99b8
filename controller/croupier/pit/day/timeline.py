"""The order of a table's events, over all of its journals.

A journal that is restored from a backup uses its numbers again, and a computer may come back after a spare has stood in
for it. So each journal, each restore and each return begins a new *run*, and an event's place is its run and its `seq`.
The runs that follow one another in one journal are a *turn*.
"""

from collections.abc import Sequence
from typing import NamedTuple

from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.reads.trays import LedgerPart, TrayEntry
from croupier.pit.archive.reads.turns import TakenUp


class Run(NamedTuple):
    stream: int
    from_seq: int = 1
    from_ms: int = 0
    from_round: int = 0
    is_a_restore: bool = False


class Turn(NamedTuple):
    book: LedgerPart
    runs: range
    rounds: range


TimelinePosition = tuple[int, int]


class Timeline:
    def __init__(self, books: Sequence[LedgerPart]) -> None:
        """They are one table's, in the order in which it kept their journals."""
        self.books, self.runs = books, list[Run]()
        self.without_gaps = {book.stream for book in books if not book.has_gaps}
        self.turns: list[Turn] = []
        self._runs_of: dict[int, list[int]] = {book.stream: [] for book in books}
        of_stream, taken = {book.stream: book for book in books}, books[0].turns
        for book in books:
            if all(each.stream != book.stream for each in taken):
                self._add_turn(book, None, None)
        for index, began in enumerate(taken):
            back = next((each for each in taken[index + 1 :] if each.stream == began.stream), None)
            self._add_turn(of_stream[began.stream], began, back)

    def _add_turn(self, book: LedgerPart, began: TakenUp | None, back: TakenUp | None) -> None:
        """`back` is where the same journal's next turn begins."""
        earlier, first = self._runs_of[book.stream], len(self.runs)
        run, from_ms, to_ms = Run(book.stream), 0, back.at_ms if back else ENDLESS
        if earlier and began:
            run, from_ms = Run(book.stream, began.seq, self.runs[earlier[-1]].from_ms, began.round), began.at_ms
        restores = (each for each in book.restores if from_ms < each.at_ms <= to_ms)
        self.runs += [run, *(Run(book.stream, each.seq, each.at_ms, each.round, True) for each in restores)]
        runs = range(first, len(self.runs))
        earlier += runs
        self.turns.append(Turn(book, runs, range(run.from_round, back.round if back else ENDLESS)))

    def runs_of(self, stream: int) -> list[int]:
        return self._runs_of[stream]

    def end_of(self, run: int) -> int:
        """The `seq` before which it ends. That is known only of a run that its journal went on from."""
        later = (each for each in self.runs[run + 1 :] if each.stream == self.runs[run].stream)
        following = next(later, None)
        return following.from_seq if following and not following.is_a_restore else ENDLESS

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

    def place(self, entry: TrayEntry) -> TimelinePosition:
        return self.run_at(entry.stream, entry.seq, entry.at_ms), entry.seq

    def counts_as_made(self, stream: int, run: int, *, is_variant: bool) -> bool:
        """Unless a restore explains it, an event that came again with other contents is evidence, and not money."""
        return not is_variant or any(self.runs[each].is_a_restore for each in self._runs_of[stream] if each <= run)

    def in_order(self, book: LedgerPart) -> list[tuple[TimelinePosition, TrayEntry]]:
        if len(self._runs_of[book.stream]) == 1:
            run = self._runs_of[book.stream][0]
            return sorted(((run, each.seq), each) for each in book.entries if not each.is_variant)
        found: dict[TimelinePosition, TrayEntry] = {}
        for each in sorted(book.entries, key=lambda each: each.record):
            place = self.place(each)
            if self.counts_as_made(book.stream, place[0], is_variant=bool(each.is_variant)):
                found.setdefault(place, each)
        return sorted(found.items())

    def was_forgotten(self, place: TimelinePosition, by_run: int) -> bool:
        """Whether a restore, up to that run, took the table back to before this place."""
        run, seq = place
        restores = (each for each in self.runs[run + 1 : by_run + 1] if each.is_a_restore)
        return any(each.stream == self.runs[run].stream and seq >= each.from_seq for each in restores)
