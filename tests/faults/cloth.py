"""What is done on the cloth, and when, as a script is dealt and paid, and how long the table takes to hear of it.

The dealer goes by the felt and never waits for the table. A key is pressed only where the manual says that the wired
sensors cannot do without it.
"""

from dataclasses import dataclass
from itertools import takewhile

from tests.faults import plain_blackjack as plain
from tests.faults.felt import WIRED_KEYS, Step, lay_out

HOLE, TURNED = "dealer.hole", "dealer.turned"
SEATS = range(1, 8)
SPOTS = [f"{seat}.{spot}" for spot in ("main", "insurance") for seat in SEATS]
SIGNS = [HOLE, TURNED, *(f"{seat}.{sign}" for sign in ("hit", "double", "split") for seat in SEATS)]
ANSWER_MS = 40  # A reader takes this long to answer a request.


@dataclass(eq=False, slots=True)
class Happening:
    """Its kind is one of these.

    - "card" and "step": the script's step comes about on the felt. The shoe reads a card.
    - "key": a wired key. "screen", "platform" and "early", which is a platform's too: a command, with its fields.
    - "sensor": the value is its level. While a "flicker" is on, that sensor reads the opposite.
    - "chips": the value is added to a spot that has a reader, and None takes all. "unread" hides that much from it.
    - "look": the dealer has paid, and expects the screen to have a result.
    """

    at_ms: int
    kind: str
    name: str | None = None  # Of the key, the command, the sensor or the spot.
    value: object = None
    step: Step | None = None  # The step that it belongs to.
    why: str = ""
    lag_ms: int = 0
    heard: bool = True


class Cloth:
    def __init__(self, house, script, pace, draw):
        self.house, self.script, self.pace, self.rng, self.draw = house, script, pace, pace.rng, draw
        self.rules, self.wired = house.rules, house.wired
        self.happenings, self.now_ms, self.unpaid = [], 0, sorted(script.lines, reverse=True)
        self.remedies = []  # For each fault: the happening after which it can be mended, and the manual's command.
        self.passed_over = None  # A card that the dealer gives as soon as its lack is pointed out.
        self.resumes_by_reflex = False
        self.dealt = Step("dealt")
        self.dealt_ms = self.turned_ms = 0
        self.burn = self.add("card", step=Step("card", draw(), up=False))
        self.bets = [self.place_bet(spot, amount) for spot, amount in script.bets.items()]
        self.began_ms = self.now_ms
        for at, step in enumerate(script.steps):
            self.now_ms += pace.before(step, script.steps[at - 1] if at else None)
            self.add("card" if step.do == "card" else "step", step=step)
            self.take(step, script.steps[:at], script.steps[at + 1 :])
        self.ended_ms = self.now_ms
        self.pay(self.unpaid)
        self.spend(1500)
        self.add("look")
        self.sweep()

    def add(self, kind, name=None, value=None, *, at_ms=None, **more):
        """Gives the happening, unless there is no device for it."""
        if name not in {"sensor": self.wired, "chips": self.house.readers}.get(kind, [name]):
            return None
        if kind == "chips":  # The next request sees them, and the one after that makes the reading steady.
            more["lag_ms"] = self.rng.randrange(self.house.pass_ms) + self.house.pass_ms + ANSWER_MS
        self.happenings.append(Happening(self.now_ms if at_ms is None else at_ms, kind, name, value, **more))
        return self.happenings[-1]

    def spend(self, median_ms, spread=0.4):
        self.now_ms += self.pace.about(median_ms, spread)

    def delay(self, from_ms, ms):
        """Puts off all that happens from then on."""
        for each in self.happenings:
            each.at_ms += ms * (each.at_ms >= from_ms)

    def find(self, kind, test=lambda each: True):
        return sorted((each for each in self.happenings if each.kind == kind and test(each)), key=lambda e: e.at_ms)

    def card_after(self, at_ms):
        return next(iter(self.find("card", lambda each: each.at_ms > at_ms)), None)

    @property
    def deal(self):
        return self.find("card", lambda each: each.step.in_deal)

    def place_bet(self, spot, amount):
        """Where no reader sees the stake, a platform sends it."""
        self.spend(500)
        step = Step("bet", to=int(spot[0]), fields={"seat": int(spot[0]), "spot": spot[2:], "amount": amount})
        self.put(spot, amount, step)
        if spot not in self.house.readers:
            self.add("platform", "bet", step.fields, step=step)
        return step

    def put(self, spot, amount, step, **how):
        self.add("sensor", spot, True, step=step, **how)
        self.add("chips", spot, amount, step=step, **how)

    def take(self, step, before, after):
        """Baccarat is only cards."""

    def end_deal(self):
        if self.house.deal_needs_a_key:
            self.spend(700)
            self.add("step", step=self.dealt)
            self.add("key", "next", step=self.dealt)
        self.dealt_ms = self.now_ms

    def spot_of(self, line):
        """Where a line's chips lie."""
        return f"{line[0]}.{line[2]}"

    def pay(self, lines):
        for line in list(lines):
            outcome, stake, net = line[3:]
            self.unpaid.remove(line)
            self.spend(1200)
            spot = self.spot_of(line)
            if net > stake:  # The odd chips come separately.
                self.add("chips", spot, stake, why="part")
                self.spend(800)
                self.add("chips", spot, net - stake, why="win")
            elif net:
                self.add("chips", spot, net, why=outcome)
            if outcome == "lose" and self.leaves_bare(line):
                self.add("sensor", f"{line[0]}.{line[2]}", False, why="swept")

    def leaves_bare(self, line):
        return True

    def sweep(self):
        self.spend(2000)
        for kind, value in (("sensor", False), ("chips", None)):
            for name in sorted({each.name for each in self.happenings if each.kind == kind}):
                self.add(kind, name, value, why="swept")


