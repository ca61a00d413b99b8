"""A quick run of `tools.sight`."""

from collections import Counter, defaultdict

from tests.faults.mishaps import MONEY_FAULTS, SIGN_FAULTS
from tests.faults.seeing import CLEAN, SeeingShift, some_signs

CAN_LOOK_LIKE_PLAY = ("`hit` missed", "`double` missed", "`split` missed")


def test_no_single_fault_shows_a_card_and_only_a_missed_sign_settles_wrongly_in_silence():
    kinds = defaultdict(Counter)
    for seed in range(4):
        shift = SeeingShift(seed)
        shift.play_each_fault()
        for name, counts in shift.counts.items():
            kinds[name] += counts
    assert kinds.keys() == {CLEAN, *SIGN_FAULTS, *MONEY_FAULTS}
    assert not any(counts["shown"] for counts in kinds.values())
    assert {name for name, counts in kinds.items() if counts["silent"]} <= set(CAN_LOOK_LIKE_PLAY)
    assert all(kinds[name]["money alarm"] == kinds[name]["rounds"] for name in MONEY_FAULTS if name != "Bet pinched")
    assert (kinds[CLEAN]["right"], kinds[CLEAN]["noticed"]) == (kinds[CLEAN]["rounds"], 0)


def test_seven_seats_under_any_rules_and_any_sensors_have_no_payout_reversed():
    counts = Counter()
    for seed in range(25):
        shift = SeeingShift(seed, some_signs(seed))
        for _ in range(2):
            shift.play_round(seats=7)
        counts += shift.counts[CLEAN]
    assert (counts["reversed"], counts["wrong"], counts["silent"], counts["shown"]) == (0, 0, 0, 0)
    assert counts["right"] >= 48  # without `dealer.hole`, a fair deal may be held
