"""What readers find on the spots in a round: each stake as it lay when it closed, and any change in it since."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Final, NamedTuple

from croupier.games.terms import Lose, Move, Spot, Stake
from croupier.table.alarms import Alarms
from croupier.table.deadlines import earliest
from croupier.table.felt.costs.chips import Growth
from croupier.table.money.bets import Bets
from croupier.table.money.matched_stacks import MatchedStacks
from croupier.table.money.pay_checks import PayCheck
from croupier.table.money.spot_readings import LONGEST_LAG_MS, STEADY_MS
from croupier.table.money.taking_back import PaymentToTakeBack
from croupier.table.outgoing import Outgoing
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog

_ROUNDS_THAT_MAKE_A_HABIT: Final = 5
_MOST_WHILE_ASKING: Final = 16


class _Glance(NamedTuple):
    """A spot's reading when a card was drawn, with the least and the most since the card before."""

    amount: int
    least: int
    most: int


class Dip(NamedTuple):
    """A reading has fallen. It may be that a tag was missed, or that the stack is being straightened."""

    was: int
    since_ms: int


class Antenna(NamedTuple):
    """What lies under a spot's reader, before any of it is paid or collected."""

    amount: int | None  # This is None if the reader cannot be relied on.
    first_stake: int | None  # A double or a split is as much again.
    stacks: list[tuple[int, str]]  # The hand and name of each.
    while_asking: Sequence[int]  # Its readings during a question, since a dealer may pay before answering.


