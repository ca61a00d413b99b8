"""Rounds with one fault each, or two. A seed stands for one round: its game, house, players, dealer and faults."""

import random
from collections import Counter, defaultdict
from typing import NamedTuple

from tests.faults import mistakes
from tests.faults.bare import BareTable
from tests.faults.cloth import CLOTHS
from tests.faults.fitted import HOUSES, fitted
from tests.faults.habits import have_habits, insurance_after_the_turn
from tests.faults.mishaps import MISHAPS
from tests.faults.pace import Pace
from tests.faults.unwatched import UnwatchedRound

FAIR, FAIR_FIVE, PARTLY, TWO = "No fault", "No fault, five seats", "No fault, a random few sensors", "Two faults"
LATE_INSURANCE = "No fault, insurance after the turn"
FAULTS = {"keyed": mistakes.MISTAKES, "seeing": MISHAPS}
TRIES = 400  # The rounds that are drawn before a fault is taken to have no room.


class Kind(NamedTuple):
    game: str
    name: str


def kinds(fitting, faults=1):
    """In the order in which seeds take them. A kind that is listed more often is played more often."""
    if faults == 2:
        return [Kind(game, TWO) for game in ["blackjack"] * 7 + ["stud"] * 2 + ["baccarat"]]
    fair = [FAIR, FAIR_FIVE] + [FAIR_FIVE] * 5 + [LATE_INSURANCE] + [PARTLY] * (fitting == "seeing")
    return [
        Kind(game, name)
        for game, own in FAULTS[fitting].items()
        for name in [*(fair if game == "blackjack" else fair[:2]), *own]
    ]


class Trial:
    """With `one_deck`, no card comes twice."""

    def __init__(self, fitting, kind, seed, *, one_deck=False, habits=True, seats=None):
        self.kind, self.seed, rng = kind, seed, random.Random(f"round {seed}")
        faults = FAULTS[fitting][kind.game] | {LATE_INSURANCE: insurance_after_the_turn}
        pool = sorted(FAULTS[fitting][kind.game]) + ["Resume by reflex"] * 2 * (kind.game != "baccarat")
        faults["Resume by reflex"], self.played = mistakes.resume_by_reflex, None
        for tries in range(TRIES):
            if tries % 40 == 0:  # Two faults may never have room in the same round.
                self.faults = _two(pool, rng) if kind.name == TWO else [kind.name] * (kind.name in faults)
            house = fitted(kind.game, "partly" if kind.name == PARTLY else fitting, rng.randrange(HOUSES))
            draw = house.shoe(rng, 1 if one_deck else None)
            taken = seats or (5 if kind.name == FAIR_FIVE else rng.randint(1, 6 if one_deck else 7))
            cloth = CLOTHS[kind.game](house, house.script(rng, draw, taken), Pace(rng), draw)
            if habits:
                have_habits(cloth)
            if all(faults[name](cloth) for name in self.faults):
                self.played = UnwatchedRound(BareTable(house.setup), cloth)
                return

    def play(self):
        return self.played.play() | {"rounds"} if self.played else set()


def _two(pool, rng):
    """Two kinds, or the same key or sign missed twice."""
    first, second = rng.choice(pool), rng.choice(pool)
    return [first, second] if first != second or first.endswith(" missed") else _two(pool, rng)


def tally(fitting, seeds, faults=1):
    counts, listed = defaultdict(Counter), kinds(fitting, faults)
    for seed in seeds:
        kind = listed[seed % len(listed)]
        counts[kind].update(Trial(fitting, kind, seed).play())
    return counts
