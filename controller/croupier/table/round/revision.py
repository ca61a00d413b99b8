"""What a supervisor's revision of a settled round owes each seat."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from croupier.games.terms import Result
from croupier.messages.state import Layout
from croupier.money import Limits
from croupier.table.outgoing import Sender
from croupier.table.round.payouts import price


@dataclass(slots=True)
class Revision:
    """One that is under way. It may take several commands to make the round complete again."""

    paid: Sequence[Result]  # what the round came to before it
    layout: Layout  # and how it lay
    sender: Sender
    reason: str

    def differences(self, results: Sequence[Result], limits: Limits) -> dict[int, int | None]:
        """For each seat whose lines have changed, what goes to the player. None where a stake is unknown."""
        stakes = {result[:3]: result.stake for result in results}
        # An amount that is given only now was on the cloth all along, and was paid at the odds that were shown.
        before = [
            each._replace(stake=stakes.get(each[:3], each.stake)) if each.stake.amount is None else each
            for each in self.paid
        ]
        nets: defaultdict[int, list[int | None]] = defaultdict(list)
        for sign, these, those in ((1, results, before), (-1, before, results)):
            for result in these:
                if result not in those:
                    net = price("", result, limits).net
                    nets[result.seat].append(net and sign * net)
        totals = {seat: None if None in each else sum(filter(None, each)) for seat, each in sorted(nets.items())}
        return {seat: total for seat, total in totals.items() if total != 0}
