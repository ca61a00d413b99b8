"""Blackjack, plainly, with any kind of player."""

from fractions import Fraction

MIN_BET = 500


def random_rules(rng):
    hole_card = rng.random() < 0.7
    return {
        "decks": rng.choice([2, 6, 8]),
        "burn": rng.choice([0, 1, 3]),
        "shuffle": rng.choice(["cut_card", "each_round"]),
        "hole_card": hole_card,
        "peek": rng.choice(["none", "ace", "ace_and_ten"]) if hole_card else "none",
        "dealer_blackjack_takes": rng.choice(["original", "all"]),
        "hit_soft_17": rng.random() < 0.5,
        "blackjack_pays": rng.choice(["3:2", "6:5", "7:3"]),
        "max_hands": rng.randint(1, 4),
        "resplit_aces": rng.random() < 0.5,
        "double_after_split": rng.random() < 0.5,
        "assume_stand": rng.random() < 0.4,
    }


def value(card):
    return 11 if card[0] == "A" else 10 if card[0] in "TJQK" else int(card[0])


def count(cards):
    """The total, and whether an ace still counts 11."""
    total, aces = sum(map(value, cards)), sum(card[0] == "A" for card in cards)
    while total > 21 and aces:
        total, aces = total - 10, aces - 1
    return total, aces > 0


def is_blackjack(hand):
    return len(hand["cards"]) == 2 and not hand["split"] and count(hand["cards"])[0] == 21


class Reckless:
    """Players who do anything that the rules allow, to reach every corner of them."""

    insures = 0.5

    def __init__(self, rng):
        self.rng = rng

    def at(self, _seat):
        """The player who sits there."""
        return self

    def choose(self, choices, _cards, _up):
        return self.rng.choice(choices)

    def insurance(self, half):
        return self.rng.choice([None, half, self.rng.randint(1, half)])

    def double(self, main):
        return self.rng.choice([None, self.rng.randint(MIN_BET, main)])


class Ordinary(Reckless):
    """Players who know the rules of thumb. One close call in five goes the other way, and one choice in 200 is wild."""

    insures = 0.15

    def choose(self, choices, cards, up):
        (total, soft), weak, contrary = count(cards), up <= 6, self.rng.random() < 0.2
        if self.rng.random() < 0.005:
            return self.rng.choice(sorted(set(choices)))
        pair = value(cards[0])
        if "split" in choices and pair not in (5, 10) and (pair in (8, 11) or weak) != contrary:
            return "split"
        if "hit" not in choices or total >= 17 + 2 * soft:
            return "stand"
        doubles = up in (5, 6) if soft else up < total if total in (10, 11) else total == 9 and weak
        if "double" in choices and doubles and not contrary:
            return "double"
        if total <= (16 if soft else 11):
            return "hit"
        return "stand" if (total == 18 if soft else weak) != contrary else "hit"

    def insurance(self, _half):
        return None

    def double(self, _main):
        return None


def play(script, rules, draw, rng, players=Reckless):
    players = players(rng)
    seats = sorted(int(spot[0]) for spot in script.bets)
    hands = {seat: [{"cards": [], "split": False, "double": 0}] for seat in seats}
    dealer = []
    for first in (True, False):
        for seat in seats:
            hands[seat][0]["cards"].append(script.card(draw(), in_deal=True, to=seat).card)
        if first or rules["hole_card"]:
            dealer.append(script.card(draw(), in_deal=True, up=first, turned=not first, to="dealer").card)
    insurance = {}
    if dealer[0][0] == "A":
        for seat in (seat for seat in seats if rng.random() < players.at(seat).insures):
            half = script.bets[f"{seat}.main"] // 2
            keyed = players.at(seat).insurance(half)
            insurance[seat] = keyed or half
            script.key("chips", seat=seat, spot="insurance", amount=keyed)
        script.key("next")
    peeks = value(dealer[0]) in {"none": (), "ace": (11,), "ace_and_ten": (10, 11)}[rules["peek"]]
    if peeks and count(dealer)[0] == 21:
        next(step for step in script.steps if not step.up).known = True
    else:
        for seat in seats:
            for hand in hands[seat]:  # a split adds to the list as it is walked
                play_hand(script, rules, seat, hand, hands[seat], draw, players.at(seat), value(dealer[0]))
    script.key("reveal")
    play_dealer(script, rules, dealer, [hand for seat in seats for hand in hands[seat]], insurance, draw)
    for seat in seats:
        settle(script, rules, seat, hands[seat], dealer)
        if seat in insurance:
            script.settle(seat, 1, "insurance", insurance[seat], 2 if dealer_has_blackjack(dealer) else -1)


