"""What a supervisor's revision of a settled round owes each bettor."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from croupier.games.terms import Result
from croupier.messages.events import Adjustment
from croupier.messages.state import Layout
from croupier.money import Limits
from croupier.table.outgoing import Position, Sender
from croupier.table.round.payouts import price


@dataclass(slots=True)
class Revision:
    """A revision that is under way. It may take several commands to make the round complete again."""

    paid: Sequence[Result]  # What the round came to before it.
    layout: Layout  # How the round lay before it.
    sender: Sender
    reason: str
    keyed_win: bool = False  # It is only a keyed bet's win, which came after settlement.

    def differences(self, results: Sequence[Result], limits: Limits) -> list[Adjustment]:
        """What goes to each bettor whose lines have changed. The amount is None where a stake is unknown."""
        stakes = {result[:3]: result.stake for result in results}
        # An amount that is given only now was on the cloth all along, and was paid at the odds that were shown.
        before = [
            each._replace(stake=stakes.get(each[:3], each.stake)) if each.stake.amount is None else each
            for each in self.paid
        ]
        nets: defaultdict[Position, list[int | None]] = defaultdict(list)
        cage: defaultdict[Position, int] = defaultdict(int)
        for sign, these, those in ((1, results, before), (-1, before, results)):
            for result in these:
                if result not in those:
                    line, whose = price("", result, limits), Position(result.seat, result.bettor)
                    nets[whose].append(line.net and sign * line.net)
                    cage[whose] += sign * line.cage
        totals = {whose: None if None in each else sum(filter(None, each)) for whose, each in nets.items()}
        return [
            Adjustment(seat=whose.seat, amount=totals[whose], bettor=whose.bettor, cage=cage[whose])
            for whose in sorted(totals, key=lambda whose: (whose.seat, whose.bettor != "seat", whose.bettor))
            if totals[whose] != 0 or cage[whose]
        ]
