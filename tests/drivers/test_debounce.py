from croupier_drivers.readings import Pressed, Settled, Settling
from croupier_drivers.sensors.debounce import Debouncer


def trace(name, levels, debounce_ms=150):
    """One sample every 40 ms, the first at link-up. Gives each reading with the number of its sample."""
    debouncer = Debouncer({name: levels[0] == "#"}, debounce_ms)
    return [
        (at, reading)
        for at, level in enumerate(levels)
        for reading in debouncer.sample({name: level == "#"}, at * 0.04)
    ]


def test_a_chip_settles_after_the_debounce_time():
    assert trace("s", ".#######") == [(1, Settling("s")), (5, Settled("s", True))]
    assert trace("s", "#.......") == [(1, Settling("s")), (5, Settled("s", False))]


def test_a_passing_hand_settles_back_at_the_old_level():
    assert trace("s", ".##.......") == [(1, Settling("s")), (7, Settled("s", False))]


def test_each_bounce_starts_the_wait_again():
    assert trace("s", ".#.#.######") == [(1, Settling("s")), (9, Settled("s", True))]


def test_with_no_debounce_a_spot_settles_at_once():
    assert trace("s", ".#.", debounce_ms=0) == [(1, Settled("s", True)), (2, Settled("s", False))]


def test_a_spot_that_keeps_flickering_gives_up_and_still_ends_at_its_true_level():
    readings = [reading for _, reading in trace("s", ".#" * 20 + "#" * 8)]
    assert readings == [Settling("s"), Settled("s", False), Settling("s"), Settled("s", True)]


def test_a_key_counts_at_once_and_once_per_press():
    assert trace("key.next", ".####.#") == [(1, Pressed("next")), (6, Pressed("next"))]


def test_a_key_that_is_down_at_link_up_is_no_press():
    assert trace("key.next", "###.#") == [(4, Pressed("next"))]


def test_spots_are_reported_before_keys():
    debouncer = Debouncer({"key.next": False, "s": False}, 0)
    assert debouncer.sample({"key.next": True, "s": True}, 0) == [Settled("s", True), Pressed("next")]
