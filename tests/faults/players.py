"""The people at a table, each with a way of playing. The mix is assumed: nobody has counted players for it."""

from tests.faults import plain_stud
from tests.faults.plain_blackjack import MIN_BET, count, value

# The usual chart for several decks: for each hand, the up cards against which it splits, doubles or stands.
SPLITS = {11: range(2, 12), 9: (2, 3, 4, 5, 6, 8, 9), 8: range(2, 12), 7: range(2, 8), 6: range(2, 7), 4: (5, 6)}
SPLITS |= {3: range(2, 8), 2: range(2, 8)}
HARD_DOUBLES = {9: range(3, 7), 10: range(2, 10), 11: range(2, 11)}
SOFT_DOUBLES = {13: (5, 6), 14: (5, 6), 15: (4, 5, 6), 16: (4, 5, 6), 17: range(3, 7), 18: range(3, 7)}


def by_the_book(choices, cards, up):
    total, soft = count(cards)
    if "split" in choices and up in SPLITS.get(value(cards[0]), ()):
        return "split"
    if "double" in choices and up in (SOFT_DOUBLES if soft else HARD_DOUBLES).get(total, ()):
        return "double"
    if soft:
        stands = total > 18 or (total == 18 and up < 9)
    else:
        stands = total > 16 or (total > 12 and up < 7) or (total == 12 and up in (4, 5, 6))
    return "stand" if stands or "hit" not in choices else "hit"


def without(choices, *barred):
    return [each for each in choices if each not in barred]


class Sound:
    """Knows the chart, and departs from it in one decision of 30. One choice in 500 is anything at all."""

    insures, whims, folds_below = 0.03, 1 / 30, ("AS", "KH", "JD", "8C", "3S")

    def __init__(self, rng, doubles_for_less=False):
        self.rng, self.doubles_for_less = rng, doubles_for_less

    def choose(self, choices, cards, up):
        choices, roll = sorted(set(self.considers(choices))), self.rng.random()
        if roll < 1 / 500:
            return self.rng.choice(choices)
        usual = self.usual(choices, cards, up)
        others = without(_thinkable(choices, cards), usual)
        return self.rng.choice(others) if others and roll < self.whims else usual

    def considers(self, choices):
        return choices

    def usual(self, choices, cards, up):
        return by_the_book(choices, cards, up)

    def insurance(self, _half):
        return None

    def double(self, main):
        less = self.doubles_for_less and main > MIN_BET and self.rng.random() < 0.2
        return self.rng.randrange(MIN_BET, main, MIN_BET) if less else None

    def folds(self, cards):
        return plain_stud.rank(cards) > plain_stud.rank(self.folds_below)


class Loose(Sound):
    """Splits most pairs, doubles on hope, and draws as the dealer must."""

    insures, whims, folds_below = 0.3, 0.1, ("QS", "9H", "5D", "3C", "2S")

    def usual(self, choices, cards, up):
        (total, soft), roll = count(cards), self.rng.random()
        if "split" in choices and roll < (0.15 if total == 20 else 0.8):
            return "split"
        if "double" in choices and (total in (10, 11) or (up < 8 and roll < 0.5 and total in _hopeful(soft))):
            return "double"
        if "hit" in choices and total < 17 and roll < 0.5:
            return "hit"
        return by_the_book(choices, cards, up)


class Timid(Sound):
    """Hates to bust, and adds to a bet only on the best hands."""

    insures, whims, folds_below = 0.4, 0.05, ("6S", "6H", "4D", "3C", "2S")

    def usual(self, choices, cards, up):
        (total, soft), roll = count(cards), self.rng.random()
        barred = ["double"] * (total not in (10, 11) or up > 6) + ["split"] * (value(cards[0]) not in (8, 11))
        choice = by_the_book(without(choices, *barred), cards, up)
        fears = total > 16 if soft else total > 11 and roll < (0.8 if total > 14 else 0.3)
        return "stand" if choice == "hit" and fears else choice


class NeverDoubles(Sound):
    insures, whims = 0.1, 0.05

    def considers(self, choices):
        return without(choices, "double")


class Hunches(Sound):
    insures, whims, folds_below = 0.25, 0.3, ("AS", "6H", "4D", "3C", "2S")


MIX = {Sound: 35, Loose: 15, Timid: 20, NeverDoubles: 15, Hunches: 15}


class Company:
    """A player of the mix in each seat."""

    def __init__(self, rng, doubles_for_less=False):
        self.seated = [style(rng, doubles_for_less) for style in rng.choices(list(MIX), list(MIX.values()), k=7)]

    def at(self, seat):
        return self.seated[seat - 1]

    def folds(self, seat, cards):
        return self.at(seat).folds(cards)


def _hopeful(soft):
    return range(13, 20) if soft else (8, 9)


def _thinkable(choices, cards):
    """What a player might do on a whim."""
    total, soft = count(cards)
    sensible = {
        "stand": total > (16 if soft else 11) or "hit" not in choices,
        "hit": total < (19 if soft else 17),
        "double": total < 20 if soft else 7 < total < 13,
        "split": total != 20 and total != 10,
    }
    return [each for each in choices if sensible[each]]
