"""Every field of every message, spoilt in turn. The pit must go on, and its archive must verify and be read."""

import itertools
import json

from croupier.pit.reports import queries
from tests.pit.floors import NOON_MS, journal_of, play, win, win_and_pay

ODD = ("null", "true", "-1", "0.5", "1e999", str(2**53 - 1), str(10**30), '""', '"\\u0000"', "[]", '{"a":[1]}')
ODD += ("[" * 190 + "]" * 190,)


def spoilt(body, path=()):
    """As text, with each value replaced in turn, and the first item of each list gone into."""
    inner = body
    for key in path:
        inner = inner[key]
    for key in inner if isinstance(inner, dict) else range(min(1, len(inner))) if isinstance(inner, list) else ():
        kept, inner[key] = inner[key], "@@"
        text, inner[key] = json.dumps(body), kept
        yield from (text.replace('"@@"', odd).encode() for odd in ODD)
        if key not in ("rules", "limits", "seats", "recent"):
            yield from spoilt(body, (*path, key))


def test_no_spoilt_field_stops_the_pit_or_touches_another_table(floor):
    table, other = floor.table(1, mistakes=0.5), floor.table(2)
    play(table, 6)
    table.send("adjust", "supervisor", round=1, seat=1, amount=1, reason="Short")
    table.send("void", "supervisor", reason="Spilt")
    win_and_pay(table, 2500)
    table.step()
    table.send("void", "supervisor", reason="Spilt")
    one_of_each = {event["type"]: event for event in map(json.loads, journal_of(table))}
    assert {"round_settled", "round_voided", "round_adjusted", "alarm_raised"} <= one_of_each.keys()
    seqs = itertools.count(1)
    for event in one_of_each.values():
        for payload in spoilt(event | {"seq": "##"}):
            floor.hear(table, "event", payload.replace(b'"##"', b"%d" % next(seqs)))
            if floor.recorder.inbox.size > 10_000:
                floor.recorder.step(0)
    for payload in spoilt(json.loads(table.engine.state())):
        floor.hear(table, "state", payload)
        floor.recorder.step(0)
    page = {"id": "##", "ok": True, "journal": table.journal.header.journal, "last_seq": 10**6}
    page |= {"events": [one_of_each["round_settled"]], "heads": [one_of_each["round_settled"]["head"]]}
    follower, floor.answer = floor.recorder.watches[table.id].follower, lambda reply: None
    for payload in spoilt(page):
        follower.doubt()
        floor.recorder.step(0)
        ask = follower.due(floor.now_s) or follower.ask
        floor.hear(table, "reply/pit/pit", payload.replace(b"##", ask.id.encode()))
        floor.recorder.step(0)
    win(other)
    floor.deliver(other)
    assert (floor.archived(other), floor.alarms(other)) == (journal_of(other), [])
    assert floor.skipped(table)["malformed"] > 1000
    for event in one_of_each.values():
        replay = floor.read(queries.one_round, table=table.id, round=event["round"])
        assert len(replay["told"]) == len(replay["events"])
    assert "intact" in floor.verify()
    assert floor.read(queries.report, from_=NOON_MS, to=NOON_MS + 1)["tables"][-1].house == -1000
