"""Tables as houses fit them out: their rules, their sensors and readers, and an ordinary round at each."""

import random
from dataclasses import replace
from functools import cache

from croupier.cards import DECK
from tests.faults import plain_blackjack, plain_stud, posted
from tests.faults.bare import default_setup
from tests.faults.cloth import HOLE, SEATS, SIGNS
from tests.faults.felt import Script
from tests.faults.players import Company

SPOTS = {"blackjack": ("main", "insurance"), "stud": ("ante", "bonus", "raise"), "baccarat": posted.BACCARAT_SPOTS}
LIMITS = {"smallest_chip": 1, "rounding": "down", "max_payout": None}
STAKES = (500, 1000, 2500, 10_000)
HOUSES = 200
USUAL_RULES = {
    "blackjack": {"decks": 6, "hole_card": True, "peek": "none", "dealer_blackjack_takes": "original"}
    | {"hit_soft_17": False, "blackjack_pays": "3:2", "max_hands": 4, "resplit_aces": False}
    | {"double_after_split": True, "assume_stand": False},
    "stud": {"deal": "one_by_one", "buy_card": True},
    "baccarat": {"decks": 8, "tie_pays": 8, "commission": "five_percent", "pair_pays": 11},
}


class Fitted:
    """Half the houses keep the default rules. `fitting` is "keyed", "seeing", or "partly", for a random few signs."""

    def __init__(self, game, fitting, number):
        rng = random.Random(f"house {number}")
        self.game, self.rules = game, USUAL_RULES[game] | {"burn": 1}
        if number % 2 and game == "blackjack":
            self.rules = plain_blackjack.random_rules(rng) | {"decks": 6, "burn": 1, "max_hands": 4}
        elif number % 2 and game == "stud":
            self.rules["deal"] = "packets"
        spots = [f"{seat}.{spot}" for spot in SPOTS[game] for seat in SEATS]
        self.wired, self.readers = set(spots), set()
        if fitting != "keyed":
            self._fit(spots, fitting, rng)
        self.on_antenna = (
            bool(self.readers) and rng.random() < 0.5
        )  # Doubles and splits lie where a reader counts them.
        self.pass_ms = rng.randint(150, 350)  # From one request of a reader to its next.
        setup = default_setup(game, rules=self.rules, sensors=bool(self.wired) and {"wiring": sorted(self.wired)})
        self.setup = replace(setup, readers={"readers-1": sorted(self.readers)} if self.readers else {})

    def _fit(self, spots, fitting, rng):
        """Half the blackjack tables have card sensors and readers, and a quarter have each alone."""
        has = rng.choice(["both", "both", "signs", "readers"]) if self.game == "blackjack" else "readers"
        if has != "signs":
            self.readers = {spot for spot in spots if not spot.endswith("insurance")}
            self.readers |= set(spots) if rng.random() < 0.5 else set()
            self.wired -= self.readers if rng.random() < 0.3 else set()
        share = rng.random() if fitting == "partly" else has != "readers"
        self.wired |= {sign for sign in SIGNS if rng.random() < share}

    def shoe(self, rng, decks=None):
        """Gives a function that draws from cards that have just been shuffled."""
        cards = list(DECK * (decks or self.rules.get("decks", 1)))
        return lambda: cards.pop(rng.randrange(len(cards)))

    def script(self, rng, draw, seats):
        """The cards as they fall, to mixed players."""
        taken, script = sorted(rng.sample(SEATS, seats)), Script(LIMITS, {})
        company = Company(rng, doubles_for_less=self.on_antenna)
        for seat in taken:
            spot = rng.choice(["player", "banker"]) if self.game == "baccarat" else SPOTS[self.game][0]
            script.bets[f"{seat}.{spot}"] = rng.choice(STAKES)
            if self.game != "blackjack" and rng.random() < 0.3:
                script.bets[f"{seat}.{'bonus' if self.game == 'stud' else rng.choice(SPOTS[self.game][2:])}"] = 500
        if self.game == "blackjack":
            plain_blackjack.play(script, self.rules, draw, rng, lambda _rng: company)
        elif self.game == "stud":
            plain_stud.play(script, self.rules, draw, rng, company.folds)
        else:
            _play_baccarat(script, self.rules, draw)
        return script

    @property
    def deal_needs_a_key(self):
        return self.game != "baccarat" and self.rules.get("hole_card", True) and HOLE not in self.wired


fitted = cache(Fitted)


def _play_baccarat(script, rules, draw):
    cards, _winner, odds = posted.baccarat_round(draw, rules)
    player_draws = posted.baccarat_count(cards[0:4:2]) < 6
    for card, to in zip(cards, ["player", "banker"] * 2 + ["player"] * player_draws + ["banker"], strict=False):
        script.card(card, to=to, in_deal=len(script.steps) < 4)
    for spot, stake in script.bets.items():
        script.settle(int(spot[0]), 1, spot[2:], stake, odds[spot[2:]])
