"""The stakes that have been keyed. Each belongs to the chips that it was given for, and goes when they do."""

from copy import copy
from typing import Self

from croupier.games.game import AnyGame
from croupier.games.terms import Spot, Stake
from croupier.messages import day_events, events
from croupier.table.money.spot_readings import SpotReadings
from croupier.table.outgoing import A_SENSOR, Outgoing, Sender
from croupier.table.round.record import RoundLog


class KeyedStakes:
    def __init__(self, seen: SpotReadings, out: Outgoing) -> None:
        self._seen, self._out = seen, out
        self.stakes: dict[Spot, Stake] = {}
        self.early: dict[Spot, Stake] = {}  # Those for the coming round, while the last is being paid.
        self.given_ms: dict[Spot, int] = {}
        self.old_chips: set[Spot] = set()  # These were covered at the last settlement, and have not been bare since.
        self.for_next_chips: set[Spot] = set()  # These were keyed for the coming round while old chips lay there.

    # What stands on a spot

    def stake(self, spot: Spot) -> Stake | None:
        return self.stake_if(spot, covered=self._seen.sensors.get(spot))

    def stake_if(self, spot: Spot, *, covered: bool | None) -> Stake | None:
        """A working sensor decides whether there is a bet, and otherwise a key does. A key overrules a reader."""
        keyed = self.stakes.get(spot)
        given = None if keyed is None or keyed.source == "carried" else keyed
        if covered is None or (given and given.amount and (covered or spot not in self._seen.wired)):
            return given
        if covered and (read := self._seen.readings.get(spot)) and read.amount:
            return read
        return (keyed or Stake()) if covered else None

    def standing(self) -> dict[Spot, Stake]:
        return {spot: stake for spot in self._seen.covered().union(self.stakes) if (stake := self.stake(spot))}

    # Keys

    def key(self, spot: Spot, given: Stake, *, for_next_chips: bool) -> Stake:
        """With no amount, one that was keyed earlier stays."""
        earlier = self.stakes.get(spot)
        stake = earlier if given.amount is None and earlier and earlier.source != "carried" else given
        self.stakes[spot], self.given_ms[spot] = stake, self._out.now_ms
        self._note_whose(spot, is_for_next_chips=for_next_chips)
        return stake

    def key_early(self, spot: Spot, stake: Stake | None) -> None:
        """Keys a stake for the coming round while the last is being paid. None takes it back."""
        self._note_whose(spot, is_for_next_chips=stake is not None)
        if stake:
            self.early[spot], self.given_ms[spot] = stake, self._out.now_ms
        else:
            del self.early[spot]

    def _note_whose(self, spot: Spot, *, is_for_next_chips: bool) -> None:
        """A stake that is keyed for the next round outlasts the clearing of the last round's chips."""
        (self.for_next_chips.add if is_for_next_chips and spot in self.old_chips else self.for_next_chips.discard)(spot)

    def take_back_all(self, sender: Sender) -> None:
        for spot, stake in self.stakes.items():
            if stake.source != "carried":
                self._out.emit(self.cleared(spot, sender))
        self.stakes = {}

    # Amounts that no longer hold

    def follow_a_reading(self, spot: Spot, was: int | None, seen_ms: int, *, was_open: bool) -> bool:
        """Drops a keyed amount whose chips changed while their spot was open, and says whether it did."""
        amount = self._seen.amount_on(spot)
        is_as_keyed = amount == (self.early.get(spot) or self.stakes.get(spot, Stake())).amount
        if amount and amount != was and is_as_keyed:
            self.for_next_chips.discard(spot)  # These are the chips that it was keyed for.
        if not (was and amount) or was == amount or spot in self.for_next_chips:
            return False
        is_early = spot in self.early
        keyed = self.early if is_early else self.stakes
        given, source = keyed.get(spot, Stake())
        came_after_the_key = seen_ms >= self.given_ms.get(spot, 0)
        if given in (None, amount) or source == "carried" or not ((is_early or was_open) and came_after_the_key):
            return False
        del keyed[spot]
        self.announce_dropped(spot, given, early=is_early)
        return True

    def chips_have_left(self, spot: Spot, *, is_open: bool) -> None:
        keyed = self.stakes.get(spot)
        self.old_chips.discard(spot)
        if spot in self.for_next_chips:
            self.for_next_chips.remove(spot)
            return
        if early := self.early.pop(spot, None):
            self._out.emit(self.cleared(spot), round_=self._out.round + 1)
            self.announce_dropped(spot, early.amount, early=True)
        if keyed and keyed.source != "carried" and is_open:
            del self.stakes[spot]
            self._out.emit(self.cleared(spot))
            self.announce_dropped(spot, keyed.amount)

    def drop_amounts(self, game: AnyGame | None) -> None:
        """Drops those outside the game's limits, or with no game all. A bet stays, since its chips will be dealt to."""
        for spot, (amount, source) in list(self.stakes.items()):
            if amount and (game is None or game.check_opening(spot, amount)):
                self.stakes[spot] = Stake()
                if source == "carried":
                    del self.stakes[spot]
                self.announce_dropped(spot, amount)

    def drop_other_spots(self, game: AnyGame) -> None:
        """Drops the bets on any spot that a new config has taken away."""
        for spot in [spot for spot in self.stakes if spot.name not in game.spec.spot]:
            self.announce_dropped(spot, self.stakes.pop(spot).amount)

    def announce_dropped(self, spot: Spot, amount: int | None, *, early: bool = False) -> None:
        if amount:
            dropped = day_events.AmountDropped(seat=spot.seat, spot=spot.name, amount=amount)
            self._out.emit(dropped, round_=self._out.round + early)

    def cleared(self, spot: Spot, sender: Sender = A_SENSOR) -> events.BetKeyed:
        return events.BetKeyed(do="clear_bet", seat=spot.seat, spot=spot.name, **self._out.signed(sender))

    # From round to round

    def begin_round(self) -> None:
        self.old_chips, self.for_next_chips = set(), set()

    def note_old_chips(self) -> None:
        self.old_chips = self._seen.covered()

    def end_round(self, carried: RoundLog | None) -> None:
        """A stake is carried only where a sensor will tell whether its chips are still there."""
        self.stakes, seen = {}, self._seen
        for spot, (amount, _source) in carried.bets.items() if carried else ():
            has_a_sensor = spot not in seen.readings and seen.sensors.get(spot) is not None
            if carried and amount and has_a_sensor and spot.name in carried.game.spec.opening_spots:
                self.stakes[spot] = Stake(amount, "carried")
        self.stakes, self.early = self.stakes | self.early, {}
        self.given_ms = {spot: ms for spot, ms in self.given_ms.items() if spot in self.stakes}

    def after_the_round(self, carried: RoundLog | None) -> Self:
        """A copy, as these will be once the round that is being paid has ended."""
        then = copy(self)
        then.end_round(carried)
        return then
