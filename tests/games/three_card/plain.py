"""Three-card poker written a second time, plainly, and a random house that plays it."""

import random
from collections import Counter

from tests.faults.felt import Script
from tests.faults.house import House
from tests.faults.shaky import ShakyTable
from tests.faults.shift import Shift

RANKS = "23456789TJQKA"
KINDS = ["high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"]
STRAIGHTS = ["32A", "432", "543", "654", "765", "876", "987", "T98", "JT9", "QJT", "KQJ", "AKQ"]


def rank(cards):
    """Higher is better."""
    high, middle, low = sorted((RANKS.index(card[0]) for card in cards), reverse=True)
    suited = cards[0][1] == cards[1][1] == cards[2][1]
    for place, straight in enumerate(STRAIGHTS):
        if set(straight) == {card[0] for card in cards}:
            return KINDS.index("straight_flush" if suited else "straight"), place
    if high == low:
        return KINDS.index("three_of_a_kind"), high
    if middle in (high, low):
        return KINDS.index("pair"), middle, low if middle == high else high
    return KINDS.index("flush" if suited else "high_card"), high, middle, low


def odds_of(cards, bank, rules, *, played):
    """By line: 0 is a push and -1 a loss."""
    kind, ours, theirs = KINDS[rank(cards)[0]], rank(cards), rank(bank)
    if not played:
        return {"ante": -1, "pair_plus": -1}
    odds = dict.fromkeys(("ante", "play"), (ours > theirs) - (ours < theirs))
    if theirs < rank(["QS", "3H", "2D"]):
        odds = {"ante": 1, "play": 0}
    if kind in rules["ante_bonus_pays"]:
        odds["ante_bonus"] = rules["ante_bonus_pays"][kind]
    return odds | {"pair_plus": rules["pair_plus_pays"].get(kind, -1)}


class ThreeCardHouse(House):
    def __init__(self, rng):
        super().__init__("stud", rng)
        self.game = "three_card"
        self.rules = {
            "burn": rng.choice([0, 0, 1]),
            "deal": rng.choice(["one_by_one", "packets"]),
            "ante_bonus_pays": dict(zip(KINDS[3:], rng.choice([(1, 4, 5), (1, 3, 4)]), strict=True)),
            "pair_plus_pays": dict(zip(KINDS[1:], rng.choice([(1, 4, 6, 30, 40), (1, 3, 5, 25, 35)]), strict=True)),
        }

    def script(self):
        rng, bets = self.rng, {}
        seats = sorted(rng.sample(range(1, 8), rng.choice([1, 1, 2, 3, 4, 7])))
        for seat in seats:
            for spot in rng.choice([["ante"], ["ante", "pair_plus"], ["ante", "pair_plus"], ["pair_plus"]]):
                bets[f"{seat}.{spot}"] = rng.choice([500, 750, 1333, 50_000])
        script, everyone = Script(self.limits, bets), [*seats, "dealer"]
        held = {"dealer": self._hand(None)}
        held |= {seat: self._hand(held["dealer"]) for seat in seats}
        order = [(who, i) for who in everyone for i in range(3)]
        if self.rules["deal"] == "one_by_one":
            order = [(who, i) for i in range(3) for who in everyone]
        dealt = [script.card(held[who][i], in_deal=True, up=False, to=who) for who, i in order]
        folded = []
        for seat in rng.sample(seats, len(seats)):
            if f"{seat}.ante" in bets and rng.random() < 0.25:
                folded.append(script.key("fold", seat=seat).to)
            elif f"{seat}.ante" in bets:
                script.key("chips", seat=seat, spot="play", amount=rng.choice([None, bets[f"{seat}.ante"]]))
        script.key("reveal")
        for step in dealt:
            step.turned = step.to not in folded
        for seat in seats:
            for bet, odds in odds_of(held[seat], held["dealer"], self.rules, played=seat not in folded).items():
                if stake := bets.get(f"{seat}.{'pair_plus' if bet == 'pair_plus' else 'ante'}"):
                    script.settle(seat, 1, bet, stake, odds)
        return script

    def _hand(self, bank):
        """Rare hands, near ties and banks that only just qualify come often."""
        rng, suit, run = self.rng, self.rng.choice("SHDC"), self.rng.choice(STRAIGHTS)
        tie = [card[0] + "?" for card in bank] if bank else [rng.choice("JQ") + "?", "3?", "2?"]
        wanted = rng.choice(
            [
                ["??"] * 3,
                ["?" + suit] * 3,
                [each + "?" for each in run],
                [each + suit for each in run],
                [each + "?" for each in rng.choices(run[:2], k=3)],
                tie,
                [*tie[:2], "??"],
            ]
        )
        hand = []
        for value, of in wanted:
            fitting = [card for card in self.cards if value in ("?", card[0]) and of in ("?", card[1])]
            hand.append((fitting or self.cards)[-1])
            self.cards.remove(hand[-1])
        return rng.sample(hand, 3)


class ThreeCardShift(Shift):
    def __init__(self, path, seed, rate, *, transcribe=False, twist=None):
        self.house, self.main, self.counts = ThreeCardHouse(random.Random(f"house {seed}")), "ante", Counter()
        self.rng, self.rate, self.twist = random.Random(f"faults {seed}"), rate, twist
        self.table = ShakyTable(path, "three_card", transcribe=transcribe, **self.house.config)
