"""Holds, suggestions, revisions, signs and stacks say nothing of a card that is face down or set aside."""

import random
from collections import Counter
from functools import partial

import pytest

from croupier.cards import DECK
from croupier.table import inputs
from tests.faults.monkey import random_command, random_happening, random_table
from tests.faults.slips import SLIPS
from tests.faults.trials import Kind, Trial
from tests.faults.twins import check_twin
from tests.support.virtual import VirtualTable


def what_shows(view):
    if view is None:
        return []
    return [
        view.hold and view.hold.code,
        *["suggestions"] * bool(view.suggestions),
        *["adjustments"] * bool(view.adjustments),
    ]


@pytest.mark.parametrize(("game", "seeds"), [("blackjack", range(6)), ("stud", range(3))])
def test_what_a_dealer_who_slipped_sees_rests_on_public_cards(game, seeds):
    seen = Counter()
    for seed in seeds:
        for name in SLIPS[game]:
            trial = Trial("keyed", Kind(game, name), f"{name} {seed}", one_deck=True)
            if trial.play():
                for length in trial.played.looks[:1]:
                    seen.update(what_shows(check_twin(trial.played.table.tape[:length], seed)))
    assert min(seen[each] for each in ("suggestions", "deal_doubtful", "unexpected_card")) > 1, seen
    assert game == "stud" or seen["out_of_step"] > 5


class Recorded(VirtualTable):
    """It deals no card twice, and starts again only for a new setup, with a new journal."""

    def __init__(self, path, rng, game, **changes):
        self.deck, self.tape = rng.sample(DECK, len(DECK)), []
        super().__init__(path, game, **changes)

    def restart(self, **changes):
        if not (self.tape and self.tape[0][0].setup == self.setup):
            self.close()
            self.path, self.tape = self.path.with_name(f"{self.path.name}+"), []
            super().restart(**changes)
            self.tape.insert(0, (inputs.Started(self.setup), self.now_ms))

    def feed(self, happened):
        happened = inputs.CardRead(self.deck.pop()) if isinstance(happened, inputs.CardRead) else happened
        self.tape.append((happened, self.now_ms))
        return super().feed(happened)


def test_whatever_is_done_to_a_table_what_it_says_rests_on_public_cards(tmp_path):
    seen = Counter()
    for seed in range(24):
        rng, game = random.Random(seed), ("blackjack", "blackjack", "stud")[seed % 3]
        table = random_table(partial(Recorded, tmp_path / str(seed), rng), game, rng, sees=seed % 2)
        core, cuts = table.engine.table, {}
        while len(table.deck) > 1 and len(table.tape) < 150:
            if rng.random() < (0.1 if core.phase == "dealing" else 0.6):
                do, fields = random_command(table, rng)
                if table.send(do, **fields).ok and do in ("revise", "mend", "suggest"):
                    cuts.setdefault(do, len(table.tape))
            else:
                random_happening(table, rng)
            if core.suggestions.current():
                cuts.setdefault("suggestions", len(table.tape))
            if table.setup.readers and core.rounds.live and core.rounds.log.in_the_open and not core.rounds.log.turned:
                cuts["seeing"] = len(table.tape)
        table.close()
        seen.update(name for name, length in [*cuts.items(), ("end", None)] if check_twin(table.tape[:length], seed))
    assert seen.keys() >= {"revise", "mend", "suggestions", "seeing", "end"}
