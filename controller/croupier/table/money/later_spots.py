"""The spots that open after the deal, such as insurance or a raise. Each counts as it lay when it closed.

A key closes one, and so does a card after the deal or a sign that the face-down card is being turned. The last two are
said to shut it, since the round itself still has it open and a sign that reverts opens it again.
"""

from typing import Final

from croupier.games.spec import BETTING
from croupier.games.terms import Move, Spot, Stake
from croupier.table.money.chip_watch import ChipWatch
from croupier.table.money.keyed_stakes import KeyedStakes
from croupier.table.money.spot_readings import STEADY_MS, SpotReadings
from croupier.table.outgoing import Outgoing
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import KeyedBets, RoundLog, Step

_SHORTEST_PEEK_MS: Final = 500  # A face-down card that is back in its place sooner than this was not looked at.


class LaterSpots:
    """There is a new one for each round."""

    def __init__(self, seen: SpotReadings, keyed: KeyedStakes, watch: ChipWatch, out: Outgoing) -> None:
        self._seen, self._keyed, self._watch, self._out = seen, keyed, watch, out
        self.closed_ms: dict[Spot, int] = {}
        self.read_at_close: dict[Spot, int | None] = {}
        self._open: list[Spot] = []  # Those that were open when they were last looked at.
        self._shut: dict[Spot, Stake | None] = {}  # What lay on each when it was shut.
        self._overrides: dict[Spot, Stake | None] = {}  # Open spots where a key has overruled the sensor.
        self._needs_a_key: set[int] = set()  # Seats whose collected bets may have been lost, and not given up.
        self._undecided_at_a_turn: set[int] = set()  # The same, since a key to turn the cards was refused.
        self._last_stakes: dict[Spot, Stake] = {}  # What last lay on each open spot, at a table that peeks.
        self._staked_ms: dict[Spot, int] = {}  # When the chips that lie on each of those were put down.
        self._committed: dict[Spot, Stake] = {}  # These stay in play if their chips leave, as the dealer's doing.

    def is_shut(self, spot: Spot) -> bool:
        return spot in self._shut

    def has_closed(self, spot: Spot, log: RoundLog) -> bool:
        """One seat's may close while the others' are open, as when it buys a card. A face-down card has no say."""
        no_longer_open = log.in_the_open and spot in log.bets and spot not in log.round.open_spots()
        return is_too_late(spot, log) or no_longer_open or spot in self._shut

    # Chips

    def chips_changed(self, spot: Spot, log: RoundLog, *, on: bool, is_open: bool) -> None:
        """Call this before `ChipWatch.change`, since it needs to know how the chips lay until now."""
        self._overrides.pop(spot, None)
        if on and is_open:
            _strike_declining(log, spot)
        elif is_open and spot in log.bets and spot not in self._watch.early:
            self._needs_a_key.add(spot.seat)

    def restate(self, spot: Spot, stake: Stake | None) -> None:
        """A reading that came late says what lay there when it closed."""
        if spot in self._shut:
            self._shut[spot] = stake

    def shut(self, log: RoundLog, *, shut: bool) -> None:
        if not (shut or self._shut):
            return
        names = [spot.name for spot in log.game.spec.spots if spot.opens != BETTING and not spot.declined_by]
        is_closed = log.in_the_open and not log.round.dealing
        for spot in [Spot(seat, name) for name in names for seat in log.round.seats]:
            if is_closed and spot not in self._open and spot not in log.round.open_spots() and spot not in self._shut:
                continue
            if shut and spot not in self._shut:
                self._shut[spot], self.closed_ms[spot] = self._as_it_stands(spot), self._out.now_ms
                self.read_at_close[spot] = self._seen.amount_on(spot)
            elif not shut and spot in self._shut and (not is_closed or spot in log.round.open_spots()):
                was_a_peek = log.game.peeks and self._out.now_ms - self.closed_ms[spot] >= _SHORTEST_PEEK_MS
                if was_a_peek and (stake := self._shut[spot]):
                    self._committed[spot] = stake
                del self._shut[spot], self.closed_ms[spot], self.read_at_close[spot]

    def note_a_card(self) -> None:
        """Called when a card is drawn though no key has closed the spots.

        At a table that peeks, the dealer has then most likely peeked and collected the lost bets. So a bet that has
        left its spot stays in play. Its player may instead have taken it back, so it also raises an alarm.
        """
        for spot, stake in self._last_stakes.items():
            if spot in self._open and spot not in self._committed:
                if self._as_it_stands(spot) is None:
                    self._watch.alarm("bet_removed", spot)
                self._committed[spot] = stake

    def note_refused_turn(self, log: RoundLog) -> None:
        """The dealer may have turned the cards all the same, and may now collect bets that lost in play."""
        self._undecided_at_a_turn |= set(log.round.seats) - {spot.seat for spot in log.lifted}
        for spot in self._open:
            if log.game.spec.spot[spot.name].declined_by and spot in log.bets and spot not in self._watch.early:
                self._committed[spot] = log.bets[spot]
                self.read_at_close.setdefault(spot, self._seen.amount_on(spot))

    def moved_before_the_turn(self, seat: int, log: RoundLog) -> None:
        """A reading has come late, and says how the seat's chips lay when that key was refused."""
        self._undecided_at_a_turn.discard(seat)
        for spot in [spot for spot in self._open if spot.seat == seat]:
            self._committed.pop(spot, None)
        self.follow(log)
        self.note_refused_turn(log)

    def follow(self, log: RoundLog) -> None:
        """Makes the bet on each open spot follow its chips."""
        still_open = log.round.open_spots()
        if still_open or self._open:
            self._note_closings(log, still_open)
        self._open = still_open
        for spot in self._open:
            stake = self._shut[spot] if spot in self._shut else self._as_it_stands(spot)
            declared = log.game.spec.spot[spot.name]
            if declared.declined_by and declared.requires and self._watch.ever_lifted:
                stake = self._weigh(spot, Spot(spot.seat, declared.requires), stake, log)
            log.set_bet(spot, stake and self._seen.within_limits(spot, stake, log.game, log.bets))
            if log.game.peeks:
                self._note_the_stake(spot, log.bets.get(spot))

    def _note_the_stake(self, spot: Spot, stake: Stake | None) -> None:
        """Chips that were never keyed and lay there only for a moment, like a passing hand, are forgotten."""
        now_ms, last = self._out.now_ms, self._last_stakes.get(spot)
        if stake:
            self._staked_ms.setdefault(spot, now_ms)
            self._last_stakes[spot] = stake if stake.amount or last is None else last
            return
        since_ms = self._staked_ms.pop(spot, None)
        if last and last.source != "keyed" and since_ms is not None and now_ms - since_ms < STEADY_MS:
            del self._last_stakes[spot]

    def judge_committed(self, live: OpenRound) -> None:
        """A bet that left its spot and then did not lose was not collected, so its player may have taken it back."""
        for spot in list(self._committed):
            if line := live.payouts.on(*spot):
                del self._committed[spot]
                if line.outcome != "lose" and spot in self._watch.ever_lifted - self._watch.covered:
                    self._watch.alarm("bet_removed", spot)

    def _note_closings(self, log: RoundLog, still_open: list[Spot]) -> None:
        for spot in [spot for spot in self._open if spot not in still_open]:
            if spot not in self._shut:
                self.closed_ms[spot] = self._out.now_ms
            elif self._shut.pop(spot) is None and self._seen.sensors.get(spot) and spot not in log.bets:
                self._watch.alarm("late_bet", spot)
        for spot in [spot for spot in still_open if spot not in self._shut]:
            self.closed_ms.pop(spot, None)
            if not (spot in self._committed and log.game.spec.spot[spot.name].declined_by):
                self.read_at_close.pop(spot, None)

    def _as_it_stands(self, spot: Spot) -> Stake | None:
        if spot in self._overrides:
            return self._overrides[spot]
        stake, committed = self._keyed.stake(spot), self._committed.get(spot)
        return committed if committed and not (stake and stake.amount) else stake

    def _weigh(self, spot: Spot, required: Spot, stake: Stake | None, log: RoundLog) -> Stake | None:
        """For a spot whose bet is a decision, chips that were lifted say the opposite."""
        watch = self._watch
        lifted = self._seen.sensors.get(required) is False and required in watch.ever_covered
        # Chips that lay there before the player had a hand may be no decision at all, so a key must say.
        unsure = lifted and spot in watch.early and spot not in self._overrides
        log.set_lifted(
            required, lifted and not unsure and spot.seat not in self._needs_a_key | self._undecided_at_a_turn
        )
        if stake and not unsure and spot not in self._committed:
            for other in sorted(watch.ever_lifted & log.bets.keys()):
                # A reader reports by itself a stack that stays away, and tells it from one that is straightened.
                is_left_to_a_reader = self._seen.amount_on(other) is not None and other not in watch.long_lifted
                is_another_bet = (
                    other.seat == spot.seat and other != spot and other.name not in log.game.spec.keyed_spots
                )
                if is_another_bet and not is_left_to_a_reader:
                    watch.alarm("bet_removed", other)
        return None if unsure else stake

    # Keys

    def leave_to_the_sensor(self, spot: Spot) -> None:
        self._overrides.pop(spot, None)

    def clear(self, spot: Spot) -> None:
        """A person has said that there is no such bet, so it does not stay in play as one that was collected."""
        for known in (self._overrides, self._last_stakes, self._committed):
            known.pop(spot, None)

    def set_amount(self, spot: Spot, stake: Stake) -> None:
        for known in (self._overrides, self._shut):
            if known.get(spot):
                known[spot] = stake

    def overrule(self, spot: Spot, stake: Stake | None, log: RoundLog) -> None:
        """Until its sensor next changes, the spot holds this."""
        self.clear(spot)
        self._overrides[spot] = stake
        self.restate(spot, stake)
        if stake:
            _strike_declining(log, spot)

    def decline(self, move: Move, log: RoundLog) -> None:
        if spot := _declined_by(move, log):
            self._keyed.stakes.pop(spot, None)
            self.clear(spot)
            self._overrides[spot] = None
            log.set_bet(spot, None)

    def undecline(self, step: Step, log: RoundLog) -> None:
        """The move has been struck, so the sensor or a keyed bet decides again."""
        if spot := _declined_by(step, log):
            self._overrides.pop(spot, None)
            if (stake := self._keyed.stake(spot)) and spot in log.game.admit(log.bets | {spot: stake}):
                log.set_bet(spot, stake)

    def remember(self, log: RoundLog) -> None:
        """Notes how things stand before a key, for `undo`."""
        log.remember(KeyedBets(dict(self._keyed.stakes), dict(self._overrides)))

    def undo(self, log: RoundLog) -> None:
        keyed, self._overrides = log.undo()
        for spot in log.round.open_spots():
            if self._keyed.stakes.pop(spot, None) and spot not in keyed:
                self._last_stakes.pop(spot, None)
                self._committed.pop(spot, None)
            if spot in keyed:
                self._keyed.stakes[spot] = keyed[spot]


def is_too_late(spot: Spot, log: RoundLog) -> bool:
    declared = log.game.spec.spot.get(spot.name)
    if declared is None or declared.opens == BETTING:  # A restart may have added a spot since the round began.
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
