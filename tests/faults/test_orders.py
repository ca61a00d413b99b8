"""Every order on a screen is what must move now."""

from collections import Counter

import pytest

from tests.faults.orders import obey_orders


@pytest.mark.parametrize("readers", ["none", "some", "all"])
@pytest.mark.parametrize("game", ["blackjack", "stud", "baccarat"])
def test_a_dealer_who_obeys_the_screen_brings_every_seat_to_its_final_net(tmp_path, caplog, game, readers):
    counts = sum((obey_orders(tmp_path / str(seed), game, readers, seed) for seed in range(6)), Counter())
    assert not caplog.records, "the table raised, or a replay differed"
    assert min(counts[done] for done in ("orders", "revise", "restart")) > 2, counts
