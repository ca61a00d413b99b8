"""Player ratings: one for each time that a player was seated."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, Final

from pydantic_core import from_json

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import lookup, players, trays
from croupier.pit.archive.reads.batches import ENDLESS
from croupier.pit.archive.reads.lookup import Journal
from croupier.pit.archive.reads.players import Sitting
from croupier.pit.day.contents import events_of_run
from croupier.pit.day.line import Line
from croupier.pit.day.past_rounds import past_rounds
from croupier.pit.day.rating import Rating
from croupier.pit.day.restored_sittings import sittings_of
from croupier.pit.day.rulebooks import Rulebook, rulebook

_LONGEST_VISIT_MS: Final = 48 * 3_600_000  # a player who seems to have sat for longer was never unseated


@dataclass(slots=True)
class Visit:
    journal: Journal
    sitting: Sitting
    currency: str = ""  # empty until a round is played
    decimals: int = 0
    game: str = ""
    rounds: range = range(0)  # from the first that was played to the last
    last_ms: int = 0
    rating: Rating = field(default_factory=Rating)
    began_earlier: bool = False  # than the time that was asked about, so that it belongs to another shift

    @property
    def minutes(self) -> int:
        """Of a player who is still seated, up to their last round."""
        return round(max(0, (self.sitting.to_ms or self.last_ms) - self.sitting.from_ms) / 60_000)


def visits(
    db: Database,
    times: Sequence[tuple[int, int]],
    table: str | None,
    is_wanted: Callable[[str], bool],
    *,
    earlier: bool,
) -> list[Visit]:
    """Those that began in these times, and with `earlier` those that were under way too.

    Each is whole, but one in which the table changed its currency has a part for each.
    """
    journals = {each.stream: each for each in lookup.journals(db, table)}
    began_earlier: dict[Sitting, bool] = {}
    restored = _restored(db, journals)
    of_restored = [
        each for stream, line in restored.items() for each in sittings_of(line, players.seatings(db, stream))
    ]
    for from_ms, to_ms in times:
        since_ms = from_ms - _LONGEST_VISIT_MS * earlier
        begun = [each for each in players.sittings(db, since_ms, to_ms) if each.stream not in restored]
        begun += [each for each in of_restored if since_ms <= each.from_ms < to_ms]
        for sitting in sorted(begun, key=lambda each: (each.from_ms, each.stream, each.seq)):
            if sitting.from_ms >= from_ms or sitting.to_ms is None or sitting.to_ms > from_ms:
                began_earlier.setdefault(sitting, sitting.from_ms < from_ms)
    sittings = [each for each in began_earlier if each.stream in journals and is_wanted(each.player)]
    staked, found = players.staked(db, sittings), list[Visit]()
    rulebooks: dict[int | None, Rulebook | None] = {None: None}
    for place, sitting in enumerate(sittings):
        parts: dict[tuple[str, int], Visit] = {}
        for each in staked[place]:
            if each.rules not in rulebooks:
                rulebooks[each.rules] = rulebook(players.round_start(db, sitting.stream, each.first_round))
            if (money := (each.currency, each.decimals)) not in parts:
                parts[money] = Visit(journals[sitting.stream], sitting, *money)
            visit, rules = parts[money], rulebooks[each.rules]
            visit.rating.add(each.stakes, each.house, rules, each.rounds)
            visit.rounds = _hull([visit.rounds, range(each.first_round, each.last_round + 1)])
            visit.last_ms = max(visit.last_ms, each.last_ms)
            visit.game = rules.game.spec.name if rules else visit.game
        found += parts.values() or [Visit(journals[sitting.stream], sitting)]
    for visit in found:
        visit.began_earlier = began_earlier[visit.sitting]
    _adjust(db, found, restored)
    return found


def rounds_to_judge(among: Iterable[Visit]) -> int:
    return sum(len(rounds) for group in _by_run(among).values() for rounds in _spans(group))


def judge(db: Database, among: Iterable[Visit]) -> None:
    """It reads every event of their rounds, and so costs far more than the rest of a rating."""
    groups = _by_run(among)
    restored = _restored(db, {stream for stream, _run in groups})
    for (stream, run), group in groups.items():
        for rounds in _spans(group):
            if stream in restored:
                events = _events(db, restored[stream], run, rounds)
            else:
                events = players.events(db, stream, rounds[0], rounds[-1])
            for past in past_rounds(events, rounds[0], rounds[-1]):
                for visit in group:
                    if past.settled and past.number in visit.rounds:
                        visit.rating.judge(past.judged(visit.sitting.seat))


def _restored(db: Database, streams: Iterable[int]) -> dict[int, Line]:
    found = trays.restored(db, list(streams))
    return {stream: Line([trays.Book(stream, restores=restores)]) for stream, restores in found.items()}


def _events(db: Database, line: Line, run: int, rounds: range) -> Iterator[dict[str, Any]]:
    """As `players.events`, of one run of a restored journal."""
    start = max(line.runs[run].from_seq, players.first_seq(db, line.runs[run].stream, rounds[0]) - 1)
    events = (from_json(body) for _seq, _kind, body in events_of_run(db, line, run, start, ENDLESS))
    return takewhile(lambda event: event["round"] <= rounds.stop, events)


def _adjust(db: Database, among: Iterable[Visit], restored: dict[int, Line]) -> None:
    groups = _by_run(among)
    spans = [(stream, each[0], each[-1]) for (stream, _run), group in groups.items() for each in _spans(group)]
    for made in set(players.adjustments(db, spans)):  # two runs may have asked about one round's number
        line = restored.get(made.stream)
        made_in = line.run_at(made.stream, made.seq, made.at_ms) if line else 0
        if made.is_variant and not made_in:
            continue
        dealt_in = line.run_of_round(made.stream, made.round, made_in) if line else 0
        for visit in groups.get((made.stream, dealt_in), ()):
            if visit.sitting.seat == made.seat and made.round in visit.rounds:
                visit.rating.win += made.amount


def _by_run(among: Iterable[Visit]) -> dict[tuple[int, int], list[Visit]]:
    """By stream and run, within which no round's number is used twice."""
    groups = defaultdict(list)
    for visit in among:
        if visit.rounds:
            groups[visit.sitting.stream, visit.sitting.run].append(visit)
    return groups


def _spans(group: Iterable[Visit]) -> Iterator[range]:
    """The rounds of these visits to one table, each once."""
    span = range(0)
    for rounds in sorted((visit.rounds for visit in group), key=lambda each: each.start):
        if span and rounds.start > span.stop:
            yield span
            span = rounds
        span = _hull([span, rounds])
    yield span


def _hull(among: list[range]) -> range:
    return range(min(each.start for each in among if each), max(each.stop for each in among))
