"""A replay's cards against the table's own, through corrections and whatever else is done to it."""

import random

import pytest

from croupier.cards import DECK
from croupier.pit.replay.past_felt import PastFelt
from tests.faults.house import House
from tests.faults.monkey import random_command, random_happening
from tests.support.virtual import play


def replayed(table, round_):
    felt = PastFelt(table.game)
    for event in table.events:
        if event["round"] == round_:
            felt.take(event)
    return felt.layout()


def random_change(rng):
    n, other = rng.sample(range(1, 10), 2)
    return rng.choice(
        [
            {"change": "insert", "n": rng.choice([n, n, None]), "card": rng.choice(DECK)},
            {"change": "strike", "n": n},
            {"change": "move", "n": n, "before": rng.choice([other, other, None])},
        ]
    )


def assert_alike(replayed, hand):
    """No event says that a shown card is now its hand's face-down one, nor where a round had stopped fitting."""
    by_number = sorted(replayed["cards"], key=lambda card: card["n"]), sorted(hand.cards, key=lambda card: card.n)
    pairs = list(zip(*by_number, strict=True))
    assert all(card["n"] == own.n and own.card in (None, card["card"]) for card, own in pairs)
    if hand.total and all(card["card"] == own.card for card, own in pairs):
        assert replayed["total"] == hand.total


@pytest.mark.parametrize("seed", range(6))
def test_a_replays_hands_are_the_tables(make_table, seed):
    rng, game = random.Random(seed), ("blackjack", "stud")[seed % 2]
    table, compared = make_table(game, **House(game, rng).config), 0
    view = table.view
    while compared < 40:
        if (edits := {"correct", "revise"} & {*view.supervisor_actions}) and rng.random() < 0.1:
            table.send(edits.pop(), **random_change(rng))
        elif rng.random() < (0.1 if view.prompt.code in ("deal", "burn", "dealer_draws") else 0.75):
            do, fields = random_command(table, view, rng)
            table.send(do, **(random_change(rng) if do == "revise" else fields))
        else:
            random_happening(table, view, rng)
        view = table.view
        # The events do not say where cards lie while the round does not fit, nor whether a withheld deal fits.
        corrected = {event["round"] for event in table.of_type("round_corrected")}
        is_unsaid = view.hold or (view.phase == "dealing" and view.showing in corrected)
        if view.showing and not is_unsaid and not (layout := replayed(table, view.showing))["unsure"]:
            compared += 1
            hands = {(hand["seat"], hand["hand"]): hand for hand in layout["hands"]} | dict(layout["shared"])
            own = {(seat.seat, hand.hand): hand for seat in view.seats for hand in seat.hands} | {"dealer": view.bank}
            assert {place for place in hands if hands[place]["cards"]} == {place for place in own if own[place].cards}
            for place in filter(hands.get, own):
                assert_alike(hands[place], own[place])


@pytest.mark.parametrize(
    "change",
    [
        *({"change": "insert", "n": n, "card": "2H"} for n in (1, 4, 7)),
        *({"change": "strike", "n": n} for n in (2, 7)),
        *({"change": "move", "n": n, "before": before} for n, before in ((4, 1), (5, 4), (7, None), (8, 1))),
    ],
)
def test_a_corrected_round_ends_with_each_hand_in_the_tables_order(make_table, change):
    table = make_table(table={"deal_guard_ms": 0})
    table.bet(1, 10)
    table.bet(2, 10)
    table.deal("2S 3S 4S 5S 2D 3D 4D 2C")
    table.do("correct", **change)
    while (hold := table.view.hold) and hold.code == "card_asked":
        table.do("key_card", n=hold.n, card="3D")
    view = table.view
    table.do("void")
    layout = replayed(table, 1)
    own = [view.bank, *(hand for seat in view.seats for hand in seat.hands)]
    assert [[card["n"] for card in hand["cards"]] for hand in (layout["shared"][0][1], *layout["hands"])] == [
        [card.n for card in hand.cards] for hand in own
    ]


def test_a_round_that_was_stored_without_its_layout_has_the_same_hands(table):
    table.bet(1, 10)
    table.bet(3, 10)
    play(table, "8S 5H 9H 8D 6C 8C split 3S 9S next KC next double TD reveal")
    published = replayed(table, 1)
    assert [len(hand["cards"]) for hand in published["hands"]] == [3, 2, 3]
    assert table.of_type("round_settled")[0].pop("layout")
    assert replayed(table, 1) == published
