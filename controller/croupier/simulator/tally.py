"""The sums that a simulation keeps. Their size does not depend on the number of rounds."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from croupier.games.spec import GameSpec
from croupier.messages.events import Line

Z_95: Final = 1.959964


class CountedBet(NamedTuple):
    """The bet towards whose edge a line counts."""

    bet: str
    is_first_stake: bool  # An edge is a share of the first stakes, and not of what decisions add to them.


def headings_of(spec: GameSpec) -> dict[str, CountedBet]:
    """A keyed bet has none, since the table does not know what wins it."""
    found = {
        spot.name: CountedBet(spot.requires, False)
        if spot.declined_by and spot.requires
        else CountedBet(spot.name, True)
        for spot in spec.spots
        if not spot.pays
    }
    for stack in spec.stacks:  # Another bettor's insurance is counted with the seats' own.
        found[stack.name] = (
            found[stack.matches] if stack.matches in spec.spot else CountedBet(spec.spot_of(stack.name), False)
        )
    return found


@dataclass(slots=True)
class BetSums:
    """One bet's stakes and the house's takings are summed by round, since a round's seats share a dealer's hand."""

    rounds: int = 0
    staked: int = 0
    kept: int = 0
    staked_squared: int = 0
    kept_squared: int = 0
    product: int = 0

    def add(self, staked: int, kept: int) -> None:
        self.merge(BetSums(1, staked, kept, staked * staked, kept * kept, staked * kept))

    def merge(self, other: "BetSums") -> None:
        self.rounds += other.rounds
        self.staked += other.staked
        self.kept += other.kept
        self.staked_squared += other.staked_squared
        self.kept_squared += other.kept_squared
        self.product += other.product

    @property
    def edge(self) -> float:
        return self.kept / self.staked

    @property
    def margin(self) -> float | None:
        """Half the 95% interval of a ratio estimate. None where there is no spread to judge by."""
        edge = self.edge
        residue = self.kept_squared - 2 * edge * self.product + edge * edge * self.staked_squared
        if self.rounds < 2 or residue <= 0:
            return None
        return Z_95 * math.sqrt(residue * self.rounds / (self.rounds - 1)) / self.staked


@dataclass(slots=True)
class Tally:
    rounds: int = 0
    keys: int = 0
    stake_keys: int = 0  # The stakes would add these keys, if the dealer keyed each that no reader counts.
    bets: defaultdict[str, BetSums] = field(default_factory=lambda: defaultdict(BetSums))
    hands: Counter[str] = field(default_factory=Counter)

    def count(self, lines: Iterable[Line], headings: Mapping[str, CountedBet], hands: Iterable[str]) -> None:
        """Adds one round. A line that has no heading is left out."""
        staked, kept = defaultdict[str, int](int), defaultdict[str, int](int)
        for line in lines:
            if heading := headings.get(line.bet):
                kept[heading.bet] -= line.net or 0
                staked[heading.bet] += (line.stake or 0) * heading.is_first_stake
        for bet, amount in staked.items():
            self.bets[bet].add(amount, kept[bet])
        self.hands.update(hands)
        self.rounds += 1

    def merge(self, other: "Tally") -> None:
        self.rounds += other.rounds
        self.keys += other.keys
        self.stake_keys += other.stake_keys
        self.hands += other.hands
        for bet, sums in other.bets.items():
            self.bets[bet].merge(sums)
