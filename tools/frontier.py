"""Estimates how many missed doubles an ideal tracker would let through, for a share of fair rounds that it asks about.

A double that nothing reported leaves the same cards as a single hit. This counts both in the rounds of the fault
simulations, by the cards of the hand, and asks first about the hands that are most often doubles. It is kinder than any
real table: it knows the players' model, it is fitted to the very rounds that it judges, it asks about nothing else, and
a question about any seat saves the whole round. It does not use times, or what a player did in earlier rounds.
"""

import argparse
import random
from collections import Counter, defaultdict

from tests.faults.fitted import HOUSES, fitted
from tests.faults.plain_blackjack import count, value

SEATS = 5
ASKED = (1 / 12, 1 / 6, 1 / 3, 1 / 2)
TARGET = 0.01


def one_card_hands(script, rules):
    """Each unsplit hand that took one card: how it looks, whether it doubled, and whether that changes its money."""
    up = next(value(step.card) for step in script.steps if step.to == "dealer")
    for seat in {int(spot[0]) for spot in script.bets}:
        own = [step for step in script.steps if step.to == seat]
        cards, did = [step.card for step in own if step.do == "card"], {step.do for step in own}
        if len(cards) == 3 and "split" not in did:
            (total, soft), lines = count(cards), [line for line in script.lines if line[0] == seat]
            ends_by_itself = total >= 21 or (rules["assume_stand"] and total >= (19 if soft else 17))
            dealer = [step.card for step in script.steps if step.to == "dealer"]
            is_returned = len(dealer) == 2 and count(dealer)[0] == 21 and rules["dealer_blackjack_takes"] == "original"
            matters = not is_returned and any(line[2] == "main" and line[3] != "push" for line in lines)
            yield (count(cards[:2]), up, min(total, 22), soft), ends_by_itself, "double" in did, matters


def tally(rounds):
    """By kind of table and by look: the rounds that have such a double, and those that have such a single hit."""
    doubles, hits = defaultdict(lambda: defaultdict(list)), defaultdict(lambda: defaultdict(set))
    every_double = 0
    for seed in range(rounds):
        rng = random.Random(f"frontier {seed}")
        house = fitted("blackjack", "keyed", rng.randrange(HOUSES))
        script = house.script(rng, house.shoe(rng), SEATS)
        for look, ends_by_itself, doubled, matters in one_card_hands(script, house.rules):
            every_double += doubled
            # At a keyed table any other hand lacks its Stand, which is taken here to give it away for nothing.
            for table in ["With card sensors"] * matters + ["Keyed"] * (matters and ends_by_itself):
                (doubles[table][look].append if doubled else hits[table][look].add)(seed)
    return doubles, hits, every_double


def frontier(doubles, hits, every_double, rounds):
    """Pairs of the share of rounds asked about and the share of missed doubles that then settle wrongly."""
    asked, unseen = set(), Counter(seed for seeds in doubles.values() for seed in seeds)
    for look in sorted(doubles, key=lambda look: -len(doubles[look]) / (len(hits[look]) + 1e-9)):
        asked |= hits[look]
        unseen.subtract(doubles[look])
        yield len(asked) / rounds, sum(left for seed, left in unseen.items() if seed not in asked) / every_double


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100_000)
    rounds = parser.parse_args().rounds
    doubles, hits, every_double = tally(rounds)
    for table in sorted(doubles):
        points = list(frontier(doubles[table], hits[table], every_double, rounds))
        for most in ASKED:
            wrong = min(wrong for asked, wrong in points if asked <= most)
            print(f"{table}: asking about {most:.1%} of rounds leaves {wrong:.1%} of missed doubles wrong.")
        needed = min(asked for asked, wrong in points if wrong <= TARGET)
        print(f"{table}: to leave {TARGET:.0%}, it must ask about {needed:.1%}.")


if __name__ == "__main__":
    main()
