"""Format 1 stays as it was released. A later release may only add an optional field, or a kind."""

import ast
import inspect
from dataclasses import MISSING, fields
from typing import get_args

import pytest

from croupier.journal import format1

RELEASED = {
    "Limits": "currency decimals min_bet max_bet smallest_chip rounding max_payout",
    "Setup": "game seats limits rules pay_ms deal_guard_ms key_guard_ms carry_stakes language modules simulated",
    "Doubt": "round ended paid last_alarm",
    "Started": "setup doubt kind",
    "Command": "role who command kind",
    "Card": "card waits kind",
    "NoRead": "code kind",
    "Noted": "what text kind",
    "Spot": "spot on kind",
    "Key": "key kind",
    "LinkUp": "device spots kind",
    "LinkDown": "device kind",
    "Faulted": "card kind",
    "Bare": "kind",
    "Logged": "at_ms time input reply",
    "Felt": "sensors keyed",
    "Shoe": "order previous burn_left cut examined suspected",
    "Alarm": "id code round seat spot device detail",
    "Checkpoint": "setup now_ms round turn dealer felt shoe modules links pressed_ms alarms last_alarm check_no_reads "
    "last_check last_layout recent",
}
KINDS = "started command card no_read noted spot key link_up link_down faulted spots_settled cut_card timer"


@pytest.mark.parametrize("shape", RELEASED)
def test_every_released_field_is_there_and_any_other_is_optional(shape):
    today, released = {field.name: field for field in fields(getattr(format1, shape))}, RELEASED[shape].split()
    assert [name for name in today if name in released] == released
    required = {name for name, field in today.items() if field.default is field.default_factory is MISSING}
    assert required <= set(released)


def test_every_released_kind_of_input_is_there():
    kinds = {kind for shape in get_args(format1.Input) for kind in get_args(shape.__annotations__["kind"])}
    assert kinds >= set(KINDS.split())


def test_it_imports_nothing_of_the_product():
    nodes = list(ast.walk(ast.parse(inspect.getsource(format1))))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += ["." * node.level + (node.module or "") for node in nodes if isinstance(node, ast.ImportFrom)]
    assert not [module for module in modules if module.startswith(("croupier", "."))]
