"""Two tables that differ only in face-down cards say exactly the same, until play turns those cards.

The twin keeps what the felt shows as well: the result of a peek, and that no card is surplus.
"""

import logging
import random

import pytest

from tests.faults import plain_blackjack, plain_stud
from tests.faults.shift import Shift


class Twist:
    """Swaps face-down cards for others from deep in the same shoe."""

    def __init__(self, chosen):
        self.chosen, self.swapped, self.rng = chosen, 0, random.Random(0)

    def __call__(self, script, house):
        self.spare = house.cards[:12]
        for step in script.steps:
            if step.do == "card" and not step.up and self.spare and self.chosen(step, script):
                others = [card for card in self.spare if self.looks_the_same(card, step, script, house)]
                if others:
                    step.card = self.rng.choice(others)
                    self.spare.remove(step.card)
                    self.swapped += 1

    def looks_the_same(self, card, step, script, house):
        if house.game == "stud":
            return step.turned or not self.may_win_a_bonus(card, step, script, house)
        up = next(each for each in script.steps if each.to == "dealer").card
        natural = [plain_blackjack.count([up, hole])[0] == 21 for hole in (card, step.card)]
        return house.rules["peek"] == "none" or natural[0] == natural[1]

    def may_win_a_bonus(self, card, step, script, house):
        deal = [each for each in script.steps if each.in_deal]
        at, hands = next(i for i, each in enumerate(deal) if each is step), len(deal) // 5
        hand = deal[at - at % 5 :][:5] if house.rules["deal"] == "packets" else deal[at % hands :: hands]
        return plain_stud.kind([card if each is step else each.card for each in hand]) in plain_stud.BONUS_PAYS

    def burn(self, card, house):
        if house.game == "stud" or house.rules["decks"] < 6:
            return card  # the swap could make a surplus
        self.swapped += 1
        return house.cards[self.rng.randrange(20)]


class NoTwist:
    def __call__(self, script, house):
        pass

    def burn(self, card, house):
        return card


class StoppedAtTheRevealError(Exception):
    pass


def said(path, game, seed, rounds, twist, caplog, *, to_last_reveal):
    caplog.clear()
    shift = Shift(path, game, seed, rate=3, transcribe=True, guarded=True, twist=None if to_last_reveal else twist)
    for _ in range(rounds - to_last_reveal):
        shift.play_round()
    if to_last_reveal:
        shift.twist, shift.before_reveal = twist, stop_at_reveal
        with pytest.raises(StoppedAtTheRevealError):  # noqa: PT012
            shift.play_round()
            raise StoppedAtTheRevealError  # it was voided first
    shift.table.close()
    return shift.table.transcript, caplog.text


def stop_at_reveal(step):
    if step.do == "reveal":
        raise StoppedAtTheRevealError


def check_twins(tmp_path, caplog, game, seeds, rounds, chosen, to_last_reveal):
    caplog.set_level(logging.DEBUG, "croupier")
    swapped = 0
    for seed in seeds:
        twist = Twist(chosen)
        one, twin = (
            said(tmp_path / f"{seed}-{name}", game, seed, rounds, each, caplog, to_last_reveal=to_last_reveal)
            for name, each in (("one", NoTwist()), ("twin", twist))
        )
        if not any(e.get("code") == "surplus_card" for t in (one, twin) for events, *_ in t[0] for e in events):
            assert one == twin, f"seed {seed}"
            swapped += twist.swapped
    assert swapped > len(seeds) / 2


@pytest.mark.parametrize("game", ["blackjack", "stud"])
def test_nothing_said_before_the_reveal_depends_on_a_face_down_card(tmp_path, caplog, game):
    check_twins(tmp_path, caplog, game, range(60), 1, lambda step, script: True, to_last_reveal=True)


@pytest.mark.parametrize("game", ["blackjack", "stud"])
def test_nothing_ever_said_depends_on_a_card_that_is_never_turned(tmp_path, caplog, game):
    check_twins(tmp_path, caplog, game, range(100, 120), 3, lambda step, script: not step.turned, to_last_reveal=False)
