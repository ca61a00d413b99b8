"""What must hold whatever is done to a table."""

import io
import pickle
import random
from collections import Counter
from types import FunctionType

import pytest

from croupier.games.terms import Refusal
from croupier.journal import reader
from croupier.table import inputs
from tests.faults.monkey import GAME_COMMANDS, forms, random_command, random_happening, random_table
from tests.support.virtual import COMMAND, minor

SEEDS = range(16)
_CODE = (type, FunctionType)


def is_waiting(view):
    """A key of play ends the deal, or a card's wait for its sign, even if it is then refused."""
    return view.prompt.code in ("wait", "dealt") or view.landing


def wander(make_table, seed, steps):
    """Yields the table and its view after each random input. A view takes most of the time, so it is made once."""
    rng, game = random.Random(seed), ("blackjack", "stud")[seed % 2]
    table = random_table(make_table, game, rng, sees=seed % 8 in (2, 4, 5))
    view = table.view
    for _ in range(steps):
        busy = view.prompt.code in ("deal", "burn", "dealer_draws")
        if rng.random() < (0.1 if busy else 0.75):
            do, fields = random_command(table, view, rng)
            reply, before, view = table.send(do, **fields), view, table.view
            if not reply.ok and not is_waiting(before):
                # A refused press is remembered, in case the dealer plays on.
                assert view == before or do == "press", (
                    do,
                    fields,
                    [each for each in view if each not in list(before)],
                )
                assert table.events[-1]["type"] == "action_refused"
        else:
            random_happening(table, view, rng)
            view = table.view
        yield table, view


def copier_of(table):
    """Gives a function that makes a fresh copy of the table's core, in far less time than `deepcopy` takes."""
    code, pickled = [], io.BytesIO()

    class Pickler(pickle.Pickler):
        def persistent_id(self, part):
            """Classes and functions are shared, since some have no name by which to find them."""
            if isinstance(part, _CODE):
                code.append(part)
                return len(code) - 1
            return None

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, at):
            return code[at]

    Pickler(pickled).dump(table.engine.table)
    return lambda: Unpickler(io.BytesIO(pickled.getvalue())).load()


def succeeds(core, do, fields):
    fields = fields | {name: fields.get(name) and minor(fields[name]) for name in ("amount", "min_bet", "max_bet")}
    if do in ("ruling", "correct", "revise", "void", "adjust", "amend_entry"):
        fields["reason"] = "checked"
    command = COMMAND.validate_python({"id": "try", "do": do} | {k: v for k, v in fields.items() if v is not None})
    return not isinstance(core.handle(inputs.Commanded("supervisor", "test", command), core.now_ms).refusal, Refusal)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_offered_command_can_succeed_and_no_other_does_but_an_early_next(make_table, seed):
    for step, (table, view) in enumerate(wander(make_table, seed, 150)):
        if step % 5 or is_waiting(view):
            continue
        offered, copy = {*view.actions, *view.supervisor_actions}, copier_of(table)
        core = copy()
        for do in (do for do in GAME_COMMANDS if do != "press"):  # it stands for the others
            if do == "next" and view.prompt.code == "deal":
                continue  # It is not offered with the count short, but is taken as a sign that the count is wrong.
            succeeded = any(succeeds(core, do, fields) for fields in forms(table, view, do))
            assert succeeded == (do in offered), do
            core = copy() if succeeded else core


@pytest.mark.parametrize("seed", SEEDS)
def test_the_record_holds_together(make_table, caplog, seed):
    stacks = {}
    for step, (table, view) in enumerate(wander(make_table, seed + 100, 3000)):
        assert view.hold is None or {*view.actions, *view.supervisor_actions} & {"void", "ruling", "resume", "key_card"}
        if table.engine.table.rounds.stage == "paying":  # as it was settled, before any revision
            on_the_felt = [(seat.seat, stack.hand, stack.bet) for seat in view.seats for stack in seat.stacks]
            stacks.setdefault(view.round, sorted(on_the_felt))
        if stacks and step >= 500:  # A walk whose every round has been void goes on.
            break
    assert not caplog.records, "the table raised, or a replay differed"
    assert stacks, "no round was paid"
    ends = Counter(event["round"] for event in table.of_type("round_settled") + table.of_type("round_voided"))
    assert set(ends.values()) == {1}
    undone = Counter(event["id"] for event in table.of_type("payout_reversed"))
    standing = [event for event in table.of_type("payout") if event["id"] not in undone]
    assert set(undone.values()) <= {1}
    assert not any(event["round"] == void["round"] for event in standing for void in table.of_type("round_voided"))
    for settled in table.of_type("round_settled"):
        lines = settled["payouts"]
        assert sorted(line["id"] for line in lines) == sorted(
            e["id"] for e in standing if e["round"] == settled["round"]
        )
        one_for_each_stack = sorted((line["seat"], line["hand"], line["bet"]) for line in lines)
        assert one_for_each_stack == stacks[settled["round"]]
    lost_track = set()
    owed, known = 0, {}  # `known` is what each round since the opening has come to, as far as its stakes are known.
    for event in table.events:
        if event["type"] == "table_opened":
            owed, known = 0, {}
        if event["type"] == "round_settled" or (event["type"] == "round_revised" and event["round"] in known):
            # A revision may also give a stake that was unknown, which no adjustment carries. Once a seat has had an
            # adjustment of unknown amount, its lines no longer tell what left the tray.
            adjusted = {each["seat"]: each["amount"] for each in event.get("adjustments", [])}
            was, known[event["round"]] = known.get(event["round"], Counter()), Counter()
            for line in event["payouts"]:
                known[event["round"]][line["seat"]] += line["net"] or 0
            lost_track |= {(event["round"], seat) for seat, amount in adjusted.items() if amount is None}
            for seat in (seat for seat in range(1, 8) if (event["round"], seat) not in lost_track):
                owed -= known[event["round"]][seat] - was[seat] - adjusted.get(seat, 0)
        owed -= event["amount"] if event["type"] == "round_adjusted" else 0
        assert event["type"] not in ("table_counted", "table_closed") or event["expected"] == owed
    with reader.opened(table.path) as db:
        assert "intact" in reader.verify(db, table.path)
