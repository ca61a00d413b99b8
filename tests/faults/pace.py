"""How long people take. These times are assumed: nobody has timed a dealer for them."""

import math


class Pace:
    """An uneven dealer's. Each time is log-normal about its median."""

    slowest_ms, spread = 900, 0.25
    hesitates = 1 / 500  # of the deal's cards, for one to three seconds

    def __init__(self, rng):
        self.rng, self.card_ms = rng, rng.uniform(400, self.slowest_ms)

    def about(self, median_ms, spread=None):
        return round(self.rng.lognormvariate(math.log(median_ms), spread or self.spread))

    def deal(self):
        return self.about(self.card_ms) + (self.rng.randint(1000, 3000) if self.rng.random() < self.hesitates else 0)

    def decision(self):
        return self.about(2000, 0.5)

    def between_rounds(self):
        return 5000 + self.about(5000, 0.5)

    def before(self, step, last):
        """A key follows a decision. A card takes the time to draw it, after the decision if a player asks for it."""
        if step.do != "card":
            return self.decision()
        if step.in_deal and last and last.in_deal:
            return self.deal()
        owed = step.to == "dealer" or (last and last.do in ("double", "split", "buy"))
        return self.about(1.5 * self.card_ms) if owed else self.decision() + self.about(self.card_ms)


class SteadyPace(Pace):
    slowest_ms, spread, hesitates = 700, 0.15, 1 / 1000
