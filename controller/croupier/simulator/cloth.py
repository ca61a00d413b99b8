"""What hands do on the cloth so that the table sees it, and the keys that are left where nothing can."""

from collections.abc import Sequence
from typing import NamedTuple

from croupier.games.spec import SignKind
from croupier.games.terms import Matchable, Move, Spot, Stake, stake_on
from croupier.simulator.acts import BARE, CARD, COVERED, Act, Deed, Lay
from croupier.table.round.record import RoundLog
from croupier.table.table import Table


class Cloth(NamedTuple):
    """It goes by the sensors and readers that answer now, so a lost one gives its key back."""

    table: Table

    @property
    def sees(self) -> bool:
        return self.table.sensors.in_use or bool(self.table.bets.seen.readings)

    # Chips

    def bet(self, bet: Act) -> list[Deed]:
        spot, log = Spot(bet.seat or 0, bet.spot or ""), self.table.rounds.log
        if self._reading(spot) is not None:
            by_rule = log and stake_on(spot, log.bets | {spot: Stake()}, log.game.spec).amount
            return [Lay(str(spot), bet.amount or by_rule or self.table.rounds.game.limits.min_bet)]
        if self.table.bets.seen.sensors.get(spot) is None:
            return [bet]
        return [Lay(str(spot), COVERED), *[bet] * bool(bet.amount)]  # A sensor tells all but the amount.

    def follow(self, chance: Matchable) -> list[Deed]:
        spot = Spot(*chance.match[:2])
        return [*self._add_to(spot, chance.stake.amount), Act("follow", *spot)]

    def payments(self) -> list[Lay]:
        """Makes each stack what it should be once it is paid or collected, where it is not so yet."""
        return [
            Lay(str(spot), check.expected)
            for spot, check in self.table.accounts.checks.items()
            if check.is_open
            and not check.left
            and check.expected is not None
            and check.now not in (None, check.expected)
        ]

    def sweep(self, *, opening_bets: bool) -> list[Lay]:
        """Clears away the cards and the chips of a round that is over."""
        bets, opening = self.table.bets, self.table.rounds.game.spec.opening_spots
        spots = bets.seen.covered() | {spot for spot, read in bets.seen.readings.items() if read.amount}
        return [
            Lay(str(spot), BARE) for spot in sorted(spots) if opening_bets or spot.name not in opening
        ] + self.pick_up()

    def pick_up(self) -> list[Lay]:
        return [Lay(place, BARE) for place, covered in self.table.sensors.levels.items() if covered]

    # Play

    def tuck(self, log: RoundLog) -> list[Lay]:
        """The card that ended the deal goes face down in its place."""
        return self._sign(log, "face_down", None, COVERED) if log.guarding else []

    def play(self, log: RoundLog, passes: Sequence[Move], move: Move) -> list[Deed]:
        """`passes` have been made on the felt and not keyed. A card's seat is given, unless it is for no seat."""
        spec, keys = log.game.spec, [Act(each.do, each.seat) for each in passes]
        key, declared = Act(move.do, move.seat, move.spot, card=move.card), spec.decision.get(move.do)
        if move.do == "bet":
            return [*keys, *self.bet(key)]
        if move.do in spec.declines:
            return [*keys, *(self._give_up(log, move) or [key])]
        if declared and declared.turns:
            signs = self._sign(log, "face_down", None, BARE) + self._sign(log, "turned", None, COVERED)
            return [*signs, *[key] * (len(signs) < 2 or log.game.peeks)] if signs else [*keys, key]
        if move.seat is None:
            return [*keys, CARD if move.do == CARD.do else key]
        stack, chips = self._add_stack(log, move.seat, move.do), self._chips(log, move.seat, move.do)
        following = self._following_by_chips(log, move.seat) if chips else []
        if move.do != CARD.do and (not chips or len(following) < len(_followers(log, move.seat))):
            return [*keys, *stack, key]  # A bettor whom no reader sees can follow only a decision that was keyed.
        lands = self._sign(log, "card", move.seat, COVERED)
        shown = lands or all(each.seat is None for each in passes)  # The card itself closes the spots that are open.
        return [*keys * (not shown), *stack, *following, *chips, CARD, *lands]

    def _sign(self, log: RoundLog, kind: SignKind, seat: int | None, amount: int) -> list[Lay]:
        """Gives nothing, unless a sensor would see the change."""
        if self.table.sensors.level(kind, seat) is not (amount == BARE):
            return []
        spec = log.game.spec
        return [Lay(f"{seat or spec.bank}.{sign.name}", amount) for sign in spec.signs if sign.kind == kind]

    def _chips(self, log: RoundLog, seat: int, decision: str) -> list[Lay]:
        """They speak only for a seat's first decision."""
        place = f"{seat}.{decision}"
        is_seen = self.table.sensors.levels.get(place) is False
        return [Lay(place, COVERED)] if is_seen and not log.hits_of(seat) and not any(log.round.stacks(seat)) else []

    def _add_stack(self, log: RoundLog, seat: int, decision: str) -> list[Lay]:
        spot = Spot(seat, log.game.spec.spots[0].name)
        return self._add_to(spot, log.bets[spot].amount) if decision in log.game.spec.stack else []

    def _following_by_chips(self, log: RoundLog, seat: int) -> list[Lay]:
        return [lay for spot in _followers(log, seat) for lay in self._add_to(spot, log.bets[spot].amount)]

    def _add_to(self, spot: Spot, amount: int | None) -> list[Lay]:
        """The chips go on the spot's reader, or beside it once the dealer has begun to clear that spot."""
        reading = self._reading(spot)
        return [Lay(str(spot), reading + (amount or 0))] if reading and spot not in self.table.accounts.checks else []

    def _give_up(self, log: RoundLog, move: Move) -> list[Deed]:
        """The dealer takes the seat's chips away."""
        spec, sensors = log.game.spec, self.table.bets.seen.sensors
        required = Spot(move.seat or 0, spec.spot[spec.declines[move.do]].requires or "")
        if not sensors.get(required):
            return []
        return [Lay(str(spot), BARE) for spot in log.bets if spot.seat == move.seat and sensors.get(spot)]

    def _reading(self, spot: Spot) -> int | None:
        """Gives None unless a reader is counting it, and its sensor, if it has one, answers."""
        bets = self.table.bets
        counted = (
            spot in bets.seen.readings
            and bets.seen.readings[spot].source == "chips"
            and bets.seen.sensors.get(spot) is not None
        )
        return bets.seen.readings[spot].amount if counted else None


def _followers(log: RoundLog, seat: int) -> list[Spot]:
    return [Spot(seat, name) for name in log.game.spec.other_bettors.values() if (seat, name) in log.bets]
