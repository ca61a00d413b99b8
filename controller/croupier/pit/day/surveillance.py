"""Play by seat, player and shoe.

A shoe's count is worked out only once the table has recorded its end, so that nobody can shuffle a good shoe away.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import StatisticsError, correlation, fmean
from typing import Any, Final, NamedTuple

from croupier.cards import DECK
from croupier.journal.times import epoch_ms
from croupier.pit.archive.projections.entries import won_by_the_house
from croupier.pit.archive.projections.players import BettorAtSeat, lines_of, players_of, stakes_of
from croupier.pit.archive.reads.lookup import ArchivedJournal
from croupier.pit.day.calendar import GamingShift
from croupier.pit.day.journal_runs import JournalRuns
from croupier.pit.day.past_rounds import StudiedRound, past_rounds
from croupier.pit.day.rating import Rating, first_bets

HIGH_COUNT: Final = 2  # This is the true count from which a counter has the better of the house.

_FEWEST_TO_CORRELATE: Final = 30  # With this many bets, chance alone passes 0.36 one time in twenty.
_LONGEST_SHOE: Final = 250  # This is in rounds. Eight decks give one seat fewer than a hundred.


class Subject(NamedTuple):
    """A seat or a shoe of one table, or a player at any."""

    simulated: bool
    currency: str
    decimals: int
    table: str = ""
    stream: int = 0
    seat: int | None = None
    shoe: int | None = None  # A shoe is known by its first round.
    player: str | None = None
    bettor: str | None = None  # With a seat, whose bets on it.
    run: int = 0  # With a shoe, the run of the journal, since a restore numbers rounds again.


@dataclass(slots=True)
class Watched:
    rating: Rating = field(default_factory=Rating)
    bets: list[int] = field(default_factory=list)
    against_count: list[tuple[float, int]] = field(default_factory=list)

    def shown(self) -> dict[str, Any]:
        high, low = (
            [bet for count, bet in self.against_count if (count >= HIGH_COUNT) == is_high] for is_high in (True, False)
        )
        follows = None
        if len(self.against_count) >= _FEWEST_TO_CORRELATE:
            counts, bets = zip(*self.against_count, strict=True)
            with suppress(StatisticsError):  # It is raised if they are all the same.
                follows = correlation(counts, bets)
        return self.rating.shown() | {
            "least_bet": min(self.bets, default=None),
            "most_bet": max(self.bets, default=None),
            "counted_rounds": len(self.against_count),
            "bet_at_high_count": round(fmean(high)) if high else None,
            "bet_at_low_count": round(fmean(low)) if low else None,
            "correlation": follows,
        }


@dataclass(slots=True)
class StudiedShoe:
    has_ended: bool
    from_ms: int
    rounds: list[dict[str, Any]] = field(default_factory=list)  # Each has its true count, and the bettors' bets.


class _ShoeOfRound(NamedTuple):
    run: int
    first_round: int
    has_ended: bool


class Study:
    """A study of the rounds that were settled in a shift or a day.

    Given a player, it is of that player's rounds alone.
    """

    def __init__(self, during: GamingShift, player: str | None = None) -> None:
        self._during, self._player = during, player
        self.watched: dict[Subject, Watched] = {}
        self.shoes: dict[Subject, StudiedShoe] = {}

    def read(self, runs: JournalRuns, journal: ArchivedJournal, run: int, dealt: range) -> None:
        stream = journal.stream
        earliest = min(dealt[0], max(runs.first_round(journal.stream, run), dealt[0] - _LONGEST_SHOE))
        shuffles = runs.shoe_starts(stream, run, earliest, dealt[-1] + _LONGEST_SHOE)
        starts = sorted({earliest, *shuffles})
        first, last = starts[bisect_right(starts, dealt[0]) - 1], dealt[-1]
        rounds = past_rounds(runs.events(stream, run, range(first, last + 1)), first, last)
        counts: dict[int, float] = {}
        for start, end in pairwise(starts):  # The last shoe here has no end.
            if start >= first and (start in shuffles or (start, run) == (1, 0)):
                counts |= dict(_true_counts(rounds[start - first : end - first]))
        adjusted: Counter[tuple[int, BettorAtSeat]] = Counter()
        for dealt_in, made in runs.adjustments([(stream, first, last)]):
            adjusted[made.round, BettorAtSeat(made.seat, made.bettor)] += made.house * (dealt_in == run)
        for past in rounds:
            place = bisect_right(starts, past.number)
            shoe = _ShoeOfRound(run, starts[place - 1], has_ended=place < len(starts))
            self._take(journal, past, shoe, counts.get(past.number), adjusted)

    def _take(
        self,
        journal: ArchivedJournal,
        past: StudiedRound,
        shoe: _ShoeOfRound,
        count: float | None,
        adjusted: Counter[tuple[int, BettorAtSeat]],
    ) -> None:
        settled = past.settled
        if not settled or not self._during.from_ms <= (at_ms := epoch_ms(settled["time"])) < self._during.to_ms:
            return
        book = Subject(journal.simulated, settled["currency"], settled["decimals"])
        here, seated = book._replace(table=journal.table, stream=journal.stream), players_of(settled)
        in_shoe = (
            here._replace(shoe=shoe.first_round, run=shoe.run)
            if not (past.rules and past.rules.game.shoe.each_round)
            else None
        )
        bets = {}
        for position in sorted(set(map(BettorAtSeat.of, settled["payouts"]))):
            if position.bettor == "dealer" or self._player not in (None, seated.get(position)):
                continue
            lines = lines_of(settled, position)
            stakes, house = stakes_of(lines), won_by_the_house(lines) + adjusted[past.number, position]
            judged = past.judged(position.seat) if position.bettor == "seat" else None
            bet = bets[position.key] = first_bets(stakes, past.rules) if past.rules else None
            player = book._replace(player=seated[position]) if position in seated else None
            for subject in filter(None, (here._replace(seat=position.seat, bettor=position.bettor), player, in_shoe)):
                watched = self.watched.setdefault(subject, Watched())
                watched.rating.add(stakes, house, past.rules)
                watched.rating.judge(judged)
                if bet is not None:
                    watched.bets.append(bet)
                    watched.against_count += [] if count is None else [(count, bet)]
        if in_shoe and bets:
            listed = self.shoes.setdefault(in_shoe, StudiedShoe(shoe.has_ended, at_ms)).rounds
            listed.append({"round": past.number, "count": count, "bets": bets})


def _true_counts(shoe: Sequence[StudiedRound]) -> Iterator[tuple[int, float]]:
    """Gives the running count for each deck not yet seen, before each round. It stops where the record is not sure."""
    running = seen = 0
    for past in shoe:
        rules = past.rules
        if not (
            rules
            and shoe[0].rules
            and rules.game.shoe == shoe[0].rules.game.shoe
            and past.follows_a_shuffle
            and past.is_whole
        ):
            return
        tags, unseen = rules.game.count_tags, rules.game.shoe.decks - seen / len(DECK)
        if tags is None or rules.game.shoe.each_round or unseen <= 0:
            return
        yield past.number, running / unseen
        for card in past.shown():
            running, seen = running + tags.get(card, 0), seen + 1
