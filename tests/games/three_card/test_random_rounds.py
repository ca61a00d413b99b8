"""Random rounds against the plain model: their lines, the tray, the orders, and what is kept secret."""

from collections import Counter

import pytest

from croupier.cards import DECK
from tests.faults import orders
from tests.faults.test_secrecy import NoTwist, StoppedAtTheRevealError, stop_at_reveal
from tests.games.three_card.plain import ThreeCardShift


def play_shift(path, seed, rounds, rate):
    """The shift checks each round's lines. The tray is then counted as the plain model says that it stands."""
    shift = ThreeCardShift(path / str(seed), seed, rate)
    shift.table.do("open_table", amount=1_000_000)
    lines = [line for _ in range(rounds) for line in shift.play_round()]
    count = {"id": "count", "do": "count_table", "amount": 100_000_000 - sum(line[-1] for line in lines)}
    assert shift.table.obey("supervisor", "test", count).ok
    assert shift.table.of_type("table_counted")[-1]["variance"] == 0
    shift.table.check_delivery()
    shift.table.close()
    return shift.counts + Counter(line[2:4] for line in lines)


def test_every_round_pays_what_the_plain_model_pays(tmp_path):
    counts = sum((play_shift(tmp_path, seed, rounds=15, rate=0) for seed in range(16)), Counter())
    assert not counts["voided"]
    assert min(counts[line] for line in [("ante", "push"), ("ante_bonus", "win"), ("pair_plus", "win")]) > 10


def test_with_mistakes_every_round_is_settled_as_the_felt_says_or_void(tmp_path, caplog):
    counts = sum((play_shift(tmp_path, seed, rounds=12, rate=2) for seed in range(100, 120)), Counter())
    assert not caplog.records, "the table raised, or a replay differed"
    assert counts["voided"] < 0.05 * counts["rounds"], counts
    assert all(counts[fault] for fault in ("no-read", "double read", "missed bet", "phantom bet", "crash")), counts


class Swap(NoTwist):
    """Gives face-down cards other values from the same deck, and keeps what the round is expected to pay."""

    def __init__(self, chosen):
        self.chosen, self.swapped = chosen, 0

    def __call__(self, script, house):
        spare = house.cards[:-4]  # The top of the deck may yet be drawn by mistake.
        for step in script.steps:
            if step.do == "card" and self.chosen(step):
                step.card = spare.pop()
                self.swapped += 1


def said(path, seed, twist, *, to_the_reveal):
    shift = ThreeCardShift(path, seed, rate=3, transcribe=True, twist=twist)
    if to_the_reveal:
        shift.before_reveal = stop_at_reveal
    try:
        for _ in range(1 if to_the_reveal else 3):
            shift.play_round()
    except StoppedAtTheRevealError:
        pass
    shift.table.close()
    return shift.table.transcript


@pytest.mark.parametrize("to_the_reveal", [True, False])
def test_nothing_said_depends_on_a_card_that_has_not_been_turned(tmp_path, to_the_reveal):
    swapped = 0
    for seed in range(20 if to_the_reveal else 6):
        swap = Swap(lambda step: to_the_reveal or not step.turned)
        one = said(tmp_path / f"{seed}-one", seed, NoTwist(), to_the_reveal=to_the_reveal)
        assert one == said(tmp_path / f"{seed}-twin", seed, swap, to_the_reveal=to_the_reveal), f"seed {seed}"
        swapped += swap.swapped
    assert swapped > 20


class Obeying(orders.Obeying):
    def shuffled(self):
        """Half of the decks are rich in straights and in three of a kind, which win the ante bonus."""
        first = self.rng.choice(["JQKA", "23456789TJQKA"])
        return sorted(self.rng.sample(DECK, len(DECK)), key=lambda card: card[0] in first)

    def place_bets(self):
        for seat in self.rng.sample(orders.SEATS, self.rng.randint(1, 3)):
            for spot in self.rng.choice([["ante"], ["ante", "pair_plus"], ["pair_plus"]]):
                self.bet(seat, spot, self.rng.choice(orders.STAKES))

    def play_on(self):
        seat = self.state["prompt"]["seat"]
        if self.state["prompt"]["code"] != "decide":
            super().play_on()
        elif self.rng.random() < 0.3:
            self.fold(seat)
        else:
            self.bet(seat, "play", self.bets[f"{seat}.ante"])


@pytest.mark.parametrize("readers", ["none", "some", "all"])
def test_a_dealer_who_obeys_the_screen_brings_every_seat_to_its_final_net(tmp_path, caplog, monkeypatch, readers):
    monkeypatch.setattr(orders, "Obeying", Obeying)
    monkeypatch.setitem(orders.SPOTS, "three_card", ("ante", "pair_plus", "play"))
    monkeypatch.setitem(orders.RULES, "three_card", [{}, {"deal": "packets"}])
    counts = sum(
        (orders.obey_orders(tmp_path / str(seed), "three_card", readers, seed) for seed in range(8)), Counter()
    )
    assert not caplog.records, "the table raised, or a replay differed"
    assert min(counts[done] for done in ("orders", "revise", "restart")) > 2, counts
