"""What the sensors see, and what has been keyed for the spots."""

from dataclasses import dataclass, field

from croupier.games.terms import Spot, Stake


@dataclass(slots=True)
class Felt:
    """Spots are keyed by name, such as "1.main", so that a checkpoint can hold them."""

    sensors: dict[str, bool | None] = field(default_factory=dict)  # each wired spot; None while unknown
    keyed: dict[str, Stake] = field(default_factory=dict)

    def sensor(self, spot: Spot) -> bool | None:
        return self.sensors.get(str(spot))

    def stake(self, spot: Spot) -> Stake | None:
        """The bet on a spot. A working sensor decides whether there is one, and otherwise a key does."""
        name = str(spot)
        sensed, keyed = self.sensors.get(name), self.keyed.get(name)
        if sensed is None:
            return None if keyed is None or keyed.source == "carried" else keyed
        return (keyed or Stake()) if sensed else None

    def covered(self) -> set[Spot]:
        return {Spot.parse(name) for name, on in self.sensors.items() if on}

    def bets(self) -> dict[Spot, Stake]:
        spots = self.covered().union(map(Spot.parse, self.keyed))
        return {spot: stake for spot in spots if (stake := self.stake(spot))}
