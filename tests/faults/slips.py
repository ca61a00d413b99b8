"""The ways in which a dealer slips. Each changes a round's plan, and says which correction the manual gives for it.

A slip gives False where the round has no room for it.
"""

from dataclasses import dataclass, field, replace
from functools import partial

from tests.faults.felt import Step


@dataclass
class Plan:
    """A round as the dealer will play it, with the burn and the bets."""

    steps: list
    unnoticed: set = field(default_factory=set)  # steps on the felt of which the table gets no word
    pauses: dict = field(default_factory=dict)  # before a step, in place of the usual time
    owed: Step | None = None  # a card that the dealer gives as soon as its lack is pointed out
    correction: object = None  # takes the table's number of a card, and gives the command and its fields
    key_missed: bool = False
    in_the_deal: bool = True  # the slip is made before the deal has ended

    @property
    def deal(self):
        return [step for step in self.steps if step.in_deal]

    @property
    def bets(self):
        return [step for step in self.steps if step.do == "bet"]

    def put(self, step, before):
        self.steps.insert(self.steps.index(before) if before else len(self.steps), step)
        return step

    def after(self, step):
        return self.steps[self.steps.index(step) + 1 :]

    def next_card(self, step):
        return next((each for each in self.after(step) if each.do == "card"), None)


def missed_key(do, plan, house, pace):
    keys = [step for step in plan.steps if step.do == do]
    if not keys:
        return False
    plan.unnoticed.add(key := pace.rng.choice(keys))
    plan.key_missed, plan.in_the_deal, card = True, False, plan.next_card(key)
    plan.correction = lambda n: ("correct", {"change": "insert", "decision": do, "seat": key.to, "n": card and n(card)})
    return True


def stand_twice(plan, house, pace):
    stands = [step for step in plan.steps if step.do == "stand"]
    if not stands:
        return False
    key = pace.rng.choice(stands)
    plan.pauses[plan.put(Step("stand"), plan.after(key)[0])] = pace.about(700)
    plan.in_the_deal, card = False, plan.next_card(key)
    plan.correction = lambda n: ("correct", {"change": "strike", "decision": "stand", "n": card and n(card)})
    return True


def forgotten_burn(plan, house, pace):
    if plan.steps[0].do != "card":
        return False
    house.cards.insert(0, plan.steps.pop(0).card)
    first, second = plan.deal[:2]
    plan.correction = lambda n: _insert(first, n(second))
    return True


def card_not_read(plan, house, pace):
    """It left the shoe, and the shoe said nothing at all."""
    plan.unnoticed.add(card := pace.rng.choice(plan.deal))
    following = plan.next_card(card)
    plan.correction = lambda n: _insert(card, following and n(following))
    return True


def _insert(card, before):
    return "correct", {"change": "insert", "card": card.card if card.up else None, "n": before, "about": card}


def seat_passed_over(plan, house, pace):
    """In the last pass of the deal. The seat gets its card when the dealer comes to it for a decision."""
    deal = plan.deal
    seat = pace.rng.choice(plan.bets).to
    card = [step for step in deal if step.to == seat][-1]
    if card is deal[-1]:
        return False
    instead = plan.next_card(card)
    turn = next(
        step
        for step in plan.after(deal[-1])
        if step.do == "reveal"
        or step.to == seat
        or (house.game == "blackjack" and step.do != "chips" and (step.to or 0) > seat)
    )
    plan.steps.remove(card)
    plan.owed = plan.put(card, turn)
    plan.pauses[card] = pace.decision() + pace.deal()
    plan.correction = lambda n: ("correct", {"change": "move", "n": n(card), "before": n(instead)})
    return True


def missed_bet(plan, house, pace):
    if len(plan.bets) < 2:  # with none at all, the first card holds the table
        return False
    plan.unnoticed.add(bet := pace.rng.choice(plan.bets))
    plan.correction = lambda n: ("correct", {"change": "insert"} | bet.fields)
    return True


def platform_in_the_guard(plan, house, pace):
    """With a missed bet, where the guard is all that hides the deal."""
    if not missed_bet(plan, house, pace):
        return False
    deal, seat = plan.deal, next(bet.to for bet in plan.bets if bet not in plan.unnoticed)
    for card in deal[-6:]:
        sent = Step("platform", fields={"do": "stand" if house.game == "blackjack" else "fold", "seat": seat})
        plan.pauses[plan.put(sent, card)] = 0
    return True


def phantom_bet(plan, house, pace):
    """Or a seat that is dealt no cards at all."""
    empty = sorted(set(range(1, 8)) - {bet.to for bet in plan.bets})
    if not empty:
        return False
    fields = {"seat": pace.rng.choice(empty), "spot": plan.bets[0].fields["spot"]}
    plan.put(Step("chips", fields=fields), plan.deal[0])
    plan.correction = lambda n: ("correct", {"change": "strike"} | fields)
    return True


def stray_card(plan, house, pace):
    """After paying, with the next bets down. It goes to the discards unseen."""
    stray = plan.put(Step("card", house.draw(), up=False), plan.deal[0])
    plan.correction = lambda n: ("correct", {"change": "strike", "n": n(stray)})
    return True


def card_read_twice(plan, house, pace):
    """In the deal, and too slowly for `reread_ms`."""
    card = pace.rng.choice(plan.deal)
    again = plan.put(replace(card, to=None), plan.after(card)[0])
    plan.correction = lambda n: ("correct", {"change": "strike", "n": n(again)})
    return True


def card_too_many(plan, house, pace):
    """Straight after the round's last card."""
    if plan.steps[-1].do != "card":
        return False
    plan.pauses[plan.put(Step("card", house.draw(), up=False), None)] = pace.deal()
    plan.in_the_deal = False
    plan.correction = lambda n: ("ruling", {"remedy": "burn"})
    return True


_OF_THE_COUNT = {
    "Forgotten burn": forgotten_burn,
    "Seat passed over": seat_passed_over,
    "Missed bet": missed_bet,
    "Missed bet, and a platform's command": platform_in_the_guard,
    "Phantom bet": phantom_bet,
    "Stray card after paying": stray_card,
    "Card of the deal read twice": card_read_twice,
    "Card of the deal not read at all": card_not_read,
}
SLIPS = {
    "blackjack": {
        "Missed Stand": partial(missed_key, "stand"),
        "Missed Double": partial(missed_key, "double"),
        "Missed Split": partial(missed_key, "split"),
        "Missed close of insurance": partial(missed_key, "next"),
        "Missed Reveal": partial(missed_key, "reveal"),
        "Stand pressed twice": stand_twice,
        "Card too many at the end": card_too_many,
    }
    | _OF_THE_COUNT,
    "stud": {"Missed Buy": partial(missed_key, "buy"), "Missed Reveal": partial(missed_key, "reveal")} | _OF_THE_COUNT,
}