class StudCloth(Cloth):
    def take(self, step, before, after):
        if step.in_deal and not after[0].in_deal:
            self.end_deal()
        elif step.do == "chips":
            self.put(f"{step.to}.raise", 2 * self.script.bets[f"{step.to}.ante"], step)
        elif step.do == "fold":
            for line in [line for line in self.unpaid if line[0] == step.to]:
                self.unpaid.remove(line)
                self.add("sensor", self.spot_of(line), False, step=step)
                self.add("chips", self.spot_of(line), step=step)
        elif step.do == "reveal":
            self.turned_ms = self.now_ms
            self.add("key", "reveal", step=step)
        elif step.do != "card":
            self.add("screen", step.do, step.fields, step=step)


class BlackjackCloth(Cloth):
    def __init__(self, house, script, pace, draw):
        self.up = plain.value(next(step.card for step in script.steps if step.to == "dealer"))
        self.peeks = self.up in {"none": (), "ace": (11,), "ace_and_ten": (10, 11)}[house.rules["peek"]]
        self.cleared = self.up < 10  # The dealer is known to have no blackjack.
        super().__init__(house, script, pace, draw)

    def take(self, step, before, after):
        if step.do == "card":
            self.land(step, before, after)
        elif step.do == "chips":
            self.put(f"{step.to}.insurance", self.script.bets[f"{step.to}.main"] // 2, step)
        elif step.do == "reveal":
            self.turn(step)
        elif step.do in ("double", "split"):
            self.put_down(step, before)
        elif step.do == "next" and self.peeks:
            self.peek(step)
        elif not self.goes_without_saying(step, before, after):
            self.add("key", WIRED_KEYS[step.do], step=step)

    def land(self, step, before, after):
        if step.in_deal and after[0].in_deal:
            return
        landing_ms = self.rng.randint(400, 750)  # The card lands, and its sensor settles.
        if not step.up:
            self.add("sensor", HOLE, True, step=step, lag_ms=landing_ms)
        elif not step.in_deal and step.to != "dealer" and _is_first(step, before):
            self.add("sensor", f"{step.to}.hit", True, step=step, lag_ms=landing_ms)
        self.now_ms += landing_ms
        if step.in_deal:
            self.end_deal()
            if self.up == 10 and self.peeks:
                self.peek(None)
            elif self.cleared and self.rng.random() < 0.5:
                self.pay([line for line in self.unpaid if _is_blackjack(self.script, line[0])])
        elif step.to != "dealer" and _is_bust(lay_out([*before, step])[0][step.to][step.hand]):
            self.collect_bust(step)

    def peek(self, close_of_insurance):
        self.spend(800)
        self.add("sensor", HOLE, False, why="peek")
        self.spend(1000)
        self.add("sensor", HOLE, True, why="peek")
        self.spend(500)
        if close_of_insurance:
            self.add("key", "next", step=close_of_insurance)
        self.cleared = not any(step.known for step in self.script.steps)
        if self.cleared:
            self.pay([line for line in self.unpaid if line[2] == "insurance"])

    def put_down(self, step, before):
        """A seat's first chips go down at any time after the deal."""
        first, name = _is_first(step, before), f"{step.to}.{step.do}"
        at_ms = self.rng.randint(self.dealt_ms, self.now_ms) if first else self.now_ms
        self.add("sensor", name, True, step=step, why="" if first else "again", at_ms=at_ms)
        if self.house.on_antenna:
            amount = step.fields.get("amount") or self.script.bets[f"{step.to}.main"]
            self.add("chips", f"{step.to}.main", amount, step=step, at_ms=at_ms)
        if not (first and name in self.wired):
            self.add("key", WIRED_KEYS[step.do], step=step)

    def turn(self, step):
        self.turned_ms = self.now_ms
        if self.rules["hole_card"]:
            self.add("sensor", HOLE, False, step=step)
            turning_ms = self.pace.about(500, 0.25)
            self.add("sensor", TURNED, True, step=step, lag_ms=turning_ms)
            self.now_ms += turning_ms
        if self.turning_signs < 2 or self.rules["peek"] != "none":
            self.spend(400)
            self.add("key", "reveal", step=step)
        if self.rules["hole_card"] and self.rng.random() < 0.5:  # Lost insurance goes before the dealer draws.
            self.pay([line for line in self.unpaid if line[2:4] == ("insurance", "lose")])

    @property
    def turning_signs(self):
        return len({HOLE, TURNED} & self.wired) * self.rules["hole_card"]

    def goes_without_saying(self, step, before, after):
        """Whether what is next done on the cloth will show this stand, or this close of insurance."""
        passed = list(takewhile(lambda each: each.do == "stand", after))
        then = after[len(passed)]
        if then.do == "reveal":
            return self.turning_signs > 0
        needed = {f"{then.to}.hit"} | ({f"{then.to}.{then.do}"} if then.do != "card" else set())
        return _is_first(then, [*before, step, *passed]) and needed <= self.wired

    def collect_bust(self, step):
        """A double or a split that the dealer's blackjack would give back stays until that is known."""
        all_go = self.cleared or self.rules["dealer_blackjack_takes"] == "all"
        lines = [line for line in self.unpaid if line[:2] == (step.to, step.hand + 1) and line[2] != "insurance"]
        self.pay([line for line in lines if all_go or line[2] == "main"])
        if step.hand == 0:
            self.add("sensor", f"{step.to}.hit", False, why="swept")

    def spot_of(self, line):
        with_the_bet = self.house.on_antenna and line[2] in ("double", "split")
        return f"{line[0]}.main" if with_the_bet else super().spot_of(line)

    def leaves_bare(self, line):
        has_more = any(each[0] == line[0] and each[2] in ("double", "split") for each in self.script.lines)
        return not (line[2] == "main" and self.house.on_antenna and has_more)


CLOTHS = {"blackjack": BlackjackCloth, "stud": StudCloth, "baccarat": Cloth}


def _is_first(step, before):
    """Whether it is the first thing that its seat does after the deal, but for the chips that a card answers."""
    own = [each for each in before if each.to == step.to and not each.in_deal and each.do != "chips"]
    return not [each for each in own if step.do != "card" or each.do == "card"]


def _is_bust(hand):
    return plain.count([step.card for step in hand])[0] > 21


def _is_blackjack(script, seat):
    return plain.count([step.card for step in script.steps if step.in_deal and step.to == seat])[0] == 21