@dataclass(slots=True)
class _LiveStack:
    at_close: int | None
    further: list[tuple[int, str, int]]  # The hand, name and amount of each other stack on its antenna.
    tampered: int = 0  # What has been added or taken, and is no part of any stake.
    judged: int | None = None  # The last reading that was judged.
    short_ms: int | None = None  # When it began to hold too little.
    capped: int = 0  # What lay there beyond its stakes while the round was in play, and so was no payment.
    given_back: int = 0  # What was over the maximum.
    while_asking: tuple[int, ...] = ()
    is_paying: bool = False
    # The hands that had lost at each further stake's card. They may have been collected, whatever is corrected later.
    lost_at: dict[LoggedCard, set[int]] = field(default_factory=dict)
    to_take_back: PaymentToTakeBack | None = None
    reported: bool = False
    follow_differs: bool = False  # A keyed follow that the reader did not see has been reported.
    overruled: bool = False  # A keyed amount counts instead of the reading.

    @property
    def staked(self) -> int:
        return (self.at_close or 0) + sum(amount for _hand, _name, amount in self.further)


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
        self._at_card: dict[LoggedCard, dict[Spot, _Glance]] = {}
        self._since_card: dict[Spot, _Glance] = {}
        self._short_when_due: dict[Spot, _ShortStack] = {}
        self._dips: dict[Spot, Dip] = {}
        self.rounds_on_the_antenna = 0  # This many rounds in a row have had all their doubles and splits there.
        self.deadline_ms: int | None = None

    # Readings

    @property
    def is_in_a_dip(self) -> bool:
        return any(self._out.now_ms - dip.since_ms <= STEADY_MS + LONGEST_LAG_MS for dip in self._dips.values())

    def dip_ended_by(self, spot: Spot, amount: int | None, seen_ms: int) -> Dip | None:
        """The dip that is over, if this reading finds the stack back as it was a moment ago."""
        dip = self._dips.get(spot)
        return dip if dip and amount == dip.was and seen_ms - dip.since_ms <= STEADY_MS else None

    def read(self, spot: Spot, amount: int | None, seen_ms: int) -> None:
        """A reading is steady only after two passes, so it may have been seen before cards that came ahead of it."""
        dip, was = self.dip_ended_by(spot, amount, seen_ms), self._since_card.get(spot)
        if amount is None:
            self._since_card.pop(spot, None)
            self._dips.pop(spot, None)
            return
        if stack := self._live.get(spot):
            if self._round and self._round.asking:
                stack.while_asking = (*stack.while_asking, amount)[:_MOST_WHILE_ASKING]
            if stack.to_take_back:
                amount = stack.to_take_back.stakes_in(amount)
        begun = self._dips.pop(spot, None)
        if begun and amount < begun.was and seen_ms - begun.since_ms <= STEADY_MS:
            self._dips[spot] = begun  # A stack may come back a chip at a time.
        elif was and amount < was.amount:
            self._dips[spot] = Dip(was.amount, seen_ms)
        if dip and not self._may_have_been_collected(spot):
            seen_ms = dip.since_ms  # A card that was drawn meanwhile was for the whole stack.
        for card, glances in self._at_card.items():
            if seen_ms < card.drawn_ms:
                glances[spot], was = _glanced(glances.get(spot), amount), None
        self._since_card[spot] = _glanced(was, amount)

    def _may_have_been_collected(self, spot: Spot) -> bool:
        """A split hand that lost may be collected, and the next hand doubled by as much, in quick succession."""
        if self._round is None or not self._round.log.in_the_open or spot not in self._round.log.bets:
            return False
        round_ = self._round.log.round
        hands = max((hand for hand, _name, _stake in round_.stacks(spot.seat)), default=1)
        return any(r.seat == spot.seat and r.hand < hands and isinstance(r.fate, Lose) for r in round_.results())

    def note(self, card: LoggedCard) -> None:
        """Keeps every spot's reading at the moment when this card left the shoe."""
        if self._since_card:
            self._at_card[card] = self._since_card
            self._since_card = {spot: _glanced(None, was.amount) for spot, was in self._since_card.items()}

    def note_a_payment(self, spot: Spot, paid: int) -> None:
        """The spot's hand is in play again, and what it was paid must not be taken for a further stake."""
        stack = self._live[spot]
        if (reading := self._bets.seen.amount_on(spot)) is None:
            stack.to_take_back = PaymentToTakeBack(paid, stack.staked + paid)
        else:
            stack.to_take_back = PaymentToTakeBack(max(0, min(paid, reading - stack.staked)), reading)
            self._since_card[spot] = _glanced(None, stack.to_take_back.stakes_in(reading))

    def _drop(self, spot: Spot) -> None:
        """All that lies on the spot counts again."""
        stack = self._live.pop(spot, None)
        if stack and stack.to_take_back and spot in self._since_card:
            self._since_card[spot] = _glanced(None, stack.to_take_back.reading)

    def restate(self, spot: Spot) -> None:
        """Starts the spot afresh, since its reading at the close has turned out to be another."""
        self._drop(spot)
        self._alarms.clear(a for a in self._alarms.open if (a.code, a.seat, a.spot) == ("stake_differs", *spot))

    def growth_at(self, card: LoggedCard, log: RoundLog) -> tuple[Growth, ...]:
        """The seats whose stacks had grown when the card was drawn.

        Once it is the table's habit to put doubles on the antenna, a stack that has not grown is evidence too.
        """
        found = []
        for spot, glance in self._at_card.get(card, {}).items():
            stack, stake = self._live.get(spot), log.bets.get(spot, Stake()).amount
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
        self._at_card = {card: glances for card, glances in self._at_card.items() if card in aside}
        if is_paying:
            self._dips = {}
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
        self._live = {spot: stack for spot, stack in self._live.items() if spot in log.bets}
        still_open = log.round.open_spots() if log.in_the_open else ()
        for spot in [spot for spot in log.bets if spot in self._bets.seen.readings and spot not in still_open]:
            if spot not in self._live and (log.in_the_open or spot.name in log.game.spec.opening_spots):
                self._close(spot, log)
            stack = self._live.get(spot)
            if stack and stack.at_close and log.in_the_open and _may_grow(spot, log):
                if _takes_further(spot, log):
                    stack.further = self._further_stacks(spot, stack, log) if any(log.round.stacks(spot.seat)) else []
                else:
                    matched = MatchedStacks(spot, log, partial(self._glance_at, spot), self._out)
                    stack.further = matched.update(stack.at_close, stack.further)
                if not stack.is_paying:
                    glance = self._at_card.get(log.cards[-1], {}).get(spot)
                    lay = max(glance.amount - stack.given_back if glance else 0, stack.judged or 0)
                    stack.capped = 0 if log.round.may_add_a_stack(spot.seat) else max(0, lay - stack.staked)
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

    def _glance_at(self, spot: Spot, card: LoggedCard | None) -> _Glance | None:
        return (self._since_card if card is None else self._at_card.get(card, {})).get(spot)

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

    def _further_stacks(self, spot: Spot, stack: _LiveStack, log: RoundLog) -> list[tuple[int, str, int]]:
        """Each stake is what had been added when its own card was drawn. With nothing added, it lies beside."""
        stake, least = log.bets[spot].amount or 0, log.game.limits_of(spot)[0]
        declared, source = log.game.spec.decision, self._bets.seen.readings[spot].source
        fixed = [(hand, name) for hand, name, _stake in log.round.stacks(spot.seat) if not _for_less(name, log)]
        found: list[tuple[int, str, int]] = []
        level, collected, revised = stack.at_close or 0, 0, dict[int, Move]()
        for at, move, glances, lost in self._decisions(spot, stack, log):
            if not glances:
                continue
            # Any of the hands that have lost may have been collected before this stake went down.
            losers = [sum(a for hand, _name, a in [(1, "", stake), *found] if hand == n) for n in lost]
            collected = _collected(losers, glances, level=level, before=collected, stake=stake)
            base = level - collected
            grown, most = glances[-1].amount - base, glances[-1].most - base
            if not declared[move.do].amount:
                if stake <= grown and fixed:
                    found.append((*fixed.pop(0), stake))
                    level += stake
                continue
            is_given = move.stake.amount is not None and move.stake.source != "chips"
            amount = move.stake.amount or 0 if is_given else min(grown, stake) * (grown >= min(least, stake))
            if 0 < amount <= grown:
                found.append((move.hand or 1, move.do, amount))
                level += amount
            wanted = Stake(amount, source) if amount > 0 else Stake()
            if not is_given and move.stake != wanted:
                revised[at] = move._replace(stake=wanted)
            if 0 < amount < min(most, stake) and not is_given:
                # More had lain there, so this may be a full double from which chips were taken.
                self._report(spot, stack, (base + most, base + grown))
        if revised:
            log.restake(revised)
        return found

    def _decisions(
        self, spot: Spot, stack: _LiveStack, log: RoundLog
    ) -> Iterator[tuple[int, Move, list[_Glance], set[int]]]:
        """Each of the seat's doubles and splits that has its card.

        With it come its index, the readings since the one before, and the seat's earlier hands that have lost.
        """
        declared, glances = log.game.spec.decision, list[_Glance]()
        staking: tuple[int, Move] | None = None
        lost = {each.hand for each in log.round.results() if each.seat == spot.seat and isinstance(each.fate, Lose)}
        for at, step in enumerate(log.steps):
            if isinstance(step, Move):
                is_stake = step.seat == spot.seat and step.do in declared and declared[step.do].stakes
                staking = (at, step) if is_stake else staking
            elif step.place.seat == spot.seat and at >= log.deal_size:
                glance = self._at_card.get(step, {}).get(spot)
                glances += [glance] if glance else []
                if staking:
                    earlier = {n for n in lost if n < (staking[1].hand or 1)}
                    yield *staking, list(glances) if glance else [], earlier | stack.lost_at.setdefault(step, earlier)
                    glances = []
                staking = None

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
            if not is_sure_of(spot.seat) and amount != stack.staked:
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


