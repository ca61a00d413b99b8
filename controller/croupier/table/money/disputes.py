"""Bets on which a spot's sensor and its chip reader disagreed when the first card was drawn.

A reader lags, so at that moment the sensor is believed. If the reader then keeps to its word, it was the sensor that
missed the chips or flickered. A bet that is dealt cards is left alone, since the deal's count checks it.
"""

from typing import Final

from croupier.games.terms import Spot
from croupier.table.alarms import Alarms
from croupier.table.money.bets import Bets
from croupier.table.money.stacks import Stacks
from croupier.table.round.open_round import OpenRound

_WAIT_MS: Final = 2500  # By then a reader has reported chips that left just before the card.
_FLICKER_MS: Final = 1000  # A hand that passed over a sensor has gone by then.


class Disputes:
    def __init__(self, bets: Bets, stacks: Stacks, alarms: Alarms) -> None:
        self._bets, self._stacks, self._alarms = bets, stacks, alarms
        self._round: OpenRound | None = None
        self._on_a_readers_word: set[Spot] = set()  # The reader may still take these back.
        self.deadline_ms: int | None = None  # It is set while a bet is disputed, and nothing is paid before it.

    def follow(self, live: OpenRound | None, now_ms: int) -> None:
        was_waiting, self.deadline_ms = self.deadline_ms is not None, None
        if live is not self._round:
            self._round, self._on_a_readers_word = live, set()
        if live is None or not self._bets.seen.readings:
            return
        closed_ms = self._bets.closed_at(Spot(1, live.log.game.spec.spots[0].name), live.log)
        is_decided = now_ms >= closed_ms + _WAIT_MS and not was_waiting
        if is_decided and not self._on_a_readers_word:
            return
        for spot, amount in self._disputed(live):
            if amount:
                self._judge_a_missed_bet(spot, amount, live, now_ms, due_ms=closed_ms + _WAIT_MS)
            else:
                self._judge_a_bare_spot(spot, live, may_be_a_flicker=now_ms < closed_ms + _FLICKER_MS)

    def _judge_a_missed_bet(self, spot: Spot, amount: int, live: OpenRound, now_ms: int, due_ms: int) -> None:
        """The reader found chips that are not in play. They count once the sensor agrees, or the wait is over."""
        covered = self._bets.seen.sensors.get(spot)
        if now_ms < due_ms and not (covered and self._keeps_its_word(spot, amount)):
            self.deadline_ms = due_ms
        elif self._keeps_its_word(spot, amount):
            self._on_a_readers_word.add(spot)
            self._overrule(spot, live, covered=True, is_suspect=covered is False)

    def _judge_a_bare_spot(self, spot: Spot, live: OpenRound, *, may_be_a_flicker: bool) -> None:
        """The reader found no chips for a bet that is in play. It is dropped only if the sensor is bare too.

        A sensor that stays covered for longer than a flicker may be under chips whose tags are dead.
        """
        if self._bets.seen.sensors.get(spot) is not False or not self._keeps_its_word(spot, 0):
            return
        if spot in self._on_a_readers_word:
            self._overrule(spot, live, covered=False, is_suspect=False)
        elif may_be_a_flicker:
            self._overrule(spot, live, covered=False, is_suspect=True)

    def _keeps_its_word(self, spot: Spot, amount: int) -> bool:
        """A reader that is lost has not taken its word back."""
        return self._bets.seen.amount_on(spot) in (amount, None)

    def _overrule(self, spot: Spot, live: OpenRound, *, covered: bool, is_suspect: bool) -> None:
        if self._bets.overrule_the_sensor(spot, live, covered=covered):
            self._stacks.restate(spot)
        if is_suspect:
            self._alarms.suspect(str(spot))

    def _disputed(self, live: OpenRound) -> list[tuple[Spot, int]]:
        """Each such spot, with what its reader found there at the first card."""
        bets, seen, spec = self._bets, self._bets.seen, live.log.game.spec
        dealt_to = [each.name for each in spec.spots if spec.needs_a_bet and not (each.requires or each.pays)]

        def decides_the_deal(spot: Spot) -> bool:
            """Whether its seat is dealt cards on this bet alone, as it is on pair plus with no ante."""
            return spot.name in dealt_to and (spot.name == dealt_to[0] or (spot.seat, dealt_to[0]) not in live.log.bets)

        return [
            (spot, amount)
            for spot, reading in seen.readings.items()
            if spot in seen.wired and reading.source != "platform"
            if spot.name in spec.opening_spots and not decides_the_deal(spot)
            if (amount := bets.read_at_close(spot)) is not None and (amount > 0) != (spot in live.log.bets)
        ]
