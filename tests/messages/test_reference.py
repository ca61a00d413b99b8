"""The docs against the code."""

import json
import re
from functools import partial
from typing import get_args

import jsonschema
import pytest

from croupier.config.table import TableConfig
from croupier.games import GAMES
from croupier.games.house_rules import HouseRules
from croupier.messages.commands import AnyCommand
from croupier.messages.events import AlarmCode, Event
from tests.faults.shift import Shift
from tests.games.three_card.plain import ThreeCardShift
from tests.support.programs import ROOT
from tools.reference import DOCS, generated, page_of, schemas


def validator(name):
    schema = json.loads((DOCS / "api" / f"{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_the_generated_docs_are_up_to_date():
    assert [path.name for path, text in generated().items() if path.read_text() != text] == [], "run: make docs"


def test_every_field_of_every_schema_has_a_description():
    def bare(schema, path):
        for key, inner in schema.items() if isinstance(schema, dict) else enumerate(schema):
            if key == "properties":
                yield from (f"{path}.{name}" for name, field in inner.items() if not field.get("description"))
            if isinstance(inner, dict | list):
                yield from bare(inner, f"{path}/{key}")

    assert list(bare(schemas(), "")) == [], "give each a Field(description=...), or a type from messages/fields.py"


@pytest.mark.parametrize("game", GAMES)
def test_what_a_table_publishes_fits_the_schemas(tmp_path, game):
    play = ThreeCardShift if game == "three_card" else partial(Shift, game=game)
    shift, event, state = play(tmp_path / "journal", seed=3, rate=4), validator("event"), validator("state")
    for _ in range(10):
        shift.play_round()
        state.validate(json.loads(shift.table.engine.state()))
    for each in {each["type"]: each for each in shift.table.events}.values():
        event.validate(each)
        assert not event.is_valid({key: value for key, value in each.items() if key != "seq"})
    validator("reply").validate(json.loads(shift.table.send("resume").encode()))
    shift.table.close()
    assert validator("command").is_valid({"id": "a", "do": "double", "amount": 500})
    assert not validator("command").is_valid({"id": "a", "do": "fold"})


def named(page):
    return set(re.findall(r"`\[*(\w+)\]*`", (DOCS / page).read_text()))


def test_every_name_is_in_the_manual():
    commands = {do for kind in get_args(AnyCommand) for do in get_args(kind.model_fields["do"].annotation)}
    assert commands | {kind.model_fields["type"].default for kind in get_args(Event)} <= named("mqtt.md")
    assert set(get_args(AlarmCode)) <= named("supervisors.md")
    for section in ("table", "shoe", "mqtt"):
        assert set(TableConfig.model_fields[section].annotation.model_fields) <= named("config.md")
    assert set(HouseRules.model_fields) <= named("config.md")
    for name, game in GAMES.items():
        assert game.rules_model.model_fields.keys() - HouseRules.model_fields <= named(page_of(name).name)


def test_every_link_in_the_docs_leads_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
