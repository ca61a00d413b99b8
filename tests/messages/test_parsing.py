import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.daemon.engine import bad_request, refused
from croupier.messages.parsing import Malformed, parse_command
from croupier.table import inputs
from tests.faults.monkey import GAME_COMMANDS


def parse(**fields):
    return parse_command(json.dumps({"id": "a"} | fields).encode())


def test_a_command_is_parsed_and_claims_about_its_sender_are_ignored():
    command = parse(do="double", amount=500, turn=3, role="supervisor", v=1)
    assert dict(command) == {"id": "a", "do": "double", "seat": None, "amount": 500, "turn": 3, "journal": None}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "`do` is missing"),
        ({"do": "hit"}, "`do` is missing or is no command"),
        ({"do": "double", "ammount": 5}, "`ammount` is no field"),
        ({"do": "double", "amount": 5.0}, "`amount`"),
        ({"do": "double", "amount": "5"}, "`amount`"),
        ({"do": "double", "amount": 10**30}, "`amount`"),
        ({"do": "stand", "seat": True}, "`seat`"),
        ({"do": "fold"}, "`seat`: field required"),
        ({"do": "bet", "seat": 1, "spot": "1.Main"}, "should be a name"),
        ({"do": "key_card", "card": "kc"}, "`card` is a rank and a suit"),
        ({"do": "void", "reason": " "}, "`reason` is blank"),
        ({"do": "correct", "change": "strike", "reason": "r"}, "name a card"),
        ({"do": "correct", "change": "strike", "reason": "r", "spot": "main"}, "seat and spot"),
        ({"do": "next", "turn": [1]}, "flat"),
        ({"do": "void", "reason": "r" * 9000}, "at most 8192 bytes"),
    ],
)
def test_a_malformed_command_keeps_its_id_and_names_the_cause(fields, cause):
    parsed = parse(**fields)
    assert parsed.id == "a"
    assert cause in parsed.cause
    assert "kc" not in parsed.cause


@pytest.mark.parametrize("payload", [b"[" * 8000, b"[" * 10**7, b'{"id":"a","do":"next","x":' + b"1" * 8000 + b"}"])
def test_a_deep_or_huge_command_is_refused_in_little_memory(payload):
    tracemalloc.start()
    try:
        assert isinstance(parse_command(payload), Malformed)
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()


VALUES = st.one_of(
    st.integers(-1, 9),
    st.integers(),
    st.sampled_from(["main", "raise", "AS", "burn", "insert", "strike", "stand", None, True, 1.5, [], {}]),
    st.text(st.characters(), max_size=5),
)
FIELDS = st.sampled_from(
    ["id", "turn", "seat", "spot", "amount", "card", "n", "reason", "remedy", "change", "decision"]
)
NEAR_MISSES = st.builds(
    lambda do, fields: json.dumps({"id": "a", "do": do} | fields).encode(),
    st.sampled_from(GAME_COMMANDS),
    st.dictionaries(FIELDS | st.text(st.characters(), max_size=3), VALUES, max_size=4),
)


def test_any_bytes_give_a_reply_and_no_exception(table, caplog):
    table.bet(1, 10)
    table.deal("TS 9H TD KC")

    @settings(max_examples=1500)
    @given(st.binary(max_size=40) | NEAR_MISSES | st.builds(lambda b, cut: b[:cut], NEAR_MISSES, st.integers(0, 60)))
    def fuzz(payload):
        parsed = parse_command(payload)
        if isinstance(parsed, Malformed):
            reply = refused(parsed.id, bad_request(parsed), "en")
        else:
            reply = table.feed(inputs.Commanded("supervisor", str(len(table.events)), parsed))
        assert json.loads(reply.encode().encode())["ok"] in (True, False)

    fuzz()
    table.restart()
    assert not caplog.records


def test_chips_and_seats_are_the_only_lists_and_go_no_deeper():
    def parsed(**body):
        return parse_command(json.dumps({"id": "a"} | body).encode())

    assert parsed(do="open_table", amount=5, chips=[{"value": 5, "count": 1}]).chips[0].count == 1
    assert parsed(do="set_limits", min_bet=1, max_bet=2, keep_seats=[3]).keep_seats == [3]
    assert "`chips`" in parsed(do="open_table", amount=5, chips=[{"value": 5, "count": -1}]).cause
    assert "`chips`" in parsed(do="open_table", amount=5, chips=[[[[5]]]]).cause
