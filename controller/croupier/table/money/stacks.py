"""What readers find on the spots in a round: each stake as it lay when it closed, and any change in it since."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from croupier.games.terms import Lose, Spot
from croupier.table.alarms import Alarms
from croupier.table.deadlines import earliest
from croupier.table.felt.costs.chips import Growth
from croupier.table.money.bets import Bets
from croupier.table.money.further_stakes import LostAt, OnTheAntenna, further_stakes
from croupier.table.money.glances import Glances
from croupier.table.money.matched_stacks import MatchedStacks
from croupier.table.money.pay_checks import PayCheck
from croupier.table.money.spot_readings import STEADY_MS
from croupier.table.money.taking_back import PaymentToTakeBack
from croupier.table.outgoing import Outgoing
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog

_ROUNDS_THAT_MAKE_A_HABIT: Final = 5
_MOST_WHILE_ASKING: Final = 16


class Antenna(NamedTuple):
    """What lies under a spot's reader, before any of it is paid or collected."""

    amount: int | None  # This is None if the reader cannot be relied on.
    first_stake: int | None  # A double or a split is as much again.
    stacks: list[tuple[int, str]]  # The hand and name of each.
    while_asking: Sequence[int]  # Its readings during a question, since a dealer may pay before answering.


@dataclass(slots=True)
class _LiveStack:
    at_close: int | None
    further: OnTheAntenna
    tampered: int = 0  # What has been added or taken, and is no part of any stake.
    judged: int | None = None  # The last reading that was judged.
    short_ms: int | None = None  # When it began to hold too little.
    capped: int = 0  # What lay there beyond its stakes while the round was in play, and so was no payment.
    given_back: int = 0  # What was over the maximum.
    while_asking: tuple[int, ...] = ()
    is_paying: bool = False
    lost_at: LostAt = field(default_factory=dict)
    to_take_back: PaymentToTakeBack | None = None
    reported: bool = False
    follow_differs: bool = False  # A keyed follow that the reader did not see has been reported.
    overruled: bool = False  # A keyed amount counts instead of the reading.

    @property
    def staked(self) -> int:
        staked = self.at_close or 0
        for _hand, _name, amount in self.further:
            staked += amount
        return staked


class _ShortStack(NamedTuple):
    """A stack that was short when its result came. It may yet turn out to have been only handled."""

    stack: _LiveStack
    once_paid: int | None  # What the whole stack comes to with its result.

    def was_whole(self, reading: int | None) -> bool:
        """A winner may be paid before its reader has found it whole again."""
        staked = self.stack.staked
        is_paid = reading is not None and self.once_paid is not None and reading >= self.once_paid > staked
        return reading == staked or is_paid

    def was_settled_short(self, reading: int | None) -> bool:
        """Whether the dealer has collected it, or paid it as the short stack that it was."""
        short = self.stack.judged or 0
        if reading is None or self.once_paid is None or reading == short:
            return False
        return reading * self.stack.staked == short * self.once_paid


