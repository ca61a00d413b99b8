"""A quick run of `tools.slips`."""

from collections import Counter, defaultdict

from tests.faults.new_shoe import forget_new_shoe
from tests.faults.slips import SLIPS
from tests.faults.unwatched import FAIR, UnwatchedShift


def play(game, seeds):
    kinds = defaultdict(Counter)
    for seed in seeds:
        shift = UnwatchedShift(game, seed)
        shift.play_each_slip()
        for name, counts in shift.counts.items():
            kinds[name] += counts
    assert kinds.keys() == {FAIR, *SLIPS[game]}
    fair = kinds.pop(FAIR, Counter())
    assert fair["harmless"] + fair["fair deal held"] == fair["rounds"]
    return kinds


def test_a_blackjack_dealer_who_never_looks_is_mostly_caught_and_shown_the_felt():
    kinds = play("blackjack", range(8))
    keys = sum((counts for name, counts in kinds.items() if counts["sign"]), Counter())
    assert keys["one action"] >= keys["suggested"] >= 0.95 * keys["sign"] > 20
    assert not keys["shown"]
    assert kinds["Missed Reveal"]["one action"] == kinds["Missed Reveal"]["rounds"]
    counts = sum((kinds[name] for name in SLIPS["stud"].keys() & SLIPS["blackjack"].keys()), Counter())
    assert counts["caught"] > 0.9 * counts["rounds"] > 15 * counts["shown"]


def test_no_slip_at_stud_goes_by_in_silence():
    total = sum(play("stud", range(4)).values(), Counter())
    assert total["caught"] == total["rounds"]
    assert total["suggested"] == total["sign"] > 0


def test_a_forgotten_new_shoe_takes_three_actions_and_pays_nothing_wrong():
    for seed in range(2):
        _fair, after = forget_new_shoe(seed)
        assert (after["mended"], after["actions"], after["wrong"], after["shown"]) == (1, 3, 0, 0)
