"""Format 1 stays as it was released. A later release may only add an optional field, or a kind."""

import ast
import inspect
from dataclasses import MISSING, fields
from typing import get_args

import pytest

from croupier.daemon import stored_inputs
from croupier.games.terms import Move, Stake
from croupier.journal import format1
from croupier.money import Limits
from croupier.table import inputs
from croupier.table.setup import Setup

# The fields that every stored value has, and after a bar those that a later release added.
SHAPES = {
    Limits: "currency decimals min_bet max_bet smallest_chip rounding max_payout | spots seat_minimums",
    Setup: "game seats limits rules pay_ms deal_guard_ms key_guard_ms carry_stakes language modules simulated | "
    "deal_pause_ms landing_ms reveal_ms readers alert_payout tray_tolerance verdicts",
    inputs.Published: "round ended paid last_alarm",
    inputs.Installation: "version software settings staff values",
    inputs.RoundMoney: "currency decimals seats",
    inputs.Choice: "kind role route",
    format1.Felt: "sensors keyed",
    format1.ShoeCount: "order previous burn_left cut examined suspected",
    format1.Alarm: "id code round seat spot device detail",
    format1.Checkpoint: "setup now_ms round turn dealer felt shoe modules links pressed_ms alarms last_alarm "
    "check_no_reads last_check last_layout recent",
}
INPUTS = {
    "started": "setup doubt | installation",
    "command": "role who command | then chosen",
    "weighed": "doubted vouched",
    "staff": "staff",
    "card": "card waits | said index",
    "value": "card said index",
    "reused": "card said index",
    "shoe_result": "winner pairs",
    "no_read": "code",
    "noted": "what text",
    "spot": "spot on",
    "stack": "spot amount unknown_chip | age_ms",
    "key": "key",
    "link_up": "device spots",
    "link_down": "device",
    "faulted": "card",
    "chattering": "sensor",
} | dict.fromkeys(["spots_settled", "cut_card", "timer", "wait_ended", "stalled", "shoe_started"], "")
BY_KIND = {fields(each)[-1].default: each for each in get_args(inputs.AnyInput)}


@pytest.mark.parametrize("shape", [*SHAPES, *INPUTS], ids=lambda shape: getattr(shape, "__name__", shape))
def test_every_released_field_is_there_and_any_other_is_optional(shape):
    always, _bar, added = (SHAPES | INPUTS)[shape].partition("|")
    declared = fields(BY_KIND.get(shape, shape))
    today = {get_args(each.type)[1].alias if each.name == "published" else each.name: each for each in declared}
    assert today.keys() >= {*always.split(), *added.split()}
    required = {name for name, each in today.items() if each.default is each.default_factory is MISSING}
    assert required <= set(always.split())


def test_a_route_is_stored_as_lists_and_read_back():
    route = (Move("double", 1, 2, Stake(500, "keyed"), addressed=True), inputs.Placing(5, "seat", 1, 2))
    body = stored_inputs.write_input(inputs.Weighed((1,), route), 7, "now", None)
    assert '"vouched":[["double",1,2,[500,"keyed"],null,true],[5,"seat",1,2]]' in body
    assert stored_inputs.read_input(body) == (inputs.Weighed((1,), route), 7)


def test_it_imports_nothing_of_the_product():
    nodes = list(ast.walk(ast.parse(inspect.getsource(format1))))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += ["." * node.level + (node.module or "") for node in nodes if isinstance(node, ast.ImportFrom)]
    assert not [module for module in modules if module.startswith(("croupier", "."))]
