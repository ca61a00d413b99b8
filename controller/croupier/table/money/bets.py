"""The chips on the cloth: what the sensors see, what has been keyed, and which bets follow from the two."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Literal

from croupier.games.game import AnyGame
from croupier.games.spec import BETTING
from croupier.games.terms import Move, Spot, Stake
from croupier.messages import day_events, events
from croupier.table.alarms import Alarms
from croupier.table.outgoing import A_SENSOR, Outgoing, Sender
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import Closing, KeyedBets, RoundLog, Step
from croupier.words import _


class Bets:
    def __init__(self, alarms: Alarms, out: Outgoing) -> None:
        self._alarms, self._out = alarms, out
        self.last_seen: dict[Spot, bool] = {}  # which outlasts a lost link
        self.sensors: dict[Spot, bool | None] = {}  # whether each is covered; None while unknown
        self.wired: set[Spot] = set()  # the others go by their readings
        self.readings: dict[Spot, Stake] = {}  # what a reader or a platform last found on each
        self.keyed: dict[Spot, Stake] = {}
        self.keyed_early: dict[Spot, Stake] = {}  # for the coming round, while the last is being paid
        # Of the round in play
        self.read_at_close: dict[Spot, int | None] = {}
        self._covered: set[Spot] = set()  # by the last word from each sensor
        self._ever_covered: set[Spot] = set()
        self._early: set[Spot] = set()  # covered since before the deal ended
        self._ever_lifted: set[Spot] = set()
        self._overrides: dict[Spot, Stake | None] = {}  # open spots where a key has overruled the sensor
        self._gone: set[Spot] = set()  # lifted while the table was making sure, and not yet judged
        self._alarmed: set[tuple[str, Spot]] = set()

    def stake(self, spot: Spot) -> Stake | None:
        """The bet on a spot. A working sensor decides whether there is one, and otherwise a key does."""
        sensed, keyed = self.sensors.get(spot), self.keyed.get(spot)
        if sensed is None:
            return None if keyed is None or keyed.source == "carried" else keyed
        if sensed and (read := self.readings.get(spot)) and read.amount:
            return read
        return (keyed or Stake()) if sensed else None

    def covered(self) -> set[Spot]:
        return {spot for spot, on in self.sensors.items() if on}

    def standing(self) -> dict[Spot, Stake]:
        return {spot: stake for spot in self.covered().union(self.keyed) if (stake := self.stake(spot))}

    def closing(self, game: AnyGame) -> Closing:
        opening = {spot: stake for spot, stake in self.standing().items() if spot.name in game.spec.opening_spots}
        bets = {spot: self.within_limits(spot, stake, game, opening) for spot, stake in game.admit(opening).items()}
        return Closing(
            bets, self.covered(), {spot: read.amount for spot, read in self.readings.items() if spot in bets}
        )

    def closing_early(self, carried: RoundLog | None, game: AnyGame) -> Closing:
        """While the last round is being paid, when all that has been keyed is still that round's."""
        next_round = copy(self)
        next_round.end_round(carried)
        return next_round.closing(game)

    # From round to round

    def begin_round(self, round_: OpenRound, closing: Closing) -> None:
        """Chips may have moved since the first card left the shoe."""
        covered, self.read_at_close = closing.covered, closing.readings
        self._covered, self._ever_covered, self._overrides, self._alarmed = set(covered), set(covered), {}, set()
        self._early, self._ever_lifted = set(covered) if round_.setup.doubts else set(), set()
        self._gone = set()
        for spot in sorted(covered ^ self.covered()):
            if spot in self.sensors:
                self.sense(spot, self.sensors[spot], round_)

    def end_round(self, carried: RoundLog | None) -> None:
        """A stake is carried only where a sensor will tell whether its chips are still there."""
        self.keyed = {}
        if carried:
            for spot, (amount, _source) in carried.bets.items():
                if (
                    amount
                    and spot not in self.readings
                    and spot.name in carried.game.spec.opening_spots
                    and self.sensors.get(spot) is not None
                ):
                    self.keyed[spot] = Stake(amount, "carried")
        self.keyed, self.keyed_early = self.keyed | self.keyed_early, {}

    def drop_amounts(self, game: AnyGame | None) -> None:
        """Those outside its limits, or with no game all. A bet stays, since its chips will be dealt to."""
        for spot, (amount, source) in list(self.keyed.items()):
            if amount and (game is None or game.check_opening(spot, amount)):
                self.keyed[spot] = Stake()
                if source == "carried":
                    del self.keyed[spot]
                self._out.emit(day_events.AmountDropped(seat=spot.seat, spot=spot.name, amount=amount))

    def take_back_all(self, sender: Sender) -> None:
        for spot, stake in self.keyed.items():
            if stake.source != "carried":
                self._out.emit(self._cleared(spot, sender))
        self.keyed = {}

    def rewire(self, spots: Iterable[Spot], log: RoundLog | None) -> None:
        """At a start, nothing is known of any sensor."""
        self.last_seen |= {spot: on for spot, on in self.sensors.items() if on is not None}
        self.sensors = dict.fromkeys(spots)
        if log:
            for spot in self._ever_covered:
                log.set_lifted(spot, False)

    def within_limits(self, spot: Spot, stake: Stake, game: AnyGame, bets: Mapping[Spot, Stake]) -> Stake:
        """A stack that was read is in play whatever it holds, but for no more than the maximum."""
        if stake.amount is None or stake is not self.readings.get(spot):
            return stake
        return stake._replace(amount=min(stake.amount, _limits_of(spot, game, bets)[1]))

    def report_limits(self, spot: Spot, amount: int, game: AnyGame, bets: Mapping[Spot, Stake]) -> None:
        least, most = _limits_of(spot, game, bets)
        if amount > most:
            rest = _(
                "It plays as {most}. Give back {rest}.", most=game.limits.say(most), rest=game.limits.say(amount - most)
            )
            self._alarms.raise_("outside_limits", *spot, detail=rest)
        elif amount < least:
            self._alarms.raise_("outside_limits", *spot, detail=_("It plays as it lies."))

    # Sensors

    def forget_if_gone(self, spot: Spot, on: bool | None, log: RoundLog | None) -> None:
        """An amount belongs to the chips that it was given for, and leaves with them while their spot is open."""
        was, keyed = self.sensors.get(spot), self.keyed.get(spot)
        was = self.last_seen.get(spot) if was is None else was
        if was and on is False and self.keyed_early.pop(spot, None):
            self._out.emit(self._cleared(spot), round_=self._out.round + 1)
        if was and on is False and keyed and keyed.source != "carried" and not (log and _has_closed(log, spot)):
            del self.keyed[spot]
            self._out.emit(self._cleared(spot))

    def _cleared(self, spot: Spot, sender: Sender = A_SENSOR) -> events.BetKeyed:
        return events.BetKeyed(do="clear_bet", seat=spot.seat, spot=spot.name, **self._out.signed(sender))

    def sense(self, spot: Spot, on: bool | None, live: OpenRound | None) -> None:
        """None says that the sensor no longer answers."""
        if (was := self.sensors.get(spot)) is not None:
            self.last_seen[spot] = was
        self.sensors[spot] = on
        if live is None:
            return
        log = live.log
        log.set_lifted(spot, on is False and spot in self._ever_covered)  # so a dead sensor never gives up a hand
        if on is None or on == (spot in self._covered):
            return
        self._covered ^= {spot}
        self._overrides.pop(spot, None)
        is_open = spot in log.round.open_spots()
        if live.setup.doubts:
            (self._early.add if on and log.round.dealing else self._early.discard)(spot)
            self._ever_lifted |= set() if on else {spot}
        if on:
            self._ever_covered.add(spot)
            if is_open:
                _strike_declining(log, spot)
            elif spot not in log.bets and _too_late(log, spot):
                self._alarm("late_bet", spot)
        elif spot in log.bets and spot in self.wired and not is_open:
            self._gone.add(spot)
            if not live.making_sure:
                self.judge_gone(live)

    def judge_gone(self, live: OpenRound) -> None:
        """Of live bets that have left their spots. Those that a line or a decision has moved raise nothing."""
        while self._gone:
            self._gone.remove(spot := min(self._gone))
            if spot in live.log.bets and not (live.payouts.on(*spot) or live.log.round.moves_chips(spot)):
                self._alarm("bet_removed", spot)

    def _alarm(self, code: Literal["late_bet", "bet_removed"], spot: Spot) -> None:
        """Once for each spot in a round, however its sensor flickers."""
        if (code, spot) not in self._alarmed:
            self._alarmed.add((code, spot))
            self._alarms.raise_(code, spot.seat, spot.name)

    def follow_open_spots(self, log: RoundLog) -> None:
        """A spot that the round has opened counts as it stands when it closes, so its bet follows the chips."""
        for spot in log.round.open_spots():
            stake = self._overrides[spot] if spot in self._overrides else self.stake(spot)
            if (declared := log.game.spec.spot[spot.name]).declined_by and declared.requires and self._ever_lifted:
                stake = self._weigh(spot, Spot(spot.seat, declared.requires), stake, log)
            log.set_bet(spot, stake and self.within_limits(spot, stake, log.game, log.bets))

    def _weigh(self, spot: Spot, required: Spot, stake: Stake | None, log: RoundLog) -> Stake | None:
        """For a spot whose bet is a decision, where chips that were lifted say the opposite."""
        lifted = self.sensors.get(required) is False and required in self._ever_covered
        # Chips that lay there before the player had a hand may be no decision at all, so a key must say.
        unsure = lifted and spot in self._early and spot not in self._overrides
        log.set_lifted(required, lifted and not unsure)
        if stake and not unsure:
            for other in sorted(self._ever_lifted & log.bets.keys()):
                if other.seat == spot.seat and other != spot:
                    self._alarm("bet_removed", other)
        return None if unsure else stake

    # Keys

    def key(self, spot: Spot, given: Stake, log: RoundLog | None) -> Stake:
        """On an open spot. With no amount, one that was keyed earlier stays."""
        earlier = self.keyed.get(spot)
        stake = earlier if given.amount is None and earlier and earlier.source != "carried" else given
        if log:
            self.remember(log)
            self._overrides.pop(spot, None)
            if log.game.spec.spot[spot.name].declined_by:
                self.overrule(spot, stake, log)
        self.keyed[spot] = stake
        return stake

    def clear(self, spot: Spot, log: RoundLog | None) -> None:
        if log:
            self.remember(log)
            self._overrides.pop(spot, None)
        del self.keyed[spot]

    def set_amount(self, spot: Spot, stake: Stake, log: RoundLog) -> None:
        """Of a bet that is in play."""
        self.keyed[spot] = stake
        log.set_bet(spot, stake)
        if self._overrides.get(spot):
            self._overrides[spot] = stake

    def overrule(self, spot: Spot, stake: Stake | None, log: RoundLog) -> None:
        """Until its sensor next changes, the spot holds this."""
        self._overrides[spot] = stake
        if stake:
            _strike_declining(log, spot)

    def decline(self, move: Move, log: RoundLog) -> None:
        if spot := _declined_by(move, log):
            self.keyed.pop(spot, None)
            self._overrides[spot] = None
            log.set_bet(spot, None)

    def undecline(self, step: Step, log: RoundLog) -> None:
        """The move has been struck, so the sensor or a keyed bet decides again."""
        if spot := _declined_by(step, log):
            self._overrides.pop(spot, None)
            if (stake := self.stake(spot)) and spot in log.game.admit(log.bets | {spot: stake}):
                log.set_bet(spot, stake)

    def remember(self, log: RoundLog) -> None:
        log.remember(KeyedBets(dict(self.keyed), dict(self._overrides)))

    def undo(self, log: RoundLog) -> None:
        keyed, self._overrides = log.undo()
        for spot in log.round.open_spots():
            self.keyed.pop(spot, None)
            if spot in keyed:
                self.keyed[spot] = keyed[spot]


