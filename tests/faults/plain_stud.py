"""Stud poker, plainly. An outside evaluator ranks the hands."""

from treys import Card, Evaluator

EVALUATOR = Evaluator()
KINDS = [
    *("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush"),
    *("straight", "three_of_a_kind", "two_pair", "pair", "high_card"),
]
RAISE_PAYS = dict(zip(KINDS, (100, 50, 20, 7, 5, 4, 3, 2, 1, 1), strict=True))
BONUS_PAYS = dict(zip(KINDS, (5000, 2000, 1000, 150, 100), strict=False))


def rank(cards):
    """Lower is better."""
    return EVALUATOR.evaluate([Card.new(card[0] + card[1].lower()) for card in cards], [])


def kind(cards):
    return KINDS[EVALUATOR.get_rank_class(rank(cards))]


WORST_THAT_QUALIFIES = rank(["AS", "KH", "4D", "3C", "2S"])


def random_rules(rng):
    return {
        "burn": rng.choice([0, 0, 1]),
        "deal": rng.choice(["one_by_one", "packets"]),
        "buy_card": rng.random() < 0.7,
    }


def play(script, rules, draw, rng, folds=None):
    """`folds` takes a seat and its cards. Without it, one hand in four folds whatever it holds."""
    seats = sorted(int(spot[0]) for spot in script.bets if spot.endswith("ante"))
    # Hands are drawn whole, so that a stacked deck gives rare ones, and are then dealt in the table's order.
    held = {who: [draw() for _ in range(5)] for who in ["dealer", *seats]}
    everyone = [*seats, "dealer"]
    order = [(who, i) for who in everyone for i in range(5)]
    if rules["deal"] == "one_by_one":
        order = [(who, i) for i in range(5) for who in everyone]
    dealt = {
        (who, i): script.card(held[who][i], in_deal=True, up=(who, i) == ("dealer", 4), to=who) for who, i in order
    }
    raised, bought = [], {}
    for seat in rng.sample(seats, len(seats)):
        if folds(seat, held[seat]) if folds else rng.random() < 0.25:
            script.key("fold", seat=seat)
            continue
        raised.append(seat)
        script.key("chips", seat=seat, spot="raise", amount=rng.choice([None, 2 * script.bets[f"{seat}.ante"]]))
        if rules["buy_card"] and rng.random() < 0.25:
            script.key("buy", seat=seat)
            bought[seat] = script.card(draw(), to=seat).card
    script.key("reveal")
    qualified = rank(held["dealer"]) <= WORST_THAT_QUALIFIES
    turned = ["dealer"]
    for seat in seats:
        if qualified and seat in bought:
            script.key("discard", seat=seat, card=held[seat].pop(rng.randrange(5)))
            held[seat].append(bought[seat])
        wins_bonus = settle(script, seat, held[seat], held["dealer"], seat in raised, seat in bought)
        turned += [seat] * (seat in raised and (qualified or wins_bonus))
    for (who, _), step in dealt.items():
        step.turned = who in turned


def settle(script, seat, cards, bank, raised, bought):
    ante, bonus = script.bets[f"{seat}.ante"], script.bets.get(f"{seat}.bonus")
    qualified = rank(bank) <= WORST_THAT_QUALIFIES
    beaten = qualified and rank(cards) > rank(bank)
    if not raised:
        odds = {"ante": -1}
    elif not qualified:
        odds = {"ante": 1, "raise": 0}
    elif rank(cards) == rank(bank):
        odds = {"ante": 0, "raise": 0}
    else:
        odds = {"ante": -1, "raise": -1} if beaten else {"ante": 1, "raise": RAISE_PAYS[kind(cards)]}
    if bought:
        odds["purchase"] = -1
    if bonus:
        odds["bonus"] = BONUS_PAYS.get(kind(cards), -1) if raised and not bought and not beaten else -1
    for bet, each in odds.items():
        script.settle(seat, 1, bet, {"raise": 2 * ante, "bonus": bonus}.get(bet, ante), each)
    return odds.get("bonus", 0) > 0
