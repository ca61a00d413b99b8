"""How often `shuffle_suspect` catches a rack that went back unshuffled, and how often it suspects a fair shuffle."""

from functools import partial

from tests.table.racks import (
    BLACKJACK_LENGTHS,
    WITHIN,
    TwoSets,
    UnshuffledPile,
    false_alarms,
    is_caught,
    is_caught_at_once,
    setup_for,
)

RACKS = 100  # for each number of seats
SHORT = {
    "blackjack, one deck": setup_for("blackjack", decks=1),
    "blackjack, each round": setup_for("blackjack", shuffle="each_round"),
    "stud": setup_for("stud"),
}
LONG = {f"blackjack, {decks} decks": setup_for("blackjack", decks=decks) for decks in (2, 6, 8)}
FAIR = {
    "one deck, to its end": (50_000, 1, 52, BLACKJACK_LENGTHS),
    "eight decks, to their end": (50_000, 8, 416, BLACKJACK_LENGTHS),
    "blackjack each round, six cards": (200_000, 6, 6, BLACKJACK_LENGTHS),
    "stud, one seat": (200_000, 1, 10, (5,)),
    "stud, seven seats": (200_000, 1, 40, (5,)),
}


def measure_catches(title, setups, play):
    print(f"{title}, of {RACKS} racks at each of 1 to 7 seats")
    for name, setup in setups.items():
        caught = [sum(play(setup, seats, f"{name}/{seats}/{n}") for n in range(RACKS)) for seats in range(1, 8)]
        print(f"  {name}: {caught}, {sum(caught)} in all", flush=True)


def measure_false_alarms():
    print("False alarms on fair shuffles")
    for name, (shuffles, *deal) in FAIR.items():
        print(f"  {name}: {false_alarms(shuffles, *deal)} in {shuffles:,}", flush=True)


if __name__ == "__main__":
    measure_catches(f"Caught within {WITHIN} of the rack's cards", LONG | SHORT, is_caught)
    measure_catches("The same, of two sets that take turns", LONG | SHORT, partial(is_caught, pile=TwoSets))
    measure_catches("One missed shuffle caught, with the rack on top", SHORT, is_caught_at_once)
    measure_catches(
        "One missed shuffle caught, with the rack anywhere", SHORT, partial(is_caught_at_once, pile=UnshuffledPile)
    )
    measure_false_alarms()
