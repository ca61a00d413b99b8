"""Seeded shifts of commit 5765da9, full of mistakes, replay to the cards and the money that they were recorded with.

A tape is a list of steps. A step is a `start`, with its config if that changed, or an `input` as format 1 stores it.
Its `state` holds the fields that changed. Journal ids and heads are random, so they were left out.
"""

import json
import lzma
from pathlib import Path

import pytest

from croupier.config.table import TableConfig
from croupier.daemon import stored_inputs
from croupier.daemon.replay import OF_THE_ROUND, take_as_recorded
from croupier.daemon.wiring import setup_of
from croupier.table import inputs
from croupier.table.table import Table
from tests.journal.released import released_part
from tests.support.virtual import TIME

TAPES = json.loads(lzma.decompress((Path(__file__).parent / "formats/1-tapes.json.xz").read_bytes()))
OF_THE_FELT = ("round", "phase", "bank", "aside", "payouts", "voided")

# That release let a correction play on past a deal that was withheld, which told of its cards. Today's table stops
# there, so these tapes part from it at that step. A journal that ended so comes back held for a supervisor.
PARTS_AT = {f"monkey-{seed}": step for seed, step in [(74, 84), (89, 38), (105, 19), (132, 25), (138, 30)]}
PARTS_AT |= {f"monkey-{seed}": step for seed, step in [(187, 36), (247, 24), (295, 41)]}


def replayed(tape):
    table, answered = None, set()
    for step in tape:
        if "start" in step:
            if step["start"]:
                setup = setup_of(TableConfig.model_validate(step["start"]), simulated=False)
            table = table or Table(setup)
            happened, at_ms = inputs.Started(setup), table.now_ms + 60_000
        else:
            stored = {"at_ms": step["at_ms"], "time": TIME, "input": step["input"], "reply": None}
            happened, at_ms = stored_inputs.read_input(json.dumps(stored))
        sent = isinstance(happened, inputs.Commanded) and (happened.role, happened.who, happened.command.id)
        made = [] if sent and sent in answered else take_as_recorded(table, happened, at_ms, step["events"])
        answered.add(sent)
        yield table, [each.event.model_dump(mode="json") | {"round": each.round} for each in made]


def of_the_round(events, state):
    envelope = ("v", "table", "journal", "seq", "time")
    return {
        "events": [{k: v for k, v in e.items() if k not in envelope} for e in events if e["type"] in OF_THE_ROUND],
        "state": {name: state[name] for name in OF_THE_FELT},
        "seats": [(seat["hands"], seat["stacks"]) for seat in state["seats"]],
    }


@pytest.mark.parametrize("name", TAPES)
def test_a_released_shift_replays_to_the_same_cards_and_money(name):
    tape, state = TAPES[name], {}
    for number, (step, (table, events)) in enumerate(zip(tape, replayed(tape), strict=True)):
        if number == PARTS_AT.get(name):
            assert not table.rounds.log.was_shown
            return
        state |= step["state"]
        released = json.loads(json.dumps(of_the_round(step["events"], state)))
        today = json.loads(json.dumps(of_the_round(events, table.view().model_dump(mode="json"))))
        assert released_part(today, released) == released, f"step {number}: {step.get('input', 'start')}"
