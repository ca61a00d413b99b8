"""Plays a tape of inputs again with other values for every card that had not been published, and compares the two.

What is compared is each input's events, its refusal, the phase and the deadline that it leaves, and the state at the
end and wherever an answer is awaited. No card may come twice in a tape, so that a value names one card.
"""

import json
import random
import re
from dataclasses import replace

from croupier.cards import DECK
from croupier.table import inputs
from croupier.table.table import Table
from tests.faults.plain_blackjack import value
from tests.faults.story import in_words

# The stated exceptions, which may rest on cards that were never turned.
EXCEPTED = re.compile("surplus_card|shuffle_suspect|read_differed|deck_checked")
_BONUS_WON = '"bet": "bonus", "outcome": "win"'
_CHANGES_A_HOLD = re.compile("round_corrected|alarm_raised|alarm_cleared|dealer_intervened")
_CARD = re.compile('"([2-9TJQKA][SHDC])"')


def play(tape, looks=()):
    """Gives what the table said to each input, and its state after each of those numbers of inputs."""
    table, said, states, phase = Table(tape[0][0].setup), [], {}, None
    for happened, at_ms in tape:
        events, refusal = table.handle(happened, at_ms)
        told, was, phase = [(each.round, each.event.model_dump(mode="json")) for each in events], phase, table.phase
        said.append(json.dumps([told, refusal, phase, table.deadline_ms], default=str))
        if phase in ("held", "asking") and (phase != was or _CHANGES_A_HOLD.search(said[-1])):
            said[-1] += _state(table)
        if len(said) in looks:
            states[len(said)] = _state(table)
    return said, states


def _state(table):
    return table.view().model_dump_json(exclude={"spec", "placard"})


def _named(tape, said):
    """For each input, the cards that it or its answer names in public."""
    sent = [each.command.model_dump_json() if isinstance(each, inputs.Commanded) else "" for each, _ in tape]
    return [set(_CARD.findall(command + answer)) for command, answer in zip(sent, said, strict=True)]


def _longest_secrets(tape):
    """The lengths of the tape just before a card that had been kept back is published, and its whole length."""
    kept, lengths = set(), []
    for at, ((happened, _ms), named) in enumerate(zip(tape, _named(tape, play(tape)[0]), strict=True)):
        lengths += [at] * bool(kept & named)
        kept = (kept | ({happened.card} if isinstance(happened, inputs.CardRead) else set())) - named
    return [*lengths, len(tape)]


def check_twins(tape, seed, most=4):
    """Compares up to that many of the tape's beginnings with a twin. Gives all that was said in those compared."""
    rng, lengths = random.Random(seed), _longest_secrets(tape)
    lengths = rng.sample(lengths, min(most, len(lengths)))
    said, states = play(tape[: max(lengths)], lengths)
    compared = [length for length in lengths if _check_twin(tape[:length], [*said[:length], states[length]], rng)]
    return "".join([*said[: max(compared, default=0)], *(states[length] for length in compared)])


def _check_twin(tape, said, rng):
    """Gives whether there was one. Its cards are at random, or else the highest or the lowest that are left."""
    public = set().union(*_named(tape, said[:-1]), _CARD.findall(said[-1]))
    free, bias = [card for card in DECK if card not in public], rng.choice([-1, 0, 1, 1])
    others, has_peeked = (
        sorted(rng.sample(free, len(free)), key=lambda c: bias * min(value(c), 10)),
        _has_peeked(tape, said),
    )
    twin_tape = [(_swapped(each, public, others, has_peeked), at_ms) for each, at_ms in tape]
    if twin_tape == tape:
        return False
    twin_said, states = play(twin_tape, [len(tape)])
    twin_said.append(states[len(tape)])
    one, other = "".join(said), "".join(twin_said)
    # A hand that is not turned at a stud reveal has won no bonus, so a twin in which it does is another round.
    if EXCEPTED.search(one + other) or other.count(_BONUS_WON) > one.count(_BONUS_WON):
        return False
    for at, (one, other) in enumerate(zip(said, twin_said, strict=True)):
        assert one == other, _difference(tape[: at + 1], twin_tape[: at + 1], one, other)
    return True


def _difference(tape, twin_tape, one, other):
    at = max(0, next((at for at, pair in enumerate(zip(one, other, strict=False)) if len(set(pair)) > 1), 0) - 100)
    inputs_ = [
        in_words(each) + f"/{in_words(twin)}" * (twin != each)
        for (each, _), (twin, _) in zip(tape, twin_tape, strict=True)
    ]
    return "\n".join([str(tape[0][0].setup.rules), " | ".join(inputs_), one[at : at + 400], other[at : at + 400]])


def _has_peeked(tape, said):
    """Whether it may have: the rules have a peek, and a deal has been shown."""
    shown = any('"cards_shown"' in each for each in said) or not tape[0][0].setup.deal_guard_ms
    return shown and tape[0][0].setup.rules.get("peek", "none") != "none"


def _swapped(happened, public, others, has_peeked):
    """A peek shows whether the hole card makes a blackjack, so after one tens stay tens and aces stay aces."""
    if not isinstance(happened, inputs.CardRead) or happened.card in public:
        return happened
    alike = [card for card in others if not has_peeked or max(value(card), 9) == max(value(happened.card), 9)]
    others.remove(alike[-1])
    return replace(happened, card=alike[-1])
