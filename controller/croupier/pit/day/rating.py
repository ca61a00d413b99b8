"""What some rounds say of a player. Amounts are the house's, in minor units of one currency."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Final

from croupier.pit.day.rulebooks import Rulebook
from croupier.words import Words, _, joined

_NO_EDGE: Final = _("The house’s own side bets are left out, since their edge is not known.")


@dataclass(slots=True)
class Rating:
    rounds: int = 0
    unknown_rounds: int = 0  # A stake had no amount in this many. The sums have only the stakes that did.
    win: int = 0
    decisions: int = 0
    followed: int = 0
    assumed: set[Words] = field(default_factory=set)
    _theoretical: float | None = 0
    _first_bets: int = 0
    _rounds_with_first_bets: int = 0

    def add(self, stakes: Mapping[str, int | None], house: int, rules: Rulebook | None, rounds: int = 1) -> None:
        """Adds rounds that each had these stakes, and of which the house won this much in all."""
        self.rounds += rounds
        self.win += house
        self.unknown_rounds += rounds * (None in stakes.values())
        if rules and (first := first_bets(stakes, rules)) is not None:
            self._first_bets += rounds * first
            self._rounds_with_first_bets += rounds
        if not (rules and rules.edges) or self._theoretical is None:
            self._theoretical = None
            return
        for bet, stake in stakes.items():
            if stake and (edge := rules.edges.get(bet)):
                self._theoretical += rounds * stake * float(edge.share)
                if edge.assumes:
                    self.assumed.add(joined([rules.game.spec.title, edge.assumes], " · "))
            elif stake and bet in rules.game.spec.keyed_spots:
                self.assumed.add(_NO_EDGE)

    def judge(self, decisions: list[bool] | None) -> None:
        self.decisions += len(decisions or ())
        self.followed += sum(decisions or ())

    @property
    def average_bet(self) -> int | None:
        return round(self._first_bets / self._rounds_with_first_bets) if self._rounds_with_first_bets else None

    @property
    def theoretical(self) -> int | None:
        """It is None where a round's rules are not known, or no stake's amount was."""
        unknown = self._theoretical is None or (self.unknown_rounds and not self._theoretical)
        return None if unknown else round(self._theoretical or 0)

    def shown(self) -> dict[str, Any]:
        names = ("rounds", "unknown_rounds", "average_bet", "theoretical", "win", "decisions", "followed")
        return {name: getattr(self, name) for name in names} | {"assumed": sorted(self.assumed, key=lambda w: w.en)}


def first_bets(stakes: Mapping[str, int | None], rules: Rulebook) -> int | None:
    """Adds up all that was put down before the first card."""
    amounts = [stake for bet, stake in stakes.items() if bet in rules.first_bets]
    return None if None in amounts else sum(filter(None, amounts))
