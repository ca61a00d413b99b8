"""Which bets are in play. It hands each change on the cloth to the parts that it bears on, in order.

The parts are what the sensors see (`seen`), what has been keyed (`keyed`), and for the round in play the chips that
have come or gone (`watch`) and the spots that open after the deal (`later`).
"""

from collections.abc import Iterable, Mapping

from croupier.games.game import AnyGame
from croupier.games.terms import Spot, Stake
from croupier.table.alarms import Alarms
from croupier.table.money.chip_watch import ChipWatch
from croupier.table.money.keyed_stakes import KeyedStakes
from croupier.table.money.later_spots import LaterSpots, is_too_late
from croupier.table.money.spot_readings import SpotReadings, limits_beside
from croupier.table.outgoing import Outgoing
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import Closing, RoundLog
from croupier.words import _


class Bets:
    def __init__(self, alarms: Alarms, out: Outgoing) -> None:
        self._alarms, self._out = alarms, out
        self.seen = SpotReadings()
        self.keyed = KeyedStakes(self.seen, out)
        self.watch = ChipWatch((), alarms)
        self.later = LaterSpots(self.seen, self.keyed, self.watch, out)
        self._closing: Closing | None = None  # The cloth at the first card of the round in play.

    # The first card

    def closing(self, game: AnyGame) -> Closing:
        return self._closing_of(self.keyed, game)

    def closing_early(self, carried: RoundLog | None, game: AnyGame) -> Closing:
        """The next round's bets while the last is being paid, when what has been keyed is still that round's."""
        return self._closing_of(self.keyed.after_the_round(carried), game)

    def _closing_of(self, keyed: KeyedStakes, game: AnyGame) -> Closing:
        seen, opening = self.seen, game.spec.opening_spots
        lying = {spot: stake for spot, stake in keyed.standing().items() if spot.name in opening}
        lying = {spot: seen.within_limits(spot, stake, game, lying) for spot, stake in lying.items()}
        readings = {spot: read.amount for spot, read in seen.readings.items() if spot.name in opening}
        return Closing(game.admit(lying), seen.covered(), readings, lying, self._out.now_ms)

    def restated(self, closing: Closing, spot: Spot, game: AnyGame) -> Closing:
        """The same closing with the spot's latest reading, which was first seen before the bets closed."""
        if spot.name not in game.spec.opening_spots:
            return closing
        amount = self.seen.amount_on(spot)
        covered = spot in closing.covered if spot in self.seen.wired else amount != 0
        lying = {other: stake for other, stake in closing.lying.items() if other != spot}
        if stake := self.keyed.stake_if(spot, covered=covered):
            lying[spot] = self.seen.within_limits(spot, stake, game, lying)
        seen = closing.covered | {spot} if covered else closing.covered - {spot}
        return Closing(game.admit(lying), seen, closing.readings | {spot: amount}, lying, closing.at_ms)

    def begin_round(self, round_: OpenRound, closing: Closing) -> None:
        """Chips may have moved since the first card left the shoe."""
        self._closing, self.watch = closing, ChipWatch(closing.covered, self._alarms)
        self.later = LaterSpots(self.seen, self.keyed, self.watch, self._out)
        self.keyed.begin_round()
        for spot in sorted(closing.covered ^ self.seen.covered()):
            if spot in self.seen.sensors:
                self.sense(spot, self.seen.sensors[spot], round_)

    def report_left_out(self, log: RoundLog) -> None:
        """Tells of each keyed bet, bet behind or tip that is not in play because its seat has no first bet."""
        spec = log.game.spec
        for spot, stake in self._closing.lying.items() if self._closing else ():
            if spot not in log.bets and (spot.name in spec.keyed_spots or spec.bettor_of(spot.name) != "seat"):
                self.keyed.announce_dropped(spot, stake.amount)
                if stake.amount is None:
                    self.watch.alarm("late_bet", spot)

    # When each spot closed

    def closed_at(self, spot: Spot, log: RoundLog) -> int:
        """It is 0 for one that has not closed."""
        if spot.name in log.game.spec.opening_spots:
            return self._closing.at_ms if self._closing else 0
        return self.later.closed_ms.get(spot, 0)

    def read_at_close(self, spot: Spot) -> int | None:
        """It is the reading now for a spot that closed with no note of one."""
        for known in (self.later.read_at_close, self._closing.readings if self._closing else {}):
            if spot in known:
                return known[spot]
        return self.seen.amount_on(spot)

    def readings_due_ms(self, log: RoundLog) -> int | None:
        """Until then, a reader may still find chips that were in time for a spot that has only just closed."""
        times = [
            ms + self.seen.lag_ms
            for spot, ms in self.later.closed_ms.items()
            if spot in self.seen.readings and not log.game.spec.spot[spot.name].declined_by
        ]
        return max(times) if times and max(times) > self._out.now_ms else None

    # Readers

    def read(self, spot: Spot, reading: Stake, seen_ms: int, log: RoundLog | None) -> None:
        was = self.seen.amount_on(spot)
        self.seen.read(spot, reading, self._out.now_ms - seen_ms)
        was_open = self._is_open(spot, log) or (log is not None and seen_ms < self.closed_at(spot, log))
        if self.keyed.follow_a_reading(spot, was, seen_ms, was_open=was_open):
            self.later.leave_to_the_sensor(spot)

    def count_if_in_time(self, spot: Spot, seen_ms: int, live: OpenRound) -> bool:
        """Whether the latest reading, though it came after its spot closed, was first seen before."""
        log, was = live.log, live.log.bets.get(spot)
        if seen_ms >= self.closed_at(spot, log) or self._closing is None or (was and was.source == "corrected"):
            return False
        if spot.name in log.game.spec.opening_spots:
            before, self._closing = self._closing.bets, self.restated(self._closing, spot, log.game)
            after = self._closing.bets
            changes = {
                each: after.get(each) for each in before.keys() | after.keys() if before.get(each) != after.get(each)
            }
        else:
            amount = self.later.read_at_close[spot] = self.seen.amount_on(spot)
            stake = self.keyed.stake_if(spot, covered=spot in log.bets if spot in self.seen.wired else amount != 0)
            changes = {spot: stake and self.seen.within_limits(spot, stake, log.game, log.bets)}
            self.later.restate(spot, stake)
        bets = log.game.admit({each: stake for each, stake in (log.bets | changes).items() if stake})
        if bets == log.bets or (not bets and log.game.spec.needs_a_bet):
            return bets == log.bets
        log.rewrite_bets(bets)
        for each, stake in sorted(changes.items()):
            keyed = self.keyed.cleared(each).model_copy(update={"do": "bet", "amount": stake.amount} if stake else {})
            self._out.emit(keyed)
            self._alarms.clear(
                a for a in self._alarms.open if (a.code, a.round, a.seat, a.spot) == ("late_bet", live.number, *each)
            )
        return True

    def overrule_the_sensor(self, spot: Spot, live: OpenRound, *, covered: bool) -> bool:
        """Its reader has shown that the sensor was wrong at the first card. Gives whether the bets follow that."""
        if closing := self._closing:
            self._closing = closing._replace(covered=closing.covered - {spot} | ({spot} if covered else set()))
        return self.count_if_in_time(spot, -1, live)

    def report_limits(self, spot: Spot, amount: int, game: AnyGame, bets: Mapping[Spot, Stake]) -> None:
        least, most = limits_beside(spot, game, bets)
        if amount > most:
            rest = _(
                "It plays as {most}. Give back {rest}.", most=game.limits.say(most), rest=game.limits.say(amount - most)
            )
            self._alarms.raise_("outside_limits", *spot, detail=rest)
        elif amount < least:
            self._alarms.raise_("outside_limits", *spot, detail=_("It plays as it lies."))

    # Sensors

    def rewire(self, spots: Iterable[Spot], log: RoundLog | None) -> None:
        self.seen.rewire(spots)
        if log:
            for spot in self.watch.ever_covered:
                log.set_lifted(spot, False)

    def forget_if_gone(self, spot: Spot, on: bool | None, log: RoundLog | None) -> None:
        """A keyed amount leaves with its chips while their spot is open. This comes before `sense`."""
        if on is False and self.seen.was_covered(spot):
            self.keyed.chips_have_left(spot, is_open=self._is_open(spot, log))

    def sense(self, spot: Spot, on: bool | None, live: OpenRound | None) -> None:
        """None says that the sensor no longer answers."""
        self.seen.sense(spot, on)
        if live is None:
            return
        log, watch = live.log, self.watch
        log.set_lifted(spot, on is False and spot in watch.ever_covered)  # So a dead sensor never gives up a hand.
        if on is None or on == (spot in watch.covered):
            return
        is_open, in_the_deal = spot in log.round.open_spots(), log.round.dealing
        self.later.chips_changed(spot, log, on=on, is_open=is_open)
        watch.change(spot, self._out.now_ms, on=on, in_the_deal=in_the_deal)
        if is_open:
            return
        if on and spot not in log.bets and (is_too_late(spot, log) or _lacks_its_first_bet(spot, log)):
            watch.alarm("late_bet", spot)
        # Where a reader counts the stack too, it tells a stack that is straightened from one that is taken.
        elif not on and spot in log.bets and spot in self.seen.wired and not self._is_counted(spot):
            watch.has_gone(spot)

    def _is_counted(self, spot: Spot) -> bool:
        noted = (self._closing.readings if self._closing else {}) | self.later.read_at_close
        return bool(noted.get(spot)) and self.seen.amount_on(spot) is not None

    def _is_open(self, spot: Spot, log: RoundLog | None) -> bool:
        return log is None or not self.later.has_closed(spot, log)

    # Keys

    def key(self, spot: Spot, given: Stake, log: RoundLog | None, *, for_next_round: bool) -> Stake:
        """The spot is open."""
        if log:
            self.later.remember(log)
            self.later.leave_to_the_sensor(spot)
        stake = self.keyed.key(spot, given, for_next_chips=for_next_round and log is None)
        if log and log.game.spec.spot[spot.name].declined_by:
            self.later.overrule(spot, stake, log)
        return stake

    def clear(self, spot: Spot, log: RoundLog | None) -> None:
        if log:
            self.later.remember(log)
            self.later.clear(spot)
        del self.keyed.stakes[spot]

    def set_amount(self, spot: Spot, stake: Stake, log: RoundLog) -> None:
        """The bet is in play."""
        self.keyed.stakes[spot] = stake
        log.set_bet(spot, stake)
        self.later.set_amount(spot, stake)


def _lacks_its_first_bet(spot: Spot, log: RoundLog) -> bool:
    """Where a seat can play on a side bet alone, such chips are the only sign that its first bet was missed."""
    requires = log.game.spec.spot[spot.name].requires
    return requires is not None and spot.seat in log.round.seats and (spot.seat, requires) not in log.bets
