"""What readers find on the spots: the stakes, and any change in a stack that is in play."""

from dataclasses import dataclass, field
from typing import Final

from croupier.games.terms import Move, Source, Spot, Stake
from croupier.messages import events
from croupier.table.alarms import Alarms
from croupier.table.money.bets import Bets
from croupier.table.money.pay_checks import PayChecks
from croupier.table.outgoing import Outgoing
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import RoundLog
from croupier.table.round.rounds import Rounds

_READER_LAG_MS: Final = 2000  # a sensor sees chips at once, and a reader may take this long to count them


@dataclass(slots=True)
class _LiveStack:
    closed_ms: int
    at_close: int | None  # its reading
    now: int | None  # the same, but for a change that may be a payment made ahead of the record
    beside: list[tuple[int, str]] = field(default_factory=list)  # the hand and name of other stacks on its antenna
    in_turn: bool = True  # its seat could still add a stack, when it was last looked at
    highest: int = 0
    reported: bool = False


class Stacks:
    def __init__(self, rounds: Rounds, bets: Bets, checks: PayChecks, alarms: Alarms, out: Outgoing) -> None:
        self._rounds, self._bets, self._checks, self._alarms, self._out = rounds, bets, checks, alarms, out
        self._round: OpenRound | None = None
        self._live: dict[Spot, _LiveStack] = {}

    def read(self, spot: Spot, amount: int | None, source: Source, *, unknown_chip: bool = False) -> None:
        bets, current = self._bets, self._rounds.current
        was, bets.readings[spot] = self._amount(spot), Stake(amount, source)
        if unknown_chip:
            self._alarms.raise_once("unknown_chip", *spot)
        if was != amount and (current or self._checks.is_open(spot)):
            self._out.emit(
                events.StackRead(seat=spot.seat, spot=spot.name, amount=amount),
                round_=None if current else self._checks.round,
            )
        if spot not in bets.wired and (amount is not None or unknown_chip):
            self._sense(spot, amount != 0)

    def lose(self, spot: Spot) -> None:
        """Nothing is known of it any more, so no amount that it had is ever used."""
        self._bets.readings[spot] = Stake()
        if spot not in self._bets.wired:
            self._sense(spot, None)
        self._checks.give_up(spot)

    def _sense(self, spot: Spot, covered: bool | None) -> None:
        self._bets.forget_if_gone(spot, covered, None if self._rounds.reopened else self._rounds.log)
        self._bets.sense(spot, covered, self._rounds.live)

    def _amount(self, spot: Spot) -> int | None:
        read = self._bets.readings.get(spot)
        return read.amount if read else None

    def watch(self, *, ahead: bool) -> None:
        """Before anything is paid. With `ahead`, the dealer may rightly be moving chips ahead of the record."""
        live = self._rounds.live
        if live is None or not live.begun:
            return
        if live is not self._round:
            self._checks.end_round()
            self._round, self._live = live, {}
        log = live.log
        still_open = log.round.open_spots()
        for spot in [spot for spot in log.bets if spot in self._bets.readings and spot not in still_open]:
            if spot not in self._live:
                self._close(spot, log)
            if spot not in self._checks.by_spot:
                self._judge(spot, self._live[spot], log, ahead=ahead)
            elif not ahead and _takes_further_stacks(spot, log) and log.in_the_open:
                self._find_later_stack(spot, self._live[spot], log)

    def check_payments(self) -> None:
        """After anything that is due has been published."""
        if watched := self._round:
            paid = watched.payouts.lines
            for spot, stack in self._live.items() if paid or self._checks.by_spot else ():
                on_it = [(spot.seat, 1, spot.name), *((spot.seat, *other) for other in stack.beside)]
                lines = [line for line in paid if (line.seat, line.hand, line.bet) in on_it]
                self._checks.follow(spot, lines, stack.now, watched.number)
        if self._checks.by_spot:
            self._checks.read({spot: stake.amount for spot, stake in self._bets.readings.items()})
        if self._rounds.current is not watched:
            self._round, self._live = None, {}

    def _close(self, spot: Spot, log: RoundLog) -> None:
        stake, amount = log.bets[spot], self._bets.read_at_close.get(spot, self._amount(spot))
        self._live[spot] = _LiveStack(self._out.now_ms, amount or None, amount or None)
        if amount and stake.source == self._bets.readings[spot].source:
            self._bets.report_limits(spot, amount, log.game, log.bets)

    def _judge(self, spot: Spot, stack: _LiveStack, log: RoundLog, *, ahead: bool) -> None:
        amount, stake = self._amount(spot), log.bets[spot].amount
        if amount is None or (amount == 0 and (stack.at_close is None or log.round.moves_chips(spot))):
            return
        if stack.at_close is None:
            stack.at_close = stack.now = amount
            if stake is None and self._out.now_ms <= stack.closed_ms + _READER_LAG_MS:
                self._bets.set_amount(
                    spot, self._bets.within_limits(spot, self._bets.readings[spot], log.game, log.bets), log
                )
                self._bets.report_limits(spot, amount, log.game, log.bets)
            return
        if amount == stake and amount < stack.at_close:
            stack.at_close = amount  # what was over the maximum has gone back
        if not ahead:
            stack.now = amount
        # The chips of a double go down before its card, so those are never ahead of the record.
        if amount != stack.now and self._explain(spot, stack, amount, log) == 0:
            stack.now = amount
        left = self._explain(spot, stack, stack.now or 0, log)
        stack.in_turn = _takes_further_stacks(spot, log) and (log.withheld or log.round.may_add_a_stack(spot.seat))
        stack.highest = max(stack.highest, stack.now or 0)
        # Chips taken off a double would otherwise pass for a double for less.
        pinched = stack.beside and (stack.now or 0) < min(stack.highest, 2 * (stake or 0))
        if (left < 0 or pinched or (left > 0 and not stack.in_turn)) and not stack.reported:
            stack.reported = True
            self._alarms.raise_("bet_changed", *spot, amounts=(stack.highest if pinched else stack.at_close, stack.now))

    def _find_later_stack(self, spot: Spot, stack: _LiveStack, log: RoundLog) -> None:
        """A split hand may still double, or split again, once its bust twin has been collected."""
        check = self._checks.by_spot[spot]
        if check.result != "right" or check.expected is None:
            return
        for hand, name, stake in log.round.stacks(spot.seat):
            if (
                stake.amount
                and (hand, name) not in stack.beside
                and self._amount(spot) == check.expected + stake.amount
            ):
                stack.beside.append((hand, name))
                check.expected += stake.amount

    def _explain(self, spot: Spot, stack: _LiveStack, amount: int, log: RoundLog) -> int:
        """Finds the seat's further stacks that its growth is made of, and gives what is left over."""
        left, stack.beside = amount - (stack.at_close or 0), []
        if left <= 0 or not _takes_further_stacks(spot, log) or not log.in_the_open:
            return left
        further = [
            (hand, name, stake.amount, _for_less(log, spot.seat, hand, name))
            for hand, name, stake in log.round.stacks(spot.seat)
        ]
        for hand, name, stake, move in sorted(further, key=lambda each: each[3] is not None):
            # Chips that are added once the seat's turn is over have seen its card, and are no part of its stake.
            if move and stack.in_turn and left >= log.game.limits_of(spot)[0]:
                given = Stake(min(left, log.bets[spot].amount or 0) or None, self._bets.readings[spot].source)
                if given.amount and given.amount != stake:
                    log.rewrite([move._replace(stake=given) if step is move else step for step in log.steps])
                    stake = given.amount
            if stake and stake <= left:
                left -= stake
                stack.beside.append((hand, name))
        return left


def _takes_further_stacks(spot: Spot, log: RoundLog) -> bool:
    """The chips of a decision go on the antenna of the game's first spot."""
    return spot.name == log.game.spec.spots[0].name


def _for_less(log: RoundLog, seat: int, hand: int, name: str) -> Move | None:
    """The decision that made a stack, if that may be for less and no person has given its amount."""
    declared = log.game.spec.decision.get(name)
    moves = (step for step in log.steps if isinstance(step, Move) and step[:3] == (name, seat, hand))
    return next(
        (m for m in moves if declared and declared.amount and m.stake.source not in ("keyed", "corrected")), None
    )
