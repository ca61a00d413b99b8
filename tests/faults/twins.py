"""Plays a tape of inputs twice, the second time with other values for every card that had not been published."""

import json
import random
import re
from dataclasses import replace

from croupier.cards import DECK
from croupier.table import inputs
from croupier.table.table import Table
from tests.faults.plain_blackjack import value

# The stated exceptions, which may rest on cards that were never turned.
EXCEPTED = re.compile("surplus_card|shuffle_suspect|read_differed|deck_checked")


def play(tape):
    """Gives the table, and what it said to each input."""
    table, said = Table(tape[0][0].setup), []
    for happened, at_ms in tape:
        events, refusal = table.handle(happened, at_ms)
        said.append(
            json.dumps([[(each.round, each.event.model_dump(mode="json")) for each in events], refusal], default=str)
        )
        if table.rounds.log and table.rounds.log.stuck is not None:
            # While a corrected round does not fit yet, the state shows face-up cards that no event has named.
            view = table.view()
            said[-1] += "".join(each.model_dump_json() for each in [view.bank, *view.seats])
    return table, said


def check_twin(tape, seed):
    """No card may come twice in the tape, so that a value names one card. Gives the view, if there was a twin."""
    table, said = play(tape)
    view, sent = table.view(), [each.command for each, _ in tape if isinstance(each, inputs.Commanded)]
    named = "".join([*said, *(each.model_dump_json() for each in sent)])
    free, rng = [card for card in DECK if f'"{card}"' not in named], random.Random(seed)
    # A peek shows whether the hole card makes a blackjack, so after one tens stay tens and aces stay aces.
    peeked = tape[0][0].setup.rules.get("peek", "none") != "none" and table.rounds.stage != "insurance"
    kinds = [[card for card in free if max(value(card), 9) == each] for each in (9, 10, 11)] if peeked else [free]
    swap = {card: other for kind in kinds for card, other in zip(kind, rng.sample(kind, len(kind)), strict=True)}
    other = [
        (replace(each, card=swap.get(each.card, each.card)) if isinstance(each, inputs.CardRead) else each, at_ms)
        for each, at_ms in tape
    ]
    twin, twin_said = play(other)
    if other == tape or EXCEPTED.search("".join(said + twin_said)):
        return None
    assert twin_said == said
    assert twin.view() == view
    return view
