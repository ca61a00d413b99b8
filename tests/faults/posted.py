"""Random houses that post more than the customer's rules: blackjack's further options, and baccarat. Both are plain."""

import math
from fractions import Fraction

from croupier.cards import RANKS
from tests.faults import plain_blackjack as plain
from tests.faults.felt import Script
from tests.faults.house import House

BACCARAT_SPOTS = ("player", "banker", "tie", "player_pair", "banker_pair")
# For each total of the bank, a letter for each third card of the player from 0 to 9: it draws, or stands.
TABLEAU = ["DDDDDDDDDD"] * 3 + ["DDDDDDDDSD", "SSDDDDDDSS", "SSSSDDDDSS", "SSSSSSDDSS", "SSSSSSSSSS"]


def house_of(game, rng):
    return {"baccarat": BaccaratHouse, "posted blackjack": PostedBlackjackHouse}[game](rng)


def side_odds(bet, first, second, up):
    if bet == "pairs":
        colours = {"red" if card[1] in "HD" else "black" for card in (first, second)}
        return -1 if first[0] != second[0] else 25 if first == second else 12 if len(colours) == 1 else 6
    ranks = "".join(sorted((card[0] for card in (first, second, up)), key=RANKS.index))
    flush = first[1] == second[1] == up[1]
    if ranks[0] == ranks[2]:
        return 100 if flush else 30
    if ranks in RANKS or ranks == "23A":
        return 40 if flush else 10
    return 5 if flush else -1


class PostedBlackjackHouse(House):
    def __init__(self, rng):
        options = {
            "surrender": rng.choice(["none", "late", "early", "early"]),
            "even_money": rng.random() < 0.7,
            "double_on": rng.choice(["any", "9-11", "10-11"]),
            "side_bets": rng.sample(["pairs", "plus_three"], rng.randint(0, 2)),
        }
        super().__init__("blackjack", rng, **options)
        self.players = plain.Reckless(rng)
        choose, totals = self.players.choose, {"9-11": (9, 10, 11), "10-11": (10, 11)}.get(options["double_on"])

        def choose_what_is_allowed(choices, cards, up):
            total, soft = plain.count(cards)
            may_double = totals is None or (total in totals and not soft)
            return choose([each for each in choices if each != "double" or may_double], cards, up)

        self.players.choose = choose_what_is_allowed

    @property
    def config(self):
        spots = [f"{seat}.{spot}" for spot in ("main", "insurance", *self.rules["side_bets"]) for seat in range(1, 8)]
        return super().config | {"sensors": self.sensors and {"wiring": spots}}

    def script(self):
        rng, rules = self.rng, self.rules
        seats = sorted(rng.sample(range(1, 8), rng.randint(1, 3 if rules["decks"] == 2 else 5)))
        bets = {f"{seat}.main": rng.choice([500, 750, 1333]) for seat in seats}
        bets |= {f"{seat}.{side}": 100 for seat in seats for side in rules["side_bets"] if rng.random() < 0.6}
        if rng.random() < 0.6:
            self._bring_to_top(self._aces_and_pairs())
        script, dealer = Script(self.limits, bets), []
        hands = {seat: [{"cards": [], "split": False, "double": 0}] for seat in seats}
        for first in (True, False):
            for seat in seats:
                hands[seat][0]["cards"].append(script.card(self.draw(), in_deal=True, to=seat).card)
            if first or rules["hole_card"]:
                dealer.append(script.card(self.draw(), in_deal=True, up=first, turned=not first, to="dealer").card)
        for seat, side in (spot.split(".") for spot in bets if not spot.endswith("main")):
            script.settle(int(seat), 1, side, 100, side_odds(side, *hands[int(seat)][0]["cards"], dealer[0]))
        out = self._play(script, hands, dealer)
        script.key("reveal")
        waiting = rules["surrender"] == "late" and "surrender" in out.values()
        in_play = [hand for seat in seats if seat not in out for hand in hands[seat]]
        plain.play_dealer(script, rules, dealer, in_play, waiting, self.draw)
        for seat in seats:
            self._settle(script, seat, hands[seat], dealer, out.get(seat))
        return script

    def _play(self, script, hands, dealer):
        """Gives the seats that have taken themselves out of the round, with how."""
        rng, rules, out, up = self.rng, self.rules, {}, plain.value(dealer[0])
        peeks = up in {"none": (), "ace": (11,), "ace_and_ten": (10, 11)}[rules["peek"]]
        before_the_peek = peeks and rules["surrender"] == "early"

        def leaves(seat, how, chance):
            if rng.random() < chance:
                out[seat] = script.key(how, seat=seat).do
            return seat in out

        for seat, (hand,) in hands.items():
            if plain.is_blackjack(hand):
                leaves(seat, "even_money", 0.6 * (up == 11 and rules["even_money"]))
            else:
                leaves(seat, "surrender", 0.3 * before_the_peek)
        if up == 11 or before_the_peek:
            script.key("next")
        if peeks and plain.count(dealer)[0] == 21:
            next(step for step in script.steps if not step.up).known = True
            return out
        for seat, own in hands.items():
            total, soft = plain.count(own[0]["cards"])
            in_turn = total < (21 if not rules["assume_stand"] else 19 if soft else 17)
            if seat not in out and not leaves(seat, "surrender", 0.25 * (in_turn and rules["surrender"] != "none")):
                for hand in own:
                    plain.play_hand(script, rules, seat, hand, own, self.draw, self.players, up)
        return out

    def _settle(self, script, seat, hands, dealer, left_by):
        stake, chip = script.bets[f"{seat}.main"], self.limits["smallest_chip"]
        if left_by is None:
            plain.settle(script, self.rules, seat, hands, dealer)
        elif left_by == "even_money":
            script.settle(seat, 1, "main", stake, 1)
        elif self.rules["surrender"] == "late" and plain.dealer_has_blackjack(dealer):
            script.settle(seat, 1, "main", stake, -1)
        else:
            back = (math.ceil if self.limits["rounding"] == "up" else math.floor)(Fraction(stake, 2 * chip)) * chip
            script.lines.append((seat, 1, "main", "lose", stake, back - stake))