def _limits_of(spot: Spot, game: AnyGame, bets: Mapping[Spot, Stake]) -> tuple[int, int]:
    declared = game.spec.spot[spot.name]
    if not (declared.share and declared.requires):
        return game.limits_of(spot)
    follows = Spot(spot.seat, declared.requires)
    required = bets.get(follows, Stake()).amount
    most = (required or game.limits_of(follows)[1]) * declared.share[0] // declared.share[1]
    return most if declared.declined_by and required else 1, most


def _has_closed(log: RoundLog, spot: Spot) -> bool:
    """One seat's may close while the others' are open, as when it buys a card. A hidden card has no say."""
    return _too_late(log, spot) or (log.in_the_open and spot in log.bets and spot not in log.round.open_spots())


def _too_late(log: RoundLog, spot: Spot) -> bool:
    if log.game.spec.spot[spot.name].opens == BETTING:
        return True
    return log.in_the_open and not log.round.dealing and log.round.state not in log.round.flow.taking_bets


def _declined_by(step: Step, log: RoundLog) -> Spot | None:
    if isinstance(step, Move) and step.seat and (name := log.game.spec.declines.get(step.do)):
        return Spot(step.seat, name)
    return None


def _strike_declining(log: RoundLog, spot: Spot) -> None:
    """A bet takes the place of the move that had declined it, so that losing its sensor cannot bring that move back."""
    kept = [step for step in log.steps if type(step) is not Move or _declined_by(step, log) != spot]
    if len(kept) < len(log.steps):
        log.rewrite(kept)
