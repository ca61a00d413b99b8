"""A random house: its rules and limits, its cards, and its players' rounds."""

from croupier.cards import DECK, RANKS, SUITS
from tests.faults import plain_blackjack, plain_stud
from tests.faults.felt import Script


class House:
    def __init__(self, game, rng, **rules):
        self.game, self.rng = game, rng
        self.plain = {"blackjack": plain_blackjack, "stud": plain_stud}[game]
        self.rules = self.plain.random_rules(rng) | rules
        self.limits = {
            "smallest_chip": rng.choice([1, 25, 100]),
            "rounding": rng.choice(["down", "up"]),
            "max_payout": rng.choice([None, None, 20_000]),
        }
        self.each_round = self.rules.get("shuffle", "each_round") == "each_round"
        self.guard_ms = rng.choice([0, 700, 700])
        self.sensors = rng.random() < 0.8
        self.cards = []

    @property
    def config(self):
        table = {"deal_guard_ms": self.guard_ms, "rounding": self.limits["rounding"], "pay_seconds": 60}
        table |= {key: self.limits[key] / 100 for key in ("smallest_chip", "max_payout") if self.limits[key]}
        return {"table": table, "rules": self.rules, "sensors": self.sensors}

    @property
    def needs_shuffle(self):
        return self.each_round or len(self.cards) < 100

    def shuffle(self):
        self.cards = list(DECK * self.rules.get("decks", 1))
        self.rng.shuffle(self.cards)

    def draw(self):
        return self.cards.pop()

    def script(self):
        rng = self.rng
        most = 3 if self.rules.get("decks") == 2 else 7
        seats = rng.sample(range(1, 8), min(most, rng.choice([1, 1, 2, 2, 3, 4, 7])))
        main = "main" if self.game == "blackjack" else "ante"
        bets = {f"{seat}.{main}": rng.choice([500, 750, 1000, 1333, 50_000]) for seat in seats}
        if self.game == "stud":
            bets |= {f"{seat}.bonus": rng.choice([100, 500]) for seat in seats if rng.random() < 0.5}
            self._stack_for_rare_hands(len(seats) + 1)
        elif rng.random() < 0.5:
            self._bring_to_top(self._aces_and_pairs())
        script = Script(self.limits, bets)
        self.plain.play(script, self.rules, self.draw, rng)
        return script

    def _aces_and_pairs(self):
        ranks = self.rng.choice(["A", "A8", "ATK", "8T", "A6"])
        return [card for card in self.cards if card[0] in ranks][:14]

    def _stack_for_rare_hands(self, hands):
        top, last = [], None
        for _ in range(hands):
            left = [card for card in self.cards if card not in top]
            last = next(filter(None, (self._themed(left, last) for _ in range(20))), left[:5])
            top += self.rng.sample(last, 5)
        self._bring_to_top(top)

    def _themed(self, left, last):
        rng, low = self.rng, self.rng.randrange(10)
        run, suit = ("A" + RANKS)[low : low + 5], rng.choice(SUITS)
        near_tie = [card[0] for card in last] if last else list("AK" + "".join(rng.sample(RANKS, 3)))
        wanted = rng.choice(
            [
                ["??"] * 5,
                ["?" + suit] * 5,
                [rank + "?" for rank in run],
                [rank + suit for rank in run],
                [rank + "?" for rank in rng.choices(rng.sample(RANKS, 2), k=5)],
                [rank + "?" for rank in near_tie],
                [rank + "?" for rank in near_tie[:4]] + ["??"],
                ["A?", rng.choice("KQ") + "?", "??", "??", "??"],
            ]
        )
        hand = []
        for rank, of in wanted:
            hand += [c for c in left if c not in hand and rank in ("?", c[0]) and of in ("?", c[1])][:1]
        return hand if len(hand) == 5 else None

    def _bring_to_top(self, cards):
        for card in cards:
            self.cards.remove(card)
        self.cards += reversed(cards)