def _collected(losers: Sequence[int], glances: Sequence[_Glance], *, level: int, before: int, stake: int) -> int:
    """How much of the lost stacks has been collected, whether that was before a further stake went down or after.

    `level` is all the earlier stakes, and `before` is what had been collected at the last of them.
    """
    sums = {0}
    for amount in losers:
        sums |= {each + amount for each in sums}
    now, least, most = glances[-1].amount, min(each.least for each in glances), max(each.most for each in glances)
    until_the_stake, since_the_stake = level - least, before + most - now
    found = [before, *(each for each in sums if each <= until_the_stake or each == since_the_stake)]
    # A part of a stack counts only beside a whole stake, since less could be a tag that was missed.
    if now == least + stake and until_the_stake <= sum(losers):
        found.append(until_the_stake)
    if most == level - before + stake and since_the_stake <= sum(losers):
        found.append(since_the_stake)
    return max(found)


def _glanced(was: _Glance | None, amount: int) -> _Glance:
    return _Glance(amount, min(was.least, amount), max(was.most, amount)) if was else _Glance(amount, amount, amount)


def _takes_further(spot: Spot, log: RoundLog) -> bool:
    """The chips of a decision go on the antenna of the game's first spot."""
    return spot.name == log.game.spec.spots[0].name


def _may_grow(spot: Spot, log: RoundLog) -> bool:
    """Another bettor's chips that follow a decision go on that bettor's own antenna."""
    return _takes_further(spot, log) or log.game.spec.bettor_of(spot.name) != "seat"


def _for_less(name: str, log: RoundLog) -> bool:
    declared = log.game.spec.decision.get(name)
    return declared is not None and declared.amount is not None
