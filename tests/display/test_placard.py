"""What the pages are told of the game, by a table of this release, an older one and a newer one."""

import json

import pytest

from croupier.display.placard import Placards
from croupier.messages.state import State
from tests.display.scenes import first_release
from tests.support.live import LiveTable


@pytest.fixture(params=["blackjack", "stud"])
def published(request, tmp_path, mosquitto):
    with LiveTable(tmp_path, mosquitto.port, request.param, sensors=False) as table:
        return table.state


def told(state):
    placards = Placards()
    followed = placards.follow(State.model_validate_json(json.dumps(state)))
    return followed.model_dump(mode="json")["spec"], json.loads(placards.message)


def test_no_state_is_refused_for_its_rules(published):
    spec, message = told(published)
    assert spec == published["spec"]
    assert {key: message[key] for key in ("rules", "pay_tables")} == published["placard"]
    assert message["spots"] == [spot["name"] for spot in spec["spots"]]

    older = first_release(published)
    assert told(older) == (spec, message)
    nested = {key: value | {"new": 1} for key, value in older["rules"].items() if isinstance(value, dict)}
    assert told(older | {"rules": older["rules"] | nested | {"new": 1}}) == (spec, message)
    unreadable = older | {"rules": dict.fromkeys(older["rules"], "new")}
    assert told(unreadable) == (spec, message | {"rules": [], "pay_tables": []})

    rule = {"en": "Aces are high.", "fr": "L’as est fort."}
    newer = published | {"game": "war", "rules": {"new": 1}, "placard": {"rules": [rule], "pay_tables": []}}
    assert told(newer) == (spec, message | {"rules": [rule], "pay_tables": []})


def test_no_state_is_refused_for_an_alarm_or_a_ruling_of_a_later_release(table):
    table.deal("4S")
    state = State.model_validate_json(
        table.engine.state().replace('"unexpected_card"', '"new_alarm"').replace('"burn"', '"new_ruling"')
    )
    assert (state.hold.code, state.alarms[0].code, state.rulings) == ("new_alarm", "new_alarm", ["new_ruling"])
