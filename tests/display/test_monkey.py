"""A dealer who never looks keys stakes at a human pace, while cards, holds and rounds come and go."""

import random
from collections import Counter

import pytest

from croupier.cards import DECK

pytestmark = pytest.mark.needs("chromium")

SEATS, SEQUENCES = 3, 40
TAKE_NOTICES = """() => [...document.querySelectorAll("#toast :not(.pinned)")].map((notice) => {
  notice.remove();
  return [notice.className, notice.textContent];
})"""


def play_on(table, chance, shoe):
    """One thing that happens at the table, and not through the page."""
    view = table.view
    if view.hold:
        table.send("resume" if "resume" in view.actions else "void")
    elif view.phase == "paying":
        table.wait(chance.choice((300, 3000)))
    elif view.phase == "betting" and not any(seat.stacks for seat in view.seats):
        table.do("bet", seat=chance.randint(1, SEATS), spot=view.spec.spots[0].name)
    elif view.phase == "betting":
        if chance.random() < 0.7:
            return
        table.send("new_shoe")
        shoe[:] = chance.sample(DECK, len(DECK))
        table.deal(shoe.pop())
    elif chance.random() < 0.06:
        table.deal("?")
    elif key := next((key for key in ("reveal", "next") if key in view.actions), None):
        table.send(key)
    elif "fold" in view.actions:
        table.send("fold", seat=view.prompt.seat)
    else:
        table.deal(shoe.pop())
        while table.phase == "dealing" and chance.random() < 0.5:
            table.deal(shoe.pop())


@pytest.mark.parametrize(("game", "seed"), [("blackjack", 1), ("stud", 2)])
def test_what_is_recorded_is_what_was_typed(make_table, open_stage, game, seed):
    table = make_table(game, sensors=False, table={"seats": SEATS, "pay_seconds": 6})
    table.do("open_table", amount=10_000)  # so that the point of 12.5 is also the key of a buy-in
    dealer, chance, shoe, seen = open_stage(table), random.Random(seed), [], Counter()
    for _ in range(SEQUENCES):
        # Most stakes are begun when they can be given.
        while table.phase not in ("betting", "paying") and chance.random() < 0.95:
            play_on(table, chance, shoe)
        dealer.sync()
        shown = table.view
        seat, amount = chance.choice([*range(1, SEATS + 1)] * 4 + [SEATS + 1]), chance.choice((5, 10, 12.5, 25, 230))
        is_side = chance.random() < 0.2
        keys = f"{seat}{amount}{'+' * is_side}↵"
        meant = shown.round + (shown.phase == "paying"), seat, shown.spec.spots[is_side].name, amount * 100
        before = len(table.events)
        for key in keys:
            pause = chance.choice((120, 250, 400, 400, 900, 2500))
            dealer.page.clock.run_for(pause)
            table.wait(pause)
            dealer.press(key)
            # The table moves on before it has the key's command, and sometimes before the page has heard.
            for _ in range(chance.choice((0, 0, 0, 1, 4, 9))):
                play_on(table, chance, shoe)
            if key == "↵" or chance.random() < 0.7:
                dealer.sync()
        made = [e for e in table.events[before:] if e.get("by") == "dealer/page" and e["type"] != "action_refused"]
        notices = dict(dealer.page.evaluate(TAKE_NOTICES))
        assert [(e["round"], e["seat"], e["spot"], e["amount"]) for e in made] in ([], [meant]), keys
        assert ("receipt" in notices) == bool(made), keys
        assert seat > SEATS or f"Seat {seat}" in notices["receipt" if made else "lasting"], keys
        seen[bool(made)] += 1
    assert {each["do"] for each in dealer.sent} == {"bet"}
    assert min(seen[True], seen[False]) >= 10, seen
    assert len(table.of_type("round_settled")) >= 3
    assert "unreadable_card" in table.alarms
