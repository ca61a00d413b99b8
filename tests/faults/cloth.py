"""What the sensors and readers under the cloth report, and when, as a blackjack script is dealt and paid.

The dealer presses a key only where the manual says that the wired sensors cannot do without it.
"""

from dataclasses import dataclass
from itertools import takewhile

from tests.faults import plain_blackjack as plain
from tests.faults.felt import WIRED_KEYS, lay_out

HOLE, TURNED = "dealer.hole", "dealer.turned"


@dataclass(eq=False)
class Happening:
    at_ms: int
    kind: str  # "card", "key", "sensor", or "chips", which changes what lies on a seat's antenna
    name: str | int | None = None  # of the key or the sensor, or the seat
    value: object = None  # the card's step, the sensor's level, or the chips added; None takes them all
    why: str = ""


class Cloth:
    """`wired` names the sensors. With `on_antenna`, doubles and splits lie where the seat's reader counts them."""

    def __init__(self, script, rules, wired, pace, *, on_antenna):
        self.script, self.rules, self.wired, self.pace, self.on_antenna = script, rules, wired, pace, on_antenna
        self.happenings, self.now_ms, self.unpaid = [], 0, sorted(script.lines, reverse=True)
        self.up = plain.value(next(step.card for step in script.steps if step.to == "dealer"))
        self.peeks = self.up in {"none": (), "ace": (11,), "ace_and_ten": (10, 11)}[rules["peek"]]
        self.cleared = self.up < 10  # the dealer is known to have no blackjack
        self.dealt_ms = self.turned_ms = 0
        self.place_bets()
        self.began_ms = self.now_ms
        for at, step in enumerate(script.steps):
            self.take(step, script.steps[:at], script.steps[at + 1 :])
        self.ended_ms = self.now_ms
        self.pay(self.unpaid)
        self.sweep()

    def add(self, kind, name=None, value=None, why="", at_ms=None):
        if kind != "sensor" or name in self.wired:
            self.happenings.append(Happening(self.now_ms if at_ms is None else at_ms, kind, name, value, why))

    def spend(self, median_ms, spread=0.4):
        self.now_ms += self.pace.about(median_ms, spread)

    def place_bets(self):
        for spot, amount in self.script.bets.items():
            self.spend(500)
            self.add("sensor", spot, True)
            self.add("chips", int(spot[0]), amount)

    # Play

    def take(self, step, before, after):
        self.now_ms += self.pace.before(step, before[-1] if before else None)
        if step.do == "card":
            self.deal(step, before, after)
        elif step.do == "chips":
            self.add("sensor", f"{step.to}.insurance", True)
        elif step.do == "reveal":
            self.turn()
        elif step.do in ("double", "split"):
            self.put_down(step, before)
        elif step.do == "next" and self.peeks:
            self.peek(after)
        elif not self.goes_without_saying(step, before, after):
            self.add("key", WIRED_KEYS[step.do])

    def deal(self, step, before, after):
        self.add("card", value=step)
        if step.in_deal and after[0].in_deal:
            return
        self.now_ms += self.pace.rng.randint(400, 750)  # to land, and for its sensor to settle
        if step.in_deal:
            self.dealt_ms = self.now_ms
            if not step.up:
                self.add("sensor", HOLE, True)
            if self.up == 10 and self.peeks:
                self.peek(after)
            elif self.cleared and self.pace.rng.random() < 0.5:
                self.pay([line for line in self.unpaid if _is_blackjack(self.script, line[0])])
        elif step.to != "dealer":
            if _is_first(step, before):
                self.add("sensor", f"{step.to}.hit", True)
            if plain.count([card.card for card in lay_out([*before, step])[0][step.to][step.hand]])[0] > 21:
                self.collect_bust(step)

    def peek(self, after):
        self.spend(800)
        self.add("sensor", HOLE, False, "peek")
        self.spend(1000)
        self.add("sensor", HOLE, True, "peek")
        self.spend(500)
        if self.up == 11:
            self.add("key", "next")
        self.cleared = not any(step.known for step in self.script.steps)
        if self.cleared:
            self.pay([line for line in self.unpaid if line[2] == "insurance"])

    def put_down(self, step, before):
        """A seat's first chips go down at any time after the deal."""
        first, name = _is_first(step, before), f"{step.to}.{step.do}"
        at_ms = self.pace.rng.randint(self.dealt_ms, self.now_ms) if first else self.now_ms
        self.add("sensor", name, True, "" if first else "again", at_ms)
        if self.on_antenna:
            self.add("chips", step.to, self.script.bets[f"{step.to}.main"], at_ms=at_ms)
        if not (first and name in self.wired):
            self.add("key", WIRED_KEYS[step.do])

    def turn(self):
        signs = self.turning_signs
        self.turned_ms = self.now_ms
        if self.rules["hole_card"]:
            self.add("sensor", HOLE, False)
            self.spend(500, 0.25)
            self.add("sensor", TURNED, True)
        if signs < 2 or self.rules["peek"] != "none":
            self.spend(400)
            self.add("key", "reveal")

    @property
    def turning_signs(self):
        return len({HOLE, TURNED} & self.wired) * self.rules["hole_card"]

    def goes_without_saying(self, step, before, after):
        """Of a stand or the close of insurance: whether what is next done on the cloth will show it."""
        passed = list(takewhile(lambda each: each.do == "stand", after))
        then = after[len(passed)]
        if then.do == "reveal":
            return self.turning_signs > 0
        needed = {f"{then.to}.hit"} | ({f"{then.to}.{then.do}"} if then.do != "card" else set())
        return _is_first(then, [*before, step, *passed]) and needed <= self.wired

    # Chips

    def collect_bust(self, step):
        """A double or a split that the dealer's blackjack would give back stays until that is known."""
        all_go = self.cleared or self.rules["dealer_blackjack_takes"] == "all"
        lines = [line for line in self.unpaid if line[:2] == (step.to, step.hand + 1) and line[2] != "insurance"]
        self.pay([line for line in lines if all_go or line[2] == "main"])
        if step.hand == 0:
            self.add("sensor", f"{step.to}.hit", False, "swept")

    def pay(self, lines):
        for line in list(lines):
            seat, _hand, bet, outcome, stake, net = line
            self.unpaid.remove(line)
            self.spend(1200)
            counted = bet == "main" or (self.on_antenna and bet != "insurance")
            if counted and net > stake:  # the odd chips come separately
                self.add("chips", seat, stake, "part")
                self.spend(800)
                self.add("chips", seat, net - stake, "win")
            elif counted and net:
                self.add("chips", seat, net, outcome)
            if outcome == "lose" and not (bet == "main" and self.on_antenna and self.has_more(seat)):
                self.add("sensor", f"{seat}.{bet}", False, "swept")

    def has_more(self, seat):
        return any(line[0] == seat and line[2] in ("double", "split") for line in self.script.lines)

    def sweep(self):
        self.spend(2000)
        for name in sorted({each.name for each in self.happenings if each.kind == "sensor"}):
            self.add("sensor", name, False, "swept")
        for spot in self.script.bets:
            self.add("chips", int(spot[0]))


def _is_first(step, before):
    """Of all that its seat does after the deal, but for the chips that a card answers."""
    own = [each for each in before if each.to == step.to and not each.in_deal and each.do != "chips"]
    return not [each for each in own if step.do != "card" or each.do == "card"]


def _is_blackjack(script, seat):
    return plain.count([step.card for step in script.steps if step.in_deal and step.to == seat])[0] == 21
