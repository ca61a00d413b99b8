"""From passes to amounts, and which readers are asked. A chip's UID is its value here, and 0 is foreign."""

import itertools
import random

import pytest

from croupier_drivers.chips.steady_stacks import SHARED_PASSES, UNSURE_PASSES, SteadyStacks
from croupier_drivers.readings import StackRead


class Felt:
    def __init__(self, **stacks):
        self.stacks, self.told = SteadyStacks("abc", lambda uid: uid or None), []
        self.now_s = dict.fromkeys("abc", 0.0)
        for spot, tags in stacks.items():
            self.passes(spot, tags, tags)
        self.told.clear()

    def passes(self, spot, *passes, every_s=0.2):
        for tags in passes:
            self.now_s[spot] += every_s
            self.told += self.stacks.passed(
                spot, None if tags is None else frozenset(tags), self.now_s[spot], self.now_s[spot] + 0.05
            )

    def amounts(self, spot):
        return [reading.amount for reading in self.told if reading.spot == spot]


@pytest.mark.parametrize(
    ("passes", "amounts"),
    [
        ([{1, 2, 4}], []),
        ([{1, 2, 4}] * 5, [7]),
        ([set()] * 4, []),
        ([set()] * 5, [0]),
        ([*[set()] * 4, {1, 2}] * 20, []),
        ([set(), None] * 2 + [{1, 2}], []),
        ([{1}, {1, 2}] * 20, []),
        ([{1}, {2}] * 20, []),
        ([{1, 2, 4}, {1, 2}] * 20, []),
        ([{4}, {4, 8}, {4, 8}], [12]),
        ([None, {1, 2}] * 20, []),
        ([None] * (UNSURE_PASSES - 1), []),
        ([None] * UNSURE_PASSES + [{1, 2}], [None]),
        ([None] * 20 + [{1, 2}] * 2, [None, 3]),
        ([{4}, {8}] * 20, [None]),
    ],
)
def test_a_reading_counts_once_two_passes_agree_and_never_goes_stale(passes, amounts):
    felt = Felt(a={1, 2})
    felt.passes("a", *passes)
    assert felt.amounts("a") == amounts


def test_on_a_slow_bus_a_stack_that_vanishes_still_takes_more_passes_than_one_that_changes():
    felt = Felt(a={1, 2})
    felt.passes("a", set(), set(), every_s=2)
    assert felt.told == []
    felt.passes("a", set(), every_s=2)
    assert felt.told == [StackRead("a", 0)]


def test_interference_does_not_make_a_spot_bare_whose_amount_is_not_known_yet():
    felt = Felt()
    felt.passes("a", set(), set(), set(), {4}, {4})
    assert felt.told == [StackRead("a", 4)]


def test_a_reading_is_as_old_as_the_first_of_the_passes_that_agree_on_it():
    felt = Felt(a={1})
    felt.passes("a", {1, 2}, {1}, {1, 2}, None, {1, 2}, *[set()] * 5)
    assert [(each.amount, each.age_ms) for each in felt.told] == [(3, 450), (0, 850)]


def test_a_foreign_chip_leaves_the_amount_unknown_until_it_goes_or_is_enrolled():
    felt = Felt(a={1})
    felt.passes("a", {0, 1}, {0, 1}, {1}, {1}, {0, 1}, {0, 1})
    foreign = StackRead("a", None, "unknown_chip")
    assert felt.told == [foreign, StackRead("a", 1), foreign]
    assert felt.stacks.revalued(lambda uid: 50) == [StackRead("a", 100)]


def test_a_lost_reader_leaves_no_amount_and_starts_afresh():
    felt = Felt(a={1}, b={2})
    assert felt.stacks.lost("a") == [StackRead("a", None)]
    felt.passes("a", {1})
    assert felt.told == []
    felt.passes("a", {1})
    assert felt.told == [StackRead("a", 1)]


def test_a_chip_between_two_antennas_leaves_both_unknown_until_it_is_moved():
    felt = Felt(a={1, 2}, b={4}, c={8})
    for _ in range(SHARED_PASSES + 2):
        felt.passes("b", {2, 4})
        felt.passes("a", {1, 2})
    assert set(felt.told) == {StackRead(spot, None, "shared") for spot in "ab"}
    felt.passes("b", {4}, {4})
    assert (felt.amounts("a"), felt.amounts("b"), felt.amounts("c")) == ([None, 3], [None, 4], [])


@pytest.mark.parametrize(("a", "b"), [({1}, {2, 4}), ({4}, {1, 2}), (set(), {1, 2, 4})])
@pytest.mark.parametrize("order", ["ab", "ba", "b" * 20 + "a", "a" * 20 + "b"])
def test_moved_chips_upset_neither_spot_however_their_buses_keep_time(order, a, b):
    felt = Felt(a={1, 2}, b={4})
    under_way = {"a": [{1, 2}], "b": []}
    for spot in order * 7:
        felt.passes(spot, under_way[spot].pop() if under_way[spot] else {"a": a, "b": b}[spot])
    assert (felt.amounts("a"), felt.amounts("b")) == ([sum(a)], [sum(b)])


def test_no_chip_ever_counts_twice_and_a_still_felt_comes_right():
    rng = random.Random(1)
    for _ in range(150):
        felt, lying = Felt(), {}
        for _ in range(80):
            if rng.random() < 0.3:
                lying[1 << rng.randrange(4)] = rng.sample("abc", rng.choice([0, 1, 1, 2]))
            spot = rng.choice("abc")
            seen = {chip for chip, spots in lying.items() if spot in spots and rng.random() > 0.05}
            felt.passes(spot, None if rng.random() < 0.05 else seen)
            shown = {reading.spot: reading.amount or 0 for reading in felt.told}
            assert not any(one & other for one, other in itertools.combinations(shown.values(), 2))
        true = {spot: {chip for chip, spots in lying.items() if spot in spots} for spot in "abc"}
        for spot in "abc" * 15:
            felt.passes(spot, true[spot])
        for spot, chips in true.items():
            shared = any(len(lying[chip]) > 1 for chip in chips)
            assert [None, *felt.amounts(spot)][-1] == (None if shared else sum(chips))
