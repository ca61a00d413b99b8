"""What a table's events say that the house won, with a range for each stake that has no amount."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Final, NamedTuple

from croupier.games import GAMES
from croupier.messages.events import Adjustment, Event, Line, RoundAdjusted, RoundRevised, RoundSettled, RoundStarted
from croupier.messages.tray_sums import Cards
from croupier.money import Limits, odds_of

# These are the events that it follows.
OF_MONEY: Final = ("round_started", "round_settled", "round_revised", "round_adjusted")

_NO_RANGE: Final = Cards(unknown_stakes=1)


class ResultChange(NamedTuple):
    moved: Cards = Cards()  # The chips that move because of this event.
    learnt: Cards = Cards()  # What it adds to our knowledge of chips that moved when the last round was settled.


_NO_CHANGE: Final = ResultChange()


@dataclass
class CardsResult:
    """It remembers the latest round, since that one can still be revised."""

    game: str = ""
    limits: Limits | None = None
    by_seat: dict[int, Cards] | None = None  # What its lines now come to, once it has been settled.
    # A stake that is given for one of these seats no longer tells what left the tray.
    beyond_knowing: set[int] = field(default_factory=set)

    def follow(self, event: Event, currency: str) -> ResultChange:
        """`currency` is the tray's."""
        if isinstance(event, RoundStarted):
            self.game, self.limits, self.by_seat, self.beyond_knowing = event.game, event.limits, None, set()
        elif isinstance(event, RoundSettled):
            self.by_seat = self._of_seats(event.payouts)
            # Only an earlier release could settle a round in another currency than that of its open ledger.
            return ResultChange(_sum(self.by_seat.values() if event.currency == currency else [_NO_RANGE]))
        elif isinstance(event, RoundRevised):
            return self._revised(event)
        # An adjustment in any other currency is not paid from this tray.
        elif isinstance(event, RoundAdjusted) and event.currency == currency:
            return ResultChange(Cards(event.cage - event.amount))
        return _NO_CHANGE

    def _revised(self, event: RoundRevised) -> ResultChange:
        """An adjustment that has an amount is left to the `round_adjusted` that follows."""
        unknown = {each.seat for each in event.adjustments if each.amount is None}
        if self.by_seat is None:
            return ResultChange(_sum(_NO_RANGE for _seat in unknown))
        before, self.by_seat = self.by_seat, self._of_seats(event.payouts)
        moved, learnt = [], []
        for seat in {*before, *self.by_seat}:
            was, now = before.get(seat, Cards()), self.by_seat.get(seat, Cards())
            amount = _from_the_tray(each for each in event.adjustments if each.seat == seat)
            if seat in unknown:
                self.beyond_knowing.add(seat)
                moved.append(_unknown_adjustment(was.minus(Cards(amount)), now))
            elif now.unknown_stakes < was.unknown_stakes and seat not in self.beyond_knowing:
                learnt.append(now.minus(was).plus(Cards(amount)))
        return ResultChange(_sum(moved), _sum(learnt))

    def _of_seats(self, lines: Iterable[Line]) -> dict[int, Cards]:
        found: dict[int, Cards] = {}
        for line in lines:
            cards = self._range_of(line) if line.tray_net is None else Cards(-line.tray_net)
            found[line.seat] = found[line.seat].plus(cards) if line.seat in found else cards
        return found

    def _range_of(self, line: Line) -> Cards:
        limits = self.limits
        if limits is None or self.game not in GAMES:
            return _NO_RANGE
        spec, odds = GAMES[self.game].widest_spec(), odds_of(line.odds or "1:1")
        spot = spec.spot.get(line.bet)
        if line.bet not in spec.bet_labels:  # It is one of the house's keyed bets.
            stakes = limits.of(line.seat, line.bet, side=True)
        elif spot and spot.name in spec.opening_spots:
            stakes = spot.limits_at(line.seat, limits)
        else:  # A later stake is at most the bet that it follows, or its spot's share of that.
            follows = (spot and spot.requires) or spec.spot_of(line.bet)
            share = Fraction(*spot.share) if spot and spot.share else 1
            stakes = 0, int(spec.spot[follows].limits_at(line.seat, limits)[1] * share)
        ends = [
            -limits.win(each, odds).paid if line.outcome == "win" else limits.loss(each, odds)[0] for each in stakes
        ]
        return Cards(0, 1, 1, min(ends), max(ends))


def _from_the_tray(adjustments: Iterable[Adjustment]) -> int:
    return sum(each.amount - each.cage for each in adjustments if each.amount is not None)


def _unknown_adjustment(was: Cards, now: Cards) -> Cards:
    """The range takes in 0, since a supervisor may go on to record the amount with `adjust`."""
    if any(each.unknown_stakes != each.ranged_stakes for each in (was, now)):
        return _NO_RANGE
    known = now.known - was.known
    return Cards(0, 1, 1, min(0, known + now.least - was.most), max(0, known + now.most - was.least))


def _sum(parts: Iterable[Cards]) -> Cards:
    return Cards._make(map(sum, zip(Cards(), *parts, strict=True)))
