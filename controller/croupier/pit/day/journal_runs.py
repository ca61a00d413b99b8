"""Reading the rounds of some journals, any of which may have been restored and so have used its numbers again.

A round is then known by its stream, its run and its number. A journal that was never restored has only run 0.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from pydantic_core import from_json

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import players, trays
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.reads.players import BettorsAdjustment, Dated
from croupier.pit.day.stretch_contents import events_of_run
from croupier.pit.day.timeline import Timeline


class JournalRuns:
    def __init__(self, db: Database, streams: Iterable[int]) -> None:
        self._db, self._streams = db, list(streams)
        restores = trays.restored(db, self._streams)
        self.restored = {
            stream: Timeline([trays.LedgerPart(stream, restores=each)]) for stream, each in restores.items()
        }

    def dealt(self, from_ms: int, to_ms: int) -> dict[tuple[int, int], range]:
        """Gives, by stream and run, a range with every round that was settled in this time."""
        plain = trays.dealt(self._db, [each for each in self._streams if each not in self.restored], from_ms, to_ms)
        numbers = defaultdict(list)
        for stream in self.restored:
            for each in players.settled(self._db, stream, from_ms, to_ms):
                if (run := self._run_of(stream, each)) is not None:
                    numbers[stream, run].append(each.round)
        found = {(stream, 0): rounds for stream, rounds in plain.items() if rounds}
        return found | {run: range(min(each), max(each) + 1) for run, each in sorted(numbers.items())}

    def first_round(self, stream: int, run: int) -> int:
        return self.restored[stream].runs[run].from_round if run else 1

    def shoe_starts(self, stream: int, run: int, first_round: int, last_round: int) -> set[int]:
        shoes = players.shoes(self._db, stream, first_round, last_round)
        return {each.round for each in shoes if self._run_of(stream, each) == run}

    def events(self, stream: int, run: int, rounds: range) -> Iterator[dict[str, Any]]:
        """Gives them in order, from just before these rounds until the last can no longer be revised."""
        if (line := self.restored.get(stream)) is None:
            return players.events(self._db, stream, rounds[0], rounds[-1])
        start = max(line.runs[run].from_seq, players.first_seq(self._db, stream, rounds[0]) - 1)
        events = (from_json(body) for _seq, _kind, body in events_of_run(self._db, line, run, start, ENDLESS))
        return takewhile(lambda event: event["round"] <= rounds.stop, events)

    def adjustments(self, spans: Sequence[tuple[int, int, int]]) -> Iterator[tuple[int, BettorsAdjustment]]:
        """Gives the adjustments of each span of a stream's rounds, each with the run that dealt its round."""
        for made in set(players.adjustments(self._db, spans)):  # Two runs may have asked about one round's number.
            if (made_in := self._run_of(made.stream, made)) is not None:
                line = self.restored.get(made.stream)
                yield line.run_of_round(made.stream, made.round, made_in) if line else 0, made

    def _run_of(self, stream: int, event: Dated | BettorsAdjustment) -> int | None:
        """Gives None for a variant that no restore explains."""
        run = self.restored[stream].run_at(stream, event.seq, event.at_ms) if stream in self.restored else 0
        return None if event.is_variant and not run else run
