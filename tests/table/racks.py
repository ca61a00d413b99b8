"""Real cards through the real table: dealt, picked up hand by hand, and put back with no shuffle."""

import random
from collections import defaultdict, deque
from dataclasses import replace
from typing import NamedTuple

from croupier.cards import DECK
from croupier.config.table import TableConfig
from croupier.daemon.wiring import setup_of
from croupier.simulator.trial import Trial
from croupier.table.shoe.count import ShoeCount
from croupier.table.shoe.unshuffled_discards import racked
from tests.support.configs import sections

WITHIN = 40
BLACKJACK_LENGTHS = (2, 2, 2, 2, 2, 3, 3, 3, 4, 5)


class Loose(NamedTuple):
    value: str
    from_rack: bool = False  # it was in the discard rack when the cards last went back


class UnshuffledPile:
    """Stands in for the simulator's pile. Its first shuffle is fair, and it never makes another."""

    refilled = False

    def __init__(self, decks, seats, rng):
        self.rng, self.size = rng, 52 * decks
        self.behind_the_cut = max(self.size // 4, 17 + 4 * seats)
        self.stub = deque(map(Loose, rng.sample(DECK * decks, self.size)))
        self.rack, self.out = [], []
        self.from_rack = self.returns = 0
        self.habit = rng.choice(["as dealt", "reversed", "any order"])
        self.last_round_first = rng.random() < 0.5

    @property
    def past_the_cut(self):
        return len(self.stub) <= self.behind_the_cut

    def draw(self):
        card = self.stub.popleft()
        self.from_rack += card.from_rack
        self.out.append(card.value)
        return card.value

    def pick_up(self, cards):
        """The burns, and then the hands in any order."""
        by_place = defaultdict(list)
        for card in cards:
            by_place[card.place[:3]].append(card.value)
        self.rack += self.out[: len(self.out) - len(cards)]
        for hand in self.rng.sample(list(by_place.values()), len(by_place)):
            self.rack += {"as dealt": hand, "reversed": hand[::-1]}.get(self.habit) or self.rng.sample(hand, len(hand))
        self.out = []

    def shuffle(self):
        if not self.rack:
            return
        rack = [Loose(value, from_rack=True) for value in self.rack[:: -1 if self.last_round_first else 1]]
        self.stub = self.put_back(rack, [Loose(card.value) for card in self.stub])
        self.rack = []
        self.returns += 1

    def put_back(self, rack, stub):
        """The stub goes on top, beneath or in the middle, and half of the time the cards are cut."""
        at = self.rng.choice([0, len(rack), self.rng.randrange(len(rack))])
        cards = deque(rack[:at] + stub + rack[at:])
        cards.rotate(self.rng.choice([0, self.rng.randrange(self.size)]))
        return cards


class RackOnTop(UnshuffledPile):
    def put_back(self, rack, stub):
        return deque(rack + stub)


class TwoSets(UnshuffledPile):
    """Two sets of cards take turns, as with a shuffling machine, and the machine shuffles neither."""

    def __init__(self, decks, seats, rng):
        super().__init__(decks, seats, rng)
        self.resting = deque(map(Loose, rng.sample(DECK * decks, self.size)))

    def put_back(self, rack, stub):
        coming, self.resting = self.resting, super().put_back(rack, stub)
        return coming


class RackTrial(Trial):
    def __init__(self, setup, seats, seed, pile=UnshuffledPile):
        rng = random.Random(seed)
        super().__init__(setup, seats, rng)
        self.pile = self._pile = pile(self._dealer.game.shoe.decks, seats, rng)
        self.table, self._dealer = self._table, self._dealer._replace(pile=self.pile)

    @property
    def alarmed(self):
        return any(alarm.code == "shuffle_suspect" for alarm in self.table.alarms.open)

    def play_round(self):
        self.play(self.tally.rounds + 1)
        self.pile.pick_up(self.table.rounds.log.cards)


def setup_for(game, **rules):
    return setup_of(TableConfig.model_validate(sections(game, rules=rules)), simulated=True)


def is_caught(setup, seats, seed, pile=UnshuffledPile):
    """Whether the alarm came, on the evidence of no more than 40 cards that had been in the rack.

    Where a shuffle is dealt out before so many have come, the cards go back unshuffled again.
    """
    trial = RackTrial(setup, seats, seed, pile)
    pile, shoe, draw = trial.pile, trial.table.shoe, trial.pile.draw
    evidence = []  # the count before the 41st card, since the alarm itself waits for the round's end

    def watched_draw():
        if pile.from_rack == WITHIN and not evidence:
            evidence.append(replace(shoe))
        return draw()

    pile.draw = watched_draw
    while not trial.alarmed and pile.from_rack < WITHIN:
        trial.play_round()
    return trial.alarmed and all(early.newly_suspect(pile.size // 52) for early in evidence)


def is_caught_at_once(setup, seats, seed, pile=RackOnTop):
    """Whether one missed shuffle is caught before the next."""
    trial = RackTrial(setup, seats, seed, pile)
    each_round = setup.make_game().shoe.each_round
    while not trial.alarmed and not (trial.pile.returns and (each_round or trial.pile.past_the_cut)):
        trial.play_round()
    return trial.alarmed


def false_alarms(shuffles, decks, cards, lengths):
    """Over fair shuffles of the table's own count, with no game around it: a hand's length is one of `lengths`."""
    rng, shoe, alarms = random.Random(f"{decks}/{cards}"), ShoeCount(), 0
    for _ in range(shuffles):
        dealt, at, hands = rng.sample(DECK * decks, cards), 0, []
        while at < cards:
            hands.append(dealt[at : (at := at + rng.choice(lengths))])
        shoe.order, shoe.rack = "".join(dealt), racked(hands)
        shoe.rack_doubted = True  # the worst case, in which the fewest cards will do
        alarms += shoe.newly_suspect(decks)
        shoe.shuffle(burn=0)
    return alarms
