"""One way in which a round may have gone, and the ways in which it can take the next piece of evidence."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, NamedTuple

from croupier.games.game import AnyGame
from croupier.games.round import Round
from croupier.games.terms import Move, Refusal, TableCard
from croupier.table.felt.costs import card_sensors, chips, keys, pace, shoe, strategy
from croupier.table.felt.evidence import Clue, Key, LateChips, Lifted, Sighting
from croupier.table.inputs import Placing, Route

_MOST_MISTAKES: Final = 3


class Drawn(NamedTuple):
    """A card after the deal. It holds nothing that is not public."""

    n: int
    value: str | None
    sighting: Sighting
    stacks_seen: tuple[chips.Growth, ...]


Item = Drawn | Clue


class Omission(NamedTuple):
    """A move that may have been made with no key."""

    move: Move
    cost: int
    keys: tuple[str, ...]  # The keys that would have reported it. There are none if no key was needed.


@dataclass(slots=True)
class Hypothesis:
    round: Round
    stand_in: str  # The value that it assumes for the face-down cards.
    route: Route = ()  # Its steps since the last one that is certain.
    cost: int = 0
    mistakes: int = 0
    supposed: tuple[int, ...] = ()  # The places in the route of the moves for which the record took no key.
    guessed: tuple[str, ...] = ()  # The values that it assumes for drawn cards that are not public.
    blind: frozenset[int | None] = frozenset()  # The seats that hold such cards.
    overdue: tuple[str, ...] = ()  # The keys for its last missed move, one of which may yet come late.
    passed: tuple[int | None, ...] = ()  # The seats that it has passed with no key since the last evidence.
    vouched: int = 0  # How many of the stakes that it supposes were seen by a reader, to the chip.

    def _then(self, cost: int, *, fork: bool = True) -> "Hypothesis":
        return Hypothesis(
            self.round.fork() if fork else self.round,
            self.stand_in,
            self.route,
            self.cost + cost,
            self.mistakes,
            self.supposed,
            self.guessed,
            self.blind,
            self.overdue,
            self.passed,
            self.vouched,
        )

    # Moves that left no key

    def omissions(
        self, item: Item | None, game: AnyGame, candidates: tuple[Move, ...], budget: int
    ) -> Iterator[Omission]:
        """The unkeyed moves that may have come just before this evidence, or after all of it if `item` is None."""
        round_ = self.round
        if isinstance(item, (Lifted, LateChips)):
            return
        unkeyed = card_sensors.needs_no_key(round_, item.sighting) if isinstance(item, Drawn) else None
        if isinstance(item, Key) and item.passes:
            unkeyed = round_.step_towards(item.move.seat)
        if unkeyed:
            yield Omission(unkeyed, self._choice(game, unkeyed), ())
        has_chips = isinstance(item, Drawn) and item.sighting.chips
        if not has_chips and (self.mistakes >= _MOST_MISTAKES or budget < keys.MISSED):
            return
        found: dict[Move, tuple[str, ...]] = {}
        for key in candidates:
            if isinstance(move := round_.check(key), Move) and not (unkeyed and move[:3] == unkeyed[:3]):
                found[move] = (*found.get(move, ()), key.do)
        for move, names in found.items():
            if game.spec.decision[move.do].turns and not _may_follow_a_missed_turn(item):
                continue
            unseen = card_sensors.decision(move, item.sighting) if isinstance(item, Drawn) else None
            cost = keys.MISSED if unseen is None else unseen
            yield Omission(move, cost + self._choice(game, move), names if cost else ())

    def omitting(self, omission: Omission, game: AnyGame) -> "Hypothesis":
        move, then = omission.move, self._then(omission.cost)
        then.supposed = (*self.supposed, len(self.route))
        then._make(move)
        declared = game.spec.decision.get(move.do)
        if omission.keys:
            then.mistakes, then.overdue = self.mistakes + 1, omission.keys
        elif declared and not declared.stakes:
            then.passed = (*self.passed, move.seat)
        return then

    # Evidence

    def taking(self, item: Item, game: AnyGame, budget: int) -> Iterator["Hypothesis"]:
        """Each way of taking this evidence. One that adds more than `budget` to the cost may be left out."""
        match item:
            case Drawn():
                yield from self._taking_a_card(item, game, budget)
            case Key():
                yield from self._taking_a_key(item, game, budget)
            case Lifted():
                yield self._then(chips.lifted(self.round, item.seat), fork=False)
            case LateChips():
                yield self._then(card_sensors.late_chips(self.route, item), fork=False)

    def _taking_a_card(self, drawn: Drawn, game: AnyGame, budget: int) -> Iterator["Hypothesis"]:
        place = self.round.due()
        if place is None:
            return
        cost, vouched = self._choice(game, Move("card", place.seat)), 0
        if drawn.sighting.unhit or drawn.sighting.landed or drawn.sighting.chips:
            cost += card_sensors.landing(self.round, self.route, place.seat, drawn.sighting)
        cost += keys.MISSED * card_sensors.unexplained_passes(self.passed, place.seat, drawn.sighting)
        if drawn.stacks_seen and place.seat:
            cost += chips.growth(self.round, place.seat, drawn.stacks_seen)
            is_supposed = self.supposed[-1:] == (len(self.route) - 1,) and self.overdue
            vouched = bool(is_supposed) and chips.vouches(self.round, place.seat, drawn.stacks_seen)
        for value, guess_cost in shoe.values(drawn.value) if cost <= budget else ():
            then = self._then(cost + guess_cost)
            then.round.take(TableCard(value, place))
            then.route, then.passed = (*self.route, Placing(drawn.n, *place[:3])), ()
            then.vouched += vouched
            if drawn.value is None:
                then.guessed, then.blind = (*self.guessed, value), self.blind | {place.seat}
            yield then

    def _taking_a_key(self, key: Key, game: AnyGame, budget: int) -> Iterator["Hypothesis"]:
        move = self.round.check(key.move)
        unexplained = 0 if key.passes else keys.MISSED * len(self.passed)
        if isinstance(move, Move):
            if (cost := self._choice(game, move) + unexplained) <= budget:
                then = self._then(cost)
                then.supposed += () if key.taken else (len(self.route),)
                then._make(move)
                then.overdue, then.passed = (), ()
                yield then
        elif isinstance(move, Refusal) and key.certain and (then := self._then(unexplained)).round.replay(key.move):
            # The table took this key, and only chips that have moved since, as in stud, would refuse it now.
            then.route, then.overdue, then.passed = (*self.route, key.move), (), ()
            yield then
        if key.certain or self.passed:
            return
        is_late = key.move.do in self.overdue and isinstance(self.route[-1], Placing)
        if is_late or self.mistakes < _MOST_MISTAKES or not key.taken:
            stray = keys.stray(key, self.round, self.route)
            if (cost := min(pace.late_key(key.after_ms), stray) if is_late else stray) <= budget:
                then = self._then(cost, fork=False)
                then.mistakes, then.overdue = self.mistakes + (key.taken and not is_late), ()
                yield then

    def _make(self, move: Move) -> None:
        self.round.make(move)
        self.route = (*self.route, move)

    def _choice(self, game: AnyGame, move: Move) -> int:
        return strategy.choice(game, self.round, move, is_blind=move.seat in self.blind)


def _may_follow_a_missed_turn(item: Item | None) -> bool:
    """The record takes nothing more until the cards are turned, so what follows is set aside or refused."""
    return (isinstance(item, Drawn) and item.value is None) or (isinstance(item, Key) and not item.taken)
