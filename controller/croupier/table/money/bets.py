"""The chips on the cloth: what the sensors see, what has been keyed, and which bets follow from the two."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import Final, Literal

from croupier.games.game import AnyGame
from croupier.games.spec import BETTING
from croupier.games.terms import Move, Spot, Stake
from croupier.messages import day_events, events
from croupier.table.alarms import Alarms
from croupier.table.outgoing import A_SENSOR, Outgoing, Sender
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import Closing, KeyedBets, RoundLog, Step
from croupier.words import _

_LONGEST_LAG_MS: Final = 2000


class Bets:
    def __init__(self, alarms: Alarms, out: Outgoing) -> None:
        self._alarms, self._out = alarms, out
        self.last_seen: dict[Spot, bool] = {}  # which outlasts a lost link
        self.sensors: dict[Spot, bool | None] = {}  # whether each is covered; None while unknown
        self.wired: set[Spot] = set()  # the others go by their readings
        self.readings: dict[Spot, Stake] = {}  # what a reader or a platform last found on each
        self.keyed: dict[Spot, Stake] = {}
        self.keyed_early: dict[Spot, Stake] = {}  # for the coming round, while the last is being paid
        self.keyed_ms: dict[Spot, int] = {}  # when each amount was given
        self.old_chips: set[Spot] = set()  # covered at the last settlement, and not bare since
        self.for_next_chips: set[Spot] = set()  # keyed for the coming round while old chips lay there
        self.lag_ms = 0  # the longest that a reading has taken to become steady
        # Of the round in play
        self.read_at_close: dict[Spot, int | None] = {}
        self._closing: Closing | None = None
        self._open: list[Spot] = []  # the later spots that were open when last looked at
        self._shut: dict[Spot, Stake | None] = {}  # those of them that a card or a sign has closed, as they lay then
        self._closed_ms: dict[Spot, int] = {}
        self._covered: set[Spot] = set()  # by the last word from each sensor
        self._ever_covered: set[Spot] = set()
        self._early: set[Spot] = set()  # covered since before the deal ended
        self._ever_lifted: set[Spot] = set()
        self._needs_a_key: set[int] = set()  # seats whose collected bets may have been lost, and not given up
        self._overrides: dict[Spot, Stake | None] = {}  # open spots where a key has overruled the sensor
        self._gone: set[Spot] = set()  # lifted while the table was making sure, and not yet judged
        self._alarmed: set[tuple[str, Spot]] = set()

    def stake(self, spot: Spot) -> Stake | None:
        return self._stake(spot, self.sensors.get(spot))

    def _stake(self, spot: Spot, sensed: bool | None) -> Stake | None:
        """A working sensor decides whether there is a bet, and otherwise a key does. A key overrules a reader."""
        keyed = self.keyed.get(spot)
        given = None if keyed is None or keyed.source == "carried" else keyed
        if sensed is None or (given and given.amount and (sensed or spot not in self.wired)):
            return given
        if sensed and (read := self.readings.get(spot)) and read.amount:
            return read
        return (keyed or Stake()) if sensed else None

    def amount_on(self, spot: Spot) -> int | None:
        """As it was last read. None with no reader, or one that cannot say."""
        return self.readings.get(spot, Stake()).amount

    def covered(self) -> set[Spot]:
        return {spot for spot, on in self.sensors.items() if on}

    def standing(self) -> dict[Spot, Stake]:
        return {spot: stake for spot in self.covered().union(self.keyed) if (stake := self.stake(spot))}

    def closing(self, game: AnyGame) -> Closing:
        lying = {spot: stake for spot, stake in self.standing().items() if spot.name in game.spec.opening_spots}
        lying = {spot: self.within_limits(spot, stake, game, lying) for spot, stake in lying.items()}
        readings = {spot: read.amount for spot, read in self.readings.items() if spot.name in game.spec.opening_spots}
        return Closing(game.admit(lying), self.covered(), readings, lying, self._out.now_ms)

    def restated(self, closing: Closing, spot: Spot, game: AnyGame) -> Closing:
        """With the spot's latest reading, which was first seen before the bets closed."""
        if spot.name not in game.spec.opening_spots:
            return closing
        amount = self.readings[spot].amount
        covered = spot in closing.covered if spot in self.wired else amount != 0
        lying = {other: stake for other, stake in closing.lying.items() if other != spot}
        if stake := self._stake(spot, covered):
            lying[spot] = self.within_limits(spot, stake, game, lying)
        seen = closing.covered | {spot} if covered else closing.covered - {spot}
        return Closing(game.admit(lying), seen, closing.readings | {spot: amount}, lying, closing.at_ms)

    def closing_early(self, carried: RoundLog | None, game: AnyGame) -> Closing:
        """While the last round is being paid, when all that has been keyed is still that round's."""
        next_round = copy(self)
        next_round.keyed_ms = dict(self.keyed_ms)
        next_round.end_round(carried)
        return next_round.closing(game)

    # From round to round

    def begin_round(self, round_: OpenRound, closing: Closing) -> None:
        """Chips may have moved since the first card left the shoe."""
        covered, self.read_at_close, self._closing = closing.covered, dict(closing.readings), closing
        self._covered, self._ever_covered, self._overrides, self._alarmed = set(covered), set(covered), {}, set()
        self._early, self._ever_lifted, self._needs_a_key = set(covered), set(), set()
        self._open, self._shut, self._closed_ms = [], {}, {}
        self.old_chips, self.for_next_chips = set(), set()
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
        self.keyed_ms = {spot: ms for spot, ms in self.keyed_ms.items() if spot in self.keyed}

    def note_old_chips(self) -> None:
        self.old_chips = self.covered()

    def drop_amounts(self, game: AnyGame | None) -> None:
        """Those outside its limits, or with no game all. A bet stays, since its chips will be dealt to."""
        for spot, (amount, source) in list(self.keyed.items()):
            if amount and (game is None or game.check_opening(spot, amount)):
                self.keyed[spot] = Stake()
                if source == "carried":
                    del self.keyed[spot]
                self._dropped(spot, amount)

    def _dropped(self, spot: Spot, amount: int | None, *, early: bool = False) -> None:
        if amount:
            dropped = day_events.AmountDropped(seat=spot.seat, spot=spot.name, amount=amount)
            self._out.emit(dropped, round_=self._out.round + early)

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

    def read(self, spot: Spot, reading: Stake, seen_ms: int, log: RoundLog | None) -> None:
        """A keyed amount is dropped if the chips that it was given for change while their spot is open."""
        was, self.readings[spot] = self.readings.get(spot, Stake()).amount, reading
        self.lag_ms = min(max(self.lag_ms, self._out.now_ms - seen_ms), _LONGEST_LAG_MS)
        is_as_keyed = reading.amount == (self.keyed_early.get(spot) or self.keyed.get(spot, Stake())).amount
        if reading.amount and reading.amount != was and is_as_keyed:
            self.for_next_chips.discard(spot)  # these are the chips that it was keyed for
        if not (was and reading.amount) or was == reading.amount or spot in self.for_next_chips:
            return
        is_early = spot in self.keyed_early
        keyed = self.keyed_early if is_early else self.keyed
        amount, source = keyed.get(spot, Stake())
        is_open = is_early or log is None or not self._has_closed(spot, log) or seen_ms < self.closed_at(spot, log)
        if (
            amount not in (None, reading.amount)
            and source != "carried"
            and is_open
            and seen_ms >= self.keyed_ms.get(spot, 0)
        ):
            del keyed[spot]
            self._overrides.pop(spot, None)
            self._dropped(spot, amount, early=is_early)

    def count_if_in_time(self, spot: Spot, seen_ms: int, live: OpenRound) -> bool:
        """Whether the latest reading, though it came after its spot closed, was first seen before."""
        log, was = live.log, live.log.bets.get(spot)
        if seen_ms >= self.closed_at(spot, log) or self._closing is None or (was and was.source == "corrected"):
            return False
        self.read_at_close[spot] = self.readings[spot].amount
        if spot.name in log.game.spec.opening_spots:
            before, self._closing = self._closing.bets, self.restated(self._closing, spot, log.game)
            after = self._closing.bets
            changes = {
                each: after.get(each) for each in before.keys() | after.keys() if before.get(each) != after.get(each)
            }
        else:
            covered = spot in log.bets if spot in self.wired else self.readings[spot].amount != 0
            stake = self._stake(spot, covered)
            changes = {spot: stake and self.within_limits(spot, stake, log.game, log.bets)}
            if spot in self._shut:
                self._shut[spot] = stake
        bets = log.game.admit({each: stake for each, stake in (log.bets | changes).items() if stake})
        if bets == log.bets or (not bets and log.game.spec.needs_a_bet):
            return bets == log.bets
        log.rewrite_bets(bets)
        for each, stake in sorted(changes.items()):
            keyed = self._cleared(each).model_copy(update={"do": "bet", "amount": stake.amount} if stake else {})
            self._out.emit(keyed)
            self._alarms.clear(
                a for a in self._alarms.open if (a.code, a.round, a.seat, a.spot) == ("late_bet", live.number, *each)
            )
        return True

    def readings_due_ms(self, log: RoundLog) -> int | None:
        """Until then, a reader may still find chips that were in time for a spot that has only just closed."""
        spots = [
            spot for spot in self._closed_ms if spot in self.readings and not log.game.spec.spot[spot.name].declined_by
        ]
        due_ms = max((self._closed_ms[spot] + self.lag_ms for spot in spots), default=0)
        return due_ms if due_ms > self._out.now_ms else None

    def closed_at(self, spot: Spot, log: RoundLog) -> int:
        """0 if it has not closed."""
        if spot.name in log.game.spec.opening_spots:
            return self._closing.at_ms if self._closing else 0
        return self._closed_ms.get(spot, 0)

    def _has_closed(self, spot: Spot, log: RoundLog) -> bool:
        """One seat's may close while the others' are open, as when it buys a card. A hidden card has no say."""
        no_longer_open = log.in_the_open and spot in log.bets and spot not in log.round.open_spots()
        return _too_late(log, spot) or no_longer_open or spot in self._shut

    def forget_if_gone(self, spot: Spot, on: bool | None, log: RoundLog | None) -> None:
        """An amount belongs to the chips that it was given for, and leaves with them while their spot is open."""
        was, keyed = self.sensors.get(spot), self.keyed.get(spot)
        if on is not False or not (self.last_seen.get(spot) if was is None else was):
            return
        self.old_chips.discard(spot)
        if spot in self.for_next_chips:
            self.for_next_chips.remove(spot)
            return
        if early := self.keyed_early.pop(spot, None):
            self._out.emit(self._cleared(spot), round_=self._out.round + 1)
            self._dropped(spot, early.amount, early=True)
        if keyed and keyed.source != "carried" and not (log and self._has_closed(spot, log)):
            del self.keyed[spot]
            self._out.emit(self._cleared(spot))
            self._dropped(spot, keyed.amount)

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
        if not on and is_open and spot in log.bets and spot not in self._early:
            self._needs_a_key.add(spot.seat)
        (self._early.add if on and log.round.dealing else self._early.discard)(spot)
        self._ever_lifted |= set() if on else {spot}
        if on:
            self._ever_covered.add(spot)
            if is_open:
                _strike_declining(log, spot)
            elif spot not in log.bets and _too_late(log, spot):
                self._alarm("late_bet", spot)
        elif spot in log.bets and spot in self.wired and not is_open:
            # Where a reader counts the stack too, it tells a stack that is straightened from one that is taken.
            self._gone |= set() if self.read_at_close.get(spot) and self.amount_on(spot) is not None else {spot}

    def was_taken(self, spot: Spot) -> bool:
        return ("bet_removed", spot) in self._alarmed

    def unjudged(self, live: OpenRound) -> list[Spot]:
        """The live bets that have left their spots, though no line or decision has moved them."""
        log = live.log
        self._gone = {s for s in self._gone if s in log.bets and not (live.payouts.on(*s) or log.moves_chips(s))}
        return sorted(self._gone)

    def judge_gone(self, live: OpenRound, is_sure_of: Callable[[int], bool]) -> None:
        for spot in self.unjudged(live) if self._gone else ():
            if is_sure_of(spot.seat):
                self._gone.remove(spot)
                self._alarm("bet_removed", spot)

    def _alarm(self, code: Literal["late_bet", "bet_removed"], spot: Spot) -> None:
        """Once for each spot in a round, however its sensor flickers."""
        if (code, spot) not in self._alarmed:
            self._alarmed.add((code, spot))
            self._alarms.raise_(code, spot.seat, spot.name)

    def is_shut(self, spot: Spot) -> bool:
        return spot in self._shut

    def shut_later_spots(self, log: RoundLog, *, shut: bool) -> None:
        """A card after the deal, or a sign that the face-down card is being turned, closes them before any key does."""
        spots = (
            [
                Spot(seat, s.name)
                for s in log.game.spec.spots
                if s.opens != BETTING and not s.declined_by
                for seat in log.round.seats
            ]
            if shut or self._shut
            else []
        )
        is_closed = log.in_the_open and not log.round.dealing
        for spot in spots:
            if is_closed and spot not in self._open and spot not in log.round.open_spots() and spot not in self._shut:
                continue
            if shut and spot not in self._shut:
                self._shut[spot], self._closed_ms[spot] = self._as_it_stands(spot), self._out.now_ms
                self.read_at_close[spot] = self.readings.get(spot, Stake()).amount
            elif not shut and spot in self._shut and (not is_closed or spot in log.round.open_spots()):
                del self._shut[spot], self._closed_ms[spot], self.read_at_close[spot]

    def _note_closings(self, log: RoundLog, still_open: list[Spot]) -> None:
        for spot in [spot for spot in self._open if spot not in still_open]:
            if spot not in self._shut:
                self._closed_ms[spot] = self._out.now_ms
            elif self._shut.pop(spot) is None and self.sensors.get(spot) and spot not in log.bets:
                self._alarm("late_bet", spot)
        for spot in [spot for spot in still_open if spot not in self._shut]:
            self._closed_ms.pop(spot, None)
            self.read_at_close.pop(spot, None)

    def _as_it_stands(self, spot: Spot) -> Stake | None:
        return self._overrides[spot] if spot in self._overrides else self.stake(spot)

    def follow_open_spots(self, log: RoundLog) -> None:
        """A spot that the round has opened counts as it stands when it closes, so its bet follows the chips."""
        still_open = log.round.open_spots()
        if still_open or self._open:
            self._note_closings(log, still_open)
        self._open = still_open
        for spot in self._open:
            stake = self._shut[spot] if spot in self._shut else self._as_it_stands(spot)
            if (declared := log.game.spec.spot[spot.name]).declined_by and declared.requires and self._ever_lifted:
                stake = self._weigh(spot, Spot(spot.seat, declared.requires), stake, log)
            log.set_bet(spot, stake and self.within_limits(spot, stake, log.game, log.bets))

    def _weigh(self, spot: Spot, required: Spot, stake: Stake | None, log: RoundLog) -> Stake | None:
        """For a spot whose bet is a decision, where chips that were lifted say the opposite."""
        lifted = self.sensors.get(required) is False and required in self._ever_covered
        # Chips that lay there before the player had a hand may be no decision at all, so a key must say.
        unsure = lifted and spot in self._early and spot not in self._overrides
        log.set_lifted(required, lifted and not unsure and spot.seat not in self._needs_a_key)
        if stake and not unsure:
            for other in sorted(self._ever_lifted & log.bets.keys()):
                if other.seat == spot.seat and other != spot and other.name not in log.game.spec.keyed_spots:
                    self._alarm("bet_removed", other)
        return None if unsure else stake

    def note_refused_turn(self, log: RoundLog) -> None:
        """The dealer may have turned the cards all the same, and may now collect bets that lost in play."""
        self._needs_a_key |= set(log.round.seats) - {spot.seat for spot in log.lifted}

    # Keys

    def key(self, spot: Spot, given: Stake, log: RoundLog | None, *, for_next_round: bool) -> Stake:
        """On an open spot. With no amount, one that was keyed earlier stays."""
        earlier = self.keyed.get(spot)
        stake = earlier if given.amount is None and earlier and earlier.source != "carried" else given
        if log:
            self.remember(log)
            self._overrides.pop(spot, None)
            if log.game.spec.spot[spot.name].declined_by:
                self.overrule(spot, stake, log)
        self.keyed[spot], self.keyed_ms[spot] = stake, self._out.now_ms
        self._note_whose(spot, is_for_next_chips=for_next_round and log is None)
        return stake

    def key_early(self, spot: Spot, stake: Stake | None) -> None:
        """For the coming round, while the last is being paid. None takes it back."""
        self._note_whose(spot, is_for_next_chips=stake is not None)
        if stake:
            self.keyed_early[spot], self.keyed_ms[spot] = stake, self._out.now_ms
        else:
            del self.keyed_early[spot]

    def _note_whose(self, spot: Spot, *, is_for_next_chips: bool) -> None:
        """A stake that is keyed for the next round outlasts the clearing of the last round's chips."""
        (self.for_next_chips.add if is_for_next_chips and spot in self.old_chips else self.for_next_chips.discard)(spot)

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
        if self._shut.get(spot):
            self._shut[spot] = stake

    def overrule(self, spot: Spot, stake: Stake | None, log: RoundLog) -> None:
        """Until its sensor next changes, the spot holds this."""
        self._overrides[spot] = stake
        if spot in self._shut:
            self._shut[spot] = stake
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