def baccarat_count(cards):
    return sum(int(card[0]) if card[0].isdigit() else card[0] == "A" for card in cards) % 10


def baccarat_round(draw, rules):
    """Its cards in order, its winner, and the odds of each bet: 0 for a push and -1 for a loss."""
    cards, count = [draw() for _ in range(4)], baccarat_count
    player, banker = cards[0::2], cards[1::2]
    if count(player) < 8 and count(banker) < 8:
        if count(player) < 6:
            player.append(draw())
        if TABLEAU[count(banker)][count(player[2:])] == "D" if player[2:] else count(banker) < 6:
            banker.append(draw())
    lead, commission = count(player) - count(banker), rules["commission"] == "five_percent"
    bank_pays = Fraction(95, 100) if commission else Fraction(1, 2) if count(banker) == 6 else 1
    odds = {"player": (lead > 0) - (lead < 0), "banker": bank_pays if lead < 0 else -(lead > 0)}
    odds["tie"] = -1 if lead else rules["tie_pays"]
    for name, hand in (("player_pair", player), ("banker_pair", banker)):
        odds[name] = rules["pair_pays"] if hand[0][0] == hand[1][0] else -1
    return [*cards, *player[2:], *banker[2:]], "player" if lead > 0 else "banker" if lead else "tie", odds


class BaccaratHouse(House):
    def __init__(self, rng):
        super().__init__("stud", rng)
        self.game, self.each_round = "baccarat", False
        self.rules = {"decks": rng.choice([6, 8]), "burn": rng.choice([0, 3]), "tie_pays": rng.choice([8, 9])}
        self.rules |= {"commission": rng.choice(["five_percent", "six_pays_half"]), "pair_pays": 11}

    def script(self):
        rng = self.rng
        spots = [f"{rng.randint(1, 7)}.{rng.choice(BACCARAT_SPOTS)}" for _ in range(rng.randint(1, 6))]
        script = Script(self.limits, {spot: rng.choice([500, 775, 1333]) for spot in spots})
        cards, _winner, odds = baccarat_round(self.draw, self.rules)
        for card in cards:
            script.card(card)
        for spot, stake in script.bets.items():
            script.settle(int(spot[0]), 1, spot[2:], stake, odds[spot[2:]])
        return script