class Stacks:
    def __init__(self, bets: Bets, alarms: Alarms, out: Outgoing) -> None:
        self._bets, self._alarms, self._out = bets, alarms, out
        self._round: OpenRound | None = None
        self._live: dict[Spot, _LiveStack] = {}
        self.glances = Glances()
        self._short_when_due: dict[Spot, _ShortStack] = {}
        self.rounds_on_the_antenna = 0  # This many rounds in a row have had all their doubles and splits there.
        self.deadline_ms: int | None = None

    # Readings

    def read(self, spot: Spot, amount: int | None, seen_ms: int) -> None:
        if amount is None:
            self.glances.lose(spot)
            return
        dip = self.glances.dip_ended_by(spot, amount, seen_ms)
        if stack := self._live.get(spot):
            if self._round and self._round.asking:
                stack.while_asking = (*stack.while_asking, amount)[:_MOST_WHILE_ASKING]
            if stack.to_take_back:
                amount = stack.to_take_back.stakes_in(amount, seen_ms)
        self.glances.read(spot, amount, seen_ms, dip if dip and not self._may_have_been_collected(spot) else None)

    def _may_have_been_collected(self, spot: Spot) -> bool:
        """A split hand that lost may be collected, and the next hand doubled by as much, in quick succession."""
        if self._round is None or not self._round.log.in_the_open or spot not in self._round.log.bets:
            return False
        round_ = self._round.log.round
        hands = max((hand for hand, _name, _stake in round_.stacks(spot.seat)), default=1)
        return any(r.seat == spot.seat and r.hand < hands and isinstance(r.fate, Lose) for r in round_.results())

    def note_a_payment(self, spot: Spot, paid: int) -> None:
        """The spot's hand is in play again, and what it was paid must not be taken for a further stake."""
        stack = self._live[spot]
        if (reading := self._bets.seen.amount_on(spot)) is None:
            stack.to_take_back = PaymentToTakeBack(paid, stack.staked + paid)
        else:
            stack.to_take_back = PaymentToTakeBack(max(0, min(paid, reading - stack.staked)), reading)
            self.glances.start_again(spot, stack.to_take_back.stakes_in(reading, self._out.now_ms))

    def _drop(self, spot: Spot) -> None:
        """All that lies on the spot counts again."""
        stack = self._live.pop(spot, None)
        if stack and stack.to_take_back and spot in self.glances.at(None):
            self.glances.start_again(spot, stack.to_take_back.reading)

    def restate(self, spot: Spot) -> None:
        """Starts the spot afresh, since its reading at the close has turned out to be another."""
        self._drop(spot)
        self._alarms.clear(a for a in self._alarms.open if (a.code, a.seat, a.spot) == ("stake_differs", *spot))

    def growth_at(self, card: LoggedCard, log: RoundLog) -> tuple[Growth, ...]:
        """The seats whose stacks had grown when the card was drawn.

        Once it is the table's habit to put doubles on the antenna, a stack that has not grown is evidence too.
        """
        found = []
        for spot, glance in self.glances.at(card).items():
            stack, stake = self._live.get(spot), log.bets[spot].amount if spot in log.bets else None
            if not (stack and stack.at_close and stake and _takes_further(spot, log)) or stack.to_take_back:
                continue
            is_habit = self.rounds_on_the_antenna >= _ROUNDS_THAT_MAKE_A_HABIT
            if glance.amount > stack.at_close or (is_habit and glance.amount == stack.at_close):
                stakes, rest = divmod(glance.amount - stack.at_close, stake)
                found.append(Growth(spot.seat, stakes + bool(rest), is_exact=not rest))
        return tuple(found)

    def was_taken(self, spot: Spot) -> bool:
        """Whether chips were reported missing from it while it was in play."""
        stack = self._live.get(spot)
        return stack is not None and stack.reported and stack.tampered < 0

    def antenna(self, spot: Spot) -> Antenna | None:
        if (stack := self._live.get(spot)) is None:
            return None
        tampered = stack.tampered if stack.tampered > 0 or stack.reported else 0
        amount = None if stack.at_close is None or stack.overruled else stack.staked + (tampered or stack.capped)
        stacks = [(1, spot.name), *(each[:2] for each in stack.further)]
        return Antenna(amount, stack.at_close, stacks, stack.while_asking)

    # Stakes

    def forget(self, aside: Container[LoggedCard], *, is_paying: bool) -> None:
        """Forgets the stacks, now that no round is in play."""
        if self._round and self._round.settled:
            self._learn_the_habit(self._round.log)
        for spot in list(self._live):
            self._drop(spot)
        self._round, self.deadline_ms = None, None
        self.glances.keep_only(aside)
        if is_paying:
            self.glances.forget_the_dips()
        self._judge_short_stacks(may_wait=is_paying)

    def _learn_the_habit(self, log: RoundLog) -> None:
        counted = [
            (spot.seat, stack)
            for spot, stack in self._live.items()
            if stack.at_close and spot in log.bets and _takes_further(spot, log)
        ]
        made = sum(1 for seat, _stack in counted for _ in log.round.stacks(seat))
        if made:
            all_seen = made == sum(len(stack.further) for _seat, stack in counted)
            self.rounds_on_the_antenna = self.rounds_on_the_antenna + 1 if all_seen else 0

    def fix_stakes(self, live: OpenRound) -> None:
        """Gives each bet whose spot has closed its stake. This comes before anything is paid."""
        log = live.log
        if live is not self._round:
            self._round, self._live = live, {}
        for spot in self._live.keys() - log.bets.keys():
            del self._live[spot]
        still_open, readings = log.round.open_spots() if log.in_the_open else (), self._bets.seen.readings
        for spot in [spot for spot in log.bets if spot in readings and spot not in still_open]:
            if spot not in self._live and (log.in_the_open or spot.name in log.game.spec.opening_spots):
                self._close(spot, log)
            if log.in_the_open and (stack := self._live[spot]).at_close and _may_grow(spot, log):
                self._fix_further_stakes(spot, stack, stack.at_close, log)
                if not stack.is_paying:
                    glance = self.glances.at(log.cards[-1]).get(spot)
                    lay = max(glance.amount - stack.given_back if glance else 0, stack.judged or 0)
                    is_capped = lay > stack.staked and not log.round.may_add_a_stack(spot.seat)
                    stack.capped = lay - stack.staked if is_capped else 0
        if log.follows and log.in_the_open and log.turned:
            self._report_unseen_follows(log)

    def _report_unseen_follows(self, log: RoundLog) -> None:
        """A follow was keyed, and its stack did not grow though the seat's own did. It plays as keyed."""
        for each in log.round.matches():
            spot = Spot(*each.match[:2])
            stack, own = self._live.get(spot), self._live.get(Spot(spot.seat, log.game.spec.spots[0].name))
            if not (each.is_made and stack and stack.at_close and own) or stack.follow_differs:
                continue
            on_the_antennas = {further[:2] for further in (*stack.further, *own.further)}
            if (each.hand, each.match.what) in on_the_antennas and (each.hand, each.bet) not in on_the_antennas:
                stack.follow_differs = True
                self._alarms.raise_(
                    "stake_differs", *spot, amounts=(stack.staked + (each.stake.amount or 0), stack.staked)
                )

    def _close(self, spot: Spot, log: RoundLog) -> None:
        stake, reading = log.bets[spot], self._bets.seen.readings[spot]
        amount = self._bets.read_at_close(spot)
        stack = self._live[spot] = _LiveStack(amount or None, [], judged=amount)
        if stake.amount and stake == self._bets.keyed.stakes.get(spot) and stake.source != "carried":
            stack.overruled = amount not in (None, stake.amount)
            if stack.overruled:
                self._alarms.raise_("stake_differs", *spot, amounts=(stake.amount, amount))
        elif amount and stake.source == reading.source:
            self._bets.report_limits(spot, amount, log.game, log.bets)

    def _fix_further_stakes(self, spot: Spot, stack: _LiveStack, at_close: int, log: RoundLog) -> None:
        if not _takes_further(spot, log):
            stack.further = MatchedStacks(spot, log, self.glances, self._out).update(at_close, stack.further)
        elif any(log.round.stacks(spot.seat)):
            source = self._bets.seen.readings[spot].source
            stack.further, restaked, pinched = further_stakes(spot, at_close, source, log, self.glances, stack.lost_at)
            if pinched:
                self._report(spot, stack, pinched)
            if restaked:
                log.restake(restaked)
        else:
            stack.further = []

    # Changes

    def unjudged(self, paying: Container[Spot]) -> Iterator[Spot]:
        """The spots whose readings have changed in a way that their stakes do not explain."""
        for spot, stack in self._live.items():
            amount = self._bets.seen.amount_on(spot)
            if amount not in (None, stack.staked) and stack.at_close and not stack.reported and spot not in paying:
                yield spot

    def judge(self, live: OpenRound, paying: Mapping[Spot, PayCheck], is_sure_of: Callable[[int], bool]) -> None:
        """Reports the live stacks that have changed. The spots in `paying` are left to their accounts."""
        log, now_ms, self.deadline_ms = live.log, self._out.now_ms, None
        for spot, stack in self._live.items():
            amount = self._bets.seen.amount_on(spot)
            if spot not in log.bets or stack.at_close is None or amount is None:
                continue
            if spot in paying:
                if stack.capped:
                    self._report(spot, stack, (stack.at_close, stack.staked + stack.capped))
                elif stack.short_ms is not None and not stack.is_paying:
                    self._short_when_due[spot] = _ShortStack(stack, paying[spot].expected)
                stack.is_paying = True
                continue
            if amount == stack.staked:
                stack.judged, stack.tampered, stack.short_ms = amount, 0, None
                continue
            if not is_sure_of(spot.seat):
                continue
            stack.judged = amount
            if amount == log.bets[spot].amount and amount < stack.at_close:
                stack.at_close, stack.given_back = amount, stack.at_close - amount
            off = 0 if amount == 0 and log.moves_chips(spot) else amount - stack.staked
            in_turn = _may_grow(spot, log) and (not log.in_the_open or log.round.may_add_a_stack(spot.seat))
            stack.tampered = 0 if off > 0 and in_turn else off
            stack.short_ms = None if off >= 0 else now_ms if stack.short_ms is None else stack.short_ms
            if stack.tampered > 0 or (stack.short_ms is not None and stack.short_ms + STEADY_MS <= now_ms):
                self._report(spot, stack, (stack.at_close, amount))
            elif stack.short_ms is not None and not stack.reported:
                self.deadline_ms = earliest(self.deadline_ms, stack.short_ms + STEADY_MS)
        self._judge_short_stacks(may_wait=True)

    def _judge_short_stacks(self, *, may_wait: bool) -> None:
        """A stack that was short when its result came has been pinched, unless it is whole again in a moment."""
        for spot, short in list(self._short_when_due.items()):
            stack, amount = short.stack, self._bets.seen.amount_on(spot)
            due_ms = (stack.short_ms or 0) + STEADY_MS
            if any(map(short.was_whole, (*stack.while_asking, amount))):
                del self._short_when_due[spot]
            elif may_wait and self._out.now_ms < due_ms and not short.was_settled_short(amount):
                self.deadline_ms = earliest(self.deadline_ms, due_ms)
            else:
                del self._short_when_due[spot]
                self._report(spot, stack, (stack.at_close, stack.judged))

    def _report(self, spot: Spot, stack: _LiveStack, amounts: tuple[int | None, int | None]) -> None:
        if not stack.reported:
            stack.reported = True
            self._alarms.raise_("bet_changed", *spot, amounts=amounts)


def _takes_further(spot: Spot, log: RoundLog) -> bool:
    """The chips of a decision go on the antenna of the game's first spot."""
    return spot.name == log.game.spec.spots[0].name


def _may_grow(spot: Spot, log: RoundLog) -> bool:
    """Another bettor's chips that follow a decision go on that bettor's own antenna."""
    return _takes_further(spot, log) or log.game.spec.bettor_of(spot.name) != "seat"
