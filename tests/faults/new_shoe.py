"""A dealer plays a shoe with no slip, and then shuffles and says nothing of it."""

import random
from collections import Counter

from tests.faults.answers import Answering
from tests.faults.bare import BareTable
from tests.faults.cloth import BlackjackCloth
from tests.faults.fitted import fitted
from tests.faults.pace import SteadyPace
from tests.faults.unwatched import UnwatchedRound

CARDS_PLAYED = 212


class Supervised(Answering):
    def __init__(self, played, counts):
        super().__init__(played)
        self.counts = counts

    def put_right(self):
        while (view := self.played.look()).hold and self.rule(view):
            self.counts["actions"] += 1
        return not self.table.numbered or super().put_right()

    def rule(self, view):
        if view.hold.code == "surplus_card" and view.suggestions:
            self.counts["mended"] += 1
            return not self.table.send("mend", "supervisor", suggestion=1)
        if view.hold.code == "unexpected_card" and not any(step.in_deal for step in self.played.done):
            return not self.table.send("ruling", remedy="burn")
        return view.hold.code == "surplus_card" and not self.table.send("ruling", remedy="play_on")


def forget_new_shoe(seed):
    """Gives the counts of the rounds from the shuffle to the mend or the shoe's end. Holds are answered at once."""
    house, rng, counts = fitted("blackjack", "keyed", 0), random.Random(seed), Counter(cases=1)
    table, pace = BareTable(house.setup), SteadyPace(rng)
    for forgotten in (False, True):
        draw, drawn = house.shoe(rng), 0
        while drawn < CARDS_PLAYED and not counts["mended"]:
            cloth = BlackjackCloth(house, house.script(rng, draw, rng.randint(1, 7)), pace, draw)
            if drawn:
                cloth.happenings.remove(cloth.burn)
            drawn += len(cloth.find("card"))
            played = UnwatchedRound(table, cloth)
            played.answering, played.patience = Supervised(played, counts), lambda: 0
            marks = played.play()
            counts.update(rounds=forgotten, wrong="right" not in marks, shown="shown" in marks)
    return counts
