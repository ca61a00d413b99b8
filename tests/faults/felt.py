"""What really happens on the felt in one round: a script of cards and keys, and what each stack is owed.

The games here are written a second time, as plainly as can be, and share no code with the product.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass
class Step:
    do: str  # "card", "chips", or a command
    card: str | None = None
    up: bool = True  # a card is dealt face up
    turned: bool = False  # a face-down card is turned later
    known: bool = False  # a face-down card that the dealer can key, since a peek has shown it
    in_deal: bool = False
    fields: dict = field(default_factory=dict)  # of a command


@dataclass
class Script:
    limits: dict  # smallest_chip, rounding and max_payout, in minor units
    bets: dict  # "1.main" to its amount
    steps: list = field(default_factory=list)
    lines: list = field(default_factory=list)  # (seat, hand, bet, outcome, stake, net)

    def card(self, value, **how):
        self.steps.append(Step("card", value, **how))
        return self.steps[-1]

    def key(self, do, **fields):
        self.steps.append(Step(do, fields=fields))

    def settle(self, seat, hand, bet, stake, odds):
        """Odds of 0 push, and of -1 lose."""
        net = stake * Fraction(odds)
        if odds > 0:
            chip = self.limits["smallest_chip"]
            net = (math.ceil if self.limits["rounding"] == "up" else math.floor)(net / chip) * chip
            net = min(net, self.limits["max_payout"] or net)
        self.lines.append((seat, hand, bet, "win" if odds > 0 else "lose" if odds else "push", stake, net))
