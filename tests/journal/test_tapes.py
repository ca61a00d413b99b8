"""Seeded shifts, full of mistakes, give the events, replies and states that they gave on commit 5765da9.

A tape is a list of steps. A step is a `start`, with its config if that changed, or an `input` as format 1 stores it.
Its `state` holds the fields that changed. Journal ids and heads are random, so they were left out.
"""

import json
import lzma
from contextlib import ExitStack
from pathlib import Path

import pytest

from croupier.config.table import TableConfig
from croupier.daemon import storing
from croupier.daemon.engine import Engine
from croupier.daemon.wiring import setup_of
from croupier.journal.writer import Journal
from tests.journal.released import released_part
from tests.support.virtual import TIME

TAPES = json.loads(lzma.decompress((Path(__file__).parent / "formats/1-tapes.json.xz").read_bytes()))


def played(tape, path):
    """What the table says at each step, less the events with which it now tells of a change of limits."""
    added = 0
    with ExitStack() as running:
        for step in tape:
            if "start" in step:
                running.close()
                if step["start"]:
                    setup = setup_of(TableConfig.model_validate(step["start"]), simulated=False)
                journal = Journal(path, "t-1", setup.game, simulated=False, durable=False)
                running.callback(journal.close)
                engine = Engine(journal, setup)
                events, reply = engine.start(TIME)
            else:
                stored = {"at_ms": step["at_ms"], "time": TIME, "input": step["input"], "reply": None}
                events, reply = engine.apply(*storing.read_input(json.dumps(stored)), TIME)
            kept, state = [], json.loads(engine.state())
            for event in map(json.loads, events):
                if event["type"] in ("limits_changed", "amount_dropped"):
                    added += 1
                else:
                    kept.append(event | {"seq": event["seq"] - added})
            yield {
                "events": kept,
                "reply": reply and json.loads(reply.encode()),
                "state": state | {"seq": state["seq"] - added},
            }


@pytest.mark.parametrize("name", TAPES)
def test_a_shift_goes_as_it_did_when_released(tmp_path, name):
    tape, state = TAPES[name], {}
    for number, (step, today) in enumerate(zip(tape, played(tape, tmp_path / "journal.sqlite3"), strict=True)):
        state |= step["state"]
        if (
            any((line["bet"], line["outcome"]) == ("ante", "push") for line in state["payouts"])
            and state["prompt"]["code"] == "pay"
            and "Bank wins" in (state["prompt"]["call"] or {}).get("en", "")
        ):
            # That release called a tie "Bank wins", which has since been corrected.
            assert "Push" in today["state"]["prompt"]["call"]["en"]
            state["prompt"] = state["prompt"] | {"call": today["state"]["prompt"]["call"]}
        released = {"events": step["events"], "reply": step["reply"], "state": state}
        assert released_part(today, released) == released, f"step {number}: {step.get('input', 'start')}"
