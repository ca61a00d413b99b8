"""Play by seat, player and shoe.

A shoe's count is worked out only once the table has recorded its end, so that nobody can shuffle a good shoe away.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import StatisticsError, correlation, fmean
from typing import Any, Final, NamedTuple

from croupier.cards import DECK
from croupier.journal.times import epoch_ms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.players import players_of, stakes_of
from croupier.pit.archive.reads import players
from croupier.pit.archive.reads.lookup import Journal
from croupier.pit.day.calendar import Shift
from croupier.pit.day.past_rounds import PastRound, past_rounds
from croupier.pit.day.rating import Rating, first_bets

HIGH_COUNT: Final = 2  # the true count from which a counter has the better of the house

_FEWEST_TO_CORRELATE: Final = 30  # bets; with these, chance alone passes 0.36 one time in twenty
_LONGEST_SHOE: Final = 250  # rounds; eight decks give one seat fewer than a hundred


class Subject(NamedTuple):
    """A seat or a shoe of one table, or a player at any."""

    simulated: bool
    currency: str
    decimals: int
    table: str = ""
    stream: int = 0
    seat: int | None = None
    shoe: int | None = None  # its first round
    player: str | None = None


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
            with suppress(StatisticsError):  # all the same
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
class Shoe:
    has_ended: bool
    from_ms: int
    rounds: list[dict[str, Any]] = field(default_factory=list)  # each with its true count, and the seats' bets


class Study:
    """Of the rounds that were settled in a shift or a day. Given a player, it is of that player's rounds alone."""

    def __init__(self, during: Shift, player: str | None = None) -> None:
        self._during, self._player = during, player
        self.watched: dict[Subject, Watched] = {}
        self.shoes: dict[Subject, Shoe] = {}

    def read(self, db: Database, journal: Journal, dealt: range) -> None:
        starts = players.shoe_starts(db, journal.stream, dealt[0], dealt[-1])
        first, last = max(starts[0], dealt[0] - _LONGEST_SHOE), dealt[-1]
        rounds = past_rounds(players.events(db, journal.stream, first, last), first, last)
        counts: dict[int, float] = {}
        for start, end in pairwise(starts):  # the last shoe here has no end
            if start >= first:
                counts |= dict(_true_counts(rounds[start - first : end - first]))
        later: dict[tuple[int, int], int] = {}
        for made in players.adjustments(db, [(journal.stream, first, last)]):
            if not made.is_variant:  # these rounds are read as they were first published
                later[made.round, made.seat] = later.get((made.round, made.seat), 0) + made.amount
        for past in rounds:
            place = bisect_right(starts, past.number)
            self._take(journal, past, (starts[place - 1], place < len(starts)), counts.get(past.number), later)

    def _take(
        self,
        journal: Journal,
        past: PastRound,
        shoe: tuple[int, bool],
        count: float | None,
        adjusted: dict[tuple[int, int], int],
    ) -> None:
        settled = past.settled
        if not settled or not self._during.from_ms <= (at_ms := epoch_ms(settled["time"])) < self._during.to_ms:
            return
        book = Subject(journal.simulated, settled["currency"], settled["decimals"])
        here, seated = book._replace(table=journal.table, stream=journal.stream), players_of(settled)
        in_shoe = here._replace(shoe=shoe[0]) if not (past.rules and past.rules.game.shoe.each_round) else None
        bets = {}
        for seat in sorted({line["seat"] for line in settled["payouts"]}):
            if self._player not in (None, seated.get(seat)):
                continue
            (stakes, house), judged = stakes_of(settled, seat), past.judged(seat)
            bet = bets[seat] = first_bets(stakes, past.rules) if past.rules else None
            player = book._replace(player=seated[seat]) if seat in seated else None
            for subject in filter(None, (here._replace(seat=seat), player, in_shoe)):
                watched = self.watched.setdefault(subject, Watched())
                watched.rating.add(stakes, house + adjusted.get((past.number, seat), 0), past.rules)
                watched.rating.judge(judged)
                if bet is not None:
                    watched.bets.append(bet)
                    watched.against_count += [] if count is None else [(count, bet)]
        if in_shoe and bets:
            listed = self.shoes.setdefault(in_shoe, Shoe(shoe[1], at_ms)).rounds
            listed.append({"round": past.number, "count": count, "bets": bets})


def _true_counts(shoe: Sequence[PastRound]) -> Iterator[tuple[int, float]]:
    """Before each round: the running count for each deck not yet seen. It stops where the record is not sure."""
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
