"""Two baccarat tables that differ only in cards that were never published say exactly the same."""

import json
import random
from collections import Counter
from dataclasses import replace

import pytest

from croupier.cards import DECK
from croupier.config.table import TableConfig
from croupier.daemon.readings import Translator
from croupier.daemon.wiring import setup_of
from croupier.table import inputs
from croupier.table.table import Table
from croupier_drivers.readings import Repeat
from croupier_drivers.shoes.angeleye import AngelEyeCodec
from croupier_drivers.simulated.angeleye import AngelEyeReports
from tests.support.configs import sections
from tests.support.virtual import COMMAND

MODES = [("face_down", "barcode"), ("face_down", "at once"), ("face_down", "later"), ("face_up", "later")]


class Taped:
    def __init__(self, setup):
        self.table, self.tape, self.said = Table(setup), [], []

    def feed(self, happened):
        self.tape.append(happened)
        events, refusal = self.table.handle(happened, 100 * len(self.tape))
        told = [each.event.model_dump(mode="json") for each in events]
        self.said.append(json.dumps([told, refusal], default=str) + self.table.view().model_dump_json())


def a_command(view, deck, rng):
    offered = [
        *({"do": do} for do in ("reveal", "reveal", "next", "resume") if do in view.actions),
        *({"do": "ruling", "remedy": remedy, "reason": "r"} for remedy in view.rulings if remedy != "dead_hand"),
    ]
    others = [
        *({"do": do} for do in ("reveal", "next", "suggest", "back")),
        {"do": "void", "reason": "r"},
        {"do": "key_card", "card": deck.pop(), "n": view.hold.n if view.hold else None},
        {"do": "correct", "change": "strike", "n": rng.randint(1, 5), "reason": "r"},
    ]
    command = rng.choice(offered if offered and rng.random() < 0.8 else others)
    return inputs.Commanded("supervisor", "s", COMMAND.validate_python({"id": "c"} | command))


def stumble(setup, shoe, rng):
    """A dealer and a supervisor act at random, while reports are lost and the shoe overdraws and begins again."""
    taped, deck, coming = Taped(setup), rng.sample(DECK, len(DECK)), []
    said, codec = AngelEyeReports(values_later=shoe == "later"), AngelEyeCodec()
    taped.feed(inputs.Started(setup))
    length = rng.randint(4, 45)
    while len(taped.tape) < length and deck:
        if rng.random() < (0.08 if taped.table.phase in ("betting", "dealing") else 0.6):
            taped.feed(a_command(taped.table.view(), deck, rng))
        elif shoe == "barcode":
            taped.feed(inputs.CardRead(deck.pop()) if rng.random() > 0.03 else inputs.NoRead("NR"))
        elif not coming:
            (send,) = rng.choices([said.draw, said.overdraw, lambda _: said.start()], [20, 1, 1])
            coming = [each for each in codec.feed(send(deck.pop())) if not isinstance(each, Repeat)]
        elif (happened := Translator({}).translate(coming.pop(0), 0)) and rng.random() > 0.04:
            taped.feed(happened)
    return taped


@pytest.mark.parametrize(("deal", "shoe"), MODES)
def test_what_the_table_says_rests_on_published_cards_alone(deal, shoe):
    raw = sections("baccarat", rules={"deal": deal, "burn": 0}, sensors=False)
    setup, seen = setup_of(TableConfig.model_validate(raw), simulated=False), Counter()
    for seed in range(50):
        rng = random.Random(seed)
        one = stumble(setup, shoe, rng)
        keyed = [each.command.model_dump_json() for each in one.tape if isinstance(each, inputs.Commanded)]
        named = "".join(one.said + keyed)
        free = [card for card in DECK if f'"{card}"' not in named]
        swap, twin = dict(zip(free, rng.sample(free, len(free)), strict=True)), Taped(setup)
        for each in one.tape:
            twin.feed(replace(each, card=swap[each.card]) if getattr(each, "card", None) in swap else each)
        if "read_differed" not in named + "".join(twin.said):  # a stated exception
            assert twin.said == one.said, seed
            seen.update(twins=twin.tape != one.tape, settled="round_settled" in named, asked="table_asked" in named)
    assert seen["twins"] > 10
    assert seen["settled"] > 10
    assert not seen["asked"]
