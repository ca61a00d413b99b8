"""Which chips must move. Each spot has an account of what its lines come to and of what has moved, and no more.

A correction, a void or a revision changes only what is owed. Where a reader sees the spot, what has moved is what it
saw. Elsewhere an order has been carried out once the dealer has been given it and has gone on.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from croupier.games.spec import GameSpec
from croupier.games.terms import Spot, Stake
from croupier.messages import events
from croupier.messages.events import CheckResult, Line
from croupier.table.alarms import Alarms
from croupier.table.deadlines import earliest
from croupier.table.money.bets import Bets
from croupier.table.money.pay_checks import PayCheck
from croupier.table.money.stacks import Antenna, Stacks
from croupier.table.outgoing import Outgoing
from croupier.table.round import disclosure
from croupier.table.round.open_round import OpenRound
from croupier.table.round.payouts import price, restaked
from croupier.table.round.record import RoundLog


class Part(NamedTuple):
    """A double can lie beside its spot's antenna, so a spot's account is kept in two parts."""

    spot: Spot
    has_reader: bool


@dataclass(slots=True)
class Account:
    owed: Sequence[Line] = ()  # A stake that is given up before it has a line is here too, with no id.
    moved: Sequence[Line] = ()
    part_moved: int = 0  # What has moved beyond those lines.
    check: PayCheck | None = None
    told: Sequence[Line] = ()  # What was owed before the input in hand, and so has been on the dealer's screen.
    when_it_left: tuple[Sequence[Line], int] | None = None  # What had moved, in case an unpaid stack comes back.

    @property
    def is_watched(self) -> bool:
        return self.check is not None and self.check.is_open

    @property
    def seen_moved(self) -> int:
        return self.part_moved + (self.check.progress if self.check else 0)

    @property
    def balance(self) -> int | None:
        """What must still go to the player. Lines of unknown amount cancel only against their like."""
        if self.moved == self.owed:
            return -self.seen_moved
        if _unknown(self.owed) != _unknown(self.moved):
            return None
        return _known(self.owed) - _known(self.moved) - self.seen_moved

    def settle(self) -> None:
        self.moved, self.part_moved = self.owed, 0
        if self.check:
            self.check.is_open = False


class Accounts:
    """The accounts of the round on show. They last until the next first card, since a dealer may pay late."""

    def __init__(self, bets: Bets, stacks: Stacks, alarms: Alarms, out: Outgoing) -> None:
        self._bets, self._stacks, self._alarms, self._out = bets, stacks, alarms, out
        self.round = 0
        self.parts: dict[Part, Account] = {}
        self._followed: OpenRound | None = None

    # What the table asks

    @property
    def checks(self) -> dict[Spot, PayCheck]:
        return {part.spot: account.check for part, account in self.parts.items() if account.check}

    @property
    def deadline_ms(self) -> int | None:
        first = None
        for account in self.parts.values():
            if account.check and account.check.since_ms is not None:
                first = earliest(first, account.check.deadline_ms)
        return first

    @property
    def has_orders(self) -> bool:
        return any(account.balance != 0 for account in self.parts.values())

    @property
    def awaits_the_dealer(self) -> bool:
        """Whether an order stands that no reader will see carried out."""
        return any(not account.is_watched and account.balance != 0 for account in self.parts.values())

    def is_watching(self, spot: Spot) -> bool:
        account = self.parts.get(Part(spot, True))
        return account is not None and account.check is not None and account.is_watched and not account.check.left

    # What has moved

    def note_what_was_told(self) -> None:
        for account in self.parts.values():
            account.told = account.owed

    def dealer_went_on(self, *, in_play: bool) -> None:
        for (spot, _has_reader), account in self.parts.items():
            # A sensor tells when a stake that was given up has been collected.
            uncollected = in_play and _is_given_up(account.owed) and self._bets.seen.sensors.get(spot)
            if not (account.is_watched or uncollected) and list(account.told) == list(account.owed):
                account.settle()

    def seats_have_moved(self, seats: Collection[int]) -> None:
        """Settles these seats' accounts on a supervisor's word."""
        for (spot, _has_reader), account in self.parts.items():
            if spot.seat in seats and account.balance != 0:
                self._stop_watching(spot, account)
                account.settle()

    def give_up(self, spot: Spot) -> None:
        """Its reader is lost. What that saw stays moved, and the rest is the dealer's to do."""
        if account := self.parts.get(Part(spot, True)):
            self._stop_watching(spot, account)

    def follow(self, current: OpenRound | None) -> None:
        """Brings the accounts up to date after any input, once the round's lines have been published."""
        if current and current.begun:
            if current.number != self.round:
                self._end_round()
            self.round, self._followed = current.number, current
            if current.voided and current.log.in_the_open:
                self._note_early_collections(current)
        if followed := self._followed:
            self._take_lines(followed)
            self._followed = followed if followed is current else None
        for (spot, _has_reader), account in self.parts.items():
            if account.check:
                self._read(spot, account, account.check, self._bets.seen.amount_on(spot))

    # What is owed

    def _take_lines(self, round_: OpenRound) -> None:
        log, limits = round_.log, round_.setup.limits
        in_play = not (round_.settled or round_.voided)
        if in_play and not log.in_the_open and log.game.spec.declines:
            return  # Nothing can be said yet of the stakes that have been given up.
        given_up = [price("", each, limits) for each in log.round.forfeits()] if in_play else []
        if not (given_up or self.parts or round_.payouts.lines):
            return
        owed: defaultdict[Part, list[Line]] = defaultdict(list, {part: [] for part in self.parts})
        known = self._parts_by_stack()
        for line in (*round_.payouts.lines, *given_up):
            owed[known.get((line.seat, line.hand, line.bet)) or self._new_part_of(line, round_)].append(line)
        for part, lines in owed.items():
            account = self.parts.setdefault(part, Account())
            if any(line.stake is None for line in account.moved):
                stakes = _stakes(log)
                account.moved = [restaked(line, stakes, limits) for line in account.moved]
            if in_play and not lines and _is_given_up(account.moved) and self._bets.seen.sensors.get(part.spot):
                # A stake that seemed to have been given up and collected is back, so nothing has moved.
                self.parts[part] = Account()
                continue
            is_new, changed, account.owed = not account.owed, lines != list(account.owed), lines
            antenna = self._stacks.antenna(part.spot) if part.has_reader else None
            if part.has_reader and (changed or (antenna and account.check and not account.check.is_whole)):
                self._watch(part.spot, account, antenna, in_play=in_play)
            if not account.is_watched:
                self._follow_the_sensor(part.spot, account, is_new=is_new, in_play=in_play)
        for spot in [part.spot for part in owed if part.has_reader and Part(part.spot, False) in owed]:
            self._net_off(spot, self.parts[Part(spot, True)], self.parts[Part(spot, False)])

    def _note_early_collections(self, round_: OpenRound) -> None:
        """Dealers collect a bust whose line is still waiting for a doubt to end, and a void must give that back."""
        for result in round_.log.results(at_the_end=True):
            line = price("", result, round_.setup.limits)
            part, net = self._parts_by_stack().get(result[:3]) or self._new_part_of(line, round_), line.net or 0
            account, antenna = self.parts.get(part, Account()), self._stacks.antenna(part.spot)
            if net >= 0 or any((each.hand, each.bet) == result[1:3] for each in (*account.owed, *account.moved)):
                continue
            if part.has_reader and antenna and antenna.amount:
                reading = self._bets.seen.amount_on(part.spot)
                is_gone = reading is not None and reading <= antenna.amount + _known(account.owed) + net
            else:
                is_gone = line.bet == part.spot.name and self._bets.seen.sensors.get(part.spot) is False
            if is_gone:
                account.owed, account.moved = [*account.owed, line], [*account.moved, line]
                self.parts[part] = account

    def _net_off(self, spot: Spot, under: Account, beside: Account) -> None:
        """A win and a loss make one order, and a reader that sees only one of them cannot say when that is done."""
        if under.check and under.is_watched and (under.balance or 0) * (beside.balance or 0) < 0:
            under.check.expected = None
            self._stop_watching(spot, under)

    def _parts_by_stack(self) -> dict[tuple[int, int, str], Part]:
        """A stack stays in the part where it first had a line."""
        return {
            (line.seat, line.hand, line.bet): part
            for part, account in self.parts.items()
            for line in (*account.owed, *account.moved)
        }

    def _new_part_of(self, line: Line, round_: OpenRound) -> Part:
        spec = round_.log.game.spec
        spot, has_chips = spot_of(line, spec), line.bet not in spec.stack or spec.stack[line.bet].has_chips
        if antenna := self._stacks.antenna(spot):
            return Part(spot, (line.hand, line.bet) in antenna.stacks or not has_chips)
        return Part(spot, round_.settled and Part(spot, True) in self.parts)

    def _follow_the_sensor(self, spot: Spot, account: Account, *, is_new: bool, in_play: bool) -> None:
        """A losing stake that has left its spot before it has a line has been collected already."""
        covered = self._bets.seen.sensors.get(spot)
        if covered and in_play and _is_given_up(account.moved):
            account.moved = ()
        if covered is not False:
            return
        lay_on_it = any(line.bet == spot.name for line in account.owed)
        is_lost = lay_on_it and all(line.outcome == "lose" for line in account.owed)
        was_snatched = self._bets.watch.was_taken(spot) or self._stacks.was_taken(spot)
        if is_lost and ((is_new and not (account.moved or was_snatched)) or _is_given_up(account.owed)):
            account.settle()

    # Readers

    def _watch(self, spot: Spot, account: Account, antenna: Antenna | None, *, in_play: bool) -> None:
        """What is owed has changed, so the spot must come to hold something else."""
        was, reading = account.check, self._bets.seen.amount_on(spot)
        ids = [line.id for line in account.owed if line.id]
        if was and not was.is_open and account.balance == 0:
            is_news, was.lines = ids != was.lines and not was.lines, ids
            if is_news and was.result:  # A stake that was collected when it was given up now has its line.
                self._publish(spot, was, was.result)
            return
        if was and was.is_open and was.left:
            self._stop_watching(spot, account)
        plays_on = in_play and antenna is not None and len(account.owed) < len(antenna.stacks)
        is_fresh = antenna is not None and (was is None or was.awaits_more_lines)
        reopened = was is not None and was.reopened
        if antenna and plays_on and not is_fresh:
            is_fresh, reopened = self._put_back_in_play(spot, account, antenna, reading), True
        if antenna and is_fresh:  # The stakes themselves say what the spot held.
            staked = antenna.amount
            before = None if staked is None else staked + _known(account.moved) + account.part_moved
            held = before or 0
        elif plays_on:  # The player has had the stack in hand, so nothing tells a further stake from this order.
            before, held = None, 0
        elif was and was.is_open:  # The payment that was under way goes on, towards the new amount.
            before, held = was.before, was.held
            if before is not None and before < held <= (was.expected or 0) and (account.balance or 0) < 0:
                # A part payment was made rightly, so it is no overpayment now that less is owed.
                account.part_moved, before = account.seen_moved, held
        else:  # The spot had been put right, so the new order starts from whatever lies there now.
            before, held, reopened = reading, reading or 0, True
        account.check = None
        balance = account.balance
        expected = None if before is None or balance is None or reading is None else before + balance
        if was and was.is_open and (was.lines, was.before, was.expected) == (ids, before, expected):
            account.check, was.is_whole = was, was.is_whole and not plays_on
            if antenna and plays_on:
                was.allow_for_a_stake(reading, antenna.first_stake)
            return
        check = account.check = PayCheck(ids, before, expected, before, reading, held=held, reopened=reopened)
        check.is_whole = not (is_fresh and plays_on)
        if expected is None or expected < 0:
            check.expected = None
            self._stop_watching(spot, account)
        elif antenna and was is None:
            for amount in antenna.while_asking:
                self._read(spot, account, check, amount)

    def _put_back_in_play(self, spot: Spot, account: Account, antenna: Antenna, reading: int | None) -> bool:
        """A stack has lost its line, and may yet be doubled. Gives whether all that has moved still lies there."""
        moved = _known(account.moved) + account.seen_moved
        if moved > 0:
            self._stacks.note_a_payment(spot, moved)
        account.part_moved, account.check = account.seen_moved, None
        return antenna.amount is not None and (reading is None or reading >= antenna.amount + moved)

    def _read(self, spot: Spot, account: Account, check: PayCheck, amount: int | None) -> None:
        if check.can_go_on_from(amount) and account.balance != 0:
            check.is_open = True
            account.part_moved -= check.progress
        match check.read(amount, self._out.now_ms):
            case "right" if check.left and (self._followed is None or self._followed.settled):
                # These chips may be the rest of a short payment, or the next bet. So the order is left to the dealer.
                self._stop_watching(spot, account)
                check.expected, check.result = None, "unchecked"
            case "right":
                account.settle()
                self._publish(spot, check, "right", unless_published=True)
            case "over" | "left_wrong":
                self._publish(spot, check, "wrong", unless_published=True)
            case "left_unpaid":
                # A first order may have been paid beside the antenna, so it counts as done. After a revision the stack
                # that leaves is the old result's, so the new order stands, and is left to the dealer.
                check.held, check.since_ms = check.before or 0, self._out.now_ms
                self._stop_watching(spot, account)
                if not check.reopened:
                    account.when_it_left = account.moved, account.part_moved
                    account.settle()
            case "came_back":
                account.moved, account.part_moved = account.when_it_left or (account.moved, account.part_moved)
                check.is_open, check.left, check.result, check.since_ms = True, False, None, None
                self._read(spot, account, check, amount)

    def _stop_watching(self, spot: Spot, account: Account) -> None:
        if (check := account.check) and check.is_open:
            account.part_moved, check.is_open = account.seen_moved, False
            self._publish(spot, check, "unchecked", unless_published=True)

    def _end_round(self) -> None:
        """The chips on a spot are now the next stake, so an order that a reader still awaits passes to an alarm."""
        for spot, check in self.checks.items():
            if check.is_open and check.now is None:
                self._publish(spot, check, "unchecked", unless_published=True)
            elif check.is_open and check.result != "wrong":  # A reader that was lost meanwhile left it unchecked.
                self._publish(spot, check, "wrong")
        self.parts = {}

    def _publish(self, spot: Spot, check: PayCheck, result: CheckResult, *, unless_published: bool = False) -> None:
        if unless_published and check.result:
            return
        check.result, out = result, self._out
        if not check.lines and result != "wrong":
            return
        seen = check.expected if result == "right" else check.highest
        checked = events.PaymentChecked(
            seat=spot.seat, spot=spot.name, result=result, expected=check.expected, seen=seen, dealer=out.dealer
        )
        out.emit(checked, round_=self.round)
        if result == "wrong":
            self._alarms.raise_("wrong_pay", *spot, amounts=(check.expected, seen), round_=self.round)


def spot_of(line: Line, spec: GameSpec) -> Spot:
    return Spot(line.seat, spec.spot_of(line.bet))


def _stakes(log: RoundLog) -> dict[tuple[int, int, str], Stake]:
    """Gives each stake by seat, hand and bet. A line with no chips of its own has the stake of its spot."""
    spec, stakes = log.game.spec, {stack[:3]: stack[3] for stack in disclosure.stacks(log)}
    for name in (stack.name for stack in spec.stacks if not stack.has_chips):
        stakes |= {
            (at.seat, 1, name): stake.times(1) for at, stake in log.bets.items() if at.name == spec.spot_of(name)
        }
    return stakes


def _known(lines: Iterable[Line]) -> int:
    return sum(line.tray_net or 0 for line in lines)


def _unknown(lines: Iterable[Line]) -> Counter[tuple[int, str, str, str | None]]:
    return Counter((line.hand, line.bet, line.outcome, line.odds) for line in lines if line.net is None)


def _is_given_up(lines: Sequence[Line]) -> bool:
    return bool(lines) and not any(line.id for line in lines)
