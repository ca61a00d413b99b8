"""Keeps the cheapest hypotheses that the evidence allows. It reads public cards only, and its work is bounded by count.

The hypotheses after each piece of evidence are kept, so a later call works only on what is new.
"""

import heapq
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Final, NamedTuple

from croupier.cards import Card
from croupier.games.round import Round
from croupier.games.terms import Move, TableCard
from croupier.table.felt.hypothesis import Hypothesis, Item, Omission
from croupier.table.round.disclosure import public_value
from croupier.table.round.record import LoggedCard, RoundLog, Step


class Bounds(NamedTuple):
    margin: int  # A hypothesis that costs this much more than the cheapest is dropped.
    kept: int  # This many hypotheses are kept after each piece of evidence.
    tried: int  # This many ways of coming to each piece are tried.


FOR_EVERY_ROUND: Final = Bounds(margin=45, kept=24, tried=72)
FOR_A_MISDEAL: Final = Bounds(margin=75, kept=80, tried=400)
_ANY_COST: Final = 10**6


class _Stage(NamedTuple):
    item: Item
    hypotheses: list[Hypothesis]
    rests_on_stand_ins: bool  # One of the hypotheses has turned a card that is still face down on the felt.


class Tracker:
    """The search for one round's hypotheses."""

    def __init__(self, log: RoundLog, bounds: Bounds) -> None:
        self._log, self._game, self._bounds = log, log.game, bounds
        self._rooted_in: object = None
        self._roots: list[Hypothesis] = []
        self._stages: list[_Stage] = []
        # Each face-down card is listed with its stand-in, a card of assumed value that all the hypotheses share.
        self._face_down: list[tuple[LoggedCard, TableCard]] = []
        self._candidates: tuple[Move, ...] = ()

    def follow(
        self, known: Sequence[Step], items: Sequence[Item], interrupted: Callable[[], bool] | None = None
    ) -> list[Hypothesis] | None:
        """The hypotheses, cheapest first. If interrupted it gives None, and the next call goes on from there."""
        self._take_root(known)
        stages, turned = self._stages, self._learn_turned_cards()
        same = 0
        while same < min(len(stages), len(items)) and stages[same].item == items[same]:
            if turned and stages[same].rests_on_stand_ins:
                break
            same += 1
        del stages[same:]
        for item in items[same:]:
            if interrupted and len(stages) > same and interrupted():
                return None
            found = self._advance(stages[-1].hypotheses if stages else self._roots, item)
            stages.append(_Stage(item, found, bool(self._face_down) and any(map(self._has_turned, found))))
        return stages[-1].hypotheses if stages else self._roots

    def with_a_last_key_missed(self, hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
        game = self._game
        return [
            each.omitting(missed, game)
            for each in hypotheses
            for missed in each.omissions(None, game, self._candidates, _ANY_COST)
        ]

    def _advance(self, hypotheses: list[Hypothesis], item: Item) -> list[Hypothesis]:
        game, (margin, kept, tried) = self._game, self._bounds
        order = count()
        queue: list[tuple[int, int, Hypothesis, Omission | None]] = [
            (each.cost, next(order), each, None) for each in hypotheses
        ]
        found: dict[object, Hypothesis] = {}
        most = _ANY_COST
        for _ in range(tried):
            if not queue or queue[0][0] > most:
                break
            _cost, _order, before, omission = heapq.heappop(queue)
            before = before.omitting(omission, game) if omission else before
            for after in before.taking(item, game, most - before.cost):
                same = after.route, after.guessed, after.overdue, after.stand_in
                if after.cost < found.setdefault(same, after).cost:
                    found[same] = after
                most = min(most, after.cost + margin)
            for omission in before.omissions(item, game, self._candidates, most - before.cost):
                heapq.heappush(queue, (before.cost + omission.cost, next(order), before, omission))
        return sorted((each for each in found.values() if each.cost <= most), key=lambda each: each.cost)[:kept]

    def _take_root(self, known: Sequence[Step]) -> None:
        """The steps that nobody doubts are played once, on each value that play allows a face-down card to have."""
        log = self._log
        bets, lifted = log.chips()
        basis = [frozenset(bets), lifted if self._game.spec.declines else (), log.round.stand_ins()]
        if [*basis, self._with_values(known)] == self._rooted_in:
            return
        self._face_down, self._stages, self._candidates = [], [], self._keys_that_can_be_missed()
        self._roots = [Hypothesis(self._played(known, stand_in), stand_in) for stand_in in log.round.stand_ins()]
        self._rooted_in = [*basis, self._with_values(known)]

    def _with_values(self, known: Sequence[Step]) -> list[object]:
        # A card that has been turned is learnt in place, so only those that were dealt face up count here.
        hidden = {card for card, _stand_in in self._face_down}
        return [step if isinstance(step, Move) or step in hidden else (step, step.value) for step in known]

    def _played(self, known: Sequence[Step], stand_in: Card) -> Round:
        round_ = self._log.fresh_round()
        for step in known:
            if isinstance(step, Move):
                round_.replay(step)
            elif place := round_.due():
                value = public_value(step, self._log)
                round_.take(copy := TableCard(value or stand_in, place, step.blind))
                self._face_down += [] if value else [(step, copy)]
        return round_

    def _learn_turned_cards(self) -> bool:
        learnt = False
        for card, stand_in in self._face_down:
            if (value := public_value(card, self._log)) not in (None, stand_in.value):
                stand_in.value, learnt = value, True
        return learnt

    def _has_turned(self, hypothesis: Hypothesis) -> bool:
        declared = self._game.spec.decision
        return any(type(s) is Move and s.do in declared and declared[s.do].turns for s in hypothesis.route)

    def _keys_that_can_be_missed(self) -> tuple[Move, ...]:
        """Two kinds are left out: the chips show a bet that is declined, and play waits for a card to be named."""
        spec, keys = self._game.spec, list[Move]()
        for each in spec.decisions:
            if not each.card and each.name not in spec.declines:
                seats = self._log.round.seats if each.seat == "required" else [None]
                keys += [Move(each.name, seat) for seat in seats]
        return tuple(keys)
