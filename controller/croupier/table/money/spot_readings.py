"""What the sensors and the chip readers now say of each bet spot."""

from collections.abc import Iterable, Mapping
from typing import Final

from croupier.games.game import AnyGame
from croupier.games.terms import Spot, Stake

STEADY_MS: Final = 3000  # Chips that are back as they were within this time were only being handled.
LONGEST_LAG_MS: Final = 2000


class SpotReadings:
    def __init__(self) -> None:
        self.sensors: dict[Spot, bool | None] = {}  # Whether each spot is covered, or None while that is unknown.
        self.last_seen: dict[Spot, bool] = {}  # What each sensor said before that. It outlasts a lost link.
        self.wired: set[Spot] = set()  # The spots that have a sensor. A reader stands in for one on the others.
        self.readings: dict[Spot, Stake] = {}  # What a reader or a platform last found on each spot.
        self.lag_ms = 0  # The longest that a reading has taken to become steady.

    def covered(self) -> set[Spot]:
        return {spot for spot, on in self.sensors.items() if on}

    def was_covered(self, spot: Spot) -> bool:
        """It goes by the last word from the sensor, even if that has since been lost."""
        on = self.sensors.get(spot)
        return bool(self.last_seen.get(spot) if on is None else on)

    def amount_on(self, spot: Spot) -> int | None:
        """It is None with no reader, or with one that cannot say."""
        return reading.amount if (reading := self.readings.get(spot)) else None

    def within_limits(self, spot: Spot, stake: Stake, game: AnyGame, bets: Mapping[Spot, Stake]) -> Stake:
        """A stack that was read is in play whatever it holds, but for no more than the maximum."""
        if stake.amount is None or stake is not self.readings.get(spot):
            return stake
        return stake._replace(amount=min(stake.amount, limits_beside(spot, game, bets)[1]))

    def sense(self, spot: Spot, on: bool | None) -> None:
        if (was := self.sensors.get(spot)) is not None:
            self.last_seen[spot] = was
        self.sensors[spot] = on

    def read(self, spot: Spot, reading: Stake, age_ms: int) -> None:
        self.readings[spot] = reading
        self.lag_ms = min(max(self.lag_ms, age_ms), LONGEST_LAG_MS)

    def rewire(self, spots: Iterable[Spot]) -> None:
        """At a start, nothing is known of any sensor."""
        self.last_seen |= {spot: on for spot, on in self.sensors.items() if on is not None}
        self.sensors = dict.fromkeys(spots)


def limits_beside(spot: Spot, game: AnyGame, bets: Mapping[Spot, Stake]) -> tuple[int, int]:
    """The least and the most for a spot, which for a later bet follow from the seat's other bets."""
    declared = game.spec.spot[spot.name]
    if not (declared.share and declared.requires):
        return game.limits_of(spot)
    follows = Spot(spot.seat, declared.requires)
    required = bets.get(follows, Stake()).amount
    most = (required or game.limits_of(follows)[1]) * declared.share[0] // declared.share[1]
    return most if declared.declined_by and required else 1, most
