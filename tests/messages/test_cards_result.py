"""The range that unknown stakes give, against the same rounds with every amount keyed."""

import json
import random

import pytest
from pydantic import TypeAdapter

from croupier.demo.simulated_table import SimulatedTable
from croupier.messages.cards_result import OF_MONEY, CardsResult
from croupier.messages.events import Event
from tests.pit.floors import journal_of, play

EVENT = TypeAdapter(Event)


def results(folder, game, unkeyed):
    folder.mkdir()
    table, result = SimulatedTable(folder, 1, random.Random(5), game=game), CardsResult()
    table.unkeyed = unkeyed
    with table.journal:
        table.open()
        play(table, 60)
        events = [EVENT.validate_json(body) for body in journal_of(table) if json.loads(body)["type"] in OF_MONEY]
    changes = [(event, result.follow(event, "CAD").moved) for event in events]
    return [(event, moved) for event, moved in changes if event.type == "round_settled"]


@pytest.mark.parametrize("game", ["blackjack", "stud", "baccarat"])
def test_what_a_round_really_came_to_is_within_its_range(tmp_path, game):
    keyed, unkeyed = (results(tmp_path / str(share), game, share) for share in (0, 0.5))
    for (truth, really), (seen, cards) in zip(keyed, unkeyed, strict=True):
        assert [line.outcome for line in seen.payouts] == [line.outcome for line in truth.payouts]
        assert really.known == -sum(line.net for line in truth.payouts)
        assert cards.ranged_stakes == cards.unknown_stakes
        assert cards.least <= really.known - cards.known <= cards.most
    assert sum(cards.unknown_stakes for _, cards in unkeyed) > 30
