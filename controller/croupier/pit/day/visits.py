"""Player ratings: one for each time that a player was seated."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import lookup, of_round, players
from croupier.pit.archive.reads.lookup import ArchivedJournal
from croupier.pit.archive.reads.players import Sitting
from croupier.pit.day.journal_runs import JournalRuns
from croupier.pit.day.past_rounds import past_rounds
from croupier.pit.day.rating import Rating
from croupier.pit.day.restored_sittings import sittings_of
from croupier.pit.day.rulebooks import Rulebook, rulebook

_LONGEST_VISIT_MS: Final = 48 * 3_600_000  # A player who seems to have sat for longer was never unseated.


@dataclass(slots=True)
class Visit:
    journal: ArchivedJournal
    sitting: Sitting
    currency: str = ""  # This is empty until a round is played.
    decimals: int = 0
    game: str = ""
    rounds: range = range(0)  # These run from the first that was played to the last.
    last_ms: int = 0
    rating: Rating = field(default_factory=Rating)
    jackpots: int = 0  # The cage paid these, so they are no part of the rating's win.
    # Says that it began before the time that was asked about, and so belongs to another shift.
    began_earlier: bool = False

    @property
    def minutes(self) -> int:
        """If the player is still seated, they run up to the last round."""
        return round(max(0, (self.sitting.to_ms or self.last_ms) - self.sitting.from_ms) / 60_000)


def visits(
    db: Database,
    times: Sequence[tuple[int, int]],
    table: str | None,
    is_wanted: Callable[[str], bool],
    *,
    earlier: bool,
) -> list[Visit]:
    """Gives the visits that began in these times, and with `earlier` those that were under way too.

    Each is whole, but one in which the table changed its currency has a part for each.
    """
    journals = {each.stream: each for each in lookup.journals(db, table)}
    began_earlier: dict[Sitting, bool] = {}
    runs = JournalRuns(db, journals)
    restored = runs.restored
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
                rulebooks[each.rules] = rulebook(of_round.start(db, sitting.stream, each.first_round))
            if (money := (each.currency, each.decimals)) not in parts:
                parts[money] = Visit(journals[sitting.stream], sitting, *money)
            visit, rules = parts[money], rulebooks[each.rules]
            visit.rating.add(each.stakes, each.house, rules, each.rounds)
            visit.jackpots += each.jackpots
            visit.rounds = _hull([visit.rounds, range(each.first_round, each.last_round + 1)])
            visit.last_ms = max(visit.last_ms, each.last_ms)
            visit.game = rules.game.spec.name if rules else visit.game
        found += parts.values() or [Visit(journals[sitting.stream], sitting)]
    for visit in found:
        visit.began_earlier = began_earlier[visit.sitting]
    _adjust(runs, found)
    return found


def rounds_to_judge(among: Iterable[Visit]) -> int:
    return sum(len(rounds) for group in _by_run(_deciding(among)).values() for rounds in _spans(group))


def judge(db: Database, among: Iterable[Visit]) -> None:
    """It reads every event of their rounds, and so costs far more than the rest of a rating."""
    groups = _by_run(_deciding(among))
    runs = JournalRuns(db, {stream for stream, _run in groups})
    for (stream, run), group in groups.items():
        for rounds in _spans(group):
            for past in past_rounds(runs.events(stream, run, rounds), rounds[0], rounds[-1]):
                for visit in group:
                    if past.settled and past.number in visit.rounds:
                        visit.rating.judge(past.judged(visit.sitting.seat))


def _deciding(among: Iterable[Visit]) -> Iterator[Visit]:
    """Only the seat's own player decides how a hand is played."""
    return (visit for visit in among if visit.sitting.bettor == "seat")


def _adjust(runs: JournalRuns, among: Iterable[Visit]) -> None:
    groups = _by_run(among)
    spans = [(stream, each[0], each[-1]) for (stream, _run), group in groups.items() for each in _spans(group)]
    for run, made in runs.adjustments(spans):
        for visit in groups.get((made.stream, run), ()):
            if (visit.sitting.seat, visit.sitting.bettor) == (made.seat, made.bettor) and made.round in visit.rounds:
                visit.rating.win += made.house
                visit.jackpots += made.jackpots


def _by_run(among: Iterable[Visit]) -> dict[tuple[int, int], list[Visit]]:
    """Groups them by stream and run, within which no round's number is used twice."""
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