def play_hand(script, rules, seat, hand, siblings, draw, players, up):
    cards, at = hand["cards"], next(index for index, other in enumerate(siblings) if other is hand)
    while True:
        if len(cards) == 1:
            cards.append(script.card(draw(), to=seat, hand=at).card)
        total, soft = count(cards)
        aces = hand["split"] and cards[0][0] == "A"
        may_split = len(cards) == 2 and value(cards[0]) == value(cards[1]) and len(siblings) < rules["max_hands"]
        may_double = len(cards) == 2 and (rules["double_after_split"] or not hand["split"])
        if total >= 21 or (aces and not (may_split and rules["resplit_aces"])):
            return
        if rules["assume_stand"] and total >= (19 if soft else 17):
            return
        choices = ["stand"] + ["split"] * 6 * may_split + ([] if aces else ["hit", "hit"] + ["double"] * may_double)
        choice = players.choose(choices, cards, up)
        if choice == "stand":
            script.key("stand", seat=seat).hand = at
            return
        if choice == "hit":
            cards.append(script.card(draw(), to=seat, hand=at).card)
        elif choice == "double":
            main = script.bets[f"{seat}.main"]
            keyed = players.double(main)
            hand["double"] = keyed or main
            script.key("double", seat=seat, amount=keyed).hand = at
            cards.append(script.card(draw(), to=seat, hand=at).card)
            return
        else:
            script.key("split", seat=seat).hand = at
            hand["split"] = True
            siblings.insert(at + 1, {"cards": [cards.pop()], "split": True, "double": 0})


def dealer_has_blackjack(dealer):
    return len(dealer) == 2 and count(dealer)[0] == 21


def play_dealer(script, rules, dealer, hands, insurance, draw):
    live = any(count(hand["cards"])[0] <= 21 and not is_blackjack(hand) for hand in hands)
    returnable = rules["dealer_blackjack_takes"] == "original" and any(h["split"] or h["double"] for h in hands)
    waiting = value(dealer[0]) >= 10 and (insurance or returnable or any(map(is_blackjack, hands)))
    if len(dealer) == 1 and (live or waiting):
        dealer.append(script.card(draw(), to="dealer").card)
    while live and (count(dealer)[0] < 17 or (count(dealer) == (17, True) and rules["hit_soft_17"])):
        dealer.append(script.card(draw(), to="dealer").card)


def settle(script, rules, seat, hands, dealer):
    main, theirs = script.bets[f"{seat}.main"], count(dealer)[0]
    for number, hand in enumerate(hands, 1):
        mine = count(hand["cards"])[0]
        stacks = [("main" if number == 1 else "split", main)] + [("double", hand["double"])] * bool(hand["double"])
        for bet, stake in stacks:
            if dealer_has_blackjack(dealer):
                comes_back = is_blackjack(hand) or (bet != "main" and rules["dealer_blackjack_takes"] == "original")
                odds = 0 if comes_back else -1
            elif is_blackjack(hand):
                odds = Fraction(rules["blackjack_pays"].replace(":", "/"))
            elif mine > 21:
                odds = -1
            else:
                odds = 1 if theirs > 21 or mine > theirs else 0 if mine == theirs else -1
            script.settle(seat, number, bet, stake, odds)
