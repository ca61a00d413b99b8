"""What the hypotheses come to: the seats whose results are in doubt, and so whether the table pays, waits or asks.

A verdict is an input of its own. So a card is published before it is weighed, and a start replays what was decided.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Final

from croupier.games.round import Round
from croupier.games.terms import Lose, Move, Winning
from croupier.table.felt.evidence import Evidence, Key, name_of
from croupier.table.felt.hypothesis import Drawn, Hypothesis, Item
from croupier.table.felt.rhythm import Rhythm, has_a_rhythm
from croupier.table.felt.tracker import FOR_EVERY_ROUND, Tracker
from croupier.table.inputs import Placing, Weighed
from croupier.table.money.stacks import Stacks
from croupier.table.round.disclosure import public_value
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog, Step

_DOUBT: Final = 350  # A seat is in doubt when one part in this many of the weight is against its record.
_NEGLIGIBLE: Final = 40  # A hypothesis that costs this many decibans more than the cheapest is not weighed.
_WEIGHTS: Final = [round(10 ** ((_NEGLIGIBLE + 20 - cost) / 10)) for cost in range(_NEGLIGIBLE + 1)]


class Weighing:
    def __init__(self, evidence: Evidence, stacks: Stacks) -> None:
        self._evidence, self._stacks = evidence, stacks
        self._log: RoundLog | None = None
        self._tracker: Tracker | None = None
        self._rhythm = Rhythm()
        self._weighed: list[Hypothesis] = []  # The hypotheses at the last verdict.
        self._weighed_steps: Sequence[Step] = ()

    def leaves_room_for_doubt(self, live: OpenRound) -> bool:
        """Whether anything has come that could stand for more than one thing."""
        log = live.log
        if not log.game.spec.decisions:
            return log.round.finished and has_a_rhythm(live) and not self._evidence.certain
        return any(isinstance(each, LoggedCard | Key) for each in self._evidence.in_order(log.cards, log.deal_size))

    def known_steps(self, log: RoundLog) -> Sequence[Step]:
        certain = self._evidence.certain
        is_past_the_deal = sum(isinstance(step, LoggedCard) for step in certain) >= log.deal_size
        return certain if is_past_the_deal else log.cards[: log.deal_size]

    def items(self, log: RoundLog, aside: Sequence[LoggedCard] = ()) -> list[Item]:
        """The evidence since the known steps, with nothing in it that is not public."""
        sighting, seen = self._evidence.sighting, self._stacks.growth_at
        return [
            Drawn(each.n or 0, public_value(each, log), sighting(each), seen(each, log))
            if isinstance(each, LoggedCard)
            else each
            for each in self._evidence.in_order([*log.cards, *aside], log.deal_size)
        ]

    def hypotheses(self, log: RoundLog, interrupted: Callable[[], bool] | None = None) -> list[Hypothesis] | None:
        if self._tracker is None or self._log is not log:
            self._log, self._tracker = log, Tracker(log, FOR_EVERY_ROUND)
        found = self._tracker.follow(self.known_steps(log), self.items(log), interrupted)
        return found and self.as_checked(found)

    def as_checked(self, hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
        """The hypotheses that agree with every correction that a supervisor has made to a seat."""
        return [
            each
            for each in hypotheses
            if all(
                [name_of(step) for step in each.route if step.seat == seat][: len(steps)] == steps
                for seat, steps in self._evidence.checked.items()
            )
        ]

    def rivals_of_the_settled(self, log: RoundLog) -> list[Hypothesis]:
        """The hypotheses that were too unlikely to ask about. An answer or a restart leaves none."""
        is_as_weighed = self._log is log and self._weighed_steps == log.steps and not self._evidence.certain
        return [each for each in self._weighed if each.mistakes and each.round.finished] if is_as_weighed else []

    def verdict(self, live: OpenRound, aside: Sequence[LoggedCard]) -> Weighed:
        log = live.log
        if has_a_rhythm(live):
            return Weighed(tuple(log.round.seats) if self._rhythm.is_broken(log, aside) else ())
        self._weighed, self._weighed_steps = self.hypotheses(log) or [], log.steps
        hypotheses = likely(self._weighed)
        if not hypotheses:
            return Weighed(tuple(log.round.seats))
        record = _trail(log.steps[len(self.known_steps(log)) :], log)
        rivals = [each for each in hypotheses if _trail(each.route, log) != record]
        if not rivals:
            return Weighed()
        total = sum(_weight(each, hypotheses[0]) for each in hypotheses)
        best = hypotheses[0]
        is_borne_out = log.round.finished and best is rivals[0] and _is_vouched_for(best, log)
        if is_borne_out and not _doubted(best.round, hypotheses[1:], best, total):
            return Weighed(vouched=best.route)
        return Weighed(_doubted(log.round, rivals, best, total))


def likely(hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    return [each for each in hypotheses if each.cost <= hypotheses[0].cost + _NEGLIGIBLE]


def _weight(hypothesis: Hypothesis, cheapest: Hypothesis) -> int:
    return _WEIGHTS[hypothesis.cost - cheapest.cost]


def _doubted(round_: Round, rivals: Iterable[Hypothesis], cheapest: Hypothesis, total: int) -> tuple[int, ...]:
    """In play, seats are compared by their lines and stacks, since those chips may move. At the end, by their money."""
    outcome = _nets if round_.finished else _standing
    ours, against = outcome(round_), defaultdict[int, int](int)
    for rival in rivals:
        theirs = outcome(rival.round)
        for seat in round_.seats:
            against[seat] += _weight(rival, cheapest) * (theirs[seat] != ours[seat])
    return tuple(seat for seat in round_.seats if against[seat] * _DOUBT > total)


def _standing(round_: Round) -> dict[int, object]:
    results = round_.results()
    return {
        seat: (
            [(each.hand, each.bet, each.fate) for each in results if each.seat == seat],
            [stack[:2] for stack in round_.stacks(seat)],
        )
        for seat in round_.seats
    }


def _nets(round_: Round) -> dict[int, object]:
    """What each seat wins, in stakes. A double or a split counts as the bet it follows, so no amount is needed."""
    nets: dict[int, defaultdict[str, Fraction]] = {seat: defaultdict(Fraction) for seat in round_.seats}
    results = round_.results()
    for seat, _hand, bet, _stake, fate, _bettor in results:
        share = fate.odds if isinstance(fate, Winning) else -fate.share if isinstance(fate, Lose) else 0
        nets[seat][round_.spec.spot_of(bet)] += share
    decided = {each[:1] + each[2:3] for each in results}
    waiting = {spot.seat for spot in round_.bets if not round_.finished and spot not in decided}
    return {seat: None if seat in waiting else dict(net) for seat, net in nets.items()}


def _trail(steps: Iterable[Step | Placing], log: RoundLog) -> list[object]:
    """The steps, less what does not bear on where the cards lie."""
    declines = log.game.spec.declines
    return [name_of(step) for step in steps if not (isinstance(step, Move) and step.do in declines)]


def _is_vouched_for(hypothesis: Hypothesis, log: RoundLog) -> bool:
    """Whether all that it adds to the record is stakes that a reader saw, with every card left where it lies."""
    owners = {card.n: card.place[:2] for card in log.cards}
    placings = [step for step in hypothesis.route if isinstance(step, Placing)]
    same_cards = all(owners[each.n] == (each.to, each.seat) for each in placings)
    return hypothesis.round.finished and 0 < hypothesis.vouched == hypothesis.mistakes and same_cards
