"""Player ratings: one for each time that a player was seated."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Final

from croupier.pit.archive import lookup, players
from croupier.pit.archive.database import Database
from croupier.pit.archive.lookup import Journal
from croupier.pit.archive.players import Sitting
from croupier.pit.day.past_rounds import past_rounds
from croupier.pit.day.rating import Rating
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
    for from_ms, to_ms in times:
        for sitting in players.sittings(db, from_ms - _LONGEST_VISIT_MS * earlier, to_ms):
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
    _adjust(db, found)
    return found


def rounds_to_judge(among: Iterable[Visit]) -> int:
    return sum(len(rounds) for group in _by_stream(among).values() for rounds in _runs(group))


def judge(db: Database, among: Iterable[Visit]) -> None:
    """It reads every event of their rounds, and so costs far more than the rest of a rating."""
    for stream, group in _by_stream(among).items():
        for rounds in _runs(group):
            for past in past_rounds(players.events(db, stream, rounds[0], rounds[-1]), rounds[0], rounds[-1]):
                for visit in group:
                    if past.settled and past.number in visit.rounds:
                        visit.rating.judge(past.judged(visit.sitting.seat))


def _adjust(db: Database, among: Iterable[Visit]) -> None:
    groups = _by_stream(among)
    spans = [(stream, each[0], each[-1]) for stream, group in groups.items() for each in _runs(group)]
    for stream, round_, seat, amount in players.adjustments(db, spans):
        for visit in groups[stream]:
            if visit.sitting.seat == seat and round_ in visit.rounds:
                visit.rating.win += amount


def _by_stream(among: Iterable[Visit]) -> dict[int, list[Visit]]:
    groups = defaultdict(list)
    for visit in among:
        if visit.rounds:
            groups[visit.sitting.stream].append(visit)
    return groups


def _runs(group: Iterable[Visit]) -> Iterator[range]:
    """The rounds of these visits to one table, each once."""
    run = range(0)
    for rounds in sorted((visit.rounds for visit in group), key=lambda each: each.start):
        if run and rounds.start > run.stop:
            yield run
            run = rounds
        run = _hull([run, rounds])
    yield run


def _hull(among: list[range]) -> range:
    return range(min(each.start for each in among if each), max(each.stop for each in among))
