"""What really happens on the felt in one round: a script of cards and keys, and what each stack is owed.

The games here are written a second time, as plainly as can be, and share no code with the product.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction

WIRED_KEYS = {"stand": "next", "next": "next", "double": "double", "split": "split", "reveal": "reveal"}


@dataclass(eq=False)
class Step:
    do: str  # "card", "chips", or a command
    card: str | None = None
    up: bool = True  # a card is dealt face up
    turned: bool = False  # a face-down card is turned later
    known: bool = False  # a face-down card that the dealer can key, since a peek has shown it
    in_deal: bool = False
    fields: dict = field(default_factory=dict)  # of a command
    to: int | str | None = None  # the seat that it concerns, or "dealer"
    hand: int = 0  # which of that seat's hands, as they then lie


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
        self.steps.append(Step(do, fields=fields, to=fields.get("seat")))
        return self.steps[-1]

    def settle(self, seat, hand, bet, stake, odds):
        """Odds of 0 push, and of -1 lose."""
        net = stake * Fraction(odds)
        if odds > 0:
            chip = self.limits["smallest_chip"]
            net = (math.ceil if self.limits["rounding"] == "up" else math.floor)(net / chip) * chip
            net = min(net, self.limits["max_payout"] or net)
        self.lines.append((seat, hand, bet, "win" if odds > 0 else "lose" if odds else "push", stake, int(net)))


def lay_out(steps):
    """Each owner's hands as lists of card steps, and the stacks that keys have put beside the bets."""
    hands, doubled, bought = {}, [], []
    for step in steps:
        if step.do == "card" and step.to:
            hands.setdefault(step.to, [[]])[step.hand].append(step)
        elif step.do == "split":
            hands[step.to].insert(step.hand + 1, [hands[step.to][step.hand].pop()])
        elif step.do == "double":
            doubled.append((step.to, step.hand + 1, "double"))
        elif step.do == "buy":
            bought.append((step.to, 1, "purchase"))
    split = [(seat, number, "split") for seat, each in hands.items() for number in range(2, len(each) + 1)]
    return hands, sorted(doubled + bought + split)
