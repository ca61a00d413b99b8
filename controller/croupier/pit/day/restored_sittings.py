"""Who sat where at a table whose journal has been restored.

A restore ends every sitting. Whoever was seated in the backup begins another, since the table goes on rating them.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.reads.players import SeatChange, Sitting
from croupier.pit.day.timeline import Timeline

_LONGEST_ROUND_MS: Final = 86_400_000


def sittings_of(line: Timeline, seatings: Iterable[SeatChange]) -> Iterator[Sitting]:
    """The line has that journal alone."""
    of_runs: list[dict[int, SeatChange]] = [{} for _ in line.runs]
    for each in seatings:
        number = line.run_at(each.stream, each.seq, each.at_ms)
        if line.counts_as_made(each.stream, number, is_variant=bool(each.is_variant)):
            of_runs[number].setdefault(each.seq, each)
    remembered: list[SeatChange] = []
    for number, run in enumerate(line.runs):
        remembered = [each for each in remembered if each.seq < run.from_seq]
        at_seats = {
            (each.seat, each.bettor): [each._replace(seq=run.from_seq, at_ms=run.from_ms)] for each in remembered
        }
        for _seq, each in sorted(of_runs[number].items()):
            remembered.append(each)
            at_seats.setdefault((each.seat, each.bettor), []).append(each)
        ended_ms = line.runs[number + 1].from_ms if line.runs[number + 1 :] else None
        for changes in at_seats.values():
            for index, each in enumerate(changes):
                if each.sits:
                    left_ms = changes[index + 1].at_ms if index + 1 < len(changes) else ended_ms
                    sat = (*each[:3], each.seq, each.at_ms, each.player, left_ms, _to_seq(changes, index))
                    yield Sitting(*sat, each.record, number, run.from_ms, ended_ms or ENDLESS)


def _to_seq(changes: Sequence[SeatChange], index: int) -> int:
    """A round that the player left in the middle of is still theirs, so this reaches until they next sit there."""
    for later in map(changes.__getitem__, range(index + 1, len(changes))):
        sits_again = later.sits and later.player == changes[index].player
        if sits_again or later.at_ms > changes[index + 1].at_ms + _LONGEST_ROUND_MS:
            return later.seq
    return ENDLESS
