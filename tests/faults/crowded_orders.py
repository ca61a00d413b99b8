"""The dealer who does just what the screen says, at a blackjack table with bets behind, tips and a keyed bet."""

import random
from collections import Counter

from tests.faults.chips import BESIDE, spot_of
from tests.faults.fitted import STAKES
from tests.faults.orders import RULES, SEATS, Obeying, TableWithReaders

OTHERS = ("behind", "behind_2", "tip")
SPOTS = ("main", "insurance", *OTHERS, "twenty")
MORE = {"behind": 2, "dealer_bets": True, "keyed_bets": {"twenty": {"any": 4, "suited": 10}}, "shuffle": "each_round"}


class ObeyingACrowd(Obeying):
    """Where a reader sees a bettor's spot, the dealer keys only some of its follows."""

    def __init__(self, path, readers, seed):
        self.rng = rng = random.Random(f"crowd {readers} {seed}")
        seen = {"none": (), "some": rng.sample(SEATS, rng.randint(1, 2)), "all": SEATS}[readers]
        self.game, self.read = "blackjack", [f"{seat}.{spot}" for seat in seen for spot in SPOTS]
        self.sensors = rng.random() < 0.6 and {"wiring": [f"{seat}.{spot}" for seat in SEATS for spot in SPOTS]}
        self.counts, self.beside = Counter(), ["purchase"]
        table = {"pay_seconds": 4, "deal_guard_ms": rng.choice([0, 700]), "deal_pause_ms": 0}
        rules = rng.choice(RULES["blackjack"]) | MORE
        self.table = TableWithReaders(
            path, self.game, sensors=self.sensors, readers=self.read, table=table, rules=rules
        )
        self.table.diary.append(f"sensors={bool(self.sensors)}, readers={seen}, table={table}, rules={rules}")

    def place_bets(self):
        self.asked, self.has_ended = set(), False
        for seat in self.rng.sample(SEATS, self.rng.randint(1, 3)):
            for spot in ["main", *(spot for spot in (*OTHERS, "twenty") if self.rng.random() < 0.6)]:
                self.bet(seat, spot, self.rng.choice(STAKES))

    def play_on(self):
        chances = [
            (seat["seat"], match)
            for seat in self.state["seats"]
            for match in seat["matches"]
            if match["open"] and not match["made"] and (seat["seat"], match["bet"], match["hand"]) not in self.asked
        ]
        if not chances:
            super().play_on()
            return
        seat, match = chances[0]
        self.asked.add((seat, match["bet"], match["hand"]))
        if self.rng.random() < 0.6:
            self.follow(seat, match)

    def follow(self, seat, match):
        spot = f"{seat}.{match['spot']}"
        self.chips.put(spot, match["amount"])
        if spot not in self.read or match["bet"].endswith("insurance") or self.rng.random() < 0.3:
            self.table.do("follow", seat=seat, spot=match["spot"])
        stacks = self.table.view.seats[seat - 1].stacks
        assert (match["bet"], match["hand"]) in [(each.bet, each.hand) for each in stacks], "the chips are not in play"
        self.counts["follow"] += 1

    def interrupt(self):
        open_bets = [(seat["seat"], seat["wins"]) for seat in self.state["seats"] if seat["can_win"]]
        if not open_bets or self.rng.random() < 0.4:
            super().interrupt()
            return
        seat, wins = self.rng.choice(open_bets)
        # A win has no `moved`, so the dealer keys one only while the table knows of all that has moved on its spot.
        if not wins and not self.chips.unsaid[f"{seat}.twenty"]:
            self.table.do("win", seat=seat, spot="twenty", row=self.rng.choice(["any", "suited"]))
            self.counts["win"] += 1

    def check(self):
        """The seat's sum could hide a payment to the wrong bettor, so each spot is checked too."""
        if self.table.engine.table.rounds.is_being_worked_out and not self.has_ended:
            self.state, self.to_do = self.table.view.model_dump(mode="json"), []
            assert not self.state["to_move"], "an order stands on a round that does not fit"
            return
        super().check()
        if not self.state["hold"]:
            to_do = Counter(dict(self.to_do))
            for account in self.state["accounts"]:
                spot = spot_of(account)
                assert account["owed"] == sum(self.chips.moved[at] + to_do[at] for at in (spot, spot + BESIDE)), spot


def obey_a_crowds_orders(path, readers, seed, rounds=3):
    """Gives the counts of what was done. A failure tells its story."""
    dealer = ObeyingACrowd(path, readers, seed)
    try:
        for _ in range(rounds):
            dealer.play_round()
    except AssertionError as error:
        error.add_note("\n".join([f"readers at {readers}, seed {seed}:", *dealer.table.diary]))
        raise
    finally:
        dealer.table.close()
    return dealer.counts
