"""Holds, questions, suggestions, corrections, signs and stacks say nothing of a card that is face down or set aside."""

import random
from collections import Counter
from functools import partial

import pytest

from croupier.cards import DECK
from croupier.table import inputs
from tests.faults.monkey import random_command, random_correction, random_happening, random_table
from tests.faults.trials import FAULTS, Kind, Trial
from tests.faults.twins import check_twins
from tests.support.virtual import VirtualTable

SIGNS_OF = {
    "dealt": '"code":"dealt"',
    "asking": '"phase":"asking"',
    "suggestions": '"suggestion":1',
    "mend": '"dealer_intervened", "do": "mend"',
    "correct": '"round_corrected"',
    "revise": '"round_revised"',
    "seeing": '"stack_read"',
    "end": "",
} | {code: f'"{code}"' for code in ("deal_doubtful", "unexpected_card", "out_of_step", "round_inconsistent")}


def cases(tape, seed):
    """Compares the tape with twins at points where its secrets are oldest. Gives what those comparisons held."""
    said = check_twins(tape, seed)
    return {name for name, sign in SIGNS_OF.items() if said and sign in said}


@pytest.mark.parametrize(
    ("fitting", "game", "held"),
    [
        ("keyed", "blackjack", ("dealt", "suggestions", "mend", "correct", "deal_doubtful", "out_of_step")),
        ("keyed", "stud", ("dealt", "suggestions", "correct", "deal_doubtful", "unexpected_card")),
        ("seeing", "blackjack", ("seeing", "suggestions", "deal_doubtful", "out_of_step")),
    ],
)
def test_each_kind_of_fault_is_met_alike_whatever_cards_are_withheld(fitting, game, held):
    seen = Counter()
    for name in FAULTS[fitting][game]:
        for seed in range(2 if game == "stud" else 1):
            trial = Trial(fitting, Kind(game, name), f"{name} {seed}", one_deck=True)
            seen.update(cases(trial.played.table.tape, seed) if trial.play() else ())
    assert min(seen[each] for each in held) > 2, seen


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


def test_a_question_is_the_same_whatever_card_is_set_aside_during_it(tmp_path):
    for seed in range(4):
        table = Recorded(tmp_path / str(seed), random.Random(seed), "blackjack")
        dealt = ["6S", "6H", "5D", "TC", "KD", "2S"]
        table.deck = [card for card in table.deck if card not in dealt] + dealt[::-1]
        table.bet(1, 10)
        table.deal("1 2 3 4 5")
        table.do("reveal")
        table.deal("6 7 8")
        table.send("next")
        table.wait(5000)
        table.close()
        assert "asking" in cases(table.tape, seed)


def test_a_correction_of_a_withheld_deal_is_met_alike_whatever_its_cards(tmp_path):
    """Cards beyond the deal are set aside, so that where they would fall depends on totals that nobody has seen."""
    seen = Counter()
    for seed in range(40):
        rng = random.Random(seed)
        rules = {"assume_stand": seed % 2 == 0, "hole_card": seed % 5 > 0}
        table = Recorded(tmp_path / str(seed), rng, "blackjack", table={"deal_guard_ms": 700}, rules=rules)
        for seat in range(1, rng.randint(2, 4)):
            table.bet(seat, 10)
        table.deal("card " * rng.randint(4, 11))
        for _ in range(4):
            bet = {"change": rng.choice(["insert", "strike"]), "seat": rng.randint(1, 3), "spot": "main"}
            table.send("correct", **rng.choice([bet, random_correction(table, rng)]))
            table.wait(rng.choice([0, 1500]))
        table.close()
        seen.update(cases(table.tape, seed))
    assert seen["correct"] > 25, seen


def test_random_walks_say_the_same_whatever_cards_are_withheld(tmp_path):
    seen = Counter()
    for seed in range(32):
        rng, game = random.Random(seed), ("blackjack", "blackjack", "stud")[seed % 3]
        table = random_table(partial(Recorded, tmp_path / str(seed), rng), game, rng, sees=seed % 2)
        while len(table.deck) > 1 and len(table.tape) < 150:
            if rng.random() < (0.1 if table.phase == "dealing" else 0.6):
                do, fields = random_command(table, table.view, rng)
                table.send(do, **fields)
            else:
                random_happening(table, table.view, rng)
        table.close()
        seen.update(cases(table.tape, seed))
    assert min(seen[each] for each in ("revise", "mend", "suggestions", "seeing", "round_inconsistent", "end")) > 2, (
        seen
    )
